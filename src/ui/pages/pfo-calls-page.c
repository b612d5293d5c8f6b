#include "config.h"

#include "ui/pages/pfo-calls-page.h"

#include <glib/gi18n.h>

#include "ui/pages/pfo-flame-pane.h"
#include "ui/pfo-option-menu.h"
#include "ui/pfo-view-loader.h"
#include "ui/pfo-widgets.h"
#include "ui/pfo-wrap-layout.h"
#include "ui/table/pfo-table-view.h"

/* The hot path ends where no callee holds this much of its caller. */
#define HOT_FRACTION 0.3

struct _PfoCallsPage
{
  PfoPane parent_instance;

  GtkWidget *bar, *side_by_side, *differential, *hot_path;
  PfoOptionMenu *run_menu;
  PfoFlamePane *flame;
  GtkBox *tools;
  GtkLabel *summary;
  GtkStack *stack;
  AdwBin *problem;

  PfoSession *session;
  GSimpleActionGroup *actions;
  PfoViewLoader *loader;
  GtkWidget *column_button;
  PfoTableView *tree;
  gboolean shows_tree;
};

G_DEFINE_FINAL_TYPE (PfoCallsPage, pfo_calls_page, PFO_TYPE_PANE)

static PfoViewOptions *
get_options (PfoCallsPage *self)
{
  return pfo_navigation_get_options (self->session->navigation, &pfo_calls_view);
}

static void
set_state (PfoCallsPage *self, const char *action, GVariant *state)
{
  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), action)),
                             state);
}

static void
follow_session (PfoCallsPage *self)
{
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (self->session->navigation, &pfo_calls_view);
  gboolean can_compare = !self->shows_tree && pfo_document_count_shown_runs (self->session->document) > 1;
  const PfoView *view = pfo_view_loader_get_view (self->loader);
  /* The fragments of a perf report cannot be turned round, whatever was asked for. */
  gboolean bottom_up = view ? view->table->is_bottom_up : request->bottom_up;

  set_state (self, "direction", g_variant_new_string (bottom_up ? "bottom-up" : "top-down"));
  set_state (self, "inlined", g_variant_new_boolean (request->inlining != PFO_INLINE_HIDE));
  gtk_widget_set_visible (self->differential, can_compare);
  gtk_widget_set_visible (self->side_by_side, can_compare);
}

/* The table is filled only when it is looked at, since a tree may have a million rows. */
static void
show_form (PfoCallsPage *self)
{
  PfoView *view = pfo_view_loader_get_view (self->loader);

  gtk_widget_set_visible (self->hot_path, self->shows_tree);
  gtk_widget_set_visible (self->column_button, self->shows_tree);
  pfo_option_menu_set_runs (self->run_menu, self->shows_tree ? NULL : view);
  follow_session (self);
  if (!view)
    return;
  if (self->shows_tree && pfo_table_view_get_view (self->tree) != view)
    pfo_table_view_set_view (self->tree, view);
  gtk_stack_set_visible_child (self->stack, self->shows_tree ? GTK_WIDGET (self->tree) : GTK_WIDGET (self->flame));
}

static void
change_form (GSimpleAction *action, GVariant *state, gpointer data)
{
  PfoCallsPage *self = data;

  g_simple_action_set_state (action, state);
  self->shows_tree = g_str_equal (g_variant_get_string (state, NULL), "tree");
  show_form (self);
}

static void
change_direction (GSimpleAction *action, GVariant *state, gpointer data)
{
  g_object_set (get_options (data), "zoom", NULL, "bottom-up",
                g_str_equal (g_variant_get_string (state, NULL), "bottom-up"), NULL);
}

static void
change_inlined (GSimpleAction *action, GVariant *state, gpointer data)
{
  g_object_set (get_options (data), "inlining", g_variant_get_boolean (state) ? PFO_INLINE_DEFAULT : PFO_INLINE_HIDE,
                NULL);
}

static double
weigh (const PfoTableColumn *const *totals, guint n_runs, guint32 row)
{
  double weight = 0;

  for (guint run = 0; run < n_runs; run++)
    if (totals[run])
      weight = fmax (weight, totals[run]->numbers[row]);
  return weight;
}

/* Rows lie depth first with the heaviest child first, so the path runs down consecutive rows. */
static void
expand_hot_path (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  PfoCallsPage *self = data;
  const PfoView *view = pfo_table_view_get_view (self->tree);
  const PfoTable *table = view ? view->table : NULL;
  g_autofree const PfoTableColumn **totals = NULL;
  guint32 row = pfo_table_view_get_selected_row (self->tree);

  if (!table || table->n_rows == 0)
    return;
  totals = g_new (const PfoTableColumn *, table->n_runs);
  for (guint run = 0; run < table->n_runs; run++)
    totals[run] = pfo_table_find_column (table, "total_share", (int) run);
  if (row == PFO_NO_ROW)
    row = 0;
  for (guint32 start = row; table->rows[row].has_children; row++)
    if (row > start && weigh (totals, table->n_runs, row + 1) < HOT_FRACTION * weigh (totals, table->n_runs, row))
      break;
  pfo_table_view_reveal_row (self->tree, row);
}

static void
adjust_request (GtkWidget *owner, PfoRequest *request)
{
  PfoDocument *document = PFO_CALLS_PAGE (owner)->session->document;
  const PfoStudy *study = pfo_document_get_study (document);

  request->inverted = FALSE; /* the chart turns itself over, with no new tree */
  if (pfo_document_count_shown_runs (document) < 2)
    request->differential = FALSE;
  /* The baseline does not differ from itself; let the view choose another run. */
  if (request->differential && request->run && pfo_study_find_run (study, request->run) == study->baseline)
    pfo_request_set (&request->run, NULL);
}

static void
show_summary (PfoCallsPage *self, const PfoView *view)
{
  g_autoptr (GString) text = g_string_new (view->caption);

  if (view->warnings->len + view->notes->len > 0)
    g_string_append (text, " ·");
  for (guint i = 0; i < view->warnings->len; i++)
    g_string_append_printf (text, " %s", (const char *) view->warnings->pdata[i]);
  for (guint i = 0; i < view->notes->len; i++)
    g_string_append_printf (text, " %s", (const char *) view->notes->pdata[i]);
  gtk_label_set_text (self->summary, text->str);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->summary), text->str);
}

static void
show_view (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoCallsPage *self = PFO_CALLS_PAGE (owner);

  /* Unless there are no stacks at all, one of the options is the way out of the error. */
  gtk_widget_set_visible (self->bar, !g_error_matches (error, PFO_ERROR, PFO_ERROR_NO_DATA));
  gtk_widget_set_visible (GTK_WIDGET (self->summary), view != NULL);
  pfo_flame_pane_set_view (self->flame, view);
  if (!view || !self->shows_tree)
    pfo_table_view_set_view (self->tree, NULL);
  if (view)
    {
      show_summary (self, view);
      show_form (self);
    }
  else
    {
      adw_bin_set_child (self->problem, error ? pfo_error_page_new (_ ("No Call Graph"), error) : NULL);
      gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->problem));
    }
}

static void
pfo_calls_page_attach (PfoPane *pane, PfoSession *session)
{
  PfoCallsPage *self = PFO_CALLS_PAGE (pane);

  self->session = session;
  self->tree = PFO_TABLE_VIEW (pfo_table_view_new (session, PFO_TABLE_VIEW_PAGE));
  self->column_button = pfo_table_view_new_column_button (self->tree);
  gtk_stack_add_child (self->stack, GTK_WIDGET (self->tree));
  gtk_box_insert_child_after (self->tools, self->column_button, self->hot_path);
  pfo_widget_use_options (self, get_options (self));
  g_object_set (self->run_menu, "options", get_options (self), NULL);

  self->loader = pfo_view_loader_attach (GTK_WIDGET (self), session, &pfo_calls_view, PFO_VIEW_LOADER_DEFAULT,
                                         adjust_request, show_view);
  pfo_follow (self, get_options (self), "notify::bottom-up", follow_session);
  pfo_follow (self, get_options (self), "notify::inlining", follow_session);
  show_form (self);
}

static void
pfo_calls_page_dispose (GObject *object)
{
  PfoCallsPage *self = PFO_CALLS_PAGE (object);

  g_clear_object (&self->actions);
  G_OBJECT_CLASS (pfo_calls_page_parent_class)->dispose (object);
}

static void
pfo_calls_page_class_init (PfoCallsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_calls_page_dispose;
  PFO_PANE_CLASS (klass)->attach = pfo_calls_page_attach;
  g_type_ensure (PFO_TYPE_FLAME_PANE);
  g_type_ensure (PFO_TYPE_OPTION_MENU);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("pages/pfo-calls-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoCallsPage, bar);
  gtk_widget_class_bind_template_child (widget_class, PfoCallsPage, run_menu);
  gtk_widget_class_bind_template_child (widget_class, PfoCallsPage, side_by_side);
  gtk_widget_class_bind_template_child (widget_class, PfoCallsPage, flame);
  gtk_widget_class_bind_template_child (widget_class, PfoCallsPage, differential);
  gtk_widget_class_bind_template_child (widget_class, PfoCallsPage, hot_path);
  gtk_widget_class_bind_template_child (widget_class, PfoCallsPage, tools);
  gtk_widget_class_bind_template_child (widget_class, PfoCallsPage, summary);
  gtk_widget_class_bind_template_child (widget_class, PfoCallsPage, stack);
  gtk_widget_class_bind_template_child (widget_class, PfoCallsPage, problem);
}

static void
pfo_calls_page_init (PfoCallsPage *self)
{
  static const GActionEntry entries[] = {
    { "form", NULL, "s", "'flame'", change_form },
    { "direction", NULL, "s", "'top-down'", change_direction },
    { "inlined", NULL, NULL, "true", change_inlined },
    { "hot-path", expand_hot_path },
  };

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "calls", G_ACTION_GROUP (self->actions));
  gtk_widget_init_template (GTK_WIDGET (self));
  pfo_box_wrap (self->bar, 6);
}
