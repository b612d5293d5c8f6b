/* What the prose of a paste calls its reports: "Before:", "### After", "With the patch:". Labels name the runs, and
 * tell which report a `perf stat` belongs to. */
#pragma once

#include "import/pfo-scan.h"
#include "model/pfo-report.h"

typedef enum
{
  PFO_LABEL_NONE,
  PFO_LABEL_TITLE,   /* "Hot functions:", "## gcc" */
  PFO_LABEL_VERSION, /* it speaks of before and after, so the rows below it are of another report */
} PfoLabelKind;

/* `name` may be NULL. It is absent where the label is a long sentence. */
PfoLabelKind pfo_label_parse (const char *line, PfoSpan *name);

/* Whether the line begins with the titles of two versions' columns: "Before  After", "# old  new". */
gboolean pfo_label_heads_two_versions (const char *line);

typedef struct PfoLabels PfoLabels;

PfoLabels *pfo_labels_new (void);
void pfo_labels_free (PfoLabels *labels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoLabels, pfo_labels_free)

/* The labels that stand at one place of the text. Each is NULL or lasts as long as the PfoLabels. */
typedef struct
{
  const char *version;
  const char *latest; /* of either kind */
} PfoLabelPlace;

/* Takes each line of the text. Here and below, `labels` may be NULL. */
void pfo_labels_watch (PfoLabels *labels, const char *line);
PfoLabelPlace pfo_labels_get_place (const PfoLabels *labels);

/* Tells where a run's figures begin. The first call for a run counts. */
void pfo_labels_place_run (PfoLabels *labels, const PfoRun *run, PfoLabelPlace place);

/* Gives the counters of each `perf stat` to the report beside it, and names the runs that have no name. */
void pfo_labels_apply (PfoLabels *labels, PfoReport *report);
