/* How we got there: the flame graph and the call trees. */
#pragma once

#include "ui/pfo-session.h"

#include <adwaita.h>

#define PFO_TYPE_CALLS_PAGE (pfo_calls_page_get_type ())
G_DECLARE_FINAL_TYPE (PfoCallsPage, pfo_calls_page, PFO, CALLS_PAGE, AdwBin)

GtkWidget *pfo_calls_page_new (PfoSession *session);
