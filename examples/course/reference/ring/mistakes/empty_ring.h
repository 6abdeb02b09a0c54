template <typename T>
void Ring<T>::turn(long long k) {
    first = ((first + k) % size() + size()) % size();
}
