const PLUGIN = String.raw`import json
import os
import time


def pytest_configure(config):
    # The variable is taken away, so that neither xdist's workers nor a pytest that a test starts records anything.
    folder = os.environ.pop("PITWALL_PYTEST", None)
    if folder:
        config.add_cleanup(lambda: os.environ.update(PITWALL_PYTEST=folder))
        if not getattr(config.option, "collectonly", False):
            config.pluginmanager.register(Recorder(config, folder))


class Recorder(object):
    def __init__(self, config, folder):
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        self.path = os.path.join(folder, "pytest-%d-%d.events" % (time.time() * 1e6, os.getpid()))
        self.open, self.dumps = open, json.dumps
        self.outcomes = {}
        self.failures = self.ended = 0
        self.interrupted = False

    def write(self, *events):
        try:
            with self.open(self.path, "a") as file:
                file.writelines(self.dumps(event) + "\n" for event in events)
        except Exception:
            pass

    def pytest_sessionstart(self):
        self.write(["began"])

    def pytest_collectreport(self, report):
        if report.failed:
            self.outcomes[report.nodeid] = "failed"
            self.write(["troubled"])

    def pytest_runtest_logreport(self, report):
        if report.failed:
            self.failures += 1
            self.outcomes[report.nodeid] = "failed"
        elif report.passed and report.when == "call":
            self.outcomes.setdefault(report.nodeid, "passed")
        self.ended += report.when == "teardown"

    def pytest_keyboard_interrupt(self, excinfo):
        self.interrupted = excinfo.typename != "Interrupted"

    def pytest_sessionfinish(self, session, exitstatus):
        # Not written test by test: a test may have replaced the file system.
        self.write(*[[outcome, self.root + "/" + name] for name, outcome in self.outcomes.items()])
        unrun = self.failures and self.ended < session.testscollected
        if unrun or session.testsfailed > self.failures or exitstatus not in (0, 1, 5):
            self.write(["troubled"])
        if not self.interrupted and exitstatus != 3:
            self.write(["finished"])
`;

/**
 * A pytest plugin. It is found through PYTHONPATH alone, so a gate that resets that variable merely goes without.
 * Its code is compiled from a string, which keeps it out of the project's coverage.
 */
export const PYTEST_HOOK = `"""PYTEST_DONT_REWRITE"""
pytest_configure = (lambda names: eval(compile(${JSON.stringify(PLUGIN)}, "<pitwall>", "exec"), names) or names["pytest_configure"])({"__name__": __name__})  # pragma: no cover
`;
