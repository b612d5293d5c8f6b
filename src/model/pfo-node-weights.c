#include "model/pfo-node-weights.h"

#include "model/pfo-run-private.h"

GArray *
pfo_run_ref_node_weights (const PfoRun *run, const PfoProfile *profile)
{
  const PfoSample *samples = (const PfoSample *) profile->samples->data;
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
    weights[samples[i].node] += fabs (samples[i].weight);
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
