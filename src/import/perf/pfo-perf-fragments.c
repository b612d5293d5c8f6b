#include "import/perf/pfo-perf-fragments.h"

#include <glib/gi18n.h>

/* Turning a graph round visits each frame once for each path through it. */
#define MAX_STEPS 20000000
#define ROUNDING 0.011

/* What the passes find out about a node. */
typedef struct
{
  PfoId entry;
  PfoId fragment;
  double below; /* the sum of its children's values */
  guint n_children;
  gboolean has_branches;
  gboolean before_entry;  /* only inlined frames lead here, so this may be the entry's own frame */
  gboolean ends_in_entry; /* some path through it does */
  gboolean skipped;
} Note;

typedef struct
{
  const char *name; /* of a frame, interned */
  PfoId function;
} Named;

typedef struct
{
  PfoRun *run;
  PfoProfile *profile;
  PfoPerfNode *nodes;
  Note *notes;
  guint n_nodes;
  const PfoJob *job;
  GArray *names; /* Named */
  PfoIndex name_index;
  PfoIndex fragment_index;
  gsize n_steps;
} Builder;

static gboolean
is_entry (const Builder *builder, guint i)
{
  return builder->nodes[i].parent == PFO_NONE;
}

static gboolean
names_entry (const Builder *builder, guint i)
{
  return builder->nodes[i].name == builder->nodes[builder->notes[i].entry].name;
}

static void
take_notes (Builder *builder)
{
  for (guint i = 0; i < builder->n_nodes; i++)
    {
      const PfoPerfNode *node = &builder->nodes[i];

      if (is_entry (builder, i))
        {
          builder->notes[i].entry = i;
          continue;
        }

      Note *parent = &builder->notes[node->parent];

      builder->notes[i].entry = parent->entry;
      builder->notes[i].before_entry =
          is_entry (builder, node->parent)
          || (parent->before_entry && builder->nodes[node->parent].inlined && !names_entry (builder, node->parent));
      parent->n_children++;
      parent->has_branches |= !isnan (node->value);
      parent->below += isnan (node->value) ? 0 : node->value;
    }
  for (guint i = builder->n_nodes; i-- > 0;)
    if (!is_entry (builder, i))
      {
        builder->notes[i].ends_in_entry |= builder->notes[i].n_children == 0 && names_entry (builder, i);
        builder->notes[builder->nodes[i].parent].ends_in_entry |= builder->notes[i].ends_in_entry;
      }
}

/* In fractal mode the branches of a node add up to 100, whatever the node holds. */
static gboolean
is_fractal (const Builder *builder)
{
  int votes = 0;

  for (guint i = 0; i < builder->n_nodes; i++)
    {
      const Note *note = &builder->notes[i];

      if (builder->nodes[i].name == NULL
          || note->below > builder->nodes[note->entry].value + 0.01 * note->n_children + ROUNDING)
        votes++;
      else if (note->has_branches && note->below < 99)
        votes--;
    }
  return votes > 0;
}

/* The percent of the run that one unit of a count stands for. */
static double
get_count_scale (const Builder *builder)
{
  double bound = INFINITY;

  /* No branches hold more than their entry, and where nothing was pruned they hold as much. */
  for (guint i = 0; i < builder->n_nodes; i++)
    if (builder->notes[i].below > 0)
      bound = fmin (bound, (builder->nodes[builder->notes[i].entry].value + ROUNDING / 2) / builder->notes[i].below);

  double by_period = 100 / builder->profile->event_count;

  /* The title's number of samples is rounded down. */
  return by_period <= bound && by_period > bound / 4 ? by_period : fmin (bound, 100 / builder->profile->n_samples);
}

/* Makes every value a percent of the run, no larger than its parent's. */
static void
make_absolute (Builder *builder, gboolean has_counts)
{
  gboolean fractal = !has_counts && is_fractal (builder);
  double scale = has_counts ? get_count_scale (builder) : 1;

  for (guint i = 0; i < builder->n_nodes; i++)
    {
      PfoPerfNode *node = &builder->nodes[i];

      builder->notes[i].below = 0;
      if (is_entry (builder, i))
        continue;

      double whole = builder->nodes[node->parent].value;

      /* fmin() passes over the NAN of a frame that continues a chain. */
      node->value = fmin (whole, node->value * (fractal ? whole / 100 : scale));
      builder->notes[node->parent].below += node->value;
    }
}

/* Callers first is perf's default with Children, and callees first without. */
static gboolean
starts_at_callers (const Builder *builder, gboolean has_children)
{
  int votes = 0;

  for (guint i = 0; i < builder->n_nodes; i++)
    {
      const Note *note = &builder->notes[i];
      const PfoPerfNode *entry = &builder->nodes[note->entry];

      if (is_entry (builder, i))
        continue;
      if (is_entry (builder, builder->nodes[i].parent) && !names_entry (builder, i) && !builder->nodes[i].inlined)
        votes += note->ends_in_entry;
      /* What lies below the entry's own frame is more than its callees have. */
      else if (note->before_entry && names_entry (builder, i) && !note->ends_in_entry)
        votes -= note->below > entry->value - entry->self + ROUNDING * (note->n_children + 1);
    }
  return votes != 0 ? votes > 0 : has_children;
}

static gboolean
same_name (gconstpointer names, guint32 id, gconstpointer name)
{
  return ((const Named *) names)[id].name == name;
}

static PfoId
look_up_name (const Builder *builder, const char *name)
{
  guint32 id =
      pfo_index_find (&builder->name_index, pfo_hash_pair ((guintptr) name, 0), same_name, builder->names->data, name);

  return id != PFO_INDEX_NONE ? g_array_index (builder->names, Named, id).function : PFO_NONE;
}

static void
add_name (Builder *builder, const char *name, PfoId function)
{
  pfo_index_insert (&builder->name_index, pfo_hash_pair ((guintptr) name, 0), builder->names->len);
  g_array_append_vals (builder->names, &(Named){ name, function }, 1);
}

static void
index_functions (Builder *builder)
{
  pfo_index_reserve (&builder->name_index, builder->run->functions->len);
  for (PfoId id = 0; id < builder->run->functions->len && pfo_job_step (builder->job, id, NULL); id++)
    {
      const char *symbol = pfo_run_function (builder->run, id)->symbol;
      const char *name = *symbol == '0' ? pfo_perf_intern_frame_name (builder->run, symbol, strlen (symbol)) : symbol;

      /* The first row of a name is the hottest. */
      if (look_up_name (builder, name) == PFO_NONE)
        add_name (builder, name, id);
    }
}

static PfoId
find_function (Builder *builder, guint i)
{
  const PfoPerfNode *node = &builder->nodes[i];

  if (names_entry (builder, i))
    return builder->nodes[builder->notes[i].entry].function;

  PfoId id = look_up_name (builder, node->name);

  if (id == PFO_NONE)
    {
      id = pfo_run_ensure_function (builder->run, node->name, PFO_NONE, NULL);
      pfo_run_function (builder->run, id)->flags |= node->inlined ? PFO_FUNCTION_INLINED : 0;
      add_name (builder, node->name, id);
    }
  return id;
}

static gboolean
same_fragment (gconstpointer fragments, guint32 id, gconstpointer key)
{
  const PfoFragment *held = (const PfoFragment *) fragments + id, *wanted = key;

  return held->parent == wanted->parent && held->function == wanted->function && held->inlined == wanted->inlined;
}

/* Adds the share of `part` to the fragment at its place. */
static PfoId
add_fragment (Builder *builder, PfoFragment part)
{
  GArray *fragments = builder->profile->fragments;
  guint32 hash = pfo_hash_pair (part.parent, part.function);
  PfoId id = pfo_index_find (&builder->fragment_index, hash, same_fragment, fragments->data, &part);

  if (id == PFO_NONE)
    {
      id = fragments->len;
      g_array_append_vals (fragments, &(PfoFragment){ part.parent, part.function, 0, part.inlined }, 1);
      pfo_index_insert (&builder->fragment_index, hash, id);
    }

  PfoFragment *fragment = &g_array_index (fragments, PfoFragment, id);

  /* Rounded siblings can pass their parent. */
  fragment->share = fmin (fragment->share + part.share,
                          part.parent != PFO_NONE ? g_array_index (fragments, PfoFragment, part.parent).share : 100);
  return id;
}

static PfoId
add_frame (Builder *builder, PfoId parent, guint i, double share)
{
  return add_fragment (builder, (PfoFragment){ parent, find_function (builder, i), share, builder->nodes[i].inlined });
}

static PfoId
get_root (Builder *builder, guint i)
{
  return add_fragment (builder, (PfoFragment){ PFO_NONE, builder->nodes[builder->notes[i].entry].function });
}

/* Every listed function is a root, also where its graph was pruned away. */
static void
add_roots (Builder *builder, PfoRole role)
{
  for (PfoId id = 0; id < builder->run->functions->len && pfo_job_step (builder->job, id, NULL); id++)
    if (pfo_columns_get (&builder->profile->functions, role, id) > 0)
      add_fragment (builder, (PfoFragment){ PFO_NONE, id, pfo_columns_get (&builder->profile->functions, role, id) });
}

/* Under Children with callers first, the paths of an entry's self cost come from the root: they are no callees. */
static gboolean
is_self_path (const Builder *builder, guint i, gboolean omits_first_frame)
{
  const PfoPerfNode *entry = &builder->nodes[builder->notes[i].entry];

  if (!is_entry (builder, builder->nodes[i].parent) || names_entry (builder, i))
    return FALSE;
  return !omits_first_frame || builder->notes[i].ends_in_entry
         || builder->nodes[i].value > entry->value - entry->self + ROUNDING;
}

/* For graphs that start at their entry, whose own frame is the root and not a child of it. */
static void
copy_graphs (Builder *builder, gboolean has_self_paths, gboolean omits_first_frame)
{
  for (guint i = 0; i < builder->n_nodes && pfo_job_step (builder->job, i, NULL); i++)
    {
      const PfoPerfNode *node = &builder->nodes[i];
      Note *note = &builder->notes[i];

      if (is_entry (builder, i))
        note->fragment = get_root (builder, i);
      else if (builder->notes[node->parent].skipped || node->name == NULL
               || (has_self_paths && is_self_path (builder, i, omits_first_frame)))
        note->skipped = TRUE;
      else if (note->before_entry && names_entry (builder, i))
        note->fragment = builder->notes[node->parent].fragment;
      else
        note->fragment = add_frame (builder, builder->notes[node->parent].fragment, i, node->value);
    }
}

/* For graphs that end at their entry, or at frames inlined in it. A path that was pruned before that is lost. */
static void
reverse_graphs (Builder *builder)
{
  for (guint i = 0; i < builder->n_nodes && builder->n_steps <= MAX_STEPS && pfo_job_step (builder->job, i, NULL); i++)
    {
      double share = builder->nodes[i].value - builder->notes[i].below;
      guint own = i;

      if (is_entry (builder, i)
          || (builder->notes[i].n_children > 0 && share < ROUNDING * builder->notes[i].n_children))
        continue;
      for (; !names_entry (builder, own) && builder->nodes[own].inlined; own = builder->nodes[own].parent)
        builder->n_steps++;
      if (is_entry (builder, own) || !names_entry (builder, own))
        continue;

      PfoId fragment = get_root (builder, i);

      for (guint at = i; !is_entry (builder, at); at = builder->nodes[at].parent, builder->n_steps++)
        if (at != own && builder->nodes[at].name != NULL)
          fragment = add_frame (builder, fragment, at, share);
      if (builder->profile->fragments->len > MAX_STEPS / 4)
        builder->n_steps = MAX_STEPS + 1;
    }
}

gboolean
pfo_perf_fragments_build (PfoPerfGraph *graph, PfoProfile *profile, PfoPerfEntries entries, const PfoJob *job,
                          GError **error)
{
  if (graph->nodes->len == 0)
    return TRUE;

  g_autofree Note *notes = g_new0 (Note, graph->nodes->len);
  g_autoptr (GArray) names = g_array_new (FALSE, FALSE, sizeof (Named));
  Builder builder = { graph->run, profile, (PfoPerfNode *) graph->nodes->data, notes, graph->nodes->len, job, names };
  gboolean has_children = profile->functions.by_role[PFO_ROLE_TOTAL_SHARE] != NULL;

  take_notes (&builder);
  make_absolute (&builder, graph->has_counts);
  index_functions (&builder);
  add_roots (&builder, has_children ? PFO_ROLE_TOTAL_SHARE : PFO_ROLE_SHARE);

  gboolean of_groups = entries == PFO_PERF_ENTRIES_GROUPS;
  gboolean callers_first = of_groups ? has_children : starts_at_callers (&builder, has_children);

  if (callers_first && !has_children)
    reverse_graphs (&builder);
  else
    copy_graphs (&builder, callers_first && !of_groups, entries == PFO_PERF_ENTRIES_FIRST_FRAMES);
  profile->fragment_kind = callers_first && has_children ? PFO_TREE_CALLEES : PFO_TREE_CALLERS;
  profile->fragments_guessed = graph->guessed;
  pfo_index_clear (&builder.name_index);
  pfo_index_clear (&builder.fragment_index);

  if (builder.n_steps <= MAX_STEPS)
    return pfo_job_check (job, error);
  g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT,
               _ ("The call graphs are past the limit of %u frames; write the report with “-g callee”"), MAX_STEPS / 4);
  return FALSE;
}
