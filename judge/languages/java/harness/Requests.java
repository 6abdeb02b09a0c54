package labjudge;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/** Reads what protocol.py writes. */
final class Requests {
    private final InputStream in = System.in;

    String token() throws IOException {
        StringBuilder token = new StringBuilder();
        for (int next = in.read(); next != ' '; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            token.append((char) next);
        }
        return new String(
                token.toString().getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }

    int count() throws IOException {
        return Integer.parseInt(token());
    }

    String text() throws IOException {
        byte[] bytes = in.readNBytes(count());
        in.read();
        return new String(bytes, StandardCharsets.UTF_8);
    }

    BankType type() throws IOException {
        BankType type = new BankType(text(), new BankType[count()]);
        for (int i = 0; i < type.parts.length; i++) {
            type.parts[i] = type();
        }
        return type;
    }

    /**
     * Null, or a Boolean, Long, BigInteger, Double, String, List, Tuple, Map.Entry (a pair), Set,
     * Map or Shapes.Given.
     */
    Object value(BankType type) throws IOException {
        switch (type.name) {
            case "bool":
                return count() != 0;
            case "int":
                return integer(token());
            case "float":
                return Double.valueOf(token());
            case "str":
                return text();
            case "none":
                return null;
            case "optional":
                return count() == 0 ? null : value(type.part(0));
            case "tuple":
                Tuple parts = parts(type);
                return parts.size() == 2
                        ? new AbstractMap.SimpleEntry<>(parts.get(0), parts.get(1))
                        : parts;
            case "record":
                return new Shapes.Given(type, parts(type));
            case "list":
            case "sequence":
                return items(type);
            case "set":
                return new LinkedHashSet<>(items(type));
            case "linked":
            case "tree":
                return new Shapes.Given(type, items(type));
            default:
                Map<Object, Object> entries = new LinkedHashMap<>();
                for (int left = count(); left > 0; left--) {
                    entries.put(value(type.part(0)), value(type.part(1)));
                }
                return entries;
        }
    }

    private Tuple parts(BankType type) throws IOException {
        Tuple parts = new Tuple();
        for (BankType part : type.parts) {
            parts.add(value(part));
        }
        return parts;
    }

    private List<Object> items(BankType type) throws IOException {
        List<Object> items = new ArrayList<>();
        boolean hasGaps = type.name.equals("tree");
        for (int left = count(); left > 0; left--) {
            items.add(hasGaps && count() == 0 ? null : value(type.part(0)));
        }
        return items;
    }

    @SuppressWarnings("serial")
    static final class Tuple extends ArrayList<Object> {}

    private static Number integer(String digits) {
        try {
            return Long.valueOf(digits);
        } catch (NumberFormatException tooLong) {
            return new BigInteger(digits);
        }
    }

    /** A type of the bank's. A function's parts are its result and then its parameters. */
    static final class BankType {
        static final BankType UNKNOWN = new BankType("", new BankType[0]);

        final String name;
        final BankType[] parts;

        /** Of a record or node. They follow its name, with spaces between. */
        final String[] fields;

        private BankType(String words, BankType[] parts) {
            String[] each = words.split(" ");
            name = each[0];
            fields = Arrays.copyOfRange(each, 1, each.length);
            this.parts = parts;
        }

        /** All the items of a list have its one part. */
        BankType part(int index) {
            int at = name.equals("list") || name.equals("sequence") || name.equals("set") ? 0 : index;
            return at < parts.length ? parts[at] : UNKNOWN;
        }
    }
}
