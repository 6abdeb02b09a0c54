public class Hanoi {
    public static void hanoi(int n, String from, String to, String via) {
        hanoi(n - 1, from, via, to);
        System.out.println("ย้ายแหวนจากเสา" + from + "ไปยังเสา" + to);
        hanoi(n - 1, via, to, from);
    }

    public static long minMoves(int n) {
        return n == 0 ? 0 : 2 * minMoves(n - 1) + 1;
    }
}
