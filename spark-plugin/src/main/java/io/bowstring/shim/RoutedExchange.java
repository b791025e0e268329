package io.bowstring.shim;

/** A subclass of Spark's exchange that takes another route. */
public interface RoutedExchange {}
