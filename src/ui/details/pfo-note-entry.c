#include "ui/details/pfo-note-entry.h"

struct _PfoNoteEntry
{
  PfoPane parent_instance;

  PfoSession *session;
  GtkEditable *entry;
};

G_DEFINE_FINAL_TYPE (PfoNoteEntry, pfo_note_entry, PFO_TYPE_PANE)

static void
on_typed (PfoNoteEntry *self)
{
  const char *key = pfo_navigation_get_selection (self->session->navigation);

  if (key)
    pfo_document_set_note (self->session->document, key, gtk_editable_get_text (self->entry));
}

static void
show_note (PfoNoteEntry *self)
{
  const char *key = pfo_navigation_get_selection (self->session->navigation);
  const char *note = key ? g_hash_table_lookup (pfo_document_get_study (self->session->document)->notes, key) : NULL;

  if (!g_str_equal (note ? note : "", gtk_editable_get_text (self->entry)))
    {
      g_signal_handlers_block_by_func (self->entry, on_typed, self);
      gtk_editable_set_text (self->entry, note ? note : "");
      g_signal_handlers_unblock_by_func (self->entry, on_typed, self);
    }
  gtk_widget_set_sensitive (GTK_WIDGET (self), key != NULL);
}

static void
pfo_note_entry_attach (PfoPane *pane, PfoSession *session)
{
  PfoNoteEntry *self = PFO_NOTE_ENTRY (pane);

  self->session = session;
  pfo_follow (self, session->navigation, "notify::selection", show_note);
  pfo_follow (self, session->document, "notes-changed", show_note);
  show_note (self);
}

static void
pfo_note_entry_class_init (PfoNoteEntryClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_note_entry_attach;
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("details/pfo-note-entry.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoNoteEntry, entry);
  gtk_widget_class_bind_template_callback (widget_class, on_typed);
}

static void
pfo_note_entry_init (PfoNoteEntry *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
