/* From a command line to a study and a request: the options that tables and exports share. */
#pragma once

#include "present/pfo-view-type.h"
#include "study/pfo-study.h"

typedef struct
{
  PfoStudy *study;
  PfoRequest *request;
  gboolean match_given;
  int top; /* -1 where not given */
  GStrv inputs;
  GStrv left_out;
  GStrv revisions;
  char *workers;
  PfoFilter *filter;
  GPtrArray *joins;        /* "OLD=NEW" */
  GPtrArray *view_options; /* each name, then its value */
  gboolean takes_any_view;
} PfoQuery;

/* Reads the options. `view` picks those that apply; NULL takes them all. `own` are the command's own. */
gboolean pfo_query_parse (PfoQuery *query, GStrv *arguments, const PfoViewType *view, const char *summary,
                          const GOptionEntry *own, GError **error);

/* Sets the request's view, which may be NULL, and the options that go with it. */
gboolean pfo_query_set_view (PfoQuery *query, const char *name, GError **error);

/* Opens the inputs into the study. */
gboolean pfo_query_open (PfoQuery *query, GError **error);

void pfo_query_clear (PfoQuery *query);

/* The place of `word` among `choices`, which are written "a|b|c"; -1 with an error where it is none of them. */
int pfo_cli_choose (const char *option, const char *word, const char *choices, GError **error);
/* The same for the name of a run; PFO_NONE with an error. */
guint pfo_cli_choose_run (const PfoStudy *study, const char *option, const char *name, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoQuery, pfo_query_clear)
