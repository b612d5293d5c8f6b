/* The samples of a profile, a member at a time: most passes over millions of them read only one or two members, and a
 * run with other stacks shares the rest. */
#pragma once

#include <gio/gio.h>

typedef guint32 PfoId;
#define PFO_NONE G_MAXUINT32

/* A recording keeps one for each sample; text formats keep one for each stack and thread, with no time. */
typedef struct
{
  PfoId node;   /* the leaf of the stack */
  PfoId thread; /* or PFO_NONE */
  double weight;
  guint64 time; /* nanoseconds since the run began, where the profile is `timed` */
} PfoSample;

/* Each array has `len` elements. */
typedef struct
{
  guint len;
  GArray *nodes;
  GArray *threads;
  GArray *weights;
  GArray *times;
} PfoSamples;

#define pfo_samples_nodes(samples) ((PfoId *) (samples)->nodes->data)
#define pfo_samples_threads(samples) ((PfoId *) (samples)->threads->data)
#define pfo_samples_weights(samples) ((double *) (samples)->weights->data)
#define pfo_samples_times(samples) ((guint64 *) (samples)->times->data)

PfoSamples *pfo_samples_new (void);

/* The samples of `samples`, each at the node that `new_nodes` gives for its own. Neither may change afterwards. */
PfoSamples *pfo_samples_new_moved (const PfoSamples *samples, const PfoId *new_nodes);

PfoSamples *pfo_samples_ref (const PfoSamples *samples);
void pfo_samples_unref (PfoSamples *samples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoSamples, pfo_samples_unref)

/* New samples are not initialised. */
void pfo_samples_set_size (PfoSamples *samples, guint len);
/* Makes room for `len` samples in all. */
void pfo_samples_reserve (PfoSamples *samples, guint len);

void pfo_samples_append (PfoSamples *samples, PfoSample sample);
void pfo_samples_append_all (PfoSamples *samples, const PfoSamples *more);

double pfo_samples_sum_weights (const PfoSamples *samples);

/* Stable, and quick where the samples come in sorted stretches that overlap only their neighbours. It stops short once
 * `cancellable` is cancelled. */
void pfo_samples_sort_by_time (PfoSamples *samples, GCancellable *cancellable);

static inline PfoSample
pfo_samples_get (const PfoSamples *samples, guint index)
{
  return (PfoSample){ pfo_samples_nodes (samples)[index], pfo_samples_threads (samples)[index],
                      pfo_samples_weights (samples)[index], pfo_samples_times (samples)[index] };
}

static inline void
pfo_samples_set (PfoSamples *samples, guint index, PfoSample sample)
{
  pfo_samples_nodes (samples)[index] = sample.node;
  pfo_samples_threads (samples)[index] = sample.thread;
  pfo_samples_weights (samples)[index] = sample.weight;
  pfo_samples_times (samples)[index] = sample.time;
}
