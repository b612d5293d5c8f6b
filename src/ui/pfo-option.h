/* Controls that stand for one member of a view's request: they set it in the session, and follow it. */
#pragma once

#include "ui/pfo-session.h"

#define PFO_OPTION(member) G_STRUCT_OFFSET (PfoRequest, member)

/* For an enumeration; `labels`, ended by NULL, are in the order of its values. A NULL `view` is the one in front. */
GtkWidget *pfo_option_new_enum (PfoSession *session, const char *view, gsize member, const char *name,
                                const char *const *labels);

GtkWidget *pfo_option_new_flag (PfoSession *session, const char *view, gsize member, const char *label);

/* For a string, whose choices come with the data. It hides while it has fewer than two. */
GtkWidget *pfo_option_new_text (PfoSession *session, const char *view, gsize member, const char *name);

/* Parallel lists, ended by NULL. `fallback` is the value that an unset member stands for. */
void pfo_option_set_choices (GtkWidget *widget, const char *const *values, const char *const *labels,
                             const char *fallback);

/* Offers the runs of `view`, which may be NULL; an unset member stands for the one that its main chart draws. */
void pfo_option_set_runs (GtkWidget *option, const PfoView *view);
