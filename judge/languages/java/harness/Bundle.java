package labjudge;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;

/** A submission's classes as one file, so that no class name has to suit a file system. */
final class Bundle {
    final Map<String, byte[]> classes = new LinkedHashMap<>();
    /** For each class, the student's name for the file that declares it. */
    final Map<String, String> files = new LinkedHashMap<>();

    void add(String name, String file, byte[] code) {
        classes.put(name, code);
        files.put(name, file);
    }

    byte[] toBytes() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        for (String name : classes.keySet()) {
            out.writeUTF(name);
            out.writeUTF(files.get(name));
            out.writeInt(classes.get(name).length);
            out.write(classes.get(name));
        }
        return bytes.toByteArray();
    }

    static Bundle read(String path) throws IOException {
        Bundle bundle = new Bundle();
        try (InputStream file = new FileInputStream(path)) {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(file.readAllBytes()));
            while (in.available() > 0) {
                bundle.add(in.readUTF(), in.readUTF(), in.readNBytes(in.readInt()));
            }
        }
        return bundle;
    }
}
