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
set_reaches (GArray *array)
{
  PfoPerfMapping *mappings = (PfoPerfMapping *) array->data;
  guint64 reach = 0;

  for (guint i = 0; i < array->len; i++)
    mappings[i].reach = reach = MAX (reach, mappings[i].end);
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
  set_reaches (space->mappings);
  drop_repeats (space->mappings);
  set_reaches (space->mappings);
}

/* Narrows `extent` to where this space gives the same answer. */
static const PfoPerfMapping *
find_own (const PfoPerfSpace *space, guint64 address, guint64 time, PfoPerfExtent *extent)
{
  const PfoPerfMapping *mappings = (const PfoPerfMapping *) space->mappings->data;
  const PfoPerfMapping *newest = NULL;
  guint low = 0, high = space->mappings->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (mappings[middle].start <= address)
        low = middle + 1;
      else
        high = middle;
    }
  if (low < space->mappings->len)
    extent->last = MIN (extent->last, mappings[low].start - 1);
  for (; low > 0 && address < mappings[low - 1].reach; low--)
    {
      const PfoPerfMapping *mapping = &mappings[low - 1];

      extent->start = MAX (extent->start, address < mapping->end ? mapping->start : mapping->end);
      if (address >= mapping->end)
        continue;
      extent->last = MIN (extent->last, mapping->end - 1);
      extent->since = MAX (extent->since, mapping->time <= time ? mapping->time : G_MAXUINT64);
      if (mapping->time <= time && (newest == NULL || mapping->order > newest->order))
        newest = mapping;
    }
  if (low > 0)
    extent->start = MAX (extent->start, mappings[low - 1].reach);
  return newest;
}

/* Like perf, this looks past an exec: while the kernel loads the new program, the stack is still the old one's. */
const PfoPerfMapping *
pfo_perf_space_find (const PfoPerfSpace *space, guint64 address, guint64 time, PfoPerfExtent *extent)
{
  const PfoPerfMapping *mapping = NULL;

  *extent = (PfoPerfExtent){ 0, G_MAXUINT64, 0 };
  for (guint generation = 0; mapping == NULL && space != NULL && generation < MAX_ANCESTORS; generation++)
    {
      guint64 since = extent->since;

      mapping = find_own (space, address, time, extent);
      /* An ancestor is always asked about the same moment. */
      if (generation > 0)
        extent->since = since;
      time = space->born;
      space = space->parent;
    }
  return mapping;
}
