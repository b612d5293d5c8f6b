/* What one input holds. */
#pragma once

#include "model/pfo-run.h"

typedef struct
{
  GPtrArray *runs;     /* PfoRun */
  GPtrArray *warnings; /* sentences, without the input's name */
} PfoReport;

PfoReport *pfo_report_new (void);
void pfo_report_free (PfoReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoReport, pfo_report_free)

/* Adds an empty run, which the report owns. */
PfoRun *pfo_report_add_run (PfoReport *report, const char *format);

/* A warning that already stands is not repeated. */
void pfo_report_warn (PfoReport *report, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Freezes every run, and enforces the limit on their number. */
gboolean pfo_report_freeze (PfoReport *report, const PfoJob *job, GError **error);
