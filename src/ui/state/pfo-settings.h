#pragma once

#include "study/pfo-study.h"

/* The application's settings, shared and never freed. They work uninstalled too. */
GSettings *pfo_settings_get (void);

/* Edit a key of type "as". Adding puts `item` first, and takes it from where it stood. */
void pfo_settings_add_to_list (const char *key, const char *item);
void pfo_settings_remove_from_list (const char *key, const char *item);

/* Tells a study where the recordings that are opened into it find their binaries. */
void pfo_settings_apply_symbol_search (PfoStudy *study);
