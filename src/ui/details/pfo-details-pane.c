#include "config.h"

#include "ui/details/pfo-details-pane.h"

#include <glib/gi18n.h>

#include "ui/details/pfo-advice-pane.h"
#include "ui/details/pfo-note-entry.h"
#include "ui/details/pfo-selection-table.h"
#include "ui/pfo-widgets.h"
#include "ui/source/pfo-source-pane.h"

struct _PfoDetailsPane
{
  PfoPane parent_instance;

  GtkStack *stack;
  GtkLabel *name;
  GtkBox *bar, *source_box, *calls_box;

  gboolean has_loop; /* selected */
};

G_DEFINE_FINAL_TYPE (PfoDetailsPane, pfo_details_pane, PFO_TYPE_PANE)

static void
on_details_shown (PfoDetailsPane *self, const PfoView *view)
{
  g_autoptr (GString) text = g_string_new (view ? view->title : "");

  for (guint i = 0; view && i < view->notes->len; i++)
    g_string_append_printf (text, "  ·  %s", (const char *) view->notes->pdata[i]);
  pfo_label_show_text (self->name, text->str);
}

void
pfo_details_pane_set_upright (PfoDetailsPane *self, gboolean is_upright)
{
  GtkBox *const boxes[] = { self->bar, self->source_box, self->calls_box };

  for (gsize i = 0; i < G_N_ELEMENTS (boxes); i++)
    gtk_orientable_set_orientation (GTK_ORIENTABLE (boxes[i]),
                                    is_upright ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
}

/* A loop's advice stands beside its source. From one loop to the next, the user's choice of tab holds. */
static void
follow_selection (PfoDetailsPane *self)
{
  gboolean had_loop = self->has_loop;

  self->has_loop =
      pfo_row_key_get_kind (pfo_navigation_get_selection (pfo_pane_get_session (self)->navigation)) == PFO_ROW_LOOP;
  if (self->has_loop && !had_loop)
    gtk_stack_set_visible_child_name (self->stack, "source");
}

static void
pfo_details_pane_attach (PfoPane *pane, PfoSession *session)
{
  pfo_follow (pane, session->navigation, "notify::selection", follow_selection);
  follow_selection (PFO_DETAILS_PANE (pane));
}

static void
pfo_details_pane_class_init (PfoDetailsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_details_pane_attach;
  g_type_ensure (PFO_TYPE_ADVICE_PANE);
  g_type_ensure (PFO_TYPE_NOTE_ENTRY);
  g_type_ensure (PFO_TYPE_SELECTION_TABLE);
  g_type_ensure (PFO_TYPE_SOURCE_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("details/pfo-details-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoDetailsPane, stack);
  gtk_widget_class_bind_template_child (widget_class, PfoDetailsPane, name);
  gtk_widget_class_bind_template_child (widget_class, PfoDetailsPane, bar);
  gtk_widget_class_bind_template_child (widget_class, PfoDetailsPane, source_box);
  gtk_widget_class_bind_template_child (widget_class, PfoDetailsPane, calls_box);
  gtk_widget_class_bind_template_callback (widget_class, on_details_shown);
  gtk_widget_class_bind_template_callback (widget_class, pfo_source_pane_go_to_line);
}

static void
pfo_details_pane_init (PfoDetailsPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
