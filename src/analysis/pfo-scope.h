/* The runs that one view is about, with details resolved, filters applied and the event chosen. It owns what it needs
 * of the study. */
#pragma once

#include "analysis/filter/pfo-filter.h"
#include "analysis/pfo-context.h"
#include "source/pfo-sources.h"
#include "study/pfo-study.h"

/* Reports print shares to this part of the run. */
#define PFO_PRINTED_STEP 1e-4

typedef struct
{
  PfoRun *data;
  const PfoProfile *profile; /* never NULL: a run of counters alone has an empty one */
  guint run;
} PfoScopeRepeat;

/* Figures are means over the repeats, and NAN unless every repeat has them. */
typedef struct
{
  char *name;
  char *revision; /* as in PfoStudyRun */
  guint index;    /* in the study */
  guint colour;
  guint workers;
  guint first_repeat; /* its repeats lie together in the scope's repeats */
  guint n_repeats;
  const char *event;
  PfoClock clock;
  double seconds, elapsed, event_count, n_samples, lost, listed;
  double threshold; /* the highest of the repeats' */
} PfoScopeRun;

typedef struct
{
  PfoScopeRun *runs;
  guint n_runs;
  PfoScopeRepeat *repeats;
  guint n_repeats;
  guint baseline;      /* an index into `runs` */
  GPtrArray *warnings; /* char * */
  double time_step;    /* the finest difference in seconds that any run can tell; 0 where that is unknown */
  PfoSources *sources; /* see lines/pfo-line-sources.h */
  gboolean by_source;  /* matching is to show a function apart where any run has it as a symbol */
  PfoProfile *no_profile;
} PfoScope;

typedef enum
{
  PFO_SCOPE_AS_READ,
  PFO_SCOPE_SOURCES, /* PFO_DETAIL_SOURCE */
  PFO_SCOPE_STACKS,  /* the same, but without a filter inlining takes only PFO_DETAIL_INLINED */
  PFO_SCOPE_FULL,    /* PFO_DETAIL_FULL */
} PfoScopeDetail;

typedef struct
{
  const char *const *names; /* NULL: the runs that are not hidden */
  const char *baseline;     /* NULL: the study's */
  const char *event;        /* NULL: the study's */
  const PfoFilter *filter;
  PfoInline inlined; /* where the filter does not say */
  PfoScopeDetail detail;
  gboolean by_workers; /* order the runs by their worker counts, and make the first the baseline */
  gboolean by_source;  /* several runs will be matched by their source, which takes PFO_SCOPE_FULL */
} PfoScopeOptions;

PfoScope *pfo_scope_new (PfoContext *context, const PfoStudy *study, const PfoScopeOptions *options, const PfoJob *job,
                         GError **error);
/* The same runs, with a PfoRun derived from each repeat in its place. */
PfoScope *pfo_scope_new_with_repeats (const PfoScope *scope, const GPtrArray *repeats);
PfoScope *pfo_scope_ref (const PfoScope *scope);
void pfo_scope_unref (PfoScope *scope);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoScope, pfo_scope_unref)

/* The first repeat of a run. */
#define pfo_scope_first_repeat(scope, run) (&(scope)->repeats[(scope)->runs[run].first_repeat])

/* Returns PFO_NONE where there is no such run. */
guint pfo_scope_find_run (const PfoScope *scope, const char *name);

/* Whether every run has a wall time. */
gboolean pfo_scope_has_elapsed (const PfoScope *scope);

/* A run's PfoCounter, each the mean over the repeats that have it. */
GArray *pfo_scope_mean_counters (const PfoScope *scope, guint run);

/* Names a few runs and counts the rest: "a, b, c and 9 more runs". `names` holds strings. */
char *pfo_run_names_join (const GPtrArray *names);

/* Whether two names mean one event, whatever their modifiers: "cycles:Pu" and "cpu/cycles/". */
gboolean pfo_events_are_alike (const char *a, const char *b);
