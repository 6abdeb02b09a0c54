package labjudge;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles one submission after another, from memory to memory, and runs none of them.
 *
 * <p>Each gets a compiler task of its own. All that they share is the index of the JDK's classes.
 */
public final class CompileServer {
    private static final List<String> OPTIONS = List.of(
            "-proc:none", // An annotation processor would be code that runs here.
            "-g", // Lets a NullPointerException name the variable.
            "-Xlint:none",
            "-Xmaxerrs", "1000",
            "-XDstringConcat=inline"); // The usual way costs each JVM tens of ms to set up.

    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager jdk = javac.getStandardFileManager(null, null, null);

    public static void main(String[] arguments) throws IOException {
        Requests requests = new Requests();
        Replies replies = new Replies();
        CompileServer server = new CompileServer();
        List<File> libraries = arguments.length > 0 ? List.of(new File(arguments[0])) : List.of();
        server.jdk.setLocation(StandardLocation.CLASS_PATH, libraries);
        while (true) {
            List<Source> sources = new ArrayList<>();
            for (int left = requests.count(); left > 0; left--) {
                sources.add(new Source(requests.text(), requests.text(), requests.text()));
            }
            try {
                replies.send(server.compile(sources));
            } catch (IOException | RuntimeException | Error gaveUp) {
                replies.send("\"restart\":true");
            }
        }
    }

    private String compile(List<Source> sources) throws IOException {
        DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
        Output output = new Output(jdk);
        boolean compiled =
                javac.getTask(Writer.nullWriter(), output, problems, OPTIONS, null, sources).call();
        StringJoiner errors = new StringJoiner(",", "\"value\":[", "]").setEmptyValue("");
        for (Diagnostic<? extends JavaFileObject> problem : problems.getDiagnostics()) {
            if (problem.getKind() == Diagnostic.Kind.ERROR) {
                String file = problem.getSource() == null ? "" : problem.getSource().getName();
                String message = problem.getMessage(Locale.ROOT);
                errors.add("[" + Replies.quote(file) + "," + problem.getLineNumber()
                        + "," + problem.getPosition() + "," + Replies.quote(problem.getCode()) + ","
                        + Replies.quote(message.substring(0, Math.min(message.length(), 2000))) + "]");
            }
        }
        if (errors.length() > 0) {
            return errors.toString();
        }
        if (!compiled) {
            throw new IllegalStateException("javac failed without naming an error");
        }
        Bundle bundle = new Bundle();
        for (Source source : sources) {
            for (Map.Entry<String, ByteArrayOutputStream> each : source.classes.entrySet()) {
                bundle.add(each.getKey(), source.name, Seeding.apply(each.getValue().toByteArray()));
            }
        }
        return "\"value\":\"" + Base64.getEncoder().encodeToString(bundle.toBytes()) + "\"";
    }

    private static final class Source extends SimpleJavaFileObject {
        final Map<String, ByteArrayOutputStream> classes = new LinkedHashMap<>();
        final String name;
        private final String text;

        Source(String name, String identifier, String text) {
            super(URI.create("source:/" + identifier + ".java"), Kind.SOURCE);
            this.name = name;
            this.text = text;
        }

        @Override
        public String getName() {
            return name;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        /** A public class may have any name, but the file is no module-info or package-info. */
        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.SOURCE && !simpleName.endsWith("-info");
        }
    }

    private static final class Output extends ForwardingJavaFileManager<StandardJavaFileManager> {
        Output(StandardJavaFileManager jdk) {
            super(jdk);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, FileObject source) {
            ByteArrayOutputStream code = new ByteArrayOutputStream();
            ((Source) source).classes.put(name, code);
            return new SimpleJavaFileObject(URI.create("class:/output"), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return code;
                }
            };
        }
    }
}
