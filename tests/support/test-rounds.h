/* Recording until a change is clear, with rounds that are simulated or replayed. */
#pragma once

#include "analysis/compare/pfo-gate.h"
#include "support/test-views.h"

/* Gives the two unfrozen runs of one round, the baseline's first. */
typedef void (*TestRoundFunc) (PfoRun *runs[2], GRand *random, gconstpointer data);

/* The data of test_simulate_round(). Each is a deviation or a chance, as a fraction. */
typedef struct
{
  double whole;    /* of a run's speed */
  double function; /* of each function beyond that */
  double waiting;  /* of the wall time beyond the CPU time */
  double spikes;   /* that a run takes half as long again */
  double slowdown; /* of the function "hot", two fifths of a second, in the second run */
} TestMachine;

void test_simulate_round (PfoRun *runs[2], GRand *random, gconstpointer machine);

/* One run of the same ten functions. */
PfoRun *test_simulate_run (const TestMachine *machine, double slowdown, GRand *random);

typedef struct
{
  PfoGate gate;
  guint n_rounds;
  gboolean blames_hot; /* "hot" is slower beyond noise */
} TestOutcome;

/* Adds rounds to runs called "old" and "new", and stops where the recorder would. `study` may be NULL. */
TestOutcome test_record_until (PfoStudy *study, double until, guint max_rounds, TestRoundFunc take_round, GRand *random,
                               gconstpointer data);
