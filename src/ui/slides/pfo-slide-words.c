#include "ui/slides/pfo-slide-words.h"

#include <glib/gi18n.h>

#include "ui/pfo-compat.h"
#include "ui/pfo-view-loader.h"

#define PFO_TYPE_WORDS_FORM (pfo_words_form_get_type ())
G_DECLARE_FINAL_TYPE (PfoWordsForm, pfo_words_form, PFO, WORDS_FORM, GtkBox)

struct _PfoWordsForm
{
  GtkBox parent_instance;

  GtkEditable *title, *note, *script;
  GtkDropDown *part; /* its choices lie in the order of PfoViewPart */
  PfoWordsFunc accepted;
};

G_DEFINE_FINAL_TYPE (PfoWordsForm, pfo_words_form, GTK_TYPE_BOX)

static void
pfo_words_form_class_init (PfoWordsFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("slides/pfo-slide-words.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoWordsForm, title);
  gtk_widget_class_bind_template_child (widget_class, PfoWordsForm, note);
  gtk_widget_class_bind_template_child (widget_class, PfoWordsForm, script);
  gtk_widget_class_bind_template_child (widget_class, PfoWordsForm, part);
}

static void
pfo_words_form_init (PfoWordsForm *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static PfoSlideWords
get_words (PfoWordsForm *self)
{
  return (PfoSlideWords){ gtk_editable_get_text (self->title), gtk_editable_get_text (self->note),
                          gtk_editable_get_text (self->script) };
}

static char **
dup_shown_runs (const PfoStudy *study)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint i = 0; i < study->runs->len; i++)
    if (!pfo_study_run (study, i)->hidden)
      g_strv_builder_add (names, pfo_study_run (study, i)->name);
  return g_strv_builder_end (names);
}

static void
on_pin_answered (GtkWidget *owner, const char *id, GtkWidget *form, gpointer data)
{
  PfoSession *session = data;

  if (!g_str_equal (id, "accept") || !pfo_document_has_runs (session->document))
    return;

  PfoSlideWords words = get_words (PFO_WORDS_FORM (form));
  PfoStudy *study = pfo_study_copy (pfo_document_get_study (session->document));
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (session->navigation, NULL);
  const PfoStudyRun *baseline = pfo_study_run (study, study->baseline);

  request->part = gtk_drop_down_get_selected (PFO_WORDS_FORM (form)->part);
  if (request->runs == NULL)
    request->runs = dup_shown_runs (study);
  if (request->baseline == NULL && g_strv_contains ((const char *const *) request->runs, baseline->name))
    request->baseline = g_strdup (baseline->name);
  if (request->event == NULL)
    request->event = g_strdup (study->event);
  pfo_deck_pin (study, request, &words);
  pfo_document_commit_slides (session->document, study, _ ("Added to the presentation"));
}

static void
list_charts (GtkWidget *chooser, PfoView *view, const GError *error)
{
  GtkStringList *parts = GTK_STRING_LIST (gtk_drop_down_get_model (GTK_DROP_DOWN (chooser)));

  for (guint i = g_list_model_get_n_items (G_LIST_MODEL (parts)) - PFO_PART_CHART;
       view != NULL && i < view->charts->len; i++)
    {
      const PfoChartSpec *chart = g_ptr_array_index (view->charts, i);

      gtk_string_list_append (parts, chart->title != NULL ? chart->title : view->title);
    }
}

void
pfo_slides_ask_to_pin (GtkWindow *parent, PfoSession *session)
{
  PfoWordsForm *form = g_object_new (PFO_TYPE_WORDS_FORM, NULL);
  PfoQuestion question = {
    .heading = _ ("Add to Presentation"),
    .extra = GTK_WIDGET (form),
    .answers = { { "cancel", _ ("_Cancel") }, { "accept", _ ("_Add"), ADW_RESPONSE_SUGGESTED } },
  };

  gtk_widget_set_visible (GTK_WIDGET (form->part), TRUE);
  pfo_view_loader_attach (GTK_WIDGET (form->part), session, pfo_navigation_get_view (session->navigation),
                          PFO_VIEW_LOADER_DEFAULT, NULL, list_charts);
  pfo_ask (GTK_WIDGET (parent), &question, on_pin_answered, g_object_ref (session), g_object_unref);
  gtk_widget_grab_focus (GTK_WIDGET (form->title));
}

static void
on_edit_answered (GtkWidget *owner, const char *id, GtkWidget *form, gpointer data)
{
  PfoSlideWords words = get_words (PFO_WORDS_FORM (form));

  if (g_str_equal (id, "accept"))
    PFO_WORDS_FORM (form)->accepted (owner, &words);
}

void
pfo_slides_ask_to_edit (GtkWidget *owner, const PfoDeckSlide *slide, PfoWordsFunc accepted)
{
  PfoWordsForm *form = g_object_new (PFO_TYPE_WORDS_FORM, NULL);
  PfoQuestion question = {
    .heading = _ ("Edit Slide"),
    .extra = GTK_WIDGET (form),
    .answers = { { "cancel", _ ("_Cancel") }, { "accept", _ ("_Apply"), ADW_RESPONSE_SUGGESTED } },
  };

  form->accepted = accepted;
  gtk_editable_set_text (form->title, slide->title);
  gtk_editable_set_text (form->note, slide->note != NULL ? slide->note : "");
  gtk_editable_set_text (form->script, slide->script != NULL ? slide->script : "");
  pfo_ask (owner, &question, on_edit_answered, NULL, NULL);
  gtk_widget_grab_focus (GTK_WIDGET (form->title));
}
