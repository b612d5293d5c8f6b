#include "present/table/pfo-arrange.h"

#include "analysis/match/pfo-matching.h"
#include "base/pfo-sort.h"
#include "present/table/pfo-cell.h"

#define NAMES_AHEAD 16

typedef enum
{
  HIT = 1 << 0,
  ABOVE_HIT = 1 << 1,
  BELOW_HIT = 1 << 2,
} Mark;

typedef struct
{
  char *text; /* case-folded */
  gsize length;
  gboolean is_ascii;
  char initials[3]; /* its first letter in both cases */
} Needle;

static gboolean
contains (const char *text, const Needle *needle)
{
  g_autofree char *folded = NULL;

  if (text == NULL)
    return FALSE;
  if (!needle->is_ascii)
    return strstr (folded = g_utf8_casefold (text, -1), needle->text) != NULL;
  for (; (text = strpbrk (text, needle->initials)) != NULL; text++)
    if (g_ascii_strncasecmp (text, needle->text, needle->length) == 0)
      return TRUE;
  return FALSE;
}

static gboolean
is_hit (const PfoTable *table, const PfoRow *row, const Needle *needle)
{
  const char *seen = row->name;

  if (contains (row->name, needle) || contains (row->module, needle) || contains (row->file, needle))
    return TRUE;
  if (row->group == PFO_NO_ROW || row->is_plain || row->kind == PFO_ROW_MEMBER)
    return FALSE;
  for (guint i = 0; i < table->matching->groups[row->group].n_members; i++)
    {
      const PfoMember *member = pfo_matching_member (table->matching, row->group, i);
      const char *symbol = pfo_member_function (table->matching, member)->symbol;

      if (symbol != seen && contains (symbol, needle))
        return TRUE;
      seen = symbol;
    }
  return table->matching->groups[row->group].name != row->name
         && contains (table->matching->groups[row->group].name, needle);
}

static gboolean
mark_hits (const PfoTable *table, const char *search, guint8 *marks, const PfoJob *job, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (search, -1);
  g_autofree char *folded = g_utf8_casefold (valid, -1);
  const Needle needle = {
    folded, strlen (folded), g_str_is_ascii (folded), { folded[0], g_ascii_toupper (folded[0]) }
  };

  for (guint32 row = 0; row < table->n_rows; row++)
    {
      guint32 parent = table->rows[row].parent;

      if (!pfo_job_step (job, row, error))
        return FALSE;
      __builtin_prefetch (table->rows[MIN (row + NAMES_AHEAD, table->n_rows - 1)].name);
      if (parent != PFO_NO_ROW && (marks[parent] & (HIT | BELOW_HIT)))
        marks[row] |= BELOW_HIT;
      /* The loops of a function would all match by its name, and unfold it for nothing. */
      if (table->rows[row].kind != PFO_ROW_FRAME && (marks[row] & BELOW_HIT))
        continue;
      if (!is_hit (table, &table->rows[row], &needle))
        continue;
      marks[row] |= HIT;
      for (; parent != PFO_NO_ROW && !(marks[parent] & ABOVE_HIT); parent = table->rows[parent].parent)
        marks[parent] |= ABOVE_HIT;
    }
  return TRUE;
}

static const char *
sort_text (const PfoRow *row, guint32 index, const PfoTableColumn *column)
{
  const char *path = column->unit == PFO_UNIT_MODULE ? row->module : row->file;

  if (column->unit == PFO_UNIT_NAME)
    return row->name;
  if (column->unit == PFO_UNIT_TEXT)
    return column->texts[index];
  return pfo_base_name (path);
}

static void
sort_rows (const PfoTable *table, const PfoArrangement *arrangement, GArray *rows)
{
  const PfoTableColumn *column = arrangement->sort;
  g_autofree PfoSortItem *items = g_new (PfoSortItem, rows->len);
  g_autofree const char **texts = column->numbers == NULL ? g_new (const char *, table->n_rows) : NULL;
  guint n_present = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      guint32 row = g_array_index (rows, guint32, i);
      const PfoRow *r = &table->rows[row];

      items[i].index = row;
      if (r->kind == PFO_ROW_UNLISTED)
        items[i].key = PFO_SORT_ABSENT + 1;
      else if (!pfo_table_has_cell (table, row, column))
        items[i].key = PFO_SORT_ABSENT;
      else if (texts == NULL)
        items[i].key = pfo_sort_key (column->numbers[row], arrangement->ascending);
      else
        {
          items[i].key = column->unit == PFO_UNIT_SOURCE ? r->line : 0;
          texts[row] = sort_text (r, row, column);
          n_present++;
        }
    }
  pfo_sort_items (items, rows->len);
  if (n_present > 0)
    pfo_sort_items_by_text (items, n_present, texts, arrangement->ascending);
  for (guint i = 0; i < rows->len; i++)
    g_array_index (rows, guint32, i) = items[i].index;
}

/* Puts each row after its parent, and keeps the order among siblings. */
static void
nest_rows (const PfoTable *table, GArray *rows)
{
  g_autofree guint32 *first_child = g_new (guint32, table->n_rows);
  g_autofree guint32 *next_sibling = g_new (guint32, table->n_rows);
  guint32 row = PFO_NO_ROW;

  memset (first_child, 0xff, table->n_rows * sizeof *first_child);
  for (guint i = rows->len; i-- > 0;)
    {
      guint32 child = g_array_index (rows, guint32, i), parent = table->rows[child].parent;
      guint32 *head = parent == PFO_NO_ROW ? &row : &first_child[parent];

      next_sibling[child] = *head;
      *head = child;
    }
  for (guint i = 0; row != PFO_NO_ROW; i++)
    {
      g_array_index (rows, guint32, i) = row;
      if (first_child[row] != PFO_NO_ROW)
        {
          row = first_child[row];
          continue;
        }
      while (next_sibling[row] == PFO_NO_ROW && table->rows[row].parent != PFO_NO_ROW)
        row = table->rows[row].parent;
      row = next_sibling[row];
    }
}

GArray *
pfo_table_arrange (const PfoTable *table, const PfoArrangement *arrangement, const PfoJob *job, GError **error)
{
  g_autoptr (GArray) rows = g_array_sized_new (FALSE, FALSE, sizeof (guint32), table->n_rows);
  g_autofree guint8 *shown = g_new0 (guint8, table->n_rows);
  g_autofree guint8 *marks = NULL;
  gboolean nested = FALSE;
  guint n_shown = 0;

  if (arrangement->search != NULL && arrangement->search[0] != '\0' && table->n_rows > 0)
    {
      marks = g_new0 (guint8, table->n_rows);
      if (!mark_hits (table, arrangement->search, marks, job, error))
        return NULL;
    }

  g_array_set_size (rows, table->n_rows);
  for (guint32 row = 0; row < table->n_rows; row++)
    {
      guint32 parent = table->rows[row].parent;
      gboolean unfolded =
          parent == PFO_NO_ROW
          || (shown[parent] && (arrangement->open != NULL ? arrangement->open[parent] : arrangement->open_all));

      shown[row] = marks == NULL ? unfolded : (marks[row] & (HIT | ABOVE_HIT)) || (marks[row] != 0 && unfolded);
      if (shown[row])
        {
          g_array_index (rows, guint32, n_shown++) = row;
          nested |= parent != PFO_NO_ROW;
        }
    }
  g_array_set_size (rows, n_shown);

  if (arrangement->sort != NULL)
    {
      sort_rows (table, arrangement, rows);
      if (nested)
        nest_rows (table, rows);
    }
  return pfo_job_check (job, error) ? g_steal_pointer (&rows) : NULL;
}
