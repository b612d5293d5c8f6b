#include "present/table/pfo-table.h"

#include <glib/gi18n.h>

#include "analysis/match/pfo-matching.h"
#include "base/pfo-memory.h"
#include "base/pfo-sort.h"

typedef struct
{
  gpointer data;
  GDestroyNotify destroy;
} Kept;

typedef struct
{
  PfoTable table;
  guint row_capacity;
  GStringChunk *strings;
  GArray *kept;
} Table;

PfoTable *
pfo_table_new (guint n_runs)
{
  Table *self = g_new0 (Table, 1);

  self->strings = g_string_chunk_new (4096);
  self->kept = g_array_new (FALSE, FALSE, sizeof (Kept));
  self->table.n_runs = n_runs;
  self->table.runs = g_new0 (PfoTableRun, n_runs);
  self->table.fields = json_object_new ();
  self->table.depth_base = -1;
  for (guint i = 0; i < n_runs; i++)
    self->table.runs[i] = (PfoTableRun){ .name = "", .index = i, .threshold = NAN, .fields = json_object_new () };
  return &self->table;
}

static void
column_free (PfoTableColumn *column)
{
  g_free (column->numbers);
  g_free (column->texts);
  g_free (column);
}

void
pfo_table_free (PfoTable *table)
{
  Table *self = (Table *) table;

  for (guint i = 0; i < table->n_columns; i++)
    column_free (table->columns[i]);
  for (guint i = 0; i < table->n_runs; i++)
    {
      g_free (table->runs[i].change);
      json_object_unref (table->runs[i].fields);
    }
  for (guint i = 0; i < self->kept->len; i++)
    g_array_index (self->kept, Kept, i).destroy (g_array_index (self->kept, Kept, i).data);
  g_array_unref (self->kept);
  g_string_chunk_free (self->strings);
  g_clear_pointer (&table->matching, pfo_matching_unref);
  json_object_unref (table->fields);
  g_free (table->columns);
  g_free (table->rows);
  g_free (table->runs);
  g_free (self);
}

void
pfo_table_set_matching (PfoTable *table, PfoMatching *matching)
{
  g_return_if_fail (table->matching == NULL);
  table->matching = pfo_matching_ref (matching);
}

void
pfo_table_keep (PfoTable *table, gpointer data, GDestroyNotify destroy)
{
  g_array_append_vals (((Table *) table)->kept, &(Kept){ data, destroy }, 1);
}

const char *
pfo_table_intern (PfoTable *table, const char *text)
{
  return text != NULL ? g_string_chunk_insert (((Table *) table)->strings, text) : NULL;
}

const char *
pfo_table_intern_key (PfoTable *table, const PfoRowKey *key)
{
  g_autofree char *text = pfo_row_key_to_string (key);

  return pfo_table_intern (table, text);
}

const char *
pfo_table_printf (PfoTable *table, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return pfo_table_intern (table, text);
}

void
pfo_table_reserve (PfoTable *table, guint n_rows)
{
  Table *self = (Table *) table;

  if (n_rows <= self->row_capacity)
    return;
  table->rows = table->rows != NULL ? g_renew (PfoRow, table->rows, n_rows) : pfo_new_dense (PfoRow, n_rows);
  self->row_capacity = n_rows;
}

PfoRow *
pfo_table_add_row (PfoTable *table, PfoRowKind kind, guint32 parent, const char *name)
{
  Table *self = (Table *) table;
  PfoRow *row;

  g_assert (table->n_columns == 0);
  if (table->n_rows == self->row_capacity)
    pfo_table_reserve (table, MAX (64, self->row_capacity * 2));
  row = &table->rows[table->n_rows++];
  *row = (PfoRow){ .name = name, .kind = kind, .parent = parent, .group = PFO_NO_ROW };
  if (parent != PFO_NO_ROW)
    {
      row->depth = table->rows[parent].depth + 1;
      table->rows[parent].has_children = TRUE;
    }
  return row;
}

void
pfo_table_set_row_group (const PfoTable *table, PfoRow *row, guint32 group)
{
  PfoPlace place = pfo_matching_get_place (table->matching, group, PFO_NONE);

  row->name = table->matching->groups[group].name;
  row->group = group;
  row->is_plain =
      row->kind != PFO_ROW_LOOP && !table->matching->groups[group].is_merged
      && row->name == pfo_member_function (table->matching, pfo_matching_member (table->matching, group, 0))->symbol;
  row->module = place.module;
  row->file = place.file;
  row->line = place.line;
  row->last_line = place.last_line;
}

PfoRow *
pfo_table_add_group_row (PfoTable *table, PfoRowKind kind, guint32 parent, guint32 group)
{
  PfoRow *row = pfo_table_add_row (table, kind, parent, NULL);

  pfo_table_set_row_group (table, row, group);
  return row;
}

PfoTableColumn *
pfo_table_add_column (PfoTable *table, const char *id, const char *title, int run, PfoUnit unit, PfoColumnFlags flags)
{
  PfoTableColumn *column = g_new0 (PfoTableColumn, 1);

  column->id = pfo_table_intern (table, id);
  column->key = run == PFO_NO_RUN ? column->id : pfo_table_printf (table, "%s:%s", id, table->runs[run].name);
  column->title = pfo_table_intern (table, title);
  column->run = run;
  column->unit = unit;
  column->flags = flags;
  column->step = table->time_step;
  column->order = table->n_columns;
  if (unit == PFO_UNIT_TEXT)
    column->texts = g_new0 (const char *, MAX (table->n_rows, 1));
  else if (unit > PFO_UNIT_TEXT)
    column->numbers = pfo_absent_new (table->n_rows);

  table->columns = g_renew (PfoTableColumn *, table->columns, table->n_columns + 1);
  table->columns[table->n_columns++] = column;
  return column;
}

void
pfo_table_show_column (PfoTable *table, const char *id, int run)
{
  PfoTableColumn *column = (PfoTableColumn *) pfo_table_find_column (table, id, run);

  if (column != NULL)
    column->flags &= ~PFO_COLUMN_HIDDEN;
}

void
pfo_table_move_column (PfoTable *table, const char *id, int run, guint place)
{
  PfoTableColumn *column = (PfoTableColumn *) pfo_table_find_column (table, id, run);
  guint at = 0;

  if (column == NULL)
    return;
  while (table->columns[at] != column)
    at++;
  for (; at < MIN (place, table->n_columns - 1); at++)
    table->columns[at] = table->columns[at + 1];
  for (; at > place; at--)
    table->columns[at] = table->columns[at - 1];
  table->columns[at] = column;
}

gboolean
pfo_table_has_cell (const PfoTable *table, guint32 row, const PfoTableColumn *column)
{
  switch (column->unit)
    {
    case PFO_UNIT_NAME:
      return TRUE;
    case PFO_UNIT_MODULE:
      return table->rows[row].module != NULL;
    case PFO_UNIT_SOURCE:
      return table->rows[row].file != NULL;
    case PFO_UNIT_TEXT:
      return column->texts[row] != NULL;
    default:
      return !isnan (column->numbers[row]);
    }
}

static gboolean
is_empty (const PfoTable *table, const PfoTableColumn *column)
{
  for (guint row = 0; row < table->n_rows; row++)
    if (pfo_table_has_cell (table, row, column))
      return FALSE;
  return column->unit != PFO_UNIT_NAME;
}

static void
drop_empty_columns (PfoTable *table)
{
  g_autoptr (GHashTable) referenced = g_hash_table_new (NULL, NULL);
  guint n_kept = 0;

  for (guint i = 0; i < table->n_columns; i++)
    {
      const PfoTableColumn *column = table->columns[i];
      const PfoTableColumn *others[] = { column->change, column->verdict, column->low, column->high };

      for (guint j = 0; j < G_N_ELEMENTS (others); j++)
        g_hash_table_add (referenced, (gpointer) others[j]);
    }
  for (guint i = 0; i < table->n_columns; i++)
    {
      PfoTableColumn *column = table->columns[i];
      gboolean says_absent = (column->flags & (PFO_COLUMN_COST | PFO_COLUMN_HIDDEN)) == PFO_COLUMN_COST;

      if (says_absent || g_hash_table_contains (referenced, column) || !is_empty (table, column))
        table->columns[n_kept++] = column;
      else
        column_free (column);
    }
  table->n_columns = n_kept;
}

/* The columns of one figure share a scale, so that their bars and decimals can be compared across runs. */
static void
set_scales (PfoTable *table)
{
  g_autoptr (GHashTable) largest_by_id = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);

  for (guint i = 0; i < table->n_columns; i++)
    {
      const PfoTableColumn *column = table->columns[i];
      double *largest = g_hash_table_lookup (largest_by_id, column->id);

      if (largest == NULL)
        g_hash_table_insert (largest_by_id, (gpointer) column->id, largest = g_new0 (double, 1));
      for (guint row = 0; column->numbers != NULL && row < table->n_rows; row++)
        if (fabs (column->numbers[row]) > *largest
            && (column->unit != PFO_UNIT_PERCENT || table->rows[row].kind != PFO_ROW_UNLISTED))
          *largest = fabs (column->numbers[row]);
    }
  for (guint i = 0; i < table->n_columns; i++)
    if (table->columns[i]->scale == 0)
      table->columns[i]->scale = *(double *) g_hash_table_lookup (largest_by_id, table->columns[i]->id);
}

void
pfo_table_finish (PfoTable *table)
{
  drop_empty_columns (table);
  set_scales (table);
}

const PfoTableColumn *
pfo_table_find_column (const PfoTable *table, const char *id, int run)
{
  for (guint i = 0; i < table->n_columns; i++)
    if (table->columns[i]->run == run && g_str_equal (table->columns[i]->id, id))
      return table->columns[i];
  return NULL;
}

const PfoTableColumn *
pfo_table_find_column_by_key (const PfoTable *table, const char *key)
{
  for (guint i = 0; key != NULL && i < table->n_columns; i++)
    if (g_str_equal (table->columns[i]->key, key))
      return table->columns[i];
  return NULL;
}

char *
pfo_table_dup_heading (const PfoTable *table, const PfoTableColumn *column)
{
  if (column->run != PFO_NO_RUN && column->title[0] == '\0')
    return g_strdup (table->runs[column->run].name);
  if (column->run == PFO_NO_RUN || table->n_runs == 1)
    return g_strdup (column->title);
  /* Translators: a column's heading: the name of a run, then that of a figure. */
  return g_strdup_printf (C_ ("heading", "%s: %s"), table->runs[column->run].name, column->title);
}

char *
pfo_table_dup_key (const PfoTable *table, guint32 row)
{
  const PfoRow *r = &table->rows[row];

  if (r->key != NULL)
    return g_strdup (r->key);
  if (r->group != PFO_NO_ROW)
    return pfo_matching_dup_key (table->matching, r->group);
  return pfo_row_key_dup (r->kind, r->name);
}

guint32
pfo_table_find_key (const PfoTable *table, const char *key)
{
  g_auto (PfoRowKey) parsed = pfo_row_key_parse (key);
  g_autofree char *current = pfo_row_key_dup_current (key);
  guint32 group, in_function = PFO_NO_ROW;

  if (key == NULL)
    return PFO_NO_ROW;
  group = table->matching != NULL ? pfo_matching_find_key (table->matching, key) : PFO_NONE;
  for (guint32 row = 0; row < table->n_rows; row++)
    {
      const PfoRow *r = &table->rows[row];

      if (r->key != NULL && g_str_equal (r->key, current))
        return row;
      if (r->key == NULL && r->group == PFO_NO_ROW && r->kind == parsed.kind && g_str_equal (r->name, parsed.name))
        return row;
      if (group != PFO_NONE && r->group == group && in_function == PFO_NO_ROW)
        in_function = row;
    }
  return in_function;
}
