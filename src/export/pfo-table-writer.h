#pragma once

#include "present/pfo-view.h"

typedef enum
{
  PFO_TABLE_TEXT,     /* aligned for a terminal, with headline and notes */
  PFO_TABLE_JSON,     /* every figure, unrounded */
  PFO_TABLE_CSV,      /* every column, unrounded */
  PFO_TABLE_TSV,      /* the same with tabs, to paste into a spreadsheet */
  PFO_TABLE_MARKDOWN, /* the shown columns, with headline and caption */
} PfoTableFormat;

typedef struct
{
  PfoTableFormat format;
  const GArray *rows;       /* guint32, in order; NULL: pfo_view_arrange (view, top) */
  const GPtrArray *columns; /* const PfoTableColumn *; NULL: the format's own choice. JSON ignores it */
  guint top;                /* 0: every row */
  guint width;              /* text: the terminal's width; 0: 120 */
} PfoTableOutput;

/* Streams, so that memory does not grow with the output. */
gboolean pfo_table_write (const PfoView *view, const PfoTableOutput *output, GOutputStream *stream, const PfoJob *job,
                          GError **error);
