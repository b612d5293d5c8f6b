/* The full-screen window of a presentation. It has the actions slide.next, slide.previous, slide.first, slide.last,
 * slide.blank, slide.back, slide.speaker, which opens or closes the presenter's view, and slide.swap. */
#pragma once

#include "ui/pfo-pane.h"
#include "ui/slides/pfo-slide-view.h"

#define PFO_TYPE_PRESENTER (pfo_presenter_get_type ())
G_DECLARE_FINAL_TYPE (PfoPresenter, pfo_presenter, PFO, PRESENTER, GtkWindow)

/* Builds the deck off the main thread, then presents it over `parent`. With a second screen the slides go there, and
 * the presenter's view opens on the first. */
void pfo_presenter_start (GtkWindow *parent, PfoSession *session);

PfoSlideView *pfo_presenter_get_slide_view (PfoPresenter *self);

/* The slide that shows, which may be one that a click led to. */
const PfoDeckSlide *pfo_presenter_get_slide (PfoPresenter *self);
