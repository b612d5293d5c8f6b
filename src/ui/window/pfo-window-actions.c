#include "ui/window/pfo-window-actions.h"

#include <glib/gi18n.h>

#include "ui/answer/pfo-answer-bar.h"
#include "ui/dialogs/pfo-record-dialog.h"
#include "ui/files/pfo-export-dialog.h"
#include "ui/files/pfo-export-work.h"
#include "ui/files/pfo-open.h"
#include "ui/files/pfo-save.h"
#include "ui/pages/pfo-pages.h"
#include "ui/pfo-compat.h"
#include "ui/pfo-widgets.h"
#include "ui/slides/pfo-presenter.h"
#include "ui/slides/pfo-slide-list.h"
#include "ui/slides/pfo-slide-words.h"
#include "ui/table/pfo-table-view.h"
#include "ui/window/pfo-banner.h"

static void
on_inputs_chosen (GtkWidget *window, const char *const *paths, gpointer data)
{
  pfo_open_paths (pfo_window_get_session (PFO_WINDOW (window)), paths);
}

static void
open_files (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_choose (window, PFO_CHOOSE_FILES, _ ("Open Reports"), NULL, on_inputs_chosen, NULL, NULL);
}

static void
open_folder (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_choose (window, PFO_CHOOSE_FOLDER, _ ("Open a Folder of Reports"), NULL, on_inputs_chosen, NULL, NULL);
}

static void
open_recent (GSimpleAction *action, GVariant *path, gpointer window)
{
  pfo_open_paths (pfo_window_get_session (window), (const char *[]){ g_variant_get_string (path, NULL), NULL });
}

static void
paste (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_open_clipboard (pfo_window_get_session (window), gtk_widget_get_clipboard (window));
}

static void
copy (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  PfoTableView *table = pfo_widget_find (pfo_window_get_page (window), PFO_TYPE_TABLE_VIEW);

  if (table != NULL)
    pfo_table_view_copy (table);
}

static void
record (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_record_dialog_present (window, pfo_window_get_session (window));
}

static void
record_more (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_record_dialog_present_more (window, pfo_window_get_session (window));
}

static void
leave_out (GSimpleAction *action, GVariant *choice, gpointer window)
{
  pfo_session_leave_out (pfo_window_get_session (window), g_variant_get_string (choice, NULL));
}

static void
save (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_save (window, pfo_window_get_session (window), 0);
}

static void
save_as (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_save (window, pfo_window_get_session (window), PFO_SAVE_AS);
}

static void
undo (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_document_undo (pfo_window_get_session (window)->document);
}

static void
redo (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_document_redo (pfo_window_get_session (window)->document);
}

static void
go_back (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_navigation_go_back (pfo_window_get_session (window)->navigation);
}

static void
search (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_window_start_search (window);
}

static void
show_page (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  const PfoViewType *view = pfo_view_type_find (g_variant_get_string (parameter, NULL));

  pfo_window_show_page (window, view != NULL ? view : pfo_page_get (0));
}

static void
show_warnings (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_banner_show_all (window, pfo_window_get_session (window)->document);
}

static void
set_exact_match (GSimpleAction *action, GVariant *state, gpointer window)
{
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (pfo_window_get_session (window)->navigation, NULL);

  request->match = g_variant_get_boolean (state) ? PFO_MATCH_EXACT : PFO_MATCH_SMART;
  pfo_navigation_go (pfo_window_get_session (window)->navigation, request);
}

static void
set_inlining (GSimpleAction *action, GVariant *state, gpointer window)
{
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (pfo_window_get_session (window)->navigation, NULL);

  request->inlining = (PfoInline) CLAMP (g_variant_get_int32 (state), PFO_INLINE_DEFAULT, PFO_INLINE_SHOW);
  pfo_navigation_go (pfo_window_get_session (window)->navigation, request);
}

static void
set_fold_recursion (GSimpleAction *action, GVariant *state, gpointer window)
{
  pfo_navigation_switch_filter_step (pfo_window_get_session (window)->navigation,
                                     &(PfoFilterStep){ .kind = PFO_FILTER_FOLD_RECURSION },
                                     g_variant_get_boolean (state));
}

static void
present (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_presenter_start (window, pfo_window_get_session (window));
}

static void
pin (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_slides_ask_to_pin (window, pfo_window_get_session (window));
}

static void
list_slides (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  gtk_window_present (pfo_slide_list_new (window, pfo_window_get_session (window)));
}

static void
show_export (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  gtk_window_present (pfo_export_dialog_new (window, pfo_window_get_session (window)));
}

static void
copy_chart (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_export_start_copy (window, pfo_window_get_session (window), PFO_EXPORT_PNG, &(PfoExportOptions){ 0 });
}

static GSimpleAction *
find (PfoWindow *window, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (window), name));
}

static void
follow_options (PfoWindow *window)
{
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (pfo_window_get_session (window)->navigation, NULL);
  g_autoptr (PfoFilter) filter = pfo_filter_from_variant (request->filter);

  g_simple_action_set_state (find (window, "exact-match"), g_variant_new_boolean (request->match == PFO_MATCH_EXACT));
  g_simple_action_set_state (find (window, "inlining"), g_variant_new_int32 (request->inlining));
  g_simple_action_set_state (find (window, "fold-recursion"),
                             g_variant_new_boolean (pfo_filter_find (filter, PFO_FILTER_FOLD_RECURSION) != NULL));
}

static gboolean
view_to_page (GBinding *binding, const GValue *view, GValue *state, gpointer data)
{
  g_value_set_variant (state, g_variant_new_string (pfo_page_of (g_value_get_pointer (view))->name));
  return TRUE;
}

static void
enable_while (PfoWindow *window, const char *action, gpointer source, const char *property)
{
  g_object_bind_property (source, property, find (window, action), "enabled", G_BINDING_SYNC_CREATE);
}

void
pfo_window_add_actions (PfoWindow *window)
{
  static const GActionEntry entries[] = {
    { "open", open_files },
    { "open-folder", open_folder },
    { "open-recent", open_recent, "s" },
    { "paste", paste },
    { "record", record },
    { "undo", undo },
    { "redo", redo },
    { "back", go_back },
  };
  static const GActionEntry study_entries[] = {
    { "copy", copy },
    { "record-more", record_more },
    { "leave-out", leave_out, "s" },
    { "save", save },
    { "save-as", save_as },
    { "search", search },
    { "page", show_page, "s", "''" },
    { "warnings", show_warnings },
    { "exact-match", NULL, NULL, "false", set_exact_match },
    { "inlining", NULL, "i", "0", set_inlining },
    { "fold-recursion", NULL, NULL, "false", set_fold_recursion },
    { "present", present },
    { "pin", pin },
    { "slides", list_slides },
    { "export", show_export },
    { "copy-chart", copy_chart },
  };
  PfoSession *session = pfo_window_get_session (window);

  g_action_map_add_action_entries (G_ACTION_MAP (window), entries, G_N_ELEMENTS (entries), window);
  g_action_map_add_action_entries (G_ACTION_MAP (window), study_entries, G_N_ELEMENTS (study_entries), window);
  for (gsize i = 0; i < G_N_ELEMENTS (study_entries); i++)
    enable_while (window, study_entries[i].name, session->document, "has-runs");
  enable_while (window, "undo", session->document, "can-undo");
  enable_while (window, "redo", session->document, "can-redo");
  enable_while (window, "back", session->navigation, "can-go-back");
  g_object_bind_property_full (session->navigation, "view", find (window, "page"), "state", G_BINDING_SYNC_CREATE,
                               view_to_page, NULL, NULL, NULL);
  pfo_follow (window, pfo_navigation_get_options (session->navigation, NULL), "changed", follow_options);
}
