#include "ui/source/pfo-source-page.h"

#include "ui/details/pfo-advice-pane.h"
#include "ui/source/pfo-source-pane.h"

struct _PfoSourcePage
{
  PfoPane parent_instance;
};

G_DEFINE_FINAL_TYPE (PfoSourcePage, pfo_source_page, PFO_TYPE_PANE)

static void
pfo_source_page_class_init (PfoSourcePageClass *klass)
{
  g_type_ensure (PFO_TYPE_ADVICE_PANE);
  g_type_ensure (PFO_TYPE_SOURCE_PANE);
  gtk_widget_class_set_template_from_resource (GTK_WIDGET_CLASS (klass), PFO_RESOURCE ("source/pfo-source-page.ui"));
  gtk_widget_class_bind_template_callback (GTK_WIDGET_CLASS (klass), pfo_source_pane_go_to_line);
}

static void
pfo_source_page_init (PfoSourcePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
