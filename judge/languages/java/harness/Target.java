package labjudge;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import labjudge.Errors.StepFailure;

/** The student's method, and the arguments in the types that it declares. */
final class Target {
    private final Class<?> owner;
    private final Method method;
    private Object[] arguments;

    private Target(Class<?> owner, Method method) {
        this.owner = owner;
        this.method = method;
    }

    /** The first method of this name that can take the values. */
    static Target find(Loader loader, String name, Object... values)
            throws StepFailure, ReflectiveOperationException {
        StepFailure reason = new StepFailure("missing_function", "");
        for (Target target : named(loader, name)) {
            try {
                target.bind(values);
                return target;
            } catch (StepFailure failure) {
                if (reason.kind.equals("missing_function") || !failure.kind.equals("signature")) {
                    reason = failure;
                }
            }
        }
        throw reason;
    }

    static Target findMain(Loader loader, List<String> words)
            throws StepFailure, ReflectiveOperationException {
        try {
            return find(loader, "main", words);
        } catch (StepFailure failure) {
            return find(loader, "main");
        }
    }

    void initialise() throws ClassNotFoundException {
        Class.forName(owner.getName(), true, owner.getClassLoader());
    }

    Object argument(int position) {
        return arguments[position];
    }

    Object invoke() throws ReflectiveOperationException {
        method.setAccessible(true);
        Object instance = Modifier.isStatic(method.getModifiers()) ? null : create(owner);
        return method.invoke(instance, arguments);
    }

    /** In a fixed order: the main file's first, outer classes before inner, public before not. */
    private static Iterable<Target> named(Loader loader, String name)
            throws ClassNotFoundException {
        Map<String, Target> ranked = new TreeMap<>();
        String mainFile = null;
        for (Map.Entry<String, String> each : loader.bundle.files.entrySet()) {
            mainFile = mainFile == null ? each.getValue() : mainFile;
            Class<?> owner = loader.loadClass(each.getKey());
            for (Method method : methods(owner, name)) {
                String rank = first(each.getValue().equals(mainFile))
                        + first(owner.getName().indexOf('$') < 0)
                        + first(("." + owner.getName()).endsWith(".Solution"))
                        + first(Modifier.isPublic(owner.getModifiers()))
                        + first(Modifier.isPublic(method.getModifiers()))
                        + first(method.getDeclaringClass() == owner)
                        + owner.getName() + List.of(method.getParameterTypes());
                ranked.putIfAbsent(rank, new Target(owner, method));
            }
        }
        return ranked.values();
    }

    private static String first(boolean preferred) {
        return preferred ? "0" : "1";
    }

    private static List<Method> methods(Class<?> owner, String name) {
        List<Method> found = new ArrayList<>();
        for (Class<?> at = owner; Loader.isStudents(at); at = at.getSuperclass()) {
            for (Method method : at.getDeclaredMethods()) {
                if (method.getName().equals(name) && !method.isBridge()) {
                    found.add(method);
                }
            }
        }
        return found;
    }

    private void bind(Object[] values) throws StepFailure, ReflectiveOperationException {
        if (!Modifier.isStatic(method.getModifiers()) && constructor(owner) == null) {
            throw new StepFailure("signature", "new " + owner.getSimpleName() + "()");
        }
        Type[] types = method.getGenericParameterTypes();
        arguments = new Object[values.length];
        try {
            if (types.length != values.length) {
                throw Arguments.mismatch();
            }
            for (int i = 0; i < types.length; i++) {
                arguments[i] = Arguments.convert(values[i], types[i]);
            }
        } catch (StepFailure failure) {
            boolean mismatch = failure.kind.equals("signature");
            throw mismatch ? new StepFailure("signature", heading()) : failure;
        }
    }

    private String heading() {
        List<String> types = new ArrayList<>();
        for (Type type : method.getGenericParameterTypes()) {
            types.add(type.getTypeName().replaceAll("(\\w+[.$])+", ""));
        }
        return method.getName() + "(" + String.join(", ", types) + ")";
    }

    /** One that needs nothing, or only an instance of the class around it; else null. */
    static Constructor<?> constructor(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers()) || type.isAnonymousClass() || type.isEnum()) {
            return null;
        }
        boolean inner = isInner(type);
        for (Constructor<?> each : type.getDeclaredConstructors()) {
            if (each.getParameterCount() == (inner ? 1 : 0)) {
                return inner && constructor(type.getEnclosingClass()) == null ? null : each;
            }
        }
        return null;
    }

    /** Whether its constructors first take an object of the class around it. */
    static boolean isInner(Class<?> type) {
        return type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
    }

    static Object create(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> constructor = constructor(type);
        constructor.setAccessible(true);
        return constructor.getParameterCount() == 0
                ? constructor.newInstance()
                : constructor.newInstance(create(type.getEnclosingClass()));
    }
}
