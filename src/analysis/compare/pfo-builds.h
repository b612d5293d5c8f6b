/* How a run's program was built. */
#pragma once

#include "analysis/pfo-scope.h"

/* The compile options under which most of the run's own code was built; NULL where they are unknown. The libraries of
 * the system are never its own, and a program of the system only where nothing else has options. */
const char *pfo_scope_find_compile_options (const PfoScope *scope, guint run);
