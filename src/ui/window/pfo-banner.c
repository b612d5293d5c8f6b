#include "ui/window/pfo-banner.h"

#include <glib/gi18n.h>

#include "ui/pfo-compat.h"

struct _PfoBanner
{
  PfoPane parent_instance;

  GtkLabel *label;
  GtkButton *more;
};

G_DEFINE_FINAL_TYPE (PfoBanner, pfo_banner, PFO_TYPE_PANE)

static void
update (PfoBanner *self)
{
  GListModel *warnings = pfo_document_get_warnings (pfo_pane_get_session (self)->document);
  PfoWarningItem *first = NULL, *item;
  g_autofree char *more = NULL;
  guint count = 0;

  for (guint i = 0; (item = pfo_list_peek (warnings, i)) != NULL; i++)
    if (!g_value_get_boolean (pfo_item_peek (item, "dismissed")) && count++ == 0)
      first = item;
  gtk_widget_set_visible (GTK_WIDGET (self), first != NULL);
  if (first == NULL)
    return;
  more = g_strdup_printf (ngettext ("Show %u Message", "Show %u Messages", count), count);
  gtk_label_set_text (self->label, g_value_get_string (pfo_item_peek (first, "message")));
  gtk_button_set_label (self->more, count > 1 ? more : _ ("Show Message"));
  if (g_value_get_boolean (pfo_item_peek (first, "is-failure")))
    gtk_widget_add_css_class (GTK_WIDGET (self), "failure");
  else
    gtk_widget_remove_css_class (GTK_WIDGET (self), "failure");
}

static GtkWidget *
warning_list_new (GListModel *warnings)
{
  GtkWidget *list = gtk_list_view_new (
      GTK_SELECTION_MODEL (gtk_no_selection_new (g_object_ref (warnings))),
      gtk_builder_list_item_factory_new_from_resource (NULL, PFO_RESOURCE ("window/pfo-warning-row.ui")));

  gtk_widget_add_css_class (list, "warnings");
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy", GTK_POLICY_NEVER,
                       "propagate-natural-width", TRUE, "min-content-height", 200, NULL);
}

void
pfo_banner_show_all (GtkWidget *owner, PfoDocument *document)
{
  PfoQuestion question = { _ ("Warnings"), .answers = { { "close", _ ("_Close") } } };

  if (g_list_model_get_n_items (pfo_document_get_warnings (document)) > 0)
    question.extra = warning_list_new (pfo_document_get_warnings (document));
  else
    question.body = _ ("Every input was read without a warning.");
  pfo_ask (owner, &question, NULL, NULL, NULL);
}

static void
on_more (PfoBanner *self)
{
  pfo_banner_show_all (GTK_WIDGET (self), pfo_pane_get_session (self)->document);
}

static void
on_dismiss (PfoBanner *self)
{
  pfo_document_dismiss_warnings (pfo_pane_get_session (self)->document);
}

static void
pfo_banner_attach (PfoPane *pane, PfoSession *session)
{
  PfoBanner *self = PFO_BANNER (pane);

  pfo_follow (self, session->document, "notify::warnings", update);
  update (self);
}

static void
pfo_banner_class_init (PfoBannerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_banner_attach;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("window/pfo-banner.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoBanner, label);
  gtk_widget_class_bind_template_child (widget_class, PfoBanner, more);
  gtk_widget_class_bind_template_callback (widget_class, on_more);
  gtk_widget_class_bind_template_callback (widget_class, on_dismiss);
}

static void
pfo_banner_init (PfoBanner *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
