#include "ui/files/pfo-open.h"

#include <glib/gi18n.h>

#include "study/pfo-study-file.h"
#include "study/pfo-study-open.h"
#include "study/pfo-study-ranks.h"
#include "ui/files/pfo-file-stamp.h"
#include "ui/files/pfo-recent.h"
#include "ui/state/pfo-settings.h"

/* Inputs open into a study of their own, so that what the user edits meanwhile is kept. */
typedef struct
{
  PfoSession *session;
  GStrv inputs;
  gboolean are_arguments;
  GBytes *bytes; /* in place of inputs */
  char *label;

  PfoStudy *study;
  GPtrArray *failures;
  GPtrArray *opened_paths;
  char *stamp; /* of the first input, before it was read */
  gboolean is_one_study_file;
  gboolean is_only_here; /* some of it is in no file */
} Load;

static Load *
load_new (PfoSession *session)
{
  Load *load = g_new0 (Load, 1);

  load->session = session;
  load->study = pfo_study_new ();
  pfo_settings_apply_symbol_search (load->study);
  load->failures = g_ptr_array_new_with_free_func (g_free);
  load->opened_paths = g_ptr_array_new_with_free_func (g_free);
  return load;
}

static void
load_free (gpointer data)
{
  Load *load = data;

  g_strfreev (load->inputs);
  g_clear_pointer (&load->bytes, g_bytes_unref);
  g_free (load->label);
  g_free (load->stamp);
  pfo_study_free (load->study);
  g_ptr_array_unref (load->failures);
  g_ptr_array_unref (load->opened_paths);
  g_free (load);
}

/* Gives each of several inputs its part of the progress bar. */
typedef struct
{
  const PfoJob *whole;
  guint index, count;
} Part;

static void
on_part_progress (double fraction, const char *stage, gpointer data)
{
  const Part *part = data;

  if (fraction >= 0 || part->count > 1)
    fraction = (part->index + MAX (fraction, 0)) / part->count;
  part->whole->progress (fraction, stage, part->whole->progress_data);
}

static void
open_input (Load *load, const char *input, const PfoJob *job)
{
  g_autoptr (GError) error = NULL;
  gboolean is_stdin = load->are_arguments && (g_str_equal (input, "-") || g_str_has_suffix (input, "=-"));

  if (!(load->are_arguments ? pfo_study_open (load->study, input, job, &error)
                            : pfo_study_open_path (load->study, input, NULL, job, &error)))
    g_ptr_array_add (load->failures, g_strdup (error->message));
  else if (!is_stdin && g_file_test (input, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
    g_ptr_array_add (load->opened_paths, g_canonicalize_filename (input, NULL));
  else if (is_stdin || g_file_test (input, G_FILE_TEST_EXISTS))
    load->is_only_here = TRUE;
}

static gboolean
load_in_thread (gpointer data, const PfoJob *job, GError **error)
{
  Load *load = data;
  Part part = { job };
  const PfoJob part_job = { job->cancellable, on_part_progress, &part };

  if (load->bytes != NULL)
    {
      gsize length;
      const void *start = g_bytes_get_data (load->bytes, &length);

      load->is_only_here = !pfo_study_file_sniff (start, length);
      return pfo_study_open_bytes (load->study, load->bytes, load->label, job, error);
    }

  load->stamp = pfo_file_dup_stamp (load->inputs[0]);
  for (part.count = g_strv_length (load->inputs); part.index < part.count; part.index++)
    {
      if (!pfo_job_check (job, error))
        return FALSE;
      open_input (load, load->inputs[part.index], &part_job);
    }
  load->is_one_study_file = part.count == 1 && load->opened_paths->len == 1
                            && pfo_study_file_test (g_ptr_array_index (load->opened_paths, 0));
  return pfo_study_merge_ranks (load->study, job, error);
}

static void
on_loaded (gpointer data, const GError *error)
{
  Load *load = data;
  PfoSession *session = load->session;
  gboolean was_empty = !pfo_document_has_runs (session->document);
  PfoStudy *study;

  if (g_error_matches (error, PFO_WORK_ERROR, PFO_WORK_ERROR_MEMORY))
    {
      g_autofree char *names = load->inputs != NULL ? g_strjoinv (", ", load->inputs) : g_strdup (load->label);
      g_autofree char *message = g_strdup_printf ("%s: %s", names, error->message);

      pfo_document_add_problem (session->document, message);
      return;
    }
  if (error != NULL)
    pfo_document_add_problem (session->document, error->message);
  for (guint i = 0; i < load->failures->len; i++)
    pfo_document_add_problem (session->document, g_ptr_array_index (load->failures, i));
  for (guint i = 0; i < load->opened_paths->len; i++)
    pfo_recent_add (g_ptr_array_index (load->opened_paths, i));
  if (load->study->runs->len == 0)
    return;

  /* Once every run is removed, the window starts anew: Save must not overwrite the file that was open before. */
  if (was_empty)
    {
      pfo_document_clear (session->document);
      pfo_navigation_clear (session->navigation);
    }
  study = pfo_study_copy (pfo_document_get_study (session->document));
  pfo_study_append (study, load->study);
  if (load->is_only_here || pfo_document_get_path (session->document) != NULL)
    pfo_document_commit (session->document, study, NULL);
  else
    pfo_document_commit_saved (session->document, study);
  if (was_empty && load->is_one_study_file)
    pfo_document_mark_saved (session->document, g_ptr_array_index (load->opened_paths, 0), load->stamp,
                             pfo_document_get_revision (session->document));
}

static void
open_inputs (PfoSession *session, const char *const *inputs, gboolean are_arguments)
{
  guint count = g_strv_length ((GStrv) inputs);
  g_autofree char *name = NULL;
  g_autofree char *label = NULL;
  Load *load;

  if (count == 0)
    return;
  name = g_filename_display_basename (inputs[0]);
  if (count > 1)
    label = g_strdup_printf (ngettext ("Opening %u input…", "Opening %u inputs…", count), count);
  else if (are_arguments && g_str_equal (inputs[0], "-"))
    label = g_strdup (_ ("Reading standard input…"));
  else
    label = g_strdup_printf (_ ("Opening “%s”…"), name);
  load = load_new (session);
  load->inputs = g_strdupv ((GStrv) inputs);
  load->are_arguments = are_arguments;
  pfo_work_queue_add (session->work, label, load_in_thread, on_loaded, load, load_free);
}

void
pfo_open_paths (PfoSession *session, const char *const *paths)
{
  open_inputs (session, paths, FALSE);
}

void
pfo_open_arguments (PfoSession *session, const char *const *arguments)
{
  open_inputs (session, arguments, TRUE);
}

void
pfo_open_bytes (PfoSession *session, GBytes *bytes, const char *label)
{
  g_autofree char *progress = g_strdup_printf (_ ("Opening “%s”…"), label);
  Load *load = load_new (session);

  load->bytes = g_bytes_ref (bytes);
  load->label = g_strdup (label);
  pfo_work_queue_add (session->work, progress, load_in_thread, on_loaded, load, load_free);
}

static void
open_files (PfoSession *session, const GSList *files)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) paths = NULL;

  for (; files != NULL; files = files->next)
    if (g_file_peek_path (files->data) != NULL)
      g_strv_builder_add (builder, g_file_peek_path (files->data));
    else
      {
        g_autofree char *uri = g_file_get_parse_name (files->data);
        g_autofree char *message = g_strdup_printf (_ ("%s: not a local file; save it and open the copy"), uri);

        pfo_document_add_problem (session->document, message);
      }
  paths = g_strv_builder_end (builder);
  pfo_open_paths (session, (const char *const *) paths);
}

static void
open_value (PfoSession *session, const GValue *value, const char *label)
{
  const char *text = G_VALUE_HOLDS_STRING (value) ? g_value_get_string (value) : NULL;

  if (G_VALUE_HOLDS (value, GDK_TYPE_FILE_LIST))
    open_files (session, g_value_get_boxed (value));
  else if (text != NULL)
    {
      g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

      pfo_open_bytes (session, bytes, label);
    }
}

static void
on_clipboard_read (GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autoptr (PfoSession) session = data;
  const GValue *value = gdk_clipboard_read_value_finish (GDK_CLIPBOARD (clipboard), result, NULL);

  if (value != NULL)
    open_value (session, value, _ ("Pasted"));
  else
    pfo_session_toast (session, _ ("The clipboard holds no text or files"));
}

void
pfo_open_clipboard (PfoSession *session, GdkClipboard *clipboard)
{
  GdkContentFormats *formats = gdk_clipboard_get_formats (clipboard);
  gboolean has_files = gdk_content_formats_contain_gtype (formats, GDK_TYPE_FILE_LIST);

  gdk_clipboard_read_value_async (clipboard, has_files ? GDK_TYPE_FILE_LIST : G_TYPE_STRING, G_PRIORITY_DEFAULT, NULL,
                                  on_clipboard_read, g_object_ref (session));
}

static gboolean
on_drop (PfoSession *session, const GValue *value)
{
  open_value (session, value, _ ("Dropped"));
  return TRUE;
}

void
pfo_open_accept_drops (PfoSession *session, GtkWidget *widget)
{
  GType types[] = { GDK_TYPE_FILE_LIST, G_TYPE_STRING };
  GtkDropTarget *target = gtk_drop_target_new (G_TYPE_INVALID, GDK_ACTION_COPY);

  gtk_drop_target_set_gtypes (target, types, G_N_ELEMENTS (types));
  g_signal_connect_object (target, "drop", G_CALLBACK (on_drop), session, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (target));
}
