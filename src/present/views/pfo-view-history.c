/* The steps in a series of runs. */
#include "present/views/pfo-view-history.h"

#include <glib/gi18n.h>

#include "present/costs/pfo-cost-table.h"
#include "present/views/pfo-views.h"

#define MAX_NOTES 3
#define MAX_STEPS_WITH_LINES 10

void
pfo_step_link (const PfoHistory *history, const PfoStep *step, PfoRequest *request)
{
  guint before = history->points[step->at - 1], after = history->points[step->at];
  const char *names[] = { history->scope->runs[before].name, history->scope->runs[after].name, NULL };
  g_autofree char *key = step->series != PFO_NONE ? pfo_matching_dup_key (history->matching, step->series) : NULL;

  pfo_request_set_view (request, &pfo_compare_view);
  pfo_request_set_member (request, "runs", g_variant_new_strv (names, -1));
  /* Named only where need be, since the page would keep that baseline when it shows all runs again. */
  pfo_request_set (&request->baseline, before > after || after == history->scope->baseline ? names[0] : NULL);
  pfo_request_set (&request->run, NULL);
  pfo_request_set (&request->selection, key);
  request->by_commit = FALSE;
}

static const char *
get_label (PfoViewBuilder *builder, const PfoHistory *history, guint run)
{
  g_autofree char *label = pfo_history_dup_label (history, run);

  return pfo_table_intern (builder->table, label);
}

static void
add_row (PfoViewBuilder *builder, const PfoHistory *history, const PfoStep *step)
{
  PfoTable *table = builder->table;
  PfoRequest *link = pfo_request_copy (builder->request);
  PfoRow *row = step->series != PFO_NONE ? pfo_table_add_group_row (table, PFO_ROW_STEP, PFO_NO_ROW, step->series)
                                         : pfo_table_add_row (table, PFO_ROW_STEP, PFO_NO_ROW, _ ("The whole run"));
  const char *place = pfo_table_printf (table, "%u@%u", step->series, step->at);

  row->key = pfo_table_intern_key (table, &(PfoRowKey){ PFO_ROW_STEP, place });
  pfo_step_link (history, step, link);
  g_ptr_array_add (builder->view->links, link);
}

#define add_column(id, title, unit, flags) pfo_table_add_column (table, id, title, PFO_NO_RUN, unit, flags)

static void
add_columns (PfoViewBuilder *builder, const PfoHistory *history, const GPtrArray *steps)
{
  const PfoScope *scope = builder->scope;
  PfoTable *table = builder->table;
  PfoUnit unit = history->basis == PFO_BASIS_SHARE ? PFO_UNIT_SECONDS : pfo_basis_get_unit (history->basis);

  add_column ("name", _ ("Function"), PFO_UNIT_NAME, 0);

  PfoTableColumn *label = add_column ("label", _ ("Since"), PFO_UNIT_TEXT, 0);
  PfoTableColumn *before = add_column ("before", _ ("Before"), unit, 0),
                 *after = add_column ("after", _ ("After"), unit, 0);
  PfoTableColumn *delta = add_column ("delta", _ ("Change"), unit, PFO_COLUMN_SIGNED);
  PfoTableColumn *percent = add_column ("percent", _ ("Relative"), PFO_UNIT_PERCENT, PFO_COLUMN_SIGNED);
  PfoTableColumn *stake = add_column ("stake", _ ("Of a run"), PFO_UNIT_PERCENT, PFO_COLUMN_SIGNED);
  PfoTableColumn *subject = add_column ("subject", _ ("Commit subject"), PFO_UNIT_TEXT, 0);
  PfoTableColumn *commit = add_column ("commit", _ ("Commit"), PFO_UNIT_TEXT, PFO_COLUMN_HIDDEN);
  PfoTableColumn *at = add_column ("at", _ ("First run after"), PFO_UNIT_COUNT, PFO_COLUMN_HIDDEN);
  PfoTableColumn *earliest = add_column ("earliest", _ ("At the earliest"), PFO_UNIT_COUNT, PFO_COLUMN_HIDDEN);
  PfoTableColumn *latest = add_column ("latest", _ ("At the latest"), PFO_UNIT_COUNT, PFO_COLUMN_HIDDEN);
  PfoTableColumn *sentence = add_column ("sentence", _ ("In words"), PFO_UNIT_TEXT, PFO_COLUMN_HIDDEN);
  PfoTableColumn *remarks = add_column ("remarks", _ ("Remarks"), PFO_UNIT_TEXT, PFO_COLUMN_HIDDEN);

  for (guint i = 0; i < steps->len; i++)
    {
      const PfoStep *step = steps->pdata[i];
      guint run = history->points[step->at];
      g_autofree char *headline = pfo_step_dup_headline (history, step);
      PfoLineCause cause;
      g_autofree char *said = pfo_step_dup_remarks (
          history, step, i < MAX_STEPS_WITH_LINES ? pfo_history_find_line (history, step, &cause) : NULL);

      /* A step in wall time has no place in columns of event counts. */
      if (pfo_step_get_unit (history, step) == unit)
        {
          before->numbers[i] = step->before;
          after->numbers[i] = step->after;
          delta->numbers[i] = step->after - step->before;
        }
      percent->numbers[i] = step->before > 0 ? (step->after / step->before - 1) * 100 : (double) NAN;
      stake->numbers[i] = pfo_history_get_stake (history, step);
      label->texts[i] = get_label (builder, history, run);
      subject->texts[i] = pfo_history_get_subject (history, run);
      commit->texts[i] = pfo_scope_get_commit (scope, run);
      at->numbers[i] = run;
      earliest->numbers[i] = history->points[step->earliest];
      latest->numbers[i] = history->points[step->latest];
      sentence->texts[i] = pfo_table_intern (table, headline);
      remarks->texts[i] = pfo_table_intern (table, said);
    }
}

/* The latest runs matter most, and cannot be confirmed yet. */
static void
note_unconfirmed (PfoViewBuilder *builder, const PfoHistory *history)
{
  for (guint i = 0, n_notes = 0; i < history->steps->len && n_notes < MAX_NOTES; i++)
    {
      const PfoStep *step = pfo_history_step (history, i);

      if (step->is_confirmed)
        continue;

      g_autofree char *headline = pfo_step_dup_headline (history, step);
      guint n_more = step->at + PFO_STEP_SUPPORT - history->n_points;

      n_notes++;
      if (step->at < PFO_STEP_SUPPORT)
        pfo_view_add_note (builder->view,
                           _ ("Not counted, since too few runs come before it to rule out bad luck: %s."), headline);
      else
        pfo_view_add_warning (builder->view,
                              ngettext ("Not confirmed until %1$u more run agrees: %2$s.",
                                        "Not confirmed until %1$u more runs agree: %2$s.", n_more),
                              n_more, headline);
    }
}

static void
add_words (PfoViewBuilder *builder, const PfoHistory *history, const GPtrArray *steps)
{
  const PfoScope *scope = builder->scope;
  PfoView *view = builder->view;
  guint n_failed = scope->n_runs - history->n_points;

  view->headline = pfo_history_dup_headline (history);
  view->explanation =
      g_strdup (steps->len > 0 ? pfo_table_find_column (builder->table, "remarks", PFO_NO_RUN)->texts[0] : NULL);
  g_free (view->caption);
  /* Translators: a number, the first and the last run, and a measure such as "CPU time". */
  view->caption = g_strdup_printf (
      _ ("%1$u runs from %2$s to %3$s · %4$s"), scope->n_runs, get_label (builder, history, history->order[0]),
      get_label (builder, history, history->order[scope->n_runs - 1]),
      history->basis == PFO_BASIS_SHARE ? pfo_clock_describe (PFO_CLOCK_WALL)
                                        : pfo_basis_describe (history->basis, scope->runs[0].clock));
  note_unconfirmed (builder, history);
  if (history->was_busy)
    pfo_view_add_note (view, _ ("The machine was busy, so wall time is not followed. A step in time spent asleep or "
                                "waiting would not show."));
  if (n_failed > 0)
    pfo_view_add_note (view,
                       ngettext ("%u run is left out, since its program failed.",
                                 "%u runs are left out, since their programs failed.", n_failed),
                       n_failed);
  if (!pfo_history_is_out_of_order (history))
    return;
  pfo_view_set_headline (view,
                         _ ("These runs are not in the order of their commits, so a step may name the wrong one"));
  pfo_request_set (&view->explanation, _ ("Order them by commit (--by-commit)."));
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  gboolean by_commit =
      builder->request->by_commit || (builder->request->in_story && pfo_history_can_order_by_commit (builder->scope));
  g_autoptr (PfoHistory) history = pfo_history_new (builder->matching, builder->request->basis, by_commit, error);
  g_autoptr (GPtrArray) steps = g_ptr_array_new ();

  if (history == NULL)
    return FALSE;
  for (guint i = 0; i < history->steps->len; i++)
    if (pfo_history_step (history, i)->is_confirmed)
      {
        g_ptr_array_add (steps, pfo_history_step (history, i));
        add_row (builder, history, pfo_history_step (history, i));
      }
  add_columns (builder, history, steps);
  add_words (builder, history, steps);
  g_ptr_array_add (builder->view->charts, pfo_chart_history (builder->table, history, steps));
  return TRUE;
}

const PfoViewType pfo_history_view = {
  .name = "history",
  .title = N_ ("History"),
  .summary = N_ ("Find the commit or night at which a function changed"),
  .options = PFO_OPTIONS ({ "by_commit", PFO_OPTION_FLAG, N_ ("Order the runs by the dates of their commits") }),
  .build = build,
  .detail = PFO_SCOPE_FULL,
  .page = { N_ ("History"), "pfo-history-symbolic" },
  .deck = { PFO_DECK_PART_RESULT, 0, PFO_DECK_IN_HISTORY },
};
