#include "import/maqao/pfo-maqao-spaced.h"

#include "import/maqao/pfo-maqao-headings.h"
#include "import/pfo-cells.h"
#include "import/pfo-scan.h"

#include <string.h>

#define MAX_HEADING_WORDS 32

struct PfoMaqaoSpaced
{
  PfoMaqaoSheet *sheet; /* its runs and columns */
  GPtrArray *headings;
  GPtrArray *words;
  gboolean has_rows;

  /* A row has figures, then categories and options, then more figures. */
  guint n_needed; /* the figures up to the last that has a role */
  guint n_leading;
  guint n_trailing;
};

static gboolean
is_unit (const char *text)
{
  return g_str_has_prefix (text, "(%)") || g_str_has_prefix (text, "(s)");
}

/* The length of the longest run name that stands as whole words at `text`, before `follower`; or 0. */
static gsize
measure_run (const PfoMaqaoSheet *sheet, const char *text, char follower)
{
  gsize longest = 0;

  for (guint run = 0; run < sheet->runs->len; run++)
    {
      const char *name = pfo_maqao_run (sheet, run)->name;
      gsize length = name != NULL && *name == *text ? strlen (name) : 0;

      if (length > longest && strncmp (text, name, length) == 0 && (text[length] == follower || text[length] == '\0'))
        longest = length;
    }
  return longest;
}

/* A heading is `Metric RUN (unit)` or `(RUN) Metric (unit)`, where run and unit may be missing. */
static const char *
find_heading_end (const PfoMaqaoSheet *sheet, const char *start)
{
  gsize prefix = *start == '(' ? measure_run (sheet, start + 1, ')') : 0;
  const char *title = prefix > 0 && start[prefix + 1] == ')' ? pfo_skip_blanks (start + prefix + 2) : start;
  gsize known = pfo_maqao_measure_metric (title);
  const char *end = pfo_skip_word (title + known);

  for (guint i = 0; i < MAX_HEADING_WORDS && end[0] == ' ' && end[1] != ' ' && end[1] != '\0'; i++)
    {
      const char *next = end + 1;
      gsize run = measure_run (sheet, next, ' ');

      if ((end - start >= 3 && is_unit (end - 3)) || (*next == '(' && measure_run (sheet, next + 1, ')') > 0))
        break;
      if (run > 0)
        return next[run] == ' ' && is_unit (next + run + 1) ? next + run + strlen (" (s)") : next + run;
      if (known > 0 && pfo_maqao_measure_metric (next) > 0)
        break;
      end = pfo_skip_word (next);
    }
  return end;
}

static void
read_headings (PfoMaqaoSpaced *spaced, const char *line)
{
  g_ptr_array_set_size (spaced->headings, 0);
  for (const char *p = line, *end; *p != '\0' && spaced->headings->len <= PFO_LIMIT_RUNS; p = pfo_skip_blanks (end))
    {
      end = spaced->headings->len < 2 ? pfo_skip_word (p) : find_heading_end (spaced->sheet, p);
      g_ptr_array_add (spaced->headings, g_strndup (p, end - p));
    }
  g_clear_pointer (&spaced->sheet, pfo_maqao_sheet_free);
  spaced->sheet = pfo_maqao_sheet_new ();
  pfo_maqao_add_headings (spaced->sheet, spaced->headings, 2);
}

static gboolean
holds_text (const PfoMaqaoColumn *column)
{
  return column->use == PFO_MAQAO_CATEGORIES || column->use == PFO_MAQAO_OPTIONS;
}

PfoMaqaoSpaced *
pfo_maqao_spaced_new (const char *heading)
{
  PfoMaqaoSpaced *spaced = g_new0 (PfoMaqaoSpaced, 1);

  spaced->sheet = pfo_maqao_sheet_new ();
  spaced->headings = g_ptr_array_new_with_free_func (g_free);
  spaced->words = g_ptr_array_new ();

  /* The headings that end in a unit tell the runs, whose names then tell where the others end. */
  read_headings (spaced, heading);
  read_headings (spaced, heading);

  const PfoMaqaoSheet *sheet = spaced->sheet;
  guint n_columns = sheet->columns->len;

  while (spaced->n_leading < n_columns && !holds_text (pfo_maqao_column (sheet, spaced->n_leading)))
    if (pfo_maqao_column (sheet, spaced->n_leading++)->role != PFO_ROLE_OTHER)
      spaced->n_needed = spaced->n_leading;
  while (spaced->n_leading + spaced->n_trailing < n_columns
         && !holds_text (pfo_maqao_column (sheet, n_columns - 1 - spaced->n_trailing)))
    spaced->n_trailing++;
  return spaced;
}

void
pfo_maqao_spaced_free (PfoMaqaoSpaced *spaced)
{
  pfo_maqao_sheet_free (spaced->sheet);
  g_ptr_array_unref (spaced->headings);
  g_ptr_array_unref (spaced->words);
  g_free (spaced);
}

const GPtrArray *
pfo_maqao_spaced_get_headings (const PfoMaqaoSpaced *spaced)
{
  return spaced->headings;
}

void
pfo_maqao_spaced_split_preamble (const PfoMaqaoSpaced *spaced, GPtrArray *cells, char *line)
{
  gsize run = g_str_has_prefix (line, "Run ") ? measure_run (spaced->sheet, line + strlen ("Run "), ' ') : 0;

  if (run > 0 && line[strlen ("Run ") + run] == ' ')
    line[strlen ("Run ") + run] = '\t';
  pfo_cells_split (cells, line, '\t');
}

static gboolean
is_figure (const char *word)
{
  double value;

  return g_str_equal (word, "NA") || pfo_parse_decimal (word, &value);
}

static guint
count_figures (const GPtrArray *words, guint first)
{
  guint end = first;

  while (end < words->len && is_figure (words->pdata[end]))
    end++;
  return end - first;
}

/* Gives the words from `first` to before `end` back the spaces between them. */
static char *
join (const GPtrArray *words, guint first, guint end)
{
  for (guint i = first; i + 1 < end; i++)
    *strchr (words->pdata[i], '\0') = ' ';
  return first < end ? words->pdata[first] : (char *) "";
}

/* Compare Functions has the run names in a second row of headings, once for each metric. */
static gboolean
take_run_names (PfoMaqaoSpaced *spaced)
{
  const GPtrArray *words = spaced->words;
  guint first = g_str_equal (pfo_cells_get (words, 0), "Name") ? MIN (2, words->len) : 0;
  guint n_metrics = spaced->sheet->columns->len, n_names = words->len - first;

  if (n_metrics == 0 || n_names == 0 || n_names % n_metrics != 0
      || (n_metrics == 1 && first == 0 && is_figure (words->pdata[words->len - 1])))
    return FALSE;
  for (guint i = first + n_names / n_metrics; i < words->len; i++)
    if (!g_str_equal (words->pdata[i], words->pdata[i - n_names / n_metrics]))
      return FALSE;
  g_array_set_size (spaced->sheet->columns, 0);
  spaced->n_needed = spaced->n_leading = n_names;
  spaced->n_trailing = 0;
  return TRUE;
}

/* An empty cell would move the later figures to the left, and a fraction into a column of thread counts. */
static gboolean
fits_columns (const PfoMaqaoSpaced *spaced, guint first, guint n_figures)
{
  if (n_figures < spaced->n_needed
      || (n_figures > spaced->n_leading && spaced->n_leading >= spaced->sheet->columns->len))
    return FALSE;
  for (guint i = 0; i < MIN (spaced->n_needed, spaced->sheet->columns->len); i++)
    if (pfo_maqao_column (spaced->sheet, i)->role == PFO_ROLE_THREADS
        && strpbrk (spaced->words->pdata[first + i], ".,") != NULL)
      return FALSE;
  return TRUE;
}

/* One run's categories are `NA`, or pairs such as `MPI (%): 90.63` that add up to 100. */
static guint
find_categories_end (const GPtrArray *words, guint at)
{
  double sum = 0, share;

  if (g_str_equal (pfo_cells_get (words, at), "NA"))
    return at + 1;
  for (; sum < 99.95 && g_str_equal (pfo_cells_get (words, at + 1), "(%):")
         && pfo_parse_decimal (pfo_cells_get (words, at + 2), &share);
       at += 3)
    sum += share;
  return at;
}

static void
add_last_cells (const PfoMaqaoSpaced *spaced, GPtrArray *cells, guint at)
{
  const GPtrArray *words = spaced->words;
  guint n_columns = spaced->sheet->columns->len;
  guint trailing = words->len - MIN (spaced->n_trailing, words->len - at);

  if (count_figures (words, trailing) < spaced->n_trailing)
    trailing = words->len;
  for (guint i = spaced->n_leading; i + spaced->n_trailing < n_columns; i++)
    {
      PfoMaqaoUse use = pfo_maqao_column (spaced->sheet, i)->use;
      guint end = use == PFO_MAQAO_OPTIONS      ? trailing
                  : use == PFO_MAQAO_CATEGORIES ? MIN (find_categories_end (words, at), trailing)
                                                : at;

      g_ptr_array_add (cells, join (words, at, end));
      at = end;
    }
  for (guint i = trailing; i < words->len; i++)
    g_ptr_array_add (cells, words->pdata[i]);
}

void
pfo_maqao_spaced_split_row (PfoMaqaoSpaced *spaced, GPtrArray *cells, char *line)
{
  GPtrArray *words = spaced->words;
  gboolean is_first = !spaced->has_rows;
  guint first = 2;

  pfo_cells_split_spaced (words, line, 1);
  g_ptr_array_set_size (cells, 0);
  spaced->has_rows = TRUE;
  if (is_first && take_run_names (spaced))
    {
      g_ptr_array_extend (cells, words, NULL, NULL);
      return;
    }

  /* A name has no word that is a figure, but for a loop's number, which is its second. */
  while (first < words->len && !is_figure (words->pdata[first]))
    first++;
  if (first >= words->len)
    {
      g_ptr_array_add (cells, join (words, 0, words->len));
      return;
    }

  guint n_figures = count_figures (words, first);
  gboolean is_loop = g_str_has_suffix (words->pdata[0], "Loop") && is_figure (words->pdata[1]);
  guint module = is_loop ? first : first - 1;

  /* MAQAO's own name for the kernel. */
  if (!is_loop && module > 1 && g_str_equal (words->pdata[module], "CALL"))
    module--;
  g_ptr_array_add (cells, join (words, 0, module));
  g_ptr_array_add (cells, join (words, module, first));

  /* A loop may lack the figures that have no role, so there only their full number is trusted. */
  gboolean fits = fits_columns (spaced, first, n_figures);
  gboolean is_whole =
      is_loop ? n_figures == spaced->n_leading + spaced->n_trailing
                    || (n_figures == spaced->n_leading && spaced->n_needed + spaced->n_trailing != spaced->n_leading)
              : n_figures >= spaced->n_leading;
  guint n_taken = !fits ? 0 : is_whole ? spaced->n_leading : spaced->n_needed;

  for (guint i = 0; i < spaced->n_leading; i++)
    g_ptr_array_add (cells, i < n_taken ? words->pdata[first + i] : (char *) "");
  if (!fits && is_loop && spaced->n_leading > 0)
    cells->pdata[2] = (char *) "?";
  if (fits && is_whole)
    add_last_cells (spaced, cells, first + n_taken);
}
