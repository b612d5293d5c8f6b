/* A study with its undo history and its file. Main thread only.
 *
 * Properties, all read-only: "title", "path", "modified", "revision", "has-runs", "n-shown-runs", "can-undo",
 * "can-redo", and the lists "runs" (PfoRunItem) and "warnings" (PfoWarningItem; failures
 * first). "warnings" is notified when any of its items has changed.
 *
 *   "study-changed" ()                    in something on which views depend
 *   "notes-changed" ()
 *   "committed" (const char *message)     a step that the user should be offered to undo
 */
#pragma once

#include "study/pfo-study.h"
#include "ui/state/pfo-items.h"

#define PFO_TYPE_DOCUMENT (pfo_document_get_type ())
G_DECLARE_FINAL_TYPE (PfoDocument, pfo_document, PFO, DOCUMENT, GObject)

PfoDocument *pfo_document_new (void);

/* Holds until the next change. To edit it, commit a pfo_study_copy(). */
const PfoStudy *pfo_document_get_study (PfoDocument *self);

/* A copy for a worker, with the category rules and source folders of the preferences added. */
PfoStudy *pfo_document_dup_study (PfoDocument *self);

gboolean pfo_document_has_runs (PfoDocument *self);
guint pfo_document_count_shown_runs (PfoDocument *self);

GListModel *pfo_document_get_runs (PfoDocument *self);
GListModel *pfo_document_get_warnings (PfoDocument *self);

/* Takes `study` as one step that can be undone, and as unsaved work. A `message` is shown with an Undo button. The
 * first study of a document is no such step: there is nothing to go back to. */
void pfo_document_commit (PfoDocument *self, PfoStudy *study, const char *message);

/* Likewise, where only the slides differ. */
void pfo_document_commit_slides (PfoDocument *self, PfoStudy *study, const char *message);

/* Likewise, for what the files on disk already hold: the document stays as saved as it was. */
void pfo_document_commit_saved (PfoDocument *self, PfoStudy *study);

/* Successive changes of one row's note are one step to undo. */
void pfo_document_set_note (PfoDocument *self, const char *key, const char *text);

/* Forgets the study, its file and the undo history. */
void pfo_document_clear (PfoDocument *self);

gboolean pfo_document_can_undo (PfoDocument *self);
void pfo_document_undo (PfoDocument *self);
void pfo_document_redo (PfoDocument *self);

gboolean pfo_document_is_modified (PfoDocument *self);
/* A number that differs for each state of the study. */
guint pfo_document_get_revision (PfoDocument *self);

/* Of the .perfolio file, or NULL. */
const char *pfo_document_get_path (PfoDocument *self);
/* What the file was like when it was last read or written here: see pfo_file_dup_stamp(). May be NULL. */
const char *pfo_document_get_stamp (PfoDocument *self);
void pfo_document_mark_saved (PfoDocument *self, const char *path, const char *stamp, guint revision);

/* A failure, such as an input that could not be read. It stands among the warnings until it is dismissed. */
void pfo_document_add_problem (PfoDocument *self, const char *message);
/* Removes the failures, or where there are none takes the warnings off the banner. */
void pfo_document_dismiss_warnings (PfoDocument *self);
