#include "ui/source/pfo-source-head.h"

#include <glib/gi18n.h>

#include "present/source/pfo-source-words.h"
#include "ui/details/pfo-editor.h"
#include "ui/pfo-run-dot.h"
#include "ui/pfo-widgets.h"
#include "ui/source/pfo-source-choices.h"
#include "ui/state/pfo-work.h"

#define MAX_CANDIDATES 20

struct _PfoSourceHead
{
  PfoPane parent_instance;

  GtkMenuButton *run_button, *file_button;
  GtkWidget *dot, *arrow, *doubt;
  GtkLabel *run, *file, *cost;
  GMenu *candidates;

  PfoView *view;
  PfoSourceSheet *sheet; /* a sibling */
  guint side;
};

G_DEFINE_FINAL_TYPE (PfoSourceHead, pfo_source_head, PFO_TYPE_PANE)

static const PfoListingSide *
get_side (PfoSourceHead *self)
{
  return &pfo_view_get_listing (self->view)->sides[self->side];
}

static void
append_item (GMenu *menu, const char *text, const char *action, const char *target)
{
  g_autofree char *label = pfo_escape_mnemonics (text);
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (item, action, "s", target);
  g_menu_append_item (menu, item);
}

/* A study can have hundreds of runs, so their menu is made when it is opened. */
static void
fill_runs (GtkMenuButton *button, gpointer data)
{
  const PfoView *view = PFO_SOURCE_HEAD (data)->view;
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint run = 0; view != NULL && run < view->table->n_runs; run++)
    append_item (menu, view->table->runs[run].name, "head.show-run", view->table->runs[run].name);
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
show_file (PfoSourceHead *self, const PfoSourceFile *source)
{
  g_autofree char *provenance = pfo_source_dup_provenance (source);
  g_autofree char *tooltip = g_strdup_printf ("%s\n%s", source->file, provenance);
  g_autofree char *doubted = g_strdup_printf ("%s · %s", pfo_base_name (source->file), provenance);
  gboolean is_trusted = pfo_source_file_is_trusted (source);

  gtk_label_set_text (self->file, is_trusted && source->revision == NULL ? pfo_base_name (source->file) : doubted);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->file_button), tooltip);
  gtk_widget_set_visible (self->doubt, !is_trusted);
  g_menu_remove_all (self->candidates);
  for (guint i = 0; source->candidates != NULL && source->candidates[i] != NULL && i < MAX_CANDIDATES; i++)
    if (g_utf8_validate (source->candidates[i], -1, NULL))
      append_item (self->candidates, source->candidates[i], "head.use-file", source->candidates[i]);
}

void
pfo_source_head_show (PfoSourceHead *self, PfoView *view, PfoSourceSheet *sheet, guint side)
{
  const PfoSourceListing *listing = pfo_view_get_listing (view);
  gboolean has_side = listing != NULL && side < listing->n_sides;

  g_clear_pointer (&self->view, pfo_work_unref_view);
  gtk_widget_set_visible (GTK_WIDGET (self), has_side);
  if (!has_side)
    return;
  self->view = pfo_view_ref (view);
  self->sheet = sheet;
  self->side = side;

  g_autofree char *cost = pfo_source_listing_dup_side_cost (listing, side);

  g_object_set (self->dot, "colour", get_side (self)->colour, NULL);
  gtk_label_set_text (self->run, get_side (self)->name);
  gtk_label_set_text (self->cost, cost);
  gtk_widget_set_visible (self->arrow, view->table->n_runs > 1);
  gtk_widget_set_can_target (GTK_WIDGET (self->run_button), view->table->n_runs > 1);
  gtk_widget_set_can_focus (GTK_WIDGET (self->run_button), view->table->n_runs > 1);
  gtk_widget_set_visible (GTK_WIDGET (self->file_button), get_side (self)->source != NULL);
  if (get_side (self)->source != NULL)
    show_file (self, get_side (self)->source);
}

/* Choosing the run of the other side swaps the two. */
static void
show_run (GtkWidget *widget, const char *action, GVariant *name)
{
  PfoSourceHead *self = PFO_SOURCE_HEAD (widget);
  const PfoSourceListing *listing = pfo_view_get_listing (self->view);
  const char *chosen = g_variant_get_string (name, NULL), *names[2] = { chosen, chosen };

  if (listing->n_sides == 2)
    names[!self->side] =
        listing->sides[g_str_equal (listing->sides[!self->side].name, chosen) ? self->side : !self->side].name;
  g_object_set (pfo_navigation_get_options (pfo_pane_get_session (self)->navigation, &pfo_source_view), "against",
                names[0], "run", names[1], NULL);
}

static void
use_file (GtkWidget *widget, const char *action, GVariant *path)
{
  pfo_source_use_file (widget, get_side (PFO_SOURCE_HEAD (widget))->source->file, g_variant_get_string (path, NULL));
}

static void
choose_file (GtkWidget *widget, const char *action, GVariant *parameter)
{
  pfo_source_ask_for_file (widget, get_side (PFO_SOURCE_HEAD (widget))->source->file);
}

static void
choose_folder (GtkWidget *widget, const char *action, GVariant *parameter)
{
  pfo_source_ask_for_folder (widget);
}

static void
choose_revision (GtkWidget *widget, const char *action, GVariant *parameter)
{
  pfo_source_ask_for_revision (widget, get_side (PFO_SOURCE_HEAD (widget))->name);
}

/* At the cursor's line, or the nearest above it that this side has. */
static void
edit (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PfoSourceHead *self = PFO_SOURCE_HEAD (widget);
  const PfoSourceListing *listing = pfo_view_get_listing (self->view);
  guint row = pfo_source_sheet_get_cursor (self->sheet);

  while (row > 0 && pfo_listing_row (listing, row)->cells[self->side].line == 0)
    row--;

  const PfoListingCell *cell = &pfo_listing_row (listing, row)->cells[self->side];

  pfo_editor_open (pfo_pane_get_session (self), (cell->line > 0 ? cell->source : get_side (self)->source)->file,
                   cell->line);
}

static void
pfo_source_head_finalize (GObject *object)
{
  g_clear_pointer (&PFO_SOURCE_HEAD (object)->view, pfo_work_unref_view);
  G_OBJECT_CLASS (pfo_source_head_parent_class)->finalize (object);
}

static void
pfo_source_head_class_init (PfoSourceHeadClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pfo_source_head_finalize;
  g_type_ensure (PFO_TYPE_RUN_DOT);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("source/pfo-source-head.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoSourceHead, run_button);
  gtk_widget_class_bind_template_child (widget_class, PfoSourceHead, file_button);
  gtk_widget_class_bind_template_child (widget_class, PfoSourceHead, dot);
  gtk_widget_class_bind_template_child (widget_class, PfoSourceHead, arrow);
  gtk_widget_class_bind_template_child (widget_class, PfoSourceHead, doubt);
  gtk_widget_class_bind_template_child (widget_class, PfoSourceHead, run);
  gtk_widget_class_bind_template_child (widget_class, PfoSourceHead, file);
  gtk_widget_class_bind_template_child (widget_class, PfoSourceHead, cost);
  gtk_widget_class_bind_template_child (widget_class, PfoSourceHead, candidates);
  gtk_widget_class_install_action (widget_class, "head.show-run", "s", show_run);
  gtk_widget_class_install_action (widget_class, "head.use-file", "s", use_file);
  gtk_widget_class_install_action (widget_class, "head.choose-file", NULL, choose_file);
  gtk_widget_class_install_action (widget_class, "head.choose-folder", NULL, choose_folder);
  gtk_widget_class_install_action (widget_class, "head.choose-revision", NULL, choose_revision);
  gtk_widget_class_install_action (widget_class, "head.edit", NULL, edit);
}

static void
pfo_source_head_init (PfoSourceHead *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->run_button, fill_runs, self, NULL);
}
