#include "present/wording/pfo-match-remarks.h"

#include <glib/gi18n.h>

#include "base/pfo-sort.h"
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

static gboolean
is_only_inlined (const PfoMatching *matching, guint32 group, guint run)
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
  /* Clang's name for a region tells nothing. */
  return !g_str_equal (name_a, name_b) && name_a[0] != '[' && name_b[0] != '[';
}

guint
pfo_match_find_inlining_run (const PfoMatching *matching, guint32 group, guint run)
{
  guint baseline = matching->scope->baseline;

  if (get_main_function (matching, group, run) == NULL || get_main_function (matching, group, baseline) == NULL
      || is_only_inlined (matching, group, run) == is_only_inlined (matching, group, baseline))
    return PFO_NONE;
  return is_only_inlined (matching, group, run) ? run : baseline;
}

static const char *
get_doubt_format (const PfoMatching *matching, const PfoDoubt *doubt)
{
  switch (doubt->kind)
    {
    case PFO_DOUBT_RENAMED_TO:
      return _ ("probably renamed to %s");
    case PFO_DOUBT_RENAMED_FROM:
      return _ ("probably renamed from %s");
    case PFO_DOUBT_REPLACED:
      return _ ("probably renamed or inlined; see %s");
    case PFO_DOUBT_INLINED_INTO:
      return _ ("probably inlined into %s");
    case PFO_DOUBT_HOLDS:
      return _ ("probably holds %s, inlined");
    case PFO_DOUBT_REROUTED:
      return _ ("same work on other stacks, as in %s");
    case PFO_DOUBT_MOVED:
      if (get_main_function (matching, doubt->group, matching->scope->baseline) == NULL)
        return _ ("probably split off from %s");
      if (get_main_function (matching, doubt->group, doubt->run) == NULL)
        return _ ("probably merged into %s");
      G_GNUC_FALLTHROUGH;
    default:
      return _ ("trades cost with %s");
    }
}

/* `doubt` may be NULL. Returns NULL where there is nothing to say. */
static char *
dup_remark (const PfoMatching *matching, guint32 group, guint run, const PfoDoubt *doubt)
{
  const PfoScope *scope = matching->scope;
  guint inlining = pfo_match_find_inlining_run (matching, group, run);
  g_autofree char *before = NULL;
  g_autofree char *after = NULL;

  if (doubt != NULL)
    return g_strdup_printf (get_doubt_format (matching, doubt),
                            after = pfo_name_dup_short (matching->groups[doubt->other].name));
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
  /* Translators: the name of a run. */
  return inlining != PFO_NONE ? g_strdup_printf (_ ("inlined in %s"), scope->runs[inlining].name) : NULL;
}

char *
pfo_match_dup_sentence (const PfoMatching *matching, guint32 group, guint run)
{
  const PfoScope *scope = matching->scope;
  guint inlining = pfo_match_find_inlining_run (matching, group, run);
  g_autofree char *before = NULL;
  g_autofree char *after = NULL;

  if (find_names (matching, group, run, &before, &after) && !g_str_equal (before, after))
    /* Translators: a run and a function's name, twice. */
    return g_strdup_printf (_ ("In %s it is called %s, and in %s %s."), scope->runs[scope->baseline].name, before,
                            scope->runs[run].name, after);
  if (inlining == PFO_NONE)
    return NULL;
  /* Translators: two runs. */
  return g_strdup_printf (_ ("It is inlined in %s and called in %s."), scope->runs[inlining].name,
                          scope->runs[inlining == run ? scope->baseline : run].name);
}

char *
pfo_doubt_dup_sentence (const PfoMatching *matching, const PfoDoubt *doubt)
{
  const PfoScopeRun *runs = matching->scope->runs;
  guint baseline = matching->scope->baseline,
        inlining = pfo_match_find_inlining_run (matching, doubt->group, doubt->run);
  guint lacking = get_main_function (matching, doubt->group, doubt->run) == NULL ? doubt->run : baseline;
  g_autofree char *name = pfo_name_dup_short (matching->groups[doubt->group].name);
  g_autofree char *other = pfo_name_dup_short (matching->groups[doubt->other].name);

  if (doubt->kind == PFO_DOUBT_REPLACED && lacking == doubt->run)
    /* Translators: a function, a run, another function. */
    return g_strdup_printf (_ ("%s is not seen in %s, which has new functions of like cost, such as %s. It was "
                               "probably renamed or inlined, so it gets no verdict."),
                            name, runs[lacking].name, other);
  if (doubt->kind == PFO_DOUBT_RENAMED_TO && !pfo_scope_first_repeat (matching->scope, baseline)->profile->has_stacks)
    return g_strdup_printf (_ ("%s was probably renamed to %s, or inlined into it, so neither gets a verdict. If so, "
                               "join the rows (--join OLD=NEW)."),
                            name, other);
  if (doubt->kind == PFO_DOUBT_RENAMED_TO)
    return g_strdup_printf (
        _ ("%s was probably renamed to %s, so neither gets a verdict. If so, join the rows (--join OLD=NEW)."), name,
        other);
  if (doubt->kind == PFO_DOUBT_INLINED_INTO)
    /* Translators: two functions, a run. */
    return g_strdup_printf (
        _ ("%s is probably inlined into %s in %s, so it gets no verdict. Recordings of builds with -g would tell."),
        name, other, runs[lacking].name);
  if (doubt->kind != PFO_DOUBT_MOVED)
    return NULL;
  /* Translators: a function, a run, the function's caller. */
  return g_strdup_printf (inlining != PFO_NONE
                              ? _ ("%s is inlined in %s, and its callers (chiefly %s) make up for its change. The cost "
                                   "probably only moved, so these rows get no verdict.")
                              : _ ("%s is not seen in %s, and its callers (chiefly %s) make up for that. The code "
                                   "probably only moved, so these rows get no verdict."),
                          name, runs[inlining != PFO_NONE ? inlining : lacking].name, other);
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

const char *
pfo_match_describe_code (const PfoMatching *matching, guint32 group, guint run)
{
  guint baseline = matching->scope->baseline;
  PfoCodeChange code = run != baseline ? pfo_matching_compare_code (matching, group, baseline, run) : PFO_CODE_UNKNOWN;

  return is_only_inlined (matching, group, run) ? _ ("inlined into its callers")
         : code == PFO_CODE_SAME                ? _ ("the same as in the baseline")
         : code == PFO_CODE_DIFFERENT           ? _ ("other than in the baseline")
                                                : NULL;
}

/* The groups (guint32) that may have a remark or known instructions. They are few, also among a million. */
static GArray *
list_groups (const PfoMatching *matching, const GArray *doubts)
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
  for (guint i = 0; i < doubts->len; i++)
    marks[g_array_index (doubts, PfoDoubt, i).group] = TRUE;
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

/* A change within noise needs no excuse. */
static const PfoDoubt *
find_doubt (const PfoCostTable *costs, const PfoChangeColumns *changes, guint32 group)
{
  gboolean is_untested = changes->verdict->numbers[costs->sets[PFO_SET_MAIN].row_of[group]] == PFO_VERDICT_UNTESTED;

  return is_untested ? pfo_doubts_lookup (costs->main->doubts, group, (guint) changes->verdict->run) : NULL;
}

/* FALSE where the group needs no note of its own. */
static gboolean
add_note (PfoView *view, const PfoMatching *matching, guint32 group, guint run, const PfoDoubt *doubt)
{
  const PfoScopeRun *runs = matching->scope->runs;
  g_autofree char *sentence = doubt != NULL ? pfo_doubt_dup_sentence (matching, doubt) : NULL;
  g_autofree char *before = NULL;
  g_autofree char *after = NULL;
  g_autofree char *reasons = NULL;

  if (sentence != NULL)
    {
      pfo_view_add_note (view, "%s", sentence);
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
add_notes (PfoCostTable *costs, const GArray *groups, const PfoChangeColumns *changes, const PfoTableColumn *remarks)
{
  const PfoMatching *matching = costs->builder->matching;
  g_autofree double *shares = pfo_absent_new (groups->len);
  g_autoptr (GArray) ranks = NULL;
  PfoRole role = costs->main->with_callees ? PFO_ROLE_TOTAL_SHARE : PFO_ROLE_SHARE;
  gboolean any_rerouted = FALSE;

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
  for (guint i = 0, n_notes = 0; i < ranks->len; i++)
    {
      guint32 group = g_array_index (groups, guint32, g_array_index (ranks, guint32, i));
      const PfoDoubt *doubt = find_doubt (costs, changes, group);

      any_rerouted |= doubt != NULL && doubt->kind == PFO_DOUBT_REROUTED;
      n_notes += n_notes < MAX_NOTES && add_note (costs->builder->view, matching, group, (guint) remarks->run, doubt);
    }
  if (any_rerouted)
    pfo_view_add_note (costs->builder->view,
                       _ ("A total gets no verdict where the other run does the same work on other stacks. A new "
                          "wrapper, a tail call or stacks that break off have that effect."));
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

      g_autofree char *remark = dup_remark (matching, group, run, find_doubt (costs, changes, group));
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
  g_autoptr (GArray) groups =
      costs->by == PFO_BY_FUNCTION ? list_groups (costs->builder->matching, costs->main->doubts) : NULL;

  for (guint run = 0; groups != NULL && groups->len > 0 && run < scope->n_runs; run++)
    if (run != scope->baseline)
      {
        const PfoTableColumn *remarks = add_columns (costs, groups, &changes[run], run);

        if (run == focus)
          add_notes (costs, groups, &changes[run], remarks);
      }
}
