package labjudge;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigInteger;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import labjudge.Errors.StepFailure;

/** Gives a value from Requests the type that the student declared for it. */
final class Arguments {
    private static final long EXACT_IN_DOUBLE = 1L << 53;

    private Arguments() {}

    static Object convert(Object value, Type declared)
            throws StepFailure, ReflectiveOperationException {
        Type type = bound(declared);
        Class<?> raw = raw(type);
        if (raw == Optional.class) {
            return Optional.ofNullable(convert(value, argument(type, 0)));
        }
        if (raw == OptionalInt.class) {
            return value == null ? OptionalInt.empty() : OptionalInt.of((int) convert(value, int.class));
        }
        if (raw == OptionalDouble.class) {
            return value == null
                    ? OptionalDouble.empty()
                    : OptionalDouble.of((double) convert(value, double.class));
        }
        if (value == null) {
            return fitted(null, !raw.isPrimitive(), null, raw);
        }
        if (value instanceof Shapes.Given) {
            return Shapes.make((Shapes.Given) value, type, raw);
        }
        if (value instanceof Requests.Tuple) {
            return tuple((List<?>) value, type, raw);
        }
        if (value instanceof Collection) {
            return sequence((Collection<?>) value, type, raw);
        }
        if (value instanceof Map.Entry) {
            Map.Entry<?, ?> pair = (Map.Entry<?, ?>) value;
            return tuple(Arrays.asList(pair.getKey(), pair.getValue()), type, raw);
        }
        if (value instanceof Map) {
            return map((Map<?, ?>) value, type, raw);
        }
        if (value instanceof String) {
            return text((String) value, raw);
        }
        if (value instanceof Boolean) {
            return raw == boolean.class ? value : checked(value, raw);
        }
        if (value instanceof Double) {
            if (raw == float.class || raw == Float.class) {
                return ((Double) value).floatValue();
            }
            return raw == double.class ? value : checked(value, raw);
        }
        return integer((Number) value, raw);
    }

    static StepFailure mismatch() {
        return new StepFailure("signature", "");
    }

    private static Object integer(Number value, Class<?> raw) throws StepFailure {
        long number = value.longValue();
        boolean isLong = value instanceof Long;
        if (raw == int.class || raw == Integer.class) {
            return fitted((int) number, isLong && number == (int) number, value, raw);
        }
        if (raw == long.class || raw == Long.class) {
            return fitted(number, isLong, value, raw);
        }
        if (raw == short.class || raw == Short.class) {
            return fitted((short) number, isLong && number == (short) number, value, raw);
        }
        if (raw == byte.class || raw == Byte.class) {
            return fitted((byte) number, isLong && number == (byte) number, value, raw);
        }
        if (raw == double.class || raw == Double.class) {
            boolean exact = isLong && -EXACT_IN_DOUBLE <= number && number <= EXACT_IN_DOUBLE;
            return fitted((double) number, exact, value, raw);
        }
        if (raw == BigInteger.class) {
            return new BigInteger(value.toString());
        }
        return isLong && number == (int) number ? checked((int) number, raw) : checked(value, raw);
    }

    private static Object text(String value, Class<?> raw) throws StepFailure {
        if (raw == char.class || raw == Character.class) {
            return fitted((value + " ").charAt(0), value.length() == 1, Replies.quote(value), raw);
        }
        if (raw == char[].class) {
            return value.toCharArray();
        }
        if (raw.isEnum()) {
            for (Object constant : raw.getEnumConstants()) {
                if (((Enum<?>) constant).name().equals(value)) {
                    return constant;
                }
            }
        }
        return raw == StringBuilder.class ? new StringBuilder(value) : checked(value, raw);
    }

    @SuppressWarnings("unchecked")
    private static Object sequence(Collection<?> items, Type type, Class<?> raw)
            throws StepFailure, ReflectiveOperationException {
        if (raw.isArray()) {
            Type itemType = type instanceof GenericArrayType
                    ? ((GenericArrayType) type).getGenericComponentType()
                    : raw.getComponentType();
            Object array = Array.newInstance(raw.getComponentType(), items.size());
            int at = 0;
            for (Object item : items) {
                Array.set(array, at++, convert(item, itemType));
            }
            return array;
        }
        Collection<Object> made = (Collection<Object>) (items instanceof Set
                ? container(raw, Collection.class, new LinkedHashSet<>(), new TreeSet<>(), new ArrayList<>())
                : container(raw, Collection.class, new ArrayList<>(), new LinkedList<>()));
        for (Object item : items) {
            made.add(convert(item, argument(type, 0)));
        }
        return made;
    }

    @SuppressWarnings("unchecked")
    private static Object map(Map<?, ?> entries, Type type, Class<?> raw)
            throws StepFailure, ReflectiveOperationException {
        Map<Object, Object> made = (Map<Object, Object>)
                container(raw, Map.class, new LinkedHashMap<>(), new TreeMap<>());
        for (Map.Entry<?, ?> entry : entries.entrySet()) {
            made.put(
                    convert(entry.getKey(), argument(type, 0)),
                    convert(entry.getValue(), argument(type, 1)));
        }
        return made;
    }

    /** The first of `usual` that has the declared type, else a new one of the declared class. */
    private static Object container(Class<?> raw, Class<?> family, Object... usual)
            throws StepFailure, ReflectiveOperationException {
        for (Object each : usual) {
            if (raw.isInstance(each)) {
                return each;
            }
        }
        if (!family.isAssignableFrom(raw) || raw.isInterface() || Loader.isStudents(raw)) {
            throw mismatch();
        }
        return raw.getConstructor().newInstance();
    }

    private static Object tuple(List<?> values, Type type, Class<?> raw)
            throws StepFailure, ReflectiveOperationException {
        int size = values.size();
        boolean isEntry = size == 2 && raw.isAssignableFrom(AbstractMap.SimpleEntry.class);
        if (isEntry) {
            return new AbstractMap.SimpleEntry<>(
                    convert(values.get(0), argument(type, 0)),
                    convert(values.get(1), argument(type, 1)));
        }
        if (raw.isArray() || raw == Object.class || Iterable.class.isAssignableFrom(raw)) {
            return sequence(values, type, raw);
        }
        for (Constructor<?> constructor : raw.getDeclaredConstructors()) {
            Type[] parts = constructor.getGenericParameterTypes();
            boolean fits = parts.length == size && constructor.getParameterCount() == size;
            if (fits && isTupleClass(raw, size) && constructor.trySetAccessible()) {
                Object[] arguments = new Object[size];
                for (int i = 0; i < size; i++) {
                    arguments[i] = convert(values.get(i), resolved(parts[i], type));
                }
                return constructor.newInstance(arguments);
            }
        }
        throw mismatch();
    }

    private static boolean isTupleClass(Class<?> raw, int size) {
        return !Modifier.isAbstract(raw.getModifiers())
                && (Results.fields(raw).size() == size || Map.Entry.class.isAssignableFrom(raw));
    }

    private static Object fitted(Object narrowed, boolean fits, Object value, Class<?> raw)
            throws StepFailure {
        if (!fits) {
            throw new StepFailure("narrow_argument", raw.getSimpleName() + " = " + value);
        }
        return narrowed;
    }

    private static Object checked(Object value, Class<?> raw) throws StepFailure {
        if (!raw.isInstance(value)) {
            throw mismatch();
        }
        return value;
    }

    /** For the A of `class Pair<A, B>`, the Long of `Pair<Long, String>`. */
    static Type resolved(Type part, Type owner) {
        int index = List.of(raw(owner).getTypeParameters()).indexOf(part);
        return index < 0 ? part : argument(owner, index);
    }

    private static Type argument(Type type, int index) {
        Type[] given = type instanceof ParameterizedType
                ? ((ParameterizedType) type).getActualTypeArguments()
                : new Type[0];
        return index < given.length ? given[index] : Object.class;
    }

    private static Type bound(Type type) {
        if (type instanceof WildcardType) {
            return bound(((WildcardType) type).getUpperBounds()[0]);
        }
        return type instanceof TypeVariable ? bound(((TypeVariable<?>) type).getBounds()[0]) : type;
    }

    private static Class<?> raw(Type type) {
        if (type instanceof GenericArrayType) {
            Type item = bound(((GenericArrayType) type).getGenericComponentType());
            return Array.newInstance(raw(item), 0).getClass();
        }
        return type instanceof ParameterizedType
                ? (Class<?>) ((ParameterizedType) type).getRawType()
                : (Class<?>) type;
    }
}
