/* What changed against the baseline. */
#include "present/findings/pfo-findings.h"

#include <glib/gi18n.h>

#include "base/pfo-sort.h"
#include "present/costs/pfo-cost-table.h"
#include "present/findings/pfo-find-cause.h"
#include "present/views/pfo-views.h"
#include "symbols/pfo-category.h"

/* In percent of a run. */
#define LEAST_CHANGE 1
/* A category, or the unnamed code of a module, is the news where it changed by this many times more than any function.
 */
#define SPREAD_FACTOR 2
/* Further changes are named down to this part of the largest. */
#define LEAST_NEXT 0.25
#define MAX_NEXT 2
/* The rest of the run is mentioned where it undoes this part of the largest change. */
#define LEAST_REST 0.5

typedef struct
{
  guint32 bucket;
  PfoChange change;
} Row;

/* The largest changes of one run. */
typedef struct
{
  guint run;
  double stake;
  PfoGrouping by; /* of the first row; the others are functions */
  Row rows[MAX_NEXT + 1];
  guint n_rows;
  PfoChange own;  /* of the category Application */
  PfoChange rest; /* of all but the first row, where that is a function */
  PfoLibrarySwap swap;
  double moved; /* the largest change of a function whose cost only moved */
  gboolean is_tested;
  gboolean has_drifted; /* a function changed by much, but only as all did */
} Largest;

/* A run's PfoCosts, by PfoGrouping. */
static GPtrArray *
costs_new (const PfoFindings *findings, guint run)
{
  GPtrArray *costs = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_costs_free);

  for (guint by = 0; by < G_N_ELEMENTS (findings->buckets); by++)
    g_ptr_array_add (costs, pfo_costs_new (findings->buckets[by], run, findings->basis));
  return costs;
}

static double
get_size (const PfoPair *pair, guint32 bucket)
{
  return fabs (fmax (pair->after->means[bucket], 0) - fmax (pair->before->means[bucket], 0));
}

static gboolean
is_sizeable (const PfoPair *pair, guint32 bucket)
{
  double size = get_size (pair, bucket);

  return size > 0 && size >= LEAST_CHANGE / 100.0 * MAX (pair->before->total, pair->after->total);
}

/* Lists the changes that are no noise, the largest first. */
static guint
list_changes (const PfoPair *pair, const guint8 *left_out, Row *rows, guint most)
{
  guint n_buckets = pair->after->buckets->n, n = 0;
  g_autofree double *sizes = pfo_absent_new (n_buckets);
  g_autoptr (GArray) ranks = NULL;

  for (guint32 b = 0; b < n_buckets; b++)
    if (is_sizeable (pair, b) && !left_out[b])
      sizes[b] = get_size (pair, b);
  ranks = pfo_rank (sizes, n_buckets);
  for (guint i = 0; i < ranks->len && n < most; i++)
    {
      Row row = { g_array_index (ranks, guint32, i), pfo_pair_compare (pair, g_array_index (ranks, guint32, i)) };

      if (row.change.verdict != PFO_VERDICT_WITHIN_NOISE && row.change.verdict != PFO_VERDICT_WITH_RUN)
        rows[n++] = row;
    }
  return n;
}

static PfoChange
compare_rest (const PfoPair *pair, guint32 group)
{
  guint n_before = pair->before->n_repeats, n = n_before + pair->after->n_repeats;
  g_autofree double *rests = g_new (double, n);

  for (guint i = 0; i < n; i++)
    {
      const PfoCosts *costs = i < n_before ? pair->before : pair->after;
      guint repeat = i < n_before ? i : i - n_before;

      rests[i] = pfo_basis_total (pfo_scope_first_repeat (pair->scope, costs->run) + repeat, pair->basis)
                 - fmax (costs->repeats[repeat][group], 0);
    }
  return pfo_pair_compare_figures (pair, rests, rests + n_before);
}

static void
find_in_functions (const PfoFindings *findings, const PfoPair *pair, const guint8 *moved, Largest *largest)
{
  g_autofree guint8 *left_out = g_new (guint8, findings->matching->n_groups + 1);

  for (guint32 g = 0; g < findings->matching->n_groups; g++)
    {
      left_out[g] = !is_sizeable (pair, g) || moved[g] || !pfo_findings_has_name (findings, g);
      if (moved[g] && is_sizeable (pair, g))
        largest->moved = fmax (largest->moved, get_size (pair, g));
      largest->has_drifted |= !left_out[g] && pfo_pair_compare (pair, g).verdict == PFO_VERDICT_WITH_RUN;
    }
  largest->n_rows = list_changes (pair, left_out, largest->rows, MAX_NEXT + 1);
  if (largest->n_rows > 0 && pair->basis != PFO_BASIS_SHARE)
    largest->rest = compare_rest (pair, largest->rows[0].bucket);
}

/* Takes the largest of `pair` in place of the functions, where that dwarfs them. */
static void
prefer_spread (const PfoPair *pair, PfoGrouping by, const guint8 *left_out, Largest *largest)
{
  Row row;

  if (list_changes (pair, left_out, &row, 1) == 0
      || !(fabs (row.change.delta) > SPREAD_FACTOR * fabs (largest->rows[0].change.delta)))
    return;
  largest->by = by;
  largest->rows[0] = row;
  largest->n_rows = 1;
}

static void
find_in_categories (const PfoFindings *findings, const PfoPair *pair, Largest *largest)
{
  const GPtrArray *names = findings->buckets[PFO_BY_CATEGORY]->names;
  g_autofree guint8 *is_vague = g_new (guint8, names->len + 1);

  for (guint c = 0; c < names->len; c++)
    {
      gboolean is_own = g_str_equal (names->pdata[c], PFO_CATEGORY_APPLICATION);

      is_vague[c] = is_own || g_str_equal (names->pdata[c], PFO_CATEGORY_UNKNOWN);
      if (is_own)
        largest->own = pfo_pair_compare (pair, c);
    }
  prefer_spread (pair, PFO_BY_CATEGORY, is_vague, largest);
}

/* Raw addresses cannot be compared one by one, but the module that they fill can. */
static void
find_in_modules (const PfoFindings *findings, const PfoPair *functions, const PfoPair *pair, const guint8 *moved,
                 Largest *largest)
{
  const PfoBuckets *modules = findings->buckets[PFO_BY_MODULE];
  g_autofree double *unnamed = g_new0 (double, modules->n + 1);
  g_autofree guint8 *left_out = g_new (guint8, modules->n + 1);

  for (guint32 g = 0; g < findings->matching->n_groups; g++)
    if (!moved[g] && pfo_matching_is_unmatchable (findings->matching, g, pair->before->run, pair->after->run))
      unnamed[pfo_buckets_of_group (modules, findings->matching, g)] +=
          fmax (functions->before->means[g], 0) + fmax (functions->after->means[g], 0);
  for (guint32 m = 0; m < modules->n; m++)
    left_out[m] = m == PFO_NO_MODULE || !(unnamed[m] > (pair->before->means[m] + pair->after->means[m]) / 2);
  prefer_spread (pair, PFO_BY_MODULE, left_out, largest);
}

static Largest
find_in_run (PfoFindings *findings, const GPtrArray *baseline, guint run)
{
  g_autoptr (GPtrArray) costs = costs_new (findings, run);
  g_autofree guint8 *moved = g_new0 (guint8, findings->matching->n_groups + 1);
  g_auto (PfoPair) functions = { 0 };
  PfoPair modules, categories;
  Largest largest = { .run = run, .by = PFO_BY_FUNCTION, .own.percent = NAN };

  pfo_pair_init (&functions, findings->scope, findings->basis, baseline->pdata[PFO_BY_FUNCTION],
                 costs->pdata[PFO_BY_FUNCTION], findings->matching->n_groups);
  /* These share the drift that the functions show. */
  modules = categories = functions;
  modules.before = baseline->pdata[PFO_BY_MODULE];
  modules.after = costs->pdata[PFO_BY_MODULE];
  categories.before = baseline->pdata[PFO_BY_CATEGORY];
  categories.after = costs->pdata[PFO_BY_CATEGORY];

  largest.is_tested = functions.is_tested && findings->matching->n_groups > 0;
  largest.swap = pfo_find_moved_in_pair (findings, &functions, &categories, moved);
  find_in_functions (findings, &functions, moved, &largest);
  find_in_categories (findings, &categories, &largest);
  find_in_modules (findings, &functions, &modules, moved, &largest);
  if (largest.n_rows > 0)
    largest.stake = fabs (largest.rows[0].change.delta) / MAX (functions.before->total, functions.after->total) * 100;
  return largest;
}

static void
say_size (const PfoFindings *findings, PfoFinding *finding, const Largest *largest)
{
  const PfoChange *change = &largest->rows[0].change;
  const char *name = pfo_findings_get_name (findings, largest->by, largest->rows[0].bucket);
  const char *run = pfo_findings_get_run_name (findings, finding->run);
  const char *baseline = pfo_findings_get_run_name (findings, findings->scope->baseline);
  /* Translators: stands for a function's name in "The largest change is …". */
  g_autofree char *subject = largest->by == PFO_BY_CATEGORY ? g_strdup_printf (_ ("spread over the category %s"), name)
                             : largest->by == PFO_BY_MODULE ? g_strdup_printf (_ ("in the module %s"), name)
                                                            : g_strdup (name);

  if (isnan (change->percent))
    /* Translators: a function, its cost, the run that lists it, the run that does not. */
    pfo_finding_say (finding, _ ("The largest change is %s, which takes %s in %s and is not seen in %s."), subject,
                     pfo_findings_format (findings, change->delta, pfo_basis_get_unit (findings->basis)).text,
                     change->delta > 0 ? run : baseline, change->delta > 0 ? baseline : run);
  else
    /* Translators: a function, a difference, a percentage, two runs. */
    pfo_finding_say (finding,
                     change->delta > 0 ? _ ("The largest change is %s, which takes %s (%s) more in %s than in %s.")
                                       : _ ("The largest change is %s, which takes %s (%s) less in %s than in %s."),
                     subject,
                     pfo_findings_format (findings, change->delta, pfo_basis_get_change_unit (findings->basis)).text,
                     pfo_percent (fabs (change->percent)), run, baseline);
  pfo_finding_say (finding, "%s",
                   change->verdict != PFO_VERDICT_UNTESTED ? _ ("The repeats put it beyond noise.")
                   : findings->scope->runs[finding->run].n_repeats > 1
                           && findings->scope->runs[findings->scope->baseline].n_repeats > 1
                       ? _ ("A program failed, so this is untested.")
                       : _ ("Without repeats this is untested."));
}

static const char *
format_signed (const PfoFindings *findings, double change)
{
  return pfo_table_intern (findings->builder->table,
                           pfo_format_with (change, pfo_basis_get_change_unit (findings->basis),
                                            .step = findings->scope->time_step, .is_brief = TRUE, .is_signed = TRUE)
                               .text);
}

static gboolean
is_next (const Largest *largest, const Row *row)
{
  return fabs (row->change.delta) >= LEAST_NEXT * fabs (largest->rows[0].change.delta);
}

static void
say_next (const PfoFindings *findings, PfoFinding *finding, const Largest *largest)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (const Row *row = largest->rows + 1; row < largest->rows + largest->n_rows; row++)
    if (is_next (largest, row))
      g_string_append_printf (list, "%s%s (%s)", list->len > 0 ? ", " : "",
                              pfo_findings_get_name (findings, PFO_BY_FUNCTION, row->bucket),
                              format_signed (findings, row->change.delta));
  if (list->len > 0)
    /* Translators: a list such as "parse (+12 ms), sort (−9 ms)". */
    pfo_finding_say (finding, _ ("Next in size: %s."), list->str);
}

/* One function is gone and another is new, and nothing shows that they are one. */
static void
say_successor (const PfoFindings *findings, PfoFinding *finding, const Largest *largest)
{
  const PfoBuckets *modules = findings->buckets[PFO_BY_MODULE];
  const Row *first = largest->rows;

  for (const Row *row = first + 1; isnan (first->change.percent) && row < first + largest->n_rows; row++)
    if (is_next (largest, row) && isnan (row->change.percent) && row->change.delta * first->change.delta < 0
        && pfo_buckets_of_group (modules, findings->matching, row->bucket)
               == pfo_buckets_of_group (modules, findings->matching, first->bucket))
      {
        const Row *gone = row->change.delta < 0 ? row : first, *new = gone == row ? first : row;

        /* Translators: two functions, and a difference. */
        pfo_finding_say (
            finding,
            _ ("If %s does the work of %s, the change is only %s; join their rows to test that (--join OLD=NEW)."),
            pfo_findings_get_name (findings, PFO_BY_FUNCTION, new->bucket),
            pfo_findings_get_name (findings, PFO_BY_FUNCTION, gone->bucket),
            format_signed (findings, row->change.delta + first->change.delta));
        return;
      }
}

/* FALSE where the change has nothing to do with a swap of libraries. */
static gboolean
say_library (PfoFindings *findings, PfoFinding *finding, const Largest *largest)
{
  guint32 bucket = largest->rows[0].bucket;

  if (largest->by == PFO_BY_MODULE
      || !pfo_finding_blame_library (findings, finding,
                                     largest->by == PFO_BY_FUNCTION
                                         ? pfo_findings_get_category (findings, bucket)
                                         : findings->buckets[PFO_BY_CATEGORY]->names->pdata[bucket],
                                     &largest->swap))
    return FALSE;
  if (largest->own.verdict == PFO_VERDICT_WITHIN_NOISE)
    pfo_finding_say (finding, "%s", _ ("The program’s own code is within noise."));
  else if (!isnan (largest->own.percent))
    pfo_finding_say (finding, _ ("The program’s own code changes by %s."),
                     format_signed (findings, largest->own.delta));
  return TRUE;
}

/* Changes that are each small, or alike, can together undo the largest. */
static void
say_rest (const PfoFindings *findings, PfoFinding *finding, const Largest *largest)
{
  if (largest->by == PFO_BY_FUNCTION && !(largest->n_rows > 1 && is_next (largest, &largest->rows[1]))
      && largest->rest.verdict != PFO_VERDICT_WITHIN_NOISE
      && -largest->rest.delta / largest->rows[0].change.delta >= LEAST_REST)
    pfo_finding_say (finding, _ ("Everything else together changes the other way (%s)."),
                     format_signed (findings, largest->rest.delta));
}

static void
say_moved (PfoFinding *finding, const Largest *largest)
{
  if (largest->moved > fabs (largest->rows[0].change.delta))
    pfo_finding_say (finding, "%s", _ ("Some rows change more, but their cost probably only moved."));
}

static void
tell (PfoFindings *findings, const Largest *largest)
{
  PfoFinding *finding = pfo_findings_offer (findings, "largest-change", NULL, largest->run, largest->stake, 0);
  const Row *row = &largest->rows[0];

  finding->is_answer = TRUE;
  pfo_finding_link (findings, finding, &pfo_compare_view, PFO_BY_FUNCTION,
                    largest->by == PFO_BY_FUNCTION ? row->bucket : PFO_NONE);
  finding->link->by = largest->by;
  say_size (findings, finding, largest);
  if (!say_library (findings, finding, largest))
    {
      if (largest->by == PFO_BY_FUNCTION)
        pfo_finding_explain_function (findings, finding, row->bucket, &row->change);
      else
        pfo_finding_name_caller (findings, finding, largest->by, row->bucket);
    }
  say_next (findings, finding, largest);
  say_successor (findings, finding, largest);
  say_rest (findings, finding, largest);
  say_moved (finding, largest);
}

static void
tell_of_none (PfoFindings *findings, const Largest *largest)
{
  PfoFinding *finding = pfo_findings_offer (findings, "no-change", NULL, largest->run, 0, 0);
  const char *baseline = pfo_findings_get_run_name (findings, findings->scope->baseline);

  finding->is_answer = TRUE;
  if (largest->has_drifted)
    /* Translators: a run. */
    pfo_finding_say (
        finding, _ ("No function stands out against %s: those that changed did so together with the rest."), baseline);
  else
    /* Translators: a run. */
    pfo_finding_say (finding,
                     _ ("No function differs from %s beyond noise by %u%% of the run or more. More repeats would show "
                        "smaller changes."),
                     baseline, LEAST_CHANGE);
  say_moved (finding, largest);
  pfo_request_set_view (finding->link, &pfo_compare_view);
}

void
pfo_find_change (PfoFindings *findings)
{
  const PfoScope *scope = findings->scope;
  Largest largest = { .run = PFO_NONE };
  gboolean are_tested = TRUE;

  if (scope->n_runs < 2 || findings->is_series)
    return;

  g_autoptr (GPtrArray) baseline = costs_new (findings, scope->baseline);
  gboolean has_drifted = FALSE;
  double moved = 0;

  for (guint run = 0; run < scope->n_runs && pfo_job_check (findings->builder->job, NULL); run++)
    if (run != scope->baseline)
      {
        Largest own = find_in_run (findings, baseline, run);

        largest = largest.run == PFO_NONE || own.stake > largest.stake ? own : largest;
        are_tested &= own.is_tested;
        has_drifted |= own.has_drifted;
        moved = fmax (moved, own.moved);
      }
  largest.has_drifted = has_drifted;
  largest.moved = moved;
  if (largest.n_rows > 0)
    tell (findings, &largest);
  else if (are_tested && largest.run != PFO_NONE)
    tell_of_none (findings, &largest);
}
