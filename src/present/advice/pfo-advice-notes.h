/* All that is said of one loop in one run, in the order in which it is read. */
#pragma once

#include "analysis/advice/pfo-loop-advice.h"

typedef struct
{
  const char *code; /* an issue's; or "change", "compiler", "none", "iteration" or "report" */
  char *title, *text;
  char *remedy;  /* or NULL */
  GArray *lines; /* guint, in the loop's file */
  double gain;   /* percent of the run, at most; or NAN */
  guint line;    /* the weightiest of them, or 0 */
} PfoAdviceNote;

/* PfoAdviceNote. `in_full` adds the figures of an iteration and a report's longer advice. */
GPtrArray *pfo_advice_notes_new (const PfoLoopAdvice *advice, guint run, guint32 id, gboolean in_full);

/* "lines 12, 14; saves at most 20% of the run"; NULL where neither is known. */
char *pfo_advice_note_dup_detail (const PfoAdviceNote *note);
/* The whole note as running text. */
char *pfo_advice_note_dup_paragraph (const PfoAdviceNote *note);

/* "The loop at grid.c:40 in relax takes 52% of base." */
char *pfo_loop_dup_heading (const PfoLoopAdvice *advice, const PfoMatching *matching, guint run, guint32 id);
