#include "present/deck/pfo-deck-steps.h"

#include <glib/gi18n.h>

#define CHECKED (PFO_STEP_MEASURES | PFO_STEP_TOLD)
#define DOUBTED (CHECKED | PFO_STEP_DOUBTS)

static const PfoDeckStep steps[] = {
  { "dominant-function", N_ ("Make %s faster, or call it less often"), PFO_STEP_TOLD },
  { "dominant-library", N_ ("Call %s less often, or try a faster library") },
  { "largest-change", N_ ("Find out what changed in %s") },
  { "step", N_ ("Review what changed in %s at that step") },
  { "vectorisation", N_ ("See why %s is vectorised differently") },
  { "overhead", N_ ("Cut the time spent in “%s”") },
  { "scaling", N_ ("Find out why %s does not scale") },
  { "imbalance", N_ ("Spread the work of %s more evenly") },
  { "loop", N_ ("Tune the loop in %s") },
  { "theme", N_ ("Treat related functions as one cost"), 0, N_ ("Start with the work that many functions share") },
  { "own-code", N_ ("Judge the builds by the program’s own code"), 0,
    N_ ("Only the program’s own code can tell these builds apart") },
  { "lost-efficiency", N_ ("Win back the largest loss of efficiency"), 0, N_ ("Start where most efficiency is lost") },
  { "serial-code", N_ ("Run more of the serial code in parallel"), 0, N_ ("Start with the serial code") },
  { "uneven-threads", N_ ("Spread the work more evenly over the threads"), 0, N_ ("Start with the load balance") },
  { "waiting", N_ ("Find out what the program waits for"), 0, N_ ("Start with the time spent waiting") },
  { "no-target", N_ ("Build for this processor"), 0, N_ ("Start with the compile options") },
  { "unoptimised", N_ ("Build with optimisation"), DOUBTED },
  { "short-run", N_ ("Measure a longer run"), DOUBTED },
  { "outlier", N_ ("Look into the repeat that stands out"), DOUBTED },
  { "harness", N_ ("Measure without the benchmark’s harness"), DOUBTED },
  { "migration", N_ ("Pin the threads to their processors"), DOUBTED },
  { "failed", N_ ("Mend the program that failed"), DOUBTED },
  { "doubtful-name", N_ ("Install debug symbols to see what %s really is"), DOUBTED },
  { "unresolved", N_ ("Build with -g, or install debug symbols, to name the raw addresses"), CHECKED },
  { "unlisted", N_ ("Save the whole report, with no limit on the share"), CHECKED },
  { "lost-samples", N_ ("Record with a larger buffer or a lower frequency"), CHECKED },
  { "few-samples", N_ ("Record for longer, or at a higher frequency"), CHECKED },
  { "broken-stacks", N_ ("Record whole stacks"), PFO_STEP_MEASURES | PFO_STEP_MINOR },
};

const PfoDeckStep *
pfo_deck_step_find (const char *rule)
{
  for (guint i = 0; i < G_N_ELEMENTS (steps); i++)
    if (g_str_equal (steps[i].rule, rule))
      return &steps[i];
  return NULL;
}
