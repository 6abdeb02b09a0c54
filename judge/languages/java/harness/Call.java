package labjudge;

import java.util.Map;

/** One input. It has a thread of its own, so no thread-local value or interrupt outlives it. */
final class Call extends Thread {
    private final Loader loader;
    private final Shape function;
    private final Object[] values;
    private final Streams streams = new Streams();

    /** It stays so only if there is no memory left with which to describe an error. */
    String answer = Replies.error("memory", "OutOfMemoryError", "", "", 0);
    boolean damaging = true;

    Call(Loader loader, Shape function, Object[] values) {
        super("main");
        this.loader = loader;
        this.function = function;
        this.values = values;
        setContextClassLoader(loader);
    }

    @Override
    public void run() {
        streams.install();
        try {
            Target target = Target.find(loader, function.name, values);
            target.initialise();
            streams.unmute();
            answer = "\"value\":" + Plain.encode(target.invoke(), function.part(0));
            damaging = false;
        } catch (Throwable thrown) {
            answer = Errors.describe(thrown, loader.bundle, streams.inputWanted());
            damaging = Errors.isDamaging(thrown, loader.bundle);
        } finally {
            streams.flush();
        }
    }

    /** The answer when some thread has called System.exit, and is waiting in it. */
    String exited() {
        streams.flush();
        for (Map.Entry<Thread, StackTraceElement[]> each : getAllStackTraces().entrySet()) {
            for (StackTraceElement frame : each.getValue()) {
                if (frame.getClassName().equals("java.lang.Shutdown")) {
                    return Errors.at(each.getValue(), loader.bundle, "exit", "System.exit", "");
                }
            }
        }
        return Replies.error("exit", "System.exit", "", "", 0);
    }
}
