/* Whose code a function is: Application, Math, MPI and so on. A category is a string, since reports and users add
 * their own. The built-in ones below are fixed English words; pfo_category_label() translates them. */
#pragma once

#include <glib.h>

#define PFO_CATEGORY_APPLICATION "Application"
#define PFO_CATEGORY_MATH "Math"
#define PFO_CATEGORY_MPI "MPI"
#define PFO_CATEGORY_OPENMP "OpenMP"
#define PFO_CATEGORY_THREADS "Threads"
#define PFO_CATEGORY_MEMORY "Memory" /* allocation */
#define PFO_CATEGORY_STRING "String" /* memcpy, strlen and their kin */
#define PFO_CATEGORY_IO "I/O"
#define PFO_CATEGORY_KERNEL "Kernel"
#define PFO_CATEGORY_SYSTEM "System"   /* the C library and the loader */
#define PFO_CATEGORY_RUNTIME "Runtime" /* a language's: interpreter, collector, standard library */
#define PFO_CATEGORY_LIBRARY "Other libraries"
#define PFO_CATEGORY_UNKNOWN "Unknown"

typedef struct PfoCategorizer PfoCategorizer;

/* `rules` (nullable) are the user's, tried in order before all else. Each reads `CATEGORY = PATTERN` for function
 * names, or `CATEGORY = module:PATTERN` for modules' base names, with * and ? as wildcards. Invalid ones are ignored.
 * A categorizer remembers the modules it has seen, so use one for many rows, from one thread. */
PfoCategorizer *pfo_categorizer_new (const char *const *rules);
void pfo_categorizer_free (PfoCategorizer *categorizer);

/* The user's rule, else `reported` (the report's own category), else the built-in rules. `name` is the decoded name;
 * `module` and `reported` may be NULL. The result is `reported`, or lives as long as the process. */
const char *pfo_categorizer_classify (PfoCategorizer *categorizer, const char *name, const char *module,
                                      const char *reported);

gboolean pfo_category_rule_is_valid (const char *rule);

/* The translation of a built-in category; any other as it is. */
const char *pfo_category_label (const char *category);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoCategorizer, pfo_categorizer_free)
