#include "config.h"

#include "ui/details/pfo-note-entry.h"

#include <glib/gi18n.h>

#include "ui/pfo-widgets.h"

#define PAUSE_MS 1000

struct _PfoNoteEntry
{
  AdwBin parent_instance;

  PfoSession *session;
  GtkEditable *entry;
  char *key;     /* of the row whose note is shown */
  guint pending; /* the timeout that will store what was typed */
};

G_DEFINE_FINAL_TYPE (PfoNoteEntry, pfo_note_entry, ADW_TYPE_BIN)

static void
store (PfoNoteEntry *self)
{
  PfoStudy *study;

  if (self->pending == 0)
    return;
  g_clear_handle_id (&self->pending, g_source_remove);
  study = pfo_study_copy (pfo_session_get_study (self->session));
  pfo_study_set_note (study, self->key, gtk_editable_get_text (self->entry));
  pfo_session_commit (self->session, study, NULL);
}

static gboolean
on_pause (gpointer data)
{
  store (data);
  return G_SOURCE_REMOVE;
}

static void
on_typed (PfoNoteEntry *self)
{
  g_clear_handle_id (&self->pending, g_source_remove);
  if (self->key)
    self->pending = g_timeout_add (PAUSE_MS, on_pause, self);
}

static void
follow_session (PfoNoteEntry *self)
{
  const char *note;

  if (g_strcmp0 (self->key, pfo_session_get_selection (self->session)) != 0)
    store (self);
  if (self->pending != 0)
    return;

  pfo_request_set (&self->key, pfo_session_get_selection (self->session));
  note = self->key ? g_hash_table_lookup (pfo_session_get_study (self->session)->notes, self->key) : NULL;
  if (!g_str_equal (note ? note : "", gtk_editable_get_text (self->entry)))
    {
      g_signal_handlers_block_by_func (self->entry, on_typed, self);
      gtk_editable_set_text (self->entry, note ? note : "");
      g_signal_handlers_unblock_by_func (self->entry, on_typed, self);
    }
  gtk_widget_set_sensitive (GTK_WIDGET (self), self->key != NULL);
}

static void
pfo_note_entry_dispose (GObject *object)
{
  PfoNoteEntry *self = PFO_NOTE_ENTRY (object);

  g_clear_handle_id (&self->pending, g_source_remove);
  g_clear_pointer (&self->key, g_free);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (pfo_note_entry_parent_class)->dispose (object);
}

static void
pfo_note_entry_class_init (PfoNoteEntryClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = pfo_note_entry_dispose;
}

static void
pfo_note_entry_init (PfoNoteEntry *self)
{
  GtkEventController *focus = gtk_event_controller_focus_new ();

  self->entry = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("Add a note to this row"), "width-chars", 8,
                              "max-width-chars", 36, NULL);
  pfo_widget_set_name (self->entry, _ ("Note"));
  g_signal_connect_swapped (self->entry, "changed", G_CALLBACK (on_typed), self);
  g_signal_connect_swapped (self->entry, "activate", G_CALLBACK (store), self);
  g_signal_connect_swapped (focus, "leave", G_CALLBACK (store), self);
  gtk_widget_add_controller (GTK_WIDGET (self), focus);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->entry));
}

GtkWidget *
pfo_note_entry_new (PfoSession *session)
{
  PfoNoteEntry *self = g_object_new (PFO_TYPE_NOTE_ENTRY, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (session, "changed", G_CALLBACK (follow_session), self, G_CONNECT_SWAPPED);
  follow_session (self);
  return GTK_WIDGET (self);
}
