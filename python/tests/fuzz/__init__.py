"""Differential fuzzing: generated queries, run with the plugin off and on. See `make fuzz`."""
