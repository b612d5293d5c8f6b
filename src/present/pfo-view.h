#pragma once

#include "analysis/compare/pfo-gate.h"
#include "analysis/pfo-context.h"
#include "present/pfo-view-type.h"
#include "present/table/pfo-table.h"
#include "study/pfo-study.h"

/* What one page, slide or command shows. It keeps its runs alive, and does not point into the study. */
typedef struct
{
  const PfoViewType *type;
  PfoRequest *request; /* a copy */
  char *title;         /* "Functions" */
  char *headline;      /* the result in a sentence; may be NULL */
  char *explanation;   /* a few sentences that stand under the headline; may be NULL */
  PfoGate *gate;       /* the verdict that the headline begins with; or NULL */
  char *caption;       /* names the runs, the event and the basis */
  GPtrArray *notes;    /* char *: how to read the view, and how to get more from it */
  GPtrArray *warnings; /* char *: what the analysis doubts; those of the import are in `import_warnings` */
  GPtrArray *import_warnings;
  PfoTable *table;
  GPtrArray *charts; /* PfoChartSpec *, the main one first */
  GPtrArray *links;  /* findings: by row, the PfoRequest * that shows the evidence; else empty */
  gint ref_count;
} PfoView;

/* Fails with PFO_ERROR_NO_DATA where the runs cannot fill the view, and PFO_ERROR_USAGE where the request does not fit
 * them; both messages are for the user. With a NULL `context`, the view shares nothing with others. */
PfoView *pfo_view_build (PfoContext *context, const PfoStudy *study, const PfoRequest *request, const PfoJob *job,
                         GError **error);

PfoView *pfo_view_ref (PfoView *view);
void pfo_view_unref (PfoView *view);

/* Returns FALSE, and leaves the caller its reference, where that is the only one. */
gboolean pfo_view_unref_unless_last (PfoView *view);

/* All rows, unfolded, under the request's search and sort; no more than `top` of them, unless that is 0. */
GArray *pfo_view_arrange (const PfoView *view, guint top);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoView, pfo_view_unref)
