package labjudge;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import labjudge.Errors.StepFailure;

/** Makes records and nodes in the student's own classes, whatever their constructors. */
final class Shapes {
    private Shapes() {}

    /** A record's values, a linked list's, or a tree's level order, as Requests read them. */
    static final class Given {
        final Requests.BankType type;
        final List<Object> values;

        Given(Requests.BankType type, List<Object> values) {
            this.type = type;
            this.values = values;
        }
    }

    /** The fields of these names, in this order; null unless the class has them all. */
    static Field[] fields(Class<?> type, String[] names) {
        Field[] found = new Field[names.length];
        for (int i = 0; i < names.length; i++) {
            for (Class<?> at = type; at != null && found[i] == null; at = at.getSuperclass()) {
                for (Field field : Results.fields(at)) {
                    found[i] = field.getName().equals(names[i]) ? field : found[i];
                }
            }
            if (found[i] == null) {
                return null;
            }
        }
        return found;
    }

    static Object make(Given given, Type type, Class<?> raw)
            throws StepFailure, ReflectiveOperationException {
        Field[] fields = fields(raw, given.type.fields);
        if (fields == null || Modifier.isAbstract(raw.getModifiers())) {
            throw Arguments.mismatch();
        }
        Maker maker = new Maker(raw, fields);
        List<Object> values = given.values;
        if (given.type.name.equals("record")) {
            Object[] parts = new Object[fields.length];
            for (int i = 0; i < parts.length; i++) {
                parts[i] = converted(values.get(i), fields[i], type);
            }
            return maker.make(parts);
        }
        // The last node is made first, so that a class with final fields is given its links.
        int width = fields.length - 1;
        int number = 0;
        for (Object value : values) {
            number += width == 1 || value != null ? 1 : 0;
        }
        Object[] nodes = new Object[2 * values.size() + 2];
        for (int at = values.size() - 1; at >= 0; at--) {
            if (width == 1 || values.get(at) != null) {
                Object[] parts = new Object[fields.length];
                parts[0] = converted(values.get(at), fields[0], type);
                System.arraycopy(nodes, width * --number + 1, parts, 1, width);
                for (int i = 1; i < parts.length; i++) {
                    if (parts[i] != null && !fields[i].getType().isInstance(parts[i])) {
                        throw Arguments.mismatch();
                    }
                }
                nodes[at] = maker.make(parts);
            }
        }
        return nodes[0];
    }

    private static Object converted(Object value, Field field, Type owner)
            throws StepFailure, ReflectiveOperationException {
        return Arguments.convert(value, Arguments.resolved(field.getGenericType(), owner));
    }

    /** Calls a constructor with the fields that it seems to take, then sets them all. */
    private static final class Maker {
        private final Field[] fields;
        private final Constructor<?> constructor;
        private final boolean isRecord;

        /** For each parameter, the number of its field, or -1. */
        private final int[] sources;

        Maker(Class<?> raw, Field[] fields) {
            this.fields = fields;
            isRecord = raw.getSuperclass().getName().equals("java.lang.Record");
            List<Field> declared = Results.fields(raw);
            List<Class<?>> canonical = new ArrayList<>();
            for (Field field : declared) {
                canonical.add(field.getType());
            }
            Constructor<?> chosen = null;
            for (Constructor<?> each : raw.getDeclaredConstructors()) {
                boolean shorter = chosen == null
                        || each.getParameterCount() < chosen.getParameterCount();
                if (isRecord ? canonical.equals(List.of(each.getParameterTypes())) : shorter) {
                    chosen = each;
                }
            }
            constructor = chosen;
            constructor.setAccessible(true);
            Class<?>[] params = constructor.getParameterTypes();
            List<Field> unused = new ArrayList<>(Arrays.asList(fields));
            sources = new int[params.length];
            for (int i = 0; i < params.length; i++) {
                Field source = isRecord ? declared.get(i) : firstOfType(unused, params[i]);
                unused.remove(source);
                sources[i] = Arrays.asList(fields).indexOf(source);
            }
        }

        Object make(Object[] values) throws ReflectiveOperationException {
            Class<?>[] params = constructor.getParameterTypes();
            Object[] arguments = new Object[params.length];
            for (int i = 0; i < params.length; i++) {
                arguments[i] = sources[i] < 0
                        ? Array.get(Array.newInstance(params[i], 1), 0) // Zero, false or null.
                        : values[sources[i]];
            }
            Object made = constructor.newInstance(arguments);
            for (int i = 0; i < fields.length && !isRecord; i++) {
                fields[i].set(made, values[i]);
            }
            return made;
        }

        private static Field firstOfType(List<Field> fields, Class<?> type) {
            for (Field field : fields) {
                if (field.getType() == type) {
                    return field;
                }
            }
            return null;
        }
    }
}
