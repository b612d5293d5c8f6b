#pragma once

#include <adwaita.h>

#include "ui/pfo-session.h"

/* Adds win.present, win.pin, win.slides, win.export and win.copy-chart. */
void pfo_share_add_actions (GtkApplicationWindow *window, PfoSession *session);
