/* Within a function and an enclosing loop, a loop is known by its name and source line. Another build numbers its loops
 * differently, so failing that it takes a free loop that starts, or else ends, on the same line. */
#include "analysis/match/pfo-loop-matching.h"

#include "analysis/match/pfo-sort.h"

/* Bounds the search; no real function has so many loops side by side. */
#define MAX_CANDIDATES 2048

typedef struct
{
  PfoLoopMatching *result;
  const PfoMatching *matching;
  GHashTable *by_source; /* a place in the nest to the loops there (GArray of guint32) */
  GArray *last_run;      /* by loop: the last run that took it */
} Builder;

static char *
dup_name_key (guint32 group, const PfoLoop *loop)
{
  return g_strdup_printf ("%u %u %s", group, loop->line, loop->name != NULL ? loop->name : "");
}

static GArray *
get_candidates (Builder *builder, const PfoLoopGroup *wanted)
{
  const char *file = wanted->loop->file;
  const char *where = file == NULL ? wanted->loop->name : strrchr (file, '/') != NULL ? strrchr (file, '/') + 1 : file;
  g_autofree char *key = g_strdup_printf ("%u %u %s", wanted->group, wanted->parent, where != NULL ? where : "");
  GArray *candidates = g_hash_table_lookup (builder->by_source, key);

  if (candidates == NULL)
    g_hash_table_insert (builder->by_source, g_steal_pointer (&key),
                         candidates = g_array_new (FALSE, FALSE, sizeof (guint32)));
  return candidates;
}

typedef enum
{
  FIT_NONE,
  FIT_END,
  FIT_START,
  FIT_NAME,
} Fit;

/* `names` holds the run's own loops, which keep their claim on a candidate of their name and line. */
static Fit
rate_fit (const PfoLoopGroup *wanted, const PfoLoop *other, GHashTable *names)
{
  const PfoLoop *loop = wanted->loop;
  Fit fit = other->line == loop->line                                     ? FIT_START
            : loop->last_line != 0 && other->last_line == loop->last_line ? FIT_END
                                                                          : FIT_NONE;
  g_autofree char *name = NULL;

  if (fit == FIT_START && g_strcmp0 (other->name, loop->name) == 0)
    return FIT_NAME;
  return fit == FIT_NONE || g_hash_table_contains (names, name = dup_name_key (wanted->group, other)) ? FIT_NONE : fit;
}

static guint32
ensure_loop (Builder *builder, guint run, const PfoLoopGroup *wanted, GHashTable *names)
{
  GArray *candidates = get_candidates (builder, wanted);
  guint32 found = PFO_NONE;
  Fit best = FIT_NONE;

  for (guint i = 0; i < candidates->len && best != FIT_NAME; i++)
    {
      guint32 id = g_array_index (candidates, guint32, i);
      Fit fit = g_array_index (builder->last_run, guint, id) != run
                    ? rate_fit (wanted, pfo_loop_group (builder->result, id)->loop, names)
                    : FIT_NONE;

      if (fit > best)
        {
          best = fit;
          found = id;
        }
    }
  if (found == PFO_NONE)
    {
      found = builder->result->loops->len;
      g_array_append_vals (builder->result->loops, wanted, 1);
      g_array_set_size (builder->last_run, found + 1);
      if (candidates->len < MAX_CANDIDATES)
        g_array_append_val (candidates, found);
    }
  g_array_index (builder->last_run, guint, found) = run;
  return found;
}

static void
add_run (Builder *builder, guint r)
{
  const PfoRun *run = builder->matching->scope->repeats[r].data;
  const guint32 *group_of = builder->matching->group_of[r];
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint32 *of = builder->result->buckets->of[r];

  for (PfoId i = 0; i < run->loops->len; i++)
    g_hash_table_add (names, dup_name_key (group_of[pfo_run_loop (run, i)->function], pfo_run_loop (run, i)));
  for (PfoId i = 0; i < run->loops->len; i++)
    {
      const PfoLoop *loop = pfo_run_loop (run, i);
      PfoLoopGroup wanted = { loop, group_of[loop->function], loop->parent != PFO_NONE ? of[loop->parent] : PFO_NONE,
                              PFO_NONE, PFO_NONE };

      of[i] = ensure_loop (builder, r, &wanted, names);
    }
}

static void
link_loops (PfoLoopMatching *loops)
{
  g_autofree double *weights = pfo_buckets_weigh (loops->buckets);
  g_autoptr (GArray) ranks = NULL;

  for (guint i = 0; i < loops->loops->len; i++)
    weights[i] = fmax (weights[i], 0);
  ranks = pfo_rank (weights, loops->loops->len);
  for (guint i = ranks->len; i-- > 0;)
    {
      guint32 id = g_array_index (ranks, guint32, i);
      PfoLoopGroup *loop = pfo_loop_group (loops, id);

      if (loop->parent != PFO_NONE)
        {
          loop->next_sibling = pfo_loop_group (loops, loop->parent)->first_child;
          pfo_loop_group (loops, loop->parent)->first_child = id;
        }
      else
        {
          loop->next_sibling = pfo_loop_matching_first (loops, loop->group);
          g_hash_table_insert (loops->outermost, GUINT_TO_POINTER (loop->group), GUINT_TO_POINTER (id + 1));
        }
    }
}

PfoLoopMatching *
pfo_loop_matching_new (const PfoMatching *matching)
{
  g_autoptr (GHashTable) by_source =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  g_autoptr (GArray) last_run = g_array_new (FALSE, FALSE, sizeof (guint));
  PfoLoopMatching *loops = g_new0 (PfoLoopMatching, 1);
  Builder builder = { loops, matching, by_source, last_run };

  loops->buckets = pfo_buckets_new (matching->scope, TRUE);
  loops->loops = g_array_new (FALSE, FALSE, sizeof (PfoLoopGroup));
  loops->outermost = g_hash_table_new (NULL, NULL);
  for (guint r = 0; r < matching->scope->n_repeats; r++)
    add_run (&builder, r);
  loops->buckets->n = loops->loops->len;
  link_loops (loops);
  return loops;
}

void
pfo_loop_matching_free (PfoLoopMatching *loops)
{
  pfo_buckets_free (loops->buckets);
  g_array_unref (loops->loops);
  g_hash_table_unref (loops->outermost);
  g_free (loops);
}

guint32
pfo_loop_matching_first (const PfoLoopMatching *loops, guint32 group)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (loops->outermost, GUINT_TO_POINTER (group))) - 1;
}

guint32
pfo_loop_matching_next (const PfoLoopMatching *loops, guint32 id)
{
  const PfoLoopGroup *loop = pfo_loop_group (loops, id);

  if (loop->first_child != PFO_NONE)
    return loop->first_child;
  while (loop->next_sibling == PFO_NONE && loop->parent != PFO_NONE)
    loop = pfo_loop_group (loops, loop->parent);
  return loop->next_sibling;
}
