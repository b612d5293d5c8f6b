#include "present/deck/pfo-deck-steps.h"

#include <glib/gi18n.h>
#include <string.h>

#include "symbols/pfo-category.h"

#define CHECKED(text) .why = (text), .flags = PFO_STEP_MEASURES
#define DOUBTED(text) .why = (text), .flags = PFO_STEP_MEASURES | PFO_STEP_DOUBTS

/* The first that fits is taken. */
static const PfoDeckStep steps[] = {
  { "dominant-function", N_ ("Make %s faster, or call it less often"),
    .why = N_ ("It is the hottest function that has a name.") },
  { "dominant-library", N_ ("Call %s less often, or try a faster library"),
    .why = N_ ("It is the library that takes longest.") },
  { "largest-change", N_ ("Find out what changed in %s") },
  { "largest-gain", N_ ("Keep what made %s faster"), N_ ("Keep the gain, and look at what is left") },
  { "largest-change", N_ ("Look into the change that many functions share"),
    N_ ("Start with the change that many functions share") },
  { "no-change", N_ ("Record more repeats if a smaller change would matter"), N_ ("No change calls for action") },
  { "moved", N_ ("Allow for cost that only moved"), N_ ("Allow for cost that only moved"), .flags = PFO_STEP_MINOR },
  { "step", N_ ("Review what changed in %s at that step") },
  { "vectorisation", N_ ("See why %s is vectorised differently") },
  { "overhead", N_ ("Communicate less, or balance the ranks"), N_ ("Start with the time in MPI"),
    .topic = PFO_CATEGORY_MPI },
  { "overhead", N_ ("Give the threads larger and more even pieces of work"), N_ ("Start with the time in OpenMP"),
    .topic = PFO_CATEGORY_OPENMP },
  { "overhead", N_ ("Let the threads wait less for each other"), N_ ("Start with the locks"),
    .topic = PFO_CATEGORY_THREADS },
  { "overhead", N_ ("Allocate memory less often"), N_ ("Start with memory allocation"), .topic = PFO_CATEGORY_MEMORY },
  { "overhead", N_ ("Find out what enters the kernel so often"), N_ ("Start with the time in the kernel"),
    .topic = PFO_CATEGORY_KERNEL },
  { "overhead", N_ ("Read and write less, or in larger pieces"), N_ ("Start with input and output"),
    .topic = PFO_CATEGORY_IO },
  { "scaling", N_ ("Find out why %s does not scale") },
  { "imbalance", N_ ("Spread the work of %s more evenly") },
  { "loop", N_ ("Tune the loop in %s") },
  { "theme", N_ ("Treat related functions as one cost"), N_ ("Start with the work that many functions share") },
  { "own-code", N_ ("Judge the builds by the program’s own code"),
    N_ ("Only the program’s own code can tell these builds apart"),
    N_ ("Most of the time lies in a library, which a new build of the program does not change.") },
  { "lost-efficiency", N_ ("Win back the largest loss of efficiency"), N_ ("Start where most efficiency is lost"),
    N_ ("Of load balance, waiting and extra computation, it has the most to give.") },
  { "serial-code", N_ ("Run more of the serial code in parallel"), N_ ("Start with the serial code") },
  { "uneven-threads", N_ ("Spread the work more evenly over the threads"), N_ ("Start with the load balance") },
  { "waiting", N_ ("Find out what the program waits for"), N_ ("Start with the time spent waiting") },
  { "no-target", N_ ("Build for this processor"), N_ ("Start with the compile options") },
  { "unoptimised", N_ ("Build with optimisation"), DOUBTED (N_ ("An optimised build has other hot spots.")) },
  { "short-run", N_ ("Measure a longer run"), DOUBTED (N_ ("Starting up then counts for less.")) },
  { "outlier", N_ ("Look into the repeat that stands out"),
    DOUBTED (N_ ("One disturbed repeat can hide a real change.")) },
  { "harness", N_ ("Measure without the benchmark’s harness"),
    DOUBTED (N_ ("Its own work hides that of the code under test.")) },
  { "migration", N_ ("Pin the threads to their processors"),
    DOUBTED (N_ ("A thread that moves leaves its caches behind.")) },
  { "failed", N_ ("Mend the program that failed"), DOUBTED (N_ ("It may have stopped before its work was done.")) },
  { "doubtful-name", N_ ("Install debug symbols to see what %s really is"),
    DOUBTED (N_ ("A stripped library names only the functions that it exports.")) },
  { "unresolved", N_ ("Build with -g, or install debug symbols"),
    CHECKED (N_ ("The raw addresses then add up to functions with names.")) },
  { "unlisted", N_ ("Save the whole report, with no limit on the share"),
    CHECKED (N_ ("Many small functions can add up to a large cost.")) },
  { "lost-samples", N_ ("Record with a larger buffer or a lower frequency"),
    CHECKED (N_ ("perf drops the samples that it cannot write in time.")) },
  { "few-samples", N_ ("Record for longer, or at a higher frequency"),
    CHECKED (N_ ("Four times the samples halve the error of a share.")) },
  { "broken-stacks", N_ ("Record whole stacks"), .flags = PFO_STEP_MEASURES | PFO_STEP_MINOR },
};

const PfoDeckStep *
pfo_deck_step_find (const char *rule, const char *topic, gboolean has_subject)
{
  for (const PfoDeckStep *step = steps; step < steps + G_N_ELEMENTS (steps); step++)
    if (g_str_equal (step->rule, rule) && (step->topic == NULL || g_strcmp0 (step->topic, topic) == 0)
        && (has_subject || strstr (step->words, "%s") == NULL))
      return step;
  return NULL;
}
