/* The slides of a study: a story that the data tells, what the user pinned, and an appendix of tables. */
#pragma once

#include "present/charts/pfo-chart-spec.h"
#include "present/pfo-view.h"

typedef enum
{
  PFO_DECK_COVER,     /* the study's title and its runs */
  PFO_DECK_SENTENCES, /* the rows of the view, under its chart where the slide has one */
  PFO_DECK_CHART,
  PFO_DECK_TABLE,
  PFO_DECK_MESSAGE, /* a pinned view that the study can no longer fill; the subtitle says why */
} PfoDeckLayout;

typedef struct
{
  PfoDeckLayout layout;
  char *topic; /* stands small above the title: "Where it comes from" */
  char *title; /* the conclusion, unless the user gave a title */
  char *conclusion;
  char *subtitle; /* may be NULL, as may the next two */
  char *note;     /* the user's, shown on the slide */
  char *script;   /* the user's, for the presenter alone */
  char *page;     /* "2 / 6", or "A1" in the appendix; NULL until the deck is numbered */

  char *id;     /* of a slide that the user did not pin: "result"; else NULL */
  guint stored; /* its place among the study's slides, or PFO_NONE */
  gboolean is_appendix;
  gboolean is_dropped;

  PfoView *view;             /* NULL only in a message */
  const PfoChartSpec *chart; /* of the view, where the layout shows one */
  GArray *rows;              /* of the view's table (guint32), in order, where the layout shows them */
  guint n_rows;              /* that there are to show, of which `rows` is a part */
} PfoDeckSlide;

/* What the user wrote. Each may be NULL or empty. */
typedef struct
{
  const char *title, *note, *script;
} PfoSlideWords;

#define pfo_deck_slide(deck, index) ((PfoDeckSlide *) g_ptr_array_index ((deck), (index)))

/* An empty array of PfoDeckSlide. */
GPtrArray *pfo_deck_new (void);

/* Returns at least one PfoDeckSlide. `options` may be NULL; they give the story its runs and filters, and pinned slides
 * keep their own. */
GPtrArray *pfo_deck_build (PfoContext *context, const PfoStudy *study, const PfoRequest *options, const PfoJob *job,
                           GError **error);
/* The same with the slides that the user dropped, for editing. */
GPtrArray *pfo_deck_build_whole (PfoContext *context, const PfoStudy *study, const PfoRequest *options,
                                 const PfoJob *job, GError **error);

/* Each edits a whole deck, and alike the study that it was built from. */
gboolean pfo_deck_can_move (const GPtrArray *deck, guint from, guint to);
void pfo_deck_move (GPtrArray *deck, PfoStudy *study, guint from, guint to);
/* A pinned slide goes for good. Any other is dropped, or brought back where it was. */
void pfo_deck_toggle (GPtrArray *deck, PfoStudy *study, guint index);
/* An empty title is the conclusion, which goes on following the data. */
void pfo_deck_set_words (GPtrArray *deck, PfoStudy *study, guint index, const PfoSlideWords *words);

/* Adds a slide of that request after the story, before the appendix. */
void pfo_deck_pin (PfoStudy *study, const PfoRequest *request, const PfoSlideWords *words);

/* As many slides as it takes to show every chart of `view`, and the top of its table. */
void pfo_deck_add_view (GPtrArray *deck, PfoView *view);

/* Each references `view`. The first shows what the view's request asks for. */
PfoDeckSlide *pfo_deck_slide_new (PfoView *view);
PfoDeckSlide *pfo_deck_slide_new_chart (PfoView *view, const PfoChartSpec *chart);
PfoDeckSlide *pfo_deck_slide_new_table (PfoView *view);
PfoDeckSlide *pfo_deck_slide_new_cover (PfoView *view, const PfoStudy *study);
PfoDeckSlide *pfo_deck_slide_new_message (const char *title, const char *message);
void pfo_deck_slide_free (PfoDeckSlide *slide);

/* The view that lies behind a row of the slide: a finding's evidence, what a module holds, a function's figures. NULL
 * where there is none. */
PfoRequest *pfo_deck_slide_drill (const PfoDeckSlide *slide, const char *key);

/* The conclusion of a pinned slide, where the user's title took its place; else NULL. It moves down a line. */
const char *pfo_deck_slide_get_displaced (const PfoDeckSlide *slide);

/* All that the slide says in words, for screen readers. */
char *pfo_deck_slide_describe (const PfoDeckSlide *slide);
/* For the presenter: the user's script, then what the view has to say that the slide leaves out. */
char *pfo_deck_slide_dup_notes (const PfoDeckSlide *slide);

/* The user's title, or one made from the names of the runs. */
char *pfo_deck_dup_title (const PfoStudy *study);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoDeckSlide, pfo_deck_slide_free)
