import java.io.*;
import java.util.*;

public class Orders {
    public static void main(String[] args) throws IOException {
        Map<String, Integer> totals = new TreeMap<>();
        try (Scanner in = new Scanner(new File(args[0]))) {
            while (in.hasNext()) {
                String[] order = in.next().split(",");
                totals.merge(order[0], Integer.parseInt(order[1]), Integer::sum);
            }
        } catch (FileNotFoundException missing) {
            System.exit(2);
        }
        try (PrintWriter out = new PrintWriter(args[1])) {
            totals.forEach((item, total) -> out.println(item + "," + total));
        }
    }
}
