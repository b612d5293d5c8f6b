#pragma once

#include "study/pfo-study.h"

/* A copy for sharing: paths keep only their last part, and host names are gone, from runs, warnings and all that the
 * user added. */
PfoStudy *pfo_study_anonymise (const PfoStudy *study, const PfoJob *job, GError **error);
