/* Findings in words, each with the view that shows its evidence. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "analysis/findings/pfo-findings.h"
#include "present/charts/pfo-cost-charts.h"
#include "present/costs/pfo-cost-table.h"
#include "present/wording/pfo-format.h"
#include "symbols/pfo-category.h"
#include "symbols/pfo-module-name.h"

#define NO_SUBJECT (-1)

static const struct
{
  const char *rule; /* for JSON */
  const char *view;
  int subject; /* the PfoGrouping of its bucket */
} kinds[] = {
  [PFO_FINDING_FUNCTION] = { "dominant-function", "functions", PFO_BY_FUNCTION },
  [PFO_FINDING_LIBRARY] = { "dominant-library", "functions", PFO_BY_MODULE },
  [PFO_FINDING_CATEGORY] = { "overhead", "functions", PFO_BY_CATEGORY },
  [PFO_FINDING_IMBALANCE] = { "imbalance", "functions", PFO_BY_FUNCTION },
  [PFO_FINDING_SERIAL] = { "serial-code", "threads", NO_SUBJECT },
  [PFO_FINDING_UNEVEN] = { "uneven-threads", "threads", NO_SUBJECT },
  [PFO_FINDING_WAITING] = { "waiting", "threads", NO_SUBJECT },
  [PFO_FINDING_SCALING] = { "scaling", "scaling", PFO_BY_FUNCTION },
  [PFO_FINDING_CHANGE] = { "largest-change", "compare", PFO_BY_FUNCTION },
  [PFO_FINDING_LOST] = { "lost-samples", "runs", NO_SUBJECT },
  [PFO_FINDING_FEW_SAMPLES] = { "few-samples", "runs", NO_SUBJECT },
  [PFO_FINDING_UNRESOLVED] = { "unresolved", "functions", PFO_BY_MODULE },
  [PFO_FINDING_UNLISTED] = { "unlisted", "modules", NO_SUBJECT },
  [PFO_FINDING_UNOPTIMISED] = { "unoptimised", "functions", PFO_BY_FUNCTION },
  [PFO_FINDING_BROKEN] = { "broken-stacks", "calls", NO_SUBJECT },
};

/* Each takes a percentage and a run. */
static const char *
overhead_format (const char *category)
{
  if (g_str_equal (category, PFO_CATEGORY_MPI))
    return _ ("MPI takes %s of %s, in communication or in waiting for other ranks.");
  if (g_str_equal (category, PFO_CATEGORY_OPENMP))
    return _ ("The OpenMP runtime takes %s of %s, which is mostly threads waiting for work or at barriers.");
  if (g_str_equal (category, PFO_CATEGORY_THREADS))
    return _ ("Locks and thread management take %s of %s; look for contention.");
  if (g_str_equal (category, PFO_CATEGORY_MEMORY))
    return _ ("Memory allocation takes %s of %s; reuse buffers, or try another allocator.");
  if (g_str_equal (category, PFO_CATEGORY_IO))
    return _ ("Input and output take %s of %s.");
  return _ ("The kernel takes %s of %s, in system calls, page faults or interrupts.");
}

/* Each takes a percentage, a run and, where there is one, the module. */
static const char *
unresolved_format (const char *module)
{
  if (module == NULL)
    return _ ("%s of %s lies in unresolved addresses. Build with -g and leave the program unstripped, or install debug "
              "symbols.");
  switch (pfo_module_name_classify (module))
    {
    case PFO_MODULE_KIND_KERNEL:
      return _ ("%s of %s lies in unresolved addresses of %s. Record with kernel.kptr_restrict set to 0 to name them.");
    case PFO_MODULE_KIND_JIT:
      return _ ("%s of %s lies in unresolved addresses of %s. Have the runtime write a perf map file to name them.");
    default:
      return _ ("%s of %s lies in unresolved addresses of %s. Build it with -g and leave it unstripped, or install its "
                "debug symbols.");
    }
}

static PfoFigure
format_cost (const PfoFindings *findings, double cost, PfoUnit unit)
{
  return pfo_format_with (fabs (cost), unit, .step = findings->matching->scope->time_step, .is_brief = TRUE);
}

static char *
describe_change (const PfoFindings *findings, const PfoFinding *finding, const char *name, const char *run)
{
  const PfoScope *scope = findings->matching->scope;
  const char *baseline = scope->runs[scope->baseline].name;
  PfoUnit unit = pfo_basis_get_change_unit (findings->basis);
  PfoFigure size = format_cost (findings, finding->figure, unit);
  g_autofree char *sentence = NULL;

  if (isnan (finding->other))
    /* Translators: a function, its cost, the run that lists it, the run that does not. */
    sentence = g_strdup_printf (_ ("The largest change is %s, which takes %s in %s and is not seen in %s."), name,
                                format_cost (findings, finding->figure, pfo_basis_get_unit (findings->basis)).text,
                                finding->figure > 0 ? run : baseline, finding->figure > 0 ? baseline : run);
  else
    /* Translators: a function, a difference, a percentage, two runs. */
    sentence = g_strdup_printf (
        finding->figure > 0 ? _ ("The largest change is %s, which takes %s (%s) more in %s than in %s.")
                            : _ ("The largest change is %s, which takes %s (%s) less in %s than in %s."),
        name, size.text, pfo_format_brief (fabs (finding->other), PFO_UNIT_PERCENT).text, run, baseline);
  return g_strconcat (sentence, " ",
                      finding->verdict == PFO_VERDICT_UNTESTED ? _ ("Without repeats this is untested.")
                                                               : _ ("The repeats put it beyond noise."),
                      NULL);
}

static char *
describe_scaling (const PfoFinding *finding, const char *name, guint workers)
{
  PfoFigure potential = pfo_format_brief (finding->other, PFO_UNIT_PERCENT);

  if (isnan (finding->figure))
    return g_strdup_printf (
        ngettext ("%s is the first thing that stops scaling: unseen in the smallest run, it costs %s on %u worker.",
                  "%s is the first thing that stops scaling: unseen in the smallest run, it costs %s on %u workers.",
                  workers),
        name, potential.text, workers);
  return g_strdup_printf (
      ngettext ("%s is the first thing that stops scaling: its efficiency of %s costs %s of the run on %u worker.",
                "%s is the first thing that stops scaling: its efficiency of %s costs %s of the run on %u workers.",
                workers),
      name, pfo_format_brief (finding->figure * 100, PFO_UNIT_PERCENT).text, potential.text, workers);
}

static char *
describe_idle (const PfoFinding *finding, const char *run)
{
  if (finding->other == 1)
    return g_strdup_printf (
        _ ("%s spends %s of its time off the processor, asleep or waiting for input or for a free core."), run,
        pfo_format_brief (finding->stake, PFO_UNIT_PERCENT).text);
  return g_strdup_printf (
      /* Translators: a run, a mean number of threads, their whole number, a percentage. */
      finding->kind == PFO_FINDING_SERIAL
          ? _ ("%s keeps %s of %s threads busy on average; serial code wastes %s of their time.")
      : finding->kind == PFO_FINDING_UNEVEN
          ? _ ("%s keeps %s of %s threads busy on average; uneven work wastes %s of their time.")
          : _ ("%s keeps %s of %s threads busy on average; waiting for locks, input or a "
               "free processor takes %s of their time."),
      run, pfo_format (finding->figure, PFO_UNIT_NUMBER).text, pfo_format (finding->other, PFO_UNIT_COUNT).text,
      pfo_format_brief (finding->stake, PFO_UNIT_PERCENT).text);
}

static char *
describe (const PfoFindings *findings, const PfoFinding *finding)
{
  const PfoScopeRun *run = &findings->matching->scope->runs[finding->run];
  const char *run_name = run->name;
  int by = kinds[finding->kind].subject;
  const char *bare = by > PFO_BY_FUNCTION ? g_ptr_array_index (findings->buckets[by]->names, finding->bucket) : NULL;
  g_autofree char *name = by == NO_SUBJECT ? NULL
                          : by == PFO_BY_FUNCTION
                              ? pfo_name_dup_short (findings->matching->groups[finding->bucket].name)
                              : g_strdup (pfo_bucket_get_label (findings->buckets[by], by, finding->bucket));
  PfoFigure share = pfo_format_brief (finding->figure, PFO_UNIT_PERCENT),
            count = pfo_format (finding->figure, PFO_UNIT_COUNT);

  switch (finding->kind)
    {
    case PFO_FINDING_FUNCTION:
      if (isnan (run->seconds))
        return g_strdup_printf (_ ("%s is the hottest function, with %s of %s."), name, share.text, run_name);
      return g_strdup_printf (_ ("%s is the hottest function, with %s of %s (%s)."), name, share.text, run_name,
                              format_cost (findings, finding->figure / 100 * run->seconds, PFO_UNIT_SECONDS).text);
    case PFO_FINDING_LIBRARY:
      return g_strdup_printf (
          _ ("The library %s takes %s of %s, so the most to gain lies in calling it less, or in a faster one."), name,
          share.text, run_name);
    case PFO_FINDING_CATEGORY:
      return g_strdup_printf (overhead_format (bare), share.text, run_name);
    case PFO_FINDING_IMBALANCE:
      return g_strdup_printf (_ ("%s is unevenly spread in %s: the slowest thread takes %s the mean, or %s more."),
                              name, run_name, pfo_format (finding->figure, PFO_UNIT_FACTOR).text,
                              format_cost (findings, finding->other, PFO_UNIT_SECONDS).text);
    case PFO_FINDING_SERIAL:
    case PFO_FINDING_UNEVEN:
    case PFO_FINDING_WAITING:
      return describe_idle (finding, run_name);
    case PFO_FINDING_SCALING:
      return describe_scaling (finding, name, run->workers);
    case PFO_FINDING_CHANGE:
      return describe_change (findings, finding, name, run_name);
    case PFO_FINDING_LOST:
      return g_strdup_printf (ngettext ("%s lost %s sample, which can skew its shares. Record with a larger buffer "
                                        "(-m) or a lower frequency (-F).",
                                        "%s lost %s samples, which can skew its shares. Record with a larger buffer "
                                        "(-m) or a lower frequency (-F).",
                                        (gulong) MIN (finding->figure, G_MAXINT)),
                              run_name, count.text);
    case PFO_FINDING_FEW_SAMPLES:
      return g_strdup_printf (
          ngettext (
              "%s has only %s sample, so a share can be off by %s. Record for longer, or at a higher frequency (-F).",
              "%s has only %s samples, so a share can be off by %s. Record for longer, or at a higher frequency (-F).",
              (gulong) finding->figure),
          run_name, count.text, pfo_format_brief (finding->stake, PFO_UNIT_POINTS).text);
    case PFO_FINDING_UNRESOLVED:
      return g_strdup_printf (unresolved_format (bare), share.text, run_name, name);
    case PFO_FINDING_UNLISTED:
      return g_strdup_printf (
          _ ("The report does not list %s of %s. Save all of it, with no limit on the share (for perf, "
             "--percent-limit 0)."),
          share.text, run_name);
    case PFO_FINDING_UNOPTIMISED:
      return g_strdup_printf (
          _ ("%s of %s lies in code built without optimisation, such as %s. Build with -O2 before tuning."), share.text,
          run_name, name);
    case PFO_FINDING_BROKEN:
      return g_strdup_printf (_ ("%s of %s has broken stacks, so totals with callees are too low. Build with "
                                 "-fno-omit-frame-pointer, or record with --call-graph dwarf."),
                              share.text, run_name);
    }
  g_return_val_if_reached (NULL);
}

/* The evidence is seen under the same runs, event and filters as the finding. */
static PfoRequest *
link_new (const PfoViewBuilder *builder, const PfoFindings *findings, const PfoFinding *finding)
{
  PfoRequest *link = pfo_request_copy (builder->request);
  int by = kinds[finding->kind].subject;
  g_autofree char *key = by != NO_SUBJECT
                             ? pfo_bucket_dup_key (findings->matching, findings->buckets[by], by, finding->bucket)
                             : g_strdup (finding->kind == PFO_FINDING_UNLISTED ? "unlisted" : NULL);

  pfo_request_set (&link->view, kinds[finding->kind].view);
  pfo_request_set (&link->run, builder->scope->runs[finding->run].name);
  pfo_request_set (&link->selection, key);
  pfo_request_set (&link->within, by > PFO_BY_FUNCTION ? key : NULL);
  pfo_request_set (&link->metric, finding->kind == PFO_FINDING_IMBALANCE ? "imbalance" : NULL);
  pfo_request_set (&link->search, NULL);
  pfo_request_set (&link->sort, NULL);
  link->by = PFO_BY_FUNCTION;
  return link;
}

gboolean
pfo_build_findings (PfoViewBuilder *builder, GError **error)
{
  g_autoptr (PfoFindings) findings =
      pfo_findings_new (builder->matching, builder->study->category_rules,
                        pfo_view_get_chosen_run (builder, builder->scope->baseline), builder->job);
  PfoTable *table = builder->table;
  PfoTableColumn *stakes, *runs, *rules;

  for (guint i = 0; i < findings->all->len; i++)
    {
      const PfoFinding *finding = &g_array_index (findings->all, PfoFinding, i);
      g_autofree char *sentence = describe (findings, finding);

      pfo_table_add_row (table, PFO_ROW_FINDING, PFO_NO_ROW, pfo_table_intern (table, sentence));
      g_ptr_array_add (builder->view->links, link_new (builder, findings, finding));
    }
  pfo_table_add_column (table, "name", _ ("Finding"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  stakes = pfo_table_add_column (table, "stake", _ ("At stake"), PFO_NO_RUN, PFO_UNIT_PERCENT, PFO_COLUMN_BAR);
  runs = pfo_table_add_column (table, "run", _ ("Run"), PFO_NO_RUN, PFO_UNIT_TEXT, PFO_COLUMN_HIDDEN);
  rules = pfo_table_add_column (table, "rule", _ ("Rule"), PFO_NO_RUN, PFO_UNIT_TEXT, PFO_COLUMN_HIDDEN);
  for (guint i = 0; i < findings->all->len; i++)
    {
      const PfoFinding *finding = &g_array_index (findings->all, PfoFinding, i);

      stakes->numbers[i] = finding->stake;
      runs->texts[i] = table->runs[finding->run].name;
      rules->texts[i] = kinds[finding->kind].rule;
    }
  if (table->n_rows == 0)
    pfo_view_add_note (builder->view, _ ("Nothing stands out in these runs."));
  return TRUE;
}
