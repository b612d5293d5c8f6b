/* Records programs with perf and adds the runs to a session. */
#pragma once

#include "ui/pfo-pane.h"

#include <adwaita.h>

#define PFO_TYPE_RECORD_DIALOG (pfo_record_dialog_get_type ())
G_DECLARE_FINAL_TYPE (PfoRecordDialog, pfo_record_dialog, PFO, RECORD_DIALOG, AdwWindow)

GtkWindow *pfo_record_dialog_present (GtkWindow *parent, PfoSession *session);

/* Adds rounds to the study's last recording. Where there is none, says so in a toast and returns NULL. */
GtkWindow *pfo_record_dialog_present_more (GtkWindow *parent, PfoSession *session);
