#include "ui/pfo-option-menu.h"

#include "present/charts/pfo-chart-spec.h"
#include "ui/pfo-widgets.h"

/* Names from reports can be of any length. The button narrows where room is short; the list shows them whole. */
#define BUTTON_CHARS 14
#define LIST_CHARS 60

struct _PfoOptionMenu
{
  AdwBin parent_instance;

  GtkDropDown *drop_down;
  GListStore *choices;
  GSignalGroup *options;
  char *option, *fallback;
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (PfoOptionMenu, pfo_option_menu, ADW_TYPE_BIN)

enum
{
  PROP_OPTIONS = 1,
  PROP_OPTION,
  PROP_LABEL,
  N_PROPERTIES
};

static const char *
get_value (gpointer choice)
{
  return g_value_get_string (pfo_item_peek (choice, "value"));
}

static guint
find_value (PfoOptionMenu *self, const char *value)
{
  PfoChoiceItem *choice;

  for (guint i = 0; (choice = pfo_list_peek (self->choices, i)) != NULL; i++)
    if (g_strcmp0 (get_value (choice), value) == 0)
      return i;
  return GTK_INVALID_LIST_POSITION;
}

static void
read_option (PfoOptionMenu *self)
{
  g_autoptr (GObject) options = self->options != NULL ? g_signal_group_dup_target (self->options) : NULL;
  g_auto (GValue) value = G_VALUE_INIT;
  guint position;

  if (options == NULL || self->option == NULL)
    return;
  g_object_get_property (options, self->option, g_value_init (&value, G_TYPE_STRING));
  position = find_value (self, g_value_get_string (&value));
  if (position == GTK_INVALID_LIST_POSITION)
    position = find_value (self, self->fallback);
  self->is_updating = TRUE;
  gtk_drop_down_set_selected (self->drop_down, position != GTK_INVALID_LIST_POSITION ? position : 0);
  self->is_updating = FALSE;
}

static void
on_option_changed (PfoOptionMenu *self, GParamSpec *spec)
{
  if (g_strcmp0 (spec->name, self->option) == 0)
    read_option (self);
}

static void
on_chosen (PfoOptionMenu *self)
{
  g_autoptr (GObject) options = self->options != NULL ? g_signal_group_dup_target (self->options) : NULL;
  PfoChoiceItem *choice = gtk_drop_down_get_selected_item (self->drop_down);

  if (self->is_updating || options == NULL || choice == NULL)
    return;
  if (*get_value (choice) == '\0')
    pfo_view_options_reset (PFO_VIEW_OPTIONS (options), self->option);
  else if (g_object_class_find_property (G_OBJECT_GET_CLASS (options), self->option)->value_type == G_TYPE_UINT)
    g_object_set (options, self->option, (guint) g_ascii_strtoull (get_value (choice), NULL, 10), NULL);
  else
    g_object_set (options, self->option, get_value (choice), NULL);
}

static void
fill_choice (gpointer item, guint position, gconstpointer data)
{
  const char *const *const *lists = data;

  g_object_set (item, "value", lists[0][position], "label", lists[1][position], NULL);
}

void
pfo_option_menu_set_choices (PfoOptionMenu *self, const char *const *values, const char *const *labels,
                             const char *fallback)
{
  guint count = g_strv_length ((GStrv) values);

  self->is_updating = TRUE;
  pfo_list_fill (self->choices, count, fill_choice, (const char *const *[]){ values, labels });
  self->is_updating = FALSE;
  pfo_request_set (&self->fallback, fallback);
  gtk_widget_set_visible (GTK_WIDGET (self), count > 1);
  read_option (self);
}

void
pfo_option_menu_set_runs (PfoOptionMenu *self, const PfoView *view)
{
  const PfoChartSpec *chart = view != NULL && view->charts->len > 0 ? view->charts->pdata[0] : NULL;
  guint n_runs = view != NULL ? view->table->n_runs : 0;
  g_autofree const char **names = g_new0 (const char *, n_runs + 1);

  for (guint run = 0; run < n_runs; run++)
    names[run] = view->table->runs[run].name;
  pfo_option_menu_set_choices (self, names, names, chart != NULL ? chart->run_name : NULL);
}

static void
fit_label (GtkLabel *label, GParamSpec *spec, gpointer least)
{
  gtk_label_set_width_chars (label,
                             (int) MIN (g_utf8_strlen (gtk_label_get_text (label), -1), GPOINTER_TO_INT (least)));
}

static void
on_label_setup (GtkListItemFactory *factory, GtkListItem *item, gpointer least)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars",
                                   LIST_CHARS, NULL);
  GtkExpression *choice = gtk_property_expression_new (GTK_TYPE_LIST_ITEM, NULL, "item");

  g_signal_connect (label, "notify::label", G_CALLBACK (fit_label), least);
  gtk_expression_bind (gtk_property_expression_new (PFO_TYPE_CHOICE_ITEM, choice, "label"), label, "label", item);
  gtk_list_item_set_child (item, label);
}

static GtkListItemFactory *
label_factory_new (int least_chars)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();

  g_signal_connect (factory, "setup", G_CALLBACK (on_label_setup), GINT_TO_POINTER (least_chars));
  return factory;
}

static void
pfo_option_menu_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  PfoOptionMenu *self = PFO_OPTION_MENU (object);

  if (id == PROP_OPTIONS)
    g_value_take_object (value, self->options != NULL ? g_signal_group_dup_target (self->options) : NULL);
  else
    g_value_set_string (value,
                        id == PROP_OPTION ? self->option : gtk_widget_get_tooltip_text (GTK_WIDGET (self->drop_down)));
}

static void
pfo_option_menu_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  PfoOptionMenu *self = PFO_OPTION_MENU (object);

  if (self->options == NULL)
    return;
  if (id == PROP_OPTIONS)
    g_signal_group_set_target (self->options, g_value_get_object (value));
  else if (id == PROP_LABEL)
    pfo_widget_describe (self->drop_down, g_value_get_string (value));
  else
    {
      g_free (self->option);
      self->option = g_strdelimit (g_value_dup_string (value), "_", '-');
    }
  read_option (self);
}

static void
pfo_option_menu_dispose (GObject *object)
{
  PfoOptionMenu *self = PFO_OPTION_MENU (object);

  g_clear_object (&self->options);
  g_clear_object (&self->choices);
  g_clear_pointer (&self->option, g_free);
  g_clear_pointer (&self->fallback, g_free);
  G_OBJECT_CLASS (pfo_option_menu_parent_class)->dispose (object);
}

static void
pfo_option_menu_class_init (PfoOptionMenuClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  static GParamSpec *properties[N_PROPERTIES];

  object_class->get_property = pfo_option_menu_get_property;
  object_class->set_property = pfo_option_menu_set_property;
  object_class->dispose = pfo_option_menu_dispose;
  properties[PROP_OPTIONS] = g_param_spec_object ("options", NULL, NULL, PFO_TYPE_VIEW_OPTIONS, flags);
  properties[PROP_OPTION] = g_param_spec_string ("option", NULL, NULL, NULL, flags);
  properties[PROP_LABEL] = g_param_spec_string ("label", NULL, NULL, NULL, flags);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);
}

static void
pfo_option_menu_init (PfoOptionMenu *self)
{
  g_autoptr (GtkListItemFactory) button = label_factory_new (BUTTON_CHARS);
  g_autoptr (GtkListItemFactory) list = label_factory_new (LIST_CHARS);

  self->choices = g_list_store_new (PFO_TYPE_CHOICE_ITEM);
  self->options = g_signal_group_new (PFO_TYPE_VIEW_OPTIONS);
  self->drop_down =
      g_object_new (GTK_TYPE_DROP_DOWN, "factory", button, "list-factory", list, "model", self->choices, NULL);
  g_signal_group_connect_swapped (self->options, "notify", G_CALLBACK (on_option_changed), self);
  g_signal_connect_swapped (self->drop_down, "notify::selected", G_CALLBACK (on_chosen), self);
  g_object_set (self, "child", self->drop_down, "valign", GTK_ALIGN_CENTER, "visible", FALSE, NULL);
}

PfoOptionMenu *
pfo_option_menu_new (PfoViewOptions *options, const char *option, const char *label)
{
  return g_object_new (PFO_TYPE_OPTION_MENU, "options", options, "option", option, "label", label, NULL);
}
