#include "model/pfo-samples.h"

#include "base/pfo-memory.h"
#include "base/pfo-parallel.h"

#define N_MEMBERS 4
#define MEMBERS(samples) \
  ((GArray *[N_MEMBERS]){ (samples)->nodes, (samples)->threads, (samples)->weights, (samples)->times })

PfoSamples *
pfo_samples_new (void)
{
  PfoSamples *samples = g_atomic_rc_box_new0 (PfoSamples);

  samples->nodes = g_array_new (FALSE, FALSE, sizeof (PfoId));
  samples->threads = g_array_new (FALSE, FALSE, sizeof (PfoId));
  samples->weights = g_array_new (FALSE, FALSE, sizeof (double));
  samples->times = g_array_new (FALSE, FALSE, sizeof (guint64));
  return samples;
}

typedef struct
{
  const PfoId *from;
  PfoId *to;
  const PfoId *new_nodes;
} Move;

static void
move_range (guint first, guint end, gpointer data)
{
  const Move *move = data;

  for (guint i = first; i < end; i++)
    move->to[i] = move->new_nodes[move->from[i]];
}

PfoSamples *
pfo_samples_new_moved (const PfoSamples *samples, const PfoId *new_nodes)
{
  PfoSamples *moved = g_atomic_rc_box_new (PfoSamples);

  *moved = (PfoSamples){ samples->len, g_array_new (FALSE, FALSE, sizeof (PfoId)), g_array_ref (samples->threads),
                         g_array_ref (samples->weights), g_array_ref (samples->times) };
  pfo_array_reserve (moved->nodes, samples->len);
  g_array_set_size (moved->nodes, samples->len);
  pfo_parallel_for (samples->len, move_range,
                    &(Move){ pfo_samples_nodes (samples), pfo_samples_nodes (moved), new_nodes });
  return moved;
}

PfoSamples *
pfo_samples_ref (const PfoSamples *samples)
{
  return g_atomic_rc_box_acquire ((PfoSamples *) samples);
}

static void
clear (gpointer data)
{
  for (guint i = 0; i < N_MEMBERS; i++)
    g_array_unref (MEMBERS ((PfoSamples *) data)[i]);
}

void
pfo_samples_unref (PfoSamples *samples)
{
  g_atomic_rc_box_release_full (samples, clear);
}

void
pfo_samples_set_size (PfoSamples *samples, guint len)
{
  for (guint i = 0; i < N_MEMBERS; i++)
    g_array_set_size (MEMBERS (samples)[i], len);
  samples->len = len;
}

void
pfo_samples_reserve (PfoSamples *samples, guint len)
{
  for (guint i = 0; i < N_MEMBERS; i++)
    pfo_array_reserve (MEMBERS (samples)[i], len);
}

void
pfo_samples_append (PfoSamples *samples, PfoSample sample)
{
  pfo_samples_set_size (samples, samples->len + 1);
  pfo_samples_set (samples, samples->len - 1, sample);
}

void
pfo_samples_append_all (PfoSamples *samples, const PfoSamples *more)
{
  for (guint i = 0; i < N_MEMBERS; i++)
    g_array_append_vals (MEMBERS (samples)[i], MEMBERS (more)[i]->data, more->len);
  samples->len += more->len;
}

double
pfo_samples_sum_weights (const PfoSamples *samples)
{
  double sum = 0;

  for (guint i = 0; i < samples->len; i++)
    sum += pfo_samples_weights (samples)[i];
  return sum;
}

/* Merges two neighbouring sorted stretches. Only the part where they overlap in time is moved. */
static void
merge_stretches (PfoSamples *samples, guint first, guint middle, guint end, GArray *scratch)
{
  const guint64 *times = pfo_samples_times (samples);
  guint right = middle;
  PfoSample *moved;

  for (guint high = middle; first < high;)
    {
      guint probe = first + (high - first) / 2;

      if (times[probe] <= times[middle])
        first = probe + 1;
      else
        high = probe;
    }
  moved = (PfoSample *) g_array_set_size (scratch, middle - first)->data;
  for (guint i = first; i < middle; i++)
    moved[i - first] = pfo_samples_get (samples, i);
  for (guint left = 0; left < scratch->len;)
    pfo_samples_set (samples, first++,
                     right < end && times[right] < moved[left].time ? pfo_samples_get (samples, right++)
                                                                    : moved[left++]);
}

void
pfo_samples_sort_by_time (PfoSamples *samples, GCancellable *cancellable)
{
  const guint64 *times = pfo_samples_times (samples);
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) scratch = g_array_new (FALSE, FALSE, sizeof (PfoSample));
  const guint *start;
  guint n;

  for (guint i = 0; i < samples->len; i++)
    if (i == 0 || times[i] < times[i - 1])
      g_array_append_vals (starts, &(guint){ i }, 1);
  n = starts->len;
  start = (const guint *) g_array_append_val (starts, samples->len)->data;
  for (guint width = 1; width < n && !g_cancellable_is_cancelled (cancellable); width *= 2)
    for (guint i = 0; i + width < n; i += 2 * width)
      merge_stretches (samples, start[i], start[i + width], start[MIN (i + 2 * width, n)], scratch);
}
