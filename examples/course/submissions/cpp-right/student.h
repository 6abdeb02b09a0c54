template <typename T>
void Ring<T>::turn(long long k) {
    if (items.empty()) return;
    first = (first + k % size() + size()) % size();
}
