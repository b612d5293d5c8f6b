/* Under an MPI launcher each rank records a study of its own. Opened together, they are one run. */
#pragma once

#include "study/pfo-study.h"

typedef struct
{
  int rank;
  int size;
  char job[16]; /* the same in all ranks of a job; may be empty */
} PfoRank;

/* Whether `environment` is that of a rank under mpirun, mpiexec or srun. */
gboolean pfo_rank_from_environment (PfoRank *rank, const char *const *environment);

/* The small form of a rank's recording, in a study of its own. `name` names the whole job's run. */
PfoStudy *pfo_study_new_for_rank (const PfoRun *recorded, const PfoRank *rank, const char *name, GError **error);

/* Replaces the ranks of each job by one run, and warns where some are missing. A lone rank stays as it is. */
gboolean pfo_study_merge_ranks (PfoStudy *study, const PfoJob *job, GError **error);
