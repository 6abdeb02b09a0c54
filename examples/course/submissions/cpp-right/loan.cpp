#include <cmath>
#include <stdexcept>

double monthly_payment(double amount, double percent, int months) {
    if (months < 1 || percent < 0) throw std::invalid_argument("impossible loan");
    if (percent == 0) return amount / months;
    double r = percent / 1200;
    return amount * r / (1 - std::pow(1 + r, -months));
}
