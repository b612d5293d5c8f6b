/* What the writers of the table formats share. */
#pragma once

#include "export/pfo-table-writer.h"

typedef struct
{
  const PfoView *view;
  const PfoTable *table;
  const GArray *rows;
  const GPtrArray *columns;
  guint n_cut; /* rows that `top` left out */
  guint width;
  GString *text; /* not yet written to the stream */
  GOutputStream *stream;
  const PfoJob *job;
  GError *error;
} PfoTableSink;

/* Call after each row. Returns FALSE once writing has failed or was cancelled. */
gboolean pfo_table_sink_drain (PfoTableSink *sink);

/* The shortest digits that read back as the same number, in any locale. */
void pfo_append_exact_number (GString *text, double number);

void pfo_table_write_json (PfoTableSink *sink);
void pfo_table_write_separated (PfoTableSink *sink, char separator);
void pfo_table_write_markdown (PfoTableSink *sink);
void pfo_table_write_text (PfoTableSink *sink);
