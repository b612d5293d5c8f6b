/* perf records no unmapping: a mapping holds until a newer one covers it. Keeping them all with their times lets
 * samples be read in any order, on any thread. */
#include "import/perfdata/pfo-perf-space.h"

/* A chain of forks this long with no exec in between is no real program. */
#define MAX_ANCESTORS 256

PfoPerfSpace *
pfo_perf_space_new (const PfoPerfSpace *parent, guint64 born)
{
  PfoPerfSpace *space = g_new0 (PfoPerfSpace, 1);

  space->mappings = g_array_new (FALSE, FALSE, sizeof (PfoPerfMapping));
  space->parent = parent;
  space->born = born;
  return space;
}

void
pfo_perf_space_free (PfoPerfSpace *space)
{
  g_array_unref (space->mappings);
  g_free (space);
}

void
pfo_perf_space_map (PfoPerfSpace *space, PfoPerfMapping mapping)
{
  mapping.order = space->mappings->len;
  g_array_append_val (space->mappings, mapping);
}

static int
compare_mappings (gconstpointer a, gconstpointer b)
{
  guint64 left = ((const PfoPerfMapping *) a)->start;
  guint64 right = ((const PfoPerfMapping *) b)->start;

  return (left > right) - (left < right);
}

static void
mark_overlaps (GArray *array)
{
  PfoPerfMapping *mappings = (PfoPerfMapping *) array->data;
  guint64 reach = 0;

  for (guint i = 0; i < array->len; i++)
    {
      mappings[i].overlapped =
          mappings[i].start < reach || (i + 1 < array->len && mappings[i + 1].start < mappings[i].end);
      mappings[i].reach = reach = MAX (reach, mappings[i].end);
    }
}

/* A JIT announces its pages again at each change of protection. Where a group of overlapping mappings all say the
 * same of every address, one that spans them is enough. */
static void
drop_repeats (GArray *array)
{
  PfoPerfMapping *mappings = (PfoPerfMapping *) array->data;
  guint kept = 0;

  for (guint first = 0, end; first < array->len; first = end)
    {
      guint group = kept;
      gboolean agree = TRUE;

      for (end = first + 1; end < array->len && mappings[end].start < mappings[end - 1].reach; end++)
        agree = agree && mappings[end].module == mappings[first].module
                && mappings[end].start - mappings[end].offset == mappings[first].start - mappings[first].offset;

      mappings[kept++] = mappings[first];
      for (guint i = first + 1; i < end; i++)
        if (!agree)
          mappings[kept++] = mappings[i];
        else
          {
            mappings[group].end = MAX (mappings[group].end, mappings[i].end);
            mappings[group].time = MIN (mappings[group].time, mappings[i].time);
          }
    }
  g_array_set_size (array, kept);
}

void
pfo_perf_space_seal (PfoPerfSpace *space)
{
  g_array_sort (space->mappings, compare_mappings);
  mark_overlaps (space->mappings);
  drop_repeats (space->mappings);
  mark_overlaps (space->mappings);
}

static const PfoPerfMapping *
find_own (const PfoPerfSpace *space, guint64 address, guint64 time)
{
  const PfoPerfMapping *mappings = (const PfoPerfMapping *) space->mappings->data;
  const PfoPerfMapping *newest = NULL;
  guint low = 0, high = space->mappings->len;

  if (high == 0 || address < mappings[0].start || address >= mappings[high - 1].reach)
    return NULL;
  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (mappings[middle].start <= address)
        low = middle + 1;
      else
        high = middle;
    }
  while (low-- > 0 && address < mappings[low].reach)
    if (address < mappings[low].end && mappings[low].time <= time
        && (newest == NULL || mappings[low].order > newest->order))
      newest = &mappings[low];
  return newest;
}

/* Like perf, this looks past an exec: while the kernel loads the new program, the stack is still the old one's. */
const PfoPerfMapping *
pfo_perf_space_find (const PfoPerfSpace *space, guint64 address, guint64 time, gboolean *lasting)
{
  for (guint generation = 0; space != NULL && generation < MAX_ANCESTORS; generation++)
    {
      const PfoPerfMapping *mapping = find_own (space, address, time);

      if (mapping != NULL)
        {
          *lasting = generation == 0 && !mapping->overlapped;
          return mapping;
        }
      time = space->born;
      space = space->parent;
    }
  return NULL;
}
