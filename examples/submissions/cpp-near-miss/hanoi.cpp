#include <cstdio>

void hanoi(int n, char from, char to, char spare) {
    if (n == 0) return;
    hanoi(n - 1, from, spare, to);
    printf("Move disk %d from %c to %c\n", n, from, to);
    hanoi(n - 1, spare, to, from);
}

int minMoves(int n) {
    return n == 0 ? 0 : 2 * minMoves(n - 1) + 1;
}
