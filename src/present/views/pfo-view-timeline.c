/* When each thread ran. It draws the run as it was read, since it is here that a part of the run is picked. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "analysis/pfo-activity.h"
#include "present/wording/pfo-format.h"
#include "present/charts/pfo-chart-spec.h"
#include "present/wording/pfo-thread-names.h"

#define MAX_LANES 64
#define MAX_BINS 600
/* With fewer, chance would make a busy thread look ragged. */
#define SAMPLES_PER_BIN 8

typedef struct
{
  PfoId thread;
  double weight;
  guint n_samples;
} Lane;

typedef struct
{
  const PfoRun *run;
  const PfoProfile *profile;
  PfoThreadActivity *activity;
  Lane *lanes;
  guint n_lanes;
  guint n_bins;
  double step;  /* seconds */
  double *fill; /* by lane and bin: running seconds, or else weight */
  double full;
} Timeline;

static int
compare_lanes (gconstpointer a, gconstpointer b, gpointer data)
{
  double x = ((const Lane *) a)->weight, y = ((const Lane *) b)->weight;

  return (x < y) - (x > y);
}

static void
choose_lanes (Timeline *self)
{
  double end = 0;

  for (guint i = 0; i < self->profile->samples->len; i++)
    {
      const PfoSample sample = pfo_samples_get (self->profile->samples, i);

      if (sample.thread == PFO_NONE)
        continue;
      self->lanes[sample.thread].weight += sample.weight;
      self->lanes[sample.thread].n_samples++;
    }
  for (PfoId t = 0; t < self->run->threads->len; t++)
    if (!isnan (self->activity[t].start))
      {
        self->lanes[t].thread = t;
        self->lanes[self->n_lanes++] = self->lanes[t];
        end = MAX (end, self->activity[t].end);
      }
  g_qsort_with_data (self->lanes, (gint) self->n_lanes, sizeof (Lane), compare_lanes, NULL);
  self->n_bins = MAX_BINS;
  if (self->run->waits->len == 0 && self->n_lanes > 0)
    {
      const PfoThreadActivity *busiest = &self->activity[self->lanes[0].thread];
      double samples = self->lanes[0].n_samples * end / fmax (busiest->end - busiest->start, 1e-9);

      self->n_bins = (guint) CLAMP (samples / SAMPLES_PER_BIN, 1, MAX_BINS);
    }
  self->step = fmax (end, 1e-6) / self->n_bins;
}

static guint
bin_of (const Timeline *self, double time)
{
  return (guint) fmin (time / self->step, self->n_bins - 1);
}

static void
add_span (const Timeline *self, double *bins, double start, double end, double sign)
{
  for (guint bin = bin_of (self, start); bin <= bin_of (self, end); bin++)
    bins[bin] += sign * fmax (fmin (end, (bin + 1) * self->step) - fmax (start, bin * self->step), 0);
}

/* Context switches tell exactly when a thread ran; without them its samples must do. */
static void
fill_bins (Timeline *self, guint n_drawn)
{
  g_autofree double **bins = g_new0 (double *, self->run->threads->len);
  const GArray *waits = self->run->waits;
  const PfoSamples *samples = self->profile->samples;
  gboolean timed = waits->len > 0 || self->profile->clock == PFO_CLOCK_CPU;
  double scale = timed ? self->profile->seconds / self->profile->event_count : 1;

  for (guint lane = 0; lane < n_drawn; lane++)
    {
      PfoId t = self->lanes[lane].thread;

      bins[t] = self->fill + lane * self->n_bins;
      if (waits->len > 0)
        add_span (self, bins[t], self->activity[t].start, self->activity[t].end, 1);
    }
  for (guint i = 0; i < waits->len; i++)
    {
      const PfoWait *wait = &g_array_index (waits, PfoWait, i);

      if (bins[wait->thread] != NULL)
        add_span (self, bins[wait->thread], (double) wait->start / 1e9, (double) wait->end / 1e9, -1);
    }
  for (guint i = 0; waits->len == 0 && i < samples->len; i++)
    {
      const PfoSample sample = pfo_samples_get (samples, i);

      if (sample.thread != PFO_NONE && bins[sample.thread] != NULL)
        bins[sample.thread][bin_of (self, (double) sample.time / 1e9)] += sample.weight * scale;
    }
  self->full = timed ? self->step : G_MINDOUBLE;
  for (guint i = 0; !timed && i < n_drawn * self->n_bins; i++)
    self->full = MAX (self->full, self->fill[i]);
}

/* Neighbouring bins that look alike become one item. */
static void
add_lane_items (const Timeline *self, PfoChartSpec *spec, guint lane, const char *label)
{
  const PfoThreadActivity *life = &self->activity[self->lanes[lane].thread];
  const double *bins = self->fill + lane * self->n_bins;

  if (self->run->waits->len > 0)
    pfo_chart_spec_add_item (
        spec, &(PfoChartItem){
                  .row = lane, .series = 1, .x = life->start, .x_end = life->end, .value = 1, .tooltip = label });
  for (guint first = 0, last; first < self->n_bins; first = last)
    {
      double sum = bins[first], value;
      g_autofree char *tooltip = NULL;

      for (last = first + 1; last < self->n_bins && fabs (bins[last] - bins[first]) < 0.01 * self->full; last++)
        sum += bins[last];
      value = fmin (sum / (last - first) / self->full, 1);
      if (!(value > 0.005))
        continue;
      tooltip = g_strdup_printf (self->full == self->step ? _ ("%s\n%.3f s to %.3f s: running %s of the time")
                                                          : _ ("%s\n%.3f s to %.3f s: %s of the highest rate"),
                                 label, first * self->step, last * self->step,
                                 pfo_format_brief (value * 100, PFO_UNIT_PERCENT).text);
      pfo_chart_spec_add_item (
          spec,
          &(PfoChartItem){
              .row = lane, .x = first * self->step, .x_end = last * self->step, .value = value, .tooltip = tooltip });
    }
}

static void
add_lanes (PfoViewBuilder *builder, const Timeline *self, guint run, guint n_drawn)
{
  PfoTable *table = builder->table;
  g_autofree char *title = g_strdup_printf (_ ("Threads of %s over time"), table->runs[run].name);
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_TIMELINE, title, PFO_CHART_UNIT_PLAIN);
  PfoTableColumn *starts, *ends, *waiting;

  spec->run_name = pfo_chart_spec_intern (spec, table->runs[run].name);
  g_ptr_array_add (builder->view->charts, spec);
  pfo_chart_spec_add_series (
      spec, &(PfoChartSeries){ .name = _ ("Running"), .paint = PFO_PAINT (RUN, table->runs[run].colour) });
  if (self->run->waits->len > 0)
    pfo_chart_spec_add_series (spec, &(PfoChartSeries){ .name = _ ("Waiting"), .paint = PFO_PAINT (NEUTRAL, 0) });
  for (guint lane = 0; lane < self->n_lanes; lane++)
    {
      const PfoThread *thread = pfo_run_thread (self->run, self->lanes[lane].thread);
      g_autofree char *label = pfo_thread_dup_label (thread);
      g_autofree char *key = pfo_thread_dup_key (thread);

      pfo_table_add_row (table, PFO_ROW_THREAD, PFO_NO_ROW, pfo_table_intern (table, label))->key =
          pfo_table_intern (table, key);
      if (lane < n_drawn)
        add_lane_items (self, spec, pfo_chart_spec_add_row (spec, label, key), label);
    }

  pfo_table_add_column (table, "name", _ ("Thread"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  starts = pfo_table_add_column (table, "start", _ ("Start"), (int) run, PFO_UNIT_SECONDS, 0);
  ends = pfo_table_add_column (table, "end", _ ("End"), (int) run, PFO_UNIT_SECONDS, 0);
  waiting = pfo_table_add_column (table, "waiting_seconds", _ ("Waiting"), (int) run, PFO_UNIT_SECONDS, 0);
  for (guint lane = 0; lane < self->n_lanes; lane++)
    {
      const PfoThreadActivity *activity = &self->activity[self->lanes[lane].thread];

      starts->numbers[lane] = activity->start;
      ends->numbers[lane] = activity->end;
      waiting->numbers[lane] = self->run->waits->len > 0 ? activity->waiting : NAN;
    }
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  const PfoScope *scope = builder->scope;
  guint chosen = pfo_view_get_chosen_run (builder, scope->baseline);

  for (guint i = 0; i < scope->n_runs; i++)
    {
      guint run = (chosen + i) % scope->n_runs, n_drawn;
      const PfoRun *repeat = pfo_study_run_repeat (pfo_study_run (builder->study, scope->runs[run].index), 0);
      const PfoProfile *profile = pfo_run_find_profile (repeat, scope->runs[run].event);

      if (profile == NULL || !profile->timed || profile->samples->len == 0 || repeat->threads->len == 0)
        continue;

      g_autofree PfoThreadActivity *activity = pfo_activity_by_thread (repeat, profile);
      g_autofree Lane *lanes = g_new0 (Lane, repeat->threads->len);
      g_autofree double *fill = g_new0 (double, MAX_LANES *MAX_BINS);
      Timeline self = { .run = repeat, .profile = profile, .activity = activity, .lanes = lanes, .fill = fill };

      choose_lanes (&self);
      n_drawn = MIN (self.n_lanes, MAX_LANES);
      fill_bins (&self, n_drawn);
      add_lanes (builder, &self, run, n_drawn);
      if (n_drawn < self.n_lanes)
        pfo_view_add_note (builder->view, _ ("Only the busiest threads are drawn: %u of %u."), n_drawn, self.n_lanes);
      if (scope->runs[run].n_repeats > 1)
        pfo_view_add_note (builder->view, _ ("The timeline is that of the first repeat."));
      return pfo_job_check (builder->job, error);
    }
  g_set_error (error, PFO_ERROR, PFO_ERROR_NO_DATA,
               _ ("Only a recording keeps the times of its samples. Open perf.data."));
  return FALSE;
}

const PfoViewType pfo_timeline_view = {
  .name = "timeline",
  .title = N_ ("Timeline"),
  .options = PFO_OPTIONS ({ "run", PFO_OPTION_RUN, NULL, N_ ("The run to draw") }),
  .build = build,
};
