/* The slides of a study: those that the user pinned or, without any, chosen from what the data allows. */
#pragma once

#include "present/charts/pfo-chart-spec.h"
#include "present/pfo-view.h"

typedef enum
{
  PFO_DECK_COVER,    /* the study's title, its result and its runs */
  PFO_DECK_FINDINGS, /* the rows of the view, as sentences */
  PFO_DECK_CHART,    /* over a table, where the slide has rows */
  PFO_DECK_TABLE,
  PFO_DECK_MESSAGE, /* a pinned view that the study can no longer fill; the headline says why */
} PfoDeckLayout;

typedef struct
{
  PfoDeckLayout layout;
  char *title;
  char *headline; /* may be NULL, as may the note */
  char *note;
  PfoView *view;             /* NULL only in a message */
  const PfoChartSpec *chart; /* of the view, where the layout shows one */
  GArray *rows;              /* of the view's table (guint32), in order, where the layout shows them */
  guint n_rows;              /* that there are to show, of which `rows` is a part */
} PfoDeckSlide;

/* An empty array of PfoDeckSlide. */
GPtrArray *pfo_deck_new (void);

/* Returns at least one PfoDeckSlide. `options` are those of pfo_auto_deck_build(); pinned slides keep their own. */
GPtrArray *pfo_deck_build (PfoContext *context, const PfoStudy *study, const PfoRequest *options, const PfoJob *job,
                           GError **error);

/* As many slides as it takes to show every chart of `view`, and the top of its table. */
void pfo_deck_add_view (GPtrArray *deck, PfoView *view);

/* One slide of any view, which it references. A NULL or empty `title` is the view's. */
PfoDeckSlide *pfo_deck_slide_new (PfoView *view, const char *title, const char *note);
PfoDeckSlide *pfo_deck_slide_new_message (const char *title, const char *message, const char *note);
void pfo_deck_slide_free (PfoDeckSlide *slide);

/* The view that lies behind a row of the slide: a finding's evidence, a module's functions, a function's figures.
 * NULL where there is none. */
PfoRequest *pfo_deck_slide_drill (const PfoDeckSlide *slide, const char *key);

/* All that the slide says in words, for screen readers. */
char *pfo_deck_slide_describe (const PfoDeckSlide *slide);

/* The user's title, or one made from the names of the runs. */
char *pfo_deck_dup_title (const PfoStudy *study);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoDeckSlide, pfo_deck_slide_free)
