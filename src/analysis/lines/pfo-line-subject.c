#include "analysis/lines/pfo-line-subject.h"

#include "analysis/lines/pfo-line-sources.h"
#include "base/pfo-sort.h"

/* A change of less than this part of a run is not worth the first look. */
#define LEAST_CHANGE 0.01
/* So many of the heaviest functions are tried for one whose text is known. */
#define MAX_TRIES 32

/* By group, how much it asks for a look, and in which run. Any real change goes before any cost. */
static void
weigh_run (const PfoBuckets *functions, const PfoCosts *before, guint run, PfoBasis basis, double *weights, guint *runs)
{
  g_autoptr (PfoCosts) after = pfo_costs_new (functions, run, basis);
  g_auto (PfoPair) pair = { 0 };
  double total = fmax (before->total, after->total);

  pfo_pair_init (&pair, functions->scope, basis, before, after, functions->n);
  for (guint32 group = 0; group < functions->n; group++)
    {
      double change = fabs (fmax (after->means[group], 0) - fmax (before->means[group], 0)) / total;
      double weight = fmax (before->means[group], after->means[group]) / total / 2 + change / 4;
      PfoVerdict verdict = change >= LEAST_CHANGE ? pfo_pair_compare (&pair, group).verdict : PFO_VERDICT_WITHIN_NOISE;

      if (verdict != PFO_VERDICT_WITHIN_NOISE && verdict != PFO_VERDICT_WITH_RUN)
        weight = 1 + change;
      if (weight > weights[group] || (isnan (weights[group]) && !isnan (weight)))
        {
          weights[group] = weight;
          runs[group] = run;
        }
    }
}

static gboolean
has_instructions (const PfoMatching *matching, guint32 group)
{
  const PfoMember *member = pfo_matching_member (matching, group, 0);
  const GArray *instructions = matching->scope->repeats[member->repeat].profile->instructions;

  for (guint i = 0; i < instructions->len; i++)
    if (g_array_index (instructions, PfoInstruction, i).function == member->function)
      return TRUE;
  return FALSE;
}

/* The first that has a text and matters; else the first of which anything can be shown. */
static guint32
choose_group (const PfoMatching *matching, const GArray *ranks, const double *weights, const guint *runs,
              const char *file)
{
  guint32 textless = PFO_NONE;

  for (guint i = 0, n_tries = 0; i < ranks->len && n_tries < MAX_TRIES; i++)
    {
      guint32 group = g_array_index (ranks, guint32, i);
      guint run = pfo_matching_get_place (matching, group, runs[group]).file != NULL ? runs[group] : PFO_NONE;
      PfoPlace place = pfo_matching_get_place (matching, group, run);
      guint repeat =
          run != PFO_NONE ? matching->scope->runs[run].first_repeat : pfo_matching_member (matching, group, 0)->repeat;

      if (textless != PFO_NONE && weights[group] < LEAST_CHANGE / 2)
        break;
      if (place.file == NULL && file == NULL && textless == PFO_NONE && i < MAX_TRIES
          && has_instructions (matching, group))
        textless = group;
      if (place.file == NULL || (file != NULL && !g_str_has_suffix (place.file, file)))
        continue;
      if (pfo_scope_get_source (matching->scope, repeat, place.file)->state != PFO_SOURCE_MISSING)
        return group;
      textless = textless == PFO_NONE ? group : textless;
      n_tries++;
    }
  /* Some reports have lines, but no file for a function as a whole. */
  for (guint r = 0; textless == PFO_NONE && r < matching->scope->n_repeats; r++)
    for (guint i = 0; i < matching->scope->repeats[r].profile->lines->len; i++)
      {
        guint32 group =
            matching->group_of[r][g_array_index (matching->scope->repeats[r].profile->lines, PfoLineCost, i).function];

        textless = textless == PFO_NONE || weights[group] > weights[textless] ? group : textless;
      }
  return textless;
}

/* The functions, by how much they ask for a look. */
typedef struct
{
  double *weights; /* by group */
  guint *runs;     /* by group: the run in which it does */
  GArray *ranks;
} Ranking;

static void
ranking_clear (Ranking *ranking)
{
  g_free (ranking->weights);
  g_free (ranking->runs);
  g_array_unref (ranking->ranks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Ranking, ranking_clear)

static Ranking
rank (const PfoLineSubject *subject, const PfoMatching *matching, PfoBasis basis)
{
  g_autoptr (PfoBuckets) functions = pfo_buckets_new_by (matching, PFO_BY_FUNCTION, NULL);
  g_autoptr (PfoCosts) before = pfo_costs_new (functions, subject->before, basis);
  Ranking ranking = { pfo_absent_new (functions->n), g_new (guint, functions->n + 1) };

  for (guint32 group = 0; group < functions->n; group++)
    ranking.runs[group] = (subject->before + 1) % matching->scope->n_runs;
  for (guint run = 0; run < matching->scope->n_runs; run++)
    if (subject->after != PFO_NONE ? run == subject->after : run != subject->before)
      weigh_run (functions, before, run, basis, ranking.weights, ranking.runs);
  ranking.ranks = pfo_rank (ranking.weights, functions->n);
  return ranking;
}

/* Of the largest change, if an edited call is behind it. */
static PfoLineCause
find_call (const Ranking *ranking, const PfoMatching *matching, guint before, PfoBasis basis)
{
  guint32 top = ranking->ranks->len > 0 ? g_array_index (ranking->ranks, guint32, 0) : PFO_NONE;
  PfoLineCause cause = { 0 };

  if (top != PFO_NONE && ranking->weights[top] > 1)
    cause = pfo_line_find_cause (matching, top, before, ranking->runs[top], basis);
  return cause.behind.kind >= PFO_EDIT_LEAD_CALL ? cause : (PfoLineCause){ 0 };
}

gboolean
pfo_line_subject_complete (PfoLineSubject *subject, const PfoMatching *matching, PfoBasis basis, const char *file)
{
  if (matching->scope->n_runs <= 2 && subject->after == PFO_NONE)
    subject->after = matching->scope->n_runs - 1 - subject->before;
  if (subject->group != PFO_NONE && subject->after != PFO_NONE)
    return TRUE;

  g_auto (Ranking) ranking = rank (subject, matching, basis);
  PfoLineCause call = subject->group == PFO_NONE && file == NULL
                          ? find_call (&ranking, matching, subject->before, basis)
                          : (PfoLineCause){ 0 };

  if (call.behind.kind != PFO_EDIT_LEAD_NONE)
    {
      subject->group = call.behind.group;
      subject->after = ranking.runs[call.group];
    }
  if (subject->group == PFO_NONE
      && (subject->group = choose_group (matching, ranking.ranks, ranking.weights, ranking.runs, file)) == PFO_NONE)
    return FALSE;
  subject->after = subject->after != PFO_NONE ? subject->after : ranking.runs[subject->group];
  return TRUE;
}

PfoLineCause
pfo_line_subject_find_effect (const PfoLineSubject *subject, const PfoMatching *matching, PfoBasis basis)
{
  g_auto (Ranking) ranking = rank (subject, matching, basis);
  PfoLineCause call = find_call (&ranking, matching, subject->before, basis);

  return call.behind.group == subject->group ? call : (PfoLineCause){ 0 };
}
