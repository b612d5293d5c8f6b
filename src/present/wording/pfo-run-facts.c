#include "present/wording/pfo-run-facts.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-builds.h"
#include "present/wording/pfo-format.h"
#include "symbols/pfo-compile-options.h"

/* Options that differ are spelled out in a sentence up to this length. */
#define MAX_FLAG_BYTES 80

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

GPtrArray *
pfo_run_facts_new (void)
{
  return g_ptr_array_new_with_free_func (fact_free);
}

PfoRunFact *
pfo_run_facts_add (GPtrArray *facts, const char *label, guint n_runs, gboolean is_setting)
{
  PfoRunFact *fact = g_new (PfoRunFact, 1);

  *fact = (PfoRunFact){ g_strdup (label), g_new0 (char *, n_runs), n_runs, is_setting };
  g_ptr_array_add (facts, fact);
  return fact;
}

/* The first text of a run stands. */
static PfoRunFact *
add_text (Collector *collector, guint run, const char *label, const char *text, gboolean is_setting)
{
  PfoRunFact *fact = g_hash_table_lookup (collector->by_label, label);

  if (fact == NULL)
    {
      fact = pfo_run_facts_add (collector->facts, label, collector->n_runs, is_setting);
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

static void
add_reported (Collector *collector, const PfoScope *scope, guint run)
{
  const PfoRun *repeat = pfo_scope_first_repeat (scope, run)->data;
  g_autoptr (GHashTable) known = g_hash_table_new (g_str_hash, g_str_equal);

  add_text (collector, run, _ ("Compile options"), pfo_scope_find_compile_options (scope, run), TRUE)->is_flags = TRUE;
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
  Collector collector = { pfo_run_facts_new (), by_label, scope->n_runs };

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

static void
add_item (GString *list, char *item)
{
  g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", item);
  g_free (item);
}

static void
describe_builds (GString *list, const char *a, const char *b)
{
  g_autofree char *compiler_a = pfo_options_dup_compiler (a), *compiler_b = pfo_options_dup_compiler (b);
  g_autoptr (GPtrArray) flags = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);

  if (!g_str_equal (compiler_a, compiler_b))
    add_item (list, g_strdup_printf (_ ("Compiler (%s → %s)"), compiler_a, compiler_b));
  g_ptr_array_add (flags, pfo_options_split_flags (a));
  g_ptr_array_add (flags, pfo_options_split_flags (b));
  if (flags->pdata[0] == NULL || flags->pdata[1] == NULL)
    return;

  g_autofree char *gone = pfo_flags_dup_distinct (flags->pdata[0], flags),
                  *added = pfo_flags_dup_distinct (flags->pdata[1], flags);

  if (strlen (gone) + strlen (added) > MAX_FLAG_BYTES)
    add_item (list, g_strdup (_ ("Compile options")));
  else if (gone[0] != '\0' && added[0] != '\0')
    add_item (list, g_strdup_printf (_ ("Compile options (%s → %s)"), gone, added));
  else if (gone[0] != '\0' || added[0] != '\0')
    add_item (list,
              g_strdup_printf (gone[0] != '\0' ? _ ("Compile options (without %s)") : _ ("Compile options (with %s)"),
                               gone[0] != '\0' ? gone : added));
}

/* Two builds have two names, which is no news. */
static gboolean
differ_only_in_program (const PfoRunFact *fact, guint a, guint b)
{
  return g_str_equal (fact->label, _ ("Command"))
         && g_strcmp0 (strchr (fact->texts[a], ' '), strchr (fact->texts[b], ' ')) == 0;
}

char *
pfo_run_facts_describe_differences (const PfoScope *scope, guint a, guint b)
{
  g_autoptr (GPtrArray) facts = pfo_run_facts_collect (scope);
  GString *labels = g_string_new (NULL);

  for (guint i = 0; i < facts->len; i++)
    {
      const PfoRunFact *fact = g_ptr_array_index (facts, i);

      if (!fact->is_setting || fact->texts[a] == NULL || fact->texts[b] == NULL
          || g_str_equal (fact->texts[a], fact->texts[b]))
        continue;
      if (fact->is_flags)
        describe_builds (labels, fact->texts[a], fact->texts[b]);
      else if (!differ_only_in_program (fact, a, b))
        add_item (labels, g_strdup (fact->label));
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
