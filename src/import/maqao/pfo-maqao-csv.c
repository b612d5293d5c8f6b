#include "import/maqao/pfo-maqao-csv.h"

#include "import/pfo-cells.h"
#include "import/pfo-scan.h"

#include <glib/gi18n.h>
#include <string.h>

static GPtrArray *
read_row (PfoMaqaoCsv *csv, const PfoLine *line, char separator)
{
  GPtrArray *cells = g_ptr_array_new ();

  pfo_cells_split_quoted (cells, g_string_chunk_insert_len (csv->strings, line->text, (gssize) line->length),
                          separator);
  return cells;
}

PfoMaqaoCsv *
pfo_maqao_csv_read (PfoLines *lines, gboolean (*is_heading) (const char *line), GError **error)
{
  g_autoptr (PfoMaqaoCsv) csv = g_new0 (PfoMaqaoCsv, 1);
  char separator = '\0';
  gsize size = 0;

  csv->strings = g_string_chunk_new (1 << 14);
  csv->rows = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  for (PfoLine line; pfo_lines_next (lines, &line);)
    {
      if (*pfo_skip_blanks (line.text) == '\0')
        continue;
      if (csv->headings == NULL)
        {
          /* A spreadsheet may have saved it with another separator. */
          separator = strchr (line.text, ';') != NULL ? ';' : strchr (line.text, '\t') != NULL ? '\t' : ',';
          csv->headings = read_row (csv, &line, separator);
          g_ptr_array_set_size (csv->headings, (int) MIN (csv->headings->len, PFO_LIMIT_RUNS));
          continue;
        }
      if (is_heading != NULL && is_heading (line.text))
        {
          pfo_lines_unread (lines);
          break;
        }

      GPtrArray *cells = read_row (csv, &line, separator);
      gboolean is_short = cells->len + 1 < csv->headings->len;

      if ((size += line.length + cells->len * sizeof (char *)) > PFO_LIMIT_DOCUMENT_BYTES / 4)
        {
          g_ptr_array_unref (cells);
          g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("The table is past the limit of %u MiB"),
                       (guint) (PFO_LIMIT_DOCUMENT_BYTES >> 22));
          return NULL;
        }
      if (cells->len > 1 && !(is_short && pfo_lines_is_unterminated (lines)))
        g_ptr_array_add (csv->rows, g_ptr_array_ref (cells));
      else if (pfo_lines_is_unterminated (lines))
        pfo_skipped_add (&csv->skipped, lines);
      g_ptr_array_unref (cells);
    }
  if (csv->headings == NULL)
    csv->headings = g_ptr_array_new ();
  return pfo_lines_finish (lines, error) ? g_steal_pointer (&csv) : NULL;
}

PfoMaqaoCsv *
pfo_maqao_csv_load (const char *folder, const char *name, const PfoJob *job)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  PfoJob quiet = { .cancellable = job != NULL ? job->cancellable : NULL };
  g_autoptr (PfoLines) lines =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? pfo_lines_new_for_path (path, &quiet, NULL) : NULL;

  return lines != NULL ? pfo_maqao_csv_read (lines, NULL, NULL) : NULL;
}

void
pfo_maqao_csv_free (PfoMaqaoCsv *csv)
{
  g_string_chunk_free (csv->strings);
  g_clear_pointer (&csv->headings, g_ptr_array_unref);
  g_ptr_array_unref (csv->rows);
  g_free (csv);
}

gboolean
pfo_maqao_csv_has (const PfoMaqaoCsv *csv, const char *heading)
{
  return g_ptr_array_find_with_equal_func (csv->headings, heading, g_str_equal, NULL);
}

const char *
pfo_maqao_csv_text (const PfoMaqaoCsv *csv, guint row, const char *heading)
{
  guint column;

  if (row >= csv->rows->len || !g_ptr_array_find_with_equal_func (csv->headings, heading, g_str_equal, &column))
    return "";
  return pfo_cells_get (csv->rows->pdata[row], column);
}

double
pfo_maqao_csv_number (const PfoMaqaoCsv *csv, guint row, const char *heading)
{
  double value;

  return pfo_parse_decimal (pfo_maqao_csv_text (csv, row, heading), &value) && fabs (value) < PFO_LIMIT_FIGURE
             ? value
             : (double) NAN;
}

gint64
pfo_maqao_csv_id (const PfoMaqaoCsv *csv, guint row, const char *heading)
{
  guint64 id;

  return pfo_parse_u64 (pfo_maqao_csv_text (csv, row, heading), &id) && id <= G_MAXINT ? (gint64) id : -1;
}
