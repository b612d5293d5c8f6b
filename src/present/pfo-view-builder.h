/* What a view's own function is given. */
#pragma once

#include "analysis/match/pfo-matching.h"
#include "present/pfo-view.h"

struct PfoViewBuilder
{
  PfoContext *context; /* may be NULL */
  const PfoStudy *study;
  const PfoRequest *request;
  const PfoJob *job;
  const PfoFilter *filter;
  const PfoScope *scope;       /* its runs run parallel to the table's runs */
  const PfoMatching *matching; /* the table's */
  PfoView *view;               /* has its title and caption; the function may replace them */
  PfoTable *table;             /* the view's, with its runs and no rows */
};

void pfo_view_set_title (PfoView *view, const char *format, ...) G_GNUC_PRINTF (2, 3);
void pfo_view_set_headline (PfoView *view, const char *format, ...) G_GNUC_PRINTF (2, 3);
void pfo_view_add_note (PfoView *view, const char *format, ...) G_GNUC_PRINTF (2, 3);
void pfo_view_add_warning (PfoView *view, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Rewrites the caption to name another basis than the runs' own, or none if it is NULL. */
void pfo_view_set_basis (PfoViewBuilder *builder, const char *basis);
/* `beside_shares` says that the figures are shares, whatever the changes are in. */
void pfo_view_set_basis_of_changes (PfoViewBuilder *builder, PfoBasis basis, gboolean beside_shares);

/* For what must go wherever the view goes: slides and pictures have its caption, but not its notes. */
void pfo_view_extend_caption (PfoView *view, const char *remark);
/* The request's basis where the runs have it, else the best that they have. */
PfoBasis pfo_view_choose_basis (const PfoViewBuilder *builder);

/* "CPU time", "event counts", "shares of each run". */
const char *pfo_basis_describe (PfoBasis basis, PfoClock clock);
const char *pfo_clock_describe (PfoClock clock);

/* Sets a member of a run's or table's JSON object; to null where the figure is absent. */
void pfo_json_set_figure (JsonObject *object, const char *member, double figure);

/* The table run that `request->run` names, else `fallback`. */
guint pfo_view_get_chosen_run (const PfoViewBuilder *builder, guint fallback);

/* By group: whether it is the request's selection, or else has the name of its `function`. Free with g_free(). */
guint8 *pfo_view_mark_subject (const PfoViewBuilder *builder, guint32 *first, GError **error);
/* Says that no run has the request's function or, where it names none, gives `prompt`. */
void pfo_view_refuse_subject (const PfoViewBuilder *builder, const char *prompt, GError **error);
