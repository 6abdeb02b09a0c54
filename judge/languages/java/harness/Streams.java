package labjudge;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** New standard streams for one input, so that closing or replacing them harms no other. */
final class Streams {
    private static final OutputStream STDOUT = new FileOutputStream(FileDescriptor.out);
    private static final OutputStream STDERR = new FileOutputStream(FileDescriptor.err);

    private final PrintStream out = gated(STDOUT);
    private final PrintStream err = gated(STDERR);
    private volatile boolean discarding;
    private volatile boolean inputWanted;

    void install() {
        System.setOut(out);
        System.setErr(err);
        System.setIn(new InputStream() {
            @Override
            public int read() {
                inputWanted = true;
                return -1;
            }
        });
    }

    /** What a class prints as it loads is not the output of a step. */
    void discardOutput(boolean discard) {
        flush();
        discarding = discard;
    }

    void flush() {
        out.flush();
        err.flush();
    }

    boolean inputWanted() {
        return inputWanted;
    }

    static boolean intact() {
        return FileDescriptor.in.valid()
                && FileDescriptor.out.valid()
                && FileDescriptor.err.valid();
    }

    private PrintStream gated(OutputStream real) {
        OutputStream gate = new OutputStream() {
            @Override
            public void write(int single) throws IOException {
                write(new byte[] {(byte) single}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int start, int length) throws IOException {
                if (!discarding) {
                    real.write(bytes, start, length);
                }
            }
        };
        return new PrintStream(new BufferedOutputStream(gate), false, StandardCharsets.UTF_8);
    }
}
