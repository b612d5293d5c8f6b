#include "ui/files/pfo-export-dialog.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-chart-spec.h"
#include "ui/files/pfo-export-work.h"
#include "ui/pfo-compat.h"
#include "ui/pfo-view-loader.h"

#define PFO_TYPE_EXPORT_DIALOG (pfo_export_dialog_get_type ())
G_DECLARE_FINAL_TYPE (PfoExportDialog, pfo_export_dialog, PFO, EXPORT_DIALOG, AdwWindow)

struct _PfoExportDialog
{
  AdwWindow parent_instance;

  PfoSession *session;
  AdwComboRow *format_row;
  AdwComboRow *chart_row;
  GtkWidget *sources_row;
  GtkSwitch *sources_switch;
  GtkSwitch *anonymise_switch;
};

G_DEFINE_FINAL_TYPE (PfoExportDialog, pfo_export_dialog, ADW_TYPE_WINDOW)

static const struct
{
  PfoExportFormat format;
  const char *name;
  const char *description;
} choices[] = {
  { PFO_EXPORT_PDF, N_ ("Slides (PDF)"), N_ ("The presentation, a slide to a page") },
  { PFO_EXPORT_HTML, N_ ("Report (HTML)"), N_ ("The whole analysis in one file that needs no network") },
  { PFO_EXPORT_PNG, N_ ("Chart (PNG)"), N_ ("A chart of this page as a picture") },
  { PFO_EXPORT_SVG, N_ ("Chart (SVG)"), N_ ("A chart of this page as a drawing") },
  { PFO_EXPORT_CSV, N_ ("Table (CSV)"), N_ ("The table of this page, for a spreadsheet") },
  { PFO_EXPORT_MARKDOWN, N_ ("Table (Markdown)"), N_ ("The table of this page, for a pull request") },
  { PFO_EXPORT_FOLDED, N_ ("Stacks (Folded)"), N_ ("Call stacks as text, for other tools") },
  { PFO_EXPORT_STUDY, N_ ("Study (Perfolio)"), N_ ("A copy of the study, for someone who has Perfolio") },
};

static guint
get_choice (PfoExportDialog *self)
{
  return MIN (adw_combo_row_get_selected (self->format_row), G_N_ELEMENTS (choices) - 1);
}

static gboolean
holds_whole_study (PfoExportFormat format)
{
  return format == PFO_EXPORT_PDF || format == PFO_EXPORT_HTML || format == PFO_EXPORT_STUDY;
}

static PfoExportOptions
get_options (PfoExportDialog *self)
{
  guint chart = adw_combo_row_get_selected (self->chart_row);

  return (PfoExportOptions){ .chart = chart != GTK_INVALID_LIST_POSITION ? chart : 0,
                             .anonymise = gtk_switch_get_active (self->anonymise_switch),
                             .without_sources = !gtk_switch_get_active (self->sources_switch) };
}

static void
update (PfoExportDialog *self)
{
  PfoExportFormat format = choices[get_choice (self)].format;

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->format_row), _ (choices[get_choice (self)].description));
  gtk_widget_set_visible (GTK_WIDGET (self->chart_row), format == PFO_EXPORT_PNG || format == PFO_EXPORT_SVG);
  gtk_widget_set_visible (self->sources_row, format == PFO_EXPORT_STUDY);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "export.copy", !holds_whole_study (format));
}

static void
list_charts (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoExportDialog *self = PFO_EXPORT_DIALOG (owner);
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  for (guint i = 0; view != NULL && i < view->charts->len; i++)
    {
      const PfoChartSpec *chart = g_ptr_array_index (view->charts, i);

      gtk_string_list_append (titles, chart->title != NULL ? chart->title : view->title);
    }
  adw_combo_row_set_model (self->chart_row, G_LIST_MODEL (titles));
  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->chart_row),
                               view != NULL && view->charts->len > 0 ? "" : _ ("This page has no chart"));
}

static void
on_chosen (GtkWidget *owner, const char *const *paths, gpointer data)
{
  PfoExportDialog *self = PFO_EXPORT_DIALOG (owner);
  PfoExportOptions options = get_options (self);
  g_autofree char *completed =
      g_strconcat (paths[0], pfo_export_format_get_extension (choices[get_choice (self)].format), NULL);
  PfoExportFormat format;

  /* The chooser asked about replacing only the name that was typed. */
  gboolean may_complete =
      !pfo_export_format_from_path (paths[0], &format, NULL) && !g_file_test (completed, G_FILE_TEST_EXISTS);

  pfo_export_start_file (gtk_window_get_transient_for (GTK_WINDOW (self)), self->session,
                         may_complete ? completed : paths[0], &options);
  gtk_window_close (GTK_WINDOW (self));
}

static char *
suggest_name (PfoExportDialog *self, PfoExportFormat format)
{
  const PfoStudy *study = pfo_document_get_study (self->session->document);
  const char *path = pfo_document_get_path (self->session->document);
  g_autofree char *stem = path != NULL
                              ? g_filename_display_basename (path)
                              : g_strdup (study->runs->len == 1 ? pfo_study_run (study, 0)->name : _ ("analysis"));

  if (g_str_has_suffix (stem, pfo_export_format_get_extension (PFO_EXPORT_STUDY)))
    *strrchr (stem, '.') = '\0';

  /* A stripped copy of a study must not offer to replace the original. */
  const char *part = format == PFO_EXPORT_STUDY   ? _ ("copy")
                     : holds_whole_study (format) ? NULL
                                                  : pfo_navigation_get_view (self->session->navigation)->name;
  g_autofree char *name = g_strjoin ("-", g_strdelimit (stem, "/", '-'), part, NULL);

  return g_strconcat (name, pfo_export_format_get_extension (format), NULL);
}

static void
on_save (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PfoExportDialog *self = PFO_EXPORT_DIALOG (widget);
  g_autofree char *name = suggest_name (self, choices[get_choice (self)].format);

  pfo_choose (widget, PFO_CHOOSE_SAVE, _ ("Export"), name, on_chosen, NULL, NULL);
}

static void
on_copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PfoExportDialog *self = PFO_EXPORT_DIALOG (widget);
  PfoExportOptions options = get_options (self);

  pfo_export_start_copy (gtk_window_get_transient_for (GTK_WINDOW (self)), self->session,
                         choices[get_choice (self)].format, &options);
  gtk_window_close (GTK_WINDOW (self));
}

static void
pfo_export_dialog_finalize (GObject *object)
{
  g_clear_object (&PFO_EXPORT_DIALOG (object)->session);
  G_OBJECT_CLASS (pfo_export_dialog_parent_class)->finalize (object);
}

static void
pfo_export_dialog_class_init (PfoExportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pfo_export_dialog_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("files/pfo-export-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoExportDialog, format_row);
  gtk_widget_class_bind_template_child (widget_class, PfoExportDialog, chart_row);
  gtk_widget_class_bind_template_child (widget_class, PfoExportDialog, sources_row);
  gtk_widget_class_bind_template_child (widget_class, PfoExportDialog, sources_switch);
  gtk_widget_class_bind_template_child (widget_class, PfoExportDialog, anonymise_switch);
  gtk_widget_class_install_action (widget_class, "export.save", NULL, on_save);
  gtk_widget_class_install_action (widget_class, "export.copy", NULL, on_copy);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
pfo_export_dialog_init (PfoExportDialog *self)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  gtk_widget_init_template (GTK_WIDGET (self));
  for (guint i = 0; i < G_N_ELEMENTS (choices); i++)
    gtk_string_list_append (names, _ (choices[i].name));
  adw_combo_row_set_model (self->format_row, G_LIST_MODEL (names));
  g_signal_connect_object (self->format_row, "notify::selected", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  gtk_window_set_focus (GTK_WINDOW (self), GTK_WIDGET (self->format_row));
}

GtkWindow *
pfo_export_dialog_new (GtkWindow *parent, PfoSession *session)
{
  PfoExportDialog *self = g_object_new (PFO_TYPE_EXPORT_DIALOG, "transient-for", parent, NULL);

  self->session = g_object_ref (session);
  pfo_view_loader_attach (GTK_WIDGET (self), session, pfo_navigation_get_view (session->navigation),
                          PFO_VIEW_LOADER_DEFAULT, NULL, list_charts);
  return GTK_WINDOW (self);
}
