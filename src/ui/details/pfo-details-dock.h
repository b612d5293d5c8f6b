/* The place of the details pane, below the pages: when it shows, and how high. */
#pragma once

#include "ui/pfo-session.h"

#define PFO_TYPE_DETAILS_DOCK (pfo_details_dock_get_type ())
G_DECLARE_FINAL_TYPE (PfoDetailsDock, pfo_details_dock, PFO, DETAILS_DOCK, AdwBin)

/* It is to be the end child of a GtkPaned. Adds the boolean action "details" to `actions`. */
GtkWidget *pfo_details_dock_new (PfoSession *session, GActionMap *actions);
/* Keeps its height in the settings. */
void pfo_details_dock_remember (PfoDetailsDock *self);
