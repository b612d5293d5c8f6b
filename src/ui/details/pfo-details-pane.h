/* The selected row across all runs: figures, note, source, callers and callees, machine code. */
#pragma once

#include "ui/pfo-session.h"

#include <adwaita.h>

#define PFO_TYPE_DETAILS_PANE (pfo_details_pane_get_type ())
G_DECLARE_FINAL_TYPE (PfoDetailsPane, pfo_details_pane, PFO, DETAILS_PANE, AdwBin)

GtkWidget *pfo_details_pane_new (PfoSession *session);
