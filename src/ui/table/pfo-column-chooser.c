#include "ui/table/pfo-column-chooser.h"

#include <glib/gi18n.h>

#include "present/table/pfo-cell.h"
#include "ui/pfo-widgets.h"
#include "ui/state/pfo-work.h"
#include "ui/table/pfo-table-columns.h"

typedef struct
{
  PfoSession *session;
  PfoView *view;
  GPtrArray *sortable; /* const PfoTableColumn *, parallel to the drop-down */
  GHashTable *ids;     /* a check button to the id of its columns */
  GtkDropDown *sort;
  GtkCheckButton *ascending;
} Chooser;

static void
chooser_free (gpointer data, GClosure *closure)
{
  Chooser *chooser = data;

  g_object_unref (chooser->session);
  pfo_work_unref_view (chooser->view);
  g_ptr_array_unref (chooser->sortable);
  g_hash_table_unref (chooser->ids);
  g_free (chooser);
}

/* GTK 4.8 may never free a popover that has had the focus, and it must not keep the session. */
static void
release_when_detached (GtkWidget *popover, GParamSpec *spec, Chooser *chooser)
{
  if (gtk_widget_get_parent (popover) == NULL)
    g_signal_handlers_disconnect_by_data (popover, chooser);
}

/* NULL for the view's own order. */
static const PfoTableColumn *
get_sort_column (const Chooser *chooser)
{
  guint index = gtk_drop_down_get_selected (chooser->sort);

  return index < chooser->sortable->len ? g_ptr_array_index (chooser->sortable, index) : NULL;
}

static void
on_sort_changed (Chooser *chooser)
{
  const PfoTableColumn *column = get_sort_column (chooser);

  pfo_navigation_sort (chooser->session->navigation, chooser->view->type, column != NULL ? column->key : NULL,
                       gtk_check_button_get_active (chooser->ascending));
}

/* As after a click on its heading, words go up and figures down. */
static void
on_sort_column_chosen (Chooser *chooser)
{
  const PfoTableColumn *column = get_sort_column (chooser);

  gtk_check_button_set_active (chooser->ascending, column != NULL && !pfo_table_column_is_numeric (column));
  on_sort_changed (chooser);
}

static void
add_sorting (Chooser *chooser, GtkBox *box)
{
  const PfoTable *table = chooser->view->table;
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (chooser->session->navigation, chooser->view->type);
  GtkStringList *names = gtk_string_list_new ((const char *[]){ _ ("Default Order"), NULL });
  GtkWidget *heading;
  guint selected = 0;

  g_ptr_array_add (chooser->sortable, NULL);
  for (guint i = 0; i < table->n_columns; i++)
    {
      if (!pfo_columns_is_shown (chooser->view, table->columns[i]))
        continue;
      if (g_strcmp0 (table->columns[i]->key, request->sort) == 0)
        selected = chooser->sortable->len;
      g_ptr_array_add (chooser->sortable, table->columns[i]);
      gtk_string_list_take (names, pfo_table_dup_heading (table, table->columns[i]));
    }
  chooser->sort = GTK_DROP_DOWN (gtk_drop_down_new (G_LIST_MODEL (names), NULL));
  chooser->ascending = GTK_CHECK_BUTTON (pfo_check_new (_ ("_Ascending"), TRUE));
  gtk_drop_down_set_selected (chooser->sort, selected);
  gtk_check_button_set_active (chooser->ascending, request->ascending);
  pfo_widget_set_name (chooser->sort, _ ("Sort By"));
  g_signal_connect_swapped (chooser->sort, "notify::selected", G_CALLBACK (on_sort_column_chosen), chooser);
  g_signal_connect_swapped (chooser->ascending, "toggled", G_CALLBACK (on_sort_changed), chooser);
  heading = pfo_paragraph_new (NULL, "heading");
  gtk_label_set_text_with_mnemonic (GTK_LABEL (heading), _ ("_Sort By"));
  gtk_label_set_mnemonic_widget (GTK_LABEL (heading), GTK_WIDGET (chooser->sort));
  gtk_box_append (box, heading);
  gtk_box_append (box, GTK_WIDGET (chooser->sort));
  gtk_box_append (box, GTK_WIDGET (chooser->ascending));
}

static void
on_column_toggled (GtkCheckButton *check, Chooser *chooser)
{
  pfo_columns_set_shown (chooser->view, g_hash_table_lookup (chooser->ids, check), gtk_check_button_get_active (check));
}

static GtkWidget *
column_list_new (Chooser *chooser, const PfoColumnLayout *layout)
{
  const PfoTable *table = chooser->view->table;
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GtkWidget *list = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  for (guint i = 0; i < table->n_columns; i++)
    {
      const PfoTableColumn *column = table->columns[i];
      GtkWidget *check;

      if (column->unit == PFO_UNIT_NAME || *column->title == '\0' || !g_hash_table_add (seen, (gpointer) column->id))
        continue;
      check = pfo_check_new (column->title, FALSE);
      gtk_check_button_set_active (GTK_CHECK_BUTTON (check), pfo_column_layout_shows (layout, column));
      gtk_widget_set_sensitive (check, g_strcmp0 (column->id, chooser->view->request->metric) != 0);
      g_hash_table_insert (chooser->ids, check, (gpointer) column->id);
      g_signal_connect (check, "toggled", G_CALLBACK (on_column_toggled), chooser);
      gtk_box_append (GTK_BOX (list), check);
    }
  return g_object_new (
      GTK_TYPE_SCROLLED_WINDOW, "child", g_object_new (GTK_TYPE_VIEWPORT, "child", list, "scroll-to-focus", TRUE, NULL),
      "hscrollbar-policy", GTK_POLICY_NEVER, "propagate-natural-height", TRUE, "max-content-height", 280, NULL);
}

static void
on_reset (GtkWidget *button, Chooser *chooser)
{
  pfo_columns_reset (chooser->view);
  gtk_popover_popdown (GTK_POPOVER (gtk_widget_get_ancestor (button, GTK_TYPE_POPOVER)));
}

GtkWidget *
pfo_column_chooser_new (PfoSession *session, PfoView *view, const PfoColumnLayout *layout)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 6));
  GtkWidget *popover = g_object_new (GTK_TYPE_POPOVER, "child", box, NULL);
  GtkWidget *reset = gtk_button_new_with_mnemonic (_ ("_Reset Columns"));
  Chooser *chooser = g_new (Chooser, 1);

  *chooser =
      (Chooser){ g_object_ref (session), pfo_view_ref (view), g_ptr_array_new (), g_hash_table_new (NULL, NULL) };
  g_signal_connect_data (popover, "notify::parent", G_CALLBACK (release_when_detached), chooser, chooser_free, 0);
  gtk_box_append (box, pfo_paragraph_new (_ ("Columns"), "heading"));
  gtk_box_append (box, column_list_new (chooser, layout));
  gtk_box_append (box, reset);
  g_signal_connect (reset, "clicked", G_CALLBACK (on_reset), chooser);
  add_sorting (chooser, box);
  return popover;
}
