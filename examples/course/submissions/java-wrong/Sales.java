import java.util.Scanner;

public class Sales {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), k = in.nextInt();
        long[] totals = new long[n + 1];
        for (int day = 1; day <= n; day++) totals[day] = totals[day - 1] + in.nextInt();
        long best = 0;
        for (int day = k + 1; day <= n; day++) best = Math.max(best, totals[day] - totals[day - k]);
        System.out.println(best);
    }
}
