package labjudge;

import static labjudge.Replies.quote;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Runs a suite's classes with each runner named in its arguments, and tells the judge of each test. */
public final class SuiteRun {
    /** One version of JUnit. */
    interface Runner {
        void run(Class<?> tests, SuiteRun run);
    }

    /** The ids of the tests to run. If it is empty, all are. */
    final Set<String> only = new LinkedHashSet<>();
    private final InputStream in = System.in;
    private final Replies replies = new Replies();
    private final Bundle bundle = new Bundle();
    private final StringJoiner lost = new StringJoiner(",");
    private final Streams streams = new Streams();
    private String token;
    private int threads;

    private SuiteRun() throws IOException {}

    public static void main(String[] runners) throws Exception {
        new SuiteRun().serve(runners);
        Runtime.getRuntime().halt(0);
    }

    private void serve(String[] runners) throws Exception {
        Requests requests = new Requests();
        // The classes come down the pipe, so no file has the tests.
        byte[] bytes = Base64.getDecoder().decode(requests.text());
        DataInputStream classes = new DataInputStream(new ByteArrayInputStream(bytes));
        while (classes.available() > 0) {
            bundle.add(classes.readUTF(), classes.readUTF(), classes.readNBytes(classes.readInt()));
        }
        List<String> files = texts(requests);
        only.addAll(texts(requests));
        awaitToken();
        Runtime.getRuntime().addShutdownHook(new Thread() {
            @Override
            public void run() {
                streams.flush();
                replies.send("\"token\":\"" + token + "\",\"end\":{\"how\":\"error\",\"restart\":true,"
                        + Errors.exited(bundle) + "}");
            }
        });
        ClassLoader loader = new Classes();
        Thread.currentThread().setContextClassLoader(loader);
        streams.install();
        for (String name : bundle.classes.keySet()) {
            if (files.contains(bundle.files.get(name)) && !name.contains("$") && isWanted(name)) {
                for (String runner : runners) {
                    runClass(loader, name, runner);
                }
            }
        }
        replies.send("\"token\":\"" + token + "\",\"lost\":{" + lost + "}");
        in.read();
    }

    private void runClass(ClassLoader loader, String name, String runner) {
        try {
            Class<?> tests = loader.loadClass(name);
            if (!Modifier.isAbstract(tests.getModifiers())) {
                Class<?> kind = Class.forName("labjudge." + runner);
                ((Runner) kind.getDeclaredConstructor().newInstance()).run(tests, this);
            }
        } catch (Exception | LinkageError error) {
            lose(name + "::", error, false);
        }
    }

    private boolean isWanted(String className) {
        for (String id : only) {
            if (id.startsWith(className + "::")) {
                return true;
            }
        }
        return only.isEmpty();
    }

    void started(String id, Class<?> owner, String function, String label) {
        String about = only.isEmpty() ? about(owner, function) + ",\"label\":" + quote(label) : "";
        send("\"start\":{\"id\":" + quote(id) + about + "}");
        threads = Thread.activeCount();
    }

    void ended(Throwable thrown, boolean skipped) {
        String ending = ending(thrown, skipped);
        Thread.interrupted();
        boolean unfit = !Streams.intact() || hasBusyThread()
                || thrown != null && Guard.how == null && Errors.needsRestart(thrown, bundle);
        Guard.reset();
        send("\"end\":{" + ending + ",\"restart\":" + unfit + "}");
    }

    /** The tests whose ids start so could not start. */
    void lose(String ids, Throwable thrown, boolean skipped) {
        lost.add(quote(ids) + ":{" + ending(thrown, skipped) + "}");
        Guard.reset();
    }

    /** JUnit 4 runs a test that has a timeout in a thread, which may be just about to end. */
    private boolean hasBusyThread() {
        Thread[] all = new Thread[threads + 8];
        int count = Thread.enumerate(all);
        for (int i = 0; count > threads && i < count; i++) {
            try {
                if (all[i] != Thread.currentThread()) {
                    all[i].join(20);
                    if (all[i].getState() == Thread.State.RUNNABLE) {
                        return true;
                    }
                }
            } catch (InterruptedException byTheTest) {
                return true;
            }
        }
        return false;
    }

    private String ending(Throwable thrown, boolean skipped) {
        Throwable error = Guard.how == null ? thrown : Guard.reason;
        if (error == null) {
            return "\"how\":\"passed\"";
        }
        String how = Guard.how != null ? Guard.how
                : skipped ? "skipped"
                : isTimeout(error) ? "timed_out"
                : error instanceof AssertionError ? "failed" : "error";
        String place = "";
        for (StackTraceElement frame : error.getStackTrace()) {
            String file = bundle.files.get(frame.getClassName());
            if (file != null && file.startsWith("/")) {
                place = ",\"file\":" + quote(file.substring(1)) + ",\"line\":" + frame.getLineNumber();
            }
        }
        return "\"how\":\"" + how + "\"," + Errors.describe(error, bundle, streams.inputWanted()) + place;
    }

    private static boolean isTimeout(Throwable error) {
        Throwable cause = error.getCause() == null ? error : error.getCause();
        return error.getClass().getName().endsWith(".TestTimedOutException")
                || cause.getClass().getName().endsWith("$ExecutionTimeoutException")
                || error instanceof java.util.concurrent.TimeoutException;
    }

    private String about(Class<?> owner, String function) {
        String about = ",\"owner\":" + quote(owner.getSimpleName()) + ",\"function\":" + quote(function)
                + ",\"file\":" + quote(bundle.files.getOrDefault(owner.getName(), "/").substring(1));
        for (Class<?> at = owner; at != null; at = at.getSuperclass()) {
            for (Method method : at.getDeclaredMethods()) {
                if (method.getName().equals(function)) {
                    return about + ",\"defined_in\":" + quote(at.getSimpleName()) + marks(method);
                }
            }
        }
        return about;
    }

    /** What `@DisplayName` and Gradescope's `@GradedTest` say. */
    private static String marks(Method method) {
        String title = "";
        String marks = "";
        for (Annotation mark : method.getAnnotations()) {
            String kind = mark.annotationType().getSimpleName();
            if (kind.equals("DisplayName")) {
                title = value(mark, "value", "");
            } else if (kind.equals("GradedTest")) {
                title = value(mark, "name", "").replace("Unnamed test", "");
                marks = ",\"points\":" + value(mark, "max_score", value(mark, "points", "null"))
                        + ",\"number\":" + quote(value(mark, "number", ""))
                        + ",\"hidden\":" + !value(mark, "visibility", "visible").equalsIgnoreCase("visible");
            }
        }
        return ",\"title\":" + quote(title) + marks;
    }

    private static String value(Annotation mark, String name, String otherwise) {
        try {
            Method element = mark.annotationType().getMethod(name);
            element.setAccessible(true);
            return String.valueOf(element.invoke(mark));
        } catch (ReflectiveOperationException notOfThisKind) {
            return otherwise;
        }
    }

    private synchronized void send(String event) {
        streams.flush();
        replies.send("\"token\":\"" + token + "\"," + event);
        awaitToken();
    }

    private void awaitToken() {
        try {
            token = new String(in.readNBytes(16), StandardCharsets.US_ASCII);
        } catch (IOException judgeGone) {
            token = "";
        }
        if (token.isEmpty()) {
            Runtime.getRuntime().halt(0);
        }
    }

    private static List<String> texts(Requests requests) throws IOException {
        List<String> texts = new ArrayList<>();
        for (int left = requests.count(); left > 0; left--) {
            texts.add(requests.text());
        }
        return texts;
    }

    /** The compiled classes. JUnit's own come first, so no student's class replaces one. */
    private final class Classes extends URLClassLoader {
        Classes() throws IOException {
            super(new URL[] {new File("").getAbsoluteFile().toURI().toURL()});
            setDefaultAssertionStatus(true);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] code = bundle.classes.get(name);
            if (code == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, code, 0, code.length);
        }
    }
}
