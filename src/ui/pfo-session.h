/* What one window shows: a study with its undo history, and the request behind each view. Widgets do not know of each
 * other; they change the session and follow its signals. Main thread only.
 *
 *   "changed" (guint changes)    PfoSessionChange flags
 *   "toast" (AdwToast *)
 *   "open-source" (const char *file, guint line, guint last_line, int run)    `run` is -1 for any run
 *   "open-details" ()
 *   "work-changed" ()    see pfo-work.h
 */
#pragma once

#include <adwaita.h>

#include "analysis/filter/pfo-filter.h"
#include "present/pfo-view.h"

typedef enum
{
  PFO_CHANGE_STUDY = 1 << 0,
  PFO_CHANGE_OPTIONS = 1 << 1, /* of some view's request, the filter among them */
  PFO_CHANGE_SEARCH = 1 << 2,
  PFO_CHANGE_SELECTION = 1 << 3,
  PFO_CHANGE_VIEW = 1 << 4, /* which one is in front */
  PFO_CHANGE_FILE = 1 << 5, /* its path, or whether it is saved */
  PFO_CHANGE_PROBLEMS = 1 << 6,
  PFO_CHANGE_REMARKS = 1 << 7, /* only the study's notes or slides, on which no view depends */
} PfoSessionChange;

#define PFO_TYPE_SESSION (pfo_session_get_type ())
G_DECLARE_FINAL_TYPE (PfoSession, pfo_session, PFO, SESSION, GObject)

PfoSession *pfo_session_new (void);

/* The study. */

/* Holds until the next change. To edit it, commit a pfo_study_copy(). */
const PfoStudy *pfo_session_get_study (PfoSession *self);

guint pfo_session_count_shown_runs (PfoSession *self);

/* A copy for a worker, with the category rules and source folders of the preferences added. */
PfoStudy *pfo_session_dup_study (PfoSession *self);

/* Takes `study` as one step that can be undone, and as unsaved work. A `message` is shown with an Undo button. */
void pfo_session_commit (PfoSession *self, PfoStudy *study, const char *message);

/* Likewise, where only the slides differ. */
void pfo_session_commit_slides (PfoSession *self, PfoStudy *study, const char *message);

/* Successive changes of one row's note are one step to undo. */
void pfo_session_set_note (PfoSession *self, const char *key, const char *text);

/* Like pfo_session_commit(), for what the files on disk already hold: the session stays as saved as it was. */
void pfo_session_commit_saved (PfoSession *self, PfoStudy *study);

/* Forgets the file, the undo history and the requests, before an unrelated study arrives in an empty session. */
void pfo_session_start_anew (PfoSession *self);

gboolean pfo_session_can_undo (PfoSession *self);
gboolean pfo_session_can_redo (PfoSession *self);
void pfo_session_undo (PfoSession *self);
void pfo_session_redo (PfoSession *self);

gboolean pfo_session_is_modified (PfoSession *self);
/* Of the .perfolio file, or NULL. */
const char *pfo_session_get_path (PfoSession *self);
/* A number that differs for each state of the study. */
guint pfo_session_get_revision (PfoSession *self);
void pfo_session_mark_saved (PfoSession *self, const char *path, guint revision);

/* Requests. Runs, event, matching, inlining, filter, search and selection hold for every view; the rest is kept for
 * each view by name. */

/* A NULL `view` is the one in front: what "Add to Presentation" pins. */
PfoRequest *pfo_session_dup_request (PfoSession *self, const char *view);

/* Stores a changed pfo_session_dup_request(), without bringing its view to the front. */
void pfo_session_set_request (PfoSession *self, const PfoRequest *request);

/* Stores `request` and brings its view to the front, as a step that Back retraces. */
void pfo_session_navigate (PfoSession *self, const PfoRequest *request);
gboolean pfo_session_can_go_back (PfoSession *self);
void pfo_session_go_back (PfoSession *self);

const char *pfo_session_get_view (PfoSession *self);
void pfo_session_set_view (PfoSession *self, const char *view);

/* A row's key, or NULL. */
const char *pfo_session_get_selection (PfoSession *self);
void pfo_session_select (PfoSession *self, const char *key);

/* NULL where it is empty. */
const char *pfo_session_get_search (PfoSession *self);
void pfo_session_set_search (PfoSession *self, const char *search);

/* Never NULL. Changing it is a step that Back retraces. */
PfoFilter *pfo_session_dup_filter (PfoSession *self);
void pfo_session_set_filter (PfoSession *self, const PfoFilter *filter);
void pfo_session_add_filter_step (PfoSession *self, const PfoFilterStep *step);
/* Adds `step`, or removes every step of its kind. */
void pfo_session_switch_filter_step (PfoSession *self, const PfoFilterStep *step, gboolean is_on);

/* Asking the window. */

/* Plain text. */
void pfo_session_toast (PfoSession *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

void pfo_session_open_source (PfoSession *self, const char *file, guint line, guint last_line, int run);
void pfo_session_open_details (PfoSession *self);

/* Failures that stand in the banner until they are dismissed, such as an input that could not be read. */
void pfo_session_add_problem (PfoSession *self, const char *message);
const GPtrArray *pfo_session_get_problems (PfoSession *self);
void pfo_session_clear_problems (PfoSession *self);
