#pragma once
#include <vector>

// Items in a circle, of which one is the first.
template <typename T>
class Ring {
public:
    void add(const T& item) { items.push_back(item); }
    long long size() const { return items.size(); }
    const T& at(long long index) const { return items.at((first + index) % size()); }
    void turn(long long k);  // You write this one, in student.h.

private:
    std::vector<T> items;
    long long first = 0;
};
