/* The namespace that a function's name tells, in whichever language it is written. */
#pragma once

#include <glib.h>

/* The namespaces that hold a function, the outermost first, each by its whole path: `alloc`, `alloc::vec`,
 * `alloc::vec::Vec`. Empty where the name tells none. `symbol` is as the report spells it; `file` may be NULL. */
GStrv pfo_symbol_list_namespaces (const char *symbol, const char *file);
