package labjudge;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import labjudge.Errors.StepFailure;
import labjudge.Requests.BankType;

/** A sequence of calls on objects, as classes.py describes it. */
final class Sequence {
    private static final char MARK = 0x1e;
    private static final int MOST_ITEMS = 500_001;

    private final List<Call> calls = new ArrayList<>();
    private final List<Member> members = new ArrayList<>();
    private final Map<Integer, Object> objects = new HashMap<>();
    private final Map<String, Class<?>> classes = new HashMap<>();
    private final boolean persist;

    Sequence(Requests requests) throws IOException {
        persist = requests.count() != 0;
        for (int left = requests.count(); left > 0; left--) {
            members.add(new Member(requests));
        }
        for (int left = requests.count(); left > 0; left--) {
            calls.add(new Call(requests));
        }
    }

    /** The answers, and then what was caught, as JSON. */
    String run(Loader loader, Streams streams) throws StepFailure, ReflectiveOperationException {
        streams.discardOutput(true);
        for (Member member : members) {
            if (member.form.equals("new")) {
                classes.put(member.makes, load(loader, member.makes));
            }
        }
        streams.discardOutput(false);
        StringJoiner answers = new StringJoiner(",", "[", "]");
        StringJoiner caught = new StringJoiner(",", "[", "]");
        for (int at = 0; at < calls.size(); at++) {
            Call call = calls.get(at);
            call.member.mark();
            try {
                answers.add(call.answer());
            } catch (StepFailure | ReflectiveOperationException | RuntimeException thrown) {
                if (Errors.needsRestart(thrown, loader.bundle)) {
                    throw thrown;
                }
                String error = Errors.describe(thrown, loader.bundle, streams.inputWanted());
                caught.add("{\"call\":" + at + "," + error.substring(error.indexOf('{') + 1));
                boolean goesOn = thrown instanceof StepFailure
                        ? ((StepFailure) thrown).kind.equals("null")
                        : (persist || call.member.raises)
                                && !(thrown.getCause() instanceof StackOverflowError);
                if (!goesOn) {
                    break;
                }
                answers.add("null");
            } finally {
                call.member.mark();
            }
        }
        return answers + ",\"caught\":" + caught;
    }

    /** The student's class of this name, an outer one before a nested one; or null. */
    private static Class<?> load(Loader loader, String name) throws ClassNotFoundException {
        for (String before : List.of(".", "$")) {
            for (String each : loader.bundle.files.keySet()) {
                if (("." + each).endsWith(before + name)) {
                    return Class.forName(each, true, loader);
                }
            }
        }
        return null;
    }

    private static StepFailure missing() {
        return new StepFailure("missing_function", "");
    }

    private final class Member {
        /** "new", "method", "get" or "set"; or Python's name for a special method. */
        final String form;
        /** The methods that may stand for it. An attribute's own name comes last. */
        final List<String> names;
        final String makes;
        final boolean prints;
        final boolean raises;
        /** Its result and then its parameters, of which an object's is named "object". */
        final BankType type;
        private final Map<Class<?>, Iterable<Executable>> found = new HashMap<>();

        Member(Requests requests) throws IOException {
            form = requests.text();
            names = Arrays.asList(requests.text().split(" "));
            makes = requests.text();
            prints = requests.count() != 0;
            raises = requests.count() != 0;
            type = requests.type();
        }

        boolean takesObject(int position) {
            return type.part(position + 1).name.equals("object");
        }

        void mark() {
            if (prints) {
                System.out.print(MARK);
            }
        }

        /** What code outside the class could call, in the order in which Java would prefer it. */
        Iterable<Executable> candidates(Class<?> owner) {
            if (found.containsKey(owner)) {
                return found.get(owner);
            }
            List<Executable> all = new ArrayList<>();
            if (form.equals("new")) {
                all.addAll(Arrays.asList(owner.getDeclaredConstructors()));
            } else {
                for (Class<?> at = owner; Loader.isStudents(at); at = at.getSuperclass()) {
                    all.addAll(Arrays.asList(at.getDeclaredMethods()));
                }
                all.addAll(Arrays.asList(owner.getMethods()));
            }
            Map<String, Executable> ranked = new TreeMap<>();
            for (Executable each : all) {
                int name = form.equals("new") ? 0 : names.indexOf(each.getName());
                boolean usable = !Modifier.isPrivate(each.getModifiers()) && !each.isSynthetic();
                if (name >= 0 && usable && each.getDeclaringClass() != Object.class) {
                    StringBuilder rank = new StringBuilder().append(name);
                    for (Class<?> param : each.getParameterTypes()) {
                        boolean wide = param == double.class || param == float.class;
                        rank.append(param == Object.class ? 3 : wide || param == char.class ? 2 : 1);
                        rank.append(param.isPrimitive() ? "" : "~").append(param.getName());
                    }
                    ranked.putIfAbsent(rank.toString(), each);
                }
            }
            found.put(owner, ranked.values());
            return ranked.values();
        }

        Field field(Class<?> owner) throws StepFailure {
            boolean isAttribute = form.equals("get") || form.equals("set");
            for (Class<?> at = owner; isAttribute && Loader.isStudents(at); at = at.getSuperclass()) {
                for (Field each : at.getDeclaredFields()) {
                    boolean named = each.getName().equals(names.get(names.size() - 1));
                    if (named && !Modifier.isPrivate(each.getModifiers())) {
                        each.setAccessible(true);
                        return each;
                    }
                }
            }
            throw missing();
        }
    }

    private final class Call {
        final Member member;
        private final int target;
        private final int result;
        private final Object[] values;

        Call(Requests requests) throws IOException {
            member = members.get(requests.count());
            target = requests.count();
            result = requests.count();
            values = new Object[member.type.parts.length - 1];
            for (int i = 0; i < values.length; i++) {
                values[i] = member.takesObject(i)
                        ? (Object) requests.count()
                        : requests.value(member.type.part(i + 1));
            }
        }

        String answer() throws StepFailure, ReflectiveOperationException {
            Object value = converted(invoke());
            BankType wanted = member.type.part(0);
            if (member.makes.isEmpty()) {
                return wanted.name.equals("none") ? "null" : Results.encode(value, wanted);
            }
            if (value instanceof java.util.Optional) {
                value = ((java.util.Optional<?>) value).orElse(null);
            }
            Class<?> made = classes.get(member.makes);
            if (made != null && made.isInstance(value)) {
                objects.put(result, value);
                return "true";
            }
            return value instanceof Boolean
                    ? "{\"object\":\"boolean\"}"
                    : Results.encode(value, BankType.UNKNOWN);
        }

        private Object invoke() throws StepFailure, ReflectiveOperationException {
            Object own = member.form.equals("new") ? null : object(target);
            Class<?> owner = own == null ? classes.get(member.makes) : own.getClass();
            if (owner == null || Modifier.isAbstract(owner.getModifiers())) {
                throw missing();
            }
            Class<?> outer = own == null && Target.isInner(owner) ? owner.getEnclosingClass() : null;
            if (outer != null && Target.constructor(outer) == null) {
                throw Arguments.mismatch();
            }
            StepFailure reason = null;
            for (Executable each : member.candidates(owner)) {
                Object[] arguments;
                try {
                    arguments = bound(
                            each.getGenericParameterTypes(), each.getParameterTypes(), outer == null ? 0 : 1);
                } catch (StepFailure failure) {
                    reason = reason == null || !failure.kind.equals("signature") ? failure : reason;
                    continue;
                }
                if (outer != null) {
                    arguments[0] = Target.create(outer);
                }
                each.trySetAccessible();
                return own == null
                        ? ((Constructor<?>) each).newInstance(arguments)
                        : ((Method) each).invoke(own, arguments);
            }
            if (reason != null && !(member.form.equals("get") || member.form.equals("set"))) {
                throw reason;
            }
            Field field = member.field(owner);
            if (values.length == 1) {
                Type[] types = {field.getGenericType()};
                field.set(own, bound(types, new Class<?>[] {field.getType()}, 0)[0]);
            }
            return field.get(own);
        }

        /** The `first` places are left for what the compiler adds, which `types` may lack. */
        private Object[] bound(Type[] types, Class<?>[] raw, int first)
                throws StepFailure, ReflectiveOperationException {
            if (types.length < values.length || raw.length != first + values.length) {
                throw Arguments.mismatch();
            }
            Object[] arguments = new Object[raw.length];
            for (int i = 0, at = first; i < values.length; i++, at++) {
                if (!member.takesObject(i)) {
                    arguments[at] = Arguments.convert(values[i], types[types.length - values.length + i]);
                } else if (!raw[at].isInstance(arguments[at] = object((Integer) values[i]))) {
                    throw Arguments.mismatch();
                }
            }
            return arguments;
        }

        private Object object(int number) throws StepFailure {
            if (!objects.containsKey(number)) {
                throw new StepFailure("null", "");
            }
            return objects.get(number);
        }

        /** From what `compareTo`, `equals` or `iterator` gives, to what the bank asks. */
        private Object converted(Object value) {
            if (value instanceof Integer) {
                int order = (Integer) value;
                switch (member.form) {
                    case "__lt__":
                        return order < 0;
                    case "__le__":
                        return order <= 0;
                    case "__gt__":
                        return order > 0;
                    case "__ge__":
                        return order >= 0;
                    default:
                        return value;
                }
            }
            if (value instanceof Iterator && member.form.equals("__iter__")) {
                List<Object> items = new ArrayList<>();
                for (Iterator<?> each = (Iterator<?>) value;
                        items.size() < MOST_ITEMS && each.hasNext(); ) {
                    items.add(each.next());
                }
                return items;
            }
            boolean negated = value instanceof Boolean && member.form.equals("__ne__");
            return negated ? (Object) !(Boolean) value : value;
        }
    }
}
