#include "config.h"

#include "ui/details/pfo-details-pane.h"

#include <glib/gi18n.h>

#include "ui/details/pfo-note-entry.h"
#include "ui/details/pfo-selection-table.h"
#include "ui/details/pfo-source-pane.h"
#include "ui/pfo-widgets.h"

struct _PfoDetailsPane
{
  PfoPane parent_instance;

  GtkStack *stack;
  GtkLabel *name;
  GtkBox *bar, *source_box, *calls_box;
  AdwBin *toggle_bin;
  GtkWidget *instructions;

  PfoSourcePane *source;
};

G_DEFINE_FINAL_TYPE (PfoDetailsPane, pfo_details_pane, PFO_TYPE_PANE)

void
pfo_details_pane_open_source (PfoDetailsPane *self, const char *file, guint line, guint last_line, int run)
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
  pfo_label_show_text (self->name, text->str);
}

static gboolean
is_source_tab (PfoDetailsPane *self, const char *name)
{
  return g_strcmp0 (name, "source") == 0;
}

void
pfo_details_pane_set_upright (PfoDetailsPane *self, gboolean is_upright)
{
  GtkBox *const boxes[] = { self->bar, self->source_box, self->calls_box };

  for (gsize i = 0; i < G_N_ELEMENTS (boxes); i++)
    gtk_orientable_set_orientation (GTK_ORIENTABLE (boxes[i]),
                                    is_upright ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
}

static void
pfo_details_pane_attach (PfoPane *pane, PfoSession *session)
{
  PfoDetailsPane *self = PFO_DETAILS_PANE (pane);
  GtkWidget *toggle = pfo_check_new (_ ("Machine code"), FALSE);

  self->source = PFO_SOURCE_PANE (pfo_source_pane_new (session));
  gtk_box_prepend (self->source_box, GTK_WIDGET (self->source));
  adw_bin_set_child (self->toggle_bin, toggle);
  g_object_bind_property (toggle, "active", self->instructions, "visible", G_BINDING_SYNC_CREATE);
}

static void
pfo_details_pane_class_init (PfoDetailsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_details_pane_attach;
  g_type_ensure (PFO_TYPE_NOTE_ENTRY);
  g_type_ensure (PFO_TYPE_SELECTION_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("details/pfo-details-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoDetailsPane, stack);
  gtk_widget_class_bind_template_child (widget_class, PfoDetailsPane, name);
  gtk_widget_class_bind_template_child (widget_class, PfoDetailsPane, bar);
  gtk_widget_class_bind_template_child (widget_class, PfoDetailsPane, source_box);
  gtk_widget_class_bind_template_child (widget_class, PfoDetailsPane, calls_box);
  gtk_widget_class_bind_template_child (widget_class, PfoDetailsPane, toggle_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoDetailsPane, instructions);
  gtk_widget_class_bind_template_callback (widget_class, is_source_tab);
  gtk_widget_class_bind_template_callback (widget_class, on_details_shown);
  gtk_widget_class_bind_template_callback (widget_class, on_instruction_selected);
}

static void
pfo_details_pane_init (PfoDetailsPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
