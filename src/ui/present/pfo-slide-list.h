/* Pinning slides, and the window that lists them. */
#pragma once

#include "ui/pfo-session.h"

/* Pins the view in front with the runs, baseline and event that it has now. An empty title is the view's. */
void pfo_slides_pin (PfoSession *session, const char *title, const char *note);

/* Asks for the title and the note first. */
void pfo_slides_ask_to_pin (GtkWindow *parent, PfoSession *session);

GtkWindow *pfo_slide_list_new (GtkWindow *parent, PfoSession *session);
