#include "config.h"

#include "ui/pfo-run-choice.h"

#include <glib/gi18n.h>

#include "present/pfo-chart-spec.h"
#include "ui/pfo-widgets.h"

static void
on_selected (GtkDropDown *choice, GParamSpec *pspec, PfoSession *session)
{
  GtkStringObject *name = gtk_drop_down_get_selected_item (choice);
  g_autoptr (PfoRequest) request = pfo_session_dup_request (session, g_object_get_data (G_OBJECT (choice), "view"));

  if (!name)
    return;
  pfo_request_set (&request->run, gtk_string_object_get_string (name));
  pfo_session_set_request (session, request);
}

GtkWidget *
pfo_run_choice_new (PfoSession *session, const char *view)
{
  GtkWidget *choice = g_object_new (GTK_TYPE_DROP_DOWN, "visible", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  pfo_widget_describe (choice, _ ("The run to draw"));
  g_object_set_data (G_OBJECT (choice), "view", (gpointer) view);
  g_signal_connect_object (choice, "notify::selected", G_CALLBACK (on_selected), session, 0);
  return choice;
}

void
pfo_run_choice_update (GtkWidget *choice, const PfoView *view)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  const PfoChartSpec *chart = view && view->charts->len > 0 ? view->charts->pdata[0] : NULL;
  guint n_runs = view ? view->table->n_runs : 0;
  guint selected = 0;

  for (guint run = 0; run < n_runs; run++)
    {
      const char *name = view->table->runs[run].name;

      gtk_string_list_append (names, name);
      if (g_strcmp0 (name, chart && chart->run_name ? chart->run_name : view->request->run) == 0)
        selected = run;
    }
  g_signal_handlers_block_matched (choice, G_SIGNAL_MATCH_FUNC, 0, 0, NULL, on_selected, NULL);
  gtk_drop_down_set_model (GTK_DROP_DOWN (choice), G_LIST_MODEL (names));
  gtk_drop_down_set_selected (GTK_DROP_DOWN (choice), selected);
  g_signal_handlers_unblock_matched (choice, G_SIGNAL_MATCH_FUNC, 0, 0, NULL, on_selected, NULL);
  gtk_widget_set_visible (choice, n_runs > 1);
}
