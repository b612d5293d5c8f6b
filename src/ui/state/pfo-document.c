#include "ui/state/pfo-document.h"

#include <glib/gi18n.h>

#include "present/pfo-view-type.h"
#include "ui/state/pfo-settings.h"

#define MAX_UNDO_STEPS 100

typedef enum
{
  EDIT_STUDY,
  EDIT_NOTES,
  EDIT_SLIDES,
} Edit;

typedef struct
{
  PfoStudy *study;
  guint revision;
  Edit edit; /* from the state before it */
  gboolean is_saved;
} State;

struct _PfoDocument
{
  GObject parent_instance;

  GPtrArray *states; /* State, the oldest first */
  guint current;     /* those after it can be redone */
  guint last_revision;
  char *path, *stamp;
  char *noted_key; /* of the row whose note the last step changed */

  GPtrArray *problems;   /* the newest first */
  GHashTable *dismissed; /* warnings */
  GListStore *runs, *warnings;
};

G_DEFINE_FINAL_TYPE (PfoDocument, pfo_document, G_TYPE_OBJECT)

enum
{
  PROP_TITLE = 1,
  PROP_PATH,
  PROP_MODIFIED,
  PROP_REVISION,
  PROP_HAS_RUNS,
  PROP_N_SHOWN_RUNS,
  PROP_CAN_UNDO,
  PROP_CAN_REDO,
  PROP_RUNS,
  PROP_WARNINGS,
  N_PROPERTIES
};
static GParamSpec *properties[N_PROPERTIES];

enum
{
  STUDY_CHANGED,
  NOTES_CHANGED,
  COMMITTED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

static void
state_free (gpointer data)
{
  State *state = data;

  pfo_study_free (state->study);
  g_free (state);
}

static State *
state_at (PfoDocument *self, guint index)
{
  return g_ptr_array_index (self->states, index);
}

const PfoStudy *
pfo_document_get_study (PfoDocument *self)
{
  return state_at (self, self->current)->study;
}

/* "1 worker" says nothing where no run has more. */
static guint
get_telling_workers (const PfoStudy *study, const PfoStudyRun *run)
{
  for (guint i = 0; i < study->runs->len; i++)
    if (pfo_study_run_get_workers (pfo_study_run (study, i)) > 1)
      return pfo_study_run_get_workers (run);
  return run->workers;
}

static void
fill_run (gpointer item, guint position, gconstpointer data)
{
  const PfoStudy *study = data;
  const PfoStudyRun *run = pfo_study_run (study, position);
  guint failures = 0;

  for (guint i = 0; i < run->repeats->len; i++)
    failures += pfo_run_has_failed (pfo_study_run_repeat (run, i));
  /* Until they are worked out again, they would be another run's. */
  if (g_strcmp0 (run->name, g_value_get_string (pfo_item_peek (item, "name"))) != 0)
    g_object_set (item, "figures", NULL, "standing", NULL, NULL);
  g_object_set (item, "position", position, "name", run->name, "colour", run->colour, "hidden", run->hidden, "failures",
                failures, "is-baseline", position == study->baseline && study->runs->len > 1, "repeats",
                run->repeats->len, "workers", get_telling_workers (study, run), NULL);
}

static void
fill_warning (gpointer item, guint position, gconstpointer data)
{
  PfoDocument *self = (PfoDocument *) data;
  gboolean is_failure = position < self->problems->len;
  const char *message = is_failure ? self->problems->pdata[position]
                                   : pfo_document_get_study (self)->warnings->pdata[position - self->problems->len];

  g_object_set (item, "message", message, "is-failure", is_failure, "dismissed",
                !is_failure && g_hash_table_contains (self->dismissed, message), NULL);
}

static void
list_warnings (PfoDocument *self)
{
  pfo_list_fill (self->warnings, self->problems->len + pfo_document_get_study (self)->warnings->len, fill_warning,
                 self);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_WARNINGS]);
}

static void
notify_range (PfoDocument *self, guint first, guint last)
{
  for (guint id = first; id <= last; id++)
    g_object_notify_by_pspec (G_OBJECT (self), properties[id]);
}

/* The current state is in place before anyone hears of it, so it does not matter who hears first. */
static void
announce (PfoDocument *self, Edit edit)
{
  const PfoStudy *study = pfo_document_get_study (self);

  g_clear_pointer (&self->noted_key, g_free);
  if (edit == EDIT_STUDY)
    {
      pfo_list_fill (self->runs, study->runs->len, fill_run, study);
      list_warnings (self);
      g_signal_emit (self, signals[STUDY_CHANGED], 0);
      notify_range (self, PROP_HAS_RUNS, PROP_N_SHOWN_RUNS);
    }
  if (edit != EDIT_SLIDES)
    g_signal_emit (self, signals[NOTES_CHANGED], 0);
  notify_range (self, PROP_TITLE, PROP_REVISION);
  notify_range (self, PROP_CAN_UNDO, PROP_CAN_REDO);
}

static void
push_state (PfoDocument *self, PfoStudy *study, Edit edit, gboolean is_saved)
{
  State *state = g_new (State, 1);
  gboolean is_first = self->states->len == 0 || (self->states->len == 1 && !pfo_document_has_runs (self));

  *state = (State){ study, ++self->last_revision, edit, is_saved };
  g_ptr_array_set_size (self->states, is_first ? 0 : (int) self->current + 1);
  if (self->states->len > MAX_UNDO_STEPS)
    g_ptr_array_remove_index (self->states, 0);
  self->current = self->states->len;
  g_ptr_array_add (self->states, state);
  announce (self, edit);
}

gboolean
pfo_document_has_runs (PfoDocument *self)
{
  return pfo_document_get_study (self)->runs->len > 0;
}

guint
pfo_document_count_shown_runs (PfoDocument *self)
{
  const PfoStudy *study = pfo_document_get_study (self);
  guint count = 0;

  for (guint i = 0; i < study->runs->len; i++)
    count += !pfo_study_run (study, i)->hidden;
  return count;
}

GListModel *
pfo_document_get_runs (PfoDocument *self)
{
  return G_LIST_MODEL (self->runs);
}

GListModel *
pfo_document_get_warnings (PfoDocument *self)
{
  return G_LIST_MODEL (self->warnings);
}

PfoStudy *
pfo_document_dup_study (PfoDocument *self)
{
  PfoStudy *study = pfo_study_copy (pfo_document_get_study (self));
  g_auto (GStrv) rules = g_settings_get_strv (pfo_settings_get (), "category-rules");
  g_auto (GStrv) folders = g_settings_get_strv (pfo_settings_get (), "source-folders");

  for (gsize i = 0; rules[i] != NULL; i++)
    if (!g_ptr_array_find_with_equal_func (study->category_rules, rules[i], g_str_equal, NULL))
      g_ptr_array_add (study->category_rules, g_strdup (rules[i]));
  for (gsize i = 0; folders[i] != NULL; i++)
    pfo_study_add_source_folder (study, folders[i]);
  return study;
}

static void
commit (PfoDocument *self, PfoStudy *study, Edit edit, const char *message)
{
  push_state (self, study, edit, FALSE);
  if (message != NULL)
    g_signal_emit (self, signals[COMMITTED], 0, message);
}

void
pfo_document_commit (PfoDocument *self, PfoStudy *study, const char *message)
{
  commit (self, study, EDIT_STUDY, message);
}

void
pfo_document_commit_slides (PfoDocument *self, PfoStudy *study, const char *message)
{
  commit (self, study, EDIT_SLIDES, message);
}

void
pfo_document_commit_saved (PfoDocument *self, PfoStudy *study)
{
  push_state (self, study, EDIT_STUDY, !pfo_document_is_modified (self));
}

void
pfo_document_set_note (PfoDocument *self, const char *key, const char *text)
{
  PfoStudy *study = pfo_study_copy (pfo_document_get_study (self));

  pfo_study_set_note (study, key, text);
  /* The new state then takes the place of the last one. */
  if (g_strcmp0 (key, self->noted_key) == 0)
    self->current--;
  commit (self, study, EDIT_NOTES, NULL);
  self->noted_key = pfo_document_can_undo (self) ? g_strdup (key) : NULL;
}

void
pfo_document_clear (PfoDocument *self)
{
  g_ptr_array_set_size (self->states, 0);
  g_clear_pointer (&self->path, g_free);
  g_clear_pointer (&self->stamp, g_free);
  push_state (self, pfo_study_new (), EDIT_STUDY, TRUE);
}

gboolean
pfo_document_can_undo (PfoDocument *self)
{
  return self->current > 0;
}

static gboolean
can_redo (PfoDocument *self)
{
  return self->current + 1 < self->states->len;
}

void
pfo_document_undo (PfoDocument *self)
{
  if (pfo_document_can_undo (self))
    announce (self, state_at (self, self->current--)->edit);
}

void
pfo_document_redo (PfoDocument *self)
{
  if (can_redo (self))
    announce (self, state_at (self, ++self->current)->edit);
}

gboolean
pfo_document_is_modified (PfoDocument *self)
{
  return pfo_document_has_runs (self) && !state_at (self, self->current)->is_saved;
}

guint
pfo_document_get_revision (PfoDocument *self)
{
  return state_at (self, self->current)->revision;
}

const char *
pfo_document_get_path (PfoDocument *self)
{
  return self->path;
}

const char *
pfo_document_get_stamp (PfoDocument *self)
{
  return self->stamp;
}

void
pfo_document_mark_saved (PfoDocument *self, const char *path, const char *stamp, guint revision)
{
  /* The arguments may be these very strings. */
  G_GNUC_UNUSED g_autofree char *old_path = self->path;
  G_GNUC_UNUSED g_autofree char *old_stamp = self->stamp;

  self->path = g_strdup (path);
  self->stamp = g_strdup (stamp);
  g_clear_pointer (&self->noted_key, g_free);
  for (guint i = 0; i < self->states->len; i++)
    state_at (self, i)->is_saved = state_at (self, i)->revision == revision;
  notify_range (self, PROP_TITLE, PROP_MODIFIED);
}

void
pfo_document_add_problem (PfoDocument *self, const char *message)
{
  g_ptr_array_insert (self->problems, 0, g_utf8_make_valid (message, -1));
  list_warnings (self);
}

void
pfo_document_dismiss_warnings (PfoDocument *self)
{
  const GPtrArray *warnings = pfo_document_get_study (self)->warnings;

  for (guint i = 0; i < warnings->len && self->problems->len == 0; i++)
    g_hash_table_add (self->dismissed, g_strdup (warnings->pdata[i]));
  g_ptr_array_set_size (self->problems, 0);
  list_warnings (self);
}

static char *
dup_title (PfoDocument *self)
{
  const PfoStudy *study = pfo_document_get_study (self);
  g_autofree char *file = self->path != NULL ? g_filename_display_basename (self->path) : NULL;
  const char *name = file != NULL ? file : study->title;

  if (study->runs->len == 0)
    return g_strdup ("Perfolio");
  return g_strconcat (pfo_document_is_modified (self) ? "• " : "", name != NULL ? name : pfo_study_run (study, 0)->name,
                      NULL);
}

static void
pfo_document_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  PfoDocument *self = PFO_DOCUMENT (object);

  switch (id)
    {
    case PROP_TITLE:
      g_value_take_string (value, dup_title (self));
      break;
    case PROP_PATH:
      g_value_set_string (value, self->path);
      break;
    case PROP_MODIFIED:
      g_value_set_boolean (value, pfo_document_is_modified (self));
      break;
    case PROP_REVISION:
      g_value_set_uint (value, pfo_document_get_revision (self));
      break;
    case PROP_HAS_RUNS:
      g_value_set_boolean (value, pfo_document_has_runs (self));
      break;
    case PROP_N_SHOWN_RUNS:
      g_value_set_uint (value, pfo_document_count_shown_runs (self));
      break;
    case PROP_CAN_UNDO:
      g_value_set_boolean (value, pfo_document_can_undo (self));
      break;
    case PROP_CAN_REDO:
      g_value_set_boolean (value, can_redo (self));
      break;
    case PROP_RUNS:
      g_value_set_object (value, self->runs);
      break;
    case PROP_WARNINGS:
      g_value_set_object (value, self->warnings);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
    }
}

static void
pfo_document_finalize (GObject *object)
{
  PfoDocument *self = PFO_DOCUMENT (object);

  g_ptr_array_unref (self->states);
  g_free (self->path);
  g_free (self->stamp);
  g_free (self->noted_key);
  g_ptr_array_unref (self->problems);
  g_hash_table_unref (self->dismissed);
  g_object_unref (self->runs);
  g_object_unref (self->warnings);
  G_OBJECT_CLASS (pfo_document_parent_class)->finalize (object);
}

static void
pfo_document_class_init (PfoDocumentClass *klass)
{
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = pfo_document_get_property;
  object_class->finalize = pfo_document_finalize;

  properties[PROP_TITLE] = g_param_spec_string ("title", NULL, NULL, NULL, flags);
  properties[PROP_PATH] = g_param_spec_string ("path", NULL, NULL, NULL, flags);
  properties[PROP_MODIFIED] = g_param_spec_boolean ("modified", NULL, NULL, FALSE, flags);
  properties[PROP_REVISION] = g_param_spec_uint ("revision", NULL, NULL, 0, G_MAXUINT, 0, flags);
  properties[PROP_HAS_RUNS] = g_param_spec_boolean ("has-runs", NULL, NULL, FALSE, flags);
  properties[PROP_N_SHOWN_RUNS] = g_param_spec_uint ("n-shown-runs", NULL, NULL, 0, G_MAXUINT, 0, flags);
  properties[PROP_CAN_UNDO] = g_param_spec_boolean ("can-undo", NULL, NULL, FALSE, flags);
  properties[PROP_CAN_REDO] = g_param_spec_boolean ("can-redo", NULL, NULL, FALSE, flags);
  properties[PROP_RUNS] = g_param_spec_object ("runs", NULL, NULL, G_TYPE_LIST_MODEL, flags);
  properties[PROP_WARNINGS] = g_param_spec_object ("warnings", NULL, NULL, G_TYPE_LIST_MODEL, flags);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);

  signals[STUDY_CHANGED] =
      g_signal_new ("study-changed", PFO_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[NOTES_CHANGED] =
      g_signal_new ("notes-changed", PFO_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[COMMITTED] = g_signal_new ("committed", PFO_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                     G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
on_preferences_changed (PfoDocument *self)
{
  g_signal_emit (self, signals[STUDY_CHANGED], 0);
}

static void
pfo_document_init (PfoDocument *self)
{
  self->states = g_ptr_array_new_with_free_func (state_free);
  self->problems = g_ptr_array_new_with_free_func (g_free);
  self->dismissed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->runs = g_list_store_new (PFO_TYPE_RUN_ITEM);
  self->warnings = g_list_store_new (PFO_TYPE_WARNING_ITEM);
  pfo_document_clear (self);
  g_signal_connect_object (pfo_settings_get (), "changed::source-folders", G_CALLBACK (on_preferences_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (pfo_settings_get (), "changed::category-rules", G_CALLBACK (on_preferences_changed), self,
                           G_CONNECT_SWAPPED);
}

PfoDocument *
pfo_document_new (void)
{
  return g_object_new (PFO_TYPE_DOCUMENT, NULL);
}
