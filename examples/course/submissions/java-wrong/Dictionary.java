import java.util.*;

public class Dictionary {
    static List<String> filed_under(String[] words, char letter) {
        List<String> found = new ArrayList<>();
        for (String word : words) {
            int first = "เแโใไ".indexOf(word.charAt(0)) < 0 ? 0 : 1;
            if (word.charAt(first) == letter) found.add(0, word);
        }
        return found;
    }
}
