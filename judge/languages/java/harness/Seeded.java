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

    private static final String FIXED = System.getenv("LABJUDGE_DRAWS");
    /** What a case fixes: how many outcomes a draw has, and then each draw's. */
    private static final String[] DRAWS = FIXED == null ? null : FIXED.split(" ");
    private static int drawn;

    public Seeded() {
        super(source().nextLong());
    }

    public static double random() {
        return DRAWS == null ? source().nextDouble() : (draw() + 0.5) / Integer.parseInt(DRAWS[0]);
    }

    @Override
    public int nextInt() {
        return DRAWS == null ? super.nextInt() : draw();
    }

    @Override
    public int nextInt(int bound) {
        return DRAWS == null ? super.nextInt(bound) : draw() % bound;
    }

    // Random has this one only from JDK 17.
    public int nextInt(int origin, int bound) {
        long count = (long) bound - origin;
        if (count <= 0) {
            throw new IllegalArgumentException("bound must be greater than origin");
        }
        return (int) (origin + (DRAWS == null ? Math.floorMod(nextLong(), count) : draw() % count));
    }

    @Override
    public double nextDouble() {
        return DRAWS == null ? super.nextDouble() : random();
    }

    @Override
    public boolean nextBoolean() {
        return DRAWS == null ? super.nextBoolean() : draw() % 2 == 1;
    }

    private static synchronized int draw() {
        return Integer.parseInt(DRAWS[1 + drawn++ % (DRAWS.length - 1)]);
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
