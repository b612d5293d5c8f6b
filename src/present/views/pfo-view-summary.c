/* Each run as a whole: where its time goes, what tuning could bring, and whether the experiment is sound. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "present/advice/pfo-check-wording.h"
#include "present/wording/pfo-format.h"

/* Less is not worth a headline. */
#define TELLING_SPEEDUP 1.05

static const struct
{
  const char *label;
  PfoUnit unit;
} metrics[] = {
  [PFO_METRIC_ACTIVITY] = { N_ ("Threads on a processor"), PFO_UNIT_PERCENT },
  [PFO_METRIC_ACTIVE_THREADS] = { N_ ("Busy threads on average"), PFO_UNIT_NUMBER },
  [PFO_METRIC_AFFINITY] = { N_ ("Affinity stability"), PFO_UNIT_PERCENT },
  [PFO_METRIC_OWN_CODE_TIME] = { N_ ("Time in own code"), PFO_UNIT_PERCENT },
  [PFO_METRIC_LOOPS_TIME] = { N_ ("Time in loops"), PFO_UNIT_PERCENT },
  [PFO_METRIC_INNERMOST_TIME] = { N_ ("Time in innermost loops"), PFO_UNIT_PERCENT },
  [PFO_METRIC_VECTORISED_TIME] = { N_ ("Time in vectorised loops"), PFO_UNIT_PERCENT },
  [PFO_METRIC_ACCESS_EFFICIENCY] = { N_ ("Array access efficiency"), PFO_UNIT_PERCENT },
  [PFO_METRIC_OPTIONS_SCORE] = { N_ ("Compile options score"), PFO_UNIT_PERCENT },
  [PFO_METRIC_IF_VECTORISED] = { N_ ("Ceiling if fully vectorised"), PFO_UNIT_FACTOR },
  [PFO_METRIC_LOOPS_TO_VECTORISE] = { N_ ("Loops that bring most of it"), PFO_UNIT_COUNT },
  [PFO_METRIC_IF_FLOATS_VECTORISED] = { N_ ("Ceiling if arithmetic is vectorised"), PFO_UNIT_FACTOR },
  [PFO_METRIC_LOOPS_TO_VECTORISE_FLOATS] = { N_ ("Loops that bring most of it"), PFO_UNIT_COUNT },
  [PFO_METRIC_IF_NO_INTEGERS] = { N_ ("Ceiling without scalar integer work"), PFO_UNIT_FACTOR },
  [PFO_METRIC_LOOPS_TO_RID_OF_INTEGERS] = { N_ ("Loops that bring most of it"), PFO_UNIT_COUNT },
  [PFO_METRIC_IF_ONLY_FLOATS] = { N_ ("Ceiling with arithmetic alone"), PFO_UNIT_FACTOR },
  [PFO_METRIC_LOOPS_TO_LEAVE_FLOATS] = { N_ ("Loops that bring most of it"), PFO_UNIT_COUNT },
  [PFO_METRIC_IF_SIMPLE_FLOW] = { N_ ("Ceiling without branches in loops"), PFO_UNIT_FACTOR },
  [PFO_METRIC_IF_NO_WAITING] = { N_ ("Ceiling without MPI and thread overhead"), PFO_UNIT_FACTOR },
  [PFO_METRIC_IF_BALANCED] = { N_ ("Ceiling with an even load as well"), PFO_UNIT_FACTOR },
  [PFO_METRIC_SCALING_GAP] = { N_ ("Gap to ideal scaling"), PFO_UNIT_FACTOR },
};

typedef struct
{
  guint32 row;
  guint run;
  double value;
  const char *text;
  gboolean is_check;
} Cell;

typedef struct
{
  PfoViewBuilder *builder;
  PfoTable *table;
  GPtrArray *keys; /* by row */
  GArray *cells;
} Sheet;

static gboolean
has_row (const Sheet *sheet, const char *key)
{
  return g_ptr_array_find_with_equal_func (sheet->keys, key, g_str_equal, NULL);
}

/* Adds the row for the first run that has it. */
static void
set_cell (Sheet *sheet, const char *key, const char *label, guint32 parent, Cell cell)
{
  if (!g_ptr_array_find_with_equal_func (sheet->keys, key, g_str_equal, &cell.row))
    {
      cell.row = sheet->table->n_rows;
      pfo_table_add_row (sheet->table, PFO_ROW_FACT, parent, label)->key =
          pfo_table_intern_key (sheet->table, &(PfoRowKey){ PFO_ROW_FACT, key });
      g_ptr_array_add (sheet->keys, (gpointer) pfo_table_intern (sheet->table, key));
    }
  cell.text = pfo_table_intern (sheet->table, cell.text);
  g_array_append_val (sheet->cells, cell);
}

static void
set_figure (Sheet *sheet, const char *key, const char *label, guint32 parent, guint run, double value, PfoUnit unit)
{
  if (!isnan (value))
    set_cell (sheet, key, label, parent,
              (Cell){ .run = run, value, pfo_format_with (value, unit, .is_brief = unit == PFO_UNIT_PERCENT).text });
}

static void
add_totals (Sheet *sheet)
{
  const PfoScope *scope = sheet->builder->scope;

  for (guint run = 0; run < scope->n_runs; run++)
    set_figure (sheet, "elapsed", _ ("Wall time"), PFO_NO_ROW, run, scope->runs[run].elapsed, PFO_UNIT_SECONDS);
  for (guint run = 0; run < scope->n_runs; run++)
    if (scope->runs[run].clock == PFO_CLOCK_CPU || scope->runs[run].clock == PFO_CLOCK_PROFILED)
      set_figure (sheet, scope->runs[run].clock == PFO_CLOCK_CPU ? "cpu_time" : "profiled_time",
                  scope->runs[run].clock == PFO_CLOCK_CPU ? _ ("CPU time") : _ ("Busiest thread’s time"), PFO_NO_ROW,
                  run, scope->runs[run].seconds, PFO_UNIT_SECONDS);
  for (guint run = 0; run < scope->n_runs; run++)
    if (pfo_scope_count_workers (scope, run) > 0)
      set_figure (sheet, "workers", _ ("Workers"), PFO_NO_ROW, run, pfo_scope_count_workers (scope, run),
                  PFO_UNIT_COUNT);
}

static void
add_metrics (Sheet *sheet, const PfoSummary *summaries, PfoMetricKind first, PfoMetricKind end)
{
  guint32 ceiling = PFO_NO_ROW;

  for (PfoMetricKind kind = first; kind < end; kind++)
    {
      /* A count of loops belongs to the ceiling before it, and means nothing where that is no gain. */
      gboolean is_count = metrics[kind].unit == PFO_UNIT_COUNT;
      guint32 row = sheet->table->n_rows;

      for (guint run = 0; run < sheet->table->n_runs; run++)
        if (!is_count || summaries[run].metrics[kind - 1] >= TELLING_SPEEDUP)
          set_figure (sheet, pfo_metric_get_key (kind), _ (metrics[kind].label), is_count ? ceiling : PFO_NO_ROW, run,
                      summaries[run].metrics[kind], metrics[kind].unit);
      ceiling = row;
    }
}

static void
add_checks (Sheet *sheet, const PfoSummary *summaries)
{
  for (PfoCheckKind kind = 0; kind < PFO_N_CHECKS; kind++)
    {
      gboolean is_noted = FALSE;

      for (guint run = 0; run < sheet->table->n_runs; run++)
        {
          const PfoCheck *check = &summaries[run].checks[kind];
          g_autofree char *verdict = NULL, *complaint = NULL;

          if (!check->is_known)
            continue;
          verdict = check->passes ? g_strdup (_ ("yes")) : pfo_check_dup_verdict (kind, check);
          set_cell (sheet, pfo_check_get_key (kind), pfo_check_get_label (kind), PFO_NO_ROW,
                    (Cell){ .run = run, check->passes, verdict, TRUE });
          if (check->passes || is_noted)
            continue;
          complaint = pfo_check_dup_complaint (kind, check, sheet->table->runs[run].name);
          pfo_view_add_note (sheet->builder->view, "%s %s", complaint, pfo_check_get_remedy (kind, check));
          is_noted = TRUE;
        }
    }
}

static gboolean
fails_somewhere (const Sheet *sheet, const PfoSummary *summaries, const char *name)
{
  for (guint run = 0; run < sheet->table->n_runs; run++)
    for (guint i = 0; i < summaries[run].other_checks->len; i++)
      {
        const PfoAdvice *check = g_ptr_array_index (summaries[run].other_checks, i);

        if (g_str_equal (check->subject, name) && !pfo_reported_check_passes (check))
          return TRUE;
      }
  return FALSE;
}

/* Those that fail in some run or, under `parent`, the others. Returns how many the runs have at most. */
static guint
add_reported_checks (Sheet *sheet, const PfoSummary *summaries, guint32 parent)
{
  guint most = 0;

  for (guint run = 0; run < sheet->table->n_runs; run++)
    {
      guint count = 0;

      for (guint i = 0; i < summaries[run].other_checks->len; i++)
        {
          const PfoAdvice *check = g_ptr_array_index (summaries[run].other_checks, i);
          gboolean passes = pfo_reported_check_passes (check), is_new = !has_row (sheet, check->subject);

          if (fails_somewhere (sheet, summaries, check->subject) != (parent == PFO_NO_ROW))
            continue;
          set_cell (sheet, check->subject, pfo_reported_check_get_label (check->subject), parent,
                    (Cell){ .run = run, passes, passes ? _ ("yes") : _ ("no"), TRUE });
          if (!passes && is_new)
            pfo_view_add_note (sheet->builder->view, _ ("ONE View says of %s: “%s”."), sheet->table->runs[run].name,
                               check->text);
          count++;
        }
      most = MAX (most, count);
    }
  return most;
}

static void
add_other_checks (Sheet *sheet, const PfoSummary *summaries)
{
  guint n_failing = add_reported_checks (sheet, summaries, PFO_NO_ROW);
  guint32 parent = sheet->table->n_rows;

  for (guint run = 0; run < sheet->table->n_runs; run++)
    if (summaries[run].other_checks->len > n_failing)
      set_cell (sheet, "other_checks", _ ("ONE View’s other checks pass"), PFO_NO_ROW,
                (Cell){ .run = run, TRUE, _ ("yes"), TRUE });
  if (sheet->table->n_rows > parent)
    add_reported_checks (sheet, summaries, parent);
}

static void
add_columns (const Sheet *sheet)
{
  PfoTable *table = sheet->table;
  PfoTableColumn *keys;

  pfo_table_add_column (table, "name", _ ("Figure"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  keys = pfo_table_add_column (table, "key", _ ("Key"), PFO_NO_RUN, PFO_UNIT_TEXT, PFO_COLUMN_HIDDEN);
  for (guint32 row = 0; row < table->n_rows; row++)
    keys->texts[row] = g_ptr_array_index (sheet->keys, row);
  for (guint run = 0; run < table->n_runs; run++)
    {
      PfoTableColumn *texts = pfo_table_add_column (table, "text", "", (int) run, PFO_UNIT_TEXT, 0);
      PfoTableColumn *values =
          pfo_table_add_column (table, "value", _ ("Value"), (int) run, PFO_UNIT_NUMBER, PFO_COLUMN_HIDDEN);
      PfoTableColumn *passes = pfo_table_add_column (table, "passes", _ ("Passes"), (int) run, PFO_UNIT_COUNT,
                                                     PFO_COLUMN_HIDDEN | PFO_COLUMN_SCREEN);

      for (guint i = 0; i < sheet->cells->len; i++)
        {
          const Cell *cell = &g_array_index (sheet->cells, Cell, i);

          if (cell->run != run)
            continue;
          texts->texts[cell->row] = cell->text;
          values->numbers[cell->row] = cell->value;
          passes->numbers[cell->row] = cell->is_check ? cell->value : (double) NAN;
        }
    }
}

static void
set_headline (PfoViewBuilder *builder, const PfoSummary *summary, const char *run)
{
  PfoFigure in_loops = pfo_format_brief (summary->metrics[PFO_METRIC_LOOPS_TIME], PFO_UNIT_PERCENT);

  if (isnan (summary->metrics[PFO_METRIC_LOOPS_TIME]))
    return;
  if (summary->metrics[PFO_METRIC_IF_VECTORISED] >= TELLING_SPEEDUP)
    pfo_view_set_headline (
        builder->view, _ ("%s spends %s in loops, and vectorising them could make it at most %s as fast"), run,
        in_loops.text, pfo_format_brief (summary->metrics[PFO_METRIC_IF_VECTORISED], PFO_UNIT_FACTOR).text);
  else
    pfo_view_set_headline (builder->view, _ ("%s spends %s in loops"), run, in_loops.text);
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  g_autoptr (PfoLoopMatching) loops = pfo_loop_matching_new (builder->matching);
  g_autoptr (PfoLoopAdvice) advice = pfo_loop_advice_new (loops);
  g_autoptr (GArray) all =
      pfo_summaries_new (builder->matching, builder->study->category_rules, advice, builder->filter);
  g_autoptr (GPtrArray) keys = g_ptr_array_new ();
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (Cell));
  const PfoSummary *summaries = (const PfoSummary *) all->data;
  guint run = pfo_scope_choose_advised_run (builder->scope, builder->request->run);
  Sheet sheet = { builder, builder->table, keys, cells };

  add_totals (&sheet);
  /* What only ONE View gives comes last, where a screenful or a slide may cut it off. */
  add_metrics (&sheet, summaries, 0, PFO_METRIC_IF_FLOATS_VECTORISED);
  add_checks (&sheet, summaries);
  add_metrics (&sheet, summaries, PFO_METRIC_IF_FLOATS_VECTORISED, PFO_N_METRICS);
  add_other_checks (&sheet, summaries);
  add_columns (&sheet);
  set_headline (builder, &summaries[run], builder->table->runs[run].name);
  if (builder->table->n_rows == 0)
    pfo_view_add_note (builder->view,
                       _ ("These reports give no figure of a whole run. Open a perf.data file or a ONE View "
                          "folder."));
  return TRUE;
}

const PfoViewType pfo_summary_view = {
  .name = "summary",
  .title = N_ ("Summary"),
  .summary = N_ ("Show each run as a whole, and check the experiment"),
  .build = build,
  .detail = PFO_SCOPE_FULL,
  .deck = { PFO_DECK_PART_APPENDIX, 0, PFO_DECK_IF_HEADED },
};
