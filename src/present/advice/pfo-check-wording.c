#include "present/advice/pfo-check-wording.h"

#include <glib/gi18n.h>

#include "present/wording/pfo-format.h"

/* A verdict takes the check's figure; a complaint the run's name, and then that figure. */
static const struct
{
  const char *key, *label, *verdict, *complaint, *remedy;
} checks[] = {
  [PFO_CHECK_LENGTH] = { "check_length", N_ ("Long enough"), N_ ("no: %s"),
                         N_ ("%s lasts only %s, so starting up and warming caches may be much of what it measures."),
                         N_ ("Give the program a larger input, or repeat its work.") },
  [PFO_CHECK_OPTIMISATION] = { "check_optimisation", N_ ("Built with optimisation"), N_ ("no: %s of the time"),
                               N_ ("%s spends %s in code built without optimisation."),
                               N_ ("Build with -O2 before tuning.") },
  [PFO_CHECK_DEBUG_INFO] = { "check_debug_info", N_ ("Built with source lines"), N_ ("no: %s of the time"),
                             N_ ("%s spends %s in own code that has no source lines."),
                             N_ ("Build with -g, which does not slow the program down.") },
  [PFO_CHECK_TARGET] = { "check_target", N_ ("Built for the processor"), N_ ("no: %s of the time"),
                         N_ ("%s spends %s in code built without -march, which cannot use AVX or fused multiply-add."),
                         N_ ("Build with -march=native, or -march=x86-64-v3 for any processor with AVX2.") },
  [PFO_CHECK_AFFINITY] = { "check_affinity", N_ ("Threads stay on their CPUs"), N_ ("no: only %s of the time"),
                           N_ ("The threads of %s move between CPUs, and each spends only %s of its time on one."),
                           N_ ("Pin the threads, with OMP_PROC_BIND=close OMP_PLACES=cores or the MPI launcher’s "
                               "binding.") },
};

static const char *const reported_labels[][2] = {
  { "lvl0_profiled_modules", N_ ("Time lies in analysed modules") },
  { "lvl0_is_fastmath", N_ ("Floating-point options") },
  { "lvl0_perf_event_paranoid", N_ ("Access to counters") },
  { "lvl0_lstopo", N_ ("Topology known") },
  { "lvl1_loops_coverage", N_ ("Enough time in loops") },
  { "lvl1_innermost_loops_coverage", N_ ("Enough time in innermost loops") },
  { "lvl1_is_flat_profile", N_ ("Some loop stands out") },
  { "lvl1_is_more_innermost_than_other", N_ ("Innermost loops outweigh outer ones") },
  { "lvl1_activity_ratio", N_ ("Processors are busy") },
  { "lvl1_active_threads", N_ ("Threads are busy") },
  { "lvl1_blas1", N_ ("Little time in BLAS 1") },
  { "lvl1_blas2", N_ ("Little time in BLAS 2") },
  { "lvl1_libm_usage", N_ ("Little time in libm") },
};

const char *
pfo_check_get_key (PfoCheckKind kind)
{
  return checks[kind].key;
}

const char *
pfo_check_get_label (PfoCheckKind kind)
{
  return _ (checks[kind].label);
}

/* A report may know better what fails than its functions' options tell. */
static gboolean
has_telling_figure (PfoCheckKind kind, const PfoCheck *check)
{
  return check->reported == NULL || (check->figure > 0 && (kind == PFO_CHECK_LENGTH || kind == PFO_CHECK_AFFINITY));
}

static PfoFigure
format_figure (PfoCheckKind kind, const PfoCheck *check)
{
  return pfo_format_brief (check->figure, kind == PFO_CHECK_LENGTH ? PFO_UNIT_SECONDS : PFO_UNIT_PERCENT);
}

char *
pfo_check_dup_verdict (PfoCheckKind kind, const PfoCheck *check)
{
  return has_telling_figure (kind, check) ? g_strdup_printf (_ (checks[kind].verdict), format_figure (kind, check).text)
                                          : g_strdup (_ ("no"));
}

char *
pfo_check_dup_complaint (PfoCheckKind kind, const PfoCheck *check, const char *run)
{
  if (check->reported != NULL)
    /* Translators: a run, then a sentence in English from the report. */
    return g_strdup_printf (_ ("ONE View says of %s: “%s”."), run, check->reported->text);
  return g_strdup_printf (_ (checks[kind].complaint), run, format_figure (kind, check).text);
}

const char *
pfo_check_get_remedy (PfoCheckKind kind, const PfoCheck *check)
{
  /* The report knows which compiler's flag to name. */
  if (kind == PFO_CHECK_TARGET && check->reported != NULL && check->reported->remedy != NULL)
    return check->reported->remedy;
  return _ (checks[kind].remedy);
}

const char *
pfo_reported_check_get_label (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (reported_labels); i++)
    if (g_str_equal (name, reported_labels[i][0]))
      return _ (reported_labels[i][1]);
  return name;
}
