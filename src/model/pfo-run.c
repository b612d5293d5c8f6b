/* A run's life, and what a frozen one can be asked. */
#include "model/pfo-run-private.h"

#include <string.h>

PfoRun *
pfo_run_new_sharing (PfoStrings *strings)
{
  PfoRun *run = g_new0 (PfoRun, 1);

  run->priv = g_new0 (PfoRunPrivate, 1);
  g_atomic_ref_count_init (&run->priv->references);
  g_mutex_init (&run->priv->detail_lock);
  run->priv->strings = pfo_strings_new (strings);
  run->priv->key_files = g_ptr_array_new ();
  run->priv->node_weights = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);

  run->elapsed = NAN;
  run->default_profile = PFO_NONE;
  run->modules = g_array_new (FALSE, FALSE, sizeof (PfoModule));
  run->functions = g_array_new (FALSE, FALSE, sizeof (PfoFunction));
  run->loops = g_array_new (FALSE, FALSE, sizeof (PfoLoop));
  run->frames = g_array_new (FALSE, FALSE, sizeof (PfoFrame));
  run->nodes = g_array_new (FALSE, FALSE, sizeof (PfoNode));
  run->threads = g_array_new (FALSE, FALSE, sizeof (PfoThread));
  run->waits = g_array_new (FALSE, FALSE, sizeof (PfoWait));
  run->facts = g_array_new (FALSE, FALSE, sizeof (PfoFact));
  run->counters = g_array_new (FALSE, FALSE, sizeof (PfoCounter));
  run->advice = g_array_new (FALSE, FALSE, sizeof (PfoAdvice));
  run->metrics = g_array_new (FALSE, FALSE, sizeof (PfoMetric));
  run->profiles = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_profile_free);
  return run;
}

PfoRun *
pfo_run_new (const char *format)
{
  PfoRun *run = pfo_run_new_sharing (NULL);

  run->format = pfo_run_intern (run, format, -1);
  return run;
}

PfoRun *
pfo_run_ref (const PfoRun *run)
{
  g_atomic_ref_count_inc (&run->priv->references);
  return (PfoRun *) run;
}

void
pfo_run_drop_indexes (PfoRun *run)
{
  pfo_index_clear (&run->priv->module_index);
  pfo_index_clear (&run->priv->function_indexes[0]);
  pfo_index_clear (&run->priv->function_indexes[1]);
  pfo_index_clear (&run->priv->frame_index);
  pfo_index_clear (&run->priv->node_index);
  pfo_index_clear (&run->priv->thread_index);
}

void
pfo_run_unref (PfoRun *run)
{
  PfoRunPrivate *priv = run->priv;

  if (!g_atomic_ref_count_dec (&priv->references))
    return;

  for (guint i = 0; i < PFO_N_DETAILS; i++)
    g_clear_pointer (&priv->detailed[i], pfo_run_unref);
  if (priv->detail_destroy != NULL)
    priv->detail_destroy (priv->detail_data);
  pfo_run_drop_indexes (run);
  g_ptr_array_unref (priv->key_files);
  g_hash_table_unref (priv->node_weights);
  pfo_strings_unref (priv->strings);
  g_mutex_clear (&priv->detail_lock);
  g_free (priv);

  GArray *arrays[] = { run->modules, run->functions, run->loops,    run->frames, run->nodes,  run->threads,
                       run->waits,   run->facts,     run->counters, run->advice, run->metrics };
  for (gsize i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_array_unref (arrays[i]);
  g_ptr_array_unref (run->profiles);
  g_clear_pointer (&run->sources, g_hash_table_unref);
  g_free (run);
}

void
pfo_run_set_detail_func (PfoRun *run, PfoDetailFunc func, gpointer data, GDestroyNotify destroy)
{
  g_return_if_fail (run->priv->detail_func == NULL);

  run->priv->detail_func = func;
  run->priv->detail_data = data;
  run->priv->detail_destroy = destroy;
}

PfoRun *
pfo_run_get_detailed (const PfoRun *run, PfoDetail detail, const PfoJob *job, GError **error)
{
  PfoRunPrivate *priv = run->priv;

  if (priv->detail_func == NULL)
    return pfo_run_ref (run);

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->detail_lock);

  if (priv->detailed[detail] == NULL)
    {
      PfoRun *detailed = priv->detail_func (run, detail, priv->detail_data, job, error);

      /* A run that cached itself would never be freed. */
      if (detailed == NULL || detailed == run)
        return detailed;
      priv->detailed[detail] = detailed;
    }
  return pfo_run_ref (priv->detailed[detail]);
}

/* Whether `event` is `wanted` with modifiers ("cycles:Pu") or inside a PMU ("cpu/cycles/P"). */
static gboolean
is_spelling_of (const char *event, const char *wanted)
{
  const char *slash = strchr (event, '/');
  const char *starts[] = { event, slash != NULL ? slash + 1 : event };

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    if (g_str_has_prefix (starts[i], wanted) && strchr (":/,", starts[i][strlen (wanted)]) != NULL)
      return TRUE;
  return FALSE;
}

const PfoProfile *
pfo_run_find_profile (const PfoRun *run, const char *event)
{
  const PfoProfile *loose = NULL;

  if (event == NULL)
    return run->default_profile < run->profiles->len ? g_ptr_array_index (run->profiles, run->default_profile) : NULL;
  for (guint i = 0; i < run->profiles->len; i++)
    {
      const PfoProfile *profile = g_ptr_array_index (run->profiles, i);

      if (g_strcmp0 (profile->event, event) == 0)
        return profile;
      if (profile->event != NULL && is_spelling_of (profile->event, event)
          && (loose == NULL || i == run->default_profile))
        loose = profile;
    }
  return loose;
}

const char *
pfo_run_get_fact (const PfoRun *run, const char *key)
{
  for (guint i = 0; i < run->facts->len; i++)
    if (g_str_equal (g_array_index (run->facts, PfoFact, i).key, key))
      return g_array_index (run->facts, PfoFact, i).value;
  return NULL;
}

const char *
pfo_run_get_module_name (const PfoRun *run, PfoId function)
{
  PfoId module = pfo_run_function (run, function)->module;

  return module != PFO_NONE ? pfo_run_module (run, module)->name : NULL;
}
