#include "import/pfo-sniff.h"

#include <glib/gi18n.h>

#include "import/perf/pfo-perf-mend.h"
#include "import/perf/pfo-perf-readers.h"
#include "import/perf/pfo-perf-stat-line.h"
#include "import/pfo-foreign.h"
#include "import/pfo-scan.h"
#include "import/stacks/pfo-stacks.h"

/* A few damaged bytes do not make a text binary. The byte 1 serves `perf report -t` as a separator. */
static gboolean
is_binary (const char *data, gsize length)
{
  gsize n_controls = 0;

  length = MIN (length, 8192);
  for (gsize i = 0; i < length; i++)
    n_controls += g_ascii_iscntrl (data[i]) && !g_ascii_isspace (data[i]) && data[i] != '\x1b' && data[i] != '\x01';
  return n_controls * 20 > length;
}

static GArray *
split_lines (const char *data, gsize length, GStringChunk *texts)
{
  GArray *kept = g_array_new (FALSE, FALSE, sizeof (PfoLine));
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, is_binary (data, length) ? 0 : length);
  g_autoptr (PfoLines) lines = pfo_lines_new_for_bytes (bytes, NULL);

  for (PfoLine line; pfo_lines_next (lines, &line);)
    if (*pfo_skip_blanks (line.text) != '\0')
      {
        line.text = g_string_chunk_insert_len (texts, line.text, line.length);
        g_array_append_val (kept, line);
      }
  return kept;
}

const PfoReader *
pfo_sniff_opening (const char *line)
{
  const char *text = pfo_skip_blanks (line);

  /* Every row of a large table comes here. Only counters and cProfile's "12 function calls" open with a figure. */
  if (g_ascii_isdigit (*text) && !g_str_has_prefix (text + strspn (text, "0123456789"), " function calls "))
    return pfo_perf_is_stat_line (text) ? &pfo_perf_stat_reader : NULL;
  for (const PfoReader *const *reader = pfo_readers_get_all (); *reader != NULL; reader++)
    if ((*reader)->opens_report != NULL && (*reader)->opens_report (line))
      return *reader;
  return NULL;
}

static const PfoReader *
find_best (const PfoHead *head, int *score_of_best)
{
  const PfoReader *best = NULL;
  int best_score = PFO_SCORE_NONE;

  for (const PfoReader *const *reader = pfo_readers_get_all (); *reader != NULL && best_score < PFO_SCORE_CERTAIN;
       reader++)
    {
      int score = (*reader)->sniff != NULL ? (*reader)->sniff (head) : PFO_SCORE_NONE;

      if (score > best_score)
        {
          best = *reader;
          best_score = score;
        }
    }

  *score_of_best = best_score;

  /* In a paste of several formats, the first goes first. */
  gboolean after_rows = FALSE;

  for (guint i = 0; best != NULL && best->opens_report != NULL && i < head->n_lines; i++)
    {
      const PfoReader *first = pfo_sniff_opening (head->lines[i].text);

      /* A perf report needs no title. */
      if (first != NULL && after_rows)
        first = &pfo_perf_report_reader;
      if (first != NULL)
        return first->sniff (head) > PFO_SCORE_NONE ? first : best;
      after_rows |= pfo_perf_is_row_or_heading (head->lines[i].text);
    }
  return best;
}

static gboolean
is_table (const PfoHead *head)
{
  return head->n_lines > 0 && strpbrk (head->lines[0].text, ",;|\t") != NULL
         && strchr ("{[<", *head->lines[0].text) == NULL;
}

static const char *
describe_unknown (const PfoHead *head)
{
  if (is_binary (head->data, head->length))
    return _ ("This is binary data of no known profile format");
  if (is_table (head))
    return _ ("This text holds no profile of a known format. A table needs a column of names, titled like “Function”, "
              "one of costs, titled like “Time (s)”, and a row that fills both");
  return head->n_lines == 0 ? _ ("The input is empty") : _ ("This text holds no profile of a known format");
}

const PfoReader *
pfo_sniff (const char *data, gsize length, GError **error)
{
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  PfoHead head = { .length = MIN (length, PFO_HEAD_BYTES), .complete = length <= PFO_HEAD_BYTES };

  head.data = g_string_chunk_insert_len (texts, data, head.length);

  g_autoptr (GArray) lines = split_lines (head.data, head.length, texts);

  head.lines = (const PfoLine *) lines->data;
  head.n_lines = lines->len;

  int score;
  const PfoReader *reader = find_best (&head, &score);

  /* Almost any indented table has the shape of `perf script`. */
  if ((score < PFO_SCORE_LIKELY - 10 || reader == &pfo_script_reader)
      && !pfo_foreign_check (head.data, head.length, error))
    return NULL;
  if (reader == NULL)
    g_set_error_literal (error, PFO_ERROR, PFO_ERROR_UNKNOWN_FORMAT, describe_unknown (&head));
  return reader;
}
