#include "import/maqao/pfo-maqao-page.h"

#include "import/maqao/pfo-maqao-facts.h"
#include "import/maqao/pfo-maqao-groups.h"
#include "import/maqao/pfo-maqao-headings.h"
#include "import/maqao/pfo-maqao-nest.h"
#include "import/pfo-cells.h"
#include "import/pfo-scan.h"

#include <glib/gi18n.h>
#include <string.h>

#define FIRST_FIGURE 2 /* after Name and Module */
#define MAX_CELLS PFO_LIMIT_RUNS
#define DEFAULT_THRESHOLD 0.01

typedef enum
{
  BEFORE_TABLE,
  AFTER_HEADINGS,
  IN_TABLE,
  AFTER_TABLE,
} State;

struct PfoMaqaoPage
{
  PfoMaqaoSheet *sheet;
  PfoMaqaoGroups *groups;
  State state;
  GPtrArray *headings;     /* owned by the sheet */
  GPtrArray *descriptions; /* a run's name, then its description */
  const char *table;
  guint *costs;   /* by run: the column that every row must fill */
  guint function; /* the row of the last one */
  guint depth;    /* of the last row */
  gboolean is_compare, has_tree, is_cut_off, is_too_wide;
};

PfoMaqaoPage *
pfo_maqao_page_new (void)
{
  PfoMaqaoPage *page = g_new0 (PfoMaqaoPage, 1);

  page->sheet = pfo_maqao_sheet_new ();
  page->groups = pfo_maqao_groups_new (page->sheet);
  page->headings = g_ptr_array_new ();
  page->descriptions = g_ptr_array_new_with_free_func (g_free);
  page->function = PFO_NONE;
  return page;
}

void
pfo_maqao_page_free (PfoMaqaoPage *page)
{
  pfo_maqao_groups_free (page->groups);
  g_clear_pointer (&page->sheet, pfo_maqao_sheet_free);
  g_ptr_array_unref (page->headings);
  g_ptr_array_unref (page->descriptions);
  g_free (page->costs);
  g_free (page);
}

static gboolean
is_heading_row (const GPtrArray *cells)
{
  return g_str_equal (pfo_cells_get (cells, 0), "Name") && g_str_equal (pfo_cells_get (cells, 1), "Module");
}

static void
read_prose (PfoMaqaoSheet *sheet, const char *text)
{
  const char *mark;

  if (g_str_has_prefix (text, "OV - ") && (mark = g_strrstr (text + strlen ("OV - "), " - ")) != NULL)
    sheet->application = g_string_chunk_insert_len (sheet->strings, text + 5, mark - text - 5);

  /* The column chooser tells the version even where the columns are hidden. */
  if (strstr (text, "Coverage Excluding Loops") != NULL || strstr (text, "Exclusive Coverage") != NULL)
    sheet->loops_are_inclusive = TRUE;

  /* … object_coverage_threshold (0.01%). It represents … */
  if ((mark = strstr (text, "%). It represents")) != NULL && (mark = memrchr (text, '(', mark - text)) != NULL)
    {
      double threshold;

      mark++;
      if (pfo_scan_decimal (&mark, &threshold) && threshold >= 0 && threshold <= 100)
        sheet->threshold = threshold;
    }
}

static void
read_preamble (PfoMaqaoPage *page, const PfoMaqaoLine *line)
{
  const GPtrArray *cells = line->cells;
  const char *first = pfo_cells_get (cells, 0);

  if (is_heading_row (cells))
    {
      page->is_too_wide = cells->len > MAX_CELLS;
      for (guint i = 0; i < MIN (cells->len, MAX_CELLS); i++)
        g_ptr_array_add (page->headings, (gpointer) pfo_maqao_sheet_keep (page->sheet, cells->pdata[i]));
      page->table = pfo_maqao_sheet_keep (page->sheet, line->table);
      page->state = AFTER_HEADINGS;
      return;
    }
  if (g_str_has_prefix (first, "Run ") && strchr (pfo_cells_get (cells, 1), ':') != NULL
      && page->descriptions->len < MAX_CELLS)
    {
      g_ptr_array_add (page->descriptions, g_strdup (first + strlen ("Run ")));
      g_ptr_array_add (page->descriptions, g_strdup (cells->pdata[1]));
    }
  read_prose (page->sheet, first);
  pfo_maqao_groups_add_row (page->groups, cells);
}

static GPtrArray *
filled_cells (const GPtrArray *cells)
{
  GPtrArray *filled = g_ptr_array_new ();

  for (guint i = is_heading_row (cells) ? FIRST_FIGURE : 0; i < cells->len; i++)
    if (*pfo_cells_get (cells, i) != '\0')
      g_ptr_array_add (filled, cells->pdata[i]);
  return filled;
}

/* Takes off `○`, `►` and `+`, or `▼` and `–`. A browser copies no `+`, and no rows under a `►`. */
static gboolean
cut_marks (char **name, PfoMaqaoFold *fold)
{
  const char *suffix = g_str_has_prefix (*name, "►") ? "+" : "–";

  *fold = g_str_has_prefix (*name, "▼")   ? PFO_MAQAO_OPEN
          : g_str_has_prefix (*name, "►") ? PFO_MAQAO_FOLDED
                                          : PFO_MAQAO_LEAF;
  if (*fold == PFO_MAQAO_LEAF && !g_str_has_prefix (*name, "○"))
    return FALSE;
  *name += strlen ("○");
  if (*fold != PFO_MAQAO_LEAF && g_str_has_suffix (*name, suffix))
    {
      (*name)[strlen (*name) - strlen (suffix)] = '\0';
      *fold = PFO_MAQAO_OPEN;
    }
  *name = pfo_trim (*name);
  return TRUE;
}

/* Compare Functions has a second row of headings: the run names, once under each metric. */
static gboolean
read_run_names (PfoMaqaoPage *page, const GPtrArray *cells)
{
  g_autoptr (GPtrArray) metrics = filled_cells (page->headings);
  g_autoptr (GPtrArray) names = filled_cells (cells);
  guint n_runs = metrics->len > 0 ? names->len / metrics->len : 0;
  double number;

  if (n_runs == 0 || names->len != n_runs * metrics->len || names->len > MAX_CELLS
      || (metrics->len == 1 && !is_heading_row (cells) && pfo_parse_decimal (names->pdata[n_runs - 1], &number)))
    return FALSE;
  for (guint i = n_runs; i < names->len; i++)
    if (!g_str_equal (names->pdata[i], names->pdata[i - n_runs]))
      return FALSE;
  for (guint i = 0; i < n_runs; i++)
    {
      /* Two experiments can have one name. */
      g_autofree char *numbered = g_strdup_printf ("%s (%u)", (const char *) names->pdata[i], i + 1);

      if (pfo_maqao_sheet_ensure_run (page->sheet, names->pdata[i]) != i
          && pfo_maqao_sheet_ensure_run (page->sheet, numbered) != i)
        return FALSE;
    }
  for (guint i = 0; i < names->len; i++)
    {
      PfoMaqaoColumn column = pfo_maqao_describe_heading (page->sheet, metrics->pdata[i / n_runs], i % n_runs);

      g_array_append_val (page->sheet->columns, column);
    }
  return TRUE;
}

static void
start_table (PfoMaqaoPage *page, const GPtrArray *second_row)
{
  PfoMaqaoSheet *sheet = page->sheet;

  page->is_compare = read_run_names (page, second_row);
  if (!page->is_compare)
    pfo_maqao_add_headings (sheet, page->headings, FIRST_FIGURE);
  page->costs = g_new (guint, sheet->runs->len);
  for (guint run = 0; run < sheet->runs->len; run++)
    if ((page->costs[run] = pfo_maqao_sheet_find_column (sheet, PFO_ROLE_SHARE, run)) == PFO_NONE)
      page->costs[run] = pfo_maqao_sheet_find_column (sheet, PFO_ROLE_SECONDS, run);
  page->state = IN_TABLE;
}

static gboolean
has_costs (const PfoMaqaoPage *page, const GPtrArray *cells, gboolean is_loop)
{
  for (guint run = 0; run < page->sheet->runs->len; run++)
    {
      const char *text = page->costs[run] != PFO_NONE ? pfo_cells_get (cells, FIRST_FIGURE + page->costs[run]) : "";
      double value;

      if (pfo_parse_decimal (text, &value) ? value < 0 : !g_str_equal (text, "NA") && !(is_loop && *text == '\0'))
        return FALSE;
    }
  return cells->len > FIRST_FIGURE;
}

/* `Loop 18 - solver.c:27-56 - app [...]`, or on a stability page `loop 18`. */
static const char *
scan_loop_id (const char *name, guint64 *id)
{
  if (!pfo_scan_literal (&name, "Loop ") && !pfo_scan_literal (&name, "loop "))
    return NULL;
  return pfo_scan_u64 (&name, id) && *id <= G_MAXINT && (*name == '\0' || pfo_scan_literal (&name, " -")) ? name : NULL;
}

static guint
find_parent (PfoMaqaoPage *page, guint depth)
{
  guint parent = page->sheet->rows->len - 1;

  page->has_tree |= depth >= 2;
  for (; page->depth >= MAX (depth, 2); page->depth--)
    parent = pfo_maqao_row (page->sheet, parent)->parent;
  page->depth++;
  return parent;
}

static gboolean
read_row (PfoMaqaoPage *page, const PfoMaqaoLine *line)
{
  PfoMaqaoSheet *sheet = page->sheet;
  g_autofree char *first = g_strdup (pfo_cells_get (line->cells, 0));
  char *name = first;
  PfoMaqaoFold fold;
  gboolean is_marked = cut_marks (&name, &fold);
  guint64 id = 0;
  const char *source = scan_loop_id (name, &id);

  if (*name == '\0' || !has_costs (page, line->cells, source != NULL))
    {
      /* The loops of a lost function belong to no other. */
      if (is_marked && source == NULL && line->cells->len > 1)
        page->function = PFO_NONE;
      return is_marked ? line->cells->len < 2 && fold == PFO_MAQAO_OPEN
                       : line->cells->len <= FIRST_FIGURE + sheet->runs->len;
    }
  if (source != NULL && page->function == PFO_NONE)
    return FALSE;

  guint parent = source != NULL ? find_parent (page, line->depth) : PFO_NONE;
  PfoMaqaoRow *row = pfo_maqao_sheet_add_row (sheet, line->cells, FIRST_FIGURE);

  row->fold = fold;
  row->exact_share = line->exact_share;
  row->is_loop = source != NULL;
  if (row->is_loop)
    {
      row->id = (gint64) id;
      row->parent = parent;
      row->module = pfo_maqao_row (sheet, page->function)->module;
      row->source = pfo_maqao_sheet_parse_ranges (sheet, source, NULL);
      return TRUE;
    }
  row->name = pfo_maqao_sheet_keep (sheet, name);
  row->module = pfo_maqao_sheet_keep (sheet, line->cells->pdata[1]);
  page->function = sheet->rows->len - 1;
  page->depth = 1;
  return TRUE;
}

gboolean
pfo_maqao_page_add_line (PfoMaqaoPage *page, const PfoMaqaoLine *line)
{
  if (page->state != BEFORE_TABLE && g_strcmp0 (line->table, page->table) != 0)
    page->state = AFTER_TABLE;
  switch (page->state)
    {
    case BEFORE_TABLE:
      read_preamble (page, line);
      return TRUE;
    case AFTER_HEADINGS:
      start_table (page, line->cells);
      return page->is_compare || read_row (page, line);
    case IN_TABLE:
      return read_row (page, line);
    default:
      read_prose (page->sheet, pfo_cells_get (line->cells, 0));
      return TRUE;
    }
}

void
pfo_maqao_page_cut_off (PfoMaqaoPage *page, const PfoMaqaoLine *last)
{
  const GArray *columns = page->sheet->columns;
  guint n_needed = columns->len;

  /* A whole row may lack its last text cells, and a browser's copy ends without a line end. */
  while (n_needed > 0 && g_array_index (columns, PfoMaqaoColumn, n_needed - 1).role == PFO_ROLE_OTHER)
    n_needed--;
  if (page->state == IN_TABLE && last->cells->len > 1 && last->cells->len < FIRST_FIGURE + n_needed)
    page->is_cut_off = TRUE;
  else
    pfo_maqao_page_add_line (page, last);
}

static gboolean
check_table (const PfoMaqaoPage *page, GError **error)
{
  if (page->is_too_wide)
    g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("The table has more than the limit of %d columns"), MAX_CELLS);
  else if (page->state == BEFORE_TABLE && !pfo_maqao_groups_is_empty (page->groups))
    g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED,
                         _ ("This MAQAO comparison ends before the table that names its functions (“Old Layout”)"));
  else if (page->state == BEFORE_TABLE)
    g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED,
                         _ ("This MAQAO page has no table of functions. Open the report’s Functions page "
                            "(fcts_and_loops.html) or its whole folder"));
  else
    return TRUE;
  return FALSE;
}

gboolean
pfo_maqao_page_has_functions (const PfoMaqaoPage *page)
{
  return page->state != BEFORE_TABLE || !pfo_maqao_groups_is_empty (page->groups);
}

PfoMaqaoSheet *
pfo_maqao_page_finish (PfoMaqaoPage *page, PfoReport *report, GError **error)
{
  PfoMaqaoSheet *sheet = page->sheet;

  if (!check_table (page, error))
    return NULL;
  for (guint i = 0; i + 1 < page->descriptions->len; i += 2)
    pfo_maqao_read_description (sheet, page->descriptions->pdata[i], page->descriptions->pdata[i + 1]);
  if (!page->has_tree)
    pfo_maqao_recover_nests (sheet);
  if (isnan (sheet->threshold) && !page->is_compare)
    sheet->threshold = DEFAULT_THRESHOLD;

  guint n_missing = pfo_maqao_groups_join (page->groups);

  if (page->is_cut_off)
    {
      sheet->threshold = NAN;
      pfo_report_warn (report, _ ("The table is cut off; the rows before the cut are shown."));
    }
  else if (n_missing > 0)
    pfo_report_warn (report,
                     ngettext ("%u entry of the source groups has no row in the table, which may be cut off.",
                               "%u entries of the source groups have no row in the table, which may be cut off.",
                               n_missing),
                     n_missing);
  return g_steal_pointer (&page->sheet);
}
