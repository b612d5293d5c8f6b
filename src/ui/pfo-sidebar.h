/* The runs of the study, with all that can be done to them, and the choice of event. */
#pragma once

#include "ui/pfo-session.h"

#define PFO_TYPE_SIDEBAR (pfo_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (PfoSidebar, pfo_sidebar, PFO, SIDEBAR, AdwBin)

GtkWidget *pfo_sidebar_new (PfoSession *session);
