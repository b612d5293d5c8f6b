/* The windows of the main menu. Each call presents a new one over `parent`, and returns it. */
#pragma once

#include <adwaita.h>

GtkWindow *pfo_preferences_present (GtkWindow *parent);
GtkWindow *pfo_shortcuts_present (GtkWindow *parent);
GtkWindow *pfo_about_present (GtkWindow *parent);
