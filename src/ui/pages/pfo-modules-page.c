#include "ui/pages/pfo-modules-page.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-part-charts.h"
#include "present/views/pfo-view-modules.h"
#include "ui/chart/pfo-chart-view.h"
#include "ui/pages/pfo-pages.h"
#include "ui/pages/pfo-part-panel.h"
#include "ui/pfo-focus.h"
#include "ui/pfo-option-menu.h"
#include "ui/pfo-view-loader.h"
#include "ui/pfo-widgets.h"
#include "ui/pfo-wrap-layout.h"
#include "ui/table/pfo-table-view.h"

/* Of the page's width and height. */
#define PANEL_SHARE 0.38
#define BARS_SHARE 0.42

struct _PfoModulesPage
{
  PfoPane parent_instance;

  GtkBox *controls, *breakdowns;
  AdwBin *run_bin, *column_bin, *error_bin, *bars_bin, *treemap_bin, *table_bin;
  GtkWidget *differential, *leave_out;
  GtkLabel *leave_out_label, *headline, *caption, *warnings;
  GtkStack *stack, *forms;
  GtkPaned *paned;
  PfoPartPanel *panel;

  PfoSession *session;
  const PfoViewType *type; /* the page's view, or the tab of it that was in front last */
  GSimpleActionGroup *actions;
  PfoViewLoader *loader;
  PfoChartView *bars, *treemap;
  PfoTableView *table;
  int placed; /* where the page put the panel's handle; elsewhere, the user did */
  guint resize_tick;
};

G_DEFINE_FINAL_TYPE (PfoModulesPage, pfo_modules_page, PFO_TYPE_PANE)

static void
set_state (PfoModulesPage *self, const char *action, GVariant *state)
{
  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), action)),
                             state);
}

/* A step from what is shown keeps its breakdown, also one that the view chose. */
static PfoRequest *
dup_request (PfoModulesPage *self)
{
  PfoRequest *request = pfo_navigation_dup_request (self->session->navigation, self->type);
  const PfoView *view = pfo_view_loader_get_view (self->loader);

  if (view != NULL && view->type == self->type)
    request->by = view->request->by;
  return request;
}

static void
change_breakdown (GSimpleAction *action, GVariant *state, gpointer data)
{
  PfoModulesPage *self = data;
  g_autoptr (PfoRequest) request = dup_request (self);

  pfo_request_set_view (request, &pfo_modules_view);
  pfo_request_set (&request->within, NULL);
  g_clear_pointer (&request->without, g_strfreev);
  request->by = g_variant_get_uint32 (state);
  pfo_navigation_go (self->session->navigation, request);
}

static void
change_differential (GSimpleAction *action, GVariant *state, gpointer data)
{
  PfoModulesPage *self = data;

  g_object_set (pfo_navigation_get_options (self->session->navigation, self->type), "differential",
                g_variant_get_boolean (state), NULL);
}

static void
change_form (GSimpleAction *action, GVariant *state, gpointer data)
{
  PfoModulesPage *self = data;
  gboolean is_table = g_str_equal (g_variant_get_string (state, NULL), "table");

  g_simple_action_set_state (action, state);
  gtk_stack_set_visible_child (self->forms, GTK_WIDGET (is_table ? self->table_bin : self->treemap_bin));
  gtk_widget_set_visible (GTK_WIDGET (self->column_bin), is_table);
}

/* Returns whether the key is a part's. */
static gboolean
open_part (PfoModulesPage *self, const char *key)
{
  const PfoChartSpec *treemap = pfo_chart_view_get_spec (self->treemap);
  g_autoptr (PfoRequest) request = dup_request (self);

  if (treemap == NULL || pfo_key_get_grouping (key) == PFO_BY_FUNCTION)
    return FALSE;
  pfo_request_set (&request->within,
                   !g_str_equal (key, g_array_index (treemap->rows, PfoChartRow, 0).key) ? key : NULL);
  pfo_navigation_go (self->session->navigation, request);
  return TRUE;
}

static void
on_tile_activated (PfoModulesPage *self, const char *key)
{
  if (!open_part (self, key))
    pfo_session_open_details (self->session);
}

static gboolean
on_row_activated (PfoModulesPage *self, guint row)
{
  g_autofree char *key = pfo_table_dup_key (pfo_table_view_get_view (self->table)->table, row);

  return open_part (self, key);
}

static void
on_open (GSimpleAction *action, GVariant *key, gpointer data)
{
  open_part (data, g_variant_get_string (key, NULL));
}

static void
on_leave_out (GSimpleAction *action, GVariant *key, gpointer data)
{
  PfoModulesPage *self = data;
  g_autoptr (PfoRequest) request = dup_request (self);
  g_autoptr (GStrvBuilder) keys = g_strv_builder_new ();

  for (char **old = request->without; old != NULL && *old != NULL; old++)
    if (!g_str_equal (*old, g_variant_get_string (key, NULL)))
      g_strv_builder_add (keys, *old);
  g_strv_builder_add (keys, g_variant_get_string (key, NULL));
  g_strfreev (request->without);
  request->without = g_strv_builder_end (keys);
  pfo_navigation_go (self->session->navigation, request);
}

static gboolean
resize (GtkWidget *paned, GdkFrameClock *clock, gpointer data)
{
  PfoModulesPage *self = data;
  int natural;

  if (self->placed == 0 || self->placed == gtk_paned_get_position (self->paned))
    {
      gtk_paned_set_position (self->paned, (int) ((1 - PANEL_SHARE) * gtk_widget_get_width (paned)));
      self->placed = gtk_paned_get_position (self->paned);
    }
  gtk_widget_measure (GTK_WIDGET (self->bars), GTK_ORIENTATION_VERTICAL, -1, NULL, &natural, NULL, NULL);
  gtk_widget_set_size_request (GTK_WIDGET (self->bars_bin), -1,
                               MIN (natural, (int) (BARS_SHARE * gtk_widget_get_height (paned))));
  self->resize_tick = 0;
  return G_SOURCE_REMOVE;
}

/* The room is told during allocation, too late to act in the same frame. */
static void
queue_resize (PfoModulesPage *self)
{
  if (self->resize_tick == 0)
    self->resize_tick = gtk_widget_add_tick_callback (GTK_WIDGET (self->paned), resize, self, NULL);
}

static void
offer_to_leave_out (PfoModulesPage *self, const PfoView *view)
{
  const PfoChartSeries *dominant = pfo_composition_find_dominant (g_ptr_array_index (view->charts, 0));
  g_autofree char *label = dominant != NULL ? g_strdup_printf (_ ("Leave Out %s"), dominant->name) : NULL;

  gtk_widget_set_visible (self->leave_out, dominant != NULL);
  if (dominant == NULL)
    return;
  gtk_label_set_text (self->leave_out_label, label);
  pfo_widget_set_name (self->leave_out, label);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->leave_out), "s", dominant->key);
}

/* The baseline does not differ from itself. */
static void
offer_runs (PfoModulesPage *self, const PfoView *view)
{
  const PfoChartSpec *treemap = pfo_chart_view_get_spec (self->treemap);
  g_autofree const char **names = g_new0 (const char *, view->table->n_runs + 1);

  for (guint run = 0, n = 0; run < view->table->n_runs; run++)
    if (!treemap->is_differential || !view->table->runs[run].is_baseline)
      names[n++] = view->table->runs[run].name;
  pfo_option_menu_set_choices (PFO_OPTION_MENU (adw_bin_get_child (self->run_bin)), names, names, treemap->run_name);
}

static void
show (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoModulesPage *self = PFO_MODULES_PAGE (owner);

  adw_bin_set_child (self->error_bin, error != NULL ? pfo_error_page_new (_ (self->type->title), error) : NULL);
  gtk_stack_set_visible_child_name (self->stack, view != NULL ? "view" : "error");
  pfo_chart_view_set_view (self->bars, view, 0);
  pfo_chart_view_set_view (self->treemap, view, view != NULL ? view->charts->len - 1 : 0);
  pfo_table_view_set_view (self->table, view);
  pfo_part_panel_set_breakdown (self->panel, view);
  if (view == NULL)
    return;

  g_autoptr (GString) caption = g_string_new (view->caption);

  for (guint i = 0; i < view->notes->len; i++)
    g_string_append_printf (caption, i == 0 ? " · %s" : " %s", (const char *) view->notes->pdata[i]);
  pfo_label_show_text (self->headline, view->headline);
  pfo_label_show_text (self->caption, caption->str);
  pfo_label_show_sentences (self->warnings, view->warnings);
  set_state (self, "by", g_variant_new_uint32 (view->request->by));
  set_state (self, "differential", g_variant_new_boolean (view->request->differential));
  gtk_widget_set_visible (self->differential, view->table->n_runs > 1);
  offer_runs (self, view);
  offer_to_leave_out (self, view);
  queue_resize (self);
}

static void
follow_view (PfoModulesPage *self)
{
  const PfoViewType *type = pfo_navigation_get_view (self->session->navigation);

  if (pfo_page_of (type) != &pfo_modules_view || type == self->type)
    return;
  self->type = type;
  adw_bin_set_child (self->run_bin,
                     GTK_WIDGET (pfo_option_menu_new (pfo_navigation_get_options (self->session->navigation, type),
                                                      "run", _ ("The run to draw"))));
  pfo_view_loader_set_view_type (self->loader, type);
}

/* Only the table can be narrowed by a search. */
static void
follow_search (PfoModulesPage *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)) && pfo_navigation_get_search (self->session->navigation) != NULL)
    g_action_group_change_action_state (G_ACTION_GROUP (self->actions), "form", g_variant_new_string ("table"));
}

/* It is an option, so that a slide or an export of this page chooses its breakdown and unit as the page does. */
static void
keep_automatic (PfoViewOptions *options)
{
  g_object_set (options, "automatic", TRUE, NULL);
}

static void
pfo_modules_page_attach (PfoPane *pane, PfoSession *session)
{
  PfoModulesPage *self = PFO_MODULES_PAGE (pane);

  self->session = session;
  self->bars = PFO_CHART_VIEW (pfo_chart_view_new (session));
  self->treemap = PFO_CHART_VIEW (pfo_chart_view_new (session));
  self->table = PFO_TABLE_VIEW (pfo_table_view_new (session, PFO_TABLE_VIEW_PAGE));
  adw_bin_set_child (self->bars_bin, GTK_WIDGET (self->bars));
  adw_bin_set_child (self->treemap_bin, GTK_WIDGET (self->treemap));
  adw_bin_set_child (self->table_bin, GTK_WIDGET (self->table));
  adw_bin_set_child (self->column_bin, pfo_table_view_new_column_button (self->table));
  pfo_focus_prefer (self->treemap);
  g_signal_connect_swapped (self->treemap, "activated", G_CALLBACK (on_tile_activated), self);
  g_signal_connect_swapped (self->table, "row-activated", G_CALLBACK (on_row_activated), self);

  for (const PfoViewType *const *type = pfo_view_types; *type != NULL; type++)
    if (*type == &pfo_modules_view || (*type)->page.host == &pfo_modules_view)
      {
        PfoViewOptions *options = pfo_navigation_get_options (session->navigation, *type);

        g_signal_connect (options, "notify::automatic", G_CALLBACK (keep_automatic), NULL);
        keep_automatic (options);
      }
  self->loader =
      pfo_view_loader_attach (GTK_WIDGET (self), session, &pfo_modules_view, PFO_VIEW_LOADER_DEFAULT, NULL, show);
  pfo_follow (self, session->navigation, "notify::view", follow_view);
  pfo_follow (self, session->navigation, "notify::search", follow_search);
  follow_view (self);
}

static void
pfo_modules_page_dispose (GObject *object)
{
  g_clear_object (&PFO_MODULES_PAGE (object)->actions);
  G_OBJECT_CLASS (pfo_modules_page_parent_class)->dispose (object);
}

static void
pfo_modules_page_class_init (PfoModulesPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_modules_page_dispose;
  PFO_PANE_CLASS (klass)->attach = pfo_modules_page_attach;
  g_type_ensure (PFO_TYPE_PART_PANEL);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("pages/pfo-modules-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, controls);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, breakdowns);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, run_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, column_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, error_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, bars_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, treemap_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, table_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, differential);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, leave_out);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, leave_out_label);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, headline);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, caption);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, warnings);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, stack);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, forms);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, paned);
  gtk_widget_class_bind_template_child (widget_class, PfoModulesPage, panel);
}

static void
pfo_modules_page_init (PfoModulesPage *self)
{
  static const GActionEntry entries[] = {
    { "by", NULL, "u", "uint32 0", change_breakdown },
    { "differential", NULL, NULL, "false", change_differential },
    { "form", NULL, "s", "'treemap'", change_form },
    { "open", on_open, "s" },
    { "leave-out", on_leave_out, "s" },
  };

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "parts", G_ACTION_GROUP (self->actions));
  gtk_widget_init_template (GTK_WIDGET (self));
  for (const PfoOptionChoice *choice = pfo_breakdown_choices; !pfo_option_choice_is_end (choice); choice++)
    gtk_box_append (self->breakdowns,
                    g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ (choice->label), "action-target",
                                  g_variant_new_uint32 (choice->value), "action-name", "parts.by", NULL));
  pfo_box_wrap (self->controls, 6);
  pfo_follow (self, self->paned, "notify::max-position", queue_resize);
}
