/* Compilers make several loops of one, and none where they unroll it. So a row is a loop of the source: the machine's
 * loops join it by their lines, and a run that has none there is credited with the samples on those lines. */
#include "analysis/lines/pfo-line-sums.h"

/* Bounds the search; no real function has so many loops. */
#define MAX_CANDIDATES 2048

typedef struct
{
  const char *file;
  guint first, last;    /* 0 where the run lacks those lines */
  gboolean is_compiled; /* the run has a machine loop for it */
} Span;

typedef struct
{
  PfoLineCosts *costs;
  guint n_runs;
  GHashTable *by_group; /* to a GArray of buckets */
  GArray *spans;        /* by bucket and run */
} Summer;

#define SPAN(summer, bucket, run) (&g_array_index ((summer)->spans, Span, (gsize) (bucket) * (summer)->n_runs + (run)))

typedef enum
{
  FIT_NONE,
  FIT_OVERLAP,
  FIT_END,
  FIT_START,
} Fit;

static Fit
rate_fit (const Summer *summer, guint32 bucket, guint run, const PfoLineRow *wanted)
{
  const PfoLineRow *row = pfo_line_costs_row (summer->costs, bucket);
  const PfoLoop *loop = wanted->loop;
  const Span *span = SPAN (summer, bucket, run);
  double last = MAX (loop->line, loop->last_line);

  if (row->id.line == 0 || wanted->id.line == 0)
    return row->id.line == wanted->id.line && g_strcmp0 (row->loop->name, loop->name) == 0 ? FIT_START : FIT_NONE;
  if (pfo_line_id_equal (row->id, wanted->id)
      || (span->is_compiled && span->first == loop->line && span->file == loop->file))
    return FIT_START;
  if (row->id.track != wanted->id.track || span->is_compiled)
    return FIT_NONE;
  if (pfo_line_id_equal (row->last, wanted->last))
    return FIT_END;
  return span->first > 0
                 && 2 * (MIN (span->last, last) - MAX (span->first, loop->line) + 1)
                        > MAX (span->last, last) - MIN (span->first, loop->line) + 1
             ? FIT_OVERLAP
             : FIT_NONE;
}

static guint32
add_row (Summer *summer, const PfoLineRow *row)
{
  g_autofree PfoLinePlace *first = g_new (PfoLinePlace, summer->n_runs);
  g_autofree PfoLinePlace *last = g_new (PfoLinePlace, summer->n_runs);

  pfo_line_matching_locate (summer->costs->lines, row->id, first);
  pfo_line_matching_locate (summer->costs->lines, row->last, last);
  for (guint run = 0; run < summer->n_runs; run++)
    {
      Span span = { 0 };

      if (first[run].line > 0 && last[run].line >= first[run].line)
        span = (Span){ first[run].source->file, first[run].line, last[run].line };
      g_array_append_val (summer->spans, span);
    }
  g_array_append_vals (summer->costs->rows, row, 1);
  g_array_append_vals (summer->costs->loops->loops,
                       &(PfoLoopGroup){ row->loop, row->group, PFO_NONE, PFO_NONE, PFO_NONE }, 1);
  return summer->costs->buckets->n++;
}

/* The loop's row, if one fits at least so well. With FIT_NONE it is added where none does. */
static guint32
find_row (Summer *summer, guint repeat, const PfoLoop *loop, Fit least)
{
  PfoLineCosts *costs = summer->costs;
  guint run = costs->matching->scope->repeats[repeat].run;
  PfoLineRow wanted = { costs->matching->group_of[repeat][loop->function], .loop = loop };
  GArray *candidates = g_hash_table_lookup (summer->by_group, GUINT_TO_POINTER (wanted.group));
  guint32 found = PFO_NONE;
  Fit best = FIT_NONE;

  if (candidates == NULL)
    g_hash_table_insert (summer->by_group, GUINT_TO_POINTER (wanted.group),
                         candidates = g_array_new (FALSE, FALSE, sizeof (guint32)));
  wanted.id = pfo_line_matching_identify (costs->lines, wanted.group, run, loop->file, loop->line);
  wanted.last =
      pfo_line_matching_identify (costs->lines, wanted.group, run, loop->file, MAX (loop->line, loop->last_line));
  for (guint i = 0; i < candidates->len && best != FIT_START; i++)
    {
      Fit fit = rate_fit (summer, g_array_index (candidates, guint32, i), run, &wanted);

      found = fit > best ? g_array_index (candidates, guint32, i) : found;
      best = MAX (best, fit);
    }
  if (best < least)
    return PFO_NONE;
  if (found == PFO_NONE)
    {
      found = add_row (summer, &wanted);
      if (candidates->len < MAX_CANDIDATES)
        g_array_append_val (candidates, found);
    }
  if (!SPAN (summer, found, run)->is_compiled)
    *SPAN (summer, found, run) = (Span){ loop->file, loop->line, MAX (loop->line, loop->last_line), TRUE };
  return found;
}

/* Loops that start on the same line pair first, so that a looser fit cannot take their row. */
static void
pair_loops (Summer *summer, guint repeat)
{
  const PfoRun *run = summer->costs->matching->scope->repeats[repeat].data;
  guint32 *bucket_of = summer->costs->loops->buckets->of[repeat];

  for (PfoId id = 0; id < run->loops->len; id++)
    bucket_of[id] = find_row (summer, repeat, pfo_run_loop (run, id), FIT_START);
  for (PfoId id = 0; id < run->loops->len; id++)
    if (bucket_of[id] == PFO_NONE)
      bucket_of[id] = find_row (summer, repeat, pfo_run_loop (run, id), FIT_NONE);
  for (PfoId id = 0; id < run->loops->len; id++)
    {
      PfoId parent = pfo_run_loop (run, id)->parent;

      if (parent != PFO_NONE && bucket_of[parent] < bucket_of[id])
        pfo_loop_group (summer->costs->loops, bucket_of[id])->parent = bucket_of[parent];
    }
}

/* The narrowest loop of the source that holds the frame's line and has no machine loop in this run, unless the frame
 * is in a narrower one already. */
static guint32
find_unrolled (const Summer *summer, guint32 group, guint run, const PfoFrame *frame, guint32 bucket)
{
  const GArray *candidates = g_hash_table_lookup (summer->by_group, GUINT_TO_POINTER (group));

  for (guint i = 0; candidates != NULL && i < candidates->len; i++)
    {
      const Span *span = SPAN (summer, g_array_index (candidates, guint32, i), run);
      const Span *held = bucket != PFO_NONE ? SPAN (summer, bucket, run) : NULL;

      if (!span->is_compiled && span->first > 0 && span->first <= frame->line && frame->line <= span->last
          && g_strcmp0 (span->file, frame->file) == 0
          && (held == NULL
              || (g_strcmp0 (held->file, span->file) == 0 && held->first < span->first && held->last >= span->first)
              || frame->inlined))
        bucket = g_array_index (candidates, guint32, i);
    }
  return bucket;
}

static void
add_stacks (Summer *summer, guint repeat)
{
  const PfoMatching *matching = summer->costs->matching;
  const PfoScopeRepeat *data = &matching->scope->repeats[repeat];
  const PfoRun *run = data->data;
  const guint32 *of_loop = summer->costs->loops->buckets->of[repeat];
  g_autofree PfoId *holders = pfo_line_sums_find_holders (matching, repeat, NULL);
  g_autofree guint32 *bucket_of = g_new (guint32, run->nodes->len + 1);
  g_autofree guint32 *outer = g_new (guint32, summer->costs->rows->len + 1);

  for (guint32 bucket = 0; bucket < summer->costs->rows->len; bucket++)
    outer[bucket] = pfo_loop_group (summer->costs->loops, bucket)->parent;
  for (PfoId id = 0; id < run->nodes->len; id++)
    {
      const PfoNode *node = pfo_run_node (run, id);
      const PfoFrame *frame = pfo_run_frame (run, node->frame);
      guint32 group = matching->group_of[repeat][holders[id]];
      guint32 bucket = frame->loop - 1 < run->loops->len ? of_loop[frame->loop - 1] : PFO_NONE;

      if (bucket != PFO_NONE && pfo_line_costs_row (summer->costs, bucket)->group != group)
        bucket = PFO_NONE;
      if (frame->inlined && node->parent != PFO_NONE && holders[node->parent] == holders[id])
        bucket = bucket_of[node->parent];
      /* A machine loop that was written in this very frame, or deeper, is the innermost. */
      if (bucket == PFO_NONE || !frame->inlined || g_strcmp0 (SPAN (summer, bucket, data->run)->file, frame->file) != 0
          || frame->line < SPAN (summer, bucket, data->run)->first
          || frame->line > SPAN (summer, bucket, data->run)->last)
        bucket = find_unrolled (summer, group, data->run, frame, bucket);
      bucket_of[id] = bucket;
    }
  pfo_line_sums_add_stacks (summer->costs, repeat, bucket_of, bucket_of, outer);
}

static void
add_listed (Summer *summer, guint repeat)
{
  const PfoScopeRepeat *data = &summer->costs->matching->scope->repeats[repeat];
  const PfoColumns *columns = &data->profile->loops;
  g_autofree double *inner = g_new0 (double, data->data->loops->len + 1);

  for (PfoId id = data->data->loops->len; id-- > 0;)
    {
      double share = pfo_columns_get (columns, PFO_ROLE_SHARE, id);
      double own = fmax (share - inner[id], 0);

      if (pfo_run_loop (data->data, id)->parent != PFO_NONE)
        inner[pfo_run_loop (data->data, id)->parent] += fmax (share, inner[id]);
      if (!isnan (share))
        pfo_line_sums_add (summer->costs, repeat, summer->costs->loops->buckets->of[repeat][id], own,
                           own / 100 * data->profile->event_count);
    }
}

PfoLineCosts *
pfo_loop_costs_new (const PfoMatching *matching, const PfoJob *job, GError **error)
{
  const PfoScope *scope = matching->scope;
  g_autoptr (PfoLineCosts) costs = pfo_line_costs_new_empty (matching, scope->baseline, PFO_NONE);
  g_autoptr (GHashTable) by_group = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (Span));
  Summer summer = { costs, scope->n_runs, by_group, spans };

  costs->loops = pfo_loop_matching_new_empty (scope);
  for (guint repeat = 0; repeat < scope->n_repeats; repeat++)
    pair_loops (&summer, repeat);
  pfo_loop_matching_finish (costs->loops);
  for (guint repeat = 0; repeat < scope->n_repeats; repeat++)
    {
      if (!pfo_job_check (job, error))
        return NULL;
      if (scope->repeats[repeat].profile->samples->len > 0 && scope->repeats[repeat].profile->event_count > 0)
        add_stacks (&summer, repeat);
      else
        add_listed (&summer, repeat);
    }
  return g_steal_pointer (&costs);
}
