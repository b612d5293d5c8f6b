#include "ui/pfo-widgets.h"

#define MAX_OPTION_LENGTH 24

void
pfo_widget_set_name (gpointer widget, const char *name)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void
pfo_widget_describe (gpointer widget, const char *name)
{
  pfo_widget_set_name (widget, name);
  gtk_widget_set_tooltip_text (widget, name);
}

void
pfo_attributes_join_options (PangoAttrList *attributes, const char *text, guint length)
{
  for (const char *dash = strchr (text, '-'), *end; dash != NULL; dash = strchr (end, '-'))
    {
      PangoAttribute *whole;

      end = dash + strspn (dash, "-" G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS);
      if (dash > text && g_ascii_isalnum (dash[-1]))
        continue;
      whole = pango_attr_allow_breaks_new (FALSE);
      whole->start_index = (guint) (dash - text);
      whole->end_index = MIN ((guint) (end - text), whole->start_index + length);
      pango_attr_list_insert (attributes, whole);
    }
}

void
pfo_label_keep_options_whole (GtkLabel *label)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pfo_attributes_join_options (attributes, gtk_label_get_text (label), MAX_OPTION_LENGTH);
  gtk_label_set_attributes (label, attributes);
}

GtkWidget *
pfo_paragraph_new (const char *text, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text != NULL ? text : "", "xalign", 0.0, "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);

  if (css_class != NULL)
    gtk_widget_add_css_class (label, css_class);
  pfo_label_keep_options_whole (GTK_LABEL (label));
  return label;
}

void
pfo_label_show_text (GtkLabel *label, const char *text)
{
  gtk_label_set_text (label, text != NULL ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL && *text != '\0');
}

void
pfo_label_show_sentences (GtkLabel *label, const GPtrArray *sentences)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; sentences != NULL && i < sentences->len; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? " " : "", (const char *) g_ptr_array_index (sentences, i));
  pfo_label_show_text (label, text->str);
  pfo_label_keep_options_whole (label);
}

static gboolean
on_check_key (GtkWidget *check, guint key, guint code, GdkModifierType modifiers)
{
  gboolean is_back = key == GDK_KEY_Up || key == GDK_KEY_Left;

  if ((!is_back && key != GDK_KEY_Down && key != GDK_KEY_Right)
      || (modifiers & gtk_accelerator_get_default_mod_mask ()) != 0)
    return FALSE;
  g_signal_emit_by_name (gtk_widget_get_native (check), "move-focus",
                         is_back ? GTK_DIR_TAB_BACKWARD : GTK_DIR_TAB_FORWARD);
  return TRUE;
}

GtkWidget *
pfo_check_new (const char *label, gboolean has_mnemonic)
{
  GtkWidget *check =
      has_mnemonic ? gtk_check_button_new_with_mnemonic (label) : gtk_check_button_new_with_label (label);
  GtkEventController *keys = gtk_event_controller_key_new ();

  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_check_key), check);
  gtk_widget_add_controller (check, keys);
  return check;
}

void
pfo_widget_use_options (gpointer widget, PfoViewOptions *options)
{
  g_autoptr (GSimpleActionGroup) actions = pfo_view_options_new_actions (options);

  gtk_widget_insert_action_group (widget, "options", G_ACTION_GROUP (actions));
}

void
pfo_box_clear (GtkBox *box)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (box))) != NULL)
    gtk_box_remove (box, child);
}

gpointer
pfo_widget_find (GtkWidget *root, GType type)
{
  g_autoptr (GPtrArray) stack = g_ptr_array_new ();

  g_ptr_array_add (stack, root);
  while (stack->len > 0)
    {
      GtkWidget *widget = g_ptr_array_steal_index (stack, stack->len - 1);

      if (!gtk_widget_get_mapped (widget))
        continue;
      if (G_TYPE_CHECK_INSTANCE_TYPE (widget, type))
        return widget;
      for (widget = gtk_widget_get_last_child (widget); widget != NULL; widget = gtk_widget_get_prev_sibling (widget))
        g_ptr_array_add (stack, widget);
    }
  return NULL;
}

typedef struct
{
  const char *resource;
  GtkBuilderScope *scope;
} RowSource;

static void
row_source_free (gpointer data)
{
  g_clear_object (&((RowSource *) data)->scope);
  g_free (data);
}

static GtkWidget *
create_row (gpointer item, gpointer data)
{
  const RowSource *source = data;
  g_autoptr (GtkBuilder) builder = gtk_builder_new ();
  g_autoptr (GError) error = NULL;

  gtk_builder_set_scope (builder, source->scope);
  gtk_builder_set_current_object (builder, item);
  if (!gtk_builder_add_from_resource (builder, source->resource, &error))
    g_error ("%s", error->message);
  return GTK_WIDGET (g_object_ref (gtk_builder_get_object (builder, "row")));
}

void
pfo_list_box_bind (GtkListBox *list, GListModel *model, const char *resource, GtkBuilderScope *scope)
{
  const RowSource source = { resource, scope != NULL ? g_object_ref (scope) : NULL };

  gtk_list_box_bind_model (list, model, create_row, g_memdup2 (&source, sizeof source), row_source_free);
}

GtkWidget *
pfo_error_page_new (const char *title, const GError *error)
{
  gboolean expected =
      g_error_matches (error, PFO_ERROR, PFO_ERROR_NO_DATA) || g_error_matches (error, PFO_ERROR, PFO_ERROR_USAGE);
  GtkWidget *label = pfo_paragraph_new (error->message, NULL);
  GtkWidget *page = g_object_new (ADW_TYPE_STATUS_PAGE, "title", title, "vexpand", TRUE, "icon-name",
                                  expected ? "dialog-information-symbolic" : "dialog-warning-symbolic", "child",
                                  g_object_new (ADW_TYPE_CLAMP, "child", label, NULL), NULL);

  g_object_set (label, "selectable", TRUE, "justify", GTK_JUSTIFY_CENTER, "xalign", 0.5, NULL);
  gtk_widget_add_css_class (page, "compact");
  return page;
}

void
pfo_theme_init_for_style (PfoTheme *theme)
{
  AdwStyleManager *style = adw_style_manager_get_default ();

  pfo_theme_init (theme, adw_style_manager_get_dark (style), adw_style_manager_get_high_contrast (style), NULL, 1);
}

void
pfo_theme_init_for_widget (PfoTheme *theme, GtkWidget *widget)
{
  AdwStyleManager *style = adw_style_manager_get_default ();
  const PangoFontDescription *font = pango_context_get_font_description (gtk_widget_get_pango_context (widget));
  double size = pango_font_description_get_size (font) / (double) PANGO_SCALE;

  if (!pango_font_description_get_size_is_absolute (font))
    size *= 96.0 / 72.0;
  /* Labels of a chart are a little smaller than body text. */
  pfo_theme_init (theme, adw_style_manager_get_dark (style), adw_style_manager_get_high_contrast (style),
                  pango_font_description_get_family (font), CLAMP (0.9 * size / PFO_THEME_FONT_SIZE, 0.9, 3.0));
}

GdkRGBA
pfo_color_to_rgba (PfoColor color)
{
  return (GdkRGBA){ color.red, color.green, color.blue, color.alpha };
}

char *
pfo_escape_mnemonics (const char *text)
{
  GString *escaped = g_string_new (text);

  g_string_replace (escaped, "_", "__", 0);
  return g_string_free (escaped, FALSE);
}

static gboolean
unparent (gpointer widget)
{
  gtk_widget_unparent (widget);
  return G_SOURCE_REMOVE;
}

static void
restore_focus (GtkWidget *focus)
{
  if (gtk_widget_get_mapped (focus))
    gtk_widget_grab_focus (focus);
}

/* A menu closes before it activates its item, which needs the parent's actions. */
static void
on_popover_closed (GtkWidget *popover)
{
  g_idle_add_full (G_PRIORITY_DEFAULT, unparent, g_object_ref (popover), g_object_unref);
}

void
pfo_popover_show_once (GtkPopover *popover, GtkWidget *parent, double x, double y)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (parent));

  if (focus != NULL)
    pfo_follow (focus, popover, "closed", restore_focus);
  gtk_widget_set_parent (GTK_WIDGET (popover), parent);
  gtk_widget_set_halign (GTK_WIDGET (popover), GTK_ALIGN_START);
  gtk_popover_set_has_arrow (popover, FALSE);
  gtk_popover_set_pointing_to (popover, &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  g_signal_connect (popover, "closed", G_CALLBACK (on_popover_closed), NULL);
  g_signal_connect_object (parent, "destroy", G_CALLBACK (gtk_widget_unparent), popover, G_CONNECT_SWAPPED);
  gtk_popover_popup (popover);
}

GMenu *
pfo_menu_add_section (GMenu *menu)
{
  g_autoptr (GMenu) section = g_menu_new ();

  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  return section;
}
