#include "config.h"

#include "ui/dialogs/pfo-record-dialog.h"

#include <glib/gi18n.h>

#include "present/wording/pfo-gate-words.h"
#include "ui/dialogs/pfo-record-form.h"
#include "ui/dialogs/pfo-record-rounds.h"
#include "ui/state/pfo-settings.h"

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
  GArray *rounds; /* PfoRoundResult */
  char *answer;   /* after the last of them, until the dialog has shown it */
} Recording;

struct _PfoRecordDialog
{
  AdwWindow parent_instance;

  GtkWidget *record_button, *output_pane;
  GtkLabel *problem;
  PfoRecordForm *form;
  GtkProgressBar *progress;
  PfoRecordRounds *rounds;
  GtkTextView *output;

  PfoSession *session;
  PfoStudy *earlier;    /* that it adds rounds to, as it was when its commands were shown; or NULL */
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

static void
on_round (const PfoGate *gate, const PfoMatching *matching, gpointer data)
{
  Recording *recording = data;
  PfoRoundResult result = pfo_round_result_of (gate, matching->scope);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&recording->lock);

  g_array_append_val (recording->rounds, result);
  g_free (recording->answer);
  recording->answer = pfo_gate_dup_progress (gate, matching);
}

static gboolean
recording_run (gpointer data, const PfoJob *job, GError **error)
{
  Recording *recording = data;

  recording->result = pfo_record (recording->plan, &(PfoRecordWatch){ on_output, recording, recording->stop, on_round },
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
  g_array_unref (recording->rounds);
  g_free (recording->answer);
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

  if (recording->answer)
    pfo_record_rounds_show (self->rounds, recording->answer, recording->rounds, recording->plan->until);
  g_clear_pointer (&recording->answer, g_free);

  if (recording->has_new_output)
    {
      GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->output);
      g_autofree char *text = g_utf8_make_valid (recording->output->str, (gssize) recording->output->len);

      gtk_text_buffer_set_text (buffer, text, -1);
      gtk_text_view_scroll_mark_onscreen (self->output, gtk_text_buffer_get_insert (buffer));
      gtk_widget_set_visible (self->output_pane, TRUE);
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
  gtk_widget_set_visible (GTK_WIDGET (self->rounds), FALSE);
  gtk_widget_set_visible (self->record_button, TRUE);
}

/* A verdict is on the new runs, whatever else the study holds. */
static void
show_comparison (PfoRecordDialog *self, const PfoStudy *study, const PfoRecordPlan *plan)
{
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (self->session->navigation, &pfo_compare_view);
  guint n_new = self->recording->result->runs->len;

  if (plan->until > 0 && !plan->earlier && n_new > 1 && study->runs->len > n_new)
    {
      g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

      for (guint i = study->runs->len - n_new; i < study->runs->len; i++)
        g_strv_builder_add (names, pfo_study_run (study, i)->name);
      g_strfreev (request->runs);
      request->runs = g_strv_builder_end (names);
    }
  pfo_navigation_go (self->session->navigation, request);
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
  pfo_record_add_to_study (study, recording->result, recording->plan);
  if (self->earlier)
    pfo_record_add_to_study (self->earlier, recording->result, recording->plan);
  pfo_document_commit (self->session->document, study, NULL);
  if (recording->plan->thread_counts->len > 1)
    pfo_navigation_set_view (self->session->navigation, &pfo_scaling_view);
  else if (study->runs->len > 1)
    show_comparison (self, study, recording->plan);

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

static PfoRecordPlan *
dup_plan (PfoRecordDialog *self, GError **error)
{
  g_autoptr (PfoRecordPlan) plan = self->earlier ? pfo_record_plan_new_for_more (self->earlier, error)
                                                 : pfo_record_form_dup_plan (self->form, error);
  g_autoptr (PfoStudy) search = pfo_study_new ();

  if (!plan)
    return NULL;
  if (self->earlier)
    pfo_record_form_read_rounds (self->form, plan);
  pfo_settings_apply_symbol_search (search);
  plan->sysroot = g_strdup (search->sysroot);
  plan->symbol_folders = g_strdupv (search->symbol_folders);
  plan->allow_network = search->allow_network;
  return pfo_record_plan_check (plan, error) ? g_steal_pointer (&plan) : NULL;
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
  plan = dup_plan (self, &error);
  show_form (self, error ? error->message : NULL);
  if (!plan)
    return;

  self->recording = g_new (Recording, 1);
  *self->recording = (Recording){ self,
                                  plan,
                                  g_cancellable_new (),
                                  .output = g_string_new (NULL),
                                  .rounds = g_array_new (FALSE, FALSE, sizeof (PfoRoundResult)),
                                  .answer = g_strdup (_ ("The first figure comes when the first round ends")) };
  g_mutex_init (&self->recording->lock);
  self->cancellable = g_cancellable_new ();
  self->refresh = g_timeout_add (REFRESH_MS, refresh, self);
  gtk_widget_set_visible (self->record_button, FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->rounds), plan->until > 0);
  /* The chart has the room until a program prints something. */
  gtk_widget_set_visible (self->output_pane, plan->until == 0);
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
  g_clear_pointer (&self->earlier, pfo_study_free);
  G_OBJECT_CLASS (pfo_record_dialog_parent_class)->dispose (object);
}

static void
pfo_record_dialog_class_init (PfoRecordDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_record_dialog_dispose;
  g_type_ensure (PFO_TYPE_RECORD_FORM);
  g_type_ensure (PFO_TYPE_RECORD_ROUNDS);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/io/github/perfolio/Perfolio/dialogs/pfo-record-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, PfoRecordDialog, record_button);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordDialog, output_pane);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordDialog, form);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordDialog, progress);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordDialog, rounds);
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

GtkWindow *
pfo_record_dialog_present_more (GtkWindow *parent, PfoSession *session)
{
  const PfoStudy *study = pfo_document_get_study (session->document);
  g_autoptr (GError) error = NULL;
  g_autoptr (PfoRecordPlan) plan = pfo_record_plan_new_for_more (study, &error);
  PfoRecordDialog *self;

  if (!plan)
    {
      pfo_session_toast (session, "%s", error->message);
      return NULL;
    }
  self = PFO_RECORD_DIALOG (pfo_record_dialog_present (parent, session));
  self->earlier = pfo_study_copy (study);
  gtk_window_set_title (GTK_WINDOW (self), _ ("Record More"));
  pfo_record_form_continue (self->form, plan);
  gtk_widget_grab_focus (GTK_WIDGET (self->form));
  return GTK_WINDOW (self);
}
