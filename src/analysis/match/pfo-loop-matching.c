/* Within a function and an enclosing loop, a loop is known by its name and source line. Another build numbers its loops
 * differently, so failing that it takes a free loop that starts, or else ends, on the same line of the source, wherever
 * edits have moved that. */
#include "analysis/match/pfo-loop-matching.h"

#include "analysis/lines/pfo-line-matching.h"
#include "base/pfo-sort.h"

/* Bounds the search; no real function has so many loops side by side. */
#define MAX_CANDIDATES 2048

/* Where a loop lies, in terms that all runs share. */
typedef struct
{
  const char *name;
  PfoLineId first, last;
  guint repeat; /* the last that took it */
} Place;

typedef struct
{
  PfoLoopMatching *result;
  const PfoMatching *matching;
  PfoLineMatching *lines; /* NULL for one run */
  GHashTable *by_source;  /* a place in the nest to the loops there (GArray of guint32) */
  GArray *places;         /* by loop */
} Builder;

static Place
get_place (const Builder *builder, guint repeat, const PfoLoop *loop)
{
  guint32 group = builder->matching->group_of[repeat][loop->function];
  guint run = builder->matching->scope->repeats[repeat].run;
  Place place = { loop->name != NULL ? loop->name : "", .repeat = repeat };

  if (builder->lines != NULL && loop->file != NULL)
    {
      place.first = pfo_line_matching_identify (builder->lines, group, run, loop->file, loop->line);
      place.last = pfo_line_matching_identify (builder->lines, group, run, loop->file, loop->last_line);
    }
  else
    {
      place.first = (PfoLineId){ loop->file != NULL ? g_str_hash (loop->file) : 0, 0, loop->line };
      place.last = (PfoLineId){ place.first.track, 0, loop->last_line };
    }
  return place;
}

static char *
dup_name_key (guint32 group, const Place *place)
{
  return g_strdup_printf ("%u %u %u %s", group, place->first.run, place->first.line, place->name);
}

static GArray *
get_candidates (Builder *builder, const PfoLoopGroup *wanted, const Place *place)
{
  g_autofree char *key = g_strdup_printf ("%u %u %u %s", wanted->group, wanted->parent, place->first.track,
                                          wanted->loop->file == NULL ? place->name : "");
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

/* `names` holds the repeat's own loops, which keep their claim on a candidate of their name and line. */
static Fit
rate_fit (guint32 group, const Place *place, const Place *other, GHashTable *names)
{
  Fit fit = other->repeat == place->repeat                                          ? FIT_NONE
            : pfo_line_id_equal (other->first, place->first)                        ? FIT_START
            : place->last.line != 0 && pfo_line_id_equal (other->last, place->last) ? FIT_END
                                                                                    : FIT_NONE;
  g_autofree char *name = NULL;

  if (fit == FIT_START && g_str_equal (other->name, place->name))
    return FIT_NAME;
  return fit == FIT_NONE || g_hash_table_contains (names, name = dup_name_key (group, other)) ? FIT_NONE : fit;
}

static guint32
ensure_loop (Builder *builder, const PfoLoopGroup *wanted, const Place *place, GHashTable *names)
{
  GArray *candidates = get_candidates (builder, wanted, place);
  guint32 found = PFO_NONE;
  Fit best = FIT_NONE;

  for (guint i = 0; i < candidates->len && best != FIT_NAME; i++)
    {
      guint32 id = g_array_index (candidates, guint32, i);
      Fit fit = rate_fit (wanted->group, place, &g_array_index (builder->places, Place, id), names);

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
      g_array_append_vals (builder->places, place, 1);
      if (candidates->len < MAX_CANDIDATES)
        g_array_append_val (candidates, found);
    }
  g_array_index (builder->places, Place, found).repeat = place->repeat;
  return found;
}

static void
add_repeat (Builder *builder, guint repeat)
{
  const PfoScope *scope = builder->matching->scope;
  const PfoRun *run = scope->repeats[repeat].data;
  const guint32 *group_of = builder->matching->group_of[repeat];
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree Place *places = g_new (Place, run->loops->len);
  guint32 *of = builder->result->buckets->of[repeat];

  if (builder->lines == NULL && scope->n_runs > 1 && run->loops->len > 0)
    builder->lines = pfo_line_matching_new (builder->matching, 0, PFO_NONE);
  for (PfoId i = 0; i < run->loops->len; i++)
    {
      places[i] = get_place (builder, repeat, pfo_run_loop (run, i));
      g_hash_table_add (names, dup_name_key (group_of[pfo_run_loop (run, i)->function], &places[i]));
    }
  for (PfoId i = 0; i < run->loops->len; i++)
    {
      const PfoLoop *loop = pfo_run_loop (run, i);
      PfoLoopGroup wanted = { loop, group_of[loop->function], loop->parent != PFO_NONE ? of[loop->parent] : PFO_NONE,
                              PFO_NONE, PFO_NONE };

      of[i] = ensure_loop (builder, &wanted, &places[i], names);
    }
}

PfoLoopMatching *
pfo_loop_matching_new_empty (const PfoScope *scope)
{
  PfoLoopMatching *loops = g_new0 (PfoLoopMatching, 1);

  loops->buckets = pfo_buckets_new (scope, TRUE);
  loops->loops = g_array_new (FALSE, FALSE, sizeof (PfoLoopGroup));
  loops->outermost = g_hash_table_new (NULL, NULL);
  return loops;
}

void
pfo_loop_matching_finish (PfoLoopMatching *loops)
{
  loops->buckets->n = loops->loops->len;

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
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (Place));
  Builder builder = { pfo_loop_matching_new_empty (matching->scope), matching, NULL, by_source, places };

  for (guint repeat = 0; repeat < matching->scope->n_repeats; repeat++)
    add_repeat (&builder, repeat);
  g_clear_pointer (&builder.lines, pfo_line_matching_free);
  pfo_loop_matching_finish (builder.result);
  return builder.result;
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
