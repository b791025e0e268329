"""Runs PySpark's own Arrow and pandas UDF suites with the plugin on. See `make test-upstream`."""
