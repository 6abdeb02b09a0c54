import java.util.*;

public class Dictionary {
    static Set<String> filed_under(List<String> words, String letter) {
        Set<String> found = new HashSet<>();
        for (String word : words) {
            if (word.matches("[เแโใไ]?" + letter + ".*")) found.add(word);
        }
        return found;
    }
}
