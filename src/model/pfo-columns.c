#include "model/pfo-columns.h"

static void
column_free (gpointer data)
{
  PfoColumn *column = data;

  g_free (column->title);
  g_free (column->unit);
  g_array_unref (column->numbers);
  g_clear_pointer (&column->texts, g_ptr_array_unref);
  g_free (column);
}

void
pfo_columns_init (PfoColumns *columns)
{
  *columns = (PfoColumns){ .all = g_ptr_array_new_with_free_func (column_free) };
}

void
pfo_columns_clear (PfoColumns *columns)
{
  g_clear_pointer (&columns->all, g_ptr_array_unref);
  *columns = (PfoColumns){ 0 };
}

static PfoColumn *
add_column (PfoColumns *columns, PfoRole role, PfoMerge merge)
{
  PfoColumn *column = g_new0 (PfoColumn, 1);

  column->role = role;
  column->merge = merge;
  column->numbers = g_array_new (FALSE, FALSE, sizeof (double));
  g_ptr_array_add (columns->all, column);
  return column;
}

static PfoMerge
merge_rule (PfoRole role)
{
  switch (role)
    {
    case PFO_ROLE_THREADS:
    case PFO_ROLE_MAX_THREAD_SECONDS:
    case PFO_ROLE_VECTOR_WIDTH:
      return PFO_MERGE_MAX;
    case PFO_ROLE_DEVIATION_SECONDS:
    case PFO_ROLE_VECTOR_SHARE:
    case PFO_ROLE_VECTOR_GAIN:
      return PFO_MERGE_NONE;
    default:
      return PFO_MERGE_SUM;
    }
}

PfoColumn *
pfo_columns_ensure (PfoColumns *columns, PfoRole role)
{
  g_assert (role < PFO_ROLE_OTHER);

  if (columns->by_role[role] == NULL)
    columns->by_role[role] = add_column (columns, role, merge_rule (role));
  return columns->by_role[role];
}

PfoColumn *
pfo_columns_ensure_other (PfoColumns *columns, const char *title, const char *unit, PfoMerge merge)
{
  g_autofree char *valid_title = g_utf8_make_valid (title, -1);
  g_autofree char *valid_unit = unit != NULL ? g_utf8_make_valid (unit, -1) : NULL;
  PfoColumn *column;

  for (guint i = 0; i < columns->all->len; i++)
    {
      column = g_ptr_array_index (columns->all, i);
      if (g_strcmp0 (column->title, valid_title) == 0 && g_strcmp0 (column->unit, valid_unit) == 0)
        return column;
    }
  column = add_column (columns, PFO_ROLE_OTHER, merge);
  column->title = g_steal_pointer (&valid_title);
  column->unit = g_steal_pointer (&valid_unit);
  return column;
}

void
pfo_column_set (PfoColumn *column, guint row, double value)
{
  guint filled = column->numbers->len;

  if (row == filled)
    g_array_append_val (column->numbers, value);
  else if (row > filled)
    {
      g_array_set_size (column->numbers, row + 1);
      for (guint i = filled; i < row; i++)
        g_array_index (column->numbers, double, i) = NAN;
    }
  g_array_index (column->numbers, double, row) = value;
}

void
pfo_column_add (PfoColumn *column, guint row, double value)
{
  double held = pfo_column_get (column, row);

  if (isnan (value))
    return;
  if (isnan (held))
    pfo_column_set (column, row, value);
  else if (column->merge == PFO_MERGE_SUM)
    pfo_column_set (column, row, held + value);
  else if (column->merge == PFO_MERGE_MAX)
    pfo_column_set (column, row, MAX (held, value));
  else if (held != value)
    pfo_column_set (column, row, NAN);
}

void
pfo_column_set_text (PfoColumn *column, guint row, const char *text)
{
  if (column->texts == NULL)
    column->texts = g_ptr_array_new ();
  if (row >= column->texts->len)
    g_ptr_array_set_size (column->texts, (gint) row + 1);
  column->texts->pdata[row] = (gpointer) text;
}

const char *
pfo_column_get_text (const PfoColumn *column, guint row)
{
  return column != NULL && column->texts != NULL && row < column->texts->len ? column->texts->pdata[row] : NULL;
}

void
pfo_columns_set (PfoColumns *columns, PfoRole role, guint row, double value)
{
  if (!isnan (value) || columns->by_role[role] != NULL)
    pfo_column_set (pfo_columns_ensure (columns, role), row, value);
}

void
pfo_columns_add (PfoColumns *columns, PfoRole role, guint row, double value)
{
  if (!isnan (value))
    pfo_column_add (pfo_columns_ensure (columns, role), row, value);
}
