#pragma once

#include "ui/pfo-session.h"

#define PFO_TYPE_NOTE_ENTRY (pfo_note_entry_get_type ())
G_DECLARE_FINAL_TYPE (PfoNoteEntry, pfo_note_entry, PFO, NOTE_ENTRY, AdwBin)

/* Edits the study's note on the selected row. */
GtkWidget *pfo_note_entry_new (PfoSession *session);
