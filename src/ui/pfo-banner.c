#include "ui/pfo-bars.h"

#include <glib/gi18n.h>

#include "ui/pfo-compat.h"
#include "ui/pfo-widgets.h"

typedef struct
{
  PfoSession *session;
  GtkLabel *label;
  GtkButton *more;
  GHashTable *dismissed; /* warnings */
} Banner;

static void
banner_free (gpointer data)
{
  Banner *banner = data;

  g_object_unref (banner->session);
  g_hash_table_unref (banner->dismissed);
  g_free (banner);
}

static Banner *
banner_of (GtkWidget *widget)
{
  return g_object_get_data (G_OBJECT (widget), "banner");
}

/* Failures first, the newest on top. The strings are borrowed. */
static GPtrArray *
list_messages (PfoSession *session, GHashTable *dismissed)
{
  const GPtrArray *problems = pfo_session_get_problems (session);
  const GPtrArray *warnings = pfo_session_get_study (session)->warnings;
  GPtrArray *messages = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (guint i = problems->len; i > 0; i--)
    g_ptr_array_add (messages, g_ptr_array_index (problems, i - 1));
  for (guint i = 0; i < warnings->len; i++)
    if (dismissed == NULL || !g_hash_table_contains (dismissed, g_ptr_array_index (warnings, i)))
      g_ptr_array_add (messages, g_ptr_array_index (warnings, i));
  return messages;
}

static void
update (GtkWidget *widget, guint changes)
{
  Banner *banner = banner_of (widget);
  g_autoptr (GPtrArray) messages = NULL;
  g_autofree char *more = NULL;

  if (!(changes & (PFO_CHANGE_STUDY | PFO_CHANGE_PROBLEMS)))
    return;
  messages = list_messages (banner->session, banner->dismissed);
  gtk_widget_set_visible (widget, messages->len > 0);
  if (messages->len == 0)
    return;
  more = g_strdup_printf (ngettext ("Show %u Message", "Show %u Messages", messages->len), messages->len);
  gtk_label_set_text (banner->label, g_ptr_array_index (messages, 0));
  gtk_widget_set_tooltip_text (GTK_WIDGET (banner->label), g_ptr_array_index (messages, 0));
  gtk_button_set_label (banner->more, messages->len > 1 ? more : _ ("Show Message"));
  if (pfo_session_get_problems (banner->session)->len > 0)
    gtk_widget_add_css_class (widget, "failure");
  else
    gtk_widget_remove_css_class (widget, "failure");
}

void
pfo_banner_show_all (GtkWidget *owner, PfoSession *session)
{
  g_autoptr (GPtrArray) messages = list_messages (session, NULL);
  g_autofree char *text = g_strjoinv ("\n\n", (GStrv) messages->pdata);
  GtkWidget *label = pfo_paragraph_new (messages->len > 0 ? text : _ ("Every input was read without a warning."), NULL);
  PfoQuestion question = { _ ("Warnings"), .answers = { { "close", _ ("_Close") } } };

  g_object_set (label, "selectable", TRUE, "focusable", FALSE, "yalign", 0.0, "max-width-chars", 70, NULL);
  question.extra = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", label, "hscrollbar-policy", GTK_POLICY_NEVER,
                                 "propagate-natural-width", TRUE, "min-content-height", 200, NULL);
  pfo_ask (owner, &question, NULL, NULL, NULL);
}

static void
on_more (GtkWidget *widget)
{
  pfo_banner_show_all (widget, banner_of (widget)->session);
}

static void
on_dismiss (GtkWidget *widget)
{
  Banner *banner = banner_of (widget);
  const GPtrArray *warnings = pfo_session_get_study (banner->session)->warnings;

  /* Warnings that stood behind a failure come to the front first. */
  for (guint i = 0; i < warnings->len && pfo_session_get_problems (banner->session)->len == 0; i++)
    g_hash_table_add (banner->dismissed, g_strdup (g_ptr_array_index (warnings, i)));
  pfo_session_clear_problems (banner->session);
}

GtkWidget *
pfo_banner_new (PfoSession *session)
{
  GtkWidget *widget = g_object_new (GTK_TYPE_BOX, "spacing", 8, "accessible-role", GTK_ACCESSIBLE_ROLE_ALERT, NULL);
  GtkWidget *dismiss = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "has-frame", FALSE,
                                     "valign", GTK_ALIGN_CENTER, NULL);
  Banner *banner = g_new (Banner, 1);

  banner->session = g_object_ref (session);
  banner->dismissed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  banner->label = GTK_LABEL (pfo_paragraph_new (NULL, NULL));
  banner->more = g_object_new (GTK_TYPE_BUTTON, "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
  g_object_set_data_full (G_OBJECT (widget), "banner", banner, banner_free);
  /* One line: GTK 4.8 mismeasures a row that holds a label which both wraps and ellipsizes. */
  g_object_set (banner->label, "hexpand", TRUE, "wrap", FALSE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  pfo_widget_describe (dismiss, _ ("Dismiss"));
  gtk_widget_add_css_class (widget, "banner");
  gtk_box_append (GTK_BOX (widget), gtk_image_new_from_icon_name ("dialog-warning-symbolic"));
  gtk_box_append (GTK_BOX (widget), GTK_WIDGET (banner->label));
  gtk_box_append (GTK_BOX (widget), GTK_WIDGET (banner->more));
  gtk_box_append (GTK_BOX (widget), dismiss);
  g_signal_connect_swapped (banner->more, "clicked", G_CALLBACK (on_more), widget);
  g_signal_connect_swapped (dismiss, "clicked", G_CALLBACK (on_dismiss), widget);
  g_signal_connect_object (session, "changed", G_CALLBACK (update), widget, G_CONNECT_SWAPPED);
  update (widget, PFO_CHANGE_STUDY);
  return widget;
}
