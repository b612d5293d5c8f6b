#include "ui/table/pfo-row-copy.h"

#include <glib/gi18n.h>

#include "export/pfo-table-writer.h"
#include "ui/state/pfo-work.h"

typedef struct
{
  PfoSession *session;
  GdkClipboard *clipboard;
  PfoView *view;
  GArray *rows;
  GPtrArray *columns;
  GBytes *text;
} Copy;

static void
copy_free (gpointer data)
{
  Copy *copy = data;

  pfo_work_unref_view (copy->view);
  g_array_unref (copy->rows);
  g_clear_pointer (&copy->columns, g_ptr_array_unref);
  g_clear_pointer (&copy->text, g_bytes_unref);
  g_free (copy);
}

static gboolean
write_rows (gpointer data, const PfoJob *job, GError **error)
{
  Copy *copy = data;
  const PfoTableOutput output = { .format = PFO_TABLE_TSV, .rows = copy->rows, .columns = copy->columns };
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  if (!pfo_table_write (copy->view, &output, stream, job, error)
      || !g_output_stream_write_all (stream, "", 1, NULL, NULL, error) || !g_output_stream_close (stream, NULL, error))
    return FALSE;
  copy->text = g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
  return TRUE;
}

static void
on_rows_written (gpointer data, const GError *error)
{
  Copy *copy = data;

  if (error != NULL)
    {
      pfo_document_add_problem (copy->session->document, error->message);
      return;
    }
  gdk_clipboard_set_text (copy->clipboard, g_bytes_get_data (copy->text, NULL));
  pfo_session_toast (copy->session, ngettext ("%u row copied", "%u rows copied", copy->rows->len), copy->rows->len);
}

void
pfo_rows_copy (PfoSession *session, GtkWidget *widget, PfoView *view, GArray *rows, GPtrArray *columns)
{
  Copy *copy = g_new (Copy, 1);

  *copy = (Copy){ session, gtk_widget_get_clipboard (widget), pfo_view_ref (view), g_array_ref (rows),
                  columns != NULL ? g_ptr_array_ref (columns) : NULL };
  pfo_work_queue_add (session->work, _ ("Copying rows…"), write_rows, on_rows_written, copy, copy_free);
}
