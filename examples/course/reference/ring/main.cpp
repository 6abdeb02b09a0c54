#include <iostream>

#include "ring.h"
#include "student.h"

int main() {
    Ring<int> ring;
    int count, item;
    long long k;
    std::cin >> count;
    while (count-- > 0 && std::cin >> item) ring.add(item);
    std::cin >> k;
    ring.turn(k);
    for (long long i = 0; i < ring.size(); i++) std::cout << ring.at(i) << " ";
    std::cout << "\n";
}
