#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int n, k;
    cin >> n >> k;
    vector<long long> sales(n);
    for (long long& each : sales) cin >> each;
    long long best = 0;
    for (int start = 0; start + k <= n; start++) {
        long long total = 0;
        for (int day = start; day < start + k; day++) total += sales[day];
        best = max(best, total);
    }
    cout << best << "\n";
}
