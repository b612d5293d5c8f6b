/* Shows and hides the details pane, as the end child of a GtkPaned. Until the user decides through its property
 * "shown", the pane opens where a function is selected and there is room. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_DETAILS_DOCK (pfo_details_dock_get_type ())
G_DECLARE_FINAL_TYPE (PfoDetailsDock, pfo_details_dock, PFO, DETAILS_DOCK, PfoPane)

/* Puts the pane beside the page, or under it. */
void pfo_details_dock_set_beside (PfoDetailsDock *self, gboolean is_beside);

/* Stores its size in the settings. */
void pfo_details_dock_remember (PfoDetailsDock *self);
