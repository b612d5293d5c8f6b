/* The comment lines that perf's text outputs share. */
#pragma once

#include "model/pfo-run.h"

/* The text after the "#" of a comment, without leading blanks; the same for a line that has no "#". */
const char *pfo_perf_skip_comment_mark (const char *line);

/* Keeps a line of `--header`, such as "# hostname : x", as a fact. Returns whether it was one. */
gboolean pfo_perf_header_read_fact (PfoRun *run, const char *line);

/* "Samples: 4K of event 'cycles'", with the event count where it stands on the same line. */
typedef struct
{
  GStrv events; /* several for a group */
  double n_samples;
  double samples_step; /* what n_samples is rounded down to: 1000 for "4K" */
  double event_count;  /* or NAN */
} PfoPerfTitle;

gboolean pfo_perf_title_is (const char *line);
gboolean pfo_perf_title_parse (const char *line, PfoPerfTitle *title);
void pfo_perf_title_clear (PfoPerfTitle *title);

/* The members of "anon group { a, b }" or of "a, b". */
GStrv pfo_perf_split_events (const char *text, gsize length);

/* The figure of "Event count (approx.): N" anywhere in the line, or NAN. */
double pfo_perf_find_event_count (const char *line);

/* Reads "file.c:12", and gives the length of the file's name. perf's "??:0" is no position. */
gboolean pfo_perf_parse_position (const char *text, gsize length, gsize *file_length, guint32 *line);
