#include "ui/table/pfo-row-menu.h"

#include <glib/gi18n.h>

#include "analysis/match/pfo-matching.h"
#include "symbols/pfo-symbol.h"
#include "ui/details/pfo-editor.h"
#include "ui/pfo-widgets.h"
#include "ui/source/pfo-source-pane.h"
#include "ui/state/pfo-work.h"
#include "ui/table/pfo-row-copy.h"

#define NAME_CHARS 32

typedef struct
{
  PfoSession *session;
  GtkWidget *widget;
  PfoView *view;
  guint32 index;
  const PfoRow *row;
  const PfoMatching *matching; /* NULL where the row lies in no function */
} Target;

static void
target_free (gpointer data, GObject *actions)
{
  Target *target = data;

  g_object_unref (target->session);
  pfo_work_unref_view (target->view);
  g_free (target);
}

void
pfo_row_open_source (PfoSession *session, const PfoTable *table, guint32 row, int run)
{
  g_autofree char *key = pfo_table_dup_key (table, row);

  for (guint i = 0; i < table->n_runs && (run == PFO_NO_RUN || table->runs[run].is_baseline); i++)
    run = table->runs[i].is_focus ? (int) i : PFO_NO_RUN;
  pfo_source_page_open (session, key,
                        run != PFO_NO_RUN && !table->runs[run].is_baseline ? table->runs[run].name : NULL);
}

static void
copy_row (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Target *target = data;
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));

  g_array_append_val (rows, target->index);
  pfo_rows_copy (target->session, target->widget, target->view, rows, NULL);
}

static void
copy_name (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Target *target = data;

  gdk_clipboard_set_text (gtk_widget_get_clipboard (target->widget), target->row->name);
}

static const char *
function_name (const Target *target)
{
  return target->matching->groups[target->row->group].name;
}

/* NULL, which fits any module, where the runs do not agree on its name. */
static const char *
common_module (const Target *target)
{
  const PfoMatching *matching = target->matching;
  guint32 group = target->row->group;
  const char *module = pfo_member_module (matching, pfo_matching_member (matching, group, 0));

  for (guint i = 1; i < matching->groups[group].n_members; i++)
    if (g_strcmp0 (module, pfo_member_module (matching, pfo_matching_member (matching, group, i))) != 0)
      return NULL;
  return module;
}

static const char *
module_name (const Target *target)
{
  return target->row->kind == PFO_ROW_MODULE ? target->row->name : target->row->module;
}

static void
add_filter (GSimpleAction *action, GVariant *kind, gpointer data)
{
  Target *target = data;
  PfoFilterStep step = { .kind = (PfoFilterKind) g_variant_get_int32 (kind) };

  if (step.kind == PFO_FILTER_COLLAPSE_MODULE)
    step.module = module_name (target);
  else
    {
      step.name = function_name (target);
      step.module = common_module (target);
    }
  pfo_navigation_add_filter_step (target->session->navigation, &step);
}

static void
keep_thread (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Target *target = data;
  g_autofree char *text = pfo_table_dup_key (target->view->table, target->index);
  g_auto (PfoRowKey) key = pfo_row_key_parse (text);
  const PfoFilterStep step = {
    .kind = key.kind == PFO_ROW_THREAD ? PFO_FILTER_THREAD : PFO_FILTER_PROCESS,
    .id = key.id,
    .name = *key.name != '\0' ? key.name : NULL,
  };

  pfo_navigation_add_filter_step (target->session->navigation, &step);
}

static gboolean
has_functions (PfoRowKind kind)
{
  return kind == PFO_ROW_MODULE || kind == PFO_ROW_CATEGORY || kind == PFO_ROW_NAMESPACE || kind == PFO_ROW_FOLDER
         || kind == PFO_ROW_FILE;
}

gboolean
pfo_row_list_functions (PfoSession *session, const char *key)
{
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (session->navigation, &pfo_functions_view);

  if (!has_functions (pfo_row_key_get_kind (key)))
    return FALSE;
  pfo_request_set (&request->within, key);
  pfo_request_set (&request->search, NULL);
  pfo_navigation_go (session->navigation, request);
  return TRUE;
}

static void
list_functions (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Target *target = data;
  g_autofree char *key = pfo_table_dup_key (target->view->table, target->index);

  pfo_row_list_functions (target->session, key);
}

static void
show_details (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Target *target = data;
  g_autofree char *key = pfo_table_dup_key (target->view->table, target->index);

  pfo_navigation_select (target->session->navigation, key);
  pfo_session_open_details (target->session);
}

static void
show_source (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Target *target = data;

  pfo_row_open_source (target->session, target->view->table, target->index, PFO_NO_RUN);
}

static void
open_in_editor (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Target *target = data;

  pfo_editor_open (target->session, target->row->file, target->row->line);
}

/* PFO_NONE where no other function waits. */
static guint32
find_waiting_group (const Target *target)
{
  const char *key = target->session->joined_key;
  guint32 group = key != NULL ? pfo_matching_find_key (target->matching, key) : PFO_NONE;

  return group != target->row->group ? group : PFO_NONE;
}

static void
begin_join (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Target *target = data;

  g_free (target->session->joined_key);
  target->session->joined_key = pfo_matching_dup_key (target->matching, target->row->group);
  pfo_session_toast (target->session, _ ("Now choose “Join With” in the menu of the other row"));
}

static void
join (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Target *target = data;
  PfoStudy *study = pfo_study_copy (pfo_document_get_study (target->session->document));

  pfo_matching_join (target->matching, find_waiting_group (target), target->row->group, study);
  g_clear_pointer (&target->session->joined_key, g_free);
  pfo_document_commit (target->session->document, study, _ ("Rows joined"));
}

static void
split (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Target *target = data;
  PfoStudy *study = pfo_study_copy (pfo_document_get_study (target->session->document));

  pfo_matching_split (target->matching, target->row->group, study);
  pfo_document_commit (target->session->document, study, _ ("Row split"));
}

static PfoStudy *
dup_reset_study (const Target *target)
{
  PfoStudy *study = pfo_study_copy (pfo_document_get_study (target->session->document));

  pfo_matching_reset (target->matching, target->row->group, study);
  return study;
}

static void
reset (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Target *target = data;

  pfo_document_commit (target->session->document, dup_reset_study (target), _ ("Automatic matching restored"));
}

static void
add_filter_item (GMenu *section, const char *label, PfoFilterKind kind)
{
  g_autofree char *action = g_strdup_printf ("row.filter(%d)", kind);

  g_menu_append (section, label, action);
}

static void
add_matching_items (GMenu *section, const Target *target)
{
  g_autoptr (GPtrArray) spellings = pfo_matching_list_spellings (target->matching, target->row->group);
  g_autoptr (PfoStudy) without = dup_reset_study (target);
  guint32 waiting = find_waiting_group (target);

  if (waiting != PFO_NONE)
    {
      g_autofree char *brief = pfo_symbol_shorten (target->matching->groups[waiting].name, NAME_CHARS);
      g_autofree char *name = pfo_escape_mnemonics (brief);
      g_autofree char *label = g_strdup_printf (_ ("_Join With “%s”"), name);

      g_menu_append (section, label, "row.join");
    }
  g_menu_append (section, _ ("Join With _Another Row…"), "row.begin-join");
  if (spellings->len > 1)
    g_menu_append (section, _ ("S_plit Into Its Members"), "row.split");
  if (without->aliases->len < pfo_document_get_study (target->session->document)->aliases->len)
    g_menu_append (section, _ ("Match A_utomatically"), "row.reset");
}

/* Without them, a function can only be excluded. */
static gboolean
has_samples (const PfoTable *table)
{
  for (guint i = 0; table->matching != NULL && i < table->matching->scope->n_repeats; i++)
    if (table->matching->scope->repeats[i].profile->samples->len > 0)
      return TRUE;
  return FALSE;
}

static GMenu *
menu_new (const Target *target)
{
  g_autofree char *key = pfo_table_dup_key (target->view->table, target->index);
  PfoRowKind kind = target->row->kind, key_kind = pfo_row_key_get_kind (key);
  gboolean is_sampled = has_samples (target->view->table);
  GMenu *menu = g_menu_new ();
  GMenu *section = pfo_menu_add_section (menu);

  if (has_functions (kind))
    g_menu_append (section, _ ("_List Its Functions"), "row.list-functions");
  if (target->matching != NULL)
    g_menu_append (section, _ ("Show _Details"), "row.show-details");
  if (target->row->file != NULL)
    {
      g_menu_append (section, _ ("Show _Source"), "row.show-source");
      g_menu_append (section, _ ("_Open in Editor"), "row.open-in-editor");
    }

  section = pfo_menu_add_section (menu);
  if (target->matching != NULL && is_sampled)
    add_filter_item (section, _ ("_Focus"), PFO_FILTER_FOCUS);
  if (target->matching != NULL)
    add_filter_item (section, _ ("_Exclude"), PFO_FILTER_EXCLUDE);
  if (target->matching != NULL && is_sampled)
    add_filter_item (section, _ ("_Merge Into Caller"), PFO_FILTER_MERGE);
  if (key_kind == PFO_ROW_THREAD || key_kind == PFO_ROW_PROCESS)
    g_menu_append (section, _ ("_Focus"), "row.keep-thread");
  if (module_name (target) != NULL && is_sampled)
    add_filter_item (section, _ ("Collapse Modu_le"), PFO_FILTER_COLLAPSE_MODULE);

  if (target->matching != NULL && target->matching->mode == PFO_MATCH_SMART
      && (kind == PFO_ROW_FUNCTION || kind == PFO_ROW_MEMBER))
    add_matching_items (pfo_menu_add_section (menu), target);

  section = pfo_menu_add_section (menu);
  g_menu_append (section, _ ("Copy _Name"), "row.copy-name");
  g_menu_append (section, _ ("_Copy Row"), "row.copy-row");
  return menu;
}

/* GTK 4.8 may never free a popover that has had the focus, and it must not keep the session. */
static void
drop_actions (GtkWidget *popover)
{
  gtk_widget_insert_action_group (popover, "row", NULL);
}

void
pfo_row_menu_popup (PfoSession *session, GtkWidget *widget, PfoView *view, guint32 row, double x, double y)
{
  static const GActionEntry entries[] = {
    { "filter", add_filter, "i" },
    { "keep-thread", keep_thread },
    { "list-functions", list_functions },
    { "show-details", show_details },
    { "show-source", show_source },
    { "open-in-editor", open_in_editor },
    { "begin-join", begin_join },
    { "join", join },
    { "split", split },
    { "reset", reset },
    { "copy-name", copy_name },
    { "copy-row", copy_row },
  };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GMenu) menu = NULL;
  Target *target = g_new (Target, 1);
  GtkWidget *popover;

  *target = (Target){ g_object_ref (session), widget, pfo_view_ref (view), row, &view->table->rows[row] };
  if (target->row->group != PFO_NO_ROW)
    target->matching = view->table->matching;
  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), target);
  g_object_weak_ref (G_OBJECT (actions), target_free, target);
  menu = menu_new (target);
  popover = gtk_popover_menu_new_from_model (G_MENU_MODEL (menu));
  gtk_widget_insert_action_group (popover, "row", G_ACTION_GROUP (actions));
  g_signal_connect (popover, "unrealize", G_CALLBACK (drop_actions), NULL);
  pfo_popover_show_once (GTK_POPOVER (popover), widget, x, y);
}
