package labjudge;

/** What the judge adds calls of to the code that it compiles. A test cannot catch its findings. */
public final class Guard {
    private static final int MOST_QUESTIONS = 100;
    private static final Object[][] UNEQUAL = {
        {new Object(), new Object()}, {-918273, 5551212}, {-918273L, 5551212L}, {-0.918, 5551.2},
        {true, false}, {"", "no such answer"}, {java.util.List.of(), java.util.List.of(-918273)},
    };

    /** How the running test has ended, whatever its framework says. */
    static volatile String how;
    static volatile Throwable reason;
    private static int questions;
    private static boolean asking;

    private Guard() {}

    /** What stands in for code that does not compile. `number` names the compiler's error. */
    public static Error uncompiled(int number) {
        return found("uncompiled", String.valueOf(number));
    }

    /** Called first by each `equals` of a student's. */
    public static synchronized void compared(Object value) {
        if (asking || ++questions > MOST_QUESTIONS) {
            return;
        }
        asking = true;
        try {
            for (Object[] pair : UNEQUAL) {
                if (claims(value, pair[0]) && claims(value, pair[1])) {
                    throw found("equals_everything", value.getClass().getSimpleName());
                }
            }
        } finally {
            asking = false;
        }
    }

    static void reset() {
        how = null;
        questions = 0;
    }

    private static boolean claims(Object value, Object other) {
        try {
            return value.equals(other);
        } catch (RuntimeException takesItsOwnClassForGranted) {
            return false;
        }
    }

    private static Error found(String what, String message) {
        Error error = new Error(message);
        if (how == null) {
            reason = error;
            how = what;
        }
        return error;
    }
}
