#include "ui/pages/pfo-module-menu.h"

#include <glib/gi18n.h>

#include "present/table/pfo-cell.h"
#include "ui/pfo-view-loader.h"
#include "ui/pfo-widgets.h"

struct _PfoModuleMenu
{
  PfoPane parent_instance;

  GListStore *modules;
  GtkWidget *button;
  GtkPopover *popover;
  GtkLabel *message;
  GtkColumnView *list;
  GtkColumnViewColumn *share_column;

  const PfoViewType *view;
  const PfoViewOption *option;
};

G_DEFINE_FINAL_TYPE (PfoModuleMenu, pfo_module_menu, PFO_TYPE_PANE)

static const PfoTableColumn *
find_shares (const PfoTable *table)
{
  for (guint run = 0; run < table->n_runs; run++)
    if (table->runs[run].is_baseline)
      return pfo_table_find_column (table, "share", (int) run);
  return NULL;
}

static void
fill_module (gpointer item, guint row, gconstpointer data)
{
  const PfoTable *table = data;
  g_autofree char *key = pfo_table_dup_key (table, row);
  PfoCell share = { 0 };

  if (find_shares (table) != NULL)
    pfo_table_get_cell (table, row, find_shares (table), &share);
  g_object_set (item, "name", table->rows[row].name, "key", key, "share", share.text, NULL);
}

/* Nothing is built until the list is looked at. */
static void
adjust (GtkWidget *owner, PfoRequest *request)
{
  request->by = PFO_BY_MODULE;
  request->differential = FALSE;
  g_clear_pointer (&request->within, g_free);
  g_clear_pointer (&request->without, g_strfreev);
  if (!gtk_widget_get_visible (GTK_WIDGET (PFO_MODULE_MENU (owner)->popover)))
    g_clear_pointer (&request->view, g_free);
}

static void
show (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoModuleMenu *self = PFO_MODULE_MENU (owner);
  const PfoTableColumn *shares = view != NULL ? find_shares (view->table) : NULL;
  g_autofree char *heading = shares != NULL ? pfo_table_dup_heading (view->table, shares) : NULL;
  guint count = 0;

  while (view != NULL && count < view->table->n_rows && view->table->rows[count].kind == PFO_ROW_MODULE)
    count++;
  pfo_list_fill (self->modules, count, fill_module, view != NULL ? view->table : NULL);
  pfo_label_show_text (self->message, error != NULL  ? error->message
                                      : view == NULL ? _ ("Listing the modules…")
                                                     : NULL);
  gtk_column_view_column_set_title (self->share_column, heading);
  if (count > 0)
    gtk_widget_child_focus (GTK_WIDGET (self->list), GTK_DIR_TAB_FORWARD);
}

static void
on_chosen (PfoModuleMenu *self, guint position)
{
  PfoNavigation *navigation = pfo_pane_get_session (self)->navigation;
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (navigation, self->view);
  const char *key = g_value_get_string (pfo_item_peek (pfo_list_peek (self->modules, position), "key"));

  pfo_request_set_member (request, self->option->member, g_variant_new_string (key));
  gtk_popover_popdown (self->popover);
  pfo_navigation_go (navigation, request);
}

static void
pfo_module_menu_class_init (PfoModuleMenuClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (G_TYPE_LIST_STORE);
  g_type_ensure (PFO_TYPE_MODULE_ITEM);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("pages/pfo-module-menu.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoModuleMenu, modules);
  gtk_widget_class_bind_template_child (widget_class, PfoModuleMenu, button);
  gtk_widget_class_bind_template_child (widget_class, PfoModuleMenu, popover);
  gtk_widget_class_bind_template_child (widget_class, PfoModuleMenu, message);
  gtk_widget_class_bind_template_child (widget_class, PfoModuleMenu, list);
  gtk_widget_class_bind_template_child (widget_class, PfoModuleMenu, share_column);
}

static void
pfo_module_menu_init (PfoModuleMenu *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  pfo_follow (self, self->list, "activate", on_chosen);
}

GtkWidget *
pfo_module_menu_new (PfoSession *session, const PfoViewType *view, const PfoViewOption *option)
{
  PfoModuleMenu *self = pfo_pane_new (PFO_TYPE_MODULE_MENU, session);
  PfoViewLoader *loader =
      pfo_view_loader_attach (GTK_WIDGET (self), session, &pfo_modules_view, PFO_VIEW_LOADER_DEFAULT, adjust, show);

  self->view = view;
  self->option = option;
  gtk_widget_set_tooltip_text (self->button, _ (option->label));
  pfo_follow (loader, self->popover, "notify::visible", pfo_view_loader_refresh);
  return GTK_WIDGET (self);
}
