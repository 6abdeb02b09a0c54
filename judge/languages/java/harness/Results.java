package labjudge;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import labjudge.Errors.StepFailure;
import labjudge.Requests.BankType;

/**
 * Writes a returned value in the tagged form of codec.py.
 *
 * <p>The bank's type decides only what Java leaves open: whether a char[] is a string, and whether
 * an object's fields are a pair.
 */
final class Results {
    private static final int MAX_ITEMS = 500_000;
    private static final int MAX_CHARACTERS = 4_000_000;
    private static final int MAX_DEPTH = 100;
    private static final int MAX_INT_BITS = 13_000; // Python reads no more than 4,300 digits.

    private final StringBuilder json = new StringBuilder();
    private final List<Object> enclosing = new ArrayList<>();
    private long items;
    private long characters;

    static String encode(Object value, BankType wanted) throws StepFailure, IllegalAccessException {
        Results results = new Results();
        results.write(value, wanted);
        return results.json.toString();
    }

    /** An object's data: of a JDK class, only what is public. */
    static List<Field> fields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Field field : Loader.isStudents(type) ? type.getDeclaredFields() : type.getFields()) {
            boolean data = !Modifier.isStatic(field.getModifiers()) && !field.isSynthetic();
            if (data && field.trySetAccessible()) {
                fields.add(field);
            }
        }
        return fields;
    }

    private void write(Object value, BankType wanted) throws StepFailure, IllegalAccessException {
        if (value instanceof char[] && wanted.name.equals("str")) {
            count(((char[]) value).length);
            json.append(Replies.quote(new String((char[]) value)));
        } else if (isScalar(value)) {
            scalar(value);
        } else if (enclosing.size() == MAX_DEPTH || encloses(value)) {
            opaque("...");
        } else {
            enclosing.add(value);
            compound(value, wanted);
            enclosing.remove(enclosing.size() - 1);
        }
    }

    private static boolean isScalar(Object value) {
        return value == null || value instanceof Boolean || isText(value)
                || value instanceof Integer || value instanceof Long
                || value instanceof Short || value instanceof Byte
                || value instanceof Double || value instanceof Float
                || value.getClass() == BigInteger.class;
    }

    private static boolean isText(Object value) {
        return value instanceof String || value instanceof Character
                || value instanceof StringBuilder || value instanceof Enum;
    }

    private void scalar(Object value) throws StepFailure {
        if (value instanceof BigInteger && ((BigInteger) value).bitLength() > MAX_INT_BITS) {
            opaque("BigInteger");
            return;
        }
        String text = value instanceof Enum ? ((Enum<?>) value).name() : String.valueOf(value);
        count(text.length());
        if (isText(value)) {
            json.append(Replies.quote(text));
        } else if (text.equals("NaN")) {
            json.append("{\"float\":\"nan\"}");
        } else if (text.endsWith("Infinity")) {
            json.append("{\"float\":\"").append(text.replace("Infinity", "inf")).append("\"}");
        } else {
            json.append(text);
        }
    }

    private void compound(Object value, BankType wanted)
            throws StepFailure, IllegalAccessException {
        if (value.getClass().isArray()) {
            int length = Array.getLength(value);
            json.append('[');
            for (int i = 0; i < length; i++) {
                item(Array.get(value, i), i, wanted);
            }
            json.append(']');
        } else if (value instanceof Map.Entry) {
            tagged("tuple", both((Map.Entry<?, ?>) value), wanted);
        } else if (value instanceof Map && areKeys(((Map<?, ?>) value).keySet())) {
            map((Map<?, ?>) value, wanted);
        } else if (value instanceof Set && areKeys((Set<?>) value)) {
            tagged("set", (Set<?>) value, wanted);
        } else if (value instanceof Collection && !(value instanceof Set)) {
            list((Collection<?>) value, wanted);
        } else if (wanted.name.equals("tuple") && fields(value.getClass()).size() > 1) {
            List<Object> parts = new ArrayList<>();
            for (Field field : fields(value.getClass())) {
                parts.add(field.get(value));
            }
            tagged("tuple", parts, wanted);
        } else {
            opaque(value.getClass().getSimpleName());
        }
    }

    private void map(Map<?, ?> map, BankType wanted) throws StepFailure, IllegalAccessException {
        json.append("{\"dict\":[");
        String separator = "";
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            json.append(separator);
            separator = ",";
            items--; // A key and its value count as one.
            list(both(entry), wanted);
        }
        json.append("]}");
    }

    private void tagged(String tag, Collection<?> parts, BankType wanted)
            throws StepFailure, IllegalAccessException {
        json.append("{\"").append(tag).append("\":");
        list(parts, wanted);
        json.append('}');
    }

    private void list(Collection<?> parts, BankType wanted)
            throws StepFailure, IllegalAccessException {
        json.append('[');
        int index = 0;
        for (Object part : parts) {
            item(part, index++, wanted);
        }
        json.append(']');
    }

    private void item(Object part, int index, BankType whole)
            throws StepFailure, IllegalAccessException {
        if (++items > MAX_ITEMS) {
            throw new StepFailure("too_large", "");
        }
        json.append(index == 0 ? "" : ",");
        write(part, whole.part(index));
    }

    private void opaque(String kind) {
        json.append("{\"object\":").append(Replies.quote(kind)).append('}');
    }

    private void count(int length) throws StepFailure {
        characters += length;
        if (characters > MAX_CHARACTERS) {
            throw new StepFailure("too_large", "");
        }
    }

    private boolean encloses(Object value) {
        for (Object outer : enclosing) {
            if (outer == value) {
                return true;
            }
        }
        return false;
    }

    /** Python could not hash a list. */
    private static boolean areKeys(Set<?> keys) {
        for (Object key : keys) {
            if (!isScalar(key)) {
                return false;
            }
        }
        return true;
    }

    private static List<?> both(Map.Entry<?, ?> entry) {
        return Arrays.asList(entry.getKey(), entry.getValue());
    }
}
