/* The strip that names inputs that failed, and the warnings of those that opened. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_BANNER (pfo_banner_get_type ())
G_DECLARE_FINAL_TYPE (PfoBanner, pfo_banner, PFO, BANNER, PfoPane)

/* All messages in a dialog, dismissed warnings too. */
void pfo_banner_show_all (GtkWidget *owner, PfoDocument *document);
