#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int n, k;
    cin >> n >> k;
    vector<int> sales(n);
    long long window = 0, best = 0;
    for (int day = 0; day < n; day++) {
        cin >> sales[day];
        window += sales[day] - (day >= k ? sales[day - k] : 0);
        best = max(best, window);
    }
    cout << best << "\n";
}
