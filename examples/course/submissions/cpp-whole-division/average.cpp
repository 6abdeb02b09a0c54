#include <iostream>
using namespace std;

int main() {
    int n, score, total = 0;
    cin >> n;
    for (int i = 0; i < n; i++) {
        cin >> score;
        total += score;
    }
    cout << total / n << endl;
}
