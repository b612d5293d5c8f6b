#include "ui/present/pfo-slide-list.h"

#include <glib/gi18n.h>

#include "ui/pfo-compat.h"
#include "ui/pfo-view-loader.h"
#include "ui/pfo-widgets.h"
#include "ui/present/pfo-presenter.h"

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
  PfoStudy *study = pfo_study_copy (pfo_session_get_study (session));
  g_autoptr (PfoRequest) request = pfo_session_dup_request (session, NULL);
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

  pfo_session_commit_slides (session, study, message);
}

static GtkWidget *
run_new (const char *name, const char *text)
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
  pfo_view_loader_attach (chooser, session, pfo_session_get_view (session), PFO_VIEW_LOADER_DEFAULT, NULL, list_charts);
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
  GtkWidget *title = run_new (_ ("Title"), slide->title);

  gtk_box_append (GTK_BOX (question.extra), title);
  gtk_box_append (GTK_BOX (question.extra), run_new (_ ("Note"), slide->note));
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
on_pin_answered (GtkWidget *owner, const char *id, GtkWidget *words, gpointer session)
{
  if (g_str_equal (id, "accept") && pfo_session_get_study (session)->runs->len > 0)
    pin (session, get_title (words), get_note (words),
         gtk_drop_down_get_selected (GTK_DROP_DOWN (gtk_widget_get_last_child (words))));
}

void
pfo_slides_ask_to_pin (GtkWindow *parent, PfoSession *session)
{
  g_autofree char *title = g_strdup (pfo_view_get_title (pfo_session_get_view (session)));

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
on_edit_answered (GtkWidget *owner, const char *id, GtkWidget *words, gpointer session)
{
  guint index = PFO_SLIDE_LIST (owner)->edited;

  if (!g_str_equal (id, "accept") || index >= pfo_session_get_study (session)->slides->len)
    return;

  PfoStudy *study = pfo_study_copy (pfo_session_get_study (session));
  PfoSlide *slide = g_ptr_array_index (study->slides, index);

  pfo_request_set (&slide->title, get_title (words));
  pfo_request_set (&slide->note, get_note (words));
  pfo_session_commit_slides (session, study, NULL);
  focus_row (PFO_SLIDE_LIST (owner), index);
}

static void
on_slide_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  PfoSlideList *self = PFO_SLIDE_LIST (widget);
  const GPtrArray *slides = pfo_session_get_study (self->session)->slides;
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

  PfoStudy *study = pfo_study_copy (pfo_session_get_study (self->session));

  if (is_removed)
    g_ptr_array_remove_index (study->slides, index);
  else
    g_ptr_array_insert (study->slides, (int) target, g_ptr_array_steal_index (study->slides, index));
  pfo_session_commit_slides (self->session, study, is_removed ? _ ("Slide removed") : NULL);
  focus_row (self, is_removed && target > 0 ? target - 1 : target);
}

static void
add_button (GtkWidget *row, const char *icon, const char *name, const char *action, guint index)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "valign", GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);

  pfo_widget_describe (button, name);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", index);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_widget_set_sensitive (button, action != NULL);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), button);
}

static void
add_key (GtkWidget *row, const char *keys, const char *action, guint index)
{
  GtkEventController *shortcuts = gtk_shortcut_controller_new ();

  gtk_shortcut_controller_add_shortcut (GTK_SHORTCUT_CONTROLLER (shortcuts),
                                        gtk_shortcut_new_with_arguments (gtk_shortcut_trigger_parse_string (keys),
                                                                         gtk_named_action_new (action), "u", index));
  gtk_widget_add_controller (row, shortcuts);
}

static GtkWidget *
row_new (const GPtrArray *slides, guint index)
{
  const PfoSlide *slide = g_ptr_array_index (slides, index);
  g_autoptr (PfoRequest) request = pfo_request_new_from_variant (slide->request);
  const char *own = slide->title != NULL && *slide->title != '\0' ? slide->title : pfo_view_get_title (request->view);
  g_autofree char *title = g_markup_printf_escaped ("%u. %s", index + 1, own != NULL ? own : "");
  g_autofree char *note = g_markup_escape_text (slide->note != NULL ? slide->note : "", -1);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", note, "subtitle-lines", 2, NULL);

  add_button (row, "go-up-symbolic", _ ("Move Up"), index > 0 ? "slides.up" : NULL, index);
  add_button (row, "go-down-symbolic", _ ("Move Down"), index + 1 < slides->len ? "slides.down" : NULL, index);
  add_button (row, "document-edit-symbolic", _ ("Edit Slide"), "slides.edit", index);
  add_button (row, "user-trash-symbolic", _ ("Remove Slide"), "slides.remove", index);
  add_key (row, "<Alt>Up", "slides.up", index);
  add_key (row, "<Alt>Down", "slides.down", index);
  add_key (row, "F2", "slides.edit", index);
  add_key (row, "Delete", "slides.remove", index);
  return row;
}

static void
on_changed (PfoSlideList *self, guint changes)
{
  if (!(changes & (PFO_CHANGE_STUDY | PFO_CHANGE_REMARKS)) || self->session == NULL)
    return;

  const GPtrArray *slides = pfo_session_get_study (self->session)->slides;

  pfo_list_box_truncate (self->list, 0);
  for (guint i = 0; i < slides->len; i++)
    gtk_list_box_append (self->list, row_new (slides, i));
  gtk_stack_set_visible_child_name (self->stack, slides->len > 0 ? "list" : "empty");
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
  g_clear_object (&PFO_SLIDE_LIST (object)->session);
  G_OBJECT_CLASS (pfo_slide_list_parent_class)->dispose (object);
}

static void
pfo_slide_list_class_init (PfoSlideListClass *klass)
{
  static const char *const slide_actions[] = { "slides.up", "slides.down", "slides.edit", "slides.remove" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_slide_list_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/perfolio/Perfolio/present/pfo-slide-list.ui");
  gtk_widget_class_bind_template_child (widget_class, PfoSlideList, stack);
  gtk_widget_class_bind_template_child (widget_class, PfoSlideList, list);
  for (guint i = 0; i < G_N_ELEMENTS (slide_actions); i++)
    gtk_widget_class_install_action (widget_class, slide_actions[i], "u", on_slide_action);
  gtk_widget_class_install_action (widget_class, "slides.present", NULL, on_present);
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

  self->session = g_object_ref (session);
  g_signal_connect_object (session, "changed", G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
  on_changed (self, PFO_CHANGE_STUDY);
  focus_row (self, 0);
  return GTK_WINDOW (self);
}
