#include <cstdio>

void hanoi(int n, char from, char to, char spare) {
    if (n == 0) return;
    hanoi(n - 1, from, spare, to);
    printf("Move disk %d from %c to %c\n", n, from, to);
    hanoi(n - 1, spare, to, from);
}

long long minMoves(int n) {
    return (1LL << n) - 1;
}

int main() {
    hanoi(3, 'A', 'C', 'B');
}
