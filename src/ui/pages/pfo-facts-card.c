#include "config.h"

#include "ui/pages/pfo-facts-card.h"

#include <glib/gi18n.h>

#include "present/table/pfo-cell.h"
#include "ui/pfo-run-dot.h"
#include "ui/pfo-view-loader.h"
#include "ui/pfo-widgets.h"

#define MAX_RUNS 12
#define MIN_NAME_CHARS 16
#define MAX_CHARS 40
#define MAX_LINES 4
#define INDENT 12

struct _PfoFactsCard
{
  PfoPane parent_instance;

  GtkWidget *card, *overflow;
  GtkLabel *title, *notes;
  AdwBin *grid_bin;

  const PfoViewType *view;
};

G_DEFINE_FINAL_TYPE (PfoFactsCard, pfo_facts_card, PFO_TYPE_PANE)

static GtkWidget *
build_label (const char *text, const char *css_class)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0f, "yalign", 0.0f, "ellipsize", PANGO_ELLIPSIZE_END,
                       "max-width-chars", MAX_CHARS, "tooltip-text", text, "css-classes",
                       (const char *[]){ css_class, NULL }, NULL);
}

static guint
count_children (const PfoTable *table, guint32 row)
{
  guint count = 0;

  while (row + count + 1 < table->n_rows && table->rows[row + count + 1].parent == row)
    count++;
  return count;
}

/* A row's several children would crowd the card, so its tooltip names them. */
static gboolean
is_folded (const PfoTable *table, guint32 row)
{
  return table->rows[row].parent != PFO_NO_ROW && count_children (table, table->rows[row].parent) > 1;
}

static void
attach_names (GtkGrid *grid, const PfoTable *table)
{
  for (guint32 row = 0; row < table->n_rows; row++)
    {
      g_autoptr (GString) tooltip = g_string_new (table->rows[row].name);
      GtkWidget *name;

      if (is_folded (table, row))
        continue;
      for (guint32 child = row + 1; child < table->n_rows && is_folded (table, child); child++)
        g_string_append_printf (tooltip, "\n• %s", table->rows[child].name);
      name = build_label (table->rows[row].name, "dim-label");
      g_object_set (name, "width-chars", (int) MIN (g_utf8_strlen (table->rows[row].name, -1), MIN_NAME_CHARS),
                    "margin-start", INDENT * (int) table->rows[row].depth, "tooltip-text", tooltip->str, NULL);
      gtk_grid_attach (grid, name, 0, (int) row + 1, 1, 1);
    }
}

static void
attach_run (GtkGrid *grid, const PfoTable *table, const PfoTableColumn *column, int place)
{
  const PfoTableColumn *passes = pfo_table_find_column (table, "passes", column->run);
  GtkWidget *heading = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  gtk_box_append (GTK_BOX (heading), pfo_run_dot_new (table->runs[column->run].colour));
  gtk_box_append (GTK_BOX (heading), build_label (table->runs[column->run].name, "heading"));
  gtk_grid_attach (grid, heading, place, 0, 1, 1);
  for (guint32 row = 0; row < table->n_rows; row++)
    if (!is_folded (table, row))
      {
        g_autofree char *text = pfo_table_dup_cell_text (table, row, column);
        GtkWidget *label = build_label (text != NULL && *text != '\0' ? text : "–",
                                        passes != NULL && passes->numbers[row] < 1 ? "warning" : "numeric");

        /* What matters of compile options and commands is in their middle. */
        if (g_utf8_strlen (gtk_label_get_text (GTK_LABEL (label)), -1) > MAX_CHARS)
          g_object_set (label, "wrap", TRUE, "lines", MAX_LINES, NULL);
        pfo_label_keep_options_whole (GTK_LABEL (label));
        gtk_grid_attach (grid, label, place, (int) row + 1, 1, 1);
      }
}

static void
show (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoFactsCard *self = PFO_FACTS_CARD (owner);
  const PfoTable *table = view != NULL && view->table->n_rows > 0 ? view->table : NULL;
  GtkGrid *grid = table != NULL ? g_object_new (GTK_TYPE_GRID, "column-spacing", 24, "row-spacing", 6, NULL) : NULL;
  int shown = 0;

  adw_bin_set_child (self->grid_bin, GTK_WIDGET (grid));
  gtk_widget_set_visible (self->card, table != NULL);
  if (table == NULL)
    return;
  gtk_label_set_text (self->title, view->title);
  attach_names (grid, table);
  for (guint i = 0; i < table->n_columns && shown < MAX_RUNS; i++)
    if (table->columns[i]->run != PFO_NO_RUN && table->columns[i]->unit == PFO_UNIT_TEXT)
      attach_run (grid, table, table->columns[i], ++shown);
  gtk_widget_set_visible (self->overflow, table->n_runs > MAX_RUNS);
  pfo_label_show_sentences (self->notes, view->notes);
}

static void
pfo_facts_card_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  PFO_FACTS_CARD (object)->view = pfo_view_type_find (g_value_get_string (value));
}

static void
pfo_facts_card_attach (PfoPane *pane, PfoSession *session)
{
  pfo_view_loader_attach (GTK_WIDGET (pane), session, PFO_FACTS_CARD (pane)->view, PFO_VIEW_LOADER_DEFAULT, NULL, show);
}

static void
pfo_facts_card_class_init (PfoFactsCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_facts_card_attach;
  G_OBJECT_CLASS (klass)->set_property = pfo_facts_card_set_property;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), 1,
      g_param_spec_string ("view", NULL, NULL, NULL, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("pages/pfo-facts-card.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoFactsCard, card);
  gtk_widget_class_bind_template_child (widget_class, PfoFactsCard, title);
  gtk_widget_class_bind_template_child (widget_class, PfoFactsCard, grid_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoFactsCard, overflow);
  gtk_widget_class_bind_template_child (widget_class, PfoFactsCard, notes);
}

static void
pfo_facts_card_init (PfoFactsCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
