package labjudge;

import java.io.EOFException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.TimeZone;

/** Serves calls to a submission's functions. Its arguments are the bundle and the data folder. */
public final class CallServer {
    private static final String SPENT = ",\"spent\":true";

    private final Requests requests = new Requests();
    private final Replies replies = new Replies();
    private final Map<String, Shape> functions = new HashMap<>();
    private volatile Call current;

    private CallServer() throws IOException {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        try {
            new CallServer().serve(arguments[0], arguments[1]);
        } catch (EOFException judgeGone) {
            Runtime.getRuntime().halt(0);
        }
    }

    private void serve(String bundlePath, String dataFolder)
            throws IOException, InterruptedException {
        requests.token();
        for (int left = requests.count(); left > 0; left--) {
            Shape function = Shape.read(requests);
            functions.put(function.name, function);
        }
        Runtime.getRuntime().addShutdownHook(new Thread() {
            @Override
            public void run() {
                if (current != null) {
                    replies.send(current.exited() + SPENT);
                }
            }
        });
        SharedState shared = new SharedState();
        replies.send("");

        Bundle bundle = Bundle.read(bundlePath);
        while (true) {
            Shape function = functions.get(requests.token());
            Object[] values = new Object[function.parts.length - 1];
            for (int i = 0; i < values.length; i++) {
                values[i] = requests.value(function.part(i + 1));
            }
            TimeZone.setDefault(null); // Cheaper than asking whether it was changed.
            Call call = new Call(new Loader(bundle, dataFolder), function, values);
            current = call;
            call.start();
            call.join();
            current = null;
            replies.send(call.answer + (call.damaging || shared.changed() ? SPENT : ""));
        }
    }
}
