#include "import/pfo-lines-private.h"

#include <glib/gi18n.h>

#include "import/pfo-unwrap.h"
#include "model/pfo-limits.h"

#define FIRST_BYTES ((gsize) 128 << 10) /* tell the line ends and the margin */
#define MARKDOWN_MARGIN 4

struct PfoLines
{
  PfoSource *source;
  gboolean owns_source;
  gboolean ended;
  GError *error;

  /* Lines are cut out of the buffer in place; `start` to `end` is still to give. */
  char *buffer;
  gsize capacity;
  gsize start;
  gsize end;
  char terminator; /* 0 until the first bytes tell */
  gsize margin;    /* spaces that every line has in front */
  GString *scratch;
  GString *broken; /* the start of a line that a notice broke into */

  PfoLine last;
  guint64 number;
  gboolean is_counted;
  const PfoReport *report; /* that the lines fill, or NULL */
  gboolean unterminated;
  gboolean unread;

  PfoLinesStopFunc stop;
  gpointer stop_data;
  gboolean stopped;
};

PfoLines *
pfo_lines_new (PfoSource *source)
{
  PfoLines *lines = g_new (PfoLines, 1);
  gsize chunk = pfo_source_get_chunk_size (source);

  *lines = (PfoLines){
    .source = source,
    .buffer = g_malloc (2 * chunk),
    .capacity = 2 * chunk,
    .scratch = g_string_new (NULL),
    .broken = g_string_new (NULL),
  };
  return lines;
}

static PfoLines *
new_taking (PfoSource *source)
{
  PfoLines *lines = pfo_lines_new (source);

  lines->owns_source = TRUE;
  return lines;
}

PfoLines *
pfo_lines_new_for_bytes (GBytes *bytes, const PfoJob *job)
{
  return new_taking (pfo_source_new_for_bytes (bytes, job));
}

PfoLines *
pfo_lines_new_for_path (const char *path, const PfoJob *job, GError **error)
{
  PfoSource *source = pfo_source_new_for_path (path, job, error);

  return source != NULL ? new_taking (source) : NULL;
}

void
pfo_lines_free (PfoLines *lines)
{
  if (lines->owns_source)
    pfo_source_free (lines->source);
  g_clear_error (&lines->error);
  g_string_free (lines->scratch, TRUE);
  g_string_free (lines->broken, TRUE);
  g_free (lines->buffer);
  g_free (lines);
}

static gboolean
check_functions (const PfoReport *report, GError **error)
{
  if (report == NULL || report->runs->len == 0
      || ((const PfoRun *) report->runs->pdata[report->runs->len - 1])->functions->len <= PFO_LIMIT_FUNCTIONS)
    return TRUE;
  g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("The report is past the limit of %u functions"),
               PFO_LIMIT_FUNCTIONS);
  return FALSE;
}

/* Reads more behind what is still to give. Returns FALSE where there is no more. */
static gboolean
refill (PfoLines *lines)
{
  gsize kept = lines->end - lines->start, chunk = pfo_source_get_chunk_size (lines->source);

  if (lines->ended)
    return FALSE;
  if (lines->start > 0)
    memmove (lines->buffer, lines->buffer + lines->start, kept);
  lines->start = 0;
  lines->end = kept;
  if (lines->capacity - kept <= chunk)
    {
      lines->capacity *= 2;
      lines->buffer = g_realloc (lines->buffer, lines->capacity);
    }

  gssize made = check_functions (lines->report, &lines->error)
                    ? pfo_source_read (lines->source, lines->buffer + kept, chunk, &lines->error)
                    : -1;

  lines->ended = made <= 0;
  lines->end += MAX (made, 0);
  return made > 0;
}

/* Spreadsheets for the Mac still end lines with a bare carriage return. */
static void
choose_terminator (PfoLines *lines)
{
  while (lines->end < FIRST_BYTES && refill (lines))
    ;

  const char *carriage = memchr (lines->buffer, '\r', lines->end);

  lines->terminator = carriage != NULL && memchr (lines->buffer, '\n', lines->end) == NULL ? '\r' : '\n';
}

/* Markdown's other way to set off a report is to indent it by four spaces. */
static void
measure_margin (PfoLines *lines)
{
  const char *end = lines->buffer + lines->end;
  gsize least = G_MAXSIZE;

  for (const char *line = lines->buffer, *p; line != NULL && least >= MARKDOWN_MARGIN; line = p != NULL ? p + 1 : NULL)
    {
      for (p = line; p < end && *p == ' ';)
        p++;
      if (p < end && *p != '\r' && *p != '\n')
        least = MIN (least, (gsize) (p - line));
      p = memchr (p, lines->terminator, end - p);
    }
  lines->margin = least == MARKDOWN_MARGIN ? least : 0;
}

static gboolean
cut_line (PfoLines *lines)
{
  gsize searched = 0;
  char *stop;

  if (lines->terminator == 0)
    {
      choose_terminator (lines);
      measure_margin (lines);
    }
  while (
      (stop = memchr (lines->buffer + lines->start + searched, lines->terminator, lines->end - lines->start - searched))
      == NULL)
    {
      searched = lines->end - lines->start;
      if (searched > PFO_LIMIT_LINE_BYTES && lines->error == NULL)
        {
          g_autofree char *number = g_strdup_printf ("%" G_GUINT64_FORMAT, lines->number + 1);

          g_set_error (&lines->error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("Line %s is longer than the limit of %u MiB"),
                       number, (guint) (PFO_LIMIT_LINE_BYTES >> 20));
          lines->ended = TRUE;
        }
      if (!refill (lines))
        break;
    }
  if (lines->error != NULL || lines->start == lines->end)
    return FALSE;

  lines->unterminated = stop == NULL;
  lines->last.text = lines->buffer + lines->start;
  lines->last.length = stop != NULL ? (gsize) (stop - lines->last.text) : searched;
  lines->last.text[lines->last.length] = '\0';
  lines->start += lines->last.length + (stop != NULL);
  for (gsize i = 0; i < lines->margin && *lines->last.text == ' '; i++)
    lines->last = (PfoLine){ lines->last.text + 1, lines->last.length - 1 };
  pfo_unwrap_line (&lines->last, lines->scratch);
  return TRUE;
}

/* Drops perf's notices, and joins the parts of a line that one broke into. */
static gboolean
cut_whole_line (PfoLines *lines)
{
  const char *notice;

  if (!cut_line (lines))
    return FALSE;
  if ((notice = pfo_unwrap_find_notice (&lines->last)) == NULL)
    return TRUE;
  g_string_append_len (g_string_truncate (lines->broken, 0), lines->last.text, notice - lines->last.text);

  /* A notice may also land just before the end of a line, whose rest is then empty. */
  gboolean may_be_whole = lines->broken->len == 0 || strchr (") ", lines->broken->str[lines->broken->len - 1]) != NULL;

  do
    {
      lines->number++;
      if (!cut_line (lines))
        return FALSE;
    }
  while (pfo_unwrap_find_notice (&lines->last) == lines->last.text || (lines->last.length == 0 && !may_be_whole));
  g_string_append (lines->broken, lines->last.text);
  lines->last = (PfoLine){ lines->broken->str, lines->broken->len };
  return TRUE;
}

gboolean
pfo_lines_next (PfoLines *lines, PfoLine *line)
{
  if (lines->stopped)
    return FALSE;
  if (lines->is_counted && lines->number > PFO_LIMIT_TABLE_LINES && lines->error == NULL)
    {
      g_set_error (&lines->error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("The report is past the limit of %u lines"),
                   PFO_LIMIT_TABLE_LINES);
      lines->ended = TRUE;
    }
  if (!lines->unread)
    {
      if (!cut_whole_line (lines))
        return FALSE;
      if (lines->stop != NULL && lines->stop (lines->last.text, lines->stop_data))
        {
          lines->stopped = lines->unread = TRUE;
          return FALSE;
        }
    }
  lines->unread = FALSE;
  lines->number++;
  *line = lines->last;
  return TRUE;
}

void
pfo_lines_limit_count (PfoLines *lines)
{
  lines->is_counted = TRUE;
}

void
pfo_lines_limit_functions (PfoLines *lines, const PfoReport *report)
{
  lines->report = report;
}

void
pfo_lines_unread (PfoLines *lines)
{
  g_return_if_fail (lines->number > 0 && !lines->unread);

  lines->last.length = strlen (lines->last.text);
  lines->unread = TRUE;
  lines->number--;
}

void
pfo_lines_set_stop (PfoLines *lines, PfoLinesStopFunc stop, gpointer data)
{
  lines->stop = stop;
  lines->stop_data = data;
  lines->stopped = FALSE;
}

GString *
pfo_lines_peek (PfoLines *lines, gsize wanted)
{
  GString *text = g_string_new (NULL);

  if (lines->unread)
    {
      /* Refilling moves the buffer, so the line needs a home of its own. */
      g_string_append (text, lines->last.text);
      lines->last.text = g_string_assign (lines->scratch, text->str)->str;
      g_string_append_c (text, lines->terminator);
    }
  while (lines->end - lines->start < wanted && refill (lines))
    ;
  return g_string_append_len (text, lines->buffer + lines->start, MIN (lines->end - lines->start, wanted));
}

guint64
pfo_lines_get_number (const PfoLines *lines)
{
  return lines->number;
}

gboolean
pfo_lines_is_unterminated (const PfoLines *lines)
{
  return lines->unterminated && !lines->unread;
}

gboolean
pfo_lines_finish (PfoLines *lines, GError **error)
{
  if (lines->error != NULL)
    g_propagate_error (error, g_error_copy (lines->error));
  return lines->error == NULL;
}

gboolean
pfo_lines_fail (const PfoLines *lines, GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *number = g_strdup_printf ("%" G_GUINT64_FORMAT, lines->number);

  g_set_error (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("line %s: %s"), number, message);
  return FALSE;
}
