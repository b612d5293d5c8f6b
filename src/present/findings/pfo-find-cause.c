#include "present/findings/pfo-find-cause.h"

#include <glib/gi18n.h>

#include "analysis/calltree/pfo-call-changes.h"
#include "analysis/lines/pfo-line-changes.h"
#include "analysis/lines/pfo-line-sources.h"
#include "present/source/pfo-source-words.h"
#include "present/views/pfo-views.h"
#include "present/wording/pfo-match-remarks.h"
#include "symbols/pfo-category.h"

typedef enum
{
  TEXT_UNKNOWN,
  TEXT_SAME,
  TEXT_EDITED,
} TextChange;

/* The author can change the calls of a library, and not the library. */
void
pfo_finding_name_caller (const PfoFindings *findings, PfoFinding *finding, PfoGrouping by, guint32 bucket)
{
  const PfoMatching *matching = findings->matching;
  g_autofree guint8 *changed = g_new (guint8, matching->n_groups + 1);
  g_autofree guint8 *is_own = g_new (guint8, matching->n_groups + 1);
  guint32 caller;

  for (guint32 g = 0; g < matching->n_groups; g++)
    {
      changed[g] = pfo_buckets_of_group (findings->buckets[by], matching, g) == bucket;
      is_own[g] = g_str_equal (pfo_findings_get_category (findings, g), PFO_CATEGORY_APPLICATION)
                  && pfo_findings_has_name (findings, g);
    }
  caller = pfo_find_caller_of_change (matching, finding->run, findings->basis, changed, is_own, findings->builder->job);
  if (caller != PFO_NONE)
    pfo_finding_say (finding, _ ("Most of that change arises under %s."),
                     pfo_findings_get_name (findings, PFO_BY_FUNCTION, caller));
}

gboolean
pfo_finding_blame_library (PfoFindings *findings, PfoFinding *finding, const char *category, const PfoLibrarySwap *swap)
{
  /* What a runtime calls on in turn. */
  static const char *const services[] = { PFO_CATEGORY_THREADS, PFO_CATEGORY_KERNEL, PFO_CATEGORY_SYSTEM, NULL };

  if (swap->category == NULL || !(g_str_equal (category, swap->category) || g_strv_contains (services, category)))
    return FALSE;
  /* Translators: a category such as "OpenMP", then a library and a run, twice. */
  pfo_finding_say (finding, _ ("It probably comes from the %s library, which is %s in %s and %s in %s."),
                   pfo_category_label (swap->category),
                   pfo_findings_get_name (findings, PFO_BY_MODULE, swap->modules[0]),
                   pfo_findings_get_run_name (findings, findings->scope->baseline),
                   pfo_findings_get_name (findings, PFO_BY_MODULE, swap->modules[1]),
                   pfo_findings_get_run_name (findings, finding->run));
  /* That finding would call the swap free of cost. */
  if (!g_str_equal (category, swap->category))
    pfo_findings_withdraw (findings, pfo_findings_get (findings, "moved", swap->category));
  return TRUE;
}

/* NULL unless the text is known to be the one that was built. */
static char *
dup_text (const PfoMatching *matching, guint32 group, guint run)
{
  const PfoMember *member = pfo_matching_get_main_member (matching, group, run);
  const char *file = member != NULL ? pfo_member_function (matching, member)->file : NULL;

  return file != NULL && pfo_source_file_is_trusted (pfo_scope_get_source (matching->scope, member->repeat, file))
             ? pfo_scope_dup_function_text (matching->scope, member->repeat, member->function)
             : NULL;
}

static TextChange
compare_texts (const PfoMatching *matching, guint32 group, guint run)
{
  g_autofree char *before = dup_text (matching, group, matching->scope->baseline);
  g_autofree char *after = dup_text (matching, group, run);

  return before == NULL || after == NULL ? TEXT_UNKNOWN : g_str_equal (before, after) ? TEXT_SAME : TEXT_EDITED;
}

/* The cost of a call falls on the first and last lines of the callee, which are not to blame. */
static gboolean
is_cost_of_calls (const PfoFindings *findings, guint run, guint32 group, const PfoChange *change)
{
  guint baseline = findings->scope->baseline;
  PfoLineCause cause;

  if (pfo_match_find_inlining_run (findings->matching, group, run) != (change->delta > 0 ? baseline : run))
    return FALSE;
  cause = pfo_line_find_cause (findings->matching, group, baseline, run, findings->basis);
  return cause.behind.kind == PFO_EDIT_LEAD_NONE && (cause.kind == PFO_CAUSE_NONE || cause.edit == PFO_EDIT_SAME);
}

void
pfo_finding_explain_function (const PfoFindings *findings, PfoFinding *finding, guint32 group, const PfoChange *change)
{
  const PfoMatching *matching = findings->matching;
  PfoCodeChange code = pfo_matching_compare_code (matching, group, findings->scope->baseline, finding->run);
  const char *category = pfo_findings_get_category (findings, group);
  gboolean is_own = g_str_equal (category, PFO_CATEGORY_APPLICATION);
  /* An unchanged library has no line to blame. */
  gboolean is_foreign = !is_own && (code == PFO_CODE_SAME || g_str_equal (category, PFO_CATEGORY_KERNEL));
  TextChange text = is_foreign ? TEXT_UNKNOWN : compare_texts (matching, group, finding->run);
  gboolean is_by_calls = text == TEXT_SAME && is_cost_of_calls (findings, finding->run, group, change);
  /* A function that is no longer seen lost the cost of every line, so only an edited call can explain it. */
  gboolean is_gone = isnan (change->percent) && change->delta < 0;
  PfoNamedLine named =
      is_by_calls ? PFO_NAMED_NO_LINE : pfo_finding_name_line (findings, finding, group, is_foreign || is_gone);
  g_autofree char *remark = pfo_match_dup_sentence (matching, group, finding->run);

  if (remark != NULL)
    pfo_finding_say (finding, "%s", remark);
  if (named == PFO_NAMED_CALL)
    return;
  if (is_by_calls)
    {
      pfo_finding_say (finding, "%s",
                       _ ("Its source is the same, so the calls themselves probably cost that time. Force the compiler "
                          "to inline it."));
      pfo_request_set_view (finding->link, &pfo_source_view);
    }
  else if (code == PFO_CODE_SAME && !is_foreign)
    pfo_finding_say (
        finding, "%s",
        _ ("Its instructions are the same in both builds, so look at its callers, its data or its alignment."));
  else if (code == PFO_CODE_DIFFERENT && text == TEXT_SAME && named != PFO_NAMED_EDIT)
    pfo_finding_say (finding, "%s",
                     _ ("Its source is the same but its instructions differ, so look at the compiler, its options, and "
                        "the macros and functions that are inlined in it."));
  else if (text == TEXT_EDITED && named == PFO_NAMED_NO_LINE)
    pfo_finding_say (finding, "%s", _ ("Its source was edited, but no single line explains the change."));
  if (code == PFO_CODE_SAME || !is_own || isnan (change->percent))
    pfo_finding_name_caller (findings, finding, PFO_BY_FUNCTION, group);
}
