#pragma once

#include "present/table/pfo-table.h"

typedef enum
{
  PFO_TONE_PLAIN,
  PFO_TONE_MUTED, /* absent, negligible, or within noise */
  PFO_TONE_WORSE,
  PFO_TONE_BETTER,
} PfoTone;

/* One cell as people read it: plain text, never markup, in the user's locale. */
typedef struct
{
  char text[512]; /* names are shortened, and everything is cut to 200 characters */
  PfoTone tone;
  char change[64]; /* "▲ 0.6 s", "≈" or "" */
  PfoTone change_tone;
  double bar;  /* 0 to 1, or NAN */
  double heat; /* 0 (worst) to 1 (best), or NAN */
  gboolean is_link;
} PfoCell;

/* Cheap enough to call on every bind. */
void pfo_table_get_cell (const PfoTable *table, guint32 row, const PfoTableColumn *column, PfoCell *cell);

/* Uncut: the whole name or path, or the figure with its change, bounds and verdict. For tooltips, screen readers and
 * the clipboard. */
char *pfo_table_dup_cell_text (const PfoTable *table, guint32 row, const PfoTableColumn *column);

/* What all of a run comes to in that unit; NAN where it is unknown. */
double pfo_table_get_whole (const PfoTable *table, guint run, PfoUnit unit);

/* The last part of `path`, within it. */
const char *pfo_base_name (const char *path);

/* "file", "file:12" or "file:12-30". */
char *pfo_source_to_string (const char *file, guint line, guint last_line);

static inline gboolean
pfo_table_column_is_numeric (const PfoTableColumn *column)
{
  return column->unit >= PFO_UNIT_PERCENT && column->unit != PFO_UNIT_VERDICT;
}
