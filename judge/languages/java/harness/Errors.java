package labjudge;

import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.AccessDeniedException;
import java.util.EmptyStackException;
import java.util.NoSuchElementException;

/** Describes an exception by its kind and the innermost line of the student's own code. */
final class Errors {
    private Errors() {}

    static String describe(Throwable thrown, Bundle bundle, boolean inputWanted) {
        if (thrown instanceof Refusal) {
            return Replies.error(((Refusal) thrown).kind, "", thrown.getMessage(), "", 0);
        }
        Throwable error = unwrapped(thrown);
        String message = message(error);
        String kind = inputWanted && followsEndOfInput(error) ? "input" : kind(error, message);
        String type = error.getClass().getSimpleName();
        return Replies.withClasses(at(error.getStackTrace(), bundle, kind, type, message), error);
    }

    static String at(
            StackTraceElement[] frames, Bundle bundle, String kind, String type, String message) {
        for (StackTraceElement frame : frames) {
            String file = bundle.files.get(frame.getClassName());
            if (file != null) {
                return Replies.error(kind, type, message, file, frame.getLineNumber());
            }
        }
        return Replies.error(kind, type, message, "", 0);
    }

    /** A class of the JDK's that was cut short while it initialised stays unusable for good. */
    static boolean isDamaging(Throwable thrown, Bundle bundle) {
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
