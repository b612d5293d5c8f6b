#include "present/wording/pfo-match-remarks.h"

#include <glib/gi18n.h>

#include "analysis/match/pfo-sort.h"
#include "present/charts/pfo-cost-charts.h"
#include "symbols/pfo-symbol.h"

/* Remarks get a column and a note where their row holds this percent of a run. */
#define NOTABLE_SHARE 1
#define MAX_NOTES 3

static const PfoFunction *
get_main_function (const PfoMatching *matching, guint32 group, guint run)
{
  const PfoMember *member = pfo_matching_get_main_member (matching, group, run);

  return member != NULL ? pfo_member_function (matching, member) : NULL;
}

gboolean
pfo_match_is_only_inlined (const PfoMatching *matching, guint32 group, guint run)
{
  const PfoFunction *function = get_main_function (matching, group, run);

  return function != NULL && (function->flags & PFO_FUNCTION_INLINED);
}

static char *
dup_source_name (const PfoFunction *function)
{
  g_auto (PfoSymbolKey) key = { 0 };

  pfo_symbol_key_init (&key, function->symbol);
  return pfo_symbol_key_to_name (&key);
}

/* The short names that the baseline and `run` have for a renamed function. FALSE where they have the same. */
static gboolean
find_names (const PfoMatching *matching, guint32 group, guint run, char **before, char **after)
{
  const PfoFunction *a = get_main_function (matching, group, matching->scope->baseline);
  const PfoFunction *b = get_main_function (matching, group, run);

  if (a == NULL || b == NULL || !(matching->reasons[group] & (PFO_MATCH_RENAMED | PFO_MATCH_BY_HAND)))
    return FALSE;

  g_autofree char *name_a = dup_source_name (a);
  g_autofree char *name_b = dup_source_name (b);

  *before = pfo_name_dup_short (name_a);
  *after = pfo_name_dup_short (name_b);
  return !g_str_equal (name_a, name_b);
}

static char *
describe_doubt (const PfoMatching *matching, const PfoDoubt *doubt)
{
  g_autofree char *other = pfo_name_dup_short (matching->groups[doubt->other].name);

  return g_strdup_printf (doubt->kind == PFO_DOUBT_RENAMED_TO     ? _ ("probably renamed to %s")
                          : doubt->kind == PFO_DOUBT_RENAMED_FROM ? _ ("probably renamed from %s")
                          : doubt->kind == PFO_DOUBT_WRAPS        ? _ ("only wraps %s")
                          : doubt->kind == PFO_DOUBT_INLINED_INTO ? _ ("probably inlined into %s")
                                                                  : _ ("probably holds %s, inlined"),
                          other);
}

char *
pfo_match_dup_remark (const PfoMatching *matching, guint32 group, guint run, PfoCostKind cost)
{
  const PfoScope *scope = matching->scope;
  const PfoDoubt *doubt = pfo_matching_find_doubt (matching, group, run, cost);
  g_autofree char *before = NULL;
  g_autofree char *after = NULL;

  if (doubt != NULL)
    return describe_doubt (matching, doubt);
  if (find_names (matching, group, run, &before, &after))
    {
      if (matching->reasons[group] & PFO_MATCH_BY_HAND)
        return g_strdup_printf (_ ("joined with %s"), run > scope->baseline ? after : before);
      if (matching->reasons[group] & PFO_MATCH_SAME_NAME)
        return g_strdup (_ ("other signature"));
      /* Translators: a function's name in the baseline, or in the later run. */
      return g_strdup_printf (run > scope->baseline ? _ ("was %s") : _ ("earlier %s"),
                              run > scope->baseline ? before : after);
    }
  if (get_main_function (matching, group, run) == NULL || get_main_function (matching, group, scope->baseline) == NULL
      || pfo_match_is_only_inlined (matching, group, run)
             == pfo_match_is_only_inlined (matching, group, scope->baseline))
    return NULL;
  /* Translators: the name of a run. */
  return g_strdup_printf (_ ("inlined in %s"),
                          scope->runs[pfo_match_is_only_inlined (matching, group, run) ? run : scope->baseline].name);
}

char *
pfo_match_dup_explanation (const PfoMatching *matching, guint32 group)
{
  g_autofree char *reasons = NULL;

  if (!matching->groups[group].is_merged)
    return NULL;
  reasons = pfo_match_reason_describe (pfo_matching_get_reasons (matching, group));
  /* Translators: a list such as "compiler clone, library version". */
  return g_strdup_printf (matching->reasons[group] & PFO_MATCH_RENAMED ? _ (
                              "Taken for one function under two names because: %s. If they are two, split the row.")
                                                                       : _ ("Merged because: %s."),
                          reasons);
}

/* The groups (guint32) that may have a remark or known instructions. They are few, also among a million. */
static GArray *
list_groups (const PfoMatching *matching)
{
  g_autofree guint8 *marks = g_new0 (guint8, matching->n_groups + 1);
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint r = 0; r < matching->scope->n_repeats; r++)
    for (PfoId f = 0; f < matching->scope->repeats[r].data->functions->len; f++)
      {
        const PfoFunction *function = pfo_run_function (matching->scope->repeats[r].data, f);

        if (function->code_length > 0 || (function->flags & PFO_FUNCTION_INLINED))
          marks[matching->group_of[r][f]] = TRUE;
      }
  for (guint i = 0; i < matching->doubts->len; i++)
    marks[g_array_index (matching->doubts, PfoDoubt, i).group] = TRUE;
  for (guint32 group = 0; group < matching->n_groups; group++)
    if (marks[group] || (matching->reasons[group] & (PFO_MATCH_RENAMED | PFO_MATCH_BY_HAND)))
      g_array_append_val (groups, group);
  return groups;
}

static double
get_highest_share (const PfoMatching *matching, guint32 group, PfoRole role)
{
  double highest = 0;

  for (guint i = 0; i < matching->groups[group].n_members; i++)
    {
      const PfoMember *member = pfo_matching_member (matching, group, i);

      highest = fmax (highest, pfo_columns_get (&matching->scope->repeats[member->repeat].profile->functions, role,
                                                member->function));
    }
  return highest;
}

/* FALSE where the group needs no note of its own. */
static gboolean
add_note (PfoView *view, const PfoMatching *matching, guint32 group, guint run)
{
  const PfoScopeRun *runs = matching->scope->runs;
  const PfoDoubt *doubt = pfo_matching_find_doubt (matching, group, run, PFO_COST_SELF);
  g_autofree char *before = NULL;
  g_autofree char *after = NULL;
  g_autofree char *reasons = NULL;

  if (doubt != NULL && (doubt->kind == PFO_DOUBT_RENAMED_TO || doubt->kind == PFO_DOUBT_INLINED_INTO))
    {
      before = pfo_name_dup_short (matching->groups[group].name);
      after = pfo_name_dup_short (matching->groups[doubt->other].name);
      if (doubt->kind == PFO_DOUBT_RENAMED_TO)
        pfo_view_add_note (
            view,
            _ ("%s was probably renamed to %s, so neither gets a verdict. If so, join the rows (--join OLD=NEW)."),
            before, after);
      else
        /* Translators: two functions, a run. */
        pfo_view_add_note (
            view,
            _ ("%s is probably inlined into %s in %s, so it gets no verdict. Recordings of builds with -g would tell."),
            before, after,
            runs[get_main_function (matching, group, run) == NULL ? run : matching->scope->baseline].name);
      return TRUE;
    }
  if (!(matching->reasons[group] & PFO_MATCH_RENAMED) || (matching->reasons[group] & PFO_MATCH_SAME_NAME)
      || !find_names (matching, group, run, &before, &after))
    return FALSE;
  reasons = pfo_match_reason_describe (matching->reasons[group] & PFO_MATCH_RENAMED);
  /* Translators: a function and its run, twice; then a list such as "similar source text, same instructions". */
  pfo_view_add_note (view, _ ("%s of %s and %s of %s are one row because: %s."), before,
                     runs[matching->scope->baseline].name, after, runs[run].name, reasons);
  return TRUE;
}

static void
add_notes (PfoCostTable *costs, const GArray *groups, const PfoTableColumn *remarks)
{
  const PfoMatching *matching = costs->builder->matching;
  g_autofree double *shares = pfo_absent_new (groups->len);
  g_autoptr (GArray) ranks = NULL;
  PfoRole role = costs->main->with_callees ? PFO_ROLE_TOTAL_SHARE : PFO_ROLE_SHARE;

  for (guint i = 0; i < groups->len; i++)
    {
      guint32 group = g_array_index (groups, guint32, i), row = costs->sets[PFO_SET_MAIN].row_of[group];

      if (row != PFO_NO_ROW && remarks->texts[row] != NULL
          && get_highest_share (matching, group, role) >= NOTABLE_SHARE)
        shares[i] = get_highest_share (matching, group, role);
    }
  ranks = pfo_rank (shares, groups->len);
  if (ranks->len > 0)
    pfo_table_show_column (costs->table, remarks->id, remarks->run);
  for (guint i = 0, n_notes = 0; i < ranks->len && n_notes < MAX_NOTES; i++)
    n_notes += add_note (costs->builder->view, matching,
                         g_array_index (groups, guint32, g_array_index (ranks, guint32, i)), (guint) remarks->run);
}

static PfoTableColumn *
add_columns (PfoCostTable *costs, const GArray *groups, const PfoChangeColumns *changes, guint run)
{
  const PfoMatching *matching = costs->builder->matching;
  const PfoColumnFlags flags = PFO_COLUMN_CHANGE | PFO_COLUMN_HIDDEN;
  PfoTableColumn *remarks =
      pfo_table_add_column (costs->table, "remark", _ ("Remark"), (int) run, PFO_UNIT_TEXT, flags);
  PfoTableColumn *codes =
      pfo_table_add_column (costs->table, "code", _ ("Instructions"), (int) run, PFO_UNIT_TEXT, flags);

  for (guint i = 0; i < groups->len; i++)
    {
      guint32 group = g_array_index (groups, guint32, i), row = costs->sets[PFO_SET_MAIN].row_of[group];

      if (row == PFO_NO_ROW)
        continue;

      g_autofree char *remark = pfo_match_dup_remark (matching, group, run, costs->builder->request->cost);
      PfoCodeChange code = pfo_matching_compare_code (matching, group, matching->scope->baseline, run);
      double verdict = changes->verdict->numbers[row];

      codes->texts[row] = code == PFO_CODE_SAME ? "same" : code == PFO_CODE_DIFFERENT ? "different" : NULL;
      if (remark != NULL)
        remarks->texts[row] = pfo_table_intern (costs->table, remark);
      else if (code == PFO_CODE_SAME && !costs->main->with_callees
               && (verdict == PFO_VERDICT_SLOWER || verdict == PFO_VERDICT_FASTER))
        remarks->texts[row] = _ ("same instructions");
    }
  return remarks;
}

void
pfo_match_add_remarks (PfoCostTable *costs, const PfoChangeColumns *changes, guint focus)
{
  const PfoScope *scope = costs->builder->scope;
  g_autoptr (GArray) groups = costs->by == PFO_BY_FUNCTION ? list_groups (costs->builder->matching) : NULL;

  for (guint run = 0; groups != NULL && groups->len > 0 && run < scope->n_runs; run++)
    if (run != scope->baseline)
      {
        const PfoTableColumn *remarks = add_columns (costs, groups, &changes[run], run);

        if (run == focus)
          add_notes (costs, groups, remarks);
      }
}
