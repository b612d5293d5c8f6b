/* The note of the selected row. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_NOTE_ENTRY (pfo_note_entry_get_type ())
G_DECLARE_FINAL_TYPE (PfoNoteEntry, pfo_note_entry, PFO, NOTE_ENTRY, PfoPane)
