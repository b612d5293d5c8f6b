#include "ui/pages/pfo-view-bar.h"

#include <glib/gi18n.h>

#include "present/table/pfo-cell.h"
#include "ui/pages/pfo-module-menu.h"
#include "ui/pages/pfo-pages.h"
#include "ui/pfo-option-menu.h"
#include "ui/pfo-widgets.h"
#include "ui/pfo-wrap-layout.h"

typedef struct
{
  const PfoViewType *view;
  const PfoViewOption *option;
  GtkWidget *widget;
} Control;

struct _PfoViewBar
{
  PfoPane parent_instance;

  GtkBox *box, *tabs;

  const PfoViewType *page, *view;
  GSimpleAction *tab_action;
  GArray *controls; /* of all tabs */
};

G_DEFINE_FINAL_TYPE (PfoViewBar, pfo_view_bar, PFO_TYPE_PANE)

static GParamSpec *view_property;

/* Parallel lists for pfo_option_menu_set_choices(). */
typedef struct
{
  GPtrArray *values, *labels;
} Choices;

static Choices
choices_new (void)
{
  /* Reserved, so that even an empty one has its NULL. */
  return (Choices){ g_ptr_array_new_null_terminated (1, g_free, TRUE),
                    g_ptr_array_new_null_terminated (1, NULL, TRUE) };
}

static void
choices_add (const Choices *choices, const char *value, const char *label)
{
  if (g_ptr_array_find_with_equal_func (choices->values, value, g_str_equal, NULL))
    return;
  g_ptr_array_add (choices->values, g_strdup (value));
  g_ptr_array_add (choices->labels, (gpointer) label);
}

/* Frees them. */
static void
choices_offer (const Choices *choices, PfoOptionMenu *menu, const char *fallback)
{
  pfo_option_menu_set_choices (menu, (const char *const *) choices->values->pdata,
                               (const char *const *) choices->labels->pdata, fallback);
  g_ptr_array_unref (choices->values);
  g_ptr_array_unref (choices->labels);
}

static void
offer_metrics (PfoOptionMenu *menu, const PfoTable *table)
{
  Choices choices = choices_new ();
  const char *shown = NULL;

  for (guint i = 0; i < table->n_columns; i++)
    {
      const PfoTableColumn *column = table->columns[i];

      if (column->run == PFO_NO_RUN || !pfo_table_column_is_numeric (column) || (column->flags & PFO_COLUMN_CHANGE))
        continue;
      choices_add (&choices, column->id, column->title);
      if (shown == NULL && !(column->flags & PFO_COLUMN_HIDDEN))
        shown = column->id;
    }
  choices_offer (&choices, menu, shown);
}

static void
offer_changed_runs (PfoOptionMenu *menu, const PfoTable *table)
{
  Choices choices = choices_new ();

  choices_add (&choices, "", _ ("Largest Change"));
  for (guint i = 0; i < table->n_runs && table->n_runs > 2; i++)
    if (!table->runs[i].is_baseline)
      choices_add (&choices, table->runs[i].name, table->runs[i].name);
  choices_offer (&choices, menu, "");
}

/* Runs that were recorded until a change was clear bring their own limit. */
static void
offer_limits (PfoOptionMenu *menu, const PfoView *view)
{
  static const char *const limits[] = { "1", "2", "3", "5", "10", "20" };
  g_autoptr (GPtrArray) labels = g_ptr_array_new_with_free_func (g_free);
  Choices choices = choices_new ();
  double recorded = pfo_gate_get_recorded_threshold (view->table->matching->scope);

  g_ptr_array_add (labels,
                   recorded > 0 ? g_strdup_printf (_ ("Gate: %g%%, as Recorded"), recorded) : g_strdup (_ ("No Gate")));
  choices_add (&choices, "", labels->pdata[0]);
  for (gsize i = 0; i < G_N_ELEMENTS (limits); i++)
    {
      g_ptr_array_add (labels, g_strdup_printf (_ ("Gate: %s%%"), limits[i]));
      choices_add (&choices, limits[i], labels->pdata[i + 1]);
    }
  choices_offer (&choices, menu, "");
}

void
pfo_view_bar_show (PfoViewBar *self, const PfoView *view)
{
  for (guint i = 0; i < self->controls->len; i++)
    {
      const Control *control = &g_array_index (self->controls, Control, i);
      PfoOptionMenu *menu = (PfoOptionMenu *) control->widget;

      if (control->view != view->type)
        continue;
      if (control->option->kind == PFO_OPTION_METRIC)
        offer_metrics (menu, view->table);
      else if (control->option->kind == PFO_OPTION_MODULE)
        gtk_widget_set_visible (control->widget, pfo_table_find_column (view->table, "module", PFO_NO_RUN) != NULL);
      else if (control->option->kind == PFO_OPTION_LIMIT)
        offer_limits (menu, view);
      else if (control->option->kind == PFO_OPTION_RUN && (view->type->flags & PFO_VIEW_CHANGES))
        offer_changed_runs (menu, view->table);
      else if (control->option->kind == PFO_OPTION_RUN)
        pfo_option_menu_set_runs (menu, view);
    }
}

static void
offer_fixed_choices (PfoOptionMenu *menu, const PfoViewOption *option)
{
  Choices choices = choices_new ();

  for (const PfoOptionChoice *choice = option->choices; !pfo_option_choice_is_end (choice); choice++)
    {
      g_autofree char *value = g_strdup_printf ("%u", choice->value);

      if (choice->label != NULL)
        choices_add (&choices, value, _ (choice->label));
    }
  choices_offer (&choices, menu, NULL);
}

static gboolean
option_to_text (GBinding *binding, const GValue *option, GValue *text, gpointer data)
{
  g_value_set_string (text, g_value_get_string (option) != NULL ? g_value_get_string (option) : "");
  return TRUE;
}

static gboolean
text_to_option (GBinding *binding, const GValue *text, GValue *option, gpointer data)
{
  g_value_set_string (option, *g_value_get_string (text) != '\0' ? g_value_get_string (text) : NULL);
  return TRUE;
}

static GtkWidget *
control_new (PfoViewBar *self, const PfoViewType *view, const PfoViewOption *option)
{
  const GBindingFlags both_ways = G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE;
  PfoViewOptions *options = pfo_navigation_get_options (pfo_pane_get_session (self)->navigation, view);
  g_autofree char *property = g_strdelimit (g_strdup (option->member), "_", '-');
  GtkWidget *control;

  if (option->kind == PFO_OPTION_FLAG)
    {
      control = pfo_check_new (_ (option->label), TRUE);
      g_object_bind_property (options, property, control, "active", both_ways);
    }
  else if (option->kind == PFO_OPTION_MODULE)
    control = pfo_module_menu_new (pfo_pane_get_session (self), view, option);
  else if (option->kind == PFO_OPTION_TEXT)
    {
      control = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ (option->label), NULL);
      pfo_widget_describe (control, _ (option->label));
      g_object_bind_property_full (options, property, control, "text", both_ways, option_to_text, text_to_option, NULL,
                                   NULL);
    }
  else
    {
      control = GTK_WIDGET (pfo_option_menu_new (options, property, _ (option->label)));
      if (option->kind == PFO_OPTION_CHOICE)
        offer_fixed_choices (PFO_OPTION_MENU (control), option);
    }
  return control;
}

static void
add_tab (PfoViewBar *self, const PfoViewType *view)
{
  gtk_box_append (self->tabs, g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label",
                                            _ (view->page.tab != NULL ? view->page.tab : view->title), "action-target",
                                            g_variant_new_string (view->name), "action-name", "page.tab", NULL));
  gtk_widget_set_visible (GTK_WIDGET (self->tabs), view != self->page);
  for (const PfoViewOption *option = view->options; option != NULL && option->member != NULL; option++)
    if (option->label != NULL)
      {
        Control control = { view, option, control_new (self, view, option) };

        gtk_box_append (self->box, control.widget);
        g_array_append_val (self->controls, control);
      }
}

static void
on_tab_chosen (PfoViewBar *self, GVariant *name)
{
  pfo_navigation_set_view (pfo_pane_get_session (self)->navigation,
                           pfo_view_type_find (g_variant_get_string (name, NULL)));
}

static void
follow_view (PfoViewBar *self)
{
  const PfoViewType *view = pfo_navigation_get_view (pfo_pane_get_session (self)->navigation);

  if (view == self->page || view->page.host == self->page)
    self->view = view;
  g_simple_action_set_state (self->tab_action, g_variant_new_string (self->view->name));
  for (guint i = 0; i < self->controls->len; i++)
    {
      const Control *control = &g_array_index (self->controls, Control, i);

      gtk_widget_set_child_visible (control->widget, control->view == self->view);
    }
  gtk_widget_queue_resize (GTK_WIDGET (self->box));
  g_object_notify_by_pspec (G_OBJECT (self), view_property);
}

const PfoViewType *
pfo_view_bar_get_view (PfoViewBar *self)
{
  return self->view;
}

static void
pfo_view_bar_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_pointer (value, (gpointer) PFO_VIEW_BAR (object)->view);
}

static void
pfo_view_bar_finalize (GObject *object)
{
  g_array_unref (PFO_VIEW_BAR (object)->controls);
  g_object_unref (PFO_VIEW_BAR (object)->tab_action);
  G_OBJECT_CLASS (pfo_view_bar_parent_class)->finalize (object);
}

static void
pfo_view_bar_class_init (PfoViewBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->get_property = pfo_view_bar_get_property;
  G_OBJECT_CLASS (klass)->finalize = pfo_view_bar_finalize;
  view_property = g_param_spec_pointer ("view", NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_property (G_OBJECT_CLASS (klass), 1, view_property);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("pages/pfo-view-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoViewBar, tabs);
  gtk_widget_class_bind_template_child (widget_class, PfoViewBar, box);
}

static void
pfo_view_bar_init (PfoViewBar *self)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  pfo_box_wrap (self->box, 6);
  self->controls = g_array_new (FALSE, FALSE, sizeof (Control));
  self->tab_action = g_simple_action_new_stateful ("tab", G_VARIANT_TYPE_STRING, g_variant_new_string (""));
  pfo_follow (self, self->tab_action, "change-state", on_tab_chosen);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (self->tab_action));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "page", G_ACTION_GROUP (actions));
}

GtkWidget *
pfo_view_bar_new (PfoSession *session, const PfoViewType *page)
{
  PfoViewBar *self = pfo_pane_new (PFO_TYPE_VIEW_BAR, session);

  self->page = self->view = page;
  add_tab (self, page);
  for (const PfoViewType *const *view = pfo_view_types; *view != NULL; view++)
    if ((*view)->page.host == page)
      add_tab (self, *view);
  pfo_follow (self, session->navigation, "notify::view", follow_view);
  follow_view (self);
  return GTK_WIDGET (self);
}
