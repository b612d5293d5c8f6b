#include "config.h"

#include "ui/details/pfo-details-pane.h"

#include <glib/gi18n.h>

#include "ui/details/pfo-note-entry.h"
#include "ui/details/pfo-selection-table.h"
#include "ui/details/pfo-source-pane.h"
#include "ui/pfo-widgets.h"

struct _PfoDetailsPane
{
  AdwBin parent_instance;

  GtkStack *stack;
  GtkLabel *name;
  PfoSourcePane *source;
};

G_DEFINE_FINAL_TYPE (PfoDetailsPane, pfo_details_pane, ADW_TYPE_BIN)

static void
on_open_source (PfoDetailsPane *self, const char *file, guint line, guint last_line, int run)
{
  pfo_source_pane_open (self->source, file, line, last_line, run);
  gtk_stack_set_visible_child_name (self->stack, "source");
}

static void
on_instruction_selected (PfoDetailsPane *self, const PfoTable *table, guint index)
{
  const PfoRow *row = &table->rows[index];

  if (row->file && row->line > 0)
    pfo_source_pane_open (self->source, row->file, row->line, 0, -1);
}

static void
on_details_shown (PfoDetailsPane *self, const PfoView *view)
{
  g_autoptr (GString) text = g_string_new (view ? view->title : "");

  for (guint i = 0; view && i < view->notes->len; i++)
    g_string_append_printf (text, "  ·  %s", (const char *) view->notes->pdata[i]);
  gtk_label_set_text (self->name, text->str);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->name), text->str);
  gtk_widget_set_visible (GTK_WIDGET (self->name), view != NULL);
}

static GtkWidget *
side_by_side (GtkWidget *start, GtkWidget *end)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, NULL);

  gtk_widget_add_css_class (end, "pane-divided");
  gtk_box_append (GTK_BOX (box), start);
  gtk_box_append (GTK_BOX (box), end);
  return box;
}

static GtkWidget *
build_details (PfoDetailsPane *self, PfoSession *session)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *table = pfo_selection_table_new (session, "details", NULL);

  self->name = GTK_LABEL (pfo_paragraph_new ("", "heading"));
  g_object_set (self->name, "selectable", TRUE, "lines", 3, "ellipsize", PANGO_ELLIPSIZE_END, "visible", FALSE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->name), "pane-bar");
  g_signal_connect_object (table, "shown", G_CALLBACK (on_details_shown), self, G_CONNECT_SWAPPED);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->name));
  gtk_box_append (GTK_BOX (box), table);
  return box;
}

static GtkWidget *
build_source (PfoDetailsPane *self, PfoSession *session, GtkWidget *toggle)
{
  GtkWidget *instructions = pfo_selection_table_new (session, "disassembly", NULL);

  self->source = PFO_SOURCE_PANE (pfo_source_pane_new (session));
  g_signal_connect_object (instructions, "row-selected", G_CALLBACK (on_instruction_selected), self, G_CONNECT_SWAPPED);
  g_object_bind_property (toggle, "active", instructions, "visible", G_BINDING_SYNC_CREATE);
  return side_by_side (GTK_WIDGET (self->source), instructions);
}

static void
on_tab_changed (GtkStack *stack, GParamSpec *pspec, GtkWidget *toggle)
{
  gtk_widget_set_visible (toggle, g_strcmp0 (gtk_stack_get_visible_child_name (stack), "source") == 0);
}

static void
pfo_details_pane_class_init (PfoDetailsPaneClass *klass)
{
}

static void
pfo_details_pane_init (PfoDetailsPane *self)
{
  self->stack = g_object_new (GTK_TYPE_STACK, "vexpand", TRUE, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
}

GtkWidget *
pfo_details_pane_new (PfoSession *session)
{
  PfoDetailsPane *self = g_object_new (PFO_TYPE_DETAILS_PANE, NULL);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *toggle = pfo_check_new (_ ("Machine code"), FALSE);
  GtkWidget *note = pfo_note_entry_new (session);

  gtk_stack_add_titled (self->stack, build_details (self, session), "details", _ ("Details"));
  gtk_stack_add_titled (self->stack, build_source (self, session, toggle), "source", _ ("Source"));
  gtk_stack_add_titled (self->stack, pfo_selection_table_new (session, "lines", NULL), "lines", _ ("Lines"));
  gtk_stack_add_titled (self->stack,
                        side_by_side (pfo_selection_table_new (session, "callers", _ ("Called by")),
                                      pfo_selection_table_new (session, "callees", _ ("Calls to"))),
                        "callers", _ ("Callers"));
  g_signal_connect_object (self->stack, "notify::visible-child", G_CALLBACK (on_tab_changed), toggle, 0);

  gtk_widget_set_visible (toggle, FALSE);
  g_object_set (note, "hexpand", TRUE, "halign", GTK_ALIGN_END, NULL);
  gtk_widget_add_css_class (bar, "pane-bar");
  gtk_widget_add_css_class (bar, "pane-tabs");
  gtk_box_append (GTK_BOX (bar), g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", self->stack, NULL));
  gtk_box_append (GTK_BOX (bar), toggle);
  gtk_box_append (GTK_BOX (bar), note);
  gtk_box_append (GTK_BOX (box), bar);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->stack));
  adw_bin_set_child (ADW_BIN (self), box);

  g_signal_connect_object (session, "open-source", G_CALLBACK (on_open_source), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
