public class Loan {
    static double monthly_payment(double amount, double percent, int months) {
        if (months < 1 || percent < 0) throw new IllegalArgumentException("impossible loan");
        if (percent == 0) return amount / months;
        double r = percent / 1200;
        return amount * r / (1 - Math.pow(1 + r, -months));
    }
}
