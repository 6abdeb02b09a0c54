package labjudge;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** Writes the lines that protocol.py reads. */
final class Replies {
    private static final int LONGEST_MESSAGE = 2000;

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

    static String error(String kind, String type, String message, String file, long line) {
        return "\"error\":{\"kind\":" + quote(kind)
                + ",\"type\":" + quote(type)
                + ",\"message\":"
                + quote(message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)))
                + ",\"file\":" + quote(file)
                + ",\"line\":" + line + "}";
    }

    /** Adds to an error the class of its exception, and then that one's superclasses. */
    static String withClasses(String error, Throwable thrown) {
        StringBuilder more = new StringBuilder(error.substring(0, error.length() - 1));
        String mark = ",\"classes\":[";
        for (Class<?> at = thrown.getClass(); at != Object.class; at = at.getSuperclass()) {
            more.append(mark).append(quote(at.getSimpleName()));
            mark = ",";
        }
        return more.append("]}").toString();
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
