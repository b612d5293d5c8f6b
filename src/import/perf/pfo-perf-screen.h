/* The lines of `perf annotate --stdio2` and of its interactive screen. They mix source and instructions, with no
 * addresses and no mark that tells the two apart. */
#pragma once

#include <glib.h>

typedef enum
{
  PFO_PERF_SCREEN_PERCENT,
  PFO_PERF_SCREEN_SAMPLES,
  PFO_PERF_SCREEN_PERIOD,
} PfoPerfScreenUnit;

/* What the lines of one function have told so far; all zero at its start. */
typedef struct
{
  PfoPerfScreenUnit unit;
  gsize source_column; /* figures stand to its left, and instructions to its right; 0 until known */
  gboolean has_ended;
} PfoPerfScreen;

/* Ends "main() /bin/app" or "main  /bin/app [Percent: local period]" after the name. Returns the path, or NULL. */
const char *pfo_perf_screen_split_name (char *line);

/* Whether the line is an instruction. `*text` is what follows the figures, of which `*figure` is the first, or 0. */
gboolean pfo_perf_screen_read_line (PfoPerfScreen *screen, char *line, double *figure, char **text);
