/* What the readers of stacks and call graphs share. */
#pragma once

#include "import/pfo-reader.h"

extern const PfoReader pfo_callgrind_reader, pfo_callgrind_table_reader, pfo_cpuprofile_reader, pfo_firefox_reader,
    pfo_flame_svg_reader, pfo_folded_reader, pfo_pstats_reader, pfo_gprof_reader, pfo_pprof_reader, pfo_script_reader,
    pfo_speedscope_reader;

/* The module at `path`, named by its last part as in perf's reports. PFO_NONE for an empty path or "???". */
PfoId pfo_stacks_ensure_module (PfoRun *run, const char *path, gsize length);

/* Adds a function of Python, whose file is also its module: that keeps each `__init__` and `<module>` apart. */
PfoId pfo_stacks_add_python_function (PfoRun *run, const char *name, const char *file, guint32 line);

/* Whether a line between records parts two reports of one paste: a shell prompt, or a label such as "After:". */
gboolean pfo_stacks_is_divider (const char *text);

/* Whether a line within `perf script` is a message of perf or of a tool that it ran, and no damaged sample line. */
gboolean pfo_stacks_is_notice (const char *line);

/* The end of the first frame of a folded stack, which ends at `end` within a string. Some names hold the separator. */
const char *pfo_stacks_find_frame_end (const char *frame, const char *end);

/* The frame of a name as FlameGraph's scripts write it, which may end in a mark such as "_[k]". */
PfoId pfo_stacks_ensure_folded_frame (PfoRun *run, const char *name, gsize length);

/* The length of a function's own name in Valgrind's `name'2'caller'caller`, where a level of recursion above 1 makes it
 * `nested`. */
gsize pfo_stacks_measure_valgrind_name (const char *name, gboolean *nested);

/* Returns FALSE, with PFO_ERROR_LIMIT, past the limit. */
gboolean pfo_stacks_check_depth (gsize depth, GError **error);

/* Whether a number can be a sample's weight. */
static inline gboolean
pfo_stacks_is_weight (double value)
{
  return value >= 0 && value < 1e20;
}

/* The length of a unit such as "milliseconds" in seconds; NAN where it is no unit of time. */
double pfo_stacks_seconds_per_unit (const char *unit);

/* Declares the weights of the profile's samples to be times, each unit `seconds` long. */
void pfo_stacks_set_time (PfoProfile *profile, double seconds, PfoClock clock);
