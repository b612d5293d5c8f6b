#pragma once

#include "study/pfo-study.h"

/* A copy that needs nothing from this machine: recordings have all their details, and, `with_sources`, each run has the
 * source of its hot functions. Without, it has no source at all. */
PfoStudy *pfo_study_complete (const PfoStudy *study, gboolean with_sources, const PfoJob *job, GError **error);
