#include "import/perfdata/pfo-perf-ratios.h"

#include <glib/gi18n.h>
#include <string.h>

/* With fewer samples of either event, a ratio is mostly chance. */
#define MIN_SAMPLES 20

static const struct
{
  const char *title;
  const char *unit;
  const char *numerator;
  const char *denominator;
  double factor;
} ratios[] = {
  { N_ ("IPC"), NULL, "instructions", "cycles", 1 },
  { N_ ("IPC"), NULL, "instructions", "cpu-cycles", 1 },
  { N_ ("Cache misses"), "%", "cache-misses", "cache-references", 100 },
  { N_ ("L1 load misses"), "%", "L1-dcache-load-misses", "L1-dcache-loads", 100 },
  { N_ ("Last-level load misses"), "%", "LLC-load-misses", "LLC-loads", 100 },
  { N_ ("Branch misses"), "%", "branch-misses", "branches", 100 },
  { N_ ("Branch misses"), "%", "branch-misses", "branch-instructions", 100 },
  { N_ ("Page faults per second"), NULL, "page-faults", "cpu-clock", 1e9 },
  { N_ ("Page faults per second"), NULL, "page-faults", "task-clock", 1e9 },
};

typedef struct
{
  double weight;
  guint samples;
} Tally;

/* Where `event` is `wanted` ("cycles:u", "cpu_atom/cycles/"), the length of the unit's name before it; else -1. */
static gssize
match_event (const char *event, const char *wanted)
{
  if (event == NULL)
    return -1;

  const char *slash = strchr (event, '/');
  const char *starts[] = { event, slash != NULL ? slash + 1 : event };

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    if (g_str_has_prefix (starts[i], wanted) && strchr (":/,", starts[i][strlen (wanted)]) != NULL)
      return starts[i] - event;
  return -1;
}

static Tally *
tally (const PfoRun *run, const PfoProfile *profile)
{
  Tally *tallies = g_new0 (Tally, run->functions->len);

  for (guint i = 0; i < profile->samples->len; i++)
    {
      const PfoSample sample = pfo_samples_get (profile->samples, i);
      const PfoNode *node = pfo_run_node (run, sample.node);
      Tally *sum;

      while (pfo_run_frame (run, node->frame)->inlined && node->parent != PFO_NONE)
        node = pfo_run_node (run, node->parent);
      sum = &tallies[pfo_run_frame (run, node->frame)->function];
      sum->weight += sample.weight;
      sum->samples++;
    }
  return tallies;
}

static void
add_ratio (const PfoRun *run, gsize ratio, PfoProfile *numerator, PfoProfile *denominator)
{
  g_autofree Tally *above = tally (run, numerator);
  g_autofree Tally *below = tally (run, denominator);
  PfoProfile *both[] = { numerator, denominator };

  for (gsize i = 0; i < G_N_ELEMENTS (both); i++)
    {
      PfoColumn *column = NULL;

      for (PfoId function = 0; function < run->functions->len; function++)
        {
          if (above[function].samples < MIN_SAMPLES || below[function].samples < MIN_SAMPLES
              || below[function].weight <= 0)
            continue;
          if (column == NULL)
            column = pfo_columns_ensure_other (&both[i]->functions, _ (ratios[ratio].title), ratios[ratio].unit,
                                               PFO_MERGE_NONE);
          pfo_column_set (column, function, ratios[ratio].factor * above[function].weight / below[function].weight);
        }
    }
}

/* The two kinds of core of a hybrid processor count apart, so a pair must come from one unit. */
void
pfo_perf_ratios_add (PfoRun *run)
{
  for (gsize ratio = 0; ratio < G_N_ELEMENTS (ratios); ratio++)
    for (guint a = 0; a < run->profiles->len; a++)
      {
        PfoProfile *numerator = run->profiles->pdata[a];
        gssize unit = match_event (numerator->event, ratios[ratio].numerator);

        for (guint b = 0; unit >= 0 && b < run->profiles->len; b++)
          {
            PfoProfile *denominator = run->profiles->pdata[b];

            if (match_event (denominator->event, ratios[ratio].denominator) == unit
                && strncmp (numerator->event, denominator->event, unit) == 0)
              {
                add_ratio (run, ratio, numerator, denominator);
                break;
              }
          }
      }
}
