/* The source of the selection or of a link. Where the file is not found, or several fit, it asks. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_SOURCE_PANE (pfo_source_pane_get_type ())
G_DECLARE_FINAL_TYPE (PfoSourcePane, pfo_source_pane, PFO, SOURCE_PANE, AdwBin)

GtkWidget *pfo_source_pane_new (PfoSession *session);

/* Shows that range until the selection changes. `run` is a place in the study, or -1. */
void pfo_source_pane_open (PfoSourcePane *self, const char *file, guint line, guint last_line, int run);
