#include "import/perf/pfo-perf-table.h"

#include <glib/gi18n.h>

#include "import/perf/pfo-perf-fragments.h"
#include "import/pfo-scan.h"

/* Half of the last printed digit. */
#define ROUNDING 0.00501

/* The totals of a count with which every row so far rounds to its printed share. */
typedef struct
{
  double sum;
  double low;
  double high;
} Total;

typedef struct
{
  PfoProfile *profile;
  double listed;
  gboolean has_self_above_children;
  double smallest; /* of the shares by which rows are sorted */
  Total samples;
  Total period;
} Event;

struct PfoPerfTable
{
  PfoRun *run;
  PfoPerfKeys *keys;
  const PfoPerfTitle *title;
  PfoPerfGraph graph;
  Event *events;
  guint n_events;
  guint64 n_rows;
  double last_share;
  gboolean starts_with_symbol;
  char *name_title; /* where rows are not named by a symbol */
};

PfoPerfTable *
pfo_perf_table_new (PfoRun *run, PfoPerfKeys *keys, const PfoPerfTitle *title)
{
  PfoPerfTable *table = g_new (PfoPerfTable, 1);
  guint n_named = title->events != NULL ? g_strv_length (title->events) : 0;

  *table = (PfoPerfTable){ .run = run, .keys = keys, .title = title, .n_events = MAX (n_named, 1) };
  table->events = g_new (Event, table->n_events);
  for (guint i = 0; i < table->n_events; i++)
    {
      guint n_profiles = run->profiles->len;
      PfoProfile *profile = pfo_run_ensure_profile (run, i < n_named ? title->events[i] : NULL);

      /* A group can hold one event twice. */
      if (run->profiles->len == n_profiles && i < n_named && (n_named > 1 || profile->functions.all->len > 0))
        {
          g_autofree char *numbered = g_strdup_printf ("%s #%u", title->events[i], i + 1);

          profile = pfo_run_ensure_profile (run, numbered);
        }
      table->events[i] = (Event){ profile, 0, FALSE, NAN, { 0, 0, INFINITY }, { 0, 0, INFINITY } };
    }
  pfo_perf_keys_start_table (keys);
  pfo_perf_graph_init (&table->graph, run);
  return table;
}

void
pfo_perf_table_free (PfoPerfTable *table)
{
  pfo_perf_graph_clear (&table->graph);
  g_free (table->name_title);
  g_free (table->events);
  g_free (table);
}

PfoPerfGraph *
pfo_perf_table_get_graph (PfoPerfTable *table)
{
  return &table->graph;
}

static double
get_figure (const PfoPerfLayout *layout, PfoPerfKind kind, guint event)
{
  return layout->by_kind[kind] != NULL && event < layout->n_events ? layout->by_kind[kind]->figures[event]
                                                                   : (double) NAN;
}

static double
get_sort_share (const PfoPerfLayout *layout, guint event)
{
  return fmax (get_figure (layout, PFO_PERF_CHILDREN, event), get_figure (layout, PFO_PERF_SELF, event));
}

static void
add_to_total (Total *total, double count, double share)
{
  if (isnan (count))
    return;
  total->sum += count;
  total->low = fmax (total->low, 100 * count / (share + ROUNDING));
  if (share > ROUNDING)
    total->high = fmin (total->high, 100 * count / (share - ROUNDING));
}

static void
add_figures (Event *event, const PfoPerfLayout *layout, guint index, PfoId function)
{
  PfoColumns *columns = &event->profile->functions;
  double self = get_figure (layout, PFO_PERF_SELF, index);
  double children = get_figure (layout, PFO_PERF_CHILDREN, index);
  double samples = get_figure (layout, PFO_PERF_SAMPLES, index);
  double period = get_figure (layout, PFO_PERF_PERIOD, index);

  pfo_columns_add (columns, PFO_ROLE_SHARE, function, self);
  pfo_columns_add (columns, PFO_ROLE_SAMPLES, function, samples);
  pfo_columns_add (columns, PFO_ROLE_COUNT, function, period);
  pfo_columns_add (columns, PFO_ROLE_TOTAL_SHARE, function, children);
  if (pfo_columns_get (columns, PFO_ROLE_TOTAL_SHARE, function) > 100)
    pfo_columns_set (columns, PFO_ROLE_TOTAL_SHARE, function, 100);
  event->has_self_above_children |= self > children + 1;
  event->listed += isnan (self) ? 0 : self;
  event->smallest = fmin (event->smallest, get_sort_share (layout, index));
  add_to_total (&event->samples, samples, self);
  add_to_total (&event->period, period, self);
}

static void
add_source_line (PfoRun *run, PfoProfile *profile, PfoSpan cell, PfoId id, double share, double count)
{
  PfoLineCost cost = { .function = id, .share = share, .count = count };
  gsize file_length;

  if (isnan (share) || !pfo_perf_parse_position (cell.text, cell.length, &file_length, &cost.line) || cost.line == 0)
    return;
  cost.file = pfo_run_intern (run, cell.text, file_length);
  g_array_append_val (profile->lines, cost);

  /* The first row of a function is its hottest line. */
  PfoFunction *function = pfo_run_function (run, id);

  if (function->file == NULL)
    {
      function->file = cost.file;
      function->line = cost.line;
    }
}

/* "4711:name", or "name: 4711" before version 3.17. */
static void
add_thread (PfoRun *run, PfoProfile *profile, PfoSpan cell, PfoId function, double share)
{
  const char *p = cell.text, *end = cell.text + cell.length;
  const char *colon = memrchr (p, ':', cell.length);
  PfoThread thread = { .pid = -1, .rank = -1 };
  guint64 tid = G_MAXUINT64;

  if (colon == NULL || isnan (share))
    return;
  if (pfo_scan_u64 (&p, &tid) && *p == ':')
    thread.name = pfo_run_intern (run, p + 1, end - p - 1);
  else
    {
      p = pfo_skip_blanks (colon + 1);
      pfo_scan_u64 (&p, &tid);
      thread.name = pfo_run_intern (run, cell.text, colon - cell.text);
    }
  thread.tid = tid <= G_MAXINT32 ? (gint32) tid : -1;

  PfoThreadCost cost = { pfo_run_ensure_thread (run, &thread), function, share, NAN };

  g_array_append_val (profile->thread_costs, cost);
}

static void
add_text (PfoRun *run, PfoProfile *profile, const PfoPerfColumn *from, PfoId function)
{
  if (from->cell.length == 1 && *from->cell.text == '-')
    return;

  PfoColumn *column = pfo_columns_ensure_other (&profile->functions, from->title, NULL, PFO_MERGE_NONE);
  const char *text = pfo_run_intern (run, from->cell.text, from->cell.length);
  const char *earlier = pfo_column_get_text (column, function);

  /* The rows of one function, as on several CPUs, disagree. */
  pfo_column_set_text (column, function, earlier == NULL || earlier == text ? text : pfo_run_intern (run, "…", -1));
}

static void
add_other_cells (PfoRun *run, PfoProfile *profile, const PfoPerfLayout *layout, guint index, PfoId function)
{
  const PfoPerfColumn *name = pfo_perf_keys_get_name_column (layout);
  double share = get_figure (layout, PFO_PERF_SELF, index);

  for (const PfoPerfColumn *column = layout->columns; column < layout->columns + layout->n_columns; column++)
    if (column->cell.length == 0)
      continue;
    else if (column->kind == PFO_PERF_OTHER_SHARE)
      pfo_column_add (pfo_columns_ensure_other (&profile->functions, column->title, "%", PFO_MERGE_SUM), function,
                      column->figures[index]);
    else if (column->kind == PFO_PERF_SOURCE_LINE)
      add_source_line (run, profile, column->cell, function, share, get_figure (layout, PFO_PERF_PERIOD, index));
    else if (column->kind == PFO_PERF_THREAD)
      add_thread (run, profile, column->cell, function, share);
    else if (column->kind == PFO_PERF_SOURCE_FILE && *column->cell.text != '?'
             && pfo_run_function (run, function)->file == NULL)
      pfo_run_function (run, function)->file = pfo_run_intern (run, column->cell.text, column->cell.length);
    else if ((column->kind == PFO_PERF_OTHER || column->kind == PFO_PERF_IPC) && column != name)
      add_text (run, profile, column, function);
}

static void
note_layout (PfoPerfTable *table, const PfoPerfLayout *layout)
{
  const PfoPerfColumn *name = pfo_perf_keys_get_name_column (layout);
  const PfoPerfColumn *first_key = layout->columns;

  while (pfo_perf_kind_is_figure (first_key->kind))
    first_key++;
  table->starts_with_symbol = first_key->kind == PFO_PERF_SYMBOL;
  if (name->kind != PFO_PERF_SYMBOL && name->kind != PFO_PERF_LEVEL)
    table->name_title = g_strdup (name->title);
}

void
pfo_perf_table_add_row (PfoPerfTable *table, const PfoPerfLayout *layout, gboolean is_indented)
{
  PfoId function = pfo_perf_keys_resolve (table->keys, layout);

  pfo_perf_graph_close (&table->graph);
  if (function == PFO_NONE)
    return;
  if (table->n_rows++ == 0)
    note_layout (table, layout);
  for (guint i = 0; i < MIN (table->n_events, layout->n_events); i++)
    {
      add_figures (&table->events[i], layout, i, function);
      add_other_cells (table->run, table->events[i].profile, layout, i, function);
    }
  table->last_share = get_sort_share (layout, 0);
  if (!isnan (table->last_share))
    pfo_perf_graph_open (&table->graph, function, table->last_share, get_figure (layout, PFO_PERF_SELF, 0),
                         is_indented);
}

gboolean
pfo_perf_table_is_restarted_by (const PfoPerfTable *table, const PfoPerfLayout *layout, PfoPerfGap gap,
                                gboolean has_heading)
{
  if (table->n_rows == 0 || gap == PFO_PERF_GAP_VERSION || layout->levels != NULL)
    return table->n_rows > 0 && gap == PFO_PERF_GAP_VERSION;

  gboolean rises = get_sort_share (layout, 0) > table->last_share;
  gboolean is_excerpt = table->title->events == NULL;
  double listed = table->events[0].listed + get_figure (layout, PFO_PERF_SELF, 0);

  if (gap >= PFO_PERF_GAP_PROSE)
    return rises || pfo_perf_keys_is_repeated (table->keys, layout, gap == PFO_PERF_GAP_PROSE && !is_excerpt);
  if (!rises && gap == PFO_PERF_GAP_NONE)
    return FALSE;
  return (rises && (gap == PFO_PERF_GAP_BLANK || (!has_heading && listed > 100.5 + ROUNDING * table->n_rows)))
         || (is_excerpt && pfo_perf_keys_is_repeated (table->keys, layout, TRUE));
}

static gboolean
is_complete (const PfoPerfTable *table, const Event *event)
{
  double missing = 100 - event->listed;

  /* Rounding errors pile up only over many small rows of one size. */
  return missing <= ROUNDING * table->n_rows && (event->smallest <= 0.05 || missing <= 0.1);
}

gboolean
pfo_perf_table_is_complete (const PfoPerfTable *table)
{
  return table->events[0].profile->functions.by_role[PFO_ROLE_SHARE] == NULL || is_complete (table, &table->events[0]);
}

static gboolean
agrees (const Total *total, double whole)
{
  return whole > 0 && total->low <= whole && whole <= total->high;
}

/* Counts are exact where printed shares have two decimals. */
static void
set_shares_from (PfoProfile *profile, PfoRole role, double whole)
{
  const PfoColumn *counts = profile->functions.by_role[role];

  for (guint i = 0; i < counts->numbers->len; i++)
    pfo_columns_set (&profile->functions, PFO_ROLE_SHARE, i, 100 * pfo_column_get (counts, i) / whole);
}

static void
set_totals (const PfoPerfTable *table, const Event *event)
{
  const PfoPerfTitle *title = table->title;
  PfoProfile *profile = event->profile;

  /* The title of a group sums its events. */
  if (table->n_events == 1)
    {
      profile->n_samples = title->n_samples;
      profile->event_count = title->event_count;
    }
  if (isnan (profile->n_samples)
          ? event->samples.sum > 0 && is_complete (table, event)
          : event->samples.sum > title->n_samples && event->samples.sum < title->n_samples + title->samples_step)
    profile->n_samples = event->samples.sum;
  if (isnan (profile->event_count) && event->period.sum > 0)
    {
      if (agrees (&event->period, event->period.sum))
        profile->event_count = event->period.sum;
      else if (event->period.low <= event->period.high && isfinite (event->period.high))
        profile->event_count = round ((event->period.low + event->period.high) / 2);
    }
}

static void
refine_shares (const PfoPerfTable *table, const Event *event, PfoReport *report)
{
  PfoProfile *profile = event->profile;
  gboolean has_shares = profile->functions.by_role[PFO_ROLE_SHARE] != NULL;

  if (profile->functions.by_role[PFO_ROLE_COUNT] != NULL)
    {
      if (agrees (&event->period, profile->event_count))
        set_shares_from (profile, PFO_ROLE_COUNT, profile->event_count);
      else if (profile->event_count > 0)
        pfo_report_warn (report, _ ("The periods of the rows do not agree with their shares and the event count."));
    }
  else if (profile->functions.by_role[PFO_ROLE_SAMPLES] == NULL)
    return;
  else if (has_shares && agrees (&event->samples, event->samples.sum))
    set_shares_from (profile, PFO_ROLE_SAMPLES, event->samples.sum);
  else if (!has_shares && event->samples.sum > 0)
    {
      set_shares_from (profile, PFO_ROLE_SAMPLES, fmax (event->samples.sum, profile->n_samples));
      if (profile->event == NULL || !pfo_event_is_cpu_time (profile->event))
        pfo_report_warn (report, _ ("The report has no Overhead column, so shares count samples and not periods."));
    }
}

gboolean
pfo_perf_table_finish (PfoPerfTable *table, gboolean is_cut_off, PfoReport *report, const PfoJob *job, GError **error)
{
  for (const Event *event = table->events; event < table->events + table->n_events; event++)
    {
      set_totals (table, event);
      refine_shares (table, event, report);
      if (is_complete (table, event) && !is_cut_off)
        event->profile->threshold = 0;
      /* A group is sorted by its first event alone. */
      else if (event == table->events)
        event->profile->threshold = event->smallest == 0 ? 0.005 : event->smallest;
      if (event->has_self_above_children)
        pfo_report_warn (report, _ ("Some rows have more Self than Children. If the two percents are of two events, "
                                    "paste the report with its heading."));
      if (event->listed > 100.05 + ROUNDING * table->n_rows)
        pfo_report_warn (report, _ ("The rows add up to %.2f%%: the report is damaged, or joins several."),
                         event->listed);
    }
  if (table->name_title != NULL)
    pfo_report_warn (report, _ ("The report has no Symbol column, so its rows stand for “%s”."), table->name_title);
  else if (table->title->events == NULL && pfo_perf_keys_get_doubled (table->keys) != NULL)
    pfo_report_warn (report,
                     _ ("“%s” is listed twice, and is read as two functions. If the rows are of two reports, put a "
                        "line such as “After:” between them."),
                     pfo_perf_keys_get_doubled (table->keys));

  PfoPerfEntries entries = table->name_title != NULL   ? PFO_PERF_ENTRIES_GROUPS
                           : table->starts_with_symbol ? PFO_PERF_ENTRIES_FIRST_FRAMES
                                                       : PFO_PERF_ENTRIES_FUNCTIONS;

  return pfo_perf_fragments_build (&table->graph, table->events[0].profile, entries, job, error);
}
