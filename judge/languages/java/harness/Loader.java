package labjudge;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;

/** A fresh copy of the student's classes, and so of their static state. */
final class Loader extends ClassLoader {
    final Bundle bundle;
    private final String dataFolder;

    Loader(Bundle bundle, String dataFolder) {
        super(getPlatformClassLoader());
        this.bundle = bundle;
        this.dataFolder = dataFolder;
    }

    static boolean isStudents(Class<?> type) {
        return type != null && type.getClassLoader() instanceof Loader;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.equals("labjudge.Seeded")) {
            return Seeded.class;
        }
        byte[] code = bundle.classes.get(name);
        if (code == null) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, code, 0, code.length);
        }
    }

    @Override
    protected URL findResource(String name) {
        File file = new File(dataFolder, name);
        try {
            return file.isFile() ? file.toURI().toURL() : null;
        } catch (MalformedURLException unnameable) {
            return null;
        }
    }
}
