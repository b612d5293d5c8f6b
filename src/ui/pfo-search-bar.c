#include "ui/pfo-search-bar.h"

#include <glib/gi18n.h>

#include "ui/pfo-widgets.h"

#define DELAY_MS 60

static GtkEditable *
run_of (GtkSearchBar *bar)
{
  return GTK_EDITABLE (adw_clamp_get_child (ADW_CLAMP (gtk_search_bar_get_child (bar))));
}

static void
on_typed (GtkEditable *entry, PfoSession *session)
{
  const char *text = gtk_editable_get_text (entry);

  if (gtk_widget_get_root (GTK_WIDGET (entry)) == NULL || g_strcmp0 (text, pfo_session_get_search (session)) == 0)
    return;
  /* Overview has no rows to search. */
  if (*text != '\0' && g_str_equal (pfo_session_get_view (session), "overview"))
    pfo_session_set_view (session, "functions");
  pfo_session_set_search (session, text);
}

static void
follow_session (PfoSession *session, guint changes, GtkSearchBar *bar)
{
  const char *search = pfo_session_get_search (session);
  GtkEditable *entry = run_of (bar);

  if (!(changes & PFO_CHANGE_SEARCH))
    return;
  /* Setting a text empties the entry first, and it tells of that at once. */
  g_signal_handlers_block_by_func (entry, on_typed, session);
  if (!g_str_equal (gtk_editable_get_text (entry), search != NULL ? search : ""))
    gtk_editable_set_text (entry, search != NULL ? search : "");
  g_signal_handlers_unblock_by_func (entry, on_typed, session);
  if (search != NULL)
    gtk_search_bar_set_search_mode (bar, TRUE);
}

static void
go_to_results (GtkWidget *entry)
{
  gtk_widget_activate_action (entry, "win.focus-page", NULL);
}

GtkSearchBar *
pfo_search_bar_new (PfoSession *session)
{
  GtkEditable *entry = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text",
                                     _ ("Search functions, modules and files"), "search-delay", DELAY_MS, NULL);
  GtkSearchBar *bar = g_object_new (GTK_TYPE_SEARCH_BAR, "child",
                                    g_object_new (ADW_TYPE_CLAMP, "hexpand", TRUE, "child", entry, NULL), NULL);
  GtkWidget *revealer = gtk_widget_get_first_child (GTK_WIDGET (bar));

  pfo_widget_set_name (entry, _ ("Search"));
  gtk_search_bar_connect_entry (bar, entry);
  /* Keys that are typed before a sliding bar's first frame would be lost. */
  if (GTK_IS_REVEALER (revealer))
    gtk_revealer_set_transition_duration (GTK_REVEALER (revealer), 0);
  g_signal_connect_object (entry, "search-changed", G_CALLBACK (on_typed), session, G_CONNECT_DEFAULT);
  g_signal_connect (entry, "activate", G_CALLBACK (go_to_results), NULL);
  g_signal_connect_object (session, "changed", G_CALLBACK (follow_session), bar, G_CONNECT_DEFAULT);
  return bar;
}

void
pfo_search_bar_start (GtkSearchBar *bar)
{
  gtk_search_bar_set_search_mode (bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (run_of (bar)));
  gtk_editable_select_region (run_of (bar), 0, -1);
}
