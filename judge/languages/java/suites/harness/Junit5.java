package labjudge;

import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs a class of JUnit 5 tests. */
final class Junit5 implements SuiteRun.Runner, TestExecutionListener {
    private Class<?> tests;
    private SuiteRun run;
    private String prefix;
    private MethodSource method;

    @Override
    public void run(Class<?> tests, SuiteRun run) {
        this.tests = tests;
        this.run = run;
        prefix = tests.getName() + "::";
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        if (run.only.isEmpty()) {
            request.selectors(DiscoverySelectors.selectClass(tests));
        }
        for (String id : run.only) {
            if (id.startsWith(prefix + "[")) {
                request.selectors(DiscoverySelectors.selectUniqueId(id.substring(prefix.length())));
            }
        }
        // A test that is gone, as it did not compile, must not stop the others.
        request.configurationParameter("junit.platform.discovery.listener.default", "logging");
        LauncherConfig config = LauncherConfig.builder()
                .enableTestEngineAutoRegistration(false)
                .enableTestExecutionListenerAutoRegistration(false)
                .addTestEngines(new JupiterTestEngine())
                .build();
        LauncherFactory.create(config).execute(request.build(), this);
    }

    @Override
    public void executionStarted(TestIdentifier each) {
        TestSource source = each.getSource().orElse(null);
        method = source instanceof MethodSource ? (MethodSource) source : method;
        if (each.isTest()) {
            String shown = each.getDisplayName().replaceFirst("^\\[\\d+\\] ", "");
            String label = each.getUniqueId().contains(":#") ? "[" + shown + "]" : "";
            run.started(prefix + each.getUniqueId(), owner(), method.getMethodName(), label);
        }
    }

    private Class<?> owner() {
        try {
            return tests.getClassLoader().loadClass(method.getClassName());
        } catch (ClassNotFoundException elsewhere) {
            return tests;
        }
    }

    @Override
    public void executionFinished(TestIdentifier each, TestExecutionResult result) {
        Throwable thrown = result.getThrowable().orElse(null);
        boolean skipped = result.getStatus() == TestExecutionResult.Status.ABORTED;
        if (each.isTest()) {
            run.ended(thrown, skipped);
        } else if (thrown != null) {
            run.lose(prefix + each.getUniqueId(), thrown, skipped);
        }
    }
}
