#include "ui/source/pfo-source-pane.h"

#include <glib/gi18n.h>

#include "ui/pfo-view-loader.h"
#include "ui/pfo-widgets.h"
#include "ui/source/pfo-source-choices.h"
#include "ui/source/pfo-source-head.h"

struct _PfoSourcePane
{
  PfoPane parent_instance;

  GtkStack *stack;
  AdwBin *error_bin;
  GtkLabel *function, *headline, *explanation, *warnings, *notes, *counter;
  GtkWidget *back, *function_button, *words, *tools, *steps, *both, *machine_code, *enlarge, *elsewhere, *spinner,
      *nothing;
  GMenu *functions;
  PfoSourceHead *left, *right;
  PfoSourceSheet *sheet;

  PfoViewLoader *loader;
  gboolean is_compact;
};

G_DEFINE_FINAL_TYPE (PfoSourcePane, pfo_source_pane, PFO_TYPE_PANE)

static PfoNavigation *
get_navigation (gpointer self)
{
  return pfo_pane_get_session (self)->navigation;
}

void
pfo_source_page_open (PfoSession *session, const char *key, const char *run)
{
  g_autoptr (PfoRequest) front = pfo_navigation_dup_request (session->navigation, NULL);
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (session->navigation, &pfo_source_view);

  pfo_request_set (&request->selection, key);
  pfo_request_set (&request->search, NULL);
  pfo_request_set (&request->run, run);
  pfo_request_set (&request->against, NULL);
  pfo_request_set (&request->baseline, front->baseline);
  request->basis = front->basis;
  pfo_navigation_go (session->navigation, request);
}

void
pfo_source_pane_go_to_line (PfoSourcePane *self, const char *run, const char *file, guint line)
{
  const PfoSourceListing *listing = pfo_source_sheet_get_listing (self->sheet);

  for (guint side = 0; listing != NULL && side < listing->n_sides; side++)
    for (guint row = 0; g_str_equal (listing->sides[side].name, run) && row < listing->rows->len; row++)
      {
        const PfoListingCell *cell = &pfo_listing_row (listing, row)->cells[side];

        if (pfo_listing_row (listing, row)->kind == PFO_LISTING_LINE && cell->is_present && cell->line == line
            && (cell->source == NULL || g_str_equal (cell->source->file, file)))
          {
            pfo_source_sheet_go_to (self->sheet, row);
            return;
          }
      }
}

/* Another function, between the same two runs. An empty key leaves the choice to the view. */
static void
show_function (PfoSourcePane *self, const char *key)
{
  const PfoSourceListing *listing = pfo_source_sheet_get_listing (self->sheet);
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (get_navigation (self), &pfo_source_view);

  pfo_request_set (&request->selection, *key != '\0' ? key : NULL);
  if (listing != NULL)
    pfo_request_set (&request->run, listing->sides[listing->n_sides - 1].name);
  if (self->is_compact)
    pfo_navigation_select (get_navigation (self), request->selection);
  else
    pfo_navigation_go (get_navigation (self), request);
}

static void
on_activated (PfoSourcePane *self)
{
  const PfoListingCell *cell = pfo_source_sheet_get_cursor_cell (self->sheet);

  if (cell != NULL && cell->callee != NULL)
    show_function (self, cell->callee->key);
}

/* How many stops lie at or above the cursor. */
static guint
count_stops_passed (PfoSourcePane *self)
{
  const GArray *stops = pfo_source_sheet_get_listing (self->sheet)->stops;
  guint count = 0;

  while (count < stops->len && g_array_index (stops, guint, count) <= pfo_source_sheet_get_cursor (self->sheet))
    count++;
  return count;
}

static void
show_counter (PfoSourcePane *self)
{
  const PfoSourceListing *listing = pfo_source_sheet_get_listing (self->sheet);
  guint n_stops = listing != NULL ? listing->stops->len : 0, place = n_stops > 0 ? count_stops_passed (self) : 0;
  g_autofree char *text = NULL;

  gtk_widget_set_visible (self->steps, n_stops > 0);
  if (n_stops == 0)
    return;
  if (place > 0)
    text = g_strdup_printf (listing->stops_are_changes ? _ ("Change %1$u of %2$u") : _ ("Hot line %1$u of %2$u"), place,
                            n_stops);
  else
    text = g_strdup_printf (listing->stops_are_changes ? ngettext ("%u change", "%u changes", n_stops)
                                                       : ngettext ("%u hot line", "%u hot lines", n_stops),
                            n_stops);
  gtk_label_set_text (self->counter, text);
}

static void
step_action (GtkWidget *widget, const char *name, GVariant *direction)
{
  PfoSourcePane *self = PFO_SOURCE_PANE (widget);
  const PfoSourceListing *listing = pfo_source_sheet_get_listing (self->sheet);
  guint n_stops = listing != NULL ? listing->stops->len : 0, place = n_stops > 0 ? count_stops_passed (self) : 0;

  if (n_stops == 0)
    return;
  if (g_variant_get_int32 (direction) < 0)
    place +=
        2 * n_stops - 1
        - (place > 0 && g_array_index (listing->stops, guint, place - 1) == pfo_source_sheet_get_cursor (self->sheet));
  pfo_source_sheet_go_to (self->sheet, g_array_index (listing->stops, guint, place % n_stops));
}

static void
find_action (GtkWidget *widget, const char *name, GVariant *direction)
{
  pfo_source_sheet_find (PFO_SOURCE_PANE (widget)->sheet, g_variant_get_int32 (direction));
}

static void
show_function_action (GtkWidget *widget, const char *name, GVariant *key)
{
  show_function (PFO_SOURCE_PANE (widget), g_variant_get_string (key, NULL));
}

static void
enlarge_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (get_navigation (widget), &pfo_source_view);

  pfo_request_set (&request->search, NULL);
  pfo_navigation_go (get_navigation (widget), request);
}

/* One run on both sides is that run alone. */
static void
on_both_clicked (PfoSourcePane *self)
{
  const PfoSourceListing *listing = pfo_source_sheet_get_listing (self->sheet);
  const PfoListingSide *kept = &listing->sides[listing->n_sides - 1];
  gboolean is_baseline = pfo_view_loader_get_view (self->loader)->table->runs[kept->run].is_baseline;

  g_object_set (pfo_navigation_get_options (get_navigation (self), &pfo_source_view), "against",
                listing->n_sides == 2 ? kept->name : NULL, "run",
                listing->n_sides == 1 && is_baseline ? NULL : kept->name, NULL);
}

static void
list_functions (PfoSourcePane *self, const PfoSourceListing *listing)
{
  g_menu_remove_all (self->functions);
  for (guint i = 0; i < listing->others->len; i++)
    {
      const PfoListingLink *link = listing->others->pdata[i];
      g_autofree char *text = g_strdup_printf ("%s  ·  %s", link->name, link->figure);
      g_autofree char *label = pfo_escape_mnemonics (text);
      g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

      g_menu_item_set_action_and_target (item, "source.show-function", "s", link->key);
      g_menu_append_item (self->functions, item);
    }
}

static void
show_words (PfoSourcePane *self, const PfoView *view)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new ();

  if (view->caption != NULL)
    g_ptr_array_add (notes, view->caption);
  g_ptr_array_extend (notes, view->notes, NULL, NULL);
  g_ptr_array_add (notes, NULL);

  g_autofree char *footer = g_strjoinv ("  ·  ", (char **) notes->pdata);

  pfo_label_show_text (self->headline, view->headline);
  pfo_label_show_text (self->explanation, self->is_compact ? NULL : view->explanation);
  pfo_label_show_text (self->notes, self->is_compact ? NULL : footer);
  pfo_label_show_sentences (self->warnings, view->warnings);
}

static void
show (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoSourcePane *self = PFO_SOURCE_PANE (owner);
  const PfoSourceListing *listing = pfo_view_get_listing (view);

  adw_bin_set_child (self->error_bin, error != NULL ? pfo_error_page_new (_ ("No Source"), error) : NULL);
  gtk_widget_set_visible (self->elsewhere,
                          !self->is_compact && pfo_navigation_get_selection (get_navigation (self)) != NULL);
  gtk_stack_set_visible_child_name (self->stack, view != NULL ? "view" : error != NULL ? "error" : "empty");
  pfo_source_sheet_set_view (self->sheet, view);
  pfo_source_head_show (self->left, view, self->sheet, 0);
  pfo_source_head_show (self->right, view, self->sheet, 1);
  if (view == NULL)
    return;
  gtk_label_set_text (self->function, ((const PfoChartSpec *) view->charts->pdata[0])->title);
  gtk_widget_set_tooltip_text (self->function_button, listing->function);
  gtk_widget_set_visible (self->both, view->table->n_runs > 1);
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self->both), listing->n_sides == 2);
  gtk_widget_set_visible (self->machine_code, listing->has_instructions);
  gtk_widget_set_visible (self->nothing, !listing->has_text && !(fmax (listing->max_cost, listing->max_total) > 0));
  list_functions (self, listing);
  show_words (self, view);
}

static void
adjust (GtkWidget *owner, PfoRequest *request)
{
  g_auto (PfoRowKey) key = pfo_row_key_parse (request->selection);

  if (PFO_SOURCE_PANE (owner)->is_compact && !pfo_row_key_has_function (&key))
    pfo_request_set (&request->view, NULL);
}

static void
follow_search (PfoSourcePane *self)
{
  pfo_source_sheet_set_search (self->sheet, pfo_navigation_get_search (get_navigation (self)));
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    pfo_source_sheet_find (self->sheet, 0);
}

static void
pfo_source_pane_attach (PfoPane *pane, PfoSession *session)
{
  PfoSourcePane *self = PFO_SOURCE_PANE (pane);

  pfo_widget_use_options (self, pfo_navigation_get_options (session->navigation, &pfo_source_view));
  self->loader =
      pfo_view_loader_attach (GTK_WIDGET (self), session, &pfo_source_view, PFO_VIEW_LOADER_SELECTION, adjust, show);
  g_object_bind_property (self->loader, "busy", self->spinner, "spinning", G_BINDING_SYNC_CREATE);
  gtk_widget_set_visible (self->enlarge, self->is_compact);
  gtk_widget_set_visible (self->function_button, !self->is_compact);
  gtk_widget_set_visible (GTK_WIDGET (self->counter), !self->is_compact);
  if (self->is_compact)
    {
      gtk_widget_add_css_class (GTK_WIDGET (self), "compact");
      gtk_widget_remove_css_class (GTK_WIDGET (self->headline), "title-4");
      gtk_label_set_wrap (self->headline, FALSE);
      gtk_label_set_lines (self->headline, -1);
      /* The headline takes the place of the function's name, and saves a line. */
      g_object_ref (self->words);
      gtk_box_remove (GTK_BOX (gtk_widget_get_parent (self->words)), self->words);
      gtk_box_prepend (GTK_BOX (self->tools), self->words);
      g_object_unref (self->words);
      return;
    }
  g_object_bind_property (session->navigation, "can-go-back", self->back, "visible", G_BINDING_SYNC_CREATE);
  pfo_follow (self, session->navigation, "notify::search", follow_search);
  follow_search (self);
}

static void
pfo_source_pane_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  PFO_SOURCE_PANE (object)->is_compact = g_value_get_boolean (value);
}

static void
pfo_source_pane_class_init (PfoSourcePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_source_pane_attach;
  G_OBJECT_CLASS (klass)->set_property = pfo_source_pane_set_property;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), 1,
      g_param_spec_boolean ("compact", NULL, NULL, FALSE,
                            G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));
  g_type_ensure (PFO_TYPE_SOURCE_HEAD);
  g_type_ensure (PFO_TYPE_SOURCE_SHEET);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("source/pfo-source-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, stack);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, error_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, function);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, headline);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, explanation);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, warnings);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, notes);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, counter);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, back);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, function_button);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, words);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, tools);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, steps);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, both);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, machine_code);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, enlarge);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, elsewhere);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, spinner);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, nothing);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, functions);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, left);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, right);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, sheet);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_both_clicked);
  gtk_widget_class_bind_template_callback (widget_class, show_counter);
  gtk_widget_class_bind_template_callback (widget_class, pfo_source_ask_for_folder);
  gtk_widget_class_install_action (widget_class, "source.step", "i", step_action);
  gtk_widget_class_install_action (widget_class, "source.find", "i", find_action);
  gtk_widget_class_install_action (widget_class, "source.show-function", "s", show_function_action);
  gtk_widget_class_install_action (widget_class, "source.enlarge", NULL, enlarge_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_n, 0, "source.step", "i", 1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_p, 0, "source.step", "i", -1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_m, 0, "options.machine-code", NULL);
}

static void
pfo_source_pane_init (PfoSourcePane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
