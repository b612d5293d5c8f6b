#pragma once

#include "study/pfo-study.h"

/* A copy for sharing: paths keep only their last part, and host names are gone, from runs, names and warnings alike. */
PfoStudy *pfo_study_anonymise (const PfoStudy *study, const PfoJob *job, GError **error);
