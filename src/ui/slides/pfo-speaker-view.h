/* The presenter's own window: the slide, the next one, notes and a clock. Its buttons activate the "slide" actions of
 * the presentation, which the caller gives it. */
#pragma once

#include "ui/slides/pfo-slide-view.h"

#define PFO_TYPE_SPEAKER_VIEW (pfo_speaker_view_get_type ())
G_DECLARE_FINAL_TYPE (PfoSpeakerView, pfo_speaker_view, PFO, SPEAKER_VIEW, AdwWindow)

/* The clock reads `timer`, and its button restarts it. The timer must outlive the window. */
PfoSpeakerView *pfo_speaker_view_new (GTimer *timer);

/* Borrows the slides. `next` is NULL after the last; `slide` is NULL only to let go of both. */
void pfo_speaker_view_show (PfoSpeakerView *self, const PfoDeckSlide *slide, const PfoDeckSlide *next, const char *page,
                            gboolean is_blank);
