#include "import/pfo-import.h"

#include <glib/gi18n.h>

#include "binary/pfo-mapping.h"
#include "import/pfo-folder.h"
#include "import/pfo-foreign.h"
#include "import/pfo-lines-private.h"
#include "import/pfo-sniff.h"
#include "import/pfo-other-reports.h"
#include "import/pfo-web-page.h"

typedef struct
{
  const PfoLines *lines;
  const PfoReader *reader;
  PfoOtherReports others;
  PfoLabels *labels;
  PfoLabelPlace place; /* at which the reader's report opened */
  gboolean has_opened;
} Watch;

/* Returns whether the line opens a report of another format. */
static gboolean
watch_line (const char *line, gpointer data)
{
  Watch *watch = data;
  const PfoReader *reader = watch->reader;
  const PfoReader *opened = reader->opens_report != NULL && !reader->finds_its_end ? pfo_sniff_opening (line) : NULL;

  /* The frames of `perf script` are most lines of the largest inputs. */
  if (*line == '\t' && reader->finds_its_end)
    return FALSE;
  if (!watch->has_opened && reader->opens_report != NULL && reader->opens_report (line))
    {
      watch->has_opened = TRUE;
      watch->place = pfo_labels_get_place (watch->labels);
    }
  if (!reader->finds_its_end || !watch->has_opened || *line == '#' || strnlen (line, 41) <= 40)
    pfo_labels_watch (watch->labels, line);
  pfo_other_reports_watch (&watch->others, reader, line, pfo_lines_get_number (watch->lines) + 1);
  return opened != NULL && opened != reader;
}

/* The reader for what another left unread, or NULL. */
static const PfoReader *
sniff_rest (PfoLines *lines, Watch *watch)
{
  g_autoptr (GString) rest = pfo_lines_peek (lines, PFO_HEAD_BYTES + 1);
  const PfoReader *reader = pfo_sniff (rest->str, rest->len, NULL);

  if (reader == NULL || reader->read_lines == NULL)
    return NULL;

  /* The first line has been watched already. */
  rest->str[strcspn (rest->str, "\r\n")] = '\0';
  watch->has_opened = reader->opens_report != NULL && reader->opens_report (rest->str);
  watch->place = pfo_labels_get_place (watch->labels);
  return reader;
}

static void
skip_rest (PfoLines *lines)
{
  for (PfoLine line; pfo_lines_next (lines, &line);)
    ;
}

static gboolean
read_lines (PfoReading *reading, const PfoReader *reader, PfoSource *source, GError **error)
{
  g_autoptr (PfoLines) lines = pfo_lines_new (source);
  g_autoptr (GError) failure = NULL;
  Watch watch = { lines, .labels = reading->labels };

  pfo_lines_limit_functions (lines, reading->report);
  for (guint n_parts = 1; reader != NULL; n_parts++)
    {
      guint64 first_line = pfo_lines_get_number (lines);
      guint n_runs = reading->report->runs->len;
      g_autoptr (GError) cause = NULL;

      watch.reader = reader;
      pfo_lines_set_stop (lines, watch_line, &watch);

      gboolean read = reader->read_lines (reading, lines, &cause);

      /* What broke the lines is the true cause of whatever the reader then found. */
      if (!pfo_lines_finish (lines, error))
        return FALSE;
      if (!read)
        {
          gboolean is_fatal = reader->opens_report == NULL || !g_error_matches (cause, PFO_ERROR, PFO_ERROR_DAMAGED);

          if (is_fatal)
            {
              g_propagate_error (error, g_steal_pointer (&cause));
              return FALSE;
            }
          /* One broken part of a paste does not cost the others. */
          g_ptr_array_set_size (reading->report->runs, n_runs);
          if (failure == NULL)
            failure = g_steal_pointer (&cause);
          skip_rest (lines);
        }
      for (guint i = n_runs; i < reading->report->runs->len; i++)
        pfo_labels_place_run (watch.labels, reading->report->runs->pdata[i], watch.place);
      if (n_parts > PFO_LIMIT_PARTS)
        {
          g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT,
                       _ ("The format changes more often than the limit of %u times"), PFO_LIMIT_PARTS);
          return FALSE;
        }
      reader = pfo_lines_get_number (lines) > first_line ? sniff_rest (lines, &watch) : NULL;
    }

  if (failure != NULL && reading->report->runs->len == 0)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  if (failure != NULL)
    pfo_report_warn (reading->report, _ ("A part of the input was left out (%s)."), failure->message);
  watch.others.is_past_readers = TRUE;
  skip_rest (lines);
  pfo_labels_apply (watch.labels, reading->report);
  pfo_other_reports_warn (&watch.others, reading->report);
  return pfo_lines_finish (lines, error);
}

static gboolean
read_with (PfoReading *reading, const PfoReader *reader, PfoSource *source, GError **error)
{
  if (!pfo_source_is_plain_file (source))
    reading->path = NULL;
  if (reader->read_lines != NULL)
    return read_lines (reading, reader, source, error);

  g_autoptr (GBytes) bytes = pfo_source_read_all (source, error);

  if (bytes == NULL)
    return FALSE;

  gboolean read = reader->read_bytes (reading, bytes, error);

  return pfo_map_check (bytes, error) && read;
}

static gboolean
read_web_page (PfoReading *reading, PfoSource *source, GError **error)
{
  g_autoptr (GBytes) html = pfo_source_read_all (source, error);
  g_autoptr (GBytes) text = html != NULL ? pfo_web_page_to_text (html, reading->job, error) : NULL;

  if (html == NULL || !pfo_map_check (html, error) || text == NULL)
    return FALSE;

  g_autoptr (PfoSource) text_source = pfo_source_new_for_bytes (text, reading->job);
  gsize length;
  const char *head = pfo_source_peek (text_source, PFO_HEAD_BYTES + 1, &length, error);
  const PfoReader *reader = head != NULL ? pfo_sniff (head, length, error) : NULL;

  return reader != NULL && read_with (reading, reader, text_source, error);
}

static gboolean
read_source (PfoReading *reading, PfoSource *source, GError **error)
{
  gsize length;
  const char *head = pfo_source_peek (source, PFO_HEAD_BYTES + 1, &length, error);

  if (head == NULL)
    return FALSE;

  gboolean is_web_page = pfo_web_page_sniff (head, length);
  const PfoReader *reader = pfo_sniff (head, length, is_web_page ? NULL : error);

  if (is_web_page && reader == NULL && !pfo_foreign_check (head, length, error))
    return FALSE;
  /* A reader of lines would take tags and entities for parts of names. */
  if (is_web_page && (reader == NULL || reader->read_lines != NULL))
    return read_web_page (reading, source, error);
  return reader != NULL && read_with (reading, reader, source, error);
}

static gboolean
read_input (PfoReading *reading, PfoSource *source, GError **error)
{
  if (source != NULL)
    {
      g_autoptr (GError) failure = NULL;

      if (!read_source (reading, source, &failure))
        {
          if (pfo_source_is_cut_off (source) && g_error_matches (failure, PFO_ERROR, PFO_ERROR_UNKNOWN_FORMAT))
            g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The compressed data is cut off or damaged"));
          else
            g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      if (pfo_source_is_cut_off (source))
        pfo_report_warn (reading->report, _ ("The compressed data is cut off; what it holds is shown."));
      return TRUE;
    }

  const PfoReader *reader = pfo_folder_find_reader (reading->path);

  if (reader != NULL)
    return reader->read_folder (reading, error);
  g_set_error_literal (error, PFO_ERROR, PFO_ERROR_UNKNOWN_FORMAT, _ ("This folder is not a report"));
  return FALSE;
}

static void
name_error (GError **error, const char *name)
{
  if (error != NULL && !g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_prefix_error (error, "%s: ", name);
}

/* Without a source, `path` is a folder. */
PfoReport *
pfo_import_source (PfoSource *source, const char *path, const char *name, const PfoImportOptions *options,
                   const PfoJob *job, GError **error)
{
  static const PfoImportOptions defaults;
  g_autoptr (PfoReport) report = pfo_report_new ();
  g_autoptr (PfoLabels) labels = pfo_labels_new ();
  PfoReading reading = { report, name, path, options != NULL ? options : &defaults, job, labels };

  if (read_input (&reading, source, error) && pfo_job_check (job, error))
    {
      if (report->runs->len == 0)
        g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The report holds no figures"));
      else if (pfo_report_freeze (report, job, error))
        return g_steal_pointer (&report);
    }
  name_error (error, name);
  return NULL;
}

PfoReport *
pfo_import_path (const char *path, const PfoImportOptions *options, const PfoJob *job, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autoptr (PfoSource) source = NULL;

  if (g_file_test (path, G_FILE_TEST_IS_DIR) || (source = pfo_source_new_for_path (path, job, error)) != NULL)
    return pfo_import_source (source, path, name, options, job, error);
  name_error (error, name);
  return NULL;
}

PfoReport *
pfo_import_bytes (GBytes *bytes, const char *name, const PfoImportOptions *options, const PfoJob *job, GError **error)
{
  g_autoptr (PfoSource) source = pfo_source_new_for_bytes (bytes, job);

  return pfo_import_source (source, NULL, name, options, job, error);
}

PfoReport *
pfo_import_stream (GInputStream *stream, const char *name, const PfoImportOptions *options, const PfoJob *job,
                   GError **error)
{
  g_autoptr (PfoSource) source = pfo_source_new (stream, 0, job);

  return pfo_import_source (source, NULL, name, options, job, error);
}
