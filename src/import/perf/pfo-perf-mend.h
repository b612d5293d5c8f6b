/* Undoes what mail programs and writers do to the rows of a `perf report`: wrapping, pointers and remarks. */
#pragma once

#include "import/pfo-lines.h"

/* Whether the line begins with a percent as perf prints them, or has a percent and a symbol's mark. */
gboolean pfo_perf_looks_like_row (const char *line);

/* Whether the line has a percent and then a symbol's mark, or is the heading of a report. */
gboolean pfo_perf_is_row_or_heading (const char *line);

/* Whether `next` is the rest of the row or heading that `line` begins. */
gboolean pfo_perf_is_wrapped (const char *line, const char *next);

/* The line with the further lines over which it was wrapped. The result may lie in `joined`. With
 * `is_double_spaced`, a blank line between two pieces is passed over. */
PfoLine pfo_perf_join_wrapped (PfoLines *lines, PfoLine line, gboolean is_double_spaced, GString *joined);

/* Blanks out a pointer or a label in front of a row, and cuts off a remark behind it: "> 7.10% [.] f  <== here".
 * Returns the one that names a version, such as "after", or NULL. */
char *pfo_perf_unmark_row (char *line, const char *mark);

/* Where two reports stand side by side, the start of the second's row; otherwise NULL. */
char *pfo_perf_find_second_row (char *line, const char *mark);

/* Takes the second version out of "41.50% -> 27.25% [k] f", and returns it as a row of its own; otherwise NULL. The
 * arrow may be missing `under_versions`, which is below a heading such as "Before  After". */
char *pfo_perf_take_second_version (char *line, gboolean under_versions);

/* Cuts off the scroll bar that ends each line of a copy of the interactive screen. */
const char *pfo_perf_cut_scroll_bar (PfoLine line);

/* The symbol of a row that plainly needs no mending, as most rows of a large report; else NULL. */
const char *pfo_perf_find_plain_symbol (const char *line);
