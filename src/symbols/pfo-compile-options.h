#pragma once

#include <glib.h>

/* Whether compile options show a build without optimisation. Options that name no level tell only for GCC, which
 * records all of them. */
gboolean pfo_options_are_unoptimised (const char *options);
