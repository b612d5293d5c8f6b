/* Gives each distinct place of a recording its function. */
#pragma once

#include "import/perfdata/pfo-perf-modules.h"
#include "model/pfo-error.h"
#include "model/pfo-report.h"

/* Where a function of the run lies. */
typedef struct
{
  guint module;  /* among the PfoPerfModules */
  gint32 symbol; /* in that module's table; -1 for a raw address */
} PfoPerfOrigin;

/* Adds one frame to the run for each of `places`, with the functions and modules that they need, and warns of binaries
 * that could not be used. Wait for the modules first. Returns a PfoPerfOrigin for each function, or NULL once
 * cancelled. */
GArray *pfo_perf_names_resolve (PfoReport *report, PfoRun *run, PfoPerfModules *modules, const GArray *places,
                                const PfoJob *job, GError **error);
