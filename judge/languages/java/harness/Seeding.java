package labjudge;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Set;

/**
 * Points a class's unseeded random numbers at {@link Seeded}, since the JDK takes no seed for them.
 *
 * <p>A few constants are added and others changed. No code moves, so the rest of the file holds.
 */
final class Seeding {
    private static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, METHOD = 10, HANDLE = 15;
    private static final Set<Integer> TWO_BYTE_CONSTANTS = Set.of(CLASS, 8, 16, 19, 20);
    private static final byte NEW = (byte) 0xBB, DUP = 0x59, INVOKE_SPECIAL = (byte) 0xB7;
    private static final int COUNT_AT = 8;
    private static final byte[] SEEDED = "labjudge/Seeded".getBytes(StandardCharsets.US_ASCII);
    private static final String CONSTRUCTOR = "java/util/Random.<init>()V";
    private static final Set<String> STATIC_METHODS = Set.of(
            "java/lang/Math.random()D",
            "java/lang/StrictMath.random()D",
            "java/util/Collections.shuffle(Ljava/util/List;)V");

    private final ByteBuffer file;
    /** Where each constant starts. */
    private final int[] starts;
    private int end = COUNT_AT + 2;

    private Seeding(byte[] code) {
        file = ByteBuffer.wrap(code);
        starts = new int[file.getChar(COUNT_AT)];
        for (int index = 1; index < starts.length; index++) {
            starts[index] = end;
            int tag = file.get(end++);
            if (tag == LONG || tag == DOUBLE) {
                end += 8;
                index++;
            } else if (tag == UTF8) {
                end += 2 + file.getChar(end);
            } else {
                end += tag == HANDLE ? 3 : TWO_BYTE_CONSTANTS.contains(tag) ? 2 : 4;
            }
        }
    }

    static byte[] apply(byte[] code) {
        Seeding seeding = new Seeding(code);
        return seeding.starts.length < 0xFFF0 ? seeding.redirect() : code;
    }

    private byte[] redirect() {
        char name = (char) starts.length, type = (char) (name + 1), constructor = (char) (name + 2);
        char signature = 0;
        boolean changed = false;
        for (int index = 1; index < starts.length; index++) {
            int at = starts[index];
            String method = at > 0 && file.get(at) == METHOD ? method(at) : "";
            if (STATIC_METHODS.contains(method)) {
                file.putChar(at + 1, type);
                changed = true;
            } else if (method.equals(CONSTRUCTOR)) {
                signature = file.getChar(at + 3);
                redirectNew(file.getChar(at + 1), index, type, constructor);
                changed = true;
            }
        }
        if (!changed) {
            return file.array();
        }
        int added = 6 + SEEDED.length + (signature > 0 ? 5 : 0);
        ByteBuffer made = ByteBuffer.allocate(file.limit() + added).put(file.array(), 0, end);
        made.put((byte) UTF8).putChar((char) SEEDED.length).put(SEEDED);
        made.put((byte) CLASS).putChar(name);
        if (signature > 0) {
            made.put((byte) METHOD).putChar(type).putChar(signature);
        }
        made.putChar(COUNT_AT, (char) (name + (signature > 0 ? 3 : 2)));
        return made.put(file.array(), end, file.limit() - end).array();
    }

    /** Only `new Random()`: a subclass's `super()` uses the same constants, and must stay. */
    private void redirectNew(int oldType, int oldConstructor, char type, char constructor) {
        for (int at = end; at + 7 <= file.limit(); at++) {
            if (file.get(at) == NEW && file.getChar(at + 1) == oldType && file.get(at + 3) == DUP
                    && file.get(at + 4) == INVOKE_SPECIAL && file.getChar(at + 5) == oldConstructor) {
                file.putChar(at + 1, type).putChar(at + 5, constructor);
            }
        }
    }

    private String method(int at) {
        int type = starts[file.getChar(at + 1)], signature = starts[file.getChar(at + 3)];
        return text(type + 1) + "." + text(signature + 1) + text(signature + 3);
    }

    private String text(int reference) {
        int at = starts[file.getChar(reference)];
        return new String(file.array(), at + 3, file.getChar(at + 1), StandardCharsets.ISO_8859_1);
    }
}
