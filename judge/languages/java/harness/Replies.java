package labjudge;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** Writes the lines that protocol.py reads. */
final class Replies {
    private final FileOutputStream out;

    Replies() throws IOException {
        out = new FileOutputStream(System.getenv("LABJUDGE_REPLIES"), true);
    }

    void send(String fields) {
        try {
            out.write(("{" + fields + "}\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException judgeGone) {
            Runtime.getRuntime().halt(1);
        }
    }

    static String quote(String text) {
        StringBuilder quoted = new StringBuilder(text.length() + 2).append('"');
        for (char letter : text.toCharArray()) {
            if (letter < ' ') {
                quoted.append(letter < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(letter));
            } else {
                quoted.append(letter == '"' || letter == '\\' ? "\\" : "").append(letter);
            }
        }
        return quoted.append('"').toString();
    }
}
