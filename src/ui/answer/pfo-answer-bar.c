#include "config.h"

#include "ui/answer/pfo-answer-bar.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-outlier.h"
#include "record/pfo-record.h"
#include "ui/pfo-widgets.h"

struct _PfoAnswerBar
{
  AdwBin parent_instance;

  GtkLabel *explanation;
  GtkWidget *more_button;
  GtkButton *leave_out_button;
};

G_DEFINE_FINAL_TYPE (PfoAnswerBar, pfo_answer_bar, ADW_TYPE_BIN)

void
pfo_session_leave_out (PfoSession *session, const char *choice)
{
  g_autoptr (PfoStudy) study = pfo_study_copy (pfo_document_get_study (session->document));
  g_autoptr (GError) error = NULL;

  if (pfo_study_leave_out (study, (const char *const[]){ choice, NULL }, &error))
    pfo_document_commit (session->document, g_steal_pointer (&study), _ ("Left out, and kept as a hidden run"));
  else
    pfo_session_toast (session, "%s", error->message);
}

static void
colour_headline (GtkWidget *headline, const PfoGate *gate)
{
  static const char *const classes[] = {
    [PFO_GATE_PASS] = "success", [PFO_GATE_INCONCLUSIVE] = "warning", [PFO_GATE_FAIL] = "error"
  };

  for (PfoGateResult result = PFO_GATE_PASS; result <= PFO_GATE_FAIL; result++)
    if (gate != NULL && gate->result == result)
      gtk_widget_add_css_class (headline, classes[result]);
    else
      gtk_widget_remove_css_class (headline, classes[result]);
}

static gboolean
offer (GtkButton *button, const char *label, const char *choice)
{
  gtk_button_set_label (button, label);
  gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (button)), PANGO_ELLIPSIZE_END);
  gtk_label_set_max_width_chars (GTK_LABEL (gtk_button_get_child (button)), 32);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", choice);
  return TRUE;
}

static gboolean
offer_to_leave_out (PfoAnswerBar *self, const PfoScope *scope, guint run)
{
  guint n_failed = pfo_scope_count_failures (scope, run);
  PfoOutlier outlier;

  if (n_failed > 0 && n_failed < scope->runs[run].n_repeats)
    return offer (self->leave_out_button, _ ("Leave Out Failed Repeats"), "failed");
  if (!pfo_outlier_find (scope, run, &outlier))
    return FALSE;

  g_autofree char *label =
      g_strdup_printf (_ ("Leave Out Repeat %1$u of %2$s"), outlier.repeat + 1, scope->runs[run].name);
  g_autofree char *choice = pfo_outlier_dup_choice (scope->runs[run].name, outlier.repeat);

  return offer (self->leave_out_button, label, choice);
}

/* The run that a comparison is about, or NULL. */
static const PfoTableRun *
find_compared (const PfoView *view)
{
  for (guint run = 0; view != NULL && run < view->table->n_runs; run++)
    if (view->table->runs[run].is_focus && view->table->runs[run].change != NULL)
      return &view->table->runs[run];
  return NULL;
}

static gboolean
would_gain_from_more (const PfoView *view, const PfoRunChange *change)
{
  if (change->has_failed || view->request->runs != NULL)
    return FALSE;
  return change->verdict == PFO_VERDICT_UNTESTED
         || (view->gate != NULL ? view->gate->result == PFO_GATE_INCONCLUSIVE
                                : change->verdict == PFO_VERDICT_WITHIN_NOISE);
}

void
pfo_answer_bar_show (PfoAnswerBar *self, const PfoView *view, GtkLabel *headline)
{
  PfoSession *session = pfo_pane_get_session (gtk_widget_get_ancestor (GTK_WIDGET (self), PFO_TYPE_PANE));
  const PfoTableRun *run = find_compared (view);
  const PfoScope *scope = run != NULL ? view->table->matching->scope : NULL;
  const char *explanation = view != NULL ? view->explanation : NULL;
  gboolean offers_more = run != NULL && would_gain_from_more (view, run->change)
                         && pfo_record_can_add_rounds (pfo_document_get_study (session->document));
  gboolean offers_less = run != NULL
                         && (offer_to_leave_out (self, scope, (guint) (run - view->table->runs))
                             || offer_to_leave_out (self, scope, scope->baseline));

  colour_headline (GTK_WIDGET (headline), view != NULL ? view->gate : NULL);
  pfo_label_show_text (self->explanation, explanation);
  gtk_widget_set_visible (self->more_button, offers_more);
  gtk_widget_set_visible (GTK_WIDGET (self->leave_out_button), offers_less);
  gtk_widget_set_visible (GTK_WIDGET (self), explanation != NULL || offers_more || offers_less);
}

static void
pfo_answer_bar_class_init (PfoAnswerBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("answer/pfo-answer-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoAnswerBar, explanation);
  gtk_widget_class_bind_template_child (widget_class, PfoAnswerBar, more_button);
  gtk_widget_class_bind_template_child (widget_class, PfoAnswerBar, leave_out_button);
}

static void
pfo_answer_bar_init (PfoAnswerBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
