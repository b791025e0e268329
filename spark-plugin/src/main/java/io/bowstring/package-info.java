/** What Spark loads: the plugin, and the extension that adds the rule in {@code plan}. */
package io.bowstring;
