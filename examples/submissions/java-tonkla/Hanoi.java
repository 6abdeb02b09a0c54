import java.util.ArrayList;
import java.util.List;

public class Hanoi {
    public List<String[]> hanoi(int n, String source, String target, String spare) {
        List<String[]> moves = new ArrayList<>();
        if (n > 0) {
            moves.addAll(hanoi(n - 1, source, spare, target));
            moves.add(new String[] {source, target});
            moves.addAll(hanoi(n - 1, spare, target, source));
        }
        return moves;
    }

    public long minMoves(int n) {
        return (1 << n) - 1;
    }
}
