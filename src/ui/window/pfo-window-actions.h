#pragma once

#include "ui/window/pfo-window.h"

/* Adds the "win." actions that work on the session, and keeps them enabled as far as they apply. */
void pfo_window_add_actions (PfoWindow *window);
