package labjudge;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;

/** What belongs to the whole JVM, so that a fresh class loader does not renew it. */
final class SharedState {
    private final List<Object> atStart = now();

    boolean changed() {
        return !atStart.equals(now());
    }

    private static List<Object> now() {
        ThreadGroup root = Thread.currentThread().getThreadGroup().getParent();
        return Arrays.asList(
                root.activeCount(),
                Streams.intact(),
                new HashMap<>(System.getProperties()),
                Locale.getDefault(),
                Locale.getDefault(Locale.Category.FORMAT),
                Locale.getDefault(Locale.Category.DISPLAY),
                Thread.getDefaultUncaughtExceptionHandler());
    }
}
