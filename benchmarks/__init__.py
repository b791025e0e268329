"""Times stock Spark, Comet and Bowstring on the same queries. See docs/benchmarks.md."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("BOWSTRING_BENCH_DATA", ROOT / ".cache" / "bench-data")).absolute()

# What is measured is this checkout, whichever version of the package is installed.
sys.path.insert(0, str(ROOT / "python"))
