/* The source files of a study's runs, on their way into a file and out of it. */
#pragma once

#include "source/pfo-sources.h"
#include "study/pfo-study.h"

/* With the study's source folders and chosen files. */
PfoSources *pfo_study_new_sources (const PfoStudy *study);

/* Says which git revision a run was built from. `setting` is "RUN=REVISION"; an empty revision takes that back. */
gboolean pfo_study_set_revision (PfoStudy *study, const char *setting, GError **error);

/* Adds to `packed`, an a{sv}, every repeat's source files, with each distinct text once. */
void pfo_study_pack_sources (const PfoStudy *study, GVariantBuilder *packed);

/* Gives them back to the repeats of a study that is not yet shared. */
void pfo_study_unpack_sources (PfoStudy *study, GVariant *packed);

/* The first release kept a repeat's texts beside it, as an a(say). */
void pfo_run_unpack_plain_sources (PfoRun *run, GVariant *texts);
