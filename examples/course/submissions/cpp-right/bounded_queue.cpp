#include <iostream>
#include <stdexcept>
#include <vector>
using namespace std;

class Queue {
    vector<int> ring;
    int first = 0, count = 0;

    int at(int i) const { return ring[(first + i) % capacity]; }

public:
    const int capacity;

    explicit Queue(int capacity) : ring(capacity), capacity(capacity) {}

    bool put(int x) {
        if (count == capacity) return false;
        ring[(first + count++) % capacity] = x;
        return true;
    }

    int get() {
        if (count == 0) throw out_of_range("the queue is empty");
        int x = at(0);
        first = (first + 1) % capacity;
        --count;
        return x;
    }

    int size() const { return count; }

    bool operator==(const Queue& other) const {
        for (int i = 0; i < count && i < other.count; ++i) {
            if (at(i) != other.at(i)) return false;
        }
        return count == other.count;
    }

    friend ostream& operator<<(ostream& out, const Queue& queue) {
        out << '<';
        for (int i = 0; i < queue.count; ++i) out << (i ? " " : "") << queue.at(i);
        return out << '>';
    }
};
