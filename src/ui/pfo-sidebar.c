#include "ui/pfo-sidebar.h"

#include <glib/gi18n.h>

#include "present/wording/pfo-format.h"
#include "ui/pfo-view-loader.h"
#include "ui/pfo-option.h"
#include "ui/pfo-run-actions.h"
#include "ui/pfo-widgets.h"

#define SIDEBAR_WIDTH 224
#define SEPARATOR " · "

struct _PfoSidebar
{
  AdwBin parent_instance;

  PfoSession *session;
  GtkListBox *list;
  GtkWidget *event;
};

G_DEFINE_FINAL_TYPE (PfoSidebar, pfo_sidebar, ADW_TYPE_BIN)

/* A row stands for a place in the study and outlives edits, so that it keeps the focus. */
typedef struct
{
  AdwBin *dot;
  GtkLabel *name, *figures, *facts;
  GtkMenuButton *button;
} Row;

static Row *
row_of (gpointer widget)
{
  return g_object_get_data (widget, "row");
}

static guint
index_of (GtkWidget *widget)
{
  return (guint) gtk_list_box_row_get_index (
      GTK_LIST_BOX_ROW (gtk_widget_get_ancestor (widget, GTK_TYPE_LIST_BOX_ROW)));
}

static G_GNUC_PRINTF (2, 3) void add_part (GString *text, const char *format, ...)
{
  g_autoptr (GString) part = g_string_new (NULL);
  va_list arguments;

  if (text->len > 0)
    g_string_append (text, SEPARATOR);
  va_start (arguments, format);
  g_string_vprintf (part, format, arguments);
  va_end (arguments);
  /* A line breaks only between parts. */
  g_string_replace (part, " ", "\u00a0", 0);
  g_string_append (text, part->str);
}

static double
get_number (JsonObject *fields, const char *name)
{
  JsonNode *node = json_object_get_member (fields, name);

  return node != NULL && JSON_NODE_HOLDS_VALUE (node) ? json_node_get_double (node) : NAN;
}

/* The change is always of the total that stands before it. */
static char *
dup_figures (JsonObject *fields)
{
  gboolean has_wall = !isnan (get_number (fields, "elapsed"));
  double seconds = get_number (fields, has_wall ? "elapsed" : "seconds");
  double change = get_number (fields, has_wall ? "elapsed_percent" : "percent");
  JsonNode *verdict = json_object_get_member (fields, "verdict");
  GString *text = g_string_new (NULL);

  if (!isnan (seconds))
    add_part (text, has_wall ? _ ("%s wall") : "%s", pfo_format_brief (seconds, PFO_UNIT_SECONDS).text);
  else if (!isnan (get_number (fields, "event_count")))
    add_part (text, _ ("%s events"), pfo_format_brief (get_number (fields, "event_count"), PFO_UNIT_COUNT).text);
  if (isnan (change) || text->len == 0)
    return g_string_free (text, FALSE);
  add_part (text, "%s", pfo_format_signed (change, PFO_UNIT_PERCENT).text);
  if (verdict != NULL
      && g_strcmp0 (json_node_get_string (verdict), pfo_verdict_to_string (PFO_VERDICT_WITHIN_NOISE)) == 0)
    add_part (text, "%s", pfo_verdict_get_label (PFO_VERDICT_WITHIN_NOISE));
  return g_string_free (text, FALSE);
}

static void
adjust (GtkWidget *owner, PfoRequest *request)
{
  guint n_shown = pfo_session_count_shown_runs (PFO_SIDEBAR (owner)->session);

  /* Only the totals are wanted, and categories give the shortest table. */
  pfo_request_set (&request->view, n_shown > 1 ? "compare" : "runs");
  request->by = PFO_BY_CATEGORY;
}

static void
show (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoSidebar *self = PFO_SIDEBAR (owner);
  GtkListBoxRow *row;

  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->list, i)) != NULL; i++)
    pfo_label_show_text (row_of (row)->figures, "");
  for (guint i = 0; view != NULL && i < view->table->n_runs; i++)
    {
      g_autofree char *figures = dup_figures (view->table->runs[i].fields);

      row = gtk_list_box_get_row_at_index (self->list, (int) view->table->runs[i].index);
      pfo_label_show_text (row_of (row)->figures, figures);
    }
}

static void
fill_row (GtkListBoxRow *widget, const PfoStudy *study, guint index)
{
  const PfoStudyRun *run = pfo_study_run (study, index);
  guint n_repeats = run->repeats->len, workers = pfo_study_run_get_workers (run);
  g_autoptr (GString) facts = g_string_new (NULL);
  g_autofree char *button_name = g_strdup_printf (_ ("Edit “%s”"), run->name);
  Row *row = row_of (widget);

  if (run->hidden)
    add_part (facts, _ ("hidden"));
  if (index == study->baseline && study->runs->len > 1)
    add_part (facts, _ ("baseline"));
  if (n_repeats > 1)
    add_part (facts, ngettext ("%u repeat", "%u repeats", n_repeats), n_repeats);
  if (workers > 0)
    add_part (facts, ngettext ("%u worker", "%u workers", workers), workers);

  adw_bin_set_child (row->dot, pfo_run_dot_new (run->colour));
  pfo_label_show_text (row->name, run->name);
  pfo_label_show_text (row->facts, facts->str);
  gtk_widget_set_tooltip_text (GTK_WIDGET (row->name), run->name);
  gtk_widget_set_opacity (gtk_list_box_row_get_child (widget), run->hidden ? 0.5 : 1);
  pfo_widget_set_name (widget, run->name);
  pfo_widget_describe (row->button, button_name);
}

static void
create_menu (GtkMenuButton *button, gpointer data)
{
  g_autoptr (GMenu) menu =
      pfo_run_menu_new (pfo_session_get_study (PFO_SIDEBAR (data)->session), index_of (GTK_WIDGET (button)));

  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
pop_up_menu (GtkListBoxRow *row)
{
  gtk_menu_button_popup (row_of (row)->button);
}

static void
on_row_activated (GtkListBox *list, GtkListBoxRow *row)
{
  pop_up_menu (row);
}

static gboolean
on_row_key (GtkWidget *row, guint key, guint code, GdkModifierType modifiers)
{
  GtkListBox *list = GTK_LIST_BOX (gtk_widget_get_parent (row));
  guint index = index_of (row);
  GtkListBoxRow *next;

  if (key == GDK_KEY_F2)
    return gtk_widget_activate_action (row, "run.rename", "u", index);
  if (key == GDK_KEY_Delete)
    {
      /* It is the last row that goes, whichever run does. */
      if (index > 0 && gtk_list_box_get_row_at_index (list, (int) index + 1) == NULL)
        gtk_widget_grab_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (list, (int) index - 1)));
      return gtk_widget_activate_action (row, "run.remove", "u", index);
    }
  if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && (modifiers & GDK_SHIFT_MASK)))
    {
      pop_up_menu (GTK_LIST_BOX_ROW (row));
      return TRUE;
    }
  if (!(modifiers & GDK_ALT_MASK) || (key != GDK_KEY_Up && key != GDK_KEY_Down))
    return FALSE;
  next = gtk_list_box_get_row_at_index (list, (int) index + (key == GDK_KEY_Up ? -1 : 1));
  if (next != NULL)
    {
      gtk_widget_activate_action (row, "run.move", "(uu)", index, index_of (GTK_WIDGET (next)));
      gtk_widget_grab_focus (GTK_WIDGET (next));
    }
  return TRUE;
}

static GdkContentProvider *
on_drag_prepare (GtkDragSource *source, double x, double y, GtkWidget *row)
{
  g_autoptr (GdkPaintable) picture = gtk_widget_paintable_new (row);

  gtk_drag_source_set_icon (source, picture, (int) x, (int) y);
  return gdk_content_provider_new_typed (GTK_TYPE_LIST_BOX_ROW, row);
}

static gboolean
on_drop (GtkWidget *row, const GValue *value)
{
  GtkWidget *dragged = g_value_get_object (value);

  return gtk_widget_get_parent (dragged) == gtk_widget_get_parent (row)
         && gtk_widget_activate_action (row, "run.move", "(uu)", index_of (dragged), index_of (row));
}

static void
add_controller (GtkWidget *row, gpointer controller, const char *signal, GCallback callback, GConnectFlags flags)
{
  g_signal_connect_data (controller, signal, callback, row, NULL, flags);
  gtk_widget_add_controller (row, controller);
}

static GtkLabel *
add_label (GtkWidget *box, const char *const *css_classes)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                   "max-width-chars", 1, "css-classes", css_classes, "visible", FALSE, NULL);

  gtk_box_append (GTK_BOX (box), label);
  return GTK_LABEL (label);
}

static GtkWidget *
row_new (PfoSidebar *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *labels = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", TRUE, "valign",
                                    GTK_ALIGN_CENTER, NULL);
  GtkWidget *widget = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  Row *row = g_new (Row, 1);

  row->dot = ADW_BIN (adw_bin_new ());
  row->name = add_label (labels, (const char *[]){ "heading", NULL });
  row->figures = add_label (labels, (const char *[]){ "caption", "numeric", NULL });
  row->facts = add_label (labels, (const char *[]){ "caption", "dim-label", NULL });
  g_object_set (row->figures, "ellipsize", PANGO_ELLIPSIZE_NONE, "wrap", TRUE, NULL);
  g_object_set (row->facts, "ellipsize", PANGO_ELLIPSIZE_NONE, "wrap", TRUE, NULL);
  row->button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic", "has-frame", FALSE, "valign",
                              GTK_ALIGN_CENTER, NULL);
  gtk_menu_button_set_create_popup_func (row->button, create_menu, self, NULL);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (row->dot));
  gtk_box_append (GTK_BOX (box), labels);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (row->button));
  g_object_set_data_full (G_OBJECT (widget), "row", row, g_free);

  add_controller (widget, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_row_key), G_CONNECT_SWAPPED);
  add_controller (widget, g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL), "released",
                  G_CALLBACK (pop_up_menu), G_CONNECT_SWAPPED);
  add_controller (widget, g_object_new (GTK_TYPE_DRAG_SOURCE, "actions", GDK_ACTION_MOVE, NULL), "prepare",
                  G_CALLBACK (on_drag_prepare), G_CONNECT_DEFAULT);
  add_controller (widget, gtk_drop_target_new (GTK_TYPE_LIST_BOX_ROW, GDK_ACTION_MOVE), "drop", G_CALLBACK (on_drop),
                  G_CONNECT_SWAPPED);
  return widget;
}

static void
offer_events (PfoSidebar *self, const PfoStudy *study)
{
  g_autoptr (GPtrArray) events = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  const char *fallback = study->event;

  for (guint i = 0; i < study->runs->len; i++)
    {
      const PfoRun *run = pfo_study_run_repeat (pfo_study_run (study, i), 0);

      /* Runs that each have one event leave nothing to choose, even where those differ. */
      for (guint p = 0; run->profiles->len > 1 && p < run->profiles->len; p++)
        {
          const char *event = ((const PfoProfile *) g_ptr_array_index (run->profiles, p))->event;

          if (event != NULL && !g_ptr_array_find_with_equal_func (events, event, g_str_equal, NULL))
            g_ptr_array_add (events, (gpointer) event);
          if (fallback == NULL && p == run->default_profile)
            fallback = event;
        }
    }
  pfo_option_set_choices (self->event, (const char *const *) events->pdata, (const char *const *) events->pdata,
                          fallback);
}

static void
on_session_changed (PfoSidebar *self, guint changes)
{
  const PfoStudy *study = pfo_session_get_study (self->session);

  if (!(changes & PFO_CHANGE_STUDY))
    return;
  pfo_list_box_truncate (self->list, study->runs->len);
  for (guint i = 0; i < study->runs->len; i++)
    {
      if (gtk_list_box_get_row_at_index (self->list, (int) i) == NULL)
        gtk_list_box_append (self->list, row_new (self));
      fill_row (gtk_list_box_get_row_at_index (self->list, (int) i), study, i);
    }
  offer_events (self, study);
}

static GtkWidget *
footer_new (PfoSidebar *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  GtkWidget *content = g_object_new (ADW_TYPE_BUTTON_CONTENT, "icon-name", "list-add-symbolic", "label", _ ("Add Run…"),
                                     "halign", GTK_ALIGN_CENTER, NULL);
  GtkWidget *add =
      g_object_new (GTK_TYPE_BUTTON, "child", content, "action-name", "win.open", "has-frame", FALSE, NULL);

  self->event = pfo_option_new_text (self->session, NULL, PFO_OPTION (event), _ ("Event"));
  pfo_widget_set_name (add, _ ("Add Run…"));
  gtk_widget_add_css_class (box, "sidebar-footer");
  gtk_box_append (GTK_BOX (box), self->event);
  gtk_box_append (GTK_BOX (box), add);
  return box;
}

static void
pfo_sidebar_finalize (GObject *object)
{
  g_object_unref (PFO_SIDEBAR (object)->session);
  G_OBJECT_CLASS (pfo_sidebar_parent_class)->finalize (object);
}

static void
pfo_sidebar_class_init (PfoSidebarClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pfo_sidebar_finalize;
}

static void
pfo_sidebar_init (PfoSidebar *self)
{
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "navigation-sidebar");
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "runs");
  pfo_widget_set_name (self->list, _ ("Runs"));
  g_signal_connect (self->list, "row-activated", G_CALLBACK (on_row_activated), NULL);
}

GtkWidget *
pfo_sidebar_new (PfoSession *session)
{
  PfoSidebar *self = g_object_new (PFO_TYPE_SIDEBAR, "width-request", SIDEBAR_WIDTH, "hexpand", FALSE, NULL);
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  self->session = g_object_ref (session);
  gtk_box_append (box, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "vexpand", TRUE,
                                     "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
  gtk_box_append (box, footer_new (self));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (box));
  gtk_widget_add_css_class (GTK_WIDGET (self), "background");
  pfo_widget_set_name (self, _ ("Runs"));
  pfo_run_actions_install (GTK_WIDGET (self), session);
  g_signal_connect_object (session, "changed", G_CALLBACK (on_session_changed), self, G_CONNECT_SWAPPED);
  on_session_changed (self, PFO_CHANGE_STUDY);
  pfo_view_loader_attach (GTK_WIDGET (self), session, "runs", PFO_VIEW_LOADER_DEFAULT, adjust, show);
  return GTK_WIDGET (self);
}
