/* Gives a `perf report` back the line breaks that a web page or a chat turned into spaces. */
#pragma once

#include <glib.h>

gboolean pfo_perf_has_lost_breaks (const char *line);

/* The report's lines, with single spaces. The bars of a call graph are those that each line had. */
GPtrArray *pfo_perf_reflow (const char *line);
