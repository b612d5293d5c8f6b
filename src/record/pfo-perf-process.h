/* One run of `perf record`. */
#pragma once

#include "record/pfo-record-input.h"
#include "record/pfo-record-variant.h"

typedef struct
{
  const PfoRecordPlan *plan;
  const PfoRecordWatch *watch;
  const PfoJob *job;
  const char *path;      /* the perf.data to write */
  PfoRecordInput *input; /* or NULL */
  gboolean is_old_perf;  /* set once perf has refused the options that only newer ones have */
} PfoPerfSession;

/* `wait_status` tells how the program ended, and is 0 where we ended it, with all that it started. A refusal by perf is
 * an error that gives the remedy. */
gboolean pfo_perf_record (PfoPerfSession *session, const PfoVariant *variant, int *wait_status, GError **error);

gboolean pfo_perf_check_installed (GError **error);

/* In a Flatpak, perf and the programs run outside the sandbox, where we cannot look for them. */
gboolean pfo_perf_runs_on_host (void);
