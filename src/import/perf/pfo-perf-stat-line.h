/* People often leave the heading out when they paste `perf stat`, so its lines must be known by their shape. */
#pragma once

#include <glib.h>

/* Whether the line is a counter or the elapsed time, in a form that no sentence or other table has. */
gboolean pfo_perf_is_stat_line (const char *line);
