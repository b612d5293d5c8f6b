#include "export/pfo-table-formats.h"

#define DRAIN_BYTES 65536
#define DEFAULT_WIDTH 120

static gboolean
flush (PfoTableSink *sink)
{
  if (sink->error == NULL && pfo_job_check (sink->job, &sink->error))
    g_output_stream_write_all (sink->stream, sink->text->str, sink->text->len, NULL, NULL, &sink->error);
  g_string_truncate (sink->text, 0);
  return sink->error == NULL;
}

gboolean
pfo_table_sink_drain (PfoTableSink *sink)
{
  return sink->text->len < DRAIN_BYTES || flush (sink);
}

static int
compare_orders (gconstpointer a, gconstpointer b)
{
  return (int) (*(PfoTableColumn *const *) a)->order - (int) (*(PfoTableColumn *const *) b)->order;
}

static GPtrArray *
choose_columns (const PfoTable *table, PfoTableFormat format)
{
  GPtrArray *columns = g_ptr_array_new ();
  gboolean for_people = format == PFO_TABLE_TEXT || format == PFO_TABLE_MARKDOWN;

  for (guint i = 0; i < table->n_columns; i++)
    if (!for_people || !(table->columns[i]->flags & PFO_COLUMN_HIDDEN))
      g_ptr_array_add (columns, table->columns[i]);
  if (!for_people)
    g_ptr_array_sort (columns, compare_orders);
  return columns;
}

gboolean
pfo_table_write (const PfoView *view, const PfoTableOutput *output, GOutputStream *stream, const PfoJob *job,
                 GError **error)
{
  g_autoptr (GArray) rows = output->rows == NULL ? pfo_view_arrange (view, 0) : NULL;
  g_autoptr (GPtrArray) columns = output->columns == NULL ? choose_columns (view->table, output->format) : NULL;
  g_autoptr (GString) text = g_string_sized_new ((gsize) 2 * DRAIN_BYTES);
  PfoTableSink sink = {
    .view = view,
    .table = view->table,
    .rows = rows != NULL ? rows : output->rows,
    .columns = columns != NULL ? columns : output->columns,
    .width = output->width != 0 ? output->width : DEFAULT_WIDTH,
    .text = text,
    .stream = stream,
    .job = job,
  };

  if (rows != NULL && output->top != 0 && rows->len > output->top)
    {
      gboolean ends_in_rest = view->table->rows[g_array_index (rows, guint32, rows->len - 1)].kind == PFO_ROW_UNLISTED;

      sink.n_cut = rows->len - output->top - ends_in_rest;
      g_array_set_size (rows, output->top);
    }

  if (output->format == PFO_TABLE_JSON)
    pfo_table_write_json (&sink);
  else if (output->format == PFO_TABLE_MARKDOWN)
    pfo_table_write_markdown (&sink);
  else if (output->format == PFO_TABLE_TEXT)
    pfo_table_write_text (&sink);
  else
    pfo_table_write_separated (&sink, output->format == PFO_TABLE_CSV ? ',' : '\t');

  if (flush (&sink))
    return TRUE;
  g_propagate_error (error, sink.error);
  return FALSE;
}
