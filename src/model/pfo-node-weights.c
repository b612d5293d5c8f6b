#include "model/pfo-node-weights.h"

#include "model/pfo-run-private.h"

GArray *
pfo_run_ref_node_weights (const PfoRun *run, const PfoProfile *profile)
{
  const PfoId *nodes = pfo_samples_nodes (profile->samples);
  const double *parts = pfo_samples_weights (profile->samples);
  GArray *array = g_hash_table_lookup (run->priv->node_weights, profile->samples);
  double *weights;

  if (array != NULL)
    return g_array_ref (array);
  array = g_array_new (FALSE, FALSE, sizeof (double));
  weights = (double *) g_array_set_size (array, run->nodes->len)->data;

  /* A test for NAN at each sample would wait for the memory, and mispredict. Only -0 plus -0 gives -0. */
  for (PfoId node = 0; node < array->len; node++)
    weights[node] = -0.0;
  for (guint i = 0; i < profile->samples->len; i++)
    weights[nodes[i]] += fabs (parts[i]);
  for (PfoId node = 0; node < array->len; node++)
    weights[node] = signbit (weights[node]) ? (double) NAN : weights[node];
  return array;
}

const GArray *
pfo_run_keep_node_weights (const PfoRun *run, const PfoProfile *profile)
{
  GArray *weights = pfo_run_ref_node_weights (run, profile);

  g_hash_table_insert (run->priv->node_weights, profile->samples, weights);
  return weights;
}

void
pfo_run_move_samples (PfoRun *run, const PfoRun *base, const PfoId *new_nodes)
{
  for (guint i = 0; i < base->profiles->len; i++)
    {
      const PfoProfile *old = base->profiles->pdata[i];
      PfoProfile *profile = run->profiles->pdata[i];
      g_autoptr (GArray) old_weights = pfo_run_ref_node_weights (base, old);
      GArray *weights = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (double)), run->nodes->len);

      for (PfoId node = 0; node < weights->len; node++)
        g_array_index (weights, double, node) = NAN;
      for (PfoId node = 0; node < old_weights->len; node++)
        g_array_index (weights, double, new_nodes[node]) = g_array_index (old_weights, double, node);
      pfo_samples_unref (profile->samples);
      profile->samples = pfo_samples_new_moved (old->samples, new_nodes);
      g_hash_table_insert (run->priv->node_weights, profile->samples, weights);
    }
}

void
pfo_run_move_stack_weights (PfoRun *run, const PfoRun *base, const PfoId *new_nodes)
{
  for (guint i = 0; i < base->profiles->len; i++)
    {
      PfoProfile *profile = run->profiles->pdata[i];
      g_autoptr (GArray) weights = pfo_run_ref_node_weights (base, base->profiles->pdata[i]);
      guint n_samples = 0;

      pfo_samples_set_size (profile->samples, weights->len);
      for (PfoId node = 0; node < weights->len; node++)
        if (!isnan (g_array_index (weights, double, node)))
          pfo_samples_set (profile->samples, n_samples++,
                           (PfoSample){ new_nodes[node], PFO_NONE, g_array_index (weights, double, node) });
      pfo_samples_set_size (profile->samples, n_samples);
      profile->timed = FALSE;
    }
}
