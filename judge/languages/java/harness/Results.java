package labjudge;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import labjudge.Errors.StepFailure;
import labjudge.Requests.BankType;

/**
 * Writes a returned value in the tagged form of codec.py.
 *
 * <p>The bank's type decides only what Java leaves open: whether a char[] is a string, and whether
 * an object's fields are a tuple, a record or a node.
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
        if (wanted.name.equals("optional")) {
            write(value, wanted.part(0));
        } else if (value instanceof Optional) {
            write(((Optional<?>) value).orElse(null), wanted);
        } else if (value instanceof OptionalInt) {
            OptionalInt number = (OptionalInt) value;
            write(number.isPresent() ? number.getAsInt() : null, wanted);
        } else if (value instanceof OptionalDouble) {
            OptionalDouble number = (OptionalDouble) value;
            write(number.isPresent() ? number.getAsDouble() : null, wanted);
        } else if (value instanceof char[] && wanted.name.equals("str")) {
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
        Field[] named = wanted.fields.length > 0 ? Shapes.fields(value.getClass(), wanted.fields) : null;
        boolean isTuple = wanted.name.equals("tuple");
        if (named != null && wanted.name.equals("record")) {
            record(value, named, wanted);
        } else if (named != null) {
            nodes(value, named, wanted);
        } else if (value.getClass().isArray()) {
            int length = Array.getLength(value);
            json.append(isTuple ? "{\"tuple\":[" : "[");
            for (int i = 0; i < length; i++) {
                item(Array.get(value, i), i, wanted);
            }
            json.append(isTuple ? "]}" : "]");
        } else if (isTuple && value instanceof List) {
            tagged("tuple", (List<?>) value, wanted);
        } else if (value instanceof Map.Entry) {
            tagged("tuple", both((Map.Entry<?, ?>) value), wanted);
        } else if (value instanceof Map && areKeys(((Map<?, ?>) value).keySet(), wanted)) {
            map((Map<?, ?>) value, wanted);
        } else if (value instanceof Set && areKeys((Set<?>) value, wanted)) {
            tagged("set", (Set<?>) value, wanted);
        } else if (value instanceof Collection && !(value instanceof Set)) {
            list((Collection<?>) value, wanted);
        } else if (isTuple && fields(value.getClass()).size() > 1) {
            List<Object> parts = new ArrayList<>();
            for (Field field : fields(value.getClass())) {
                parts.add(field.get(value));
            }
            tagged("tuple", parts, wanted);
        } else {
            opaque(value.getClass().getSimpleName());
        }
    }

    private void record(Object value, Field[] fields, BankType wanted)
            throws StepFailure, IllegalAccessException {
        json.append("{\"dict\":[");
        for (int i = 0; i < fields.length; i++) {
            json.append(i == 0 ? "[" : ",[").append(Replies.quote(wanted.fields[i])).append(',');
            write(fields[i].get(value), wanted.part(i));
            json.append(']');
        }
        json.append("]}");
    }

    private void nodes(Object first, Field[] fields, BankType wanted)
            throws StepFailure, IllegalAccessException {
        List<Object> nodes = new ArrayList<>(List.of(first));
        Map<Object, Integer> numbers = new IdentityHashMap<>(Map.of(first, 0));
        json.append("{\"nodes\":[");
        for (int at = 0; at < nodes.size(); at++) {
            json.append(at == 0 ? "[" : ",[");
            item(fields[0].get(nodes.get(at)), 0, wanted);
            for (int i = 1; i < fields.length; i++) {
                Object link = fields[i].get(nodes.get(at));
                if (link != null && !fields[i].getDeclaringClass().isInstance(link)) {
                    throw Arguments.mismatch();
                }
                if (link != null && numbers.putIfAbsent(link, nodes.size()) == null) {
                    nodes.add(link);
                }
                json.append(',').append(link == null ? -1 : numbers.get(link));
            }
            json.append(']');
        }
        json.append("]}");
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
    private static boolean areKeys(Set<?> keys, BankType owner) {
        boolean areTuples = owner.part(0).name.equals("tuple") && !owner.name.equals("list");
        for (Object key : keys) {
            if (!areTuples && !isScalar(key)) {
                return false;
            }
        }
        return true;
    }

    private static List<?> both(Map.Entry<?, ?> entry) {
        return Arrays.asList(entry.getKey(), entry.getValue());
    }
}
