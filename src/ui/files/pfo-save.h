/* Saving a session as a .perfolio file. */
#pragma once

#include "ui/pfo-pane.h"

typedef enum
{
  PFO_SAVE_AS = 1 << 0,         /* ask for a path even where the session has one */
  PFO_SAVE_THEN_CLOSE = 1 << 1, /* close the window, once the file is written */
} PfoSaveMode;

void pfo_save (GtkWindow *window, PfoSession *session, PfoSaveMode mode);
void pfo_save_to (GtkWindow *window, PfoSession *session, const char *path, PfoSaveMode mode);

/* Asks whether to save or discard, and closes the window unless the user cancels. */
void pfo_save_ask_and_close (GtkWindow *window, PfoSession *session);
