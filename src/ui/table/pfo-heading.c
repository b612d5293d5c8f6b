#include "ui/table/pfo-heading.h"

#include "present/table/pfo-cell.h"
#include "ui/pfo-compat.h"
#include "ui/pfo-widgets.h"

#define RUN_MARK "●"

/* Among many runs, a change that follows its run's figure needs only the dot. */
static gboolean
follows_its_run (const PfoTable *table, const PfoTableColumn *column)
{
  for (guint i = 1; table->n_runs > 2 && (column->flags & PFO_COLUMN_CHANGE) && i < table->n_columns; i++)
    if (table->columns[i] == column)
      return table->columns[i - 1]->run == column->run && !(table->columns[i - 1]->flags & PFO_COLUMN_HIDDEN);
  return FALSE;
}

char *
pfo_heading_dup_text (const PfoTable *table, const PfoTableColumn *column)
{
  const char *run;

  if (column->run == PFO_NO_RUN || table->n_runs == 1)
    return g_strdup (column->title);
  run = table->runs[column->run].name;
  if (column->title == NULL || *column->title == '\0' || g_str_equal (column->title, run))
    return g_strdup_printf (RUN_MARK " %s", run);
  if (follows_its_run (table, column))
    return g_strdup_printf (RUN_MARK "\n%s", column->title);
  return g_strdup_printf (RUN_MARK " %s\n%s", run, column->title);
}

void
pfo_heading_style (GtkWidget *title, const PfoTable *table, const PfoTableColumn *column, const PfoTheme *theme)
{
  static const double alignments[] = { [GTK_JUSTIFY_LEFT] = 0, [GTK_JUSTIFY_CENTER] = 0.5, [GTK_JUSTIFY_RIGHT] = 1 };
  GtkLabel *label = pfo_heading_get_label (title);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  g_autofree char *heading = pfo_table_dup_heading (table, column);
  GtkJustification side = GTK_JUSTIFY_LEFT;

  if (label == NULL)
    return;
  if (column->run != PFO_NO_RUN && table->n_runs > 1)
    {
      PfoColor color = pfo_theme_paint (theme, PFO_PAINT (RUN, table->runs[column->run].colour));
      PangoAttribute *dot =
          pango_attr_foreground_new (color.red * G_MAXUINT16, color.green * G_MAXUINT16, color.blue * G_MAXUINT16);
      PangoAttribute *opaque = pango_attr_foreground_alpha_new (G_MAXUINT16);

      dot->end_index = opaque->end_index = strlen (RUN_MARK);
      pango_attr_list_insert (attributes, dot);
      pango_attr_list_insert (attributes, opaque);
    }
  /* A figure with its change after it stands about the middle. */
  if (pfo_table_column_is_numeric (column))
    side = column->change != NULL ? GTK_JUSTIFY_CENTER : GTK_JUSTIFY_RIGHT;
  g_object_set (label, "attributes", attributes, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "hexpand", TRUE, "xalign",
                alignments[side], "justify", side, "valign", GTK_ALIGN_END, NULL);
  pfo_widget_describe (title, heading);
}
