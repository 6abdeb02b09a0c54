package labjudge;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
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

    /** A Boolean, Long, BigInteger, Double, String, List, Map.Entry (a pair) or Map. */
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
            case "tuple":
                return new AbstractMap.SimpleEntry<>(value(type.part(0)), value(type.part(1)));
            case "list":
                List<Object> items = new ArrayList<>();
                for (int left = count(); left > 0; left--) {
                    items.add(value(type.part(0)));
                }
                return items;
            default:
                Map<Object, Object> entries = new LinkedHashMap<>();
                for (int left = count(); left > 0; left--) {
                    entries.put(value(type.part(0)), value(type.part(1)));
                }
                return entries;
        }
    }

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

        private BankType(String name, BankType[] parts) {
            this.name = name;
            this.parts = parts;
        }

        /** All the items of a list have its one part. */
        BankType part(int index) {
            int at = name.equals("list") ? 0 : index;
            return at < parts.length ? parts[at] : UNKNOWN;
        }
    }
}
