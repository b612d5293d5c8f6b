/* Compilers make several loops of one, and none where they unroll it. So a row is a loop of the source. Where the text
 * is known, it is a loop as written there, with the samples on its lines. Elsewhere the machine's loops join by their
 * lines, and a run that has none there is credited with the samples on those lines. */
#include "analysis/lines/pfo-line-sums.h"

#include "source/pfo-source-loops.h"

/* Bounds the search; no real function has so many loops. */
#define MAX_CANDIDATES 2048

typedef struct
{
  const char *file;
  guint first, last;    /* 0 where the run lacks those lines */
  gboolean is_compiled; /* the run has a machine loop for it */
  gboolean is_written;  /* these are the lines of a loop in the run's text */
} Span;

typedef struct
{
  PfoLineCosts *costs;
  guint n_runs;
  GHashTable *by_group; /* to a GArray of buckets */
  GArray *spans;        /* by bucket and run */
  GHashTable *written;  /* a PfoSourceText to its PfoSourceLoop */
  GHashTable *files;    /* a path of the repeat at hand to the same */
  GHashTable *borrowed; /* a set of buckets; see mark_borrowed() */
} Summer;

#define SPAN(summer, bucket, run) (&g_array_index ((summer)->spans, Span, (gsize) (bucket) * (summer)->n_runs + (run)))

typedef enum
{
  FIT_NONE,
  FIT_OVERLAP,
  FIT_END,
  FIT_START,
} Fit;

/* A loop that looks for its row. */
typedef struct
{
  PfoLineRow row;
  guint run;
  Span span;
} Wanted;

static const GArray *
get_written (Summer *summer, guint32 group, guint run, const char *file, guint line)
{
  GArray *loops = g_hash_table_lookup (summer->files, file);

  if (loops != NULL)
    return loops;

  g_autofree PfoLinePlace *places = g_new (PfoLinePlace, summer->n_runs);

  pfo_line_matching_locate (summer->costs->lines,
                            pfo_line_matching_identify (summer->costs->lines, group, run, file, line), places);

  const PfoSourceText *text = pfo_source_file_get_whole_text (places[run].source);

  if ((loops = g_hash_table_lookup (summer->written, text)) == NULL)
    g_hash_table_insert (summer->written, (gpointer) text, loops = pfo_source_list_loops (text, file));
  g_hash_table_insert (summer->files, (gpointer) file, loops);
  return loops;
}

/* The loop as written around these lines, or else the lines themselves. */
static Wanted
want (Summer *summer, guint32 group, guint run, const char *file, guint first, guint last)
{
  const PfoSourceLoop *loop = file != NULL && first > 0
                                  ? pfo_source_find_loop (get_written (summer, group, run, file, first), first, last)
                                  : NULL;
  Wanted wanted = { { group },
                    run,
                    { file, loop != NULL ? loop->line : first, loop != NULL ? loop->last : last, TRUE, loop != NULL } };

  wanted.row.id = pfo_line_matching_identify (summer->costs->lines, group, run, file, wanted.span.first);
  wanted.row.last = pfo_line_matching_identify (summer->costs->lines, group, run, file, wanted.span.last);
  return wanted;
}

static Fit
rate_fit (const Summer *summer, guint32 bucket, const Wanted *wanted)
{
  const PfoLineRow *row = pfo_line_costs_row (summer->costs, bucket);
  const Span *span = SPAN (summer, bucket, wanted->run), *own = &wanted->span;

  if (row->id.line == 0 || wanted->row.id.line == 0)
    return row->id.line == wanted->row.id.line && wanted->row.loop != NULL
                   && g_strcmp0 (row->loop->name, wanted->row.loop->name) == 0
               ? FIT_START
               : FIT_NONE;
  if (pfo_line_id_equal (row->id, wanted->row.id)
      || (span->is_compiled && span->first == own->first && g_strcmp0 (span->file, own->file) == 0))
    return FIT_START;
  /* Two loops that are both in the text are two, however much they overlap. */
  if (row->id.track != wanted->row.id.track || span->is_compiled || (own->is_written && span->is_written))
    return FIT_NONE;
  if (pfo_line_id_equal (row->last, wanted->row.last))
    return FIT_END;
  return span->first > 0
                 && 2 * ((double) MIN (span->last, own->last) - MAX (span->first, own->first) + 1)
                        > MAX (span->last, own->last) - MIN (span->first, own->first) + 1
             ? FIT_OVERLAP
             : FIT_NONE;
}

/* `code` is a machine loop that holds some of it. */
static guint32
add_row (Summer *summer, const Wanted *wanted, const PfoLoop *code)
{
  PfoLineCosts *costs = summer->costs;
  g_autofree PfoLinePlace *first = g_new (PfoLinePlace, summer->n_runs);
  g_autofree PfoLinePlace *last = g_new (PfoLinePlace, summer->n_runs);
  GArray *candidates = g_hash_table_lookup (summer->by_group, GUINT_TO_POINTER (wanted->row.group));

  pfo_line_matching_locate (costs->lines, wanted->row.id, first);
  pfo_line_matching_locate (costs->lines, wanted->row.last, last);
  for (guint run = 0; run < summer->n_runs; run++)
    {
      Span span = { 0 };

      if (first[run].line > 0 && last[run].line >= first[run].line)
        span = (Span){ first[run].source->file, first[run].line, last[run].line, FALSE,
                       wanted->span.is_written && first[run].source->text != NULL };
      g_array_append_val (summer->spans, span);
    }
  if (candidates == NULL)
    g_hash_table_insert (summer->by_group, GUINT_TO_POINTER (wanted->row.group),
                         candidates = g_array_new (FALSE, FALSE, sizeof (guint32)));
  if (candidates->len < MAX_CANDIDATES)
    g_array_append_val (candidates, costs->rows->len);
  g_array_append_vals (costs->loops->loops, &(PfoLoopGroup){ code, wanted->row.group, PFO_NONE, PFO_NONE, PFO_NONE },
                       1);
  return pfo_line_costs_add_row (costs, &wanted->row);
}

/* The row that fits best, if at least so well. Where none does and there is `code`, it is added. */
static guint32
find_row (Summer *summer, const Wanted *wanted, Fit least, const PfoLoop *code)
{
  const GArray *candidates = g_hash_table_lookup (summer->by_group, GUINT_TO_POINTER (wanted->row.group));
  guint32 found =
      wanted->row.id.line > 0 ? pfo_line_costs_find (summer->costs, wanted->row.group, wanted->row.id) : PFO_NONE;
  Fit best = found != PFO_NONE ? FIT_START : FIT_NONE;

  for (guint i = 0; candidates != NULL && i < candidates->len && best != FIT_START; i++)
    {
      Fit fit = rate_fit (summer, g_array_index (candidates, guint32, i), wanted);

      found = fit > best && fit >= least ? g_array_index (candidates, guint32, i) : found;
      best = MAX (best, fit);
    }
  if (found == PFO_NONE && code != NULL)
    found = add_row (summer, wanted, code);
  if (found != PFO_NONE && !SPAN (summer, found, wanted->run)->is_compiled)
    *SPAN (summer, found, wanted->run) = wanted->span;
  return found;
}

/* Loops that start on the same line pair first, so that a looser fit cannot take their row. */
static void
pair_loops (Summer *summer, guint repeat)
{
  const PfoMatching *matching = summer->costs->matching;
  const PfoRun *run = matching->scope->repeats[repeat].data;
  guint32 *bucket_of = summer->costs->loops->buckets->of[repeat];

  for (int pass = 0; pass < 2; pass++)
    for (PfoId id = 0; id < run->loops->len; id++)
      {
        const PfoLoop *loop = pfo_run_loop (run, id);

        if (pass == 1 && bucket_of[id] != PFO_NONE)
          continue;

        Wanted wanted = want (summer, matching->group_of[repeat][loop->function], matching->scope->repeats[repeat].run,
                              loop->file, loop->line, MAX (loop->line, loop->last_line));

        wanted.row.loop = loop;
        bucket_of[id] = find_row (summer, &wanted, pass == 0 ? FIT_START : FIT_OVERLAP, pass == 0 ? NULL : loop);
      }
  for (PfoId id = 0; id < run->loops->len; id++)
    {
      PfoId parent = pfo_run_loop (run, id)->parent;

      if (parent != PFO_NONE && bucket_of[parent] < bucket_of[id])
        pfo_loop_group (summer->costs->loops, bucket_of[id])->parent = bucket_of[parent];
    }
}

/* The row of the innermost written loop around some lines that has one. With `code`, the innermost gets one. */
static guint32
find_written (Summer *summer, guint32 group, guint run, const char *file, guint first, guint last, const PfoLoop *code)
{
  for (;;)
    {
      Wanted wanted = want (summer, group, run, file, first, last);
      guint32 bucket = wanted.span.is_written ? find_row (summer, &wanted, FIT_END, code) : PFO_NONE;

      if (bucket != PFO_NONE || !wanted.span.is_written)
        return bucket;
      first = wanted.span.first;
      last = wanted.span.last + 1;
    }
}

/* By node, find_written() of its line. With `adds`, a line that runs in a machine loop makes a row. */
static guint32 *
list_written (Summer *summer, guint repeat, const PfoId *holders, gboolean adds)
{
  const PfoMatching *matching = summer->costs->matching;
  const PfoRun *run = matching->scope->repeats[repeat].data;
  guint32 *of_node = g_new (guint32, run->nodes->len + 1);
  g_autofree PfoId *last_node = g_new0 (PfoId, run->frames->len + 1); /* by frame, plus 1 */

  for (PfoId id = 0; id < run->nodes->len; id++)
    {
      PfoId *last = &last_node[pfo_run_node (run, id)->frame];
      const PfoFrame *frame = pfo_run_frame (run, pfo_run_node (run, id)->frame);

      of_node[id] =
          *last > 0 && holders[*last - 1] == holders[id]
              ? of_node[*last - 1]
              : find_written (summer, matching->group_of[repeat][holders[id]], matching->scope->repeats[repeat].run,
                              frame->file, frame->line, frame->line,
                              adds && frame->loop - 1 < run->loops->len ? pfo_run_loop (run, frame->loop - 1) : NULL);
      *last = id + 1;
    }
  return of_node;
}

/* The narrowest row that holds the frame's line and has neither a machine loop nor a text in this run, unless the
 * frame is in a narrower one already. */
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

/* A written loop lies in the written loop around it, however the compiler has nested them. */
static guint32 *
list_outer (Summer *summer, guint run)
{
  guint32 *outer = g_new (guint32, summer->costs->rows->len + 1);

  for (guint32 bucket = 0; bucket < summer->costs->rows->len; bucket++)
    {
      const PfoLoopGroup *loop = pfo_loop_group (summer->costs->loops, bucket);
      Span span = *SPAN (summer, bucket, run);

      outer[bucket] = span.is_written
                          ? find_written (summer, loop->group, run, span.file, span.first, span.last + 1, NULL)
                          : loop->parent;
      /* Each step must lead outwards, or a walk would not end. */
      if (span.is_written && outer[bucket] != PFO_NONE
          && !(SPAN (summer, outer[bucket], run)->is_written && SPAN (summer, outer[bucket], run)->last > span.last))
        outer[bucket] = PFO_NONE;
    }
  return outer;
}

static void
add_stacks (Summer *summer, guint repeat)
{
  const PfoMatching *matching = summer->costs->matching;
  const PfoScopeRepeat *data = &matching->scope->repeats[repeat];
  const PfoRun *run = data->data;
  const guint32 *of_loop = summer->costs->loops->buckets->of[repeat];
  g_autofree PfoId *holders = pfo_line_sums_find_holders (matching, repeat, NULL);
  g_autofree guint32 *bucket_of = list_written (summer, repeat, holders, FALSE);

  for (PfoId id = 0; id < run->nodes->len; id++)
    {
      const PfoNode *node = pfo_run_node (run, id);
      const PfoFrame *frame = pfo_run_frame (run, node->frame);
      guint32 group = matching->group_of[repeat][holders[id]];
      guint32 bucket = frame->loop - 1 < run->loops->len ? of_loop[frame->loop - 1] : PFO_NONE;

      if (bucket_of[id] != PFO_NONE)
        continue;
      if (bucket != PFO_NONE && pfo_line_costs_row (summer->costs, bucket)->group != group)
        bucket = PFO_NONE;
      if (frame->inlined && node->parent != PFO_NONE && holders[node->parent] == holders[id])
        bucket = bucket_of[node->parent];

      const Span *span = bucket != PFO_NONE ? SPAN (summer, bucket, data->run) : NULL;

      /* A machine loop that was written in this very frame, or deeper, is the innermost. */
      if (span == NULL
          || (!span->is_written
              && (!frame->inlined || g_strcmp0 (span->file, frame->file) != 0 || frame->line < span->first
                  || frame->line > span->last)))
        bucket = find_unrolled (summer, group, data->run, frame, bucket);
      bucket_of[id] = bucket != PFO_NONE && g_hash_table_contains (summer->borrowed, GUINT_TO_POINTER (bucket))
                              && !SPAN (summer, bucket, data->run)->is_written
                          ? PFO_NONE
                          : bucket;
    }

  g_autofree guint32 *outer = list_outer (summer, data->run);
  g_autofree double *weights = pfo_line_sums_weigh_nodes (data);

  pfo_line_sums_add_stacks (summer->costs, repeat, weights, bucket_of, bucket_of, outer);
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

static gboolean
has_samples (const PfoScopeRepeat *repeat)
{
  return repeat->profile->samples->len > 0 && repeat->profile->event_count > 0;
}

/* A machine loop can bear the lines of a function that was inlined into it, though the loop is written in the caller.
 * Its row is no loop of the source. */
static void
mark_borrowed (Summer *summer, guint repeat, const guint32 *written)
{
  const PfoScopeRepeat *data = &summer->costs->matching->scope->repeats[repeat];
  g_autofree guint8 *is_inside = g_new0 (guint8, data->data->nodes->len + 1);

  for (PfoId id = 0; id < data->data->nodes->len; id++)
    {
      const PfoNode *node = pfo_run_node (data->data, id);
      const PfoFrame *frame = pfo_run_frame (data->data, node->frame);
      guint32 bucket = frame->loop - 1 < data->data->loops->len
                           ? summer->costs->loops->buckets->of[repeat][frame->loop - 1]
                           : PFO_NONE;
      gboolean is_called_in_loop = frame->inlined && node->parent != PFO_NONE && is_inside[node->parent];

      is_inside[id] = written[id] != PFO_NONE || is_called_in_loop;
      if (is_called_in_loop && bucket != PFO_NONE && !SPAN (summer, bucket, data->run)->is_written)
        g_hash_table_add (summer->borrowed, GUINT_TO_POINTER (bucket));
    }
}

static void
add_rows (Summer *summer, guint repeat)
{
  const PfoMatching *matching = summer->costs->matching;
  g_autofree PfoId *holders =
      has_samples (&matching->scope->repeats[repeat]) ? pfo_line_sums_find_holders (matching, repeat, NULL) : NULL;

  pair_loops (summer, repeat);
  if (holders == NULL)
    return;

  g_autofree guint32 *written = list_written (summer, repeat, holders, TRUE);

  mark_borrowed (summer, repeat, written);
}

PfoLineCosts *
pfo_loop_costs_new (const PfoMatching *matching, guint first_run, guint second_run, const PfoJob *job, GError **error)
{
  const PfoScope *scope = matching->scope;
  g_autoptr (PfoLineCosts) costs = pfo_line_costs_new_empty (matching, first_run, second_run);
  g_autoptr (GHashTable) by_group = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  g_autoptr (GHashTable) written = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  g_autoptr (GHashTable) files = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (Span));
  g_autoptr (GHashTable) borrowed = g_hash_table_new (NULL, NULL);
  Summer summer = { costs, scope->n_runs, by_group, spans, written, files, borrowed };

  costs->loops = pfo_loop_matching_new_empty (scope);
  for (int pass = 0; pass < 2; pass++)
    for (guint repeat = 0; repeat < scope->n_repeats; repeat++)
      {
        if (!pfo_job_check (job, error))
          return NULL;
        g_hash_table_remove_all (files);
        if (pass == 0)
          add_rows (&summer, repeat);
        else if (has_samples (&scope->repeats[repeat]))
          add_stacks (&summer, repeat);
        else
          add_listed (&summer, repeat);
      }
  pfo_loop_matching_finish (costs->loops);
  return g_steal_pointer (&costs);
}
