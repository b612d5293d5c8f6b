#include "present/findings/pfo-findings.h"

#include "analysis/scaling/pfo-scaling.h"
#include "present/charts/pfo-cost-charts.h"
#include "present/costs/pfo-cost-table.h"
#include "symbols/pfo-symbol.h"

static void
finding_free (gpointer data)
{
  PfoFinding *finding = data;

  g_free (finding->sentence);
  pfo_request_free (finding->link);
  g_free (finding);
}

PfoFinding *
pfo_findings_get (const PfoFindings *findings, const char *rule, const char *topic)
{
  for (guint i = 0; i < findings->all->len; i++)
    {
      PfoFinding *held = g_ptr_array_index (findings->all, i);

      if (g_str_equal (held->rule, rule) && g_strcmp0 (held->topic, topic) == 0)
        return held;
    }
  return NULL;
}

void
pfo_findings_withdraw (PfoFindings *findings, PfoFinding *finding)
{
  g_ptr_array_remove (findings->all, finding);
}

PfoFinding *
pfo_findings_offer (PfoFindings *findings, const char *rule, const char *topic, guint run, double stake, double least)
{
  PfoFinding *held = stake >= least ? pfo_findings_get (findings, rule, topic) : NULL, *finding;

  if (!(stake >= least) || (held != NULL && held->stake >= stake))
    return NULL;
  pfo_findings_withdraw (findings, held);
  finding = g_memdup2 (&(PfoFinding){ rule, topic, run, stake }, sizeof *finding);
  g_ptr_array_add (findings->all, finding);

  /* The evidence is seen under the same runs, event and filters as the finding. */
  finding->link = pfo_request_copy (findings->builder->request);
  pfo_request_set (&finding->link->run, pfo_findings_get_run_name (findings, run));
  pfo_request_set (&finding->link->selection, NULL);
  pfo_request_set (&finding->link->within, NULL);
  pfo_request_set (&finding->link->metric, NULL);
  pfo_request_set (&finding->link->search, NULL);
  pfo_request_set (&finding->link->sort, NULL);
  finding->link->by = PFO_BY_FUNCTION;
  return finding;
}

void
pfo_finding_say (PfoFinding *finding, const char *format, ...)
{
  g_autofree char *earlier = finding->sentence;
  g_autofree char *sentence = NULL;
  va_list arguments;

  va_start (arguments, format);
  sentence = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  finding->sentence = earlier != NULL ? g_strconcat (earlier, " ", sentence, NULL) : g_steal_pointer (&sentence);
}

void
pfo_finding_link (const PfoFindings *findings, PfoFinding *finding, const PfoViewType *view, PfoGrouping by,
                  guint32 bucket)
{
  g_autofree char *key =
      bucket != PFO_NONE ? pfo_bucket_dup_key (findings->matching, findings->buckets[by], by, bucket) : NULL;

  pfo_request_set_view (finding->link, view);
  pfo_request_set (&finding->link->selection, key);
  pfo_request_set (&finding->link->within, by != PFO_BY_FUNCTION ? key : NULL);
}

const char *
pfo_findings_get_name (const PfoFindings *findings, PfoGrouping by, guint32 bucket)
{
  g_autofree char *name = by == PFO_BY_FUNCTION ? pfo_name_dup_short (findings->matching->groups[bucket].name)
                                                : g_strdup (pfo_bucket_get_label (findings->buckets[by], by, bucket));

  return pfo_table_intern (findings->builder->table, name);
}

const char *
pfo_findings_get_run_name (const PfoFindings *findings, guint run)
{
  return findings->scope->runs[run].name;
}

const char *
pfo_findings_get_category (const PfoFindings *findings, guint32 group)
{
  const PfoBuckets *categories = findings->buckets[PFO_BY_CATEGORY];

  return g_ptr_array_index (categories->names, pfo_buckets_of_group (categories, findings->matching, group));
}

gboolean
pfo_findings_has_name (const PfoFindings *findings, guint32 group)
{
  const PfoMatching *matching = findings->matching;

  return !pfo_symbol_is_unresolved (pfo_member_function (matching, pfo_matching_member (matching, group, 0))->symbol);
}

PfoFigure
pfo_findings_format (const PfoFindings *findings, double cost, PfoUnit unit)
{
  return pfo_format_with (fabs (cost), unit, .step = findings->scope->time_step, .is_brief = TRUE);
}

static int
compare_stakes (gconstpointer first, gconstpointer second)
{
  const PfoFinding *a = *(PfoFinding *const *) first, *b = *(PfoFinding *const *) second;

  if (a->is_answer != b->is_answer)
    return a->is_answer ? -1 : 1;
  return (a->stake < b->stake) - (a->stake > b->stake);
}

PfoFindings *
pfo_findings_new (PfoViewBuilder *builder)
{
#define LIST(name) pfo_find_##name,
  static void (*const groups[]) (PfoFindings *) = { PFO_RULE_GROUPS (LIST) };
  PfoFindings *findings = g_memdup2 (&(PfoFindings){ builder, builder->scope, builder->matching }, sizeof *findings);
  PfoScaling scaling;

  findings->all = g_ptr_array_new_with_free_func (finding_free);
  findings->chosen = pfo_view_get_chosen_run (builder, builder->scope->baseline);
  findings->is_series = pfo_scaling_init (&scaling, builder->scope, PFO_TIME_AUTO, FALSE, NULL);
  for (PfoGrouping by = PFO_BY_FUNCTION; by <= PFO_BY_CATEGORY; by++)
    findings->buckets[by] = pfo_buckets_new_by (builder->matching, by, builder->study->category_rules);
  pfo_basis_resolve (builder->scope, &findings->basis, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (groups) && pfo_job_check (builder->job, NULL); i++)
    groups[i](findings);
  g_ptr_array_sort (findings->all, compare_stakes);
  return findings;
}

void
pfo_findings_free (PfoFindings *findings)
{
  for (guint i = 0; i < G_N_ELEMENTS (findings->buckets); i++)
    pfo_buckets_free (findings->buckets[i]);
  g_ptr_array_unref (findings->all);
  g_free (findings);
}
