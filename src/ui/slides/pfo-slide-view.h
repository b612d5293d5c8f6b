/* One slide at 16:9, live under the pointer.
 *
 *   "activated" (const char *key)    a click on something that stands for a row, other than a flame graph's frame
 */
#pragma once

#include <adwaita.h>

#include "chart/pfo-slide.h"

#define PFO_TYPE_SLIDE_VIEW (pfo_slide_view_get_type ())
G_DECLARE_FINAL_TYPE (PfoSlideView, pfo_slide_view, PFO, SLIDE_VIEW, GtkWidget)

/* Borrows `slide`; NULL shows black. */
void pfo_slide_view_set_slide (PfoSlideView *self, const PfoDeckSlide *slide, const char *page);

/* The geometry at the widget's present size, or NULL. Holds until the widget changes. */
const PfoScene *pfo_slide_view_get_scene (PfoSlideView *self);

/* Does what a click on that region of the scene does. */
void pfo_slide_view_activate (PfoSlideView *self, const PfoRegion *region);

/* The keyboard's way to the same: moves a mark over the regions, and activates the marked one if there is one. */
void pfo_slide_view_move_mark (PfoSlideView *self, int step);
gboolean pfo_slide_view_activate_mark (PfoSlideView *self);

/* Takes back the mark, or else a zoom that was made here. Returns FALSE where there was neither. */
gboolean pfo_slide_view_go_back (PfoSlideView *self);
