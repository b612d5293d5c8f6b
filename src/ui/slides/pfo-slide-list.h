/* Pinning slides, and the window that lists them. */
#pragma once

#include "ui/pfo-pane.h"

/* Asks for a title and a note, then pins the view in front with the runs, baseline and event that it has now. */
void pfo_slides_ask_to_pin (GtkWindow *parent, PfoSession *session);

GtkWindow *pfo_slide_list_new (GtkWindow *parent, PfoSession *session);
