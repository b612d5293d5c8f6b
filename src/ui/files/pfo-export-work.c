#include "ui/files/pfo-export-work.h"

#include <glib/gi18n.h>

#include "ui/pfo-compat.h"

typedef struct
{
  GtkWindow *window; /* closing it cancels the work */
  PfoSession *session;
  PfoStudy *study;
  PfoRequest *request;
  PfoExportFormat format;
  PfoExportOptions options;
  char *path;
  GBytes *content;
} Work;

static Work *
work_new (GtkWindow *window, PfoSession *session, PfoExportFormat format, const PfoExportOptions *options)
{
  gboolean is_whole = format == PFO_EXPORT_PDF || format == PFO_EXPORT_HTML;
  const PfoViewType *view = is_whole ? &pfo_overview_view : format == PFO_EXPORT_FOLDED ? &pfo_calls_view : NULL;
  Work work = {
    window, session, pfo_document_dup_study (session->document), pfo_navigation_dup_request (session->navigation, view),
    format, *options
  };

  if (is_whole)
    pfo_request_set (&work.request->view, NULL);
  work.options.request = work.request;
  return g_memdup2 (&work, sizeof work);
}

static void
work_free (gpointer data)
{
  Work *work = data;

  pfo_study_free (work->study);
  pfo_request_free (work->request);
  g_clear_pointer (&work->content, g_bytes_unref);
  g_free (work->path);
  g_free (work);
}

static gboolean
write_file (gpointer data, const PfoJob *job, GError **error)
{
  const Work *work = data;

  return pfo_export (work->study, work->path, &work->options, job, error);
}

static void
on_written (gpointer data, const GError *error)
{
  const Work *work = data;
  g_autofree char *name = g_filename_display_basename (work->path);

  if (error != NULL)
    pfo_tell (GTK_WIDGET (work->window), _ ("Cannot Export"), error->message);
  else
    pfo_session_toast (work->session, _ ("Exported “%s”"), name);
}

void
pfo_export_start_file (GtkWindow *window, PfoSession *session, const char *path, const PfoExportOptions *options)
{
  g_autoptr (GError) error = NULL;
  PfoExportFormat format;

  if (!pfo_export_format_from_path (path, &format, &error))
    {
      pfo_tell (GTK_WIDGET (window), _ ("Cannot Export"), error->message);
      return;
    }

  Work *work = work_new (window, session, format, options);

  work->path = g_strdup (path);
  pfo_work_queue_add (session->work, _ ("Exporting…"), write_file, on_written, work, work_free);
}

static gboolean
make_content (gpointer data, const PfoJob *job, GError **error)
{
  Work *work = data;

  work->content = pfo_export_to_bytes (work->study, work->format, &work->options, job, error);
  return work->content != NULL;
}

static GdkContentProvider *
provider_new (const Work *work)
{
  gsize length;
  const char *data = g_bytes_get_data (work->content, &length);

  if (work->format == PFO_EXPORT_PNG)
    return gdk_content_provider_new_for_bytes ("image/png", work->content);

  g_autofree char *text = length > 0 ? g_utf8_make_valid (data, (gssize) length) : g_strdup ("");
  GdkContentProvider *as_text = gdk_content_provider_new_typed (G_TYPE_STRING, text);

  if (work->format != PFO_EXPORT_SVG)
    return as_text;
  return gdk_content_provider_new_union (
      (GdkContentProvider *[]){ gdk_content_provider_new_for_bytes ("image/svg+xml", work->content), as_text }, 2);
}

static void
on_made (gpointer data, const GError *error)
{
  const Work *work = data;

  if (error != NULL)
    {
      pfo_tell (GTK_WIDGET (work->window), _ ("Cannot Copy"), error->message);
      return;
    }

  g_autoptr (GdkContentProvider) provider = provider_new (work);

  gdk_clipboard_set_content (gtk_widget_get_clipboard (GTK_WIDGET (work->window)), provider);
  pfo_session_toast (work->session, "%s", _ ("Copied to the clipboard"));
}

void
pfo_export_start_copy (GtkWindow *window, PfoSession *session, PfoExportFormat format, const PfoExportOptions *options)
{
  /* Spreadsheets split a paste at tabs, not at commas. */
  Work *work = work_new (window, session, format == PFO_EXPORT_CSV ? PFO_EXPORT_TSV : format, options);

  pfo_work_queue_add (session->work, _ ("Copying…"), make_content, on_made, work, work_free);
}
