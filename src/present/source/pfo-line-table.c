#include "present/source/pfo-line-table.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-cost-charts.h"
#include "present/table/pfo-cell.h"

/* The first run that has the line. */
static guint
find_first (const PfoLinePlace *places, guint n_runs)
{
  guint run = 0;

  while (run + 1 < n_runs && places[run].line == 0)
    run++;
  return run;
}

PfoRowKey
pfo_line_get_key (const PfoMatching *matching, guint32 group, guint run, const PfoLinePlace *place)
{
  PfoRowKey key = pfo_matching_get_key (matching, group);

  key.kind = PFO_ROW_LINE;
  key.part.name = place->source != NULL ? pfo_base_name (place->source->file) : "";
  key.part.place = place->line;
  key.part.version = place->line > 0 && run > 0 ? run + 1 : 0;
  return key;
}

PfoRow *
pfo_line_table_add_line (PfoViewBuilder *builder, const PfoLineCosts *costs, guint32 group, PfoLineId id)
{
  PfoTable *table = builder->table;
  g_autofree PfoLinePlace *places = g_new (PfoLinePlace, table->n_runs);
  PfoRow *row = pfo_table_add_group_row (table, PFO_ROW_LINE, PFO_NO_ROW, group);
  PfoRowKey key;
  guint run;

  pfo_line_matching_locate (costs->lines, id, places);
  run = find_first (places, table->n_runs);
  row->file = places[run].source != NULL ? places[run].source->file : NULL;
  row->line = places[run].line;
  row->last_line = 0;
  key = pfo_line_get_key (builder->matching, group, run, &places[run]);
  row->key = pfo_table_intern_key (table, &key);
  if (row->line > 0)
    row->name = pfo_table_printf (table, "%s:%u", key.part.name, row->line);
  else
    {
      g_autofree char *name = pfo_name_dup_short (row->name);

      /* Translators: a function, where a table would have a file and a line. */
      row->name = pfo_table_printf (table, _ ("%s (no line)"), name);
    }
  return row;
}

static PfoLineId
find_loop (const PfoLineCosts *costs, guint32 group, const PfoRowKey *key)
{
  const PfoScope *scope = costs->matching->scope;

  for (guint repeat = 0; repeat < scope->n_repeats; repeat++)
    for (PfoId id = 0; id < scope->repeats[repeat].data->loops->len; id++)
      {
        const PfoLoop *loop = pfo_run_loop (scope->repeats[repeat].data, id);

        if (costs->matching->group_of[repeat][loop->function] == group && loop->line == key->part.place
            && g_strcmp0 (loop->name, key->part.name) == 0)
          return pfo_line_matching_identify (costs->lines, group, scope->repeats[repeat].run, loop->file, loop->line);
      }
  return (PfoLineId){ 0 };
}

PfoLineId
pfo_line_table_find_key (const PfoLineCosts *costs, guint32 group, const char *text)
{
  g_auto (PfoRowKey) key = pfo_row_key_parse (text);
  guint run = MAX (key.part.version, 1) - 1;

  if (key.kind == PFO_ROW_LOOP)
    return find_loop (costs, group, &key);
  if (key.kind != PFO_ROW_LINE || run >= costs->matching->scope->n_runs || key.part.place > G_MAXUINT32)
    return (PfoLineId){ 0 };

  g_autoptr (GPtrArray) sources = pfo_line_matching_list_sources (costs->lines, run);

  for (guint i = 0; i < sources->len; i++)
    {
      const char *file = ((const PfoSourceFile *) sources->pdata[i])->file;

      if (g_strcmp0 (pfo_base_name (file), key.part.name) == 0)
        return pfo_line_matching_identify (costs->lines, group, run, file, (guint) key.part.place);
    }
  return (PfoLineId){ 0 };
}

static const char *
intern_line (PfoTable *table, const PfoLinePlace *place)
{
  g_autofree char *text = place->source != NULL ? pfo_source_text_dup_line (place->source->text, place->line) : NULL;

  return text != NULL ? pfo_table_intern (table, text) : NULL;
}

typedef struct
{
  PfoTableColumn *line, *text, *file;
  const PfoTableColumn *share;
} RunColumns;

static void
set_differences (PfoTable *table, guint32 row, const RunColumns *columns, const PfoLinePlace *place, const char *common,
                 gboolean everywhere)
{
  const char *text = intern_line (table, place);

  if (everywhere || place->line != table->rows[row].line)
    columns->line->numbers[row] = place->line;
  if (g_strcmp0 (text, common) != 0)
    columns->text->texts[row] = text;
  if (g_strcmp0 (place->source->file, table->rows[row].file) != 0)
    columns->file->texts[row] = place->source->file;
}

void
pfo_line_table_add_texts (PfoViewBuilder *builder, const PfoLineCosts *costs, const GArray *ids, guint before,
                          guint after, gboolean everywhere)
{
  static const char *const words[] = { NULL, NULL, NC_ ("line", "changed"), NC_ ("line", "added"),
                                       NC_ ("line", "removed") };
  PfoTable *table = builder->table;
  g_autofree PfoLinePlace *places = g_new (PfoLinePlace, table->n_runs);
  g_autofree RunColumns *runs = g_new (RunColumns, table->n_runs);
  PfoTableColumn *edits =
      pfo_table_add_column (table, "edit", _ ("Edit"), PFO_NO_RUN, PFO_UNIT_TEXT, PFO_COLUMN_HIDDEN);
  PfoTableColumn *texts =
      pfo_table_add_column (table, "text", _ ("Text"), PFO_NO_RUN, PFO_UNIT_TEXT, PFO_COLUMN_HIDDEN);
  PfoTableColumn *marks =
      pfo_table_add_column (table, "edited", _ ("Edited"), PFO_NO_RUN, PFO_UNIT_TEXT, PFO_COLUMN_SCREEN);
  PfoTableColumn *code =
      pfo_table_add_column (table, "source_text", _ ("Source"), PFO_NO_RUN, PFO_UNIT_TEXT, PFO_COLUMN_SCREEN);

  for (int run = 0; run < (int) table->n_runs; run++)
    runs[run] = (RunColumns){
      pfo_table_add_column (table, "line", _ ("Line"), run, PFO_UNIT_NUMBER, PFO_COLUMN_HIDDEN),
      pfo_table_add_column (table, "text", _ ("Text"), run, PFO_UNIT_TEXT, PFO_COLUMN_HIDDEN),
      pfo_table_add_column (table, "file", _ ("File"), run, PFO_UNIT_TEXT, PFO_COLUMN_HIDDEN),
      pfo_table_find_column (table, "share", run),
    };
  for (guint32 row = 0; row < ids->len; row++)
    {
      pfo_line_matching_locate (costs->lines, g_array_index (ids, PfoLineId, row), places);

      PfoEdit edit = before != after ? pfo_line_get_edit (&places[before], &places[after]) : PFO_EDIT_UNKNOWN;
      const char *latest = intern_line (table, &places[after]);

      edits->texts[row] = pfo_edit_to_string (edit);
      marks->texts[row] = words[edit] != NULL ? g_dpgettext2 (NULL, "line", words[edit]) : NULL;
      texts->texts[row] = intern_line (table, &places[find_first (places, table->n_runs)]);
      latest = latest != NULL ? latest : texts->texts[row];
      if (latest != NULL)
        {
          g_autofree char *plain = g_strdelimit (g_strdup (latest), "\t", ' ');

          code->texts[row] = pfo_table_intern (table, everywhere ? plain : g_strstrip (plain));
        }
      for (guint run = 0; run < table->n_runs; run++)
        if (places[run].line > 0 && (everywhere || (runs[run].share != NULL && !isnan (runs[run].share->numbers[row]))))
          set_differences (table, row, &runs[run], &places[run], texts->texts[row], everywhere);
    }
}

void
pfo_line_table_add_functions (PfoViewBuilder *builder)
{
  PfoTable *table = builder->table;
  PfoTableColumn *column =
      pfo_table_add_column (table, "function", _ ("Function"), PFO_NO_RUN, PFO_UNIT_TEXT, PFO_COLUMN_SCREEN);
  g_autofree const char **names = g_new0 (const char *, builder->matching->n_groups + 1);

  for (guint32 row = 0; row < table->n_rows; row++)
    {
      guint32 group = table->rows[row].group;
      g_autofree char *name = group != PFO_NO_ROW && names[group] == NULL
                                  ? pfo_name_dup_short (builder->matching->groups[group].name)
                                  : NULL;

      if (name != NULL)
        names[group] = pfo_table_intern (table, name);
      column->texts[row] = group != PFO_NO_ROW ? names[group] : NULL;
    }
  pfo_table_move_column (table, "function", PFO_NO_RUN, 1);
}

void
pfo_line_table_add_figures (PfoViewBuilder *builder, const PfoLineCosts *costs, const guint32 *row_of,
                            gboolean is_shown)
{
  static const struct
  {
    PfoRole role;
    const char *id, *title;
    PfoUnit unit;
  } figures[] = {
    { PFO_ROLE_SHARE, "share", N_ ("Share"), PFO_UNIT_PERCENT },
    { PFO_ROLE_SECONDS, "seconds", N_ ("Time"), PFO_UNIT_SECONDS },
    { PFO_ROLE_TOTAL_SHARE, "total_share", N_ ("With callees"), PFO_UNIT_PERCENT },
    { PFO_ROLE_COUNT, "count", N_ ("Count"), PFO_UNIT_COUNT },
  };
  PfoRole main_role = pfo_scope_is_told_in_seconds (builder->scope) ? PFO_ROLE_SECONDS : PFO_ROLE_SHARE;
  PfoTable *table = builder->table;

  for (guint run = 0; run < table->n_runs; run++)
    for (gsize i = 0; i < G_N_ELEMENTS (figures); i++)
      {
        g_autofree double *values = pfo_buckets_mean (costs->buckets, run, figures[i].role);
        PfoColumnFlags flags = !is_shown                                                 ? PFO_COLUMN_HIDDEN
                               : figures[i].role == main_role                            ? PFO_COLUMN_BAR
                               : table->n_runs == 1 && figures[i].role != PFO_ROLE_COUNT ? 0
                                                                                         : PFO_COLUMN_HIDDEN;

        pfo_row_set_fill (
            &(PfoRowSet){ costs->buckets, (guint32 *) row_of },
            pfo_table_add_column (table, figures[i].id, _ (figures[i].title), (int) run, figures[i].unit, flags),
            values);
      }
}

void
pfo_line_table_refuse (GError **error)
{
  g_set_error_literal (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                       _ ("No cost by source line is known here. Build with -g, then open perf.data or the output of "
                          "“perf script -F +srcline”."));
}
