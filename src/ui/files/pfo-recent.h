/* The files and folders opened or saved last, kept in the settings key "recent-files". */
#pragma once

#include <gio/gio.h>

void pfo_recent_add (const char *path);
void pfo_recent_clear (void);

/* Newest first, without those that no longer exist. */
GStrv pfo_recent_list (void);

/* Keeps the newest of them in `menu`, as items for "win.open-recent". */
void pfo_recent_fill_menu (GMenu *menu);
