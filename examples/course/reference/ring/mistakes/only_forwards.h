template <typename T>
void Ring<T>::turn(long long k) {
    if (size() > 0) first = (first + (k < 0 ? -k : k)) % size();
}
