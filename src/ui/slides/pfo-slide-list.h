/* The window that lists the deck's slides, to move, edit, drop and bring them back. */
#pragma once

#include "ui/pfo-pane.h"

GtkWindow *pfo_slide_list_new (GtkWindow *parent, PfoSession *session);
