/* Written by hand and streamed, since a tree of a million rows would not fit the memory that the rest needs. */
#include "export/pfo-table-formats.h"

#include "analysis/match/pfo-matching.h"
#include "present/wording/pfo-format.h"
#include "export/pfo-run-json.h"

#define SCHEMA 1

static void
append_string (GString *text, const char *string)
{
  if (string == NULL)
    {
      g_string_append (text, "null");
      return;
    }
  g_string_append_c (text, '"');
  for (const guchar *c = (const guchar *) string; *c != '\0'; c++)
    if (*c == '"' || *c == '\\')
      g_string_append_printf (text, "\\%c", *c);
    else if (*c < ' ' || *c == 0x7f)
      g_string_append_printf (text, "\\u%04x", *c);
    else
      g_string_append_c (text, *c);
  g_string_append_c (text, '"');
}

static void
append_number (GString *text, double number)
{
  if (isfinite (number))
    pfo_append_exact_number (text, number);
  else
    g_string_append (text, "null");
}

/* Before an element or member: a comma, unless it is the first. */
static void
separate (GString *text)
{
  if (text->str[text->len - 1] != '{' && text->str[text->len - 1] != '[')
    g_string_append (text, ", ");
}

static void
append_name (GString *text, const char *name)
{
  separate (text);
  append_string (text, name);
  g_string_append (text, ": ");
}

static void
add_string (GString *text, const char *name, const char *string)
{
  append_name (text, name);
  append_string (text, string);
}

static void
add_line (GString *text, const char *name, guint line)
{
  append_name (text, name);
  append_number (text, line != 0 ? (double) line : (double) NAN);
}

static void append_node (GString *text, JsonNode *node);

static void
add_members (GString *text, JsonObject *object)
{
  g_autoptr (GList) names = json_object_get_members (object);

  for (GList *name = names; name != NULL; name = name->next)
    {
      append_name (text, name->data);
      append_node (text, json_object_get_member (object, name->data));
    }
}

/* Views make these nodes, two or three levels deep. */
static void
append_node (GString *text, JsonNode *node)
{
  if (JSON_NODE_HOLDS_OBJECT (node))
    {
      g_string_append_c (text, '{');
      add_members (text, json_node_get_object (node));
      g_string_append_c (text, '}');
    }
  else if (JSON_NODE_HOLDS_ARRAY (node))
    {
      g_string_append_c (text, '[');
      for (guint i = 0; i < json_array_get_length (json_node_get_array (node)); i++)
        {
          separate (text);
          append_node (text, json_array_get_element (json_node_get_array (node), i));
        }
      g_string_append_c (text, ']');
    }
  else if (JSON_NODE_HOLDS_NULL (node))
    g_string_append (text, "null");
  else if (json_node_get_value_type (node) == G_TYPE_STRING)
    append_string (text, json_node_get_string (node));
  else if (json_node_get_value_type (node) == G_TYPE_BOOLEAN)
    g_string_append (text, json_node_get_boolean (node) ? "true" : "false");
  else
    append_number (text, json_node_get_double (node));
}

static void
append_strings (GString *text, const GPtrArray *strings)
{
  for (guint i = 0; i < strings->len; i++)
    {
      separate (text);
      append_string (text, g_ptr_array_index (strings, i));
    }
}

static void
add_cells (GString *text, const PfoTable *table, guint32 row, const GPtrArray *columns)
{
  for (guint i = 0; i < columns->len; i++)
    {
      const PfoTableColumn *column = g_ptr_array_index (columns, i);

      if (!pfo_table_has_cell (table, row, column))
        continue;
      append_name (text, column->id);
      if (column->nodes != NULL)
        append_node (text, column->nodes[row]);
      else if (column->unit == PFO_UNIT_TEXT)
        append_string (text, column->texts[row]);
      else if (column->unit == PFO_UNIT_VERDICT)
        append_string (text, pfo_verdict_to_string ((PfoVerdict) column->numbers[row]));
      else
        append_number (text, column->numbers[row]);

      if (column->low != NULL && column->high != NULL && !isnan (column->low->numbers[row]))
        {
          g_string_append (text, ", \"interval\": [");
          append_number (text, column->low->numbers[row]);
          separate (text);
          append_number (text, column->high->numbers[row]);
          g_string_append_c (text, ']');
        }
    }
}

static gboolean
has_cells (const PfoTable *table, guint32 row, const GPtrArray *columns)
{
  for (guint i = 0; i < columns->len; i++)
    if (pfo_table_has_cell (table, row, g_ptr_array_index (columns, i)))
      return TRUE;
  return FALSE;
}

static void
add_symbols (GString *text, const PfoTable *table, const PfoRow *row)
{
  g_autoptr (GPtrArray) spellings = pfo_matching_list_spellings (table->matching, row->group);
  g_autoptr (GHashTable) seen = spellings->len > 1 ? g_hash_table_new (g_str_hash, g_str_equal) : NULL;

  g_string_append (text, ", \"symbols\": [");
  for (guint i = 0; i < spellings->len; i++)
    {
      const char *symbol = pfo_member_function (table->matching, g_ptr_array_index (spellings, i))->symbol;

      if (seen != NULL && !g_hash_table_add (seen, (gpointer) symbol))
        continue;
      separate (text);
      append_string (text, symbol);
    }
  g_string_append_c (text, ']');
}

static void
add_differing_place (GString *text, const PfoPlace *own, const PfoPlace *common)
{
  if (own->module != NULL && g_strcmp0 (own->module, common->module) != 0)
    add_string (text, "module", own->module);
  if (own->file != NULL && g_strcmp0 (own->file, common->file) != 0)
    add_string (text, "file", own->file);
  if (own->file != NULL && own->line != common->line)
    add_line (text, "line", own->line);
  if (own->file != NULL && own->last_line != common->last_line)
    add_line (text, "last_line", own->last_line);
  if (own->compile_options != NULL && g_strcmp0 (own->compile_options, common->compile_options) != 0)
    add_string (text, "compile_options", own->compile_options);
}

/* `common`, or NULL, is the place of the row's function, from which a run's own may differ. */
static void
add_by_run (GString *text, const PfoTable *table, guint32 row, const char *name, const GPtrArray *columns_by_run,
            const PfoPlace *common)
{
  append_name (text, name);
  g_string_append_c (text, '[');
  for (guint run = 0; run < table->n_runs; run++)
    {
      separate (text);
      if (!has_cells (table, row, g_ptr_array_index (columns_by_run, run)))
        {
          g_string_append (text, "null");
          continue;
        }
      g_string_append_c (text, '{');
      add_cells (text, table, row, g_ptr_array_index (columns_by_run, run));
      if (common != NULL)
        {
          PfoPlace own = pfo_matching_get_place (table->matching, table->rows[row].group, run);

          add_differing_place (text, &own, common);
        }
      g_string_append_c (text, '}');
    }
  g_string_append_c (text, ']');
}

/* The columns that JSON has, by where they go. */
typedef struct
{
  GPtrArray *of_row;
  GPtrArray *values, *changes; /* by run, a GPtrArray each */
  gboolean has_changes;
} Layout;

static void
append_row (GString *text, const PfoTable *table, guint32 index, const Layout *layout)
{
  const PfoRow *row = &table->rows[index];
  gboolean in_function = row->group != PFO_NO_ROW;
  gboolean is_function = in_function && (row->kind == PFO_ROW_FUNCTION || row->kind == PFO_ROW_FRAME);
  PfoPlace place = in_function ? pfo_matching_get_place (table->matching, row->group, PFO_NONE) : (PfoPlace){ 0 };

  g_string_append_c (text, '{');
  add_string (text, "kind", pfo_row_kind_to_string (row->kind));
  add_string (text, "name", row->name);
  if (is_function)
    add_symbols (text, table, row);
  else if (in_function)
    add_string (text, "function", table->matching->groups[row->group].name);
  add_string (text, "module", row->module);
  add_string (text, "file", row->file);
  add_line (text, "line", row->line);
  if (row->last_line != 0)
    add_line (text, "last_line", row->last_line);
  if (place.compile_options != NULL)
    add_string (text, "compile_options", place.compile_options);
  if (table->depth_base >= 0)
    g_string_append_printf (text, ", \"depth\": %d", table->depth_base + row->depth);
  add_cells (text, table, index, layout->of_row);
  add_by_run (text, table, index, "values", layout->values, is_function && table->n_runs > 1 ? &place : NULL);
  if (layout->has_changes)
    add_by_run (text, table, index, "changes", layout->changes, NULL);
  g_string_append_c (text, '}');
}

static void
append_head (GString *text, const PfoView *view)
{
  g_string_append_printf (text, "{\"schema\": %d", SCHEMA);
  add_string (text, "command", view->request->view);
  add_string (text, "headline", view->headline);
  if (view->explanation != NULL)
    add_string (text, "explanation", view->explanation);
  add_members (text, view->table->fields);
  g_string_append (text, ",\n \"warnings\": [");
  append_strings (text, view->import_warnings);
  append_strings (text, view->warnings);
  g_string_append (text, "],\n \"notes\": [");
  append_strings (text, view->notes);
  g_string_append (text, "],\n \"runs\": [");
  for (guint run = 0; run < view->table->n_runs; run++)
    {
      g_autoptr (JsonObject) common = pfo_run_to_json (view->table->matching->scope, run);

      g_string_append (text, run > 0 ? ",\n  {" : "\n  {");
      add_members (text, common);
      add_members (text, view->table->runs[run].fields);
      g_string_append_c (text, '}');
    }
  g_string_append (text, "],\n \"rows\": [");
}

void
pfo_table_write_json (PfoTableSink *sink)
{
  const PfoTable *table = sink->table;
  g_autoptr (GPtrArray) of_row = g_ptr_array_new ();
  g_autoptr (GPtrArray) values = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GPtrArray) changes = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  Layout layout = { of_row, values, changes };

  for (guint run = 0; run < table->n_runs; run++)
    {
      g_ptr_array_add (values, g_ptr_array_new ());
      g_ptr_array_add (changes, g_ptr_array_new ());
    }
  for (guint i = 0; i < table->n_columns; i++)
    {
      PfoTableColumn *column = table->columns[i];
      gboolean is_change = (column->flags & PFO_COLUMN_CHANGE) != 0;

      if (column->unit < PFO_UNIT_TEXT || (column->flags & PFO_COLUMN_SCREEN))
        continue;
      g_ptr_array_add (
          column->run == PFO_NO_RUN ? of_row : g_ptr_array_index (is_change ? changes : values, column->run), column);
      layout.has_changes |= is_change;
    }

  append_head (sink->text, sink->view);
  for (guint i = 0; i < sink->rows->len && pfo_table_sink_drain (sink); i++)
    {
      g_string_append (sink->text, i > 0 ? ",\n  " : "\n  ");
      append_row (sink->text, table, g_array_index (sink->rows, guint32, i), &layout);
    }
  g_string_append (sink->text, "]}\n");
}
