#include "ui/table/pfo-column-layout.h"

#include "present/table/pfo-cell.h"
#include "ui/table/pfo-cell-view.h"
#include "ui/table/pfo-heading.h"
#include "ui/table/pfo-table-columns.h"

/* GTK builds 200 cells for each column, in sight or not. */
#define MAX_COLUMNS 24
#define MAX_RUNS 10
#define MIN_PAGE_LENGTH 2
#define MEASURED_ROWS 200
#define MAX_INDENTS 6
#define MAX_LINK_DIGITS 40
#define CUT_HEADING_DIGITS 9
#define HEADING_SLACK 8 /* GTK keeps a gap for the sort arrow */
#define SORT_ARROW_WIDTH 14
#define MAX_WRAPPED_ROWS 100

/* What a table can do without, the most missed first. */
typedef enum
{
  EXTRA_NONE = 0,
  EXTRA_HEADINGS = 1 << 0, /* the runs' whole names */
  EXTRA_SOURCE = 1 << 1,
  EXTRA_WHOLE_LINKS = 1 << 2,
  EXTRA_MODULE = 1 << 3,
  EXTRA_CHANGES = 1 << 4,
  EXTRA_REMARKS = 1 << 5,
  EXTRA_TOTALS = 1 << 6, /* of a single run; several get pages. They go only where nothing else is left to go */
} Extra;

/* Widths without the change. */
typedef struct
{
  int least, natural;
  int whole; /* at which a link or a module is not cut */
  int change;
  int heading; /* which may use the room of the change too */
} Size;

struct PfoColumnLayout
{
  const PfoView *view;
  PangoLayout *text, *heading;
  int digit;
  GHashTable *sizes; /* PfoTableColumn to Size */
  Extra extras;      /* for which the last fit had room */
};

static int
measure_text (PangoLayout *layout, const char *text, gboolean is_small)
{
  int width;

  pfo_cell_set_text (layout, text, is_small);
  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

static void
keep_longer (char *longest, gsize size, const char *text)
{
  if (g_utf8_strlen (text, -1) > g_utf8_strlen (longest, -1))
    g_strlcpy (longest, text, size);
}

/* Of the first rows, which hold the largest figures, and of some from all over the table. */
static void
find_longest (const PfoTable *table, const PfoTableColumn *column, PfoCell *longest, PfoCell *absent)
{
  guint step = 1;

  for (guint row = 0; row < table->n_rows; row += step)
    {
      PfoCell cell;

      pfo_table_get_cell (table, row, column, &cell);
      keep_longer ((pfo_table_has_cell (table, row, column) ? longest : absent)->text, sizeof cell.text, cell.text);
      keep_longer (longest->change, sizeof cell.change, cell.change);
      if (row == MEASURED_ROWS / 2)
        step = MAX (table->n_rows / (MEASURED_ROWS / 2), 1);
    }
}

static guint
find_depth (const PfoTable *table)
{
  guint depth = 0;

  for (guint row = 0; row < MIN (table->n_rows, MEASURED_ROWS); row++)
    depth = MAX (depth, table->rows[row].depth);
  return depth;
}

static Size
measure (PfoColumnLayout *self, const PfoTableColumn *column)
{
  const PfoTable *table = self->view->table;
  g_autofree char *title = pfo_heading_dup_text (table, column);
  int digit = self->digit;
  int heading = measure_text (self->heading, title, TRUE) + HEADING_SLACK;
  PfoCell longest = { 0 }, absent = { 0 };
  int content, least, most;
  Size size = { 0 };

  find_longest (table, column, &longest, &absent);
  if (longest.change[0] != '\0')
    size.change = measure_text (self->text, longest.change, TRUE) + digit * 2 / 3;
  content = measure_text (self->text, longest.text, column->unit == PFO_UNIT_VERDICT);
  content = MAX (content, measure_text (self->text, absent.text, TRUE)) + digit / 4;
  least = most = content;

  if (column->unit == PFO_UNIT_NAME)
    {
      content += (3 + 2 * (int) MIN (find_depth (table), MAX_INDENTS)) * digit;
      least = (pfo_table_wraps (table) ? 14 : 24) * digit;
      most = 44 * digit;
    }
  else if (column->unit == PFO_UNIT_MODULE || column->unit == PFO_UNIT_SOURCE)
    {
      /* The text with the most characters need not be the widest. */
      content += digit;
      least = (column->unit == PFO_UNIT_MODULE ? 9 : 13) * digit;
      most = 24 * digit;
    }
  else if (column->unit == PFO_UNIT_TEXT)
    {
      least = (column->run == PFO_NO_RUN ? 18 : table->n_runs > 2 ? 9 : 14) * digit;
      most = 40 * digit;
    }
  else if ((column->flags & PFO_COLUMN_BAR) && table->n_runs <= 2)
    content = most = MAX (content, 16 * digit);

  size.heading = MIN (heading, 17 * digit) + 2 * PFO_CELL_PADDING;
  size.least = MIN (content, least) + 2 * PFO_CELL_PADDING;
  size.natural = MIN (content, most) + 2 * PFO_CELL_PADDING;
  if (column->unit == PFO_UNIT_SOURCE || column->unit == PFO_UNIT_MODULE)
    size.whole = MIN (content, MAX_LINK_DIGITS * digit) + 2 * PFO_CELL_PADDING;
  return size;
}

/* The user's width is final, and includes the change. */
static Size
get_size (PfoColumnLayout *self, const PfoTableColumn *column, Extra extras)
{
  int chosen = pfo_columns_get_width (self->view, column);
  const Size *measured = g_hash_table_lookup (self->sizes, column);
  Size size = measured != NULL ? *measured : measure (self, column);
  int heading = size.heading;

  if (measured == NULL)
    g_hash_table_insert (self->sizes, (gpointer) column, g_memdup2 (&size, sizeof size));
  if (chosen > 0)
    {
      size.least = size.natural = size.whole = MAX (chosen, 3 * self->digit) - size.change;
      return size;
    }
  if (!(extras & EXTRA_CHANGES))
    size.change = MIN (size.change, 3 * self->digit / 2);
  if (column->unit == PFO_UNIT_SOURCE && (extras & EXTRA_WHOLE_LINKS))
    size.least = size.natural;
  if (!(extras & EXTRA_HEADINGS))
    heading = MIN (heading, CUT_HEADING_DIGITS * self->digit + 2 * PFO_CELL_PADDING);
  size.least = MAX (size.least, heading - size.change);
  size.natural = MAX (size.natural, size.heading + SORT_ARROW_WIDTH - size.change);
  return size;
}

static Extra
classify (const PfoColumnLayout *self, const PfoTableColumn *column)
{
  if (pfo_columns_is_required (self->view, column))
    return EXTRA_NONE;
  if (self->view->table->n_runs == 1 && g_str_equal (column->id, "total_share") && !(column->flags & PFO_COLUMN_BAR))
    return EXTRA_TOTALS;
  if (column->run != PFO_NO_RUN && column->unit != PFO_UNIT_TEXT)
    return (column->flags & PFO_COLUMN_CHANGE) ? EXTRA_CHANGES : EXTRA_NONE;
  if (column->unit == PFO_UNIT_SOURCE || column->unit == PFO_UNIT_MODULE)
    return column->unit == PFO_UNIT_SOURCE ? EXTRA_SOURCE : EXTRA_MODULE;

  /* A text that only follows the figures remarks on them. */
  if (column->run != PFO_NO_RUN && !(self->view->type->flags & PFO_VIEW_CHANGES))
    return EXTRA_NONE;
  for (guint i = self->view->table->n_columns; column->unit == PFO_UNIT_TEXT && i-- > 0;)
    if (self->view->table->columns[i] == column)
      return EXTRA_REMARKS;
    else if (pfo_table_column_is_numeric (self->view->table->columns[i])
             && !(self->view->table->columns[i]->flags & PFO_COLUMN_HIDDEN))
      break;
  return EXTRA_NONE;
}

static gboolean
is_on_page (const PfoTable *table, const PfoTableColumn *column, const PfoRunPage *page)
{
  guint run = (guint) column->run;

  return column->run == PFO_NO_RUN || table->runs[run].is_baseline
         || (run >= page->first && run < page->first + page->length);
}

static gboolean
is_placed (const PfoColumnLayout *self, const PfoTableColumn *column, const PfoRunPage *page, Extra extras)
{
  return is_on_page (self->view->table, column, page) && (classify (self, column) & ~extras) == 0;
}

static Size
add_up (PfoColumnLayout *self, const GPtrArray *columns, const PfoRunPage *page, Extra extras)
{
  Size sum = { 0 };

  for (guint i = 0; i < columns->len; i++)
    if (is_placed (self, columns->pdata[i], page, extras))
      {
        Size size = get_size (self, columns->pdata[i], extras);

        sum.least += size.least + size.change;
        sum.natural += size.natural + size.change;
      }
  return sum;
}

static guint
count_runs_to_show (const PfoTable *table, const GPtrArray *columns)
{
  g_autofree guint *n_by_run = g_new0 (guint, table->n_runs + 1);
  guint n_common = 0, widest = 1, fitting;

  if (columns->len <= MAX_COLUMNS && table->n_runs <= MAX_RUNS)
    return table->n_runs;
  for (guint i = 0; i < columns->len; i++)
    {
      const PfoTableColumn *column = columns->pdata[i];

      if (column->run == PFO_NO_RUN)
        n_common++;
      else if (++n_by_run[column->run] > widest)
        widest++;
    }
  fitting = (MAX_COLUMNS - MIN (n_common, MAX_COLUMNS)) / widest;
  return MIN (CLAMP (fitting, 2, MAX_RUNS) - 1, table->n_runs);
}

/* Runs that do not fit get pages rather than a scroll bar, which nobody would notice. */
static void
fit_page (PfoColumnLayout *self, const GPtrArray *columns, int width, PfoRunPage *page)
{
  guint n_runs = self->view->table->n_runs, first = page->first;

  for (page->length = count_runs_to_show (self->view->table, columns);; page->length--)
    {
      page->first = MIN (first, n_runs - page->length);
      if (page->length <= MIN_PAGE_LENGTH || add_up (self, columns, page, self->extras).least <= width)
        return;
    }
}

/* Unlike a change within a cell, they cannot shrink to their arrows, so they go before the links. */
static gboolean
has_change_columns (const GPtrArray *columns)
{
  for (guint i = 0; i < columns->len; i++)
    if (((const PfoTableColumn *) columns->pdata[i])->flags & PFO_COLUMN_CHANGE)
      return TRUE;
  return FALSE;
}

/* Room that is left goes to them before the names and the bars spread into it. */
static void
widen_links (PfoColumnLayout *self, GArray *placed, PfoUnit unit, int width)
{
  for (guint i = 0; i < placed->len; i++)
    width -= g_array_index (placed, PfoPlacedColumn, i).width;
  for (guint i = 0; i < placed->len && width > 0; i++)
    {
      PfoPlacedColumn *column = &g_array_index (placed, PfoPlacedColumn, i);
      int wanted =
          column->column->unit == unit ? get_size (self, column->column, self->extras).whole - column->width : 0;
      int added = CLAMP (wanted, 0, width);

      column->width += added;
      width -= added;
    }
}

gboolean
pfo_table_wraps (const PfoTable *table)
{
  for (guint32 row = 0; row < table->n_rows; row++)
    if (row == MAX_WRAPPED_ROWS || table->rows[row].kind != PFO_ROW_FACT || table->rows[row].has_children)
      return FALSE;
  return TRUE;
}

/* Texts wrap at the width that is given here, so they get the spare room before the names spread into it. */
static void
widen_texts (GArray *placed, int width)
{
  int n_texts = 0;

  for (guint i = 0; i < placed->len; i++)
    {
      width -= g_array_index (placed, PfoPlacedColumn, i).width;
      n_texts += g_array_index (placed, PfoPlacedColumn, i).column->unit == PFO_UNIT_TEXT;
    }
  for (guint i = 0; i < placed->len && width > 0 && n_texts > 0; i++)
    if (g_array_index (placed, PfoPlacedColumn, i).column->unit == PFO_UNIT_TEXT)
      g_array_index (placed, PfoPlacedColumn, i).width += width / n_texts;
}

/* A run with a longer name has a wider column, but the same figure must get the same bar. */
static void
level_bars (GArray *placed)
{
  for (guint i = 0; i < placed->len; i++)
    for (guint j = 0; j < placed->len; j++)
      {
        PfoPlacedColumn *own = &g_array_index (placed, PfoPlacedColumn, i);
        const PfoPlacedColumn *other = &g_array_index (placed, PfoPlacedColumn, j);

        if (g_str_equal (own->column->id, other->column->id))
          own->bar_inset = MAX (own->bar_inset, own->width - own->change_width - other->width + other->change_width);
      }
}

GArray *
pfo_column_layout_fit (PfoColumnLayout *self, int width, PfoRunPage *page)
{
  const PfoTable *table = self->view->table;
  g_autoptr (GPtrArray) columns = pfo_columns_list_shown (self->view);
  GArray *placed = g_array_new (FALSE, FALSE, sizeof (PfoPlacedColumn));
  double fill;
  Size sum;

  /* The changes are what a comparison is for. */
  self->extras = (self->view->type->flags & PFO_VIEW_CHANGES) ? EXTRA_CHANGES : EXTRA_NONE;
  fit_page (self, columns, width, page);
  if (add_up (self, columns, page, self->extras | EXTRA_TOTALS).least <= width)
    self->extras |= EXTRA_TOTALS;
  if (add_up (self, columns, page, self->extras | EXTRA_HEADINGS).least <= width)
    self->extras |= EXTRA_HEADINGS;
  if (has_change_columns (columns) && add_up (self, columns, page, self->extras | EXTRA_CHANGES).least <= width)
    self->extras |= EXTRA_CHANGES;
  for (guint extra = EXTRA_SOURCE; extra <= EXTRA_REMARKS && (self->extras & EXTRA_HEADINGS); extra <<= 1)
    {
      sum = add_up (self, columns, page, self->extras | extra);
      /* Modules and remarks are not worth cutting the names to the bone, unless a remark explains a change. */
      if ((extra == EXTRA_REMARKS && !(self->view->type->flags & PFO_VIEW_CHANGES) ? sum.natural
           : extra == EXTRA_MODULE                                                 ? (2 * sum.least + sum.natural) / 3
                                                                                   : sum.least)
          <= width)
        self->extras |= extra;
    }

  sum = add_up (self, columns, page, self->extras);
  fill = CLAMP ((double) (width - sum.least) / MAX (sum.natural - sum.least, 1), 0, 1);
  for (guint i = 0; i < columns->len; i++)
    if (is_placed (self, columns->pdata[i], page, self->extras))
      {
        Size size = get_size (self, columns->pdata[i], self->extras);
        PfoPlacedColumn column = { columns->pdata[i],
                                   size.least + (int) (fill * (size.natural - size.least)) + size.change, size.change,
                                   0, size.change < get_size (self, columns->pdata[i], EXTRA_CHANGES).change };

        g_array_append_val (placed, column);
      }
  widen_links (self, placed, PFO_UNIT_SOURCE, width);
  widen_links (self, placed, PFO_UNIT_MODULE, width);
  if (pfo_table_wraps (table))
    widen_texts (placed, width);
  level_bars (placed);
  return placed;
}

gboolean
pfo_column_layout_shows (const PfoColumnLayout *self, const PfoTableColumn *column)
{
  return pfo_columns_is_shown (self->view, column) && (classify (self, column) & ~self->extras) == 0;
}

PfoColumnLayout *
pfo_column_layout_new (const PfoView *view, GtkWidget *widget)
{
  PfoColumnLayout *self = g_new (PfoColumnLayout, 1);
  g_autoptr (PangoFontDescription) bold = pango_font_description_new ();

  *self = (PfoColumnLayout){ view, gtk_widget_create_pango_layout (widget, NULL),
                             .sizes = g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  self->heading = pango_layout_copy (self->text);
  pango_font_description_set_weight (bold, PANGO_WEIGHT_BOLD);
  pango_layout_set_font_description (self->heading, bold);
  self->digit = measure_text (self->text, "0", FALSE);
  return self;
}

void
pfo_column_layout_free (PfoColumnLayout *self)
{
  g_object_unref (self->text);
  g_object_unref (self->heading);
  g_hash_table_unref (self->sizes);
  g_free (self);
}
