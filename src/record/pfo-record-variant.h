/* One program with one thread count: what becomes a run of the study. */
#pragma once

#include "record/pfo-record-commit.h"
#include "record/pfo-record.h"

typedef struct
{
  char *name;
  GStrv arguments; /* NULL for a running process */
  GStrv settings;  /* what it adds to the environment */
  guint threads;   /* 0 outside a sweep */
  char *folder;    /* absolute */
  PfoCommit commit;
  const PfoStudyRun *earlier; /* the run of the plan's study that it continues, or NULL */
  GPtrArray *repeats;         /* frozen PfoRun */
} PfoVariant;

/* An array of PfoVariant, numbered as the schedule has them. Fails where the plan's study lacks one of them. */
GArray *pfo_variants_new (const PfoRecordPlan *plan, GError **error);

/* Says in an unfrozen run what was run. */
void pfo_variant_describe (const PfoVariant *variant, PfoRun *run);

/* Fails where `run` is of another build than the repeats that it is to join. */
gboolean pfo_variant_check_build (const PfoVariant *variant, const PfoRun *run, GError **error);
