/* Each window keeps NAME.perfolio beside NAME.lock, which it holds locked and which says what the study is. The kernel
 * lets go of the lock however the process ends, so a lock that can be taken marks a crash. */
#include "config.h"

#include "ui/files/pfo-recovery.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "study/pfo-study-file.h"
#include "study/pfo-study-open.h"
#include "ui/pfo-compat.h"

#define DELAY_MS 1000
#define MAX_NAMES 4

/* The pair of files, while this process holds their lock. */
typedef struct
{
  char *study_path, *lock_path;
  int lock;
} Slot;

struct PfoRecovery
{
  PfoSession *session;
  Slot *slot;     /* NULL until there is unsaved work */
  Slot *restored; /* holds work that `slot` does not have yet; or NULL */
  guint timeout;
  guint kept_revision, restored_revision;
  GCancellable *saving;
  gboolean has_warned;
};

typedef struct
{
  PfoRecovery *recovery; /* its window cancels the work before it goes */
  Slot *slot;
  PfoStudy *study;
} Transfer;

static char *
dup_folder (void)
{
  return g_build_filename (g_get_user_state_dir (), "perfolio", "recovery", NULL);
}

/* Returns NULL where another process holds the lock, or the folder cannot be written. */
static Slot *
slot_take (const char *name)
{
  g_autofree char *folder = dup_folder ();
  g_autofree char *lock_path = g_strdup_printf ("%s/%s.lock", folder, name);
  int lock = g_mkdir_with_parents (folder, 0700) == 0 ? open (lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
  Slot *slot;

  if (lock < 0)
    return NULL;
  if (flock (lock, LOCK_EX | LOCK_NB) != 0)
    {
      close (lock);
      return NULL;
    }
  slot = g_rc_box_new (Slot);
  *slot = (Slot){ g_strdup_printf ("%s/%s.perfolio", folder, name), g_steal_pointer (&lock_path), lock };
  return slot;
}

static void
slot_clear (gpointer data)
{
  Slot *slot = data;

  /* A save that was under way may have outrun slot_discard(). */
  if (!g_file_test (slot->lock_path, G_FILE_TEST_EXISTS))
    g_unlink (slot->study_path);
  close (slot->lock);
  g_free (slot->study_path);
  g_free (slot->lock_path);
}

static void
slot_unref (gpointer slot)
{
  g_rc_box_release_full (slot, slot_clear);
}

static void
slot_discard (const Slot *slot)
{
  g_unlink (slot->lock_path);
  g_unlink (slot->study_path);
}

static gboolean
slot_describe (const Slot *slot, const PfoStudy *study)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < MIN (study->runs->len, MAX_NAMES + 1); i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", i < MAX_NAMES ? pfo_study_run (study, i)->name : "…");
  return ftruncate (slot->lock, 0) == 0 && pwrite (slot->lock, names->str, names->len, 0) == (gssize) names->len;
}

static void
transfer_free (gpointer data)
{
  Transfer *transfer = data;

  slot_unref (transfer->slot);
  pfo_study_free (transfer->study);
  g_free (transfer);
}

static void follow_session (PfoRecovery *self);

static gboolean
keep_run (gpointer data, const PfoJob *job, GError **error)
{
  const Transfer *transfer = data;

  return pfo_study_save (transfer->study, transfer->slot->study_path, PFO_SAVE_DEFAULT, job, error);
}

static void
warn_once (PfoRecovery *self)
{
  g_autofree char *folder = dup_folder ();

  if (!self->has_warned)
    pfo_session_toast (self->session, _ ("Cannot keep a recovery copy in %s. Save your work."), folder);
  self->has_warned = TRUE;
}

static void
discard (Slot **slot)
{
  if (*slot != NULL)
    slot_discard (*slot);
  g_clear_pointer (slot, slot_unref);
}

static void
keep_done (gpointer data, const GError *error)
{
  PfoRecovery *self = ((Transfer *) data)->recovery;

  g_clear_object (&self->saving);
  if (error)
    warn_once (self);
  else if (self->kept_revision >= self->restored_revision)
    discard (&self->restored);
  follow_session (self);
}

static gboolean
keep (gpointer data)
{
  PfoRecovery *self = data;
  g_autofree char *name = g_uuid_string_random ();
  Transfer *transfer;

  self->timeout = 0;
  self->kept_revision = pfo_document_get_revision (self->session->document);
  if (!self->slot)
    self->slot = slot_take (name);
  if (!self->slot || !slot_describe (self->slot, pfo_document_get_study (self->session->document)))
    {
      warn_once (self);
      return G_SOURCE_REMOVE;
    }
  transfer = g_new (Transfer, 1);
  *transfer = (Transfer){ self, g_rc_box_acquire (self->slot), pfo_document_dup_study (self->session->document) };
  self->saving = g_cancellable_new ();
  pfo_work_run (self->saving, keep_run, keep_done, transfer, transfer_free);
  return G_SOURCE_REMOVE;
}

static void
forget (PfoRecovery *self)
{
  g_clear_handle_id (&self->timeout, g_source_remove);
  g_cancellable_cancel (self->saving);
  g_clear_object (&self->saving);
  discard (&self->slot);
  discard (&self->restored);
  self->kept_revision = G_MAXUINT;
}

static void
follow_session (PfoRecovery *self)
{
  if (!pfo_document_is_modified (self->session->document))
    forget (self);
  else if (!self->saving && self->timeout == 0
           && self->kept_revision != pfo_document_get_revision (self->session->document))
    self->timeout = g_timeout_add (DELAY_MS, keep, self);
}

PfoRecovery *
pfo_recovery_new (PfoSession *session)
{
  PfoRecovery *self = g_new0 (PfoRecovery, 1);

  self->session = g_object_ref (session);
  self->kept_revision = G_MAXUINT;
  g_signal_connect_swapped (session->document, "notify::modified", G_CALLBACK (follow_session), self);
  g_signal_connect_swapped (session->document, "notify::revision", G_CALLBACK (follow_session), self);
  follow_session (self);
  return self;
}

void
pfo_recovery_free (PfoRecovery *self)
{
  forget (self);
  g_signal_handlers_disconnect_by_data (self->session->document, self);
  g_object_unref (self->session);
  g_free (self);
}

static gboolean
restore_run (gpointer data, const PfoJob *job, GError **error)
{
  const Transfer *transfer = data;

  return pfo_study_open_path (transfer->study, transfer->slot->study_path, NULL, job, error);
}

static void
restore_done (gpointer data, const GError *error)
{
  const Transfer *transfer = data;
  PfoRecovery *self = transfer->recovery;
  PfoStudy *study;

  if (error)
    {
      pfo_session_toast (self->session, _ ("Cannot restore the work: %s"), error->message);
      return;
    }
  study = pfo_study_copy (pfo_document_get_study (self->session->document));
  pfo_study_append (study, transfer->study);
  pfo_document_commit (self->session->document, study, NULL);
  g_clear_pointer (&self->restored, slot_unref);
  self->restored = g_rc_box_acquire (transfer->slot);
  self->restored_revision = pfo_document_get_revision (self->session->document);
}

static void
on_answered (GtkWidget *owner, const char *id, GtkWidget *extra, gpointer data)
{
  const Transfer *offer = data;
  Transfer *transfer;

  if (g_str_equal (id, "discard"))
    slot_discard (offer->slot);
  else if (g_str_equal (id, "restore"))
    {
      transfer = g_new (Transfer, 1);
      *transfer = (Transfer){ offer->recovery, g_rc_box_acquire (offer->slot), pfo_study_new () };
      pfo_work_queue_add (offer->recovery->session->work, _ ("Restoring unsaved work…"), restore_run, restore_done,
                          transfer, transfer_free);
    }
}

static Slot *
find_abandoned (void)
{
  g_autofree char *folder = dup_folder ();
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *file;

  while (dir && (file = g_dir_read_name (dir)))
    {
      g_autofree char *name = g_str_has_suffix (file, ".lock") ? g_strndup (file, strlen (file) - 5) : NULL;
      Slot *slot = name ? slot_take (name) : NULL;

      if (!slot)
        continue;
      if (g_file_test (slot->study_path, G_FILE_TEST_IS_REGULAR))
        return slot;
      slot_discard (slot);
      slot_unref (slot);
    }
  return NULL;
}

void
pfo_recovery_offer (PfoRecovery *self, GtkWindow *parent)
{
  Slot *slot = find_abandoned ();
  g_autofree char *raw = NULL;
  g_autofree char *names = NULL;
  g_autofree char *body = NULL;
  Transfer *offer;

  if (!slot)
    return;
  names = g_utf8_make_valid (g_file_get_contents (slot->lock_path, &raw, NULL, NULL) ? raw : "", -1);
  body = g_strdup_printf (_ ("Perfolio ended before a study of these runs was saved: %s"), names);
  offer = g_new (Transfer, 1);
  *offer = (Transfer){ self, slot, pfo_study_new () };
  pfo_ask (GTK_WIDGET (parent),
           &(PfoQuestion){ .heading = _ ("Restore Unsaved Work?"),
                           .body = body,
                           .answers = { { "later", _ ("_Later") },
                                        { "discard", _ ("_Discard"), ADW_RESPONSE_DESTRUCTIVE },
                                        { "restore", _ ("_Restore"), ADW_RESPONSE_SUGGESTED } } },
           on_answered, offer, transfer_free);
}
