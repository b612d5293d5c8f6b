/* The tabs of a page, and a control for each option of the view in front that its descriptor gives a label. Its
 * read-only property "view" is the tab in front. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_VIEW_BAR (pfo_view_bar_get_type ())
G_DECLARE_FINAL_TYPE (PfoViewBar, pfo_view_bar, PFO, VIEW_BAR, PfoPane)

GtkWidget *pfo_view_bar_new (PfoSession *session, const PfoViewType *page);

/* The tab in front; while another page is, the one that was last. */
const PfoViewType *pfo_view_bar_get_view (PfoViewBar *self);

/* Offers the choices that come with the data: runs and figures. */
void pfo_view_bar_show (PfoViewBar *self, const PfoView *view);
