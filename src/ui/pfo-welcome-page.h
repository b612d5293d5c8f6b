/* The empty window: ways to start, recent files and the bundled examples. */
#pragma once

#include "ui/pfo-session.h"

#include <adwaita.h>

#define PFO_TYPE_WELCOME_PAGE (pfo_welcome_page_get_type ())
G_DECLARE_FINAL_TYPE (PfoWelcomePage, pfo_welcome_page, PFO, WELCOME_PAGE, AdwBin)

GtkWidget *pfo_welcome_page_new (PfoSession *session);
