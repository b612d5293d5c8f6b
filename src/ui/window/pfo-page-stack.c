#include "ui/window/pfo-page-stack.h"

#include <glib/gi18n.h>

#include "ui/pages/pfo-pages.h"
#include "ui/pfo-widgets.h"

struct _PfoPageStack
{
  PfoPane parent_instance;

  GtkStack *stack;
  GHashTable *last_views; /* a page to the view that it showed last */
};

G_DEFINE_FINAL_TYPE (PfoPageStack, pfo_page_stack, PFO_TYPE_PANE)

GtkWidget *
pfo_page_stack_get_page (PfoPageStack *self)
{
  return pfo_document_has_runs (pfo_pane_get_session (self)->document) ? gtk_stack_get_visible_child (self->stack)
                                                                       : NULL;
}

void
pfo_page_stack_show_page (PfoPageStack *self, const PfoViewType *view)
{
  const PfoViewType *page = pfo_page_of (view);
  const PfoViewType *last = g_hash_table_lookup (self->last_views, page);

  pfo_navigation_set_view (pfo_pane_get_session (self)->navigation, last != NULL ? last : page);
}

static void
update (PfoPageStack *self)
{
  PfoSession *session = pfo_pane_get_session (self);
  const PfoViewType *view = pfo_navigation_get_view (session->navigation);
  const PfoViewType *page = pfo_page_of (view);
  GtkWidget *widget = gtk_stack_get_child_by_name (self->stack, page->name);

  g_hash_table_insert (self->last_views, (gpointer) page, (gpointer) view);
  if (!pfo_document_has_runs (session->document)
      || (widget != NULL && widget == gtk_stack_get_visible_child (self->stack)))
    return;
  if (widget == NULL)
    {
      widget = pfo_page_new (page, session);
      pfo_widget_set_name (widget, _ (page->page.title));
      gtk_stack_add_named (self->stack, widget, page->name);
    }
  /* The stack would hand the focus to the new page's first button. */
  if (gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL)
    gtk_root_set_focus (gtk_widget_get_root (GTK_WIDGET (self)), NULL);
  gtk_stack_set_visible_child (self->stack, widget);
}

static void
pfo_page_stack_attach (PfoPane *pane, PfoSession *session)
{
  PfoPageStack *self = PFO_PAGE_STACK (pane);

  pfo_follow (self, session->navigation, "notify::view", update);
  pfo_follow (self, session->document, "notify::has-runs", update);
  update (self);
}

static void
pfo_page_stack_finalize (GObject *object)
{
  g_hash_table_unref (PFO_PAGE_STACK (object)->last_views);
  G_OBJECT_CLASS (pfo_page_stack_parent_class)->finalize (object);
}

static void
pfo_page_stack_class_init (PfoPageStackClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pfo_page_stack_finalize;
  PFO_PANE_CLASS (klass)->attach = pfo_page_stack_attach;
}

static void
pfo_page_stack_init (PfoPageStack *self)
{
  self->last_views = g_hash_table_new (NULL, NULL);
  self->stack = g_object_new (GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->stack));
}
