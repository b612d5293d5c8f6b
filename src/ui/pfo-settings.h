#pragma once

#include <gio/gio.h>

/* The application's settings, shared and never freed. They work uninstalled too. */
GSettings *pfo_settings_get (void);
