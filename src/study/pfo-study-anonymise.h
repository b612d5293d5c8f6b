#pragma once

#include "study/pfo-study.h"

/* A copy for sharing: paths keep only their last part, and host names are gone, from runs, warnings and all that the
 * user added. The subjects of commits go too, unless `keeps_subjects`. */
PfoStudy *pfo_study_anonymise (const PfoStudy *study, gboolean keeps_subjects, const PfoJob *job, GError **error);
