#include "ui/window/pfo-page-switcher.h"

#include <glib/gi18n.h>

#include "ui/pages/pfo-pages.h"
#include "ui/pfo-widgets.h"

/* The first that fits is shown. */
typedef enum
{
  FORM_FULL,
  FORM_LABELS,
  FORM_ICONS, /* only the page in front has its name */
  FORM_MENU,
  FORM_TITLE,
  N_FORMS
} Form;

struct _PfoPageSwitcher
{
  PfoPane parent_instance;

  GtkWidget *forms[N_FORMS];
  gboolean has_pages;
};

G_DEFINE_FINAL_TYPE (PfoPageSwitcher, pfo_page_switcher, PFO_TYPE_PANE)

static int
measure_form (PfoPageSwitcher *self, Form form, GtkOrientation orientation, int *natural)
{
  int minimum;

  gtk_widget_measure (self->forms[form], orientation, -1, &minimum, natural, NULL, NULL);
  return minimum;
}

static void
pfo_page_switcher_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                           int *minimum_baseline, int *natural_baseline)
{
  PfoPageSwitcher *self = PFO_PAGE_SWITCHER (widget);

  *minimum = measure_form (self, self->has_pages ? FORM_FULL : FORM_TITLE, orientation, natural);
  if (self->has_pages && orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = measure_form (self, FORM_MENU, orientation, NULL);
}

static void
pfo_page_switcher_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  PfoPageSwitcher *self = PFO_PAGE_SWITCHER (widget);
  Form shown = self->has_pages ? FORM_FULL : FORM_TITLE;
  int natural;

  while (measure_form (self, shown, GTK_ORIENTATION_HORIZONTAL, &natural) > width && shown < FORM_MENU)
    shown++;
  for (Form form = 0; form < N_FORMS; form++)
    gtk_widget_set_child_visible (self->forms[form], form == shown);
  natural = MIN (natural, width);
  height = MAX (height, measure_form (self, shown, GTK_ORIENTATION_VERTICAL, NULL));
  gtk_widget_size_allocate (self->forms[shown], &(GtkAllocation){ (width - natural) / 2, 0, natural, height }, -1);
}

static void
follow_document (PfoPageSwitcher *self)
{
  gboolean has_pages = pfo_document_has_runs (pfo_pane_get_session (self)->document);

  if (self->has_pages != has_pages)
    gtk_widget_queue_resize (GTK_WIDGET (self));
  self->has_pages = has_pages;
}

static void
follow_view (PfoPageSwitcher *self)
{
  const PfoViewType *page = pfo_page_of (pfo_navigation_get_view (pfo_pane_get_session (self)->navigation));

  gtk_menu_button_set_label (GTK_MENU_BUTTON (self->forms[FORM_MENU]), _ (page->page.title));
}

static void
pfo_page_switcher_attach (PfoPane *pane, PfoSession *session)
{
  PfoPageSwitcher *self = PFO_PAGE_SWITCHER (pane);

  pfo_follow (self, session->document, "notify::has-runs", follow_document);
  pfo_follow (self, session->navigation, "notify::view", follow_view);
  g_object_bind_property (session->document, "title", self->forms[FORM_TITLE], "title", G_BINDING_SYNC_CREATE);
  follow_document (self);
  follow_view (self);
}

static void
pfo_page_switcher_dispose (GObject *object)
{
  for (Form form = 0; form < N_FORMS; form++)
    g_clear_pointer (&PFO_PAGE_SWITCHER (object)->forms[form], gtk_widget_unparent);
  G_OBJECT_CLASS (pfo_page_switcher_parent_class)->dispose (object);
}

static void
pfo_page_switcher_class_init (PfoPageSwitcherClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = pfo_page_switcher_dispose;
  GTK_WIDGET_CLASS (klass)->measure = pfo_page_switcher_measure;
  GTK_WIDGET_CLASS (klass)->size_allocate = pfo_page_switcher_size_allocate;
  PFO_PANE_CLASS (klass)->attach = pfo_page_switcher_attach;
}

static GtkWidget *
add_button (GtkWidget *box, const PfoViewType *page, const char *action, GtkWidget *content)
{
  GtkWidget *button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "child", content, "has-frame", FALSE, NULL);

  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), action);
  pfo_widget_set_name (button, _ (page->page.title));
  gtk_box_append (GTK_BOX (box), button);
  return button;
}

static void
add_icon_button (GtkWidget *box, const PfoViewType *page, const char *action)
{
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *label = gtk_label_new (_ (page->page.title));
  GtkWidget *button = add_button (box, page, action, content);

  gtk_box_append (GTK_BOX (content), gtk_image_new_from_icon_name (page->page.icon));
  gtk_box_append (GTK_BOX (content), label);
  gtk_widget_set_tooltip_text (button, _ (page->page.title));
  g_object_bind_property (button, "active", label, "visible", G_BINDING_SYNC_CREATE);
}

static void
pfo_page_switcher_init (PfoPageSwitcher *self)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  gtk_widget_set_layout_manager (GTK_WIDGET (self), NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "page-switcher");
  self->forms[FORM_FULL] = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 3);
  self->forms[FORM_LABELS] = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  self->forms[FORM_ICONS] = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 3);
  for (guint i = 0; pfo_page_get (i) != NULL; i++)
    {
      const PfoViewType *page = pfo_page_get (i);
      g_autofree char *action = g_strconcat ("win.page::", page->name, NULL);

      add_button (
          self->forms[FORM_FULL], page, action,
          g_object_new (ADW_TYPE_BUTTON_CONTENT, "icon-name", page->page.icon, "label", _ (page->page.title), NULL));
      add_button (self->forms[FORM_LABELS], page, action, gtk_label_new (_ (page->page.title)));
      add_icon_button (self->forms[FORM_ICONS], page, action);
      g_menu_append (menu, _ (page->page.title), action);
    }
  self->forms[FORM_MENU] =
      g_object_new (GTK_TYPE_MENU_BUTTON, "menu-model", menu, "has-frame", FALSE, "tooltip-text", _ ("Pages"), NULL);
  self->forms[FORM_TITLE] = adw_window_title_new ("", "");
  for (Form form = 0; form < N_FORMS; form++)
    {
      gtk_widget_set_parent (self->forms[form], GTK_WIDGET (self));
      gtk_widget_set_child_visible (self->forms[form], form == FORM_TITLE);
    }
}
