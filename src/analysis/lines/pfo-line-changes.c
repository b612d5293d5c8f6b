#include "analysis/lines/pfo-line-changes.h"

#include "analysis/lines/pfo-line-edits.h"

static const PfoChange unknown = { NAN, NAN, NAN, NAN };

static gboolean
lacks_lines (const PfoLineCosts *costs, const PfoCosts *side)
{
  gboolean has_rest = FALSE;

  for (guint32 bucket = 0; bucket < costs->rows->len; bucket++)
    if (pfo_line_costs_row (costs, bucket)->id.line == 0)
      has_rest |= side->means[bucket] > 0;
    else if (!isnan (side->means[bucket]))
      return FALSE;
  return has_rest;
}

void
pfo_line_test_init (PfoLineTest *test, const PfoLineCosts *costs, guint before, guint after, PfoBasis basis)
{
  const PfoBuckets *functions = test->of_functions = pfo_buckets_new_by (costs->matching, PFO_BY_FUNCTION, NULL);

  for (guint side = 0; side < 2; side++)
    {
      test->functions[side] = pfo_costs_new (functions, side == 0 ? before : after, basis);
      test->lines[side] = pfo_costs_new (costs->buckets, side == 0 ? before : after, basis);
      test->lacks_lines[side] = lacks_lines (costs, test->lines[side]);
    }
  pfo_pair_init (&test->pair, costs->matching->scope, basis, test->functions[0], test->functions[1], functions->n);
}

void
pfo_line_test_clear (PfoLineTest *test)
{
  pfo_pair_clear (&test->pair);
  for (guint side = 0; side < 2; side++)
    {
      g_clear_pointer (&test->functions[side], pfo_costs_free);
      g_clear_pointer (&test->lines[side], pfo_costs_free);
    }
  g_clear_pointer (&test->of_functions, pfo_buckets_free);
}

PfoChange
pfo_line_test_compare (const PfoLineTest *test, guint32 bucket)
{
  PfoPair pair = test->pair;

  if (test->lacks_lines[0] || test->lacks_lines[1])
    return unknown;

  pair.before = test->lines[0];
  pair.after = test->lines[1];
  return pfo_pair_compare (&pair, bucket);
}

static double *
list_totals (const PfoLineTest *test, const PfoLineCosts *costs, guint side, guint32 bucket)
{
  const PfoScope *scope = costs->matching->scope;
  const PfoScopeRun *run = &scope->runs[test->lines[side]->run];
  double *totals = g_new (double, run->n_repeats);

  for (guint i = 0, repeat = run->first_repeat; i < run->n_repeats; i++, repeat++)
    totals[i] =
        pfo_columns_get (&costs->buckets->columns[repeat],
                         scope->repeats[repeat].profile->has_stacks ? PFO_ROLE_TOTAL_SHARE : PFO_ROLE_SHARE, bucket)
        / 100 * pfo_basis_total (&scope->repeats[repeat], test->pair.basis);
  return totals;
}

PfoChange
pfo_line_test_compare_totals (const PfoLineTest *test, const PfoLineCosts *costs, guint32 bucket)
{
  g_autofree double *before = list_totals (test, costs, 0, bucket);
  g_autofree double *after = list_totals (test, costs, 1, bucket);

  return pfo_pair_compare_figures (&test->pair, before, after);
}

PfoChange
pfo_line_test_compare_function_totals (const PfoLineTest *test, guint32 group)
{
  PfoBuckets totals = *test->of_functions;

  totals.with_callees = TRUE;

  g_autoptr (PfoCosts) before = pfo_costs_new (&totals, test->lines[0]->run, test->pair.basis);
  g_autoptr (PfoCosts) after = pfo_costs_new (&totals, test->lines[1]->run, test->pair.basis);
  PfoPair pair = test->pair;

  pair.before = before;
  pair.after = after;
  return pfo_pair_compare (&pair, group);
}

/* From its lines, since a function that is inlined everywhere has no figures of its own. */
static PfoChange
compare_whole (const PfoLineTest *test, const PfoLineCosts *costs, guint32 group)
{
  g_autofree double *before = g_new0 (double, test->lines[0]->n_repeats);
  g_autofree double *after = g_new0 (double, test->lines[1]->n_repeats);

  if (test->functions[0]->means[group] > 0 || test->functions[1]->means[group] > 0)
    return pfo_pair_compare (&test->pair, group);
  for (guint32 bucket = 0; bucket < costs->rows->len; bucket++)
    for (guint side = 0; side < 2 && pfo_line_costs_row (costs, bucket)->group == group; side++)
      for (guint i = 0; i < test->lines[side]->n_repeats; i++)
        (side == 0 ? before : after)[i] += fmax (test->lines[side]->repeats[i][bucket], 0);
  return pfo_pair_compare_figures (&test->pair, before, after);
}

static PfoLineCause
find_largest (const PfoLineTest *test, const PfoLineCosts *costs, guint32 group)
{
  guint before = test->lines[0]->run, after = test->lines[1]->run;
  g_autofree PfoLinePlace *places = g_new (PfoLinePlace, costs->matching->scope->n_runs);
  PfoLineCause cause = { PFO_CAUSE_NONE, group, compare_whole (test, costs, group) };
  double part = 0, rest_part = 0;

  cause.is_one_sided = isnan (test->functions[0]->means[group]) != isnan (test->functions[1]->means[group]);
  for (guint32 bucket = 0; bucket < costs->rows->len && cause.whole.delta != 0; bucket++)
    {
      const PfoLineRow *row = pfo_line_costs_row (costs, bucket);
      double own =
          (fmax (test->lines[1]->means[bucket], 0) - fmax (test->lines[0]->means[bucket], 0)) / cause.whole.delta;

      if (row->group == group && row->id.line == 0)
        rest_part = fabs (own);
      else if (row->group == group && own > part)
        {
          part = own;
          cause.id = row->id;
          cause.change = pfo_line_test_compare (test, bucket);
        }
    }
  /* One build may lack the lines that the other has. */
  if (part <= rest_part || isnan (cause.change.delta))
    return cause;

  pfo_line_matching_locate (costs->lines, cause.id, places);
  cause.run = places[after].line > 0 ? after : before;
  cause.place = places[cause.run];
  cause.is_loop = costs->loops != NULL;
  cause.edit = pfo_line_get_edit (&places[before], &places[after]);
  cause.kind = part > PFO_CAUSE_MOST_PART                                                   ? PFO_CAUSE_SHIFT
               : part < PFO_CAUSE_LEAST_PART || cause.change.verdict != cause.whole.verdict ? PFO_CAUSE_SPREAD
                                                                                            : PFO_CAUSE_LINE;
  if (cause.place.line == 0)
    cause.kind = PFO_CAUSE_NONE;
  return cause;
}

PfoLineCause
pfo_line_test_find_cause (const PfoLineTest *test, const PfoLineCosts *costs, guint32 group)
{
  PfoLineCause cause = find_largest (test, costs, group);

  pfo_line_cause_find_edit (&cause, test, costs);
  return cause;
}

PfoLineCause
pfo_line_find_cause (const PfoMatching *matching, guint32 group, guint before, guint after, PfoBasis basis)
{
  g_autofree guint8 *subject = g_new0 (guint8, matching->n_groups);

  subject[group] = TRUE;

  g_autoptr (PfoLineCosts) costs = pfo_line_costs_new (
      matching, &(PfoLineOptions){ before, after, subject, .with_rest = TRUE, .with_edits = TRUE }, NULL, NULL);
  g_auto (PfoLineTest) test = { 0 };

  pfo_line_test_init (&test, costs, before, after, basis);
  return pfo_line_test_find_cause (&test, costs, group);
}
