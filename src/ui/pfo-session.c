#include "ui/pfo-session.h"

#include <glib/gi18n.h>

#include "ui/pfo-settings.h"

#define MAX_UNDO_STEPS 100

typedef struct
{
  PfoStudy *study;
  guint revision;
  PfoSessionChange change; /* from the state before it */
} State;

struct _PfoSession
{
  GObject parent_instance;

  GPtrArray *states; /* State, the oldest first */
  guint current;     /* those after it can be redone */
  guint last_revision;
  GHashTable *saved_revisions;
  char *path;
  AdwToast *undo_toast; /* weak */
  char *noted_key;      /* of the row whose note the last step changed */

  PfoRequest *shared;   /* the view in front, and what holds for every view */
  GHashTable *requests; /* by view */
  GPtrArray *history;   /* PfoRequest */
  GPtrArray *problems;
};

G_DEFINE_FINAL_TYPE (PfoSession, pfo_session, G_TYPE_OBJECT)

enum
{
  CHANGED,
  TOAST,
  OPEN_SOURCE,
  OPEN_DETAILS,
  WORK_CHANGED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

static void
emit (PfoSession *self, guint changes)
{
  if (changes != 0)
    g_signal_emit (self, signals[CHANGED], 0, changes);
}

static void
state_free (gpointer data)
{
  State *state = data;

  pfo_study_free (state->study);
  g_free (state);
}

static const State *
current_state (PfoSession *self)
{
  return g_ptr_array_index (self->states, self->current);
}

/* Its button would undo some later step. */
static void
dismiss_undo_toast (PfoSession *self)
{
  AdwToast *toast = self->undo_toast;

  g_clear_weak_pointer (&self->undo_toast);
  if (toast != NULL)
    adw_toast_dismiss (toast);
}

static void
push_state (PfoSession *self, PfoStudy *study, PfoSessionChange change, gboolean saved)
{
  State *state = g_new (State, 1);

  *state = (State){ study, ++self->last_revision, change };
  if (self->states->len > 0)
    g_ptr_array_set_size (self->states, (int) self->current + 1);
  if (self->states->len > MAX_UNDO_STEPS)
    g_ptr_array_remove_index (self->states, 0);
  self->current = self->states->len;
  g_ptr_array_add (self->states, state);
  if (saved)
    g_hash_table_add (self->saved_revisions, GUINT_TO_POINTER (state->revision));
}

static gboolean
has_run (PfoSession *self, const char *name)
{
  guint index = pfo_study_find_run (current_state (self)->study, name);

  return index != PFO_NONE && !pfo_study_run (current_state (self)->study, index)->hidden;
}

static void
study_changed (PfoSession *self, PfoSessionChange change)
{
  dismiss_undo_toast (self);
  g_clear_pointer (&self->noted_key, g_free);
  /* A slide's own choice of runs ends when the user takes over. */
  if (change == PFO_CHANGE_STUDY)
    g_clear_pointer (&self->shared->runs, g_strfreev);
  emit (self, change | PFO_CHANGE_FILE);
}

const PfoStudy *
pfo_session_get_study (PfoSession *self)
{
  return current_state (self)->study;
}

guint
pfo_session_count_shown_runs (PfoSession *self)
{
  const PfoStudy *study = pfo_session_get_study (self);
  guint count = 0;

  for (guint i = 0; i < study->runs->len; i++)
    count += !pfo_study_run (study, i)->hidden;
  return count;
}

PfoStudy *
pfo_session_dup_study (PfoSession *self)
{
  PfoStudy *study = pfo_study_copy (pfo_session_get_study (self));
  g_auto (GStrv) rules = g_settings_get_strv (pfo_settings_get (), "category-rules");
  g_auto (GStrv) folders = g_settings_get_strv (pfo_settings_get (), "source-folders");

  for (gsize i = 0; rules[i] != NULL; i++)
    if (!g_ptr_array_find_with_equal_func (study->category_rules, rules[i], g_str_equal, NULL))
      g_ptr_array_add (study->category_rules, g_strdup (rules[i]));
  for (gsize i = 0; folders[i] != NULL; i++)
    pfo_study_add_source_folder (study, folders[i]);
  return study;
}

static AdwToast *
plain_toast_new (const char *text)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);

  return adw_toast_new (markup);
}

static void
commit (PfoSession *self, PfoStudy *study, PfoSessionChange change, const char *message)
{
  g_autoptr (AdwToast) toast = message != NULL ? plain_toast_new (message) : NULL;

  push_state (self, study, change, FALSE);
  study_changed (self, change);
  if (toast == NULL)
    return;
  adw_toast_set_button_label (toast, _ ("_Undo"));
  adw_toast_set_action_name (toast, "win.undo");
  adw_toast_set_priority (toast, ADW_TOAST_PRIORITY_HIGH);
  g_set_weak_pointer (&self->undo_toast, toast);
  g_signal_emit (self, signals[TOAST], 0, toast);
}

void
pfo_session_commit (PfoSession *self, PfoStudy *study, const char *message)
{
  commit (self, study, PFO_CHANGE_STUDY, message);
}

void
pfo_session_commit_slides (PfoSession *self, PfoStudy *study, const char *message)
{
  commit (self, study, PFO_CHANGE_REMARKS, message);
}

void
pfo_session_set_note (PfoSession *self, const char *key, const char *text)
{
  PfoStudy *study = pfo_study_copy (pfo_session_get_study (self));

  pfo_study_set_note (study, key, text);
  /* The new state then takes the place of the last one. */
  if (g_strcmp0 (key, self->noted_key) == 0)
    self->current--;
  commit (self, study, PFO_CHANGE_REMARKS, NULL);
  pfo_request_set (&self->noted_key, key);
}

void
pfo_session_commit_saved (PfoSession *self, PfoStudy *study)
{
  push_state (self, study, PFO_CHANGE_STUDY, !pfo_session_is_modified (self));
  study_changed (self, PFO_CHANGE_STUDY);
}

void
pfo_session_start_anew (PfoSession *self)
{
  PfoRequest *shared = pfo_request_new (self->shared->view);

  pfo_request_free (self->shared);
  self->shared = shared;
  g_hash_table_remove_all (self->requests);
  g_ptr_array_set_size (self->history, 0);
  g_ptr_array_set_size (self->states, 0);
  g_clear_pointer (&self->path, g_free);
  g_clear_pointer (&self->noted_key, g_free);
  push_state (self, pfo_study_new (), PFO_CHANGE_STUDY, TRUE);
  dismiss_undo_toast (self);
  emit (self, PFO_CHANGE_STUDY | PFO_CHANGE_FILE | PFO_CHANGE_OPTIONS | PFO_CHANGE_SEARCH | PFO_CHANGE_SELECTION);
}

gboolean
pfo_session_can_undo (PfoSession *self)
{
  return self->current > 0;
}

gboolean
pfo_session_can_redo (PfoSession *self)
{
  return self->current + 1 < self->states->len;
}

void
pfo_session_undo (PfoSession *self)
{
  if (!pfo_session_can_undo (self))
    return;
  self->current--;
  study_changed (self, ((const State *) g_ptr_array_index (self->states, self->current + 1))->change);
}

void
pfo_session_redo (PfoSession *self)
{
  if (!pfo_session_can_redo (self))
    return;
  self->current++;
  study_changed (self, current_state (self)->change);
}

gboolean
pfo_session_is_modified (PfoSession *self)
{
  const State *state = current_state (self);

  return state->study->runs->len > 0
         && !g_hash_table_contains (self->saved_revisions, GUINT_TO_POINTER (state->revision));
}

const char *
pfo_session_get_path (PfoSession *self)
{
  return self->path;
}

guint
pfo_session_get_revision (PfoSession *self)
{
  return current_state (self)->revision;
}

void
pfo_session_mark_saved (PfoSession *self, const char *path, guint revision)
{
  pfo_request_set (&self->path, path);
  g_clear_pointer (&self->noted_key, g_free);
  g_hash_table_remove_all (self->saved_revisions);
  g_hash_table_add (self->saved_revisions, GUINT_TO_POINTER (revision));
  emit (self, PFO_CHANGE_FILE);
}

static void
copy_shared (PfoRequest *to, const PfoRequest *from)
{
  pfo_request_set (&to->event, from->event);
  pfo_request_set (&to->search, from->search);
  pfo_request_set (&to->selection, from->selection);
  g_strfreev (to->runs);
  to->runs = g_strdupv (from->runs);
  to->match = from->match;
  to->inlining = from->inlining;
  g_clear_pointer (&to->filter, g_variant_unref);
  to->filter = from->filter != NULL ? g_variant_ref (from->filter) : NULL;
}

PfoRequest *
pfo_session_dup_request (PfoSession *self, const char *view)
{
  const char *name = view != NULL ? view : self->shared->view;
  const PfoRequest *stored = g_hash_table_lookup (self->requests, name);
  PfoRequest *request = stored != NULL ? pfo_request_copy (stored) : pfo_request_new (name);

  copy_shared (request, self->shared);
  /* A run may have been renamed, hidden or removed since. */
  if (request->run != NULL && !has_run (self, request->run))
    pfo_request_set (&request->run, NULL);
  if (request->baseline != NULL && !has_run (self, request->baseline))
    pfo_request_set (&request->baseline, NULL);
  return request;
}

static GVariant *
options_of (const PfoRequest *request)
{
  g_autoptr (PfoRequest) copy = pfo_request_copy (request);

  pfo_request_set (&copy->search, NULL);
  pfo_request_set (&copy->selection, NULL);
  return g_variant_ref_sink (pfo_request_to_variant (copy));
}

/* Returns what changed. */
static guint
store_request (PfoSession *self, const PfoRequest *request, gboolean to_front)
{
  g_autoptr (PfoRequest) old = pfo_session_dup_request (self, request->view);
  g_autoptr (GVariant) old_options = options_of (old);
  g_autoptr (GVariant) new_options = options_of (request);
  guint changes = 0;

  if (!g_variant_equal (old_options, new_options))
    changes |= PFO_CHANGE_OPTIONS;
  if (g_strcmp0 (old->search, request->search) != 0)
    changes |= PFO_CHANGE_SEARCH;
  if (g_strcmp0 (old->selection, request->selection) != 0)
    changes |= PFO_CHANGE_SELECTION;
  if (to_front && !g_str_equal (self->shared->view, request->view))
    {
      pfo_request_set (&self->shared->view, request->view);
      changes |= PFO_CHANGE_VIEW;
    }
  copy_shared (self->shared, request);
  g_hash_table_insert (self->requests, g_strdup (request->view), pfo_request_copy (request));
  return changes;
}

void
pfo_session_set_request (PfoSession *self, const PfoRequest *request)
{
  emit (self, store_request (self, request, FALSE));
}

void
pfo_session_navigate (PfoSession *self, const PfoRequest *request)
{
  /* A step is two requests: that of the view which is overwritten, and that of the view which was in front. */
  guint length = self->history->len;
  guint changes;

  g_ptr_array_add (self->history, pfo_session_dup_request (self, request->view));
  g_ptr_array_add (self->history, pfo_session_dup_request (self, NULL));
  changes = store_request (self, request, TRUE);
  if (changes == 0)
    g_ptr_array_set_size (self->history, (int) length);
  emit (self, changes);
}

gboolean
pfo_session_can_go_back (PfoSession *self)
{
  return self->history->len > 0;
}

void
pfo_session_go_back (PfoSession *self)
{
  guint length = self->history->len;
  guint changes = PFO_CHANGE_OPTIONS;

  if (length == 0)
    return;
  changes |= store_request (self, g_ptr_array_index (self->history, length - 2), FALSE);
  changes |= store_request (self, g_ptr_array_index (self->history, length - 1), TRUE);
  g_ptr_array_set_size (self->history, (int) length - 2);
  emit (self, changes);
}

const char *
pfo_session_get_view (PfoSession *self)
{
  return self->shared->view;
}

static void
set_shared_text (PfoSession *self, char **member, const char *text, PfoSessionChange change)
{
  if (g_strcmp0 (*member, text) == 0)
    return;
  pfo_request_set (member, text);
  emit (self, change);
}

void
pfo_session_set_view (PfoSession *self, const char *view)
{
  set_shared_text (self, &self->shared->view, view, PFO_CHANGE_VIEW);
}

const char *
pfo_session_get_selection (PfoSession *self)
{
  return self->shared->selection;
}

void
pfo_session_select (PfoSession *self, const char *key)
{
  set_shared_text (self, &self->shared->selection, key, PFO_CHANGE_SELECTION);
}

const char *
pfo_session_get_search (PfoSession *self)
{
  return self->shared->search;
}

void
pfo_session_set_search (PfoSession *self, const char *search)
{
  set_shared_text (self, &self->shared->search, search != NULL && *search != '\0' ? search : NULL, PFO_CHANGE_SEARCH);
}

PfoFilter *
pfo_session_dup_filter (PfoSession *self)
{
  return pfo_filter_from_variant (self->shared->filter);
}

void
pfo_session_set_filter (PfoSession *self, const PfoFilter *filter)
{
  g_autoptr (PfoRequest) request = pfo_session_dup_request (self, NULL);

  g_clear_pointer (&request->filter, g_variant_unref);
  if (pfo_filter_get_n_steps (filter) > 0)
    request->filter = g_variant_ref_sink (pfo_filter_to_variant (filter));
  pfo_session_navigate (self, request);
}

void
pfo_session_add_filter_step (PfoSession *self, const PfoFilterStep *step)
{
  g_autoptr (PfoFilter) filter = pfo_session_dup_filter (self);

  pfo_filter_add (filter, step);
  pfo_session_set_filter (self, filter);
}

void
pfo_session_switch_filter_step (PfoSession *self, const PfoFilterStep *step, gboolean is_on)
{
  g_autoptr (PfoFilter) filter = pfo_session_dup_filter (self);

  if (is_on)
    pfo_filter_add (filter, step);
  else
    for (guint i = pfo_filter_get_n_steps (filter); i-- > 0;)
      if (pfo_filter_get_step (filter, i)->kind == step->kind)
        pfo_filter_remove (filter, i);
  pfo_session_set_filter (self, filter);
}

void
pfo_session_toast (PfoSession *self, const char *format, ...)
{
  g_autofree char *text = NULL;
  g_autoptr (AdwToast) toast = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  toast = plain_toast_new (text);
  g_signal_emit (self, signals[TOAST], 0, toast);
}

void
pfo_session_open_source (PfoSession *self, const char *file, guint line, guint last_line, int run)
{
  g_signal_emit (self, signals[OPEN_SOURCE], 0, file, line, last_line, run);
}

void
pfo_session_open_details (PfoSession *self)
{
  g_signal_emit (self, signals[OPEN_DETAILS], 0);
}

void
pfo_session_add_problem (PfoSession *self, const char *message)
{
  g_ptr_array_add (self->problems, g_utf8_make_valid (message, -1));
  emit (self, PFO_CHANGE_PROBLEMS);
}

const GPtrArray *
pfo_session_get_problems (PfoSession *self)
{
  return self->problems;
}

void
pfo_session_clear_problems (PfoSession *self)
{
  g_ptr_array_set_size (self->problems, 0);
  emit (self, PFO_CHANGE_PROBLEMS);
}

static void
on_rules_changed (PfoSession *self)
{
  emit (self, PFO_CHANGE_STUDY);
}

static void
pfo_session_finalize (GObject *object)
{
  PfoSession *self = PFO_SESSION (object);

  g_clear_weak_pointer (&self->undo_toast);
  g_ptr_array_unref (self->states);
  g_hash_table_unref (self->saved_revisions);
  g_free (self->path);
  g_free (self->noted_key);
  pfo_request_free (self->shared);
  g_hash_table_unref (self->requests);
  g_ptr_array_unref (self->history);
  g_ptr_array_unref (self->problems);
  G_OBJECT_CLASS (pfo_session_parent_class)->finalize (object);
}

#define NEW_SIGNAL(name, ...) \
  g_signal_new (name, PFO_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, __VA_ARGS__)

static void
pfo_session_class_init (PfoSessionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pfo_session_finalize;
  signals[CHANGED] = NEW_SIGNAL ("changed", 1, G_TYPE_UINT);
  signals[TOAST] = NEW_SIGNAL ("toast", 1, ADW_TYPE_TOAST);
  signals[OPEN_SOURCE] = NEW_SIGNAL ("open-source", 4, G_TYPE_STRING, G_TYPE_UINT, G_TYPE_UINT, G_TYPE_INT);
  signals[OPEN_DETAILS] = NEW_SIGNAL ("open-details", 0);
  signals[WORK_CHANGED] = NEW_SIGNAL ("work-changed", 0);
}

static void
pfo_session_init (PfoSession *self)
{
  self->states = g_ptr_array_new_with_free_func (state_free);
  self->saved_revisions = g_hash_table_new (NULL, NULL);
  self->shared = pfo_request_new ("overview");
  self->requests = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) pfo_request_free);
  self->history = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_request_free);
  self->problems = g_ptr_array_new_with_free_func (g_free);
  push_state (self, pfo_study_new (), PFO_CHANGE_STUDY, TRUE);
  g_signal_connect_object (pfo_settings_get (), "changed::category-rules", G_CALLBACK (on_rules_changed), self,
                           G_CONNECT_SWAPPED);
}

PfoSession *
pfo_session_new (void)
{
  return g_object_new (PFO_TYPE_SESSION, NULL);
}
