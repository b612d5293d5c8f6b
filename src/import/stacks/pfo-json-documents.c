#include "import/stacks/pfo-json-documents.h"

#include <glib/gi18n.h>
#include <string.h>

#include "import/pfo-scan.h"
#include "import/pfo-other-reports.h"

#define START_BYTES 65536

static gboolean
opens_object (const char *line)
{
  line = pfo_skip_blanks (line);
  return *line == '{' && strchr ("\"", *pfo_skip_blanks (line + 1)) != NULL;
}

int
pfo_json_documents_sniff (const PfoJsonFormat *format, const PfoHead *head)
{
  gboolean is_bare = head->data[strspn (head->data, " \t\r\n")] == '{';
  guint first = 0;

  while (!is_bare && first < head->n_lines && !opens_object (head->lines[first].text))
    first++;
  if ((!is_bare && first == head->n_lines) || !format->is_named_in (head->data))
    return PFO_SCORE_NONE;
  return is_bare ? PFO_SCORE_CERTAIN : PFO_SCORE_LIKELY + 10;
}

static gboolean
is_wrapped (GBytes *bytes)
{
  gsize length;
  const char *data = g_bytes_get_data (bytes, &length);
  g_autofree char *start = g_strndup (length > 0 ? data : "", MIN (length, START_BYTES));

  return start[strspn (start, " \t\r\n")] != '{' || strchr (start, '\x1b') != NULL || strstr (start, "\u00a0") != NULL;
}

/* The lines above the first document are left empty, so that errors keep their line numbers. */
static GBytes *
unwrap (GBytes *bytes, const PfoJob *job, GError **error)
{
  g_autoptr (PfoLines) lines = pfo_lines_new_for_bytes (bytes, job);
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean has_begun = FALSE;

  for (PfoLine line; pfo_lines_next (lines, &line);)
    {
      has_begun |= opens_object (line.text);
      g_string_append_c (g_string_append_len (text, line.text, has_begun ? (gssize) line.length : 0), '\n');
      if (text->len > PFO_LIMIT_DOCUMENT_BYTES)
        {
          g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT,
                       _ ("JSON with other text around it is past the limit of %u MiB; save it alone"),
                       (guint) (PFO_LIMIT_DOCUMENT_BYTES >> 20));
          return NULL;
        }
    }
  return pfo_lines_finish (lines, error) ? g_string_free_to_bytes (g_steal_pointer (&text)) : NULL;
}

/* Another document follows at once, as `cat` joins files, or at the start of a line. */
static gboolean
find_next (const PfoJsonFormat *format, PfoJson *json, PfoReport *report)
{
  if (pfo_json_peek (json) != '{')
    {
      const char *line = memmem (json->at, json->end - json->at, "\n{", 2);

      if (line == NULL)
        return FALSE;
      json->at = line + 1;
    }

  g_autofree char *start = g_strndup (json->at, MIN (json->end - json->at, START_BYTES));

  if (format->is_named_in (start))
    return TRUE;
  pfo_report_warn (report, _ ("JSON of another kind follows the profile, and was left out."));
  return FALSE;
}

gboolean
pfo_json_documents_read (const PfoJsonFormat *format, PfoReading *reading, GBytes *bytes, GError **error)
{
  g_autoptr (GBytes) text = is_wrapped (bytes) ? unwrap (bytes, reading->job, error) : g_bytes_ref (bytes);
  g_auto (PfoJson) json = { 0 };

  if (text == NULL)
    return FALSE;
  pfo_json_init (&json, text, reading->job);
  do
    if (!format->read (reading, &json, error))
      return FALSE;
  while (reading->report->runs->len <= PFO_LIMIT_RUNS && find_next (format, &json, reading->report));
  pfo_other_reports_warn_beside_json (reading, bytes);
  return pfo_json_finish (&json, error);
}
