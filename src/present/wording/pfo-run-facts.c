#include "present/wording/pfo-run-facts.h"

#include <glib/gi18n.h>

#include "present/wording/pfo-format.h"
#include "symbols/pfo-module-name.h"

typedef struct
{
  GPtrArray *facts;
  GHashTable *by_label;
  guint n_runs;
} Collector;

static const struct
{
  const char *key, *label;
  gboolean is_setting;
} known_facts[] = {
  { PFO_FACT_COMMAND, N_ ("Command"), TRUE },     { PFO_FACT_HOST, N_ ("Host"), TRUE },
  { PFO_FACT_PROCESSOR, N_ ("Processor"), TRUE }, { PFO_FACT_SYSTEM, N_ ("System"), TRUE },
  { PFO_FACT_DIRECTORY, N_ ("Folder"), TRUE },    { PFO_FACT_TOOL, N_ ("Profiler"), TRUE },
  { PFO_FACT_SCALING, N_ ("Scaling"), TRUE },     { PFO_FACT_DATE, N_ ("Date"), FALSE },
  { PFO_FACT_COMMIT, N_ ("Commit"), FALSE },      { PFO_FACT_SUBJECT, N_ ("Commit subject"), FALSE },
};

static void
fact_free (gpointer data)
{
  PfoRunFact *fact = data;

  for (guint i = 0; i < fact->n_texts; i++)
    g_free (fact->texts[i]);
  g_free (fact->texts);
  g_free (fact->label);
  g_free (fact);
}

/* The first text of a run stands. */
static PfoRunFact *
add_text (Collector *collector, guint run, const char *label, const char *text, gboolean is_setting)
{
  PfoRunFact *fact = g_hash_table_lookup (collector->by_label, label);

  if (fact == NULL)
    {
      fact = g_new (PfoRunFact, 1);
      *fact = (PfoRunFact){ g_strdup (label), g_new0 (char *, collector->n_runs), collector->n_runs, is_setting };
      g_ptr_array_add (collector->facts, fact);
      g_hash_table_insert (collector->by_label, fact->label, fact);
    }
  if (fact->texts[run] == NULL)
    fact->texts[run] = g_strdup (text);
  return fact;
}

static void
add_figure (Collector *collector, guint run, const char *label, double figure, PfoUnit unit, gboolean is_setting)
{
  add_text (collector, run, label, isnan (figure) ? NULL : pfo_format (figure, unit).text, is_setting);
}

static double
unless (double figure, double dull)
{
  return figure == dull ? (double) NAN : figure;
}

static void
add_measures (Collector *collector, const PfoScope *scope, guint run)
{
  const PfoScopeRun *e = &scope->runs[run];

  add_figure (collector, run, _ ("Wall time"), e->elapsed, PFO_UNIT_SECONDS, FALSE);
  for (PfoClock clock = PFO_CLOCK_NONE; clock <= PFO_CLOCK_OFF_CPU; clock++)
    add_figure (collector, run,
                clock == PFO_CLOCK_CPU        ? _ ("CPU time")
                : clock == PFO_CLOCK_PROFILED ? _ ("Profiled time")
                : clock == PFO_CLOCK_WALL     ? _ ("Wall time")
                : clock == PFO_CLOCK_OFF_CPU  ? _ ("Off-CPU time")
                                              : _ ("Time"),
                e->clock == clock ? e->seconds : (double) NAN, PFO_UNIT_SECONDS, FALSE);
  add_text (collector, run, _ ("Event"), e->event, TRUE);
  add_figure (collector, run, _ ("Event count"), isnan (e->seconds) ? e->event_count : (double) NAN, PFO_UNIT_COUNT,
              FALSE);
  add_figure (collector, run, _ ("Samples"), e->n_samples, PFO_UNIT_COUNT, FALSE);
  add_figure (collector, run, _ ("Lost samples"), unless (e->lost, 0), PFO_UNIT_COUNT, FALSE);
  add_figure (collector, run, _ ("Listed"), unless (e->listed, 0), PFO_UNIT_PERCENT, FALSE);
  add_figure (collector, run, _ ("Workers"), unless (e->workers, 0), PFO_UNIT_COUNT, TRUE);
  add_figure (collector, run, _ ("Repeats"), scope->n_repeats > scope->n_runs ? e->n_repeats : (double) NAN,
              PFO_UNIT_COUNT, FALSE);
  add_text (collector, run, _ ("Format"), pfo_scope_first_repeat (scope, run)->data->format, FALSE);
}

/* Those of the hottest function that has any, a program's own before a library's. */
static const char *
find_compile_options (const PfoScopeRepeat *repeat)
{
  const char *options = NULL;
  double highest = -1;

  for (PfoId f = 0; f < repeat->data->functions->len; f++)
    {
      const char *module;
      double weight;

      if (pfo_run_function (repeat->data, f)->compile_options == NULL)
        continue;
      module = pfo_run_get_module_name (repeat->data, f);
      weight = fmax (pfo_columns_get (&repeat->profile->functions, PFO_ROLE_SHARE, f), 0)
               + (pfo_module_name_classify (module) == PFO_MODULE_KIND_PROGRAM ? 100 : 0);
      if (weight > highest)
        {
          highest = weight;
          options = pfo_run_function (repeat->data, f)->compile_options;
        }
    }
  return options;
}

static void
add_reported (Collector *collector, const PfoScope *scope, guint run)
{
  const PfoRun *repeat = pfo_scope_first_repeat (scope, run)->data;
  g_autoptr (GHashTable) known = g_hash_table_new (g_str_hash, g_str_equal);

  add_text (collector, run, _ ("Compile options"), find_compile_options (pfo_scope_first_repeat (scope, run)), TRUE)
      ->is_flags = TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (known_facts); i++)
    {
      add_text (collector, run, _ (known_facts[i].label), pfo_run_get_fact (repeat, known_facts[i].key),
                known_facts[i].is_setting);
      g_hash_table_add (known, (gpointer) known_facts[i].key);
    }
  for (guint i = 0; i < repeat->facts->len; i++)
    {
      const PfoFact *fact = &g_array_index (repeat->facts, PfoFact, i);

      if (!g_hash_table_contains (known, fact->key))
        add_text (collector, run, fact->key, fact->value, TRUE);
    }
}

static void
add_counters (Collector *collector, const PfoScope *scope, guint run)
{
  g_autoptr (GArray) counters = pfo_scope_mean_counters (scope, run);
  double cycles = NAN, instructions = NAN;

  for (guint i = 0; i < counters->len; i++)
    {
      const PfoCounter *counter = &g_array_index (counters, PfoCounter, i);

      add_figure (collector, run, counter->event, counter->count, PFO_UNIT_COUNT, FALSE);
      if (pfo_events_are_alike (counter->event, "cycles"))
        cycles = fmax (cycles, 0) + counter->count;
      else if (pfo_events_are_alike (counter->event, "instructions"))
        instructions = fmax (instructions, 0) + counter->count;
    }
  add_figure (collector, run, _ ("Instructions per cycle"), cycles > 0 ? instructions / cycles : (double) NAN,
              PFO_UNIT_NUMBER, FALSE);
}

GPtrArray *
pfo_run_facts_collect (const PfoScope *scope)
{
  g_autoptr (GHashTable) by_label = g_hash_table_new (g_str_hash, g_str_equal);
  Collector collector = { g_ptr_array_new_with_free_func (fact_free), by_label, scope->n_runs };

  for (guint run = 0; run < scope->n_runs; run++)
    {
      add_measures (&collector, scope, run);
      add_reported (&collector, scope, run);
      add_counters (&collector, scope, run);
    }
  for (guint i = collector.facts->len; i-- > 0;)
    {
      const PfoRunFact *fact = g_ptr_array_index (collector.facts, i);
      gboolean is_known = FALSE;

      for (guint run = 0; run < scope->n_runs; run++)
        is_known |= fact->texts[run] != NULL;
      if (!is_known)
        g_ptr_array_remove_index (collector.facts, i);
    }
  return collector.facts;
}

char *
pfo_run_facts_describe_differences (const PfoScope *scope, guint a, guint b)
{
  g_autoptr (GPtrArray) facts = pfo_run_facts_collect (scope);
  GString *labels = g_string_new (NULL);

  for (guint i = 0; i < facts->len; i++)
    {
      const PfoRunFact *fact = g_ptr_array_index (facts, i);

      if (fact->is_setting && fact->texts[a] != NULL && fact->texts[b] != NULL
          && !g_str_equal (fact->texts[a], fact->texts[b]))
        g_string_append_printf (labels, "%s%s", labels->len > 0 ? ", " : "", fact->label);
    }
  return g_string_free (labels, labels->len == 0);
}

void
pfo_run_facts_fill_table (GPtrArray *facts, PfoTable *table)
{
  pfo_table_keep (table, facts, (GDestroyNotify) g_ptr_array_unref);
  for (guint i = 0; i < facts->len; i++)
    pfo_table_add_row (table, PFO_ROW_FACT, PFO_NO_ROW, ((const PfoRunFact *) g_ptr_array_index (facts, i))->label);
  pfo_table_add_column (table, "name", _ ("Run"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  for (guint run = 0; run < table->n_runs; run++)
    {
      PfoTableColumn *column = pfo_table_add_column (table, "text", "", (int) run, PFO_UNIT_TEXT, 0);

      for (guint i = 0; i < facts->len; i++)
        column->texts[i] = ((const PfoRunFact *) g_ptr_array_index (facts, i))->texts[run];
    }
}
