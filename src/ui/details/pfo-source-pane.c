#include "config.h"

#include "ui/details/pfo-source-pane.h"

#include <glib/gi18n.h>

#include "analysis/match/pfo-matching.h"
#include "ui/details/pfo-editor.h"
#include "ui/details/pfo-source-view.h"
#include "ui/pfo-compat.h"
#include "ui/pfo-view-loader.h"
#include "ui/state/pfo-settings.h"
#include "ui/pfo-widgets.h"
#include "ui/pfo-run-dot.h"

#define MAX_CANDIDATES 50

typedef struct
{
  char *file;
  guint line, last_line;
  gboolean is_function; /* so it opens at its hottest line */
  int run;              /* a place in the study, or -1 */
  gboolean is_link;
} Target;

struct _PfoSourcePane
{
  AdwBin parent_instance;

  GtkStack *stack;
  GtkLabel *message, *path;
  GtkListBox *candidates;
  GtkWidget *folder_button, *mismatch;
  GtkBox *legend;
  GtkDropDown *run_choice;
  GtkScrolledWindow *scroller;
  PfoSourceView *text; /* made on first need, since its languages and styles take a while to load */

  PfoSession *session;
  PfoViewLoader *loader; /* the functions with their loops: where each lies, and the runs with their lines resolved */
  PfoSourceFinder *finder;
  GCancellable *loading;
  Target target;
  guint shown_line;
  gboolean updating;
  gboolean run_is_chosen; /* by the user */
};

G_DEFINE_FINAL_TYPE (PfoSourcePane, pfo_source_pane, ADW_TYPE_BIN)

typedef struct
{
  PfoSourcePane *pane;
  PfoStudy *study;
  PfoScope *scope;
  PfoSourceFinder *finder;
  char *file;
  guint run;
  PfoListing *listing;
} Load;

static const PfoTable *
get_table (PfoSourcePane *self)
{
  const PfoView *view = pfo_view_loader_get_view (self->loader);

  return view ? view->table : NULL;
}

/* The table's run for the target's run. */
static int
find_run (PfoSourcePane *self)
{
  const PfoTable *table = get_table (self);

  for (guint run = 0; table && run < table->n_runs; run++)
    if ((int) table->runs[run].index == self->target.run)
      return (int) run;
  return PFO_NO_RUN;
}

static void
show_message (PfoSourcePane *self, const char *message, gboolean offer_folder)
{
  gtk_label_set_text (self->message, message);
  gtk_widget_set_visible (GTK_WIDGET (self->candidates), FALSE);
  gtk_widget_set_visible (self->folder_button, offer_folder);
  gtk_stack_set_visible_child_name (self->stack, "message");
}

static void
show_candidates (PfoSourcePane *self, const PfoListing *listing)
{
  g_autofree char *message = g_strdup_printf (_ ("Several files fit %s. Which one is it?"), listing->file);

  show_message (self, message, FALSE);
  pfo_list_box_truncate (self->candidates, 0);
  for (guint i = 0; listing->candidates[i] && i < MAX_CANDIDATES; i++)
    {
      g_autofree char *name = g_filename_display_name (listing->candidates[i]);
      GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE, NULL);

      adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), name);
      gtk_widget_set_name (GTK_WIDGET (row), listing->candidates[i]);
      gtk_list_box_append (self->candidates, row);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->candidates), TRUE);
}

static void
show_runs (PfoSourcePane *self, const PfoListing *listing)
{
  const PfoTable *table = get_table (self);
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  pfo_box_clear (self->legend);
  for (guint i = 0; i < MIN (listing->columns->len, PFO_SOURCE_VIEW_MAX_COLUMNS); i++)
    {
      const PfoListingColumn *column = &g_array_index (listing->columns, PfoListingColumn, i);

      gtk_box_append (self->legend, pfo_run_dot_new (column->colour));
      gtk_box_append (self->legend,
                      g_object_new (GTK_TYPE_LABEL, "label", column->name, "ellipsize", PANGO_ELLIPSIZE_END,
                                    "css-classes", (const char *[]){ "caption", NULL }, NULL));
    }

  for (guint run = 0; table && run < table->n_runs; run++)
    gtk_string_list_append (names, table->runs[run].name);
  self->updating = TRUE;
  gtk_drop_down_set_model (self->run_choice, G_LIST_MODEL (names));
  gtk_drop_down_set_selected (self->run_choice, (guint) MAX (find_run (self), 0));
  self->updating = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->run_choice),
                          table && table->n_runs > 1 && listing->columns->len < table->n_runs);
}

static void
show_listing (PfoSourcePane *self, PfoListing *listing)
{
  const Target *target = &self->target;
  g_autofree char *path = listing->is_kept ? g_strdup_printf (_ ("%s, as saved with the study"), listing->file)
                                           : g_filename_display_name (listing->candidates[0]);
  guint hottest = target->is_function ? pfo_listing_get_hottest_line (listing, target->line, target->last_line) : 0;
  guint line = hottest ? hottest : target->line;
  const PfoListing *shown;
  gboolean stays;

  if (!self->text)
    {
      self->text = g_object_new (PFO_TYPE_SOURCE_VIEW, NULL);
      gtk_scrolled_window_set_child (self->scroller, GTK_WIDGET (self->text));
    }
  gtk_label_set_text (self->path, path);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->path), path);
  gtk_widget_set_visible (self->mismatch, listing->is_outgrown || target->line > listing->n_lines);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "source.hottest", listing->columns->len > 0);
  show_runs (self, listing);
  gtk_stack_set_visible_child_name (self->stack, "text");

  /* A new view of the same place, as after typing a note, must not undo the user's scrolling. */
  shown = pfo_source_view_get_listing (self->text);
  stays = shown && line == self->shown_line && g_str_equal (shown->text, listing->text);
  pfo_source_view_set_listing (self->text, listing);
  pfo_source_view_mark_range (self->text, target->line, target->last_line);
  if (!stays)
    pfo_source_view_go_to_line (self->text, line);
  self->shown_line = line;
}

static gboolean
load_run (gpointer data, const PfoJob *job, GError **error)
{
  Load *load = data;

  load->listing = pfo_listing_new (load->study, load->scope, load->finder, load->file, load->run, job, error);
  return load->listing != NULL;
}

static void
load_done (gpointer data, const GError *error)
{
  Load *load = data;
  g_autofree char *message = NULL;

  if (error)
    show_message (load->pane, error->message, TRUE);
  else if (load->listing->text)
    show_listing (load->pane, g_steal_pointer (&load->listing));
  else if (load->listing->candidates[0])
    show_candidates (load->pane, load->listing);
  else
    {
      message = g_strdup_printf (_ ("%s was not found on this machine. Choose the folder that holds the sources, and "
                                    "every file below it will be found."),
                                 load->file);
      show_message (load->pane, message, TRUE);
    }
}

static void
load_free (gpointer data)
{
  Load *load = data;

  pfo_study_free (load->study);
  g_clear_pointer (&load->scope, pfo_scope_unref);
  pfo_source_finder_unref (load->finder);
  g_free (load->file);
  g_clear_pointer (&load->listing, pfo_listing_free);
  g_free (load);
}

static void
stop_loading (PfoSourcePane *self)
{
  g_cancellable_cancel (self->loading);
  g_clear_object (&self->loading);
}

static void
load_target (PfoSourcePane *self)
{
  const PfoTable *table = get_table (self);
  int run = find_run (self);
  Load *load = g_new0 (Load, 1);

  load->pane = self;
  load->study = pfo_document_dup_study (self->session->document);
  load->scope = table && table->matching ? pfo_scope_ref (table->matching->scope) : NULL;
  if (!self->finder)
    self->finder = pfo_editor_new_finder (load->study);
  load->finder = pfo_source_finder_ref (self->finder);
  load->file = g_strdup (self->target.file);
  load->run = run == PFO_NO_RUN ? PFO_NONE : (guint) run;
  self->loading = g_cancellable_new ();
  pfo_work_run (self->loading, load_run, load_done, load, load_free);
}

/* An inlined function, as a flame graph selects it, has a group but no row. */
static gboolean
find_source (const PfoTable *table, guint32 row, guint32 group, guint run, PfoPlace *place)
{
  if (row != PFO_NO_ROW)
    return pfo_table_get_source (table, row, (int) run, &place->file, &place->line, &place->last_line);
  *place = pfo_matching_get_place (table->matching, group, run);
  return place->file != NULL;
}

/* Of two builds from different text, the one in which the row costs most has the lines worth reading. */
static guint
find_heaviest_run (const PfoTable *table, guint32 row)
{
  guint heaviest = 0;
  double most = 0;

  for (guint run = 0; row != PFO_NO_ROW && run < table->n_runs; run++)
    {
      const PfoTableColumn *shares = pfo_table_find_column (table, "share", (int) run);
      double share = shares && shares->numbers ? shares->numbers[row] : 0;

      if (share > most)
        {
          most = share;
          heaviest = run;
        }
    }
  return heaviest;
}

/* A link that names no run takes one that has the selected function in that file. The function's own link opens as the
 * selection does, at the hottest line. */
static void
complete_link (Target *target, const PfoTable *table, const char *selection)
{
  guint32 row = pfo_table_find_key (table, selection);
  const PfoRow *r = row != PFO_NO_ROW ? &table->rows[row] : NULL;

  if (!r || r->kind != PFO_ROW_FUNCTION)
    return;
  if (g_strcmp0 (r->file, target->file) == 0 && r->line == target->line && r->last_line == target->last_line)
    target->is_link = FALSE;
  for (guint i = 0, first = find_heaviest_run (table, row); i < table->n_runs && target->run < 0; i++)
    {
      guint run = (first + i) % table->n_runs;
      const char *file;

      if (pfo_table_get_source (table, row, (int) run, &file, NULL, NULL) && g_str_equal (file, target->file))
        target->run = (int) table->runs[run].index;
    }
}

static gboolean
aim_at (PfoSourcePane *self, const PfoTable *table, const char *key, guint32 group)
{
  guint32 row = pfo_table_find_key (table, key);
  gboolean is_function = row == PFO_NO_ROW || table->rows[row].kind == PFO_ROW_FUNCTION;
  guint first = self->run_is_chosen ? (guint) MAX (find_run (self), 0) : find_heaviest_run (table, row);

  for (guint i = 0; i < table->n_runs; i++)
    {
      guint run = (first + i) % table->n_runs;
      PfoPlace place;

      if (!find_source (table, row, group, run, &place))
        continue;
      g_free (self->target.file);
      self->target =
          (Target){ g_strdup (place.file), place.line, place.last_line, is_function, (int) table->runs[run].index };
      return TRUE;
    }
  return FALSE;
}

static void
update (PfoSourcePane *self)
{
  const char *selection = pfo_navigation_get_selection (self->session->navigation);
  const PfoTable *table = get_table (self);
  guint32 group;

  stop_loading (self);
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  if (self->target.is_link && self->target.run < 0 && table && selection)
    complete_link (&self->target, table, selection);
  if (self->target.is_link)
    load_target (self);
  else if (!table)
    show_message (self, _ ("Looking for source lines…"), FALSE);
  else if (!selection || (group = pfo_matching_find_key (table->matching, selection)) == PFO_NONE)
    show_message (self, _ ("Select a function or a loop to see its source."), FALSE);
  else if (aim_at (self, table, selection, group))
    load_target (self);
  else
    show_message (self,
                  _ ("The report gives no source file for this row. Compile with -g and open the perf.data file "
                     "itself, or use “perf report --sort sym,srcline”."),
                  FALSE);
}

static void
adjust_request (GtkWidget *owner, PfoRequest *request)
{
  request->nested = TRUE;
  request->fold_addresses = FALSE;
  pfo_request_set (&request->within, NULL);
  pfo_request_set (&request->metric, NULL);
}

static void
show_functions (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoSourcePane *self = PFO_SOURCE_PANE (owner);

  if (error && !self->target.is_link)
    show_message (self, error->message, FALSE);
  else
    update (self);
}

static void
on_study_changed (PfoSourcePane *self)
{
  g_clear_pointer (&self->finder, pfo_source_finder_unref);
}

static void
on_selection_changed (PfoSourcePane *self)
{
  self->target.is_link = FALSE;
  update (self);
}

static void
on_folders_changed (PfoSourcePane *self)
{
  g_clear_pointer (&self->finder, pfo_source_finder_unref);
  update (self);
}

static void
on_run_chosen (PfoSourcePane *self)
{
  const PfoTable *table = self->updating ? NULL : get_table (self);
  guint run = gtk_drop_down_get_selected (self->run_choice);

  if (!table || run >= table->n_runs)
    return;
  self->target.run = (int) table->runs[run].index;
  self->run_is_chosen = TRUE;
  if (pfo_navigation_get_selection (self->session->navigation))
    self->target.is_link = FALSE;
  update (self);
}

static void
choose_file (PfoSourcePane *self, const char *path)
{
  PfoStudy *study = pfo_study_copy (pfo_document_get_study (self->session->document));

  g_hash_table_insert (study->source_choices, g_strdup (self->target.file), g_strdup (path));
  pfo_document_commit (self->session->document, study, NULL);
  update (self);
}

static void
on_candidate_activated (PfoSourcePane *self, GtkListBoxRow *row)
{
  choose_file (self, gtk_widget_get_name (GTK_WIDGET (row)));
}

static void
on_file_chosen (GtkWidget *owner, const char *const *paths, gpointer data)
{
  choose_file (PFO_SOURCE_PANE (owner), paths[0]);
}

static void
on_folder_chosen (GtkWidget *owner, const char *const *paths, gpointer data)
{
  pfo_settings_add_to_list ("source-folders", paths[0]);
  on_folders_changed (PFO_SOURCE_PANE (owner));
}

static void
choose_folder_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  pfo_choose (widget, PFO_CHOOSE_FOLDER, _ ("Choose Source Folder"), NULL, on_folder_chosen, NULL, NULL);
}

static void
choose_file_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  pfo_choose (widget, PFO_CHOOSE_FILES, _ ("Choose Source File"), NULL, on_file_chosen, NULL, NULL);
}

static void
hottest_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  PfoSourceView *text = PFO_SOURCE_PANE (widget)->text;

  if (text)
    pfo_source_view_go_to_line (text, pfo_listing_get_hottest_line (pfo_source_view_get_listing (text), 1, G_MAXUINT));
}

static void
edit_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  PfoSourcePane *self = PFO_SOURCE_PANE (widget);

  if (self->text)
    pfo_editor_open (self->session, pfo_source_view_get_listing (self->text)->file,
                     pfo_source_view_get_line (self->text));
}

static void
pfo_source_pane_dispose (GObject *object)
{
  PfoSourcePane *self = PFO_SOURCE_PANE (object);

  self->updating = TRUE;
  stop_loading (self);
  g_clear_pointer (&self->finder, pfo_source_finder_unref);
  g_clear_pointer (&self->target.file, g_free);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (pfo_source_pane_parent_class)->dispose (object);
}

static void
pfo_source_pane_class_init (PfoSourcePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_source_pane_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/perfolio/Perfolio/details/pfo-source-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, stack);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, message);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, path);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, candidates);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, folder_button);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, mismatch);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, legend);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, run_choice);
  gtk_widget_class_bind_template_child (widget_class, PfoSourcePane, scroller);
  gtk_widget_class_bind_template_callback (widget_class, on_candidate_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_run_chosen);
  gtk_widget_class_install_action (widget_class, "source.choose-folder", NULL, choose_folder_action);
  gtk_widget_class_install_action (widget_class, "source.choose-file", NULL, choose_file_action);
  gtk_widget_class_install_action (widget_class, "source.hottest", NULL, hottest_action);
  gtk_widget_class_install_action (widget_class, "source.edit", NULL, edit_action);
}

static void
pfo_source_pane_init (PfoSourcePane *self)
{
  self->target.run = -1;
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
pfo_source_pane_new (PfoSession *session)
{
  PfoSourcePane *self = g_object_new (PFO_TYPE_SOURCE_PANE, NULL);

  self->session = g_object_ref (session);
  self->loader = pfo_view_loader_attach (GTK_WIDGET (self), session, &pfo_functions_view, PFO_VIEW_LOADER_DEFAULT,
                                         adjust_request, show_functions);
  pfo_follow (self, session->document, "study-changed", on_study_changed);
  pfo_follow (self, session->navigation, "notify::selection", on_selection_changed);
  g_signal_connect_object (pfo_settings_get (), "changed::source-folders", G_CALLBACK (on_folders_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_after (self, "map", G_CALLBACK (update), NULL);
  return GTK_WIDGET (self);
}

void
pfo_source_pane_open (PfoSourcePane *self, const char *file, guint line, guint last_line, int run)
{
  char *copy = g_strdup (file);

  g_free (self->target.file);
  self->target = (Target){ .file = copy, .line = line, .last_line = last_line, .run = run, .is_link = TRUE };
  self->shown_line = 0;
  update (self);
}
