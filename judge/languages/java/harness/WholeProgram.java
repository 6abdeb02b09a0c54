package labjudge;

import java.io.IOException;
import java.util.List;

/** Runs a submission's main on the real streams. Its arguments are StepServer's, then main's. */
public final class WholeProgram {
    private WholeProgram() {}

    public static void main(String[] arguments) throws IOException {
        Replies replies = new Replies();
        Loader loader = new Loader(Bundle.read(arguments[0]), arguments[1]);
        Thread.currentThread().setContextClassLoader(loader);
        try {
            Target.findMain(loader, List.of(arguments).subList(2, arguments.length)).invoke();
        } catch (Throwable thrown) {
            String answer = Errors.OUT_OF_MEMORY;
            try {
                answer = Errors.describe(thrown, loader.bundle, false);
            } finally {
                System.out.flush();
                replies.send(answer);
                Runtime.getRuntime().halt(1);
            }
        }
    }
}
