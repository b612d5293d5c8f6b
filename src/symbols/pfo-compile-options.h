/* Compile options as debug information or a report gives them: the compiler and its version, then any flags. */
#pragma once

#include <glib.h>

/* Whether compile options show a build without optimisation. Options that name no level tell only for GCC, which
 * records all of them. */
gboolean pfo_options_are_unoptimised (const char *options);

/* "GNU C17 12.2.0" of "GNU C17 12.2.0 -O2 -g". It is empty where the options start with a flag. */
char *pfo_options_dup_compiler (const char *options);

/* The flags in their order, each with its argument, and without the files that were read and written. NULL where the
 * compiler recorded none, as Clang does by default. */
GStrv pfo_options_split_flags (const char *options);

/* The flags of `own` that are not in all of `others`, joined by spaces. Of several optimisation levels only the last
 * counts. `others` holds GStrv, of which any may be NULL or `own`. */
char *pfo_flags_dup_distinct (const char *const *own, const GPtrArray *others);
