import java.io.IOException;
import java.nio.file.*;

public class Rain {
    static int dry_days(String file, String station, int limit) throws IOException {
        int days = 0;
        for (String line : Files.readAllLines(Paths.get(file))) {
            String[] cells = line.split(",", -1);
            if (!cells[1].equals(station) || cells[2].isEmpty()) continue;
            if (Integer.parseInt(cells[2]) <= limit) days++;
        }
        return days;
    }
}
