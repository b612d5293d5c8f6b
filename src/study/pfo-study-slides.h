/* Keeps pinned slides in step with the runs that they name. */
#pragma once

#include "study/pfo-study.h"

void pfo_study_rename_in_slides (PfoStudy *study, const char *old_name, const char *new_name);
