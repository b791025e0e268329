"""The results so far, kept on disk so that a run can go on where the last one stopped."""

import json
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path

import pyspark

_FILE = Path(__file__).parents[3] / ".cache" / "upstream" / f"{pyspark.__version__}.jsonl"
_EXCUSED = Path(__file__).with_name("asserts_internals.txt")

OURS = "fail only with the plugin"
_UNDECIDED = "await a run on stock Spark"


class Ledger:
    def __init__(self):
        _FILE.parent.mkdir(parents=True, exist_ok=True)
        _FILE.touch()
        self.tests = {}
        for line in _FILE.read_text().splitlines():
            self._apply(json.loads(line))
        lines = _EXCUSED.read_text().splitlines()
        self._excused = [line for line in lines if line and not line.startswith("#")]

    def _apply(self, entry):
        if "side" not in entry:
            self.tests.pop(entry["test"], None)
        else:
            self.tests.setdefault(entry["test"], {})[entry["side"]] = entry

    def record(self, test, **fields):
        entry = {"test": test, **fields}
        self._apply(entry)
        with _FILE.open("a") as file:
            file.write(json.dumps(entry) + "\n")

    def forget(self, test):
        self.record(test)

    def needs(self, test, side):
        """Only a test that fails with the plugin on needs a run with it off."""
        return test not in self.tests if side == "on" else self.verdict(test) == _UNDECIDED

    def verdict(self, test):
        sides = self.tests.get(test)
        if sides is None:
            return None
        if sides["on"]["status"] != "failed":
            return sides["on"]["status"]
        if "off" not in sides:
            return _UNDECIDED
        if sides["off"]["status"] != "passed":
            return "fail on stock Spark too"
        if any(fnmatchcase(test, pattern) for pattern in self._excused):
            return "assert Spark's internals"
        return OURS

    def summary(self, tests):
        runs = [self.tests[test]["on"] for test in tests]
        verdicts = Counter(map(self.verdict, tests))
        queries = sum((Counter(run["queries"]) for run in runs), Counter())
        return (
            f"{len(runs)} tests: {', '.join(f'{n} {each}' for each, n in verdicts.items())}."
            f" {queries['fast']} queries took the fast path,"
            f" {queries['stock']} kept an Arrow operator of Spark's."
            f" We collected {queries['collected']} frames, and created {queries['created']}."
        )
