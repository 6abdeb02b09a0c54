package labjudge;

import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import labjudge.Errors.StepFailure;
import labjudge.Requests.BankType;

/** Runs lists of steps on a submission. Its arguments are the bundle and the data folder. */
public final class StepServer {
    private static final String RESTART = ",\"restart\":true";

    private final Requests requests = new Requests();
    private final Replies replies = new Replies();
    private final List<BankType> functions = new ArrayList<>();
    private volatile Input current;

    private StepServer() throws IOException {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        try {
            new StepServer().serve(arguments[0], arguments[1]);
        } catch (EOFException judgeGone) {
            Runtime.getRuntime().halt(0);
        }
    }

    private void serve(String bundlePath, String dataFolder)
            throws IOException, InterruptedException {
        for (int left = requests.count(); left > 0; left--) {
            functions.add(requests.type());
        }
        Runtime.getRuntime().addShutdownHook(new Thread() {
            @Override
            public void run() {
                Input input = current;
                if (input != null) {
                    input.streams.flush();
                    replies.send(Errors.exited(input.loader.bundle) + RESTART);
                }
            }
        });
        List<Object> atStart = sharedState();
        replies.send("");

        Bundle bundle = Bundle.read(bundlePath);
        while (true) {
            Step first = new Step();
            TimeZone.setDefault(null); // Cheaper than asking whether it was changed.
            Seeded.restart(first.seed);
            Input input = new Input(new Loader(bundle, dataFolder), first);
            current = input;
            input.start();
            input.join();
            current = null;
            boolean reusable = !input.needsRestart && atStart.equals(sharedState());
            replies.send(input.answer + (reusable ? "" : RESTART));
        }
    }

    /** What belongs to the whole JVM, so that a fresh class loader does not renew it. */
    private static List<Object> sharedState() {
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

    /** The next step that the judge sends. */
    private final class Step {
        final boolean more;
        final long seed;
        private BankType function;
        private Object[] values;
        private int[] watched;
        private Sequence sequence;

        Step() throws IOException {
            more = requests.count() != 0;
            seed = Long.parseLong(requests.token());
            String tag = requests.token();
            if (tag.equals("calls")) {
                sequence = new Sequence(requests);
                return;
            }
            if (!tag.equals("call")) {
                throw new IOException("unknown step " + tag);
            }
            function = functions.get(requests.count());
            values = new Object[function.parts.length - 1];
            for (int i = 0; i < values.length; i++) {
                values[i] = requests.value(function.part(i + 1));
            }
            watched = new int[requests.count()];
            for (int i = 0; i < watched.length; i++) {
                watched[i] = requests.count();
            }
        }

        /** Its result, as JSON. */
        String run(Loader loader, Streams streams)
                throws StepFailure, ReflectiveOperationException {
            if (sequence != null) {
                return sequence.run(loader, streams);
            }
            streams.discardOutput(true);
            Target target = Target.find(loader, function.name, values);
            target.initialise();
            streams.discardOutput(false);
            String result = Results.encode(target.invoke(), function.part(0));
            List<String> after = new ArrayList<>();
            for (int at : watched) {
                after.add(Results.encode(target.argument(at), function.part(at + 1)));
            }
            return result + ",\"after\":[" + String.join(",", after) + "]";
        }
    }

    /** A list of steps, in a thread of its own so that no thread-local or interrupt outlives it. */
    private final class Input extends Thread {
        private final Loader loader;
        private final Streams streams = new Streams();
        private Step step;

        /** The reply to the step that ended the list. */
        String answer = Errors.OUT_OF_MEMORY;
        boolean needsRestart = true;

        Input(Loader loader, Step first) {
            super("main");
            this.loader = loader;
            step = first;
            setContextClassLoader(loader);
        }

        @Override
        public void run() {
            streams.install();
            try {
                for (; step.more; step = new Step()) {
                    String value = step.run(loader, streams);
                    streams.flush();
                    replies.send("\"value\":" + value);
                }
                answer = "\"value\":" + step.run(loader, streams);
                needsRestart = false;
            } catch (Throwable thrown) {
                answer = Errors.describe(thrown, loader.bundle, streams.inputWanted());
                needsRestart = Errors.needsRestart(thrown, loader.bundle);
            } finally {
                streams.flush();
            }
        }
    }
}
