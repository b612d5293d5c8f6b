#include "model/pfo-profile.h"

#include <string.h>

PfoProfile *
pfo_profile_new (const char *event)
{
  PfoProfile *profile = g_new0 (PfoProfile, 1);

  profile->event = event;
  profile->n_samples = profile->event_count = profile->seconds = NAN;
  profile->lost = profile->threshold = profile->listed = NAN;
  pfo_columns_init (&profile->functions);
  pfo_columns_init (&profile->loops);
  profile->samples = pfo_samples_new ();
  profile->fragments = g_array_new (FALSE, FALSE, sizeof (PfoFragment));
  profile->edges = g_array_new (FALSE, FALSE, sizeof (PfoEdge));
  profile->lines = g_array_new (FALSE, FALSE, sizeof (PfoLineCost));
  profile->instructions = g_array_new (FALSE, FALSE, sizeof (PfoInstruction));
  profile->thread_costs = g_array_new (FALSE, FALSE, sizeof (PfoThreadCost));
  return profile;
}

void
pfo_profile_free (PfoProfile *profile)
{
  pfo_columns_clear (&profile->functions);
  pfo_columns_clear (&profile->loops);
  pfo_samples_unref (profile->samples);
  g_array_unref (profile->fragments);
  g_array_unref (profile->edges);
  g_array_unref (profile->lines);
  g_array_unref (profile->instructions);
  g_array_unref (profile->thread_costs);
  pfo_index_clear (&profile->sample_index);
  g_free (profile);
}

static gboolean
same_stack_and_thread (gconstpointer samples, guint32 id, gconstpointer key)
{
  const PfoSamples *held = samples;
  const PfoSample *wanted = key;

  return pfo_samples_nodes (held)[id] == wanted->node && pfo_samples_threads (held)[id] == wanted->thread;
}

void
pfo_profile_add_weight (PfoProfile *profile, PfoId node, PfoId thread, double weight)
{
  PfoSample sample = { .node = node, .thread = thread, .weight = weight };
  guint32 hash = pfo_hash_pair (node, thread);
  PfoId id = pfo_index_find (&profile->sample_index, hash, same_stack_and_thread, profile->samples, &sample);

  if (id != PFO_NONE)
    {
      pfo_samples_weights (profile->samples)[id] += weight;
      return;
    }
  pfo_index_insert (&profile->sample_index, hash, profile->samples->len);
  pfo_samples_append (profile->samples, sample);
}

gboolean
pfo_event_is_cpu_time (const char *event)
{
  static const char *const clocks[] = { "cpu-clock", "task-clock" };

  for (gsize i = 0; event != NULL && i < G_N_ELEMENTS (clocks); i++)
    if (g_str_has_prefix (event, clocks[i]) && strchr (":/", event[strlen (clocks[i])]) != NULL)
      return TRUE;
  return FALSE;
}

gboolean
pfo_event_is_off_cpu_time (const char *event)
{
  return event != NULL && g_str_has_prefix (event, "offcpu-time");
}

const char *
pfo_clock_to_string (PfoClock clock)
{
  static const char *const names[] = { NULL, "cpu", "profiled", "wall", "off-cpu" };

  return names[clock];
}
