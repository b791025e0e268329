"""Makes a failing case as small as it can be while it fails in the same way."""

import time


def shrink(case, still_fails, seconds):
    deadline = time.monotonic() + seconds
    tried = set()
    candidates = _smaller(case)
    while time.monotonic() < deadline and (candidate := next(candidates, None)):
        change, smaller = candidate
        if change not in tried:
            if still_fails(smaller):
                case, candidates = smaller, _smaller(smaller)
            else:
                tried.add(change)
    return case


def _smaller(case):
    """Pairs of a change's name and its result. Changes that need no new table come first."""
    for key in ("settings", "before", "after", "behaviour", "form", "keys", "arguments"):
        if key in case:
            yield key, _without(case, [key])
    for key in ("settings", "before", "after", "keys", "arguments"):
        for part in _parts(case.get(key, [])):
            yield f"{key} {part}", {**case, key: _without(case[key], part)}
    for change, table in _smaller_tables(case["table"]):
        yield f"table {change}", {**case, "table": table}


def _smaller_tables(table):
    columns, sizes = table["columns"], table["partitions"]
    for part in _parts(columns):
        yield part, {**table, "columns": _without(columns, part)}
    for key in ("options", "missing", "partition_by"):
        if key in table:
            yield key, _without(table, [key])
    for smaller in ([sum(sizes)], [min(size, 1) for size in sizes], [size // 2 for size in sizes]):
        if smaller != sizes:
            yield smaller, {**table, "partitions": smaller}
    for name, column in columns.items():
        for item in _simpler(column["item"]):
            yield (name, item), {**table, "columns": {**columns, name: {**column, "item": item}}}
    if table["source"] != "rows":
        yield "source", {**table, "source": "rows"}


def _simpler(item):
    kind, nulls = item
    if isinstance(kind, str):
        if kind != "int":
            yield ["int", nulls]
    else:
        for position in range(2 if kind[0] == "map" else 1, len(kind)):
            yield kind[position]
            if kind[0] == "struct" and len(kind) > 2:
                yield [kind[:position] + kind[position + 1 :], nulls]
            for child in _simpler(kind[position]):
                yield [[*kind[:position], child, *kind[position + 1 :]], nulls]
    if nulls:
        yield [kind, 0]


def _parts(collection):
    """Halves, then quarters, down to single entries."""
    entries = list(collection)
    size = len(entries)
    while size:
        size = size // 2 or 1
        yield from (entries[start : start + size] for start in range(0, len(entries), size))
        if size == 1:
            return


def _without(collection, part):
    if isinstance(collection, dict):
        return {key: value for key, value in collection.items() if key not in part}
    return [entry for entry in collection if entry not in part]
