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
pfo_choose (GtkWidget *owner, PfoChooseKind kind, const char *title, const char *name, PfoChosenFunc chosen,
            gpointer data, GDestroyNotify free_data)
{
  static const GtkFileChooserAction actions[] = {
    [PFO_CHOOSE_FILES] = GTK_FILE_CHOOSER_ACTION_OPEN,
    [PFO_CHOOSE_FOLDER] = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
    [PFO_CHOOSE_SAVE] = GTK_FILE_CHOOSER_ACTION_SAVE,
  };
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (title, window_of (owner), actions[kind], NULL, NULL);
  Pending *pending = pending_new (owner, data, free_data);

  pending->chosen = chosen;
  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (chooser), kind == PFO_CHOOSE_FILES);
  if (kind == PFO_CHOOSE_SAVE && name != NULL)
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

GtkWindow *
pfo_preferences_window_new (GtkWindow *parent, const char *title, AdwPreferencesPage *const *pages)
{
  AdwPreferencesWindow *window = g_object_new (ADW_TYPE_PREFERENCES_WINDOW, "title", title, "transient-for", parent,
                                               "destroy-with-parent", TRUE, NULL);

  for (; *pages != NULL; pages++)
    adw_preferences_window_add (window, *pages);
  return GTK_WINDOW (window);
}

GtkWindow *
pfo_about_window_new (const char *first_property, ...)
{
  GObject *window;
  va_list arguments;

  va_start (arguments, first_property);
  window = g_object_new_valist (ADW_TYPE_ABOUT_WINDOW, first_property, arguments);
  va_end (arguments);
  return GTK_WINDOW (window);
}

GtkWidget *
pfo_shortcut_label_new (const char *keys)
{
  return g_object_new (GTK_TYPE_SHORTCUT_LABEL, "accelerator", keys, "valign", GTK_ALIGN_CENTER, NULL);
}

void
pfo_search_bar_skip_transition (GtkSearchBar *bar)
{
  GtkWidget *revealer = gtk_widget_get_first_child (GTK_WIDGET (bar));

  if (GTK_IS_REVEALER (revealer))
    gtk_revealer_set_transition_duration (GTK_REVEALER (revealer), 0);
}

static GtkWidget *
first_child (GtkWidget *widget)
{
  return widget != NULL ? gtk_widget_get_first_child (widget) : NULL;
}

GtkWidget *
pfo_cell_get_row (GtkWidget *content)
{
  GtkWidget *cell = gtk_widget_get_parent (content);

  return cell != NULL ? gtk_widget_get_parent (cell) : NULL;
}

GtkWidget *
pfo_column_view_get_focused_content (GtkColumnView *view)
{
  return first_child (first_child (gtk_widget_get_focus_child (gtk_widget_get_last_child (GTK_WIDGET (view)))));
}

void
pfo_column_view_scroll_to (GtkColumnView *view, guint position)
{
  gtk_widget_activate_action (gtk_widget_get_last_child (GTK_WIDGET (view)), "list.scroll-to-item", "u", position);
}

GPtrArray *
pfo_column_view_list_headings (GtkColumnView *view)
{
  GPtrArray *headings = g_ptr_array_new ();

  for (GtkWidget *heading = first_child (first_child (GTK_WIDGET (view))); heading != NULL;
       heading = gtk_widget_get_next_sibling (heading))
    g_ptr_array_add (headings, heading);
  return headings;
}

GtkLabel *
pfo_heading_get_label (GtkWidget *heading)
{
  GtkWidget *label = first_child (first_child (heading));

  return GTK_IS_LABEL (label) ? GTK_LABEL (label) : NULL;
}

/* GTK 4.8 does not tell which heading was clicked. So the view's sorter is asked to compare two objects: the column
 * that answers first is the one, and an answer that comes back reversed means descending. */
static GtkColumnViewColumn *probed_column;

static int
answer_probe (gconstpointer a, gconstpointer b, gpointer column)
{
  probed_column = column;
  return -1;
}

void
pfo_column_make_sortable (GtkColumnViewColumn *column)
{
  g_autoptr (GtkSorter) sorter = GTK_SORTER (gtk_custom_sorter_new (answer_probe, column, NULL));

  gtk_column_view_column_set_sorter (column, sorter);
}

GtkColumnViewColumn *
pfo_column_view_get_sorted (GtkColumnView *view, gboolean *ascending)
{
  GtkSorter *sorter = gtk_column_view_get_sorter (view);

  *ascending = gtk_sorter_compare (sorter, view, sorter) < 0;
  return g_steal_pointer (&probed_column);
}

void
pfo_list_view_focus_neighbour (GtkWidget *content, gboolean is_after)
{
  GtkWidget *row = gtk_widget_get_parent (content);
  GtkWidget *other = is_after ? gtk_widget_get_next_sibling (row) : gtk_widget_get_prev_sibling (row);

  if (other != NULL)
    gtk_widget_grab_focus (other);
}

GdkRGBA
pfo_widget_get_text_color (GtkWidget *widget)
{
  GdkRGBA color;

  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
  return color;
}
