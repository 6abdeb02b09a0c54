package labjudge;

import static labjudge.Replies.quote;

import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.AccessDeniedException;
import java.util.EmptyStackException;
import java.util.NoSuchElementException;
import java.util.StringJoiner;

/** Describes an exception by its kind and the innermost line of the student's own code. */
final class Errors {
    /** A constant, for when no memory is left with which to describe an error. */
    static final String OUT_OF_MEMORY =
            "\"error\":{\"kind\":\"memory\",\"type\":\"OutOfMemoryError\"}";
    private static final int LONGEST_MESSAGE = 2000;

    private Errors() {}

    /** The harness's own reason for failing a step, as an error kind of protocol.py. */
    static final class StepFailure extends Exception {
        private static final long serialVersionUID = 1;

        final String kind;

        StepFailure(String kind, String message) {
            super(message, null, false, false);
            this.kind = kind;
        }
    }

    static String describe(Throwable thrown, Bundle bundle, boolean inputWanted) {
        if (thrown instanceof StepFailure) {
            return json(((StepFailure) thrown).kind, "", thrown.getMessage(), "", 0, "");
        }
        Throwable error = unwrapped(thrown);
        String message = message(error);
        String kind = inputWanted && followsEndOfInput(error) ? "input" : kind(error, message);
        StringJoiner classes = new StringJoiner(",");
        for (Class<?> at = error.getClass(); at != Object.class; at = at.getSuperclass()) {
            classes.add(quote(at.getSimpleName()));
        }
        String type = error.getClass().getSimpleName();
        return located(error.getStackTrace(), bundle, kind, type, message, classes.toString());
    }

    /** The error of a thread that has called System.exit, and is waiting in it. */
    static String exited(Bundle bundle) {
        for (StackTraceElement[] frames : Thread.getAllStackTraces().values()) {
            for (StackTraceElement frame : frames) {
                if (frame.getClassName().equals("java.lang.Shutdown")) {
                    return located(frames, bundle, "exit", "System.exit", "", "");
                }
            }
        }
        return json("exit", "System.exit", "", "", 0, "");
    }

    /** A reply's "error" field. `classes` are quoted already. */
    static String json(
            String kind, String type, String message, String file, long line, String classes) {
        return "\"error\":{\"kind\":" + quote(kind)
                + ",\"type\":" + quote(type)
                + ",\"message\":"
                + quote(message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)))
                + ",\"file\":" + quote(file)
                + ",\"line\":" + line
                + ",\"classes\":[" + classes + "]}";
    }

    private static String located(StackTraceElement[] frames, Bundle bundle,
            String kind, String type, String message, String classes) {
        for (StackTraceElement frame : frames) {
            String file = bundle.files.get(frame.getClassName());
            if (file != null && !file.startsWith("/")) { // Those are the lab's own.
                return json(kind, type, message, file, frame.getLineNumber(), classes);
            }
        }
        return json(kind, type, message, "", 0, classes);
    }

    /** Whether the JVM is unfit for more, as when a JDK class was cut short as it initialised. */
    static boolean needsRestart(Throwable thrown, Bundle bundle) {
        Throwable error = unwrapped(thrown);
        for (StackTraceElement frame : error.getStackTrace()) {
            boolean students = bundle.files.containsKey(frame.getClassName());
            if (!students && frame.getMethodName().equals("<clinit>")) {
                return true;
            }
        }
        return error instanceof Error
                && !(error instanceof StackOverflowError || error instanceof AssertionError);
    }

    private static Throwable unwrapped(Throwable thrown) {
        // Linking a lambda at the very end of the stack wraps the overflow in one of the last two.
        boolean wrapper = thrown instanceof InvocationTargetException
                || thrown instanceof ExceptionInInitializerError
                || thrown instanceof BootstrapMethodError
                || thrown instanceof InternalError;
        return wrapper && thrown.getCause() != null ? unwrapped(thrown.getCause()) : thrown;
    }

    private static String message(Throwable error) {
        String message;
        try {
            message = error.getMessage();
        } catch (RuntimeException | StackOverflowError overridden) {
            return "";
        }
        if (message == null) {
            return "";
        }
        // The rest of this message is about our class loader.
        return error instanceof ClassCastException ? message.split(" \\(", 2)[0] : message;
    }

    private static boolean followsEndOfInput(Throwable error) {
        return error instanceof NoSuchElementException
                || error instanceof NullPointerException
                || error instanceof NumberFormatException
                || error instanceof EOFException;
    }

    private static String kind(Throwable error, String message) {
        if (error instanceof StackOverflowError) {
            return "recursion";
        }
        if (error instanceof OutOfMemoryError) {
            return "memory";
        }
        // Taking from an empty collection is an IndexError in Python.
        if (error.getClass() == NoSuchElementException.class) {
            return isFromScanner(error) ? "input" : "index";
        }
        if (error instanceof IndexOutOfBoundsException || error instanceof EmptyStackException) {
            return "index";
        }
        if (error instanceof NullPointerException) {
            return "null";
        }
        if (error instanceof ArithmeticException && message.endsWith("by zero")) {
            return "zero_division";
        }
        if (error instanceof ClassCastException || error instanceof ArrayStoreException) {
            return "type";
        }
        boolean refused =
                message.contains("Permission denied") || message.contains("not permitted");
        if (error instanceof AccessDeniedException || error instanceof IOException && refused) {
            return "forbidden";
        }
        return "other";
    }

    private static boolean isFromScanner(Throwable error) {
        StackTraceElement[] frames = error.getStackTrace();
        return frames.length > 0 && frames[0].getClassName().equals("java.util.Scanner");
    }
}
