#include "ui/sidebar/pfo-run-row.h"

#include <glib/gi18n.h>

#include "ui/pfo-compat.h"
#include "ui/pfo-run-dot.h"
#include "ui/pfo-widgets.h"
#include "ui/sidebar/pfo-run-actions.h"

#define SEPARATOR " · "

struct _PfoRunRow
{
  AdwBin parent_instance;

  GtkMenuButton *button;
  PfoRunItem *item; /* or NULL */
  GSignalGroup *item_signals;
  gboolean is_asleep;
  guint wake_source;
};

G_DEFINE_FINAL_TYPE (PfoRunRow, pfo_run_row, ADW_TYPE_BIN)

void
pfo_run_row_add_part (GString *line, const char *format, ...)
{
  g_autoptr (GString) part = g_string_new (NULL);
  va_list arguments;
  const char *last_line = strrchr (line->str, '\n');

  /* Two parts fill a line, and a line that wrapped by itself would end in a separator. */
  if (line->len > 0)
    g_string_append (line, strstr (last_line != NULL ? last_line : line->str, SEPARATOR) != NULL ? "\n" : SEPARATOR);
  va_start (arguments, format);
  g_string_vprintf (part, format, arguments);
  va_end (arguments);
  g_string_replace (part, " ", "\u00a0", 0);
  g_string_append (line, part->str);
}

static char *
dup_facts (PfoRunRow *self, const char *standing, gboolean is_hidden, gboolean is_baseline, guint repeats,
           guint workers)
{
  GString *facts = g_string_new (NULL);

  if (is_hidden)
    pfo_run_row_add_part (facts, _ ("hidden"));
  if (is_baseline)
    pfo_run_row_add_part (facts, _ ("baseline"));
  if (standing != NULL)
    pfo_run_row_add_part (facts, "%s", standing);
  if (repeats > 1)
    pfo_run_row_add_part (facts, ngettext ("%u repeat", "%u repeats", repeats), repeats);
  if (workers > 0)
    pfo_run_row_add_part (facts, ngettext ("%u worker", "%u workers", workers), workers);
  return g_string_free (facts, FALSE);
}

static char *
dup_failures (PfoRunRow *self, guint failures, guint repeats)
{
  if (failures == 0)
    return g_strdup ("");
  if (failures == repeats)
    return g_strdup (_ ("failed"));
  /* Translators: of a run's repeats. */
  return g_strdup_printf (_ ("%1$u of %2$u failed"), failures, repeats);
}

static gboolean
has_text (PfoRunRow *self, const char *text)
{
  return text != NULL && *text != '\0';
}

static double
get_opacity (PfoRunRow *self, gboolean is_hidden)
{
  return is_hidden ? 0.5 : 1;
}

static void
describe (PfoRunRow *self)
{
  const char *name = g_value_get_string (pfo_item_peek (self->item, "name"));
  g_autofree char *button_name = g_strdup_printf (_ ("Edit “%s”"), name);

  pfo_widget_set_name (self, name);
  pfo_widget_describe (self->button, button_name);
}

static guint
get_position (gpointer row)
{
  return g_value_get_uint (pfo_item_peek (PFO_RUN_ROW (row)->item, "position"));
}

static const PfoStudy *
get_study (gpointer row)
{
  return pfo_document_get_study (pfo_pane_get_session (gtk_widget_get_ancestor (row, PFO_TYPE_PANE))->document);
}

static void
create_menu (GtkMenuButton *button, gpointer row)
{
  g_autoptr (GMenu) menu = pfo_run_menu_new (get_study (row), get_position (row));

  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static gboolean
pop_up_menu (GtkWidget *row, GVariant *arguments, gpointer data)
{
  gtk_menu_button_popup (PFO_RUN_ROW (row)->button);
  return TRUE;
}

static void
on_clicked (PfoRunRow *self)
{
  gtk_menu_button_popup (self->button);
}

static gboolean
rename_run (GtkWidget *row, GVariant *arguments, gpointer data)
{
  return gtk_widget_activate_action (row, "run.rename", "u", get_position (row));
}

static gboolean
remove_run (GtkWidget *row, GVariant *arguments, gpointer data)
{
  /* It is the last row that goes, whichever run does. */
  if (get_position (row) + 1 == get_study (row)->runs->len)
    pfo_list_view_focus_neighbour (row, FALSE);
  return gtk_widget_activate_action (row, "run.remove", "u", get_position (row));
}

static gboolean
move_run (GtkWidget *row, GVariant *is_down, gpointer data)
{
  guint from = get_position (row), to = g_variant_get_boolean (is_down) ? from + 1 : from - 1;

  gtk_widget_activate_action (row, "run.move", "(uu)", from, to);
  pfo_list_view_focus_neighbour (row, g_variant_get_boolean (is_down));
  return TRUE;
}

static GdkContentProvider *
on_drag_prepare (GtkWidget *row, double x, double y, GtkDragSource *source)
{
  g_autoptr (GdkPaintable) picture = gtk_widget_paintable_new (row);

  gtk_drag_source_set_icon (source, picture, (int) x, (int) y);
  return gdk_content_provider_new_typed (PFO_TYPE_RUN_ROW, row);
}

static gboolean
on_drop (GtkWidget *row, const GValue *value)
{
  PfoRunRow *dragged = g_value_get_object (value);

  return dragged->item != NULL && gtk_widget_get_root (GTK_WIDGET (dragged)) == gtk_widget_get_root (row)
         && gtk_widget_activate_action (row, "run.move", "(uu)", get_position (dragged), get_position (row));
}

/* A list keeps 200 rows, and to lay out new text in all of them takes 0.4 s. It maps only those in sight, so the others
 * hear of changes later. */
static void
set_asleep (PfoRunRow *self, gboolean is_asleep)
{
  if (self->item == NULL || self->is_asleep == is_asleep)
    return;
  self->is_asleep = is_asleep;
  if (is_asleep)
    g_object_freeze_notify (G_OBJECT (self->item));
  else
    g_object_thaw_notify (G_OBJECT (self->item));
}

static gboolean
wake (gpointer data)
{
  PFO_RUN_ROW (data)->wake_source = 0;
  set_asleep (data, FALSE);
  return G_SOURCE_REMOVE;
}

/* This comes during allocation, when text must not change. */
static void
pfo_run_row_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (pfo_run_row_parent_class)->map (widget);
  PFO_RUN_ROW (widget)->wake_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, wake, widget, NULL);
}

static void
pfo_run_row_unmap (GtkWidget *widget)
{
  g_clear_handle_id (&PFO_RUN_ROW (widget)->wake_source, g_source_remove);
  set_asleep (PFO_RUN_ROW (widget), TRUE);
  GTK_WIDGET_CLASS (pfo_run_row_parent_class)->unmap (widget);
}

static void
pfo_run_row_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_object (value, PFO_RUN_ROW (object)->item);
}

static void
pfo_run_row_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  PfoRunRow *self = PFO_RUN_ROW (object);

  set_asleep (self, FALSE);
  g_set_object (&self->item, g_value_get_object (value));
  g_signal_group_set_target (self->item_signals, self->item);
  set_asleep (self, !gtk_widget_get_mapped (GTK_WIDGET (self)));
}

static void
pfo_run_row_finalize (GObject *object)
{
  PfoRunRow *self = PFO_RUN_ROW (object);

  g_object_unref (self->item_signals);
  set_asleep (self, FALSE);
  g_clear_object (&self->item);
  G_OBJECT_CLASS (pfo_run_row_parent_class)->finalize (object);
}

static void
pfo_run_row_class_init (PfoRunRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->get_property = pfo_run_row_get_property;
  G_OBJECT_CLASS (klass)->set_property = pfo_run_row_set_property;
  G_OBJECT_CLASS (klass)->finalize = pfo_run_row_finalize;
  widget_class->map = pfo_run_row_map;
  widget_class->unmap = pfo_run_row_unmap;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), 1,
      g_param_spec_object ("item", NULL, NULL, PFO_TYPE_RUN_ITEM, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_add_binding (widget_class, GDK_KEY_Return, 0, pop_up_menu, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, pop_up_menu, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, pop_up_menu, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F2, 0, rename_run, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Delete, 0, remove_run, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Up, GDK_ALT_MASK, move_run, "b", FALSE);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Down, GDK_ALT_MASK, move_run, "b", TRUE);

  g_type_ensure (PFO_TYPE_RUN_DOT);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("sidebar/pfo-run-row.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoRunRow, button);
  gtk_widget_class_bind_template_callback (widget_class, dup_facts);
  gtk_widget_class_bind_template_callback (widget_class, dup_failures);
  gtk_widget_class_bind_template_callback (widget_class, has_text);
  gtk_widget_class_bind_template_callback (widget_class, get_opacity);
  gtk_widget_class_bind_template_callback (widget_class, on_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_prepare);
}

static void
pfo_run_row_init (PfoRunRow *self)
{
  GtkDropTarget *target = gtk_drop_target_new (PFO_TYPE_RUN_ROW, GDK_ACTION_MOVE);

  self->item_signals = g_signal_group_new (PFO_TYPE_RUN_ITEM);
  g_signal_group_connect_swapped (self->item_signals, "notify::name", G_CALLBACK (describe), self);
  g_signal_connect_swapped (self->item_signals, "bind", G_CALLBACK (describe), self);
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->button, create_menu, self, NULL);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));
}
