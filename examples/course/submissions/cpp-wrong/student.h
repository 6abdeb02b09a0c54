template <typename T>
void Ring<T>::turn(long long k) {
    if (items.empty()) return;
    if (k < 0) k = -k;
    first = (first + k) % size();
}
