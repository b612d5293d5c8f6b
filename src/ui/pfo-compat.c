#include "ui/pfo-compat.h"

#include <glib/gi18n.h>

typedef struct
{
  GtkWidget *owner; /* weak */
  PfoChosenFunc chosen;
  PfoAnsweredFunc answered;
  gpointer data;
  GDestroyNotify free_data;
  const char *id; /* of the answer */
  GtkWidget *extra;
} Pending;

static Pending *
pending_new (GtkWidget *owner, gpointer data, GDestroyNotify free_data)
{
  Pending *pending = g_rc_box_new0 (Pending);

  g_set_weak_pointer (&pending->owner, owner);
  pending->data = data;
  pending->free_data = free_data;
  return pending;
}

static void
pending_clear (gpointer data)
{
  Pending *pending = data;

  g_clear_weak_pointer (&pending->owner);
  if (pending->free_data != NULL)
    pending->free_data (pending->data);
  g_clear_object (&pending->extra);
}

static void
pending_release (gpointer pending, GClosure *closure)
{
  g_rc_box_release_full (pending, pending_clear);
}

static GtkWindow *
window_of (GtkWidget *widget)
{
  return GTK_WINDOW (gtk_widget_get_root (widget));
}

static void
deliver_paths (GtkFileChooser *chooser, const Pending *pending)
{
  g_autoptr (GListModel) files = gtk_file_chooser_get_files (chooser);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) paths = NULL;

  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      if (g_file_peek_path (file) != NULL)
        g_strv_builder_add (builder, g_file_peek_path (file));
    }
  paths = g_strv_builder_end (builder);
  if (paths[0] != NULL)
    pending->chosen (pending->owner, (const char *const *) paths, pending->data);
  else
    pfo_tell (pending->owner, _ ("Not a Local File"), _ ("Choose a file on this computer or on a mounted drive."));
}

static void
on_chooser_response (GtkNativeDialog *chooser, int response, Pending *pending)
{
  if (response == GTK_RESPONSE_ACCEPT && pending->owner != NULL)
    deliver_paths (GTK_FILE_CHOOSER (chooser), pending);
  gtk_native_dialog_destroy (chooser);
  g_object_unref (chooser);
}

void
pfo_choose (GtkWidget *owner, PfoChoice choice, const char *title, const char *name, PfoChosenFunc chosen,
            gpointer data, GDestroyNotify free_data)
{
  static const GtkFileChooserAction actions[] = {
    [PFO_CHOOSE_FILES] = GTK_FILE_CHOOSER_ACTION_OPEN,
    [PFO_CHOOSE_FOLDER] = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
    [PFO_CHOOSE_SAVE] = GTK_FILE_CHOOSER_ACTION_SAVE,
  };
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (title, window_of (owner), actions[choice], NULL, NULL);
  Pending *pending = pending_new (owner, data, free_data);

  pending->chosen = chosen;
  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (chooser), choice == PFO_CHOOSE_FILES);
  if (choice == PFO_CHOOSE_SAVE && name != NULL)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), name);
  g_signal_connect_data (chooser, "response", G_CALLBACK (on_chooser_response), pending, pending_release, 0);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static gboolean
deliver_answer (gpointer data)
{
  Pending *pending = data;

  if (pending->answered != NULL && pending->owner != NULL)
    pending->answered (pending->owner, pending->id, pending->extra, pending->data);
  pending_release (pending, NULL);
  return G_SOURCE_REMOVE;
}

/* The answer waits until the dialog has gone, since it may close the dialog's parent. */
static void
on_answer (AdwMessageDialog *dialog, const char *id, Pending *pending)
{
  if (pending->id != NULL)
    return;
  pending->id = g_intern_string (id);
  g_set_object (&pending->extra, adw_message_dialog_get_extra_child (dialog));
  g_idle_add_full (G_PRIORITY_HIGH, deliver_answer, g_rc_box_acquire (pending), NULL);
}

void
pfo_ask (GtkWidget *owner, const PfoQuestion *question, PfoAnsweredFunc answered, gpointer data,
         GDestroyNotify free_data)
{
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG (adw_message_dialog_new (window_of (owner), question->heading, question->body));
  Pending *pending = pending_new (owner, data, free_data);

  pending->answered = answered;
  for (gsize i = 0; i < G_N_ELEMENTS (question->answers) && question->answers[i].id != NULL; i++)
    {
      const PfoAnswer *answer = &question->answers[i];

      adw_message_dialog_add_response (dialog, answer->id, answer->label);
      adw_message_dialog_set_response_appearance (dialog, answer->id, answer->appearance);
      adw_message_dialog_set_default_response (dialog, answer->id);
    }
  adw_message_dialog_set_close_response (dialog, question->answers[0].id);
  adw_message_dialog_set_extra_child (dialog, question->extra);
  g_signal_connect_data (dialog, "response", G_CALLBACK (on_answer), pending, pending_release, 0);
  gtk_window_present (GTK_WINDOW (dialog));
  if (question->extra != NULL)
    gtk_widget_grab_focus (question->extra);
}

void
pfo_tell (GtkWidget *owner, const char *heading, const char *body)
{
  const PfoQuestion question = { heading, body, .answers = { { "close", _ ("_Close") } } };

  pfo_ask (owner, &question, NULL, NULL, NULL);
}

static void
on_side_toggled (AdwFlap *flap, GParamSpec *spec, GSimpleAction *action)
{
  g_simple_action_set_state (action, g_variant_new_boolean (adw_flap_get_reveal_flap (flap)));
}

GtkWidget *
pfo_split_new (GtkWidget *side, GtkWidget *content, GSimpleAction *action)
{
  GtkWidget *flap = g_object_new (ADW_TYPE_FLAP, "fold-policy", ADW_FLAP_FOLD_POLICY_NEVER, "locked", TRUE,
                                  "swipe-to-open", FALSE, "swipe-to-close", FALSE, "separator",
                                  gtk_separator_new (GTK_ORIENTATION_VERTICAL), "flap", side, "content", content, NULL);

  g_signal_connect_object (flap, "notify::reveal-flap", G_CALLBACK (on_side_toggled), action, G_CONNECT_DEFAULT);
  return flap;
}

void
pfo_split_set_shown (GtkWidget *split, gboolean shown)
{
  adw_flap_set_reveal_flap (ADW_FLAP (split), shown);
}

void
pfo_split_set_overlaid (GtkWidget *split, gboolean overlaid)
{
  adw_flap_set_fold_policy (ADW_FLAP (split), overlaid ? ADW_FLAP_FOLD_POLICY_ALWAYS : ADW_FLAP_FOLD_POLICY_NEVER);
}

static gboolean
update_switcher_bar (gpointer switcher)
{
  adw_view_switcher_bar_set_reveal (g_object_get_data (switcher, "bar"),
                                    adw_view_switcher_title_get_view_switcher_enabled (switcher)
                                        && adw_view_switcher_title_get_title_visible (switcher));
  return G_SOURCE_REMOVE;
}

/* The switcher learns that it does not fit in the middle of a layout, too late to make room for the bar. */
static void
on_switcher_squeezed (GtkWidget *switcher)
{
  if (gtk_widget_get_realized (switcher))
    g_idle_add_full (G_PRIORITY_HIGH_IDLE, update_switcher_bar, g_object_ref (switcher), g_object_unref);
}

GtkWidget *
pfo_switcher_new (AdwViewStack *stack, AdwViewSwitcherBar *bar)
{
  GtkWidget *switcher = g_object_new (ADW_TYPE_VIEW_SWITCHER_TITLE, "stack", stack, NULL);

  g_object_set_data_full (G_OBJECT (switcher), "bar", g_object_ref (bar), g_object_unref);
  g_signal_connect (switcher, "notify::title-visible", G_CALLBACK (on_switcher_squeezed), NULL);
  return switcher;
}

void
pfo_switcher_update (GtkWidget *switcher, const char *title, gboolean has_pages)
{
  adw_view_switcher_title_set_title (ADW_VIEW_SWITCHER_TITLE (switcher), title);
  adw_view_switcher_title_set_view_switcher_enabled (ADW_VIEW_SWITCHER_TITLE (switcher), has_pages);
  update_switcher_bar (switcher);
}

GdkRGBA
pfo_widget_get_text_color (GtkWidget *widget)
{
  GdkRGBA color;

  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
  return color;
}
