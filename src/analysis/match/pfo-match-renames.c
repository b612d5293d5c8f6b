/* Joins a function that one run lacks with one that the other lacks, where the evidence singles out each for the other.
 */
#include "analysis/match/pfo-evidence.h"
#include "analysis/match/pfo-match-rules.h"

/* How much stronger than its rivals a pair must be. */
#define LEAD 0.05

/* A function that both runs have may have passed on its body, where its cost fell by this factor from this percent. */
#define EMPTIED_FACTOR 3
#define LEAST_EMPTIED 1

/* A join can make the callers of another pair the same. */
#define MAX_ROUNDS 3

static GPtrArray *
list_candidates (const PfoSuspects *suspects, const guint8 *is_settled, guint side)
{
  GPtrArray *lone = pfo_suspects_list_lone (suspects, side);

  for (guint i = 0; i < suspects->all->len; i++)
    {
      const PfoSuspectSide *sides = pfo_suspect (suspects, i)->sides;

      if (sides[!side].is_there && sides[side].self >= LEAST_EMPTIED
          && sides[side].self > EMPTIED_FACTOR * sides[!side].self)
        g_ptr_array_add (lone, pfo_suspect (suspects, i));
    }
  for (guint i = lone->len; i-- > 0;)
    if (is_settled[((const PfoSuspect *) lone->pdata[i])->id])
      g_ptr_array_remove_index (lone, i);
  return lone;
}

static GPtrArray *
list_witnesses (const PfoSuspects *suspects, const GPtrArray *candidates, guint side)
{
  GPtrArray *witnesses = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_witness_free);

  for (guint i = 0; i < candidates->len; i++)
    g_ptr_array_add (witnesses, pfo_witness_new (suspects, candidates->pdata[i], side));
  return witnesses;
}

static gboolean
has_rival (const PfoEvidence *grid, guint n_rows, guint n_columns, guint row, guint column)
{
  double least = grid[row * n_columns + column].strength - LEAD;

  for (guint i = 0; i < n_rows; i++)
    if (i != row && grid[i * n_columns + column].reasons != PFO_MATCH_NONE
        && grid[i * n_columns + column].strength > least)
      return TRUE;
  for (guint j = 0; j < n_columns; j++)
    if (j != column && grid[row * n_columns + j].reasons != PFO_MATCH_NONE
        && grid[row * n_columns + j].strength > least)
      return TRUE;
  return FALSE;
}

/* Sets `joined` where it joined any. */
static gboolean
join_pairs (PfoSpellings *spellings, guint run, gboolean *joined, const PfoJob *job, GError **error)
{
  const PfoMatching *matching = spellings->matching;
  g_autofree guint32 *roots = g_new (guint32, spellings->n + 1);
  g_autofree guint8 *is_settled = g_new0 (guint8, spellings->n + 1);
  g_auto (PfoSuspects) suspects = { matching->scope, matching->modules, { run - 1, run }, matching->group_of,
                                    roots,           spellings->n };

  for (guint32 id = 0; id < spellings->n; id++)
    {
      /* A spelling is only ever united with an earlier one. */
      roots[id] = spellings->all[id].parent == id ? id : roots[spellings->all[id].parent];
      if (spellings->all[id].is_settled)
        is_settled[roots[id]] = TRUE;
    }
  pfo_suspects_find (&suspects);

  g_autoptr (GPtrArray) gone = list_candidates (&suspects, is_settled, 0);
  g_autoptr (GPtrArray) new = list_candidates (&suspects, is_settled, 1);

  *joined = FALSE;
  if (gone->len == 0 || new->len == 0)
    return TRUE;
  pfo_suspects_find_calls (&suspects);

  g_autoptr (GPtrArray) before = list_witnesses (&suspects, gone, 0);
  g_autoptr (GPtrArray) after = list_witnesses (&suspects, new, 1);
  g_autofree PfoEvidence *grid = g_new (PfoEvidence, before->len * after->len + 1);

  for (guint i = 0; i < before->len; i++)
    {
      if (!pfo_job_check (job, error))
        return FALSE;
      for (guint j = 0; j < after->len; j++)
        grid[i * after->len + j] = pfo_evidence_weigh (before->pdata[i], after->pdata[j]);
    }
  for (guint i = 0; i < before->len; i++)
    for (guint j = 0; j < after->len; j++)
      if (grid[i * after->len + j].reasons != PFO_MATCH_NONE && !has_rival (grid, before->len, after->len, i, j))
        {
          pfo_spellings_unite (spellings, pfo_witness_get_suspect (before->pdata[i])->id,
                               pfo_witness_get_suspect (after->pdata[j])->id, grid[i * after->len + j].reasons);
          *joined = TRUE;
        }
  return TRUE;
}

gboolean
pfo_match_renames (PfoSpellings *spellings, const PfoJob *job, GError **error)
{
  for (guint run = 1; run < spellings->matching->scope->n_runs; run++)
    {
      gboolean joined = TRUE;

      for (guint round = 0; joined && round < MAX_ROUNDS; round++)
        if (!join_pairs (spellings, run, &joined, job, error))
          return FALSE;
    }
  return TRUE;
}
