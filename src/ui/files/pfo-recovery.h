/* Keeps a copy of unsaved work, and offers it back after a crash. */
#pragma once

#include "ui/pfo-pane.h"

typedef struct PfoRecovery PfoRecovery;

/* Starts to follow `session`. Freeing removes the copy, so do it when the window closes in good order. */
PfoRecovery *pfo_recovery_new (PfoSession *session);
void pfo_recovery_free (PfoRecovery *self);

/* Asks about what a process that no longer runs has left, if anything. Call it for the first window. What is restored
 * keeps its old copy until the new one is written. */
void pfo_recovery_offer (PfoRecovery *self, GtkWindow *parent);
