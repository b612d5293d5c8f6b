#include "present/pfo-run-facts.h"

#include <glib/gi18n.h>

#include "present/pfo-format.h"
#include "symbols/pfo-module-name.h"

typedef struct
{
  GPtrArray *facts;
  GHashTable *by_label;
  guint n_entries;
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

/* The first text of an entry stands. */
static PfoRunFact *
add_text (Collector *collector, guint entry, const char *label, const char *text, gboolean is_setting)
{
  PfoRunFact *fact = g_hash_table_lookup (collector->by_label, label);

  if (fact == NULL)
    {
      fact = g_new (PfoRunFact, 1);
      *fact = (PfoRunFact){ g_strdup (label), g_new0 (char *, collector->n_entries), collector->n_entries, is_setting };
      g_ptr_array_add (collector->facts, fact);
      g_hash_table_insert (collector->by_label, fact->label, fact);
    }
  if (fact->texts[entry] == NULL)
    fact->texts[entry] = g_strdup (text);
  return fact;
}

static void
add_figure (Collector *collector, guint entry, const char *label, double figure, PfoUnit unit, gboolean is_setting)
{
  add_text (collector, entry, label, isnan (figure) ? NULL : pfo_format (figure, unit).text, is_setting);
}

static double
unless (double figure, double dull)
{
  return figure == dull ? (double) NAN : figure;
}

static void
add_measures (Collector *collector, const PfoScope *scope, guint entry)
{
  const PfoScopeEntry *e = &scope->entries[entry];

  add_figure (collector, entry, _ ("Wall time"), e->elapsed, PFO_UNIT_SECONDS, FALSE);
  for (PfoClock clock = PFO_CLOCK_NONE; clock <= PFO_CLOCK_WALL; clock++)
    add_figure (collector, entry,
                clock == PFO_CLOCK_CPU        ? _ ("CPU time")
                : clock == PFO_CLOCK_PROFILED ? _ ("Profiled time")
                : clock == PFO_CLOCK_WALL     ? _ ("Wall time")
                                              : _ ("Time"),
                e->clock == clock ? e->seconds : (double) NAN, PFO_UNIT_SECONDS, FALSE);
  add_text (collector, entry, _ ("Event"), e->event, TRUE);
  add_figure (collector, entry, _ ("Event count"), isnan (e->seconds) ? e->event_count : (double) NAN, PFO_UNIT_COUNT,
              FALSE);
  add_figure (collector, entry, _ ("Samples"), e->n_samples, PFO_UNIT_COUNT, FALSE);
  add_figure (collector, entry, _ ("Lost samples"), unless (e->lost, 0), PFO_UNIT_COUNT, FALSE);
  add_figure (collector, entry, _ ("Listed"), unless (e->listed, 0), PFO_UNIT_PERCENT, FALSE);
  add_figure (collector, entry, _ ("Workers"), unless (e->workers, 0), PFO_UNIT_COUNT, TRUE);
  add_figure (collector, entry, _ ("Repeats"), scope->n_runs > scope->n_entries ? e->n_runs : (double) NAN,
              PFO_UNIT_COUNT, FALSE);
  add_text (collector, entry, _ ("Format"), pfo_scope_entry_run (scope, entry)->run->format, FALSE);
}

/* Those of the hottest function that has any, a program's own before a library's. */
static const char *
find_compile_options (const PfoScopeRun *run)
{
  const char *options = NULL;
  double highest = -1;

  for (PfoId f = 0; f < run->run->functions->len; f++)
    {
      const char *module;
      double weight;

      if (pfo_run_function (run->run, f)->compile_options == NULL)
        continue;
      module = pfo_run_get_module_name (run->run, f);
      weight = fmax (pfo_columns_get (&run->profile->functions, PFO_ROLE_SHARE, f), 0)
               + (pfo_module_name_classify (module) == PFO_MODULE_KIND_PROGRAM ? 100 : 0);
      if (weight > highest)
        {
          highest = weight;
          options = pfo_run_function (run->run, f)->compile_options;
        }
    }
  return options;
}

static void
add_reported (Collector *collector, const PfoScope *scope, guint entry)
{
  const PfoRun *run = pfo_scope_entry_run (scope, entry)->run;
  g_autoptr (GHashTable) known = g_hash_table_new (g_str_hash, g_str_equal);

  add_text (collector, entry, _ ("Compile options"), find_compile_options (pfo_scope_entry_run (scope, entry)), TRUE)
      ->is_flags = TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (known_facts); i++)
    {
      add_text (collector, entry, _ (known_facts[i].label), pfo_run_get_fact (run, known_facts[i].key),
                known_facts[i].is_setting);
      g_hash_table_add (known, (gpointer) known_facts[i].key);
    }
  for (guint i = 0; i < run->facts->len; i++)
    {
      const PfoFact *fact = &g_array_index (run->facts, PfoFact, i);

      if (!g_hash_table_contains (known, fact->key))
        add_text (collector, entry, fact->key, fact->value, TRUE);
    }
}

static void
add_counters (Collector *collector, const PfoScope *scope, guint entry)
{
  g_autoptr (GArray) counters = pfo_scope_mean_counters (scope, entry);
  double cycles = NAN, instructions = NAN;

  for (guint i = 0; i < counters->len; i++)
    {
      const PfoCounter *counter = &g_array_index (counters, PfoCounter, i);

      add_figure (collector, entry, counter->event, counter->count, PFO_UNIT_COUNT, FALSE);
      if (pfo_events_are_alike (counter->event, "cycles"))
        cycles = fmax (cycles, 0) + counter->count;
      else if (pfo_events_are_alike (counter->event, "instructions"))
        instructions = fmax (instructions, 0) + counter->count;
    }
  add_figure (collector, entry, _ ("Instructions per cycle"), cycles > 0 ? instructions / cycles : (double) NAN,
              PFO_UNIT_NUMBER, FALSE);
}

GPtrArray *
pfo_run_facts_collect (const PfoScope *scope)
{
  g_autoptr (GHashTable) by_label = g_hash_table_new (g_str_hash, g_str_equal);
  Collector collector = { g_ptr_array_new_with_free_func (fact_free), by_label, scope->n_entries };

  for (guint entry = 0; entry < scope->n_entries; entry++)
    {
      add_measures (&collector, scope, entry);
      add_reported (&collector, scope, entry);
      add_counters (&collector, scope, entry);
    }
  for (guint i = collector.facts->len; i-- > 0;)
    {
      const PfoRunFact *fact = g_ptr_array_index (collector.facts, i);
      gboolean is_known = FALSE;

      for (guint entry = 0; entry < scope->n_entries; entry++)
        is_known |= fact->texts[entry] != NULL;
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
