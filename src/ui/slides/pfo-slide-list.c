#include "ui/slides/pfo-slide-list.h"

#include <glib/gi18n.h>

#include "ui/pfo-compat.h"
#include "ui/pfo-view-loader.h"
#include "ui/pfo-widgets.h"
#include "ui/slides/pfo-presenter.h"

#define PFO_TYPE_SLIDE_LIST (pfo_slide_list_get_type ())
G_DECLARE_FINAL_TYPE (PfoSlideList, pfo_slide_list, PFO, SLIDE_LIST, AdwWindow)

struct _PfoSlideList
{
  AdwWindow parent_instance;

  PfoSession *session;
  GtkStack *stack;
  GtkListBox *list;
  guint edited; /* the slide whose title and note are being asked for */
};

G_DEFINE_FINAL_TYPE (PfoSlideList, pfo_slide_list, ADW_TYPE_WINDOW)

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
pin (PfoSession *session, const char *title, const char *note, guint part)
{
  PfoStudy *study = pfo_study_copy (pfo_document_get_study (session->document));
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (session->navigation, NULL);
  const PfoStudyRun *baseline = pfo_study_run (study, study->baseline);

  request->part = part;
  if (request->runs == NULL)
    request->runs = dup_shown_runs (study);
  if (request->baseline == NULL && g_strv_contains ((const char *const *) request->runs, baseline->name))
    request->baseline = g_strdup (baseline->name);
  if (request->event == NULL)
    request->event = g_strdup (study->event);
  pfo_study_add_slide (study, title, note, pfo_request_to_variant (request));

  g_autofree char *message = g_strdup_printf (_ ("Added as slide %u"), study->slides->len);

  pfo_document_commit_slides (session->document, study, message);
}

static GtkWidget *
entry_new (const char *name, const char *text)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", name, "text", text != NULL ? text : "",
                                   "activates-default", TRUE, "width-chars", 36, NULL);

  pfo_widget_set_name (entry, name);
  return entry;
}

/* The choices lie in the order of PfoViewPart. */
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

static GtkWidget *
part_chooser_new (PfoSession *session)
{
  GtkWidget *chooser =
      gtk_drop_down_new_from_strings ((const char *[]){ _ ("Chart or table, as fits"), _ ("Table"), NULL });

  pfo_widget_set_name (chooser, _ ("What the slide shows"));
  pfo_view_loader_attach (chooser, session, pfo_navigation_get_view (session->navigation), PFO_VIEW_LOADER_DEFAULT,
                          NULL, list_charts);
  return chooser;
}

static void
ask_for_words (GtkWidget *owner, const char *heading, const char *verb, const PfoSlide *slide, PfoAnsweredFunc answered,
               PfoSession *session)
{
  PfoQuestion question = {
    .heading = heading,
    .extra = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6),
    .answers = { { "cancel", _ ("_Cancel") }, { "accept", verb, ADW_RESPONSE_SUGGESTED } },
  };
  GtkWidget *title = entry_new (_ ("Title"), slide->title);

  gtk_box_append (GTK_BOX (question.extra), title);
  gtk_box_append (GTK_BOX (question.extra), entry_new (_ ("Note"), slide->note));
  if (slide->request == NULL)
    gtk_box_append (GTK_BOX (question.extra), part_chooser_new (session));
  pfo_ask (owner, &question, answered, g_object_ref (session), g_object_unref);
  gtk_widget_grab_focus (title);
}

static const char *
get_title (GtkWidget *words)
{
  return gtk_editable_get_text (GTK_EDITABLE (gtk_widget_get_first_child (words)));
}

static const char *
get_note (GtkWidget *words)
{
  return gtk_editable_get_text (GTK_EDITABLE (gtk_widget_get_next_sibling (gtk_widget_get_first_child (words))));
}

static void
on_pin_answered (GtkWidget *owner, const char *id, GtkWidget *words, gpointer data)
{
  PfoSession *session = data;

  if (g_str_equal (id, "accept") && pfo_document_get_study (session->document)->runs->len > 0)
    pin (session, get_title (words), get_note (words),
         gtk_drop_down_get_selected (GTK_DROP_DOWN (gtk_widget_get_last_child (words))));
}

void
pfo_slides_ask_to_pin (GtkWindow *parent, PfoSession *session)
{
  g_autofree char *title = g_strdup (_ (pfo_navigation_get_view (session->navigation)->title));

  ask_for_words (GTK_WIDGET (parent), _ ("Add to Presentation"), _ ("_Add"), &(PfoSlide){ .title = title },
                 on_pin_answered, session);
}

static void
focus_row (PfoSlideList *self, guint index)
{
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, (int) index);

  if (row != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (row));
}

static void
on_edit_answered (GtkWidget *owner, const char *id, GtkWidget *words, gpointer data)
{
  PfoSession *session = data;
  guint index = PFO_SLIDE_LIST (owner)->edited;

  if (!g_str_equal (id, "accept") || index >= pfo_document_get_study (session->document)->slides->len)
    return;

  PfoStudy *study = pfo_study_copy (pfo_document_get_study (session->document));
  PfoSlide *slide = g_ptr_array_index (study->slides, index);

  pfo_request_set (&slide->title, get_title (words));
  pfo_request_set (&slide->note, get_note (words));
  pfo_document_commit_slides (session->document, study, NULL);
  focus_row (PFO_SLIDE_LIST (owner), index);
}

static void
on_slide_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  PfoSlideList *self = PFO_SLIDE_LIST (widget);
  const GPtrArray *slides = pfo_document_get_study (self->session->document)->slides;
  gboolean is_removed = g_str_equal (name, "slides.remove");
  guint index = g_variant_get_uint32 (parameter);
  guint target = g_str_equal (name, "slides.up") ? index - 1 : g_str_equal (name, "slides.down") ? index + 1 : index;

  if (index >= slides->len || target >= slides->len)
    return;
  if (g_str_equal (name, "slides.edit"))
    {
      self->edited = index;
      ask_for_words (widget, _ ("Edit Slide"), _ ("_Apply"), g_ptr_array_index (slides, index), on_edit_answered,
                     self->session);
      return;
    }

  PfoStudy *study = pfo_study_copy (pfo_document_get_study (self->session->document));

  if (is_removed)
    g_ptr_array_remove_index (study->slides, index);
  else
    g_ptr_array_insert (study->slides, (int) target, g_ptr_array_steal_index (study->slides, index));
  pfo_document_commit_slides (self->session->document, study, is_removed ? _ ("Slide removed") : NULL);
  focus_row (self, is_removed && target > 0 ? target - 1 : target);
}

/* A key acts on the row that has the focus. */
static gboolean
act_on_focused (GtkWidget *widget, GVariant *action, gpointer data)
{
  GtkWidget *row = gtk_widget_get_focus_child (GTK_WIDGET (PFO_SLIDE_LIST (widget)->list));

  return row != NULL
         && gtk_widget_activate_action (widget, g_variant_get_string (action, NULL), "u",
                                        (guint) gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (row)));
}

static char *
dup_numbered_title (PfoSlideItem *item, guint position, const char *title)
{
  return g_markup_printf_escaped ("%u. %s", position + 1, title != NULL ? title : "");
}

static char *
dup_markup (PfoSlideItem *item, const char *text)
{
  return g_markup_escape_text (text != NULL ? text : "", -1);
}

static void
on_slides_changed (PfoSlideList *self)
{
  gtk_stack_set_visible_child_name (
      self->stack, pfo_document_get_study (self->session->document)->slides->len > 0 ? "list" : "empty");
}

static void
on_present (GtkWidget *widget, const char *name, GVariant *parameter)
{
  pfo_presenter_start (gtk_window_get_transient_for (GTK_WINDOW (widget)), PFO_SLIDE_LIST (widget)->session);
  gtk_window_close (GTK_WINDOW (widget));
}

static void
pfo_slide_list_dispose (GObject *object)
{
  PfoSlideList *self = PFO_SLIDE_LIST (object);

  if (self->session != NULL)
    g_signal_handlers_disconnect_by_data (pfo_document_get_slides (self->session->document), self);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (pfo_slide_list_parent_class)->dispose (object);
}

static void
pfo_slide_list_class_init (PfoSlideListClass *klass)
{
  static const char *const slide_actions[] = { "slides.up", "slides.down", "slides.edit", "slides.remove" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_slide_list_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("slides/pfo-slide-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoSlideList, stack);
  gtk_widget_class_bind_template_child (widget_class, PfoSlideList, list);
  for (guint i = 0; i < G_N_ELEMENTS (slide_actions); i++)
    gtk_widget_class_install_action (widget_class, slide_actions[i], "u", on_slide_action);
  gtk_widget_class_install_action (widget_class, "slides.present", NULL, on_present);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Up, GDK_ALT_MASK, act_on_focused, "s", "slides.up");
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Down, GDK_ALT_MASK, act_on_focused, "s", "slides.down");
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F2, 0, act_on_focused, "s", "slides.edit");
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Delete, 0, act_on_focused, "s", "slides.remove");
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F5, 0, "slides.present", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
pfo_slide_list_init (PfoSlideList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWindow *
pfo_slide_list_new (GtkWindow *parent, PfoSession *session)
{
  PfoSlideList *self = g_object_new (PFO_TYPE_SLIDE_LIST, "transient-for", parent, NULL);
  g_autoptr (GtkBuilderScope) scope = gtk_builder_cscope_new ();
  GListModel *slides = pfo_document_get_slides (session->document);

  self->session = g_object_ref (session);
  gtk_builder_cscope_add_callback (scope, dup_numbered_title);
  gtk_builder_cscope_add_callback (scope, dup_markup);
  pfo_list_box_bind (self->list, slides, PFO_RESOURCE ("slides/pfo-slide-row.ui"), scope);
  pfo_follow (self, slides, "items-changed", on_slides_changed);
  on_slides_changed (self);
  focus_row (self, 0);
  return GTK_WINDOW (self);
}
