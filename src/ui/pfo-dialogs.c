#include "ui/pfo-dialogs.h"

#include <glib/gi18n.h>

typedef struct
{
  GtkWidget *owner; /* weak */
  PfoChosenFunc chosen;
  PfoAnsweredFunc answered;
  gpointer data;
  GDestroyNotify free_data;
} Pending;

static Pending *
pending_new (GtkWidget *owner, gpointer data, GDestroyNotify free_data)
{
  Pending *pending = g_new0 (Pending, 1);

  g_set_weak_pointer (&pending->owner, owner);
  pending->data = data;
  pending->free_data = free_data;
  return pending;
}

static void
pending_free (gpointer data, GClosure *closure)
{
  Pending *pending = data;

  g_clear_weak_pointer (&pending->owner);
  if (pending->free_data != NULL)
    pending->free_data (pending->data);
  g_free (pending);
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
  g_signal_connect_data (chooser, "response", G_CALLBACK (on_chooser_response), pending, pending_free, 0);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
on_answer (AdwMessageDialog *dialog, const char *id, Pending *pending)
{
  PfoAnsweredFunc answered = pending->answered;

  /* Closing the dialog answers once more. */
  pending->answered = NULL;
  if (answered != NULL && pending->owner != NULL)
    answered (pending->owner, id, adw_message_dialog_get_extra_child (dialog), pending->data);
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
  g_signal_connect_data (dialog, "response", G_CALLBACK (on_answer), pending, pending_free, 0);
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
