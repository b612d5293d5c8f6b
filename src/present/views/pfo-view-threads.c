/* Cost and waiting by thread, and by rank. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "analysis/pfo-activity.h"
#include "present/charts/pfo-cost-charts.h"
#include "present/wording/pfo-format.h"
#include "present/charts/pfo-chart-spec.h"
#include "present/wording/pfo-thread-names.h"

#define MAX_BARS 24

typedef enum
{
  FIGURE_SHARE,
  FIGURE_SECONDS,
  FIGURE_WAITING,
  FIGURE_PREEMPTED,
  N_FIGURES
} Figure;

typedef struct
{
  double figures[N_FIGURES];
  const char *hottest; /* function */
  double hottest_share;
} Cell;

/* Numbers of threads differ between runs: a row is the nth thread of a name in a rank, or a whole rank. */
typedef struct Row Row;
struct Row
{
  const PfoThread *thread; /* from the first run that has it */
  guint ordinal;
  Row *rank;
  guint n_threads; /* not 0 for a rank */
  guint order;
  double weight;
  Cell cells[]; /* by run */
};

typedef struct
{
  PfoViewBuilder *builder;
  GPtrArray *rows;
  GHashTable *by_identity;
} Threads;

/* Takes `identity`. */
static Row *
ensure_row (Threads *self, char *identity, const PfoThread *thread)
{
  guint n_runs = self->builder->scope->n_runs;
  Row *row = g_hash_table_lookup (self->by_identity, identity);

  if (row == NULL)
    {
      row = g_malloc0 (sizeof (Row) + n_runs * sizeof (Cell));
      row->thread = thread;
      row->order = self->rows->len;
      for (guint run = 0; run < n_runs; run++)
        row->cells[run] = (Cell){ .figures = { NAN, NAN, NAN, NAN } };
      g_ptr_array_add (self->rows, row);
    }
  g_hash_table_insert (self->by_identity, identity, row);
  return row;
}

static int
compare_threads (gconstpointer a, gconstpointer b)
{
  const PfoThread *x = *(const PfoThread *const *) a, *y = *(const PfoThread *const *) b;

  return (x->tid > y->tid) - (x->tid < y->tid);
}

/* The row of each thread of the run. */
static Row **
match_threads (Threads *self, const PfoRun *run)
{
  Row **rows = g_new (Row *, run->threads->len + 1);
  g_autoptr (GPtrArray) sorted = g_ptr_array_new ();
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint t = 0; t < run->threads->len; t++)
    g_ptr_array_add (sorted, pfo_run_thread (run, t));
  g_ptr_array_sort (sorted, compare_threads);
  for (guint i = 0; i < sorted->len; i++)
    {
      const PfoThread *thread = g_ptr_array_index (sorted, i);
      char *kind = g_strdup_printf ("%d\t%s", thread->rank, thread->name != NULL ? thread->name : "");
      guint ordinal = GPOINTER_TO_UINT (g_hash_table_lookup (counts, kind)) + 1;
      Row *row = ensure_row (self, g_strdup_printf ("%u\t%s", ordinal, kind), thread);

      g_hash_table_insert (counts, kind, GUINT_TO_POINTER (ordinal));
      if (row->ordinal == 0 && thread->rank >= 0)
        {
          row->rank = ensure_row (self, g_strdup_printf ("%d", thread->rank), thread);
          row->rank->n_threads++;
        }
      row->ordinal = ordinal;
      rows[thread - pfo_run_thread (run, 0)] = row;
    }
  return rows;
}

static void
add_figure (Threads *self, Row *row, guint run, Figure figure, double value)
{
  for (; row != NULL && !isnan (value); row = row->rank)
    {
      double *sum = &row->cells[run].figures[figure];

      *sum = fmax (*sum, 0) + value / self->builder->scope->runs[run].n_repeats;
      row->weight = fmax (row->weight, figure == FIGURE_SHARE ? *sum + G_MINDOUBLE : G_MINDOUBLE);
    }
}

static void
add_run (Threads *self, guint run_index)
{
  const PfoMatching *matching = self->builder->matching;
  const PfoScopeRepeat *scoped = &matching->scope->repeats[run_index];
  const GArray *costs = scoped->profile->thread_costs;
  g_autofree Row **rows = match_threads (self, scoped->data);
  g_autofree guint8 *has_whole = g_new0 (guint8, scoped->data->threads->len + 1);
  g_autofree PfoThreadActivity *activity = pfo_activity_by_thread (scoped->data, scoped->profile);

  for (guint i = 0; i < costs->len; i++)
    has_whole[g_array_index (costs, PfoThreadCost, i).thread] |=
        g_array_index (costs, PfoThreadCost, i).function == PFO_NONE;
  for (guint i = 0; i < costs->len; i++)
    {
      const PfoThreadCost *cost = &g_array_index (costs, PfoThreadCost, i);
      Row *row = rows[cost->thread];
      Cell *cell = &row->cells[scoped->run];

      if (cost->function == PFO_NONE || !has_whole[cost->thread])
        {
          add_figure (self, row, scoped->run, FIGURE_SHARE, cost->share);
          add_figure (self, row, scoped->run, FIGURE_SECONDS, cost->seconds);
        }
      if (cost->function != PFO_NONE && cost->share > cell->hottest_share)
        {
          cell->hottest = matching->groups[matching->group_of[run_index][cost->function]].name;
          cell->hottest_share = cost->share;
        }
    }
  for (guint t = 0; scoped->data->waits->len > 0 && t < scoped->data->threads->len; t++)
    if (!isnan (activity[t].start))
      {
        add_figure (self, rows[t], scoped->run, FIGURE_WAITING, activity[t].waiting);
        add_figure (self, rows[t], scoped->run, FIGURE_PREEMPTED, activity[t].preempted);
      }
}

/* Ranks in their own order, each before its threads; threads by weight. */
static int
compare_rows (gconstpointer a, gconstpointer b)
{
  const Row *x = *(const Row *const *) a, *y = *(const Row *const *) b;

  if (x->thread->rank != y->thread->rank)
    return x->thread->rank < y->thread->rank ? -1 : 1;
  if ((x->n_threads > 0) != (y->n_threads > 0))
    return x->n_threads > 0 ? -1 : 1;
  return x->weight != y->weight ? (x->weight < y->weight ? 1 : -1) : (x->order > y->order) - (x->order < y->order);
}

static char *
name_row (const Threads *self, const Row *row)
{
  const char *name = row->thread->name != NULL ? row->thread->name : _ ("Thread");
  PfoThread unranked = *row->thread;

  if (row->n_threads > 0)
    return g_strdup_printf (_ ("Rank %d"), row->thread->rank);
  unranked.rank = -1;
  return self->builder->scope->n_repeats > 1 ? g_strdup_printf ("%s #%u", name, row->ordinal)
                                             : pfo_thread_dup_label (&unranked);
}

/* Returns the rows that were added: a rank of one thread stands for it. */
static GPtrArray *
add_rows (const Threads *self)
{
  PfoTable *table = self->builder->table;
  GPtrArray *shown = g_ptr_array_new ();
  guint32 rank_row = PFO_NO_ROW;

  g_ptr_array_sort (self->rows, compare_rows);
  for (guint i = 0; i < self->rows->len; i++)
    {
      Row *row = g_ptr_array_index (self->rows, i);
      g_autofree char *name = name_row (self, row);
      g_autofree char *key = row->n_threads > 0 ? pfo_row_key_dup (PFO_ROW_PROCESS, .id = row->thread->rank)
                                                : pfo_thread_dup_key (row->thread);

      if (row->weight == 0)
        continue;
      for (guint run = 0; row->rank != NULL && run < table->n_runs; run++)
        if (row->cells[run].hottest_share > row->rank->cells[run].hottest_share)
          {
            row->rank->cells[run].hottest = row->cells[run].hottest;
            row->rank->cells[run].hottest_share = row->cells[run].hottest_share;
          }
      if (row->rank != NULL && row->rank->n_threads == 1)
        continue;
      pfo_table_add_row (table, PFO_ROW_THREAD, row->rank != NULL ? rank_row : PFO_NO_ROW,
                         pfo_table_intern (table, name))
          ->key = pfo_table_intern (table, key);
      if (row->n_threads > 0)
        rank_row = table->n_rows - 1;
      if (row->rank != NULL)
        table->depth_base = 0;
      g_ptr_array_add (shown, row);
    }
  return shown;
}

static void
add_columns (PfoTable *table, const GPtrArray *rows)
{
  static const struct
  {
    const char *id, *title;
    PfoUnit unit;
    PfoColumnFlags flags;
  } kinds[N_FIGURES] = {
    { "share", N_ ("Share"), PFO_UNIT_PERCENT, PFO_COLUMN_BAR },
    { "seconds", N_ ("Time"), PFO_UNIT_SECONDS, 0 },
    { "waiting_seconds", N_ ("Waiting"), PFO_UNIT_SECONDS, 0 },
    { "preempted_seconds", N_ ("Preempted"), PFO_UNIT_SECONDS, PFO_COLUMN_HIDDEN },
  };
  PfoTableColumn *column;

  pfo_table_add_column (table, "name", _ ("Thread"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  for (int run = 0; run < (int) table->n_runs; run++)
    {
      for (Figure f = 0; f < N_FIGURES; f++)
        {
          column = pfo_table_add_column (table, kinds[f].id, _ (kinds[f].title), run, kinds[f].unit, kinds[f].flags);
          for (guint i = 0; i < rows->len; i++)
            column->numbers[i] = ((const Row *) g_ptr_array_index (rows, i))->cells[run].figures[f];
        }
      column = pfo_table_add_column (table, "hottest", _ ("Hottest Function"), run, PFO_UNIT_TEXT,
                                     table->n_runs > 1 ? PFO_COLUMN_HIDDEN : 0);
      for (guint i = 0; i < rows->len; i++)
        column->texts[i] = ((const Row *) g_ptr_array_index (rows, i))->cells[run].hottest;
    }
  column = pfo_table_add_column (table, "host", _ ("Host"), PFO_NO_RUN, PFO_UNIT_TEXT, 0);
  for (guint i = 0; i < rows->len; i++)
    column->texts[i] = ((const Row *) g_ptr_array_index (rows, i))->thread->host;
}

static int
compare_weights (gconstpointer a, gconstpointer b, gpointer rows)
{
  double x = ((Row **) rows)[*(const guint *) a]->weight, y = ((Row **) rows)[*(const guint *) b]->weight;

  return (x < y) - (x > y);
}

static void
add_chart (PfoViewBuilder *builder, const GPtrArray *rows)
{
  const PfoTable *table = builder->table;
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (guint));
  Figure figure = FIGURE_SECONDS;
  PfoChartSpec *spec;

  for (guint run = 0; run < table->n_runs; run++)
    if (isnan (builder->scope->runs[run].seconds))
      figure = FIGURE_SHARE;
  spec = pfo_chart_spec_new (PFO_CHART_BARS, _ ("Cost by thread"),
                             figure == FIGURE_SHARE ? PFO_CHART_UNIT_PERCENT : PFO_CHART_UNIT_SECONDS);
  g_ptr_array_add (builder->view->charts, spec);
  pfo_chart_add_run_series (spec, table);
  for (guint i = 0; i < rows->len; i++)
    if (table->rows[i].depth == 0)
      g_array_append_val (order, i);
  g_array_sort_with_data (order, compare_weights, rows->pdata);
  spec->n_omitted = order->len - MIN (order->len, MAX_BARS);
  for (guint i = 0; i < MIN (order->len, MAX_BARS); i++)
    {
      guint at = g_array_index (order, guint, i);
      const Row *row = g_ptr_array_index (rows, at);
      guint32 bar = pfo_chart_spec_add_row (spec, table->rows[at].name, table->rows[at].key);

      for (guint run = 0; run < table->n_runs; run++)
        pfo_chart_spec_add_item (
            spec, &(PfoChartItem){ .row = bar, .series = run, .value = row->cells[run].figures[figure] });
    }
  if (table->n_runs == 1 && order->len > 1)
    {
      guint busiest = g_array_index (order, guint, 0);

      pfo_view_set_headline (
          builder->view, _ ("%s is the busiest of %u, with %s of the run"), table->rows[busiest].name, order->len,
          pfo_format_brief (((const Row *) g_ptr_array_index (rows, busiest))->weight, PFO_UNIT_PERCENT).text);
    }
}

static void
describe_waiting (PfoViewBuilder *builder)
{
  guint chosen = pfo_view_get_chosen_run (builder, builder->scope->baseline);
  gboolean any = FALSE;

  for (guint run = 0; run < builder->scope->n_runs; run++)
    {
      JsonObject *fields = builder->table->runs[run].fields;
      PfoWaiting waiting;
      g_autofree char *sentence = NULL;

      if (!pfo_activity_get_mean_waiting (builder->scope, run, &waiting))
        continue;
      any = TRUE;
      json_object_set_double_member (fields, "busy_threads", waiting.busy);
      json_object_set_double_member (fields, "lost_to_serial", waiting.serial);
      json_object_set_double_member (fields, "lost_to_imbalance", waiting.imbalance);
      json_object_set_double_member (fields, "lost_to_waiting", waiting.waiting);
      json_object_set_double_member (fields, "preempted_threads", waiting.preempted);
      sentence = g_strdup_printf (
          ngettext (
              "%s kept %.2f of %u thread busy; it lost %.2f to serial code, %.2f to imbalance and %.2f to waiting",
              "%s kept %.2f of %u threads busy; it lost %.2f to serial code, %.2f to imbalance and %.2f to waiting",
              waiting.workers),
          builder->scope->runs[run].name, waiting.busy, waiting.workers, waiting.serial, waiting.imbalance,
          waiting.waiting);
      if (run == chosen)
        pfo_view_set_headline (builder->view, "%s", sentence);
      else
        pfo_view_add_note (builder->view, "%s.", sentence);
      if (waiting.preempted > waiting.busy / 5)
        pfo_view_add_warning (builder->view,
                              _ ("%s was short of processors: on average %.2f threads could have run but found none "
                                 "free. That distorts the split of the lost speed-up."),
                              builder->scope->runs[run].name, waiting.preempted);
    }
  pfo_view_add_note (builder->view, "%s",
                     any ? _ ("A thread that spins while it waits, as in OpenMP and MPI by default, counts as busy.")
                         : _ ("To see waiting, record with “perf record --switch-events” and open perf.data."));
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) by_identity = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) shown = NULL;
  Threads self = { builder, rows, by_identity };

  for (guint run = 0; run < builder->scope->n_repeats; run++)
    add_run (&self, run);
  shown = add_rows (&self);
  if (shown->len == 0)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                   _ ("These runs have no figures by thread. Open perf.data, the output of “perf script”, or a MAQAO "
                      "result folder."));
      return FALSE;
    }
  add_columns (builder->table, shown);
  add_chart (builder, shown);
  describe_waiting (builder);
  return pfo_job_check (builder->job, error);
}

const PfoViewType pfo_threads_view = {
  .name = "threads",
  .title = N_ ("Threads"),
  .summary = N_ ("List threads"),
  .build = build,
  .page = { .host = &pfo_functions_view },
  .deck = { PFO_DECK_PART_APPENDIX, 2, PFO_DECK_ONLY_TO_READ },
};
