"""Faults of stock Spark's own, each known by its minors, its input and its error."""

from harness import SPARK_MINOR

STRICT = "spark.bowstring.strict"
_COLUMNAR_INPUT = "spark.sql.execution.arrow.pythonUDF.columnarInput.enabled"
_MAX_ROWS = "spark.sql.execution.arrow.maxRecordsPerBatch"


def detour(case, stock, ours):
    """If a known fault explains why the errors differ, a like case that is free of it.

    That case must then agree, which also shows that the cause was the known one.
    """
    if "stock" in ours.paths:
        return None
    # Where stock Spark got no further, the function or PySpark may still refuse a value.
    if ours.error and not _is_pythons(ours.error):
        return None
    # Its columnar scalar operator fails on input that its row operator handles.
    if SPARK_MINOR >= (4, 2) and "UNSUPPORTED_DATATYPE" in stock.error:
        return _with_setting(case, _COLUMNAR_INPUT, "false")
    if SPARK_MINOR >= (4, 2) and "NegativeArraySizeException: -1" in stock.error:
        return _with_setting(case, _MAX_ROWS, "10000")
    if SPARK_MINOR < (4, 2) and "java.io.EOFException" in stock.error:
        return _without_columns(case, has_inner_lists)
    # It cannot collect an array that holds a null variant.
    if "nulls in input cannot be viewed as non-nullable" in stock.error:
        return _without_columns(case, _has_variant) if case["api"].startswith("to_") else None
    return None


def has_inner_lists(kind):
    """Before 4.2, Spark omits the offsets of an empty inner list, and PyArrow reads past them."""
    return _list_depth(kind) > 1


def _list_depth(kind):
    if isinstance(kind, str):
        return int(kind == "vector")
    items = kind[2:] if kind[0] == "map" else kind[1:]
    return (kind[0] != "struct") + max(_list_depth(item[0]) for item in items)


def _has_vector(kind):
    return "vector" in str(kind)


def _has_variant(kind):
    return "variant" in str(kind)


def _is_pythons(error):
    return error.startswith("PythonException") and "bowstring" not in error.lower()


def _columns(case, matches):
    return [name for name, column in case["table"]["columns"].items() if matches(column["item"][0])]


def _without_columns(case, matches):
    names = _columns(case, matches)
    return {**case, "dropped": names} if names and "dropped" not in case else None


def _with_setting(case, key, value):
    chosen = case.get("settings", {})
    return {**case, "settings": {**chosen, key: value}} if chosen.get(key) != value else None
