package labjudge;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** What a submission gets in place of unseeded random numbers. {@link Seeding} points it here. */
public final class Seeded extends Random {
    private static final long serialVersionUID = 1;
    private static volatile long seed = Long.getLong("labjudge.seed", 0);
    private static volatile Random source;

    public Seeded() {
        super(source().nextLong());
    }

    public static double random() {
        return source().nextDouble();
    }

    public static void shuffle(List<?> list) {
        Collections.shuffle(list, source());
    }

    static void restart(long newSeed) {
        seed = newSeed;
        source = null;
    }

    private static synchronized Random source() {
        if (source == null) {
            // Random's first numbers are nearly the same for seeds that are close.
            source = new Random(new SplittableRandom(seed).nextLong());
        }
        return source;
    }
}
