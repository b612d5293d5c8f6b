/* Variants that several threads hold. */
#pragma once

#include <glib.h>

/* Serialises `value`, and returns it. A variant that was put together from parts is serialised by the first call that
 * compares or stores it, and GLib 2.74 aborts in a thread that reads it just then. */
GVariant *pfo_variant_freeze (GVariant *value);
