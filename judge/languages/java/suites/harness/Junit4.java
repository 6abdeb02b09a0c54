package labjudge;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;
import org.junit.runners.Suite;

/** Runs a class of JUnit 4 or 3 tests. */
final class Junit4 extends RunListener implements SuiteRun.Runner {
    private final Map<Description, String> ids = new HashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private Class<?> tests;
    private SuiteRun run;
    private boolean running;
    private boolean skipped;
    private Throwable thrown;

    @Override
    public void run(Class<?> tests, SuiteRun run) {
        this.tests = tests;
        this.run = run;
        if (!hasTests(tests)) {
            return;
        }
        org.junit.runner.Runner runner = Request.aClass(tests).getRunner();
        number(runner.getDescription());
        try {
            if (!run.only.isEmpty()) {
                new Wanted().apply(runner);
            }
        } catch (NoTestsRemainException none) {
            return;
        }
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(this);
        runner.run(notifier);
    }

    private static boolean hasTests(Class<?> type) {
        RunWith with = type.getAnnotation(RunWith.class);
        if (with != null) {
            return with.value() != Suite.class; // Its classes are run by themselves.
        }
        for (Class<?> at = type; at != null; at = at.getSuperclass()) {
            for (Method method : at.getDeclaredMethods()) {
                if (at == junit.framework.TestCase.class || method.isAnnotationPresent(Test.class)) {
                    return true;
                }
            }
        }
        return false;
    }

    private void number(Description each) {
        if (each.getMethodName() != null && each.isTest() && !ids.containsKey(each)) {
            String name = tests.getName() + "::" + each.getClassName() + "." + function(each);
            counts.put(name, counts.getOrDefault(name, 0) + 1);
            ids.put(each, name + "#" + counts.get(name));
        }
        for (Description child : each.getChildren()) {
            number(child);
        }
    }

    private static String function(Description test) {
        String name = test.getMethodName();
        return name.indexOf('[') < 0 ? name : name.substring(0, name.indexOf('['));
    }

    @Override
    public void testStarted(Description test) {
        running = ids.containsKey(test) && !function(test).equals("initializationError");
        skipped = false;
        thrown = null;
        if (running) {
            String label = test.getMethodName().substring(function(test).length());
            Class<?> owner = test.getTestClass() == null ? tests : test.getTestClass();
            run.started(ids.get(test), owner, function(test), label);
        }
    }

    @Override
    public void testFailure(Failure failure) {
        if (!running) {
            run.lose(tests.getName() + "::", failure.getException(), skipped);
        } else if (thrown == null) {
            thrown = failure.getException();
        }
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        skipped = true;
        testFailure(failure);
    }

    @Override
    public void testFinished(Description test) {
        if (running) {
            running = false;
            run.ended(thrown, skipped);
        }
        skipped = false;
    }

    private final class Wanted extends Filter {
        @Override
        public boolean shouldRun(Description each) {
            for (Description child : each.getChildren()) {
                if (shouldRun(child)) {
                    return true;
                }
            }
            return run.only.contains(ids.get(each));
        }

        @Override
        public String describe() {
            return "the judge's choice";
        }
    }
}
