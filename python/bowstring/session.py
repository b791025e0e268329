"""Adds Bowstring to a session builder, keeping the user's own settings."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlparse

from bowstring.jar import jar_path

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_PLUGIN_CLASS = "io.bowstring.BowstringPlugin"
_ENABLED = "spark.bowstring.enabled"
_JARS = "spark.jars"
_PLUGINS = "spark.plugins"
# PySpark overwrites spark.plugins when it starts a Connect server. Spark loads this list too.
_DEFAULT_PLUGINS = "spark.plugins.defaultList"


class _Default(str):
    """A value for a key that the user left unset, which spark-submit may yet turn out to set."""


def configure(builder: SparkSession.Builder) -> SparkSession.Builder:
    """Returns `builder` with Bowstring's jar, plugin and opt-in added.

    Jars and plugins from the builder, spark-submit and `spark-defaults.conf` are kept, and so is
    an explicit `spark.bowstring.enabled=false`. For an `sc://` address this only opts in: the
    Connect server must load the plugin itself.
    """
    options = builder._options
    options.setdefault(_ENABLED, _Default("true"))
    address = _connect_address(options)
    if address is not None and address.startswith("sc://"):
        return builder
    plugins_key = _PLUGINS if address is None else _DEFAULT_PLUGINS
    for key, entry in ((_JARS, str(jar_path())), (plugins_key, _PLUGIN_CLASS)):
        merged = _merge(options.get(key), entry)
        options[key] = merged if key in _chosen_by_user(options) else _Default(merged)
    # What spark-submit adds is known only once the JVM runs. Starting it here would lose later
    # calls such as config("spark.driver.memory", ...), so the merge is finished at the last moment.
    builder.getOrCreate = partial(_get_or_create, builder)  # type: ignore[method-assign]
    return builder


def _get_or_create(builder: SparkSession.Builder) -> SparkSession:
    options = builder._options
    chosen = _chosen_by_user(options)
    address = _connect_address(options)
    options.clear()
    options.update({_ENABLED: "true", **chosen})
    if address is None or not address.startswith("sc://"):
        options.update(_driver_settings(chosen, address))
    with warnings.catch_warnings():
        # PySpark starts a local Connect server with these, and then tries to set them on it again.
        warnings.filterwarnings("ignore", f"Failed to set ({_JARS}|{_DEFAULT_PLUGINS}) ")
        return type(builder).getOrCreate(builder)


def _driver_settings(chosen: Mapping[str, str], connect_address: str | None) -> dict[str, str]:
    from bowstring import driver_jvm  # A Connect-only client has no classic gateway to import.

    running = driver_jvm.running_context_settings()
    if running is not None:
        if not any(_PLUGIN_CLASS in running.get(key, "") for key in (_PLUGINS, _DEFAULT_PLUGINS)):
            warnings.warn(
                "Spark is already running without Bowstring's plugin. "
                "Call spark.stop() before bowstring.configure(builder).getOrCreate().",
                stacklevel=3,
            )
        return {_ENABLED: chosen.get(_ENABLED, running.get(_ENABLED, "true"))}

    if connect_address is None:
        plugins_key, submitted = _PLUGINS, driver_jvm.start(chosen)
    else:
        # PySpark must start a Connect server's JVM itself, to hand it an authentication token.
        plugins_key, submitted = _DEFAULT_PLUGINS, {}
    jar = jar_path()
    driver_jvm.add_to_class_path(jar)
    effective = {**submitted, **chosen}
    return {
        _ENABLED: effective.get(_ENABLED, "true"),
        _JARS: _merge(submitted.get(_JARS), chosen.get(_JARS), str(jar)),
        plugins_key: _merge(effective.get(plugins_key), _PLUGIN_CLASS),
    }


def _chosen_by_user(options: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in options.items() if not isinstance(value, _Default)}


def _connect_address(options: Mapping[str, str]) -> str | None:
    """Where a Connect session would go, or None for a classic session."""
    address = options.get("spark.remote", os.environ.get("SPARK_REMOTE"))
    default_mode = "connect" if os.environ.get("SPARK_CONNECT_MODE") == "1" else "classic"
    if address is None and options.get("spark.api.mode", default_mode).lower() == "connect":
        return options.get("spark.master", os.environ.get("MASTER", "local"))
    return address


def _merge(*comma_separated: str | None) -> str:
    """Joins lists in order, without repeats. A path and its `file:` URI are the same entry."""
    entries: dict[str, str] = {}
    for entry in map(str.strip, ",".join(filter(None, comma_separated)).split(",")):
        if entry:
            identity = unquote(urlparse(entry).path) if entry.startswith("file:") else entry
            entries.setdefault(identity, entry)
    return ",".join(entries.values())
