#include "ui/slides/pfo-slide-list.h"

#include <glib/gi18n.h>

#include "ui/pfo-widgets.h"
#include "ui/slides/pfo-deck-work.h"
#include "ui/slides/pfo-presenter.h"
#include "ui/slides/pfo-slide-words.h"

#define PFO_TYPE_SLIDE_LIST (pfo_slide_list_get_type ())
G_DECLARE_FINAL_TYPE (PfoSlideList, pfo_slide_list, PFO, SLIDE_LIST, AdwWindow)

struct _PfoSlideList
{
  AdwWindow parent_instance;

  GtkStack *stack;
  AdwBin *error_bin;
  GtkListBox *list;
  PfoSlideView *preview;
  GtkLabel *notes;

  PfoSession *session;
  GListStore *items;
  GPtrArray *deck; /* whole; NULL while it is being built */
  GCancellable *building;
  gboolean is_committing;
  guint edited; /* the slide whose words are being asked for */
};

G_DEFINE_FINAL_TYPE (PfoSlideList, pfo_slide_list, ADW_TYPE_WINDOW)

static void
show_preview (PfoSlideList *self)
{
  GtkListBoxRow *row = self->deck != NULL ? gtk_list_box_get_selected_row (self->list) : NULL;
  guint index = row != NULL ? (guint) gtk_list_box_row_get_index (row) : PFO_NONE;
  const PfoDeckSlide *slide = row != NULL && index < self->deck->len ? pfo_deck_slide (self->deck, index) : NULL;

  pfo_slide_view_set_slide (self->preview, slide, slide != NULL ? slide->page : NULL);
  pfo_label_show_text (self->notes, slide != NULL ? slide->script : NULL);
}

static void
fill_item (gpointer item, guint position, gconstpointer deck)
{
  const PfoDeckSlide *slide = pfo_deck_slide ((const GPtrArray *) deck, position);
  const char *kind = slide->layout == PFO_DECK_COVER ? _ ("Cover") : slide->id == NULL ? _ ("Pinned") : slide->topic;
  g_autofree char *subtitle =
      g_strjoin (" · ", slide->is_dropped ? C_ ("a slide", "Dropped") : slide->page, kind, NULL);
  const char *toggle = slide->is_dropped   ? _ ("Bring Slide Back")
                       : slide->id != NULL ? _ ("Drop Slide")
                                           : _ ("Remove Slide");

  g_object_set (item, "target", g_variant_new_uint32 (position), "title", slide->title, "subtitle", subtitle,
                "can-rise", pfo_deck_can_move (deck, position, position - 1), "can-sink",
                pfo_deck_can_move (deck, position, position + 1), "opacity", slide->is_dropped ? 0.5 : 1.0,
                "toggle-label", toggle, "toggle-icon", slide->is_dropped ? "edit-undo-symbolic" : "user-trash-symbolic",
                NULL);
}

static void
show_deck (PfoSlideList *self, guint chosen)
{
  pfo_list_fill (self->items, self->deck->len, fill_item, self->deck);
  gtk_stack_set_visible_child_name (self->stack, "deck");

  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, (int) MIN (chosen, self->deck->len - 1));

  gtk_list_box_select_row (self->list, row);
  gtk_widget_grab_focus (GTK_WIDGET (row));
  show_preview (self);
}

static void
on_built (gpointer data, const GError *error)
{
  PfoDeckWork *work = data;
  PfoSlideList *self = work->owner;

  self->deck = g_steal_pointer (&work->deck);
  if (error == NULL)
    show_deck (self, 0);
  else
    {
      adw_bin_set_child (self->error_bin, pfo_error_page_new (_ ("No Slides"), error));
      gtk_stack_set_visible_child_name (self->stack, "error");
    }
}

static void
forget_deck (PfoSlideList *self)
{
  g_cancellable_cancel (self->building);
  g_clear_object (&self->building);
  pfo_slide_view_set_slide (self->preview, NULL, NULL);
  g_clear_pointer (&self->deck, g_ptr_array_unref);
}

/* Edits that are made here change the deck in place; any other needs a new one. */
static void
rebuild (PfoSlideList *self)
{
  if (self->is_committing)
    return;
  forget_deck (self);
  gtk_stack_set_visible_child_name (self->stack, "busy");
  self->building = g_cancellable_new ();
  pfo_work_run (self->building, pfo_deck_work_run, on_built, pfo_deck_work_new (self, self->session, TRUE),
                pfo_deck_work_free);
}

static PfoStudy *
begin_edit (PfoSlideList *self)
{
  pfo_slide_view_set_slide (self->preview, NULL, NULL);
  return pfo_study_copy (pfo_document_get_study (self->session->document));
}

static void
end_edit (PfoSlideList *self, PfoStudy *study, guint chosen, const char *message)
{
  self->is_committing = TRUE;
  pfo_document_commit_slides (self->session->document, study, message);
  self->is_committing = FALSE;
  show_deck (self, chosen);
}

static void
on_words_given (GtkWidget *owner, const PfoSlideWords *words)
{
  PfoSlideList *self = PFO_SLIDE_LIST (owner);

  if (self->deck == NULL || self->edited >= self->deck->len)
    return;

  PfoStudy *study = begin_edit (self);

  pfo_deck_set_words (self->deck, study, self->edited, words);
  end_edit (self, study, self->edited, NULL);
}

static void
on_slide_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  PfoSlideList *self = PFO_SLIDE_LIST (widget);
  guint index = g_variant_get_uint32 (parameter);
  guint target = g_str_equal (name, "slides.up") ? index - 1 : g_str_equal (name, "slides.down") ? index + 1 : index;

  if (self->deck == NULL || !pfo_deck_can_move (self->deck, index, target))
    return;
  if (g_str_equal (name, "slides.edit"))
    {
      self->edited = index;
      pfo_slides_ask_to_edit (widget, pfo_deck_slide (self->deck, index), on_words_given);
      return;
    }

  gboolean is_removed = target == index && pfo_deck_slide (self->deck, index)->id == NULL;
  PfoStudy *study = begin_edit (self);

  if (target != index)
    pfo_deck_move (self->deck, study, index, target);
  else
    pfo_deck_toggle (self->deck, study, index);
  end_edit (self, study, target - is_removed, is_removed ? _ ("Slide removed") : NULL);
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
dup_markup (PfoSlideItem *item, const char *text)
{
  return g_markup_escape_text (text != NULL ? text : "", -1);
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
    {
      g_signal_handlers_disconnect_by_data (self->session->document, self);
      g_signal_handlers_disconnect_by_data (self->list, self);
      forget_deck (self);
    }
  g_clear_object (&self->session);
  g_clear_object (&self->items);
  G_OBJECT_CLASS (pfo_slide_list_parent_class)->dispose (object);
}

static void
pfo_slide_list_class_init (PfoSlideListClass *klass)
{
  static const char *const slide_actions[] = { "slides.up", "slides.down", "slides.edit", "slides.remove" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_slide_list_dispose;
  g_type_ensure (PFO_TYPE_SLIDE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("slides/pfo-slide-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoSlideList, stack);
  gtk_widget_class_bind_template_child (widget_class, PfoSlideList, error_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoSlideList, list);
  gtk_widget_class_bind_template_child (widget_class, PfoSlideList, preview);
  gtk_widget_class_bind_template_child (widget_class, PfoSlideList, notes);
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
  g_autoptr (GtkBuilderScope) scope = gtk_builder_cscope_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  self->items = g_list_store_new (PFO_TYPE_SLIDE_ITEM);
  gtk_builder_cscope_add_callback (scope, dup_markup);
  pfo_list_box_bind (self->list, G_LIST_MODEL (self->items), PFO_RESOURCE ("slides/pfo-slide-row.ui"), scope);
}

GtkWindow *
pfo_slide_list_new (GtkWindow *parent, PfoSession *session)
{
  PfoSlideList *self = g_object_new (PFO_TYPE_SLIDE_LIST, "transient-for", parent, NULL);

  self->session = g_object_ref (session);
  pfo_follow (self, self->list, "row-selected", show_preview);
  pfo_follow (self, session->document, "notify::revision", rebuild);
  rebuild (self);
  return GTK_WINDOW (self);
}
