#include "present/wording/pfo-history-words.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-cost-charts.h"
#include "present/costs/pfo-cost-table.h"
#include "present/table/pfo-cell.h"
#include "present/wording/pfo-format.h"

#define SHORT_HASH 7

static const char *
get_commit (const PfoHistory *history, guint run)
{
  return pfo_scope_get_commit (history->scope, run);
}

char *
pfo_history_dup_label (const PfoHistory *history, guint run)
{
  const char *commit = get_commit (history, run);

  if (commit == NULL || !g_str_is_ascii (commit) || !history->has_own_commits)
    return g_strdup (history->scope->runs[run].name);
  return g_strdup_printf ("%.*s%s", SHORT_HASH, commit, strchrnul (commit, '-'));
}

const char *
pfo_history_get_subject (const PfoHistory *history, guint run)
{
  return pfo_run_get_fact (pfo_scope_first_repeat (history->scope, run)->data, PFO_FACT_SUBJECT);
}

PfoUnit
pfo_step_get_unit (const PfoHistory *history, const PfoStep *step)
{
  return step->series == PFO_NONE && history->by_elapsed ? PFO_UNIT_SECONDS : pfo_basis_get_unit (history->basis);
}

static char *
dup_name (const PfoHistory *history, const PfoStep *step)
{
  return step->series != PFO_NONE ? pfo_name_dup_short (history->matching->groups[step->series].name)
                                  : g_strdup (_ ("The whole run"));
}

static PfoFigure
format_cost (const PfoHistory *history, const PfoStep *step, double cost)
{
  return pfo_format_with (fabs (cost), pfo_step_get_unit (history, step), .step = history->scope->time_step,
                          .is_brief = TRUE);
}

char *
pfo_step_dup_headline (const PfoHistory *history, const PfoStep *step)
{
  g_autofree char *name = dup_name (history, step);
  g_autofree char *label = pfo_history_dup_label (history, history->points[step->at]);
  const char *event = history->scope->runs[0].event;
  PfoFigure size = format_cost (history, step, step->after - step->before);
  gboolean is_up = step->after > step->before;

  if (pfo_step_get_unit (history, step) != PFO_UNIT_SECONDS)
    /* Translators: a function, a count, an event such as "cycles", and a commit or run. */
    return g_strdup_printf (is_up ? _ ("%1$s rose by %2$s %3$s at %4$s") : _ ("%1$s fell by %2$s %3$s at %4$s"), name,
                            size.text, event != NULL ? event : _ ("events"), label);
  /* Translators: a function, a time, and a commit or run. */
  return g_strdup_printf (is_up ? _ ("%1$s became %2$s slower at %3$s") : _ ("%1$s became %2$s faster at %3$s"), name,
                          size.text, label);
}

char *
pfo_history_dup_headline (const PfoHistory *history)
{
  if (pfo_history_get_main_step (history) != NULL)
    return pfo_step_dup_headline (history, pfo_history_get_main_step (history));
  for (guint i = 0; i < history->steps->len; i++)
    if (pfo_history_step (history, i)->at >= PFO_STEP_SUPPORT)
      {
        g_autofree char *recent = pfo_step_dup_headline (history, pfo_history_step (history, i));

        return g_strdup_printf (_ ("Not yet confirmed: %s"), recent);
      }
  return g_strdup_printf (_ ("No lasting step stands out from the noise in these %u runs"), history->n_points);
}

char *
pfo_step_dup_flag (const PfoHistory *history, const PfoStep *step)
{
  g_autofree char *name = dup_name (history, step);
  g_autofree char *label = pfo_history_dup_label (history, history->points[step->at]);

  return g_strdup_printf ("%s %s %s · %s", name, step->after > step->before ? "▲" : "▼",
                          format_cost (history, step, step->after - step->before).text, label);
}

static char *
dup_line_sentence (const PfoLineCause *line)
{
  g_autofree char *place = pfo_source_to_string (pfo_base_name (line->place.source->file), line->place.line, 0);
  PfoEdit edit = pfo_source_file_is_trusted (line->place.source) ? line->edit : PFO_EDIT_SAME;

  return g_strdup_printf (edit == PFO_EDIT_ADDED     ? _ ("The line that changed most in cost is %s, which is new.")
                          : edit == PFO_EDIT_CHANGED ? _ ("The line that changed most in cost is %s, which was edited.")
                          : edit == PFO_EDIT_REMOVED
                              ? _ ("The line that changed most in cost is %s, which was removed.")
                              : _ ("The line that changed most in cost is %s."),
                          place);
}

char *
pfo_step_dup_remarks (const PfoHistory *history, const PfoStep *step, const PfoLineCause *line)
{
  guint before = history->points[step->at - 1], after = history->points[step->at];
  const char *commit = get_commit (history, after), *subject = pfo_history_get_subject (history, after);
  g_autoptr (GPtrArray) sentences = g_ptr_array_new_null_terminated (4, g_free, TRUE);

  if (commit != NULL && g_strcmp0 (commit, get_commit (history, before)) == 0)
    g_ptr_array_add (sentences, g_strdup (_ ("Both runs are of one commit.")));
  else if (subject != NULL)
    g_ptr_array_add (sentences, g_strdup_printf (_ ("The commit is “%s”."), subject));

  g_ptr_array_add (
      sentences,
      g_strdup_printf (step->series == PFO_NONE && history->by_elapsed
                           /* Translators: two times, and a percentage. */
                           ? _ ("The median wall time went from %1$s to %2$s, by %3$s of a run.")
                           /* Translators: two costs, and a percentage. */
                           : _ ("The median went from %1$s to %2$s, by %3$s of a run."),
                       format_cost (history, step, step->before).text, format_cost (history, step, step->after).text,
                       pfo_format_brief (fabs (pfo_history_get_stake (history, step)), PFO_UNIT_PERCENT).text));
  if (line != NULL)
    g_ptr_array_add (sentences, dup_line_sentence (line));
  if (step->earliest < step->latest)
    {
      g_autofree char *earliest = pfo_history_dup_label (history, history->points[step->earliest]);
      g_autofree char *latest = pfo_history_dup_label (history, history->points[step->latest]);

      g_ptr_array_add (sentences, g_strdup_printf (_ ("Given the noise, the step may lie anywhere from %1$s to %2$s."),
                                                   earliest, latest));
    }
  if (step->series == PFO_NONE)
    g_ptr_array_add (sentences,
                     g_strdup (_ ("No one function explains it, so it may be the machine. To confirm it, record "
                                  "both builds together with “record --until”.")));
  return g_strjoinv (" ", (GStrv) sentences->pdata);
}
