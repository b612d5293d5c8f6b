#include "present/costs/pfo-cost-table.h"

#include <glib/gi18n.h>

#include "base/pfo-parallel.h"

/* Not a column of a report, but listed among them. */
#define ROLE_IMBALANCE PFO_ROLE_OTHER

/* Begins the id of a column that only its report understands. */
#define REPORT_PREFIX "report:"

typedef struct
{
  PfoRole role;
  const char *id;
  const char *title;
  PfoUnit unit;
  gboolean is_cost;
  gboolean shown_for_one_run;
} Figure;

static const Figure figures[] = {
  { PFO_ROLE_SHARE, "share", N_ ("Share"), PFO_UNIT_PERCENT, TRUE, TRUE },
  { PFO_ROLE_SECONDS, "seconds", N_ ("Time"), PFO_UNIT_SECONDS, TRUE, TRUE },
  { PFO_ROLE_TOTAL_SHARE, "total_share", N_ ("With callees"), PFO_UNIT_PERCENT, FALSE, TRUE },
  { PFO_ROLE_COUNT, "count", N_ ("Count"), PFO_UNIT_COUNT, TRUE },
  { PFO_ROLE_SAMPLES, "samples", N_ ("Samples"), PFO_UNIT_COUNT, TRUE },
  { PFO_ROLE_OWN_SHARE, "own_share", N_ ("Share outside loops"), PFO_UNIT_PERCENT },
  { PFO_ROLE_OWN_SECONDS, "own_seconds", N_ ("Time outside loops"), PFO_UNIT_SECONDS },
  { PFO_ROLE_CALLS, "calls", N_ ("Calls"), PFO_UNIT_COUNT, FALSE, TRUE },
  { PFO_ROLE_THREADS, "threads", N_ ("Threads"), PFO_UNIT_COUNT },
  { PFO_ROLE_MAX_THREAD_SECONDS, "max_thread_seconds", N_ ("Slowest thread"), PFO_UNIT_SECONDS },
  { PFO_ROLE_DEVIATION_SECONDS, "deviation_seconds", N_ ("Deviation across threads"), PFO_UNIT_SECONDS },
  { ROLE_IMBALANCE, "imbalance", N_ ("Imbalance"), PFO_UNIT_FACTOR },
  { PFO_ROLE_VECTOR_SHARE, "vector_share", N_ ("Vectorised"), PFO_UNIT_PERCENT, FALSE, TRUE },
  { PFO_ROLE_VECTOR_WIDTH, "vector_width", N_ ("Vector width (bits)"), PFO_UNIT_COUNT },
  { PFO_ROLE_VECTOR_GAIN, "vector_gain", N_ ("Gain if vectorised"), PFO_UNIT_FACTOR, FALSE, TRUE },
};

void
pfo_row_set_fill (const PfoRowSet *set, PfoTableColumn *column, const double *values)
{
  for (guint b = 0; values != NULL && set->buckets != NULL && b < set->buckets->n; b++)
    if (set->row_of[b] != PFO_NO_ROW)
      column->numbers[set->row_of[b]] = values[b];
}

void
pfo_cost_table_add_name_columns (PfoCostTable *self, const char *title)
{
  static const char *const titles[] = {
    [PFO_BY_FUNCTION] = N_ ("Function"),   [PFO_BY_MODULE] = N_ ("Module"), [PFO_BY_CATEGORY] = N_ ("Category"),
    [PFO_BY_NAMESPACE] = N_ ("Namespace"), [PFO_BY_FILE] = N_ ("File"),     [PFO_BY_LINE] = N_ ("Line"),
    [PFO_BY_LOOP] = N_ ("Loop"),
  };

  pfo_table_add_column (self->table, "name", title != NULL ? title : _ (titles[self->by]), PFO_NO_RUN, PFO_UNIT_NAME,
                        0);
  if (self->by == PFO_BY_FUNCTION)
    pfo_table_add_column (self->table, "module", _ ("Module"), PFO_NO_RUN, PFO_UNIT_MODULE, 0);
}

static PfoColumnFlags
flags_of (const PfoCostTable *self, const Figure *figure, const char *metric)
{
  PfoColumnFlags cost = figure->is_cost ? PFO_COLUMN_COST : 0;

  if (g_strcmp0 (metric, figure->id) == 0)
    return cost | PFO_COLUMN_BAR;
  if (metric != NULL && self->table->n_runs == 1
      && (figure->shown_for_one_run
          || (figure->role == PFO_ROLE_COUNT && isnan (self->builder->scope->runs[0].seconds))))
    return cost;
  return cost | PFO_COLUMN_HIDDEN;
}

/* One figure of one run. Any processor sums it, and the columns are added in order. */
typedef struct
{
  const Figure *figure;
  guint run;
  double *values[PFO_N_SETS]; /* by bucket, or NULL */
} FigureSum;

typedef struct
{
  PfoCostTable *costs;
  const char *metric;
  guint n_begun;
  FigureSum sums[PFO_PIPELINE_SLOTS];
} FigureSums;

static gboolean
begin_figure (guint slot, gpointer data)
{
  FigureSums *all = data;
  guint n_runs = all->costs->table->n_runs;

  if (all->n_begun == G_N_ELEMENTS (figures) * n_runs || !pfo_job_check (all->costs->builder->job, NULL))
    return FALSE;
  all->sums[slot] = (FigureSum){ &figures[all->n_begun / n_runs], all->n_begun % n_runs };
  all->n_begun++;
  return TRUE;
}

static void
sum_figure (guint slot, guint worker, gpointer data)
{
  FigureSums *all = data;
  FigureSum *sum = &all->sums[slot];

  for (guint set = 0; set < PFO_N_SETS; set++)
    {
      const PfoBuckets *buckets = all->costs->sets[set].buckets;

      if (buckets != NULL)
        sum->values[set] = sum->figure->role == ROLE_IMBALANCE
                               ? pfo_buckets_imbalance (buckets, sum->run)
                               : pfo_buckets_mean (buckets, sum->run, sum->figure->role);
    }
}

static gboolean
add_figure (guint slot, gpointer data)
{
  const FigureSums *all = data;
  PfoCostTable *self = all->costs;
  const Figure *figure = all->sums[slot].figure;
  guint run = all->sums[slot].run;
  const PfoScope *scope = self->builder->scope;
  const PfoScopeRun *e = &scope->runs[run];
  PfoTableColumn *column = NULL;

  for (guint set = 0; set < PFO_N_SETS; set++)
    {
      g_autofree double *values = all->sums[slot].values[set];

      if (values != NULL && column == NULL)
        column = pfo_table_add_column (self->table, figure->id, _ (figure->title), (int) run, figure->unit,
                                       flags_of (self, figure, all->metric));
      pfo_row_set_fill (&self->sets[set], column, values);
    }
  if (column != NULL && self->unlisted_row != PFO_NO_ROW)
    column->numbers[self->unlisted_row] = pfo_scope_get_unlisted (scope, run)
                                          * (figure->role == PFO_ROLE_SHARE     ? 1
                                             : figure->role == PFO_ROLE_SECONDS ? e->seconds / 100
                                             : figure->role == PFO_ROLE_COUNT   ? e->event_count / 100
                                                                                : (double) NAN);
  return TRUE;
}

static void
fill_texts (const PfoRowSet *set, guint run, const PfoColumn *source, PfoTableColumn *column)
{
  const PfoRun *r = set->buckets->scope->repeats[run].data;

  for (guint i = set->buckets->of_loops ? r->loops->len : r->functions->len; i-- > 0;)
    {
      guint32 bucket = set->buckets->of[run][i];

      if (bucket != PFO_NONE && set->row_of[bucket] != PFO_NO_ROW && pfo_column_get_text (source, i) != NULL)
        column->texts[set->row_of[bucket]] = pfo_column_get_text (source, i);
    }
}

/* A column that only the report understands, under its own title. */
static void
add_other (PfoCostTable *self, const PfoColumn *model, guint run, const char *metric)
{
  guint repeat = self->builder->scope->runs[run].first_repeat;
  g_autofree char *id = g_strconcat (REPORT_PREFIX, model->title, NULL);
  PfoUnit unit = model->texts != NULL                ? PFO_UNIT_TEXT
                 : g_strcmp0 (model->unit, "%") == 0 ? PFO_UNIT_PERCENT
                 : g_strcmp0 (model->unit, "s") == 0 ? PFO_UNIT_SECONDS
                                                     : PFO_UNIT_NUMBER;
  PfoTableColumn *column = pfo_table_add_column (self->table, id, model->title, (int) run, unit,
                                                 g_strcmp0 (metric, id) == 0 ? PFO_COLUMN_BAR : PFO_COLUMN_HIDDEN);

  for (const PfoRowSet *set = self->sets; set < self->sets + PFO_N_SETS; set++)
    {
      const PfoColumn *source =
          set->buckets != NULL ? pfo_columns_find_other (pfo_buckets_get_columns (set->buckets, repeat), model->title)
                               : NULL;
      g_autofree double *values = NULL;

      if (source != NULL && unit == PFO_UNIT_TEXT)
        fill_texts (set, repeat, source, column);
      else if (source != NULL)
        pfo_row_set_fill (set, column, values = pfo_buckets_mean_other (set->buckets, run, model->title));
    }
}

static void
add_others (PfoCostTable *self, guint run, const char *metric)
{
  const PfoProfile *profile = pfo_scope_first_repeat (self->builder->scope, run)->profile;
  const PfoColumns *tables[] = { &profile->functions, &profile->loops };

  for (guint t = 0; t < (self->loops != NULL ? 2 : 1); t++)
    for (guint i = 0; i < tables[t]->all->len; i++)
      {
        const PfoColumn *column = g_ptr_array_index (tables[t]->all, i);

        if (column->role != PFO_ROLE_OTHER || (t > 0 && pfo_columns_find_other (tables[0], column->title) != NULL))
          continue;
        if (self->by == PFO_BY_FUNCTION || (column->merge == PFO_MERGE_SUM && column->texts == NULL))
          add_other (self, column, run, metric);
      }
}

/* The counts of one of a run's events, by bucket. */
static double *
count_event (const PfoBuckets *buckets, guint run, const char *event)
{
  const PfoRun *r = buckets->scope->repeats[run].data;
  const PfoProfile *profile = pfo_run_find_profile (r, event);

  return profile != NULL && profile->event_count > 0 ? pfo_buckets_count (buckets, run, profile) : NULL;
}

static const struct
{
  const char *id, *title, *numerator, *denominator;
  PfoUnit unit;
} ratios[] = {
  { "ipc", N_ ("Instructions per cycle"), "instructions", "cycles", PFO_UNIT_NUMBER },
  { "cache_miss_rate", N_ ("Cache misses"), "cache-misses", "cache-references", PFO_UNIT_PERCENT },
  { "branch_miss_rate", N_ ("Branch misses"), "branch-misses", "branches", PFO_UNIT_PERCENT },
};

static void
add_ratio (PfoCostTable *self, guint ratio, guint run, const char *metric)
{
  guint repeat = self->builder->scope->runs[run].first_repeat;
  gboolean shown = metric != NULL && (self->table->n_runs == 1 || g_str_equal (metric, ratios[ratio].id));
  PfoTableColumn *column = NULL;

  for (const PfoRowSet *set = self->sets; set < self->sets + PFO_N_SETS; set++)
    {
      g_autofree double *over =
          set->buckets != NULL ? count_event (set->buckets, repeat, ratios[ratio].numerator) : NULL;
      g_autofree double *under = over != NULL ? count_event (set->buckets, repeat, ratios[ratio].denominator) : NULL;

      if (under == NULL)
        continue;
      for (guint b = 0; b < set->buckets->n; b++)
        over[b] = under[b] > 0 ? over[b] / under[b] * (ratios[ratio].unit == PFO_UNIT_PERCENT ? 100 : 1) : (double) NAN;
      if (column == NULL)
        column = pfo_table_add_column (self->table, ratios[ratio].id, _ (ratios[ratio].title), (int) run,
                                       ratios[ratio].unit, shown ? 0 : PFO_COLUMN_HIDDEN);
      pfo_row_set_fill (set, column, over);
    }
}

void
pfo_cost_table_add_figures (PfoCostTable *self, const char *metric)
{
  pfo_pipeline_run (&(PfoPipeline){ begin_figure, sum_figure, add_figure }, &(FigureSums){ self, metric });
  for (guint i = 0; i < G_N_ELEMENTS (ratios); i++)
    for (guint run = 0; run < self->table->n_runs; run++)
      add_ratio (self, i, run, metric);
  for (guint run = 0; run < self->table->n_runs; run++)
    add_others (self, run, metric);
}

gboolean
pfo_metric_is_known (const char *id)
{
  for (guint i = 0; i < G_N_ELEMENTS (figures); i++)
    if (g_str_equal (id, figures[i].id))
      return TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (ratios); i++)
    if (g_str_equal (id, ratios[i].id))
      return TRUE;
  return g_str_has_prefix (id, REPORT_PREFIX);
}

void
pfo_cost_table_add_source_columns (PfoCostTable *self)
{
  const PfoMatching *matching = self->builder->matching;
  PfoTableColumn *options, *matched;

  if (self->by != PFO_BY_FUNCTION)
    return;
  pfo_table_add_column (self->table, "source", _ ("Source"), PFO_NO_RUN, PFO_UNIT_SOURCE, 0);
  matched = pfo_table_add_column (self->table, "matched", _ ("Merged because"), PFO_NO_RUN, PFO_UNIT_TEXT,
                                  self->members != NULL ? 0 : PFO_COLUMN_HIDDEN);
  options = pfo_table_add_column (self->table, "compile_options", _ ("Compile options"), PFO_NO_RUN, PFO_UNIT_TEXT,
                                  PFO_COLUMN_HIDDEN | PFO_COLUMN_SCREEN);
  for (guint32 group = 0; group < matching->n_groups; group++)
    {
      guint32 row = self->sets[PFO_SET_MAIN].row_of[group];
      const char *flags;

      if (row == PFO_NO_ROW)
        continue;
      /* Untouched pages of these columns cost no memory. */
      if ((flags = pfo_matching_get_place (matching, group, PFO_NONE).compile_options) != NULL)
        options->texts[row] = flags;
      if (matching->groups[group].is_merged)
        {
          g_autofree char *reasons = pfo_match_reason_describe (pfo_matching_get_reasons (matching, group));

          matched->texts[row] = reasons[0] != '\0' ? pfo_table_intern (self->table, reasons) : NULL;
        }
    }
}
