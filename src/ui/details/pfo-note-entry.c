#include "config.h"

#include "ui/details/pfo-note-entry.h"

#include <glib/gi18n.h>

#include "ui/pfo-widgets.h"

struct _PfoNoteEntry
{
  AdwBin parent_instance;

  PfoSession *session;
  GtkEditable *entry;
};

G_DEFINE_FINAL_TYPE (PfoNoteEntry, pfo_note_entry, ADW_TYPE_BIN)

static void
on_typed (PfoNoteEntry *self)
{
  const char *key = pfo_session_get_selection (self->session);

  if (key)
    pfo_session_set_note (self->session, key, gtk_editable_get_text (self->entry));
}

static void
follow_session (PfoNoteEntry *self)
{
  const char *key = pfo_session_get_selection (self->session);
  const char *note = key ? g_hash_table_lookup (pfo_session_get_study (self->session)->notes, key) : NULL;

  if (!g_str_equal (note ? note : "", gtk_editable_get_text (self->entry)))
    {
      g_signal_handlers_block_by_func (self->entry, on_typed, self);
      gtk_editable_set_text (self->entry, note ? note : "");
      g_signal_handlers_unblock_by_func (self->entry, on_typed, self);
    }
  gtk_widget_set_sensitive (GTK_WIDGET (self), key != NULL);
}

static void
pfo_note_entry_dispose (GObject *object)
{
  g_clear_object (&PFO_NOTE_ENTRY (object)->session);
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
  self->entry = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("Add a note to this row"), "width-chars", 8,
                              "max-width-chars", 36, NULL);
  pfo_widget_set_name (self->entry, _ ("Note"));
  g_signal_connect_swapped (self->entry, "changed", G_CALLBACK (on_typed), self);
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
