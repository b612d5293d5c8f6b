/* The pages of a mapped recording. They are given back once read, which keeps the memory in use apart from the size
 * of the file. A thread that still needs one only faults it in again. */
#pragma once

#include "import/perfdata/pfo-perf-chunks.h"

void pfo_perf_part_release (const PfoPerfPart *part, gsize start, gsize end);

/* Returns FALSE to stop. */
typedef gboolean (*PfoPerfWindowFunc) (guint part, gsize end, gpointer data);

/* Calls `func` for one window of `parts` after another, while other threads map the pages ahead of it and release those
 * behind. Where samples are large, that takes longer than passing them. */
void pfo_perf_parts_scan (const GArray *parts, PfoPerfWindowFunc func, gpointer data);
