#include "config.h"

#include "ui/dialogs/pfo-record-dialog.h"

#include <glib/gi18n.h>

#include "ui/dialogs/pfo-record-form.h"

#define REFRESH_MS 150
#define MAX_OUTPUT (32 * 1024) /* bytes; a program may print without end, and the last lines matter */

/* One recording. The worker writes what `lock` guards, and the dialog looks at it now and then. */
typedef struct
{
  PfoRecordDialog *dialog;
  PfoRecordPlan *plan;
  GCancellable *stop;
  PfoStudy *result;

  GMutex lock;
  GString *output;
  gboolean has_new_output;
  char *stage;
  double fraction;
} Recording;

struct _PfoRecordDialog
{
  AdwWindow parent_instance;

  GtkWidget *record_button, *output_pane;
  GtkLabel *problem;
  PfoRecordForm *form;
  GtkProgressBar *progress;
  GtkTextView *output;

  PfoSession *session;
  Recording *recording; /* the work's; NULL while the form shows */
  GCancellable *cancellable;
  guint refresh;
};

G_DEFINE_FINAL_TYPE (PfoRecordDialog, pfo_record_dialog, ADW_TYPE_WINDOW)

static void
on_output (const char *bytes, gsize length, gpointer data)
{
  Recording *recording = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&recording->lock);

  g_string_append_len (recording->output, bytes, (gssize) length);
  if (recording->output->len > MAX_OUTPUT)
    g_string_erase (recording->output, 0, (gssize) (recording->output->len - MAX_OUTPUT));
  recording->has_new_output = TRUE;
}

static void
on_progress (double fraction, const char *stage, gpointer data)
{
  Recording *recording = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&recording->lock);

  recording->fraction = fraction;
  if (stage)
    pfo_request_set (&recording->stage, stage);
}

static gboolean
recording_run (gpointer data, const PfoJob *job, GError **error)
{
  Recording *recording = data;

  recording->result = pfo_record (recording->plan, &(PfoRecordWatch){ on_output, recording, recording->stop },
                                  &(PfoJob){ job->cancellable, on_progress, recording }, error);
  return recording->result != NULL;
}

static void
recording_free (gpointer data)
{
  Recording *recording = data;

  pfo_record_plan_free (recording->plan);
  g_object_unref (recording->stop);
  g_clear_pointer (&recording->result, pfo_study_free);
  g_mutex_clear (&recording->lock);
  g_string_free (recording->output, TRUE);
  g_free (recording->stage);
  g_free (recording);
}

static gboolean
refresh (gpointer data)
{
  PfoRecordDialog *self = data;
  Recording *recording = self->recording;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&recording->lock);

  gtk_progress_bar_set_text (self->progress, recording->stage ? recording->stage : _ ("Starting…"));
  if (recording->fraction > 0)
    gtk_progress_bar_set_fraction (self->progress, recording->fraction);
  else
    gtk_progress_bar_pulse (self->progress);

  if (recording->has_new_output)
    {
      GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->output);
      g_autofree char *text = g_utf8_make_valid (recording->output->str, (gssize) recording->output->len);

      gtk_text_buffer_set_text (buffer, text, -1);
      gtk_text_view_scroll_mark_onscreen (self->output, gtk_text_buffer_get_insert (buffer));
      recording->has_new_output = FALSE;
    }
  return G_SOURCE_CONTINUE;
}

static void
end_recording (PfoRecordDialog *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_handle_id (&self->refresh, g_source_remove);
  self->recording = NULL;
}

/* What a failed program printed stays under the form, since it usually says why. */
static void
show_form (PfoRecordDialog *self, const char *problem)
{
  end_recording (self);
  gtk_label_set_text (self->problem, problem ? problem : "");
  gtk_widget_set_visible (GTK_WIDGET (self->problem), problem != NULL);
  gtk_widget_set_visible (self->output_pane,
                          problem && gtk_text_buffer_get_char_count (gtk_text_view_get_buffer (self->output)) > 0);
  gtk_widget_set_visible (self->record_button, TRUE);
}

static void
recording_done (gpointer data, const GError *error)
{
  const Recording *recording = data;
  PfoRecordDialog *self = recording->dialog;
  PfoStudy *study;

  refresh (self);
  if (error)
    {
      show_form (self, error->message);
      return;
    }
  study = pfo_study_copy (pfo_document_get_study (self->session->document));
  pfo_study_append (study, recording->result);
  pfo_document_commit (self->session->document, study, NULL);
  if (recording->plan->thread_counts->len > 1)
    pfo_navigation_set_view (self->session->navigation, &pfo_scaling_view);
  else if (study->runs->len > 1)
    pfo_navigation_set_view (self->session->navigation, &pfo_compare_view);

  if (recording->result->warnings->len > 0 && recording->output->len > 0)
    {
      g_autofree char *message = g_strdup_printf (_ ("The runs were added, with a warning. %s"),
                                                  (const char *) recording->result->warnings->pdata[0]);

      show_form (self, message);
      return;
    }
  end_recording (self);
  gtk_window_destroy (GTK_WINDOW (self));
}

static void
start_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  PfoRecordDialog *self = PFO_RECORD_DIALOG (widget);
  g_autoptr (GError) error = NULL;
  PfoRecordPlan *plan;

  if (self->recording)
    return;
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->output), "", 0);
  plan = pfo_record_form_dup_plan (self->form, &error);
  show_form (self, error ? error->message : NULL);
  if (!plan)
    return;

  self->recording = g_new (Recording, 1);
  *self->recording = (Recording){ self, plan, g_cancellable_new (), .output = g_string_new (NULL) };
  g_mutex_init (&self->recording->lock);
  self->cancellable = g_cancellable_new ();
  self->refresh = g_timeout_add (REFRESH_MS, refresh, self);
  gtk_widget_set_visible (self->record_button, FALSE);
  gtk_widget_set_visible (self->output_pane, TRUE);
  refresh (self);
  pfo_work_run (self->cancellable, recording_run, recording_done, self->recording, recording_free);
}

static void
stop_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  const Recording *recording = PFO_RECORD_DIALOG (widget)->recording;

  if (recording)
    g_cancellable_cancel (recording->stop);
}

static void
cancel_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  PfoRecordDialog *self = PFO_RECORD_DIALOG (widget);

  if (self->recording)
    show_form (self, NULL);
  else
    gtk_window_close (GTK_WINDOW (self));
}

static void
pfo_record_dialog_dispose (GObject *object)
{
  PfoRecordDialog *self = PFO_RECORD_DIALOG (object);

  end_recording (self);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (pfo_record_dialog_parent_class)->dispose (object);
}

static void
pfo_record_dialog_class_init (PfoRecordDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_record_dialog_dispose;
  g_type_ensure (PFO_TYPE_RECORD_FORM);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/perfolio/Perfolio/dialogs/pfo-record-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, PfoRecordDialog, record_button);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordDialog, output_pane);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordDialog, form);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordDialog, progress);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordDialog, output);
  gtk_widget_class_install_action (widget_class, "record.start", NULL, start_action);
  gtk_widget_class_install_action (widget_class, "record.stop", NULL, stop_action);
  gtk_widget_class_install_action (widget_class, "record.cancel", NULL, cancel_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "record.cancel", NULL);
}

static void
pfo_record_dialog_init (PfoRecordDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_text_buffer_set_enable_undo (gtk_text_view_get_buffer (self->output), FALSE);
}

GtkWindow *
pfo_record_dialog_present (GtkWindow *parent, PfoSession *session)
{
  PfoRecordDialog *self = g_object_new (PFO_TYPE_RECORD_DIALOG, "transient-for", parent, NULL);

  self->session = g_object_ref (session);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->form));
  return GTK_WINDOW (self);
}
