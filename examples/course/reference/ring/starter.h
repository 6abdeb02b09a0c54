template <typename T>
void Ring<T>::turn(long long k) {
    // Write your code here.
}
