#include "ui/pfo-bars.h"

#include <glib/gi18n.h>

#include "ui/pfo-widgets.h"

#define CHIP_CHARS 40

/* What a chip removes: a step of the filter, by its index, or one of these. */
enum
{
  CHIP_WITHIN = -1,
  CHIP_MATCH = -2,
  CHIP_INLINING = -3,
  CHIP_RUNS = -4,
};

static PfoSession *
session_of (GtkWidget *widget)
{
  return g_object_get_data (G_OBJECT (gtk_widget_get_ancestor (widget, GTK_TYPE_SCROLLED_WINDOW)), "session");
}

static void
on_chip_clicked (GtkWidget *chip, gpointer data)
{
  PfoSession *session = session_of (chip);
  g_autoptr (PfoRequest) request = pfo_session_dup_request (session, NULL);
  g_autoptr (PfoFilter) filter = pfo_session_dup_filter (session);

  switch (GPOINTER_TO_INT (data))
    {
    case CHIP_WITHIN:
      pfo_request_set (&request->within, NULL);
      break;
    case CHIP_MATCH:
      request->match = PFO_MATCH_SMART;
      break;
    case CHIP_INLINING:
      request->inlining = PFO_INLINE_DEFAULT;
      break;
    case CHIP_RUNS:
      g_clear_pointer (&request->runs, g_strfreev);
      break;
    default:
      pfo_filter_remove (filter, GPOINTER_TO_UINT (data));
      pfo_session_set_filter (session, filter);
      return;
    }
  pfo_session_navigate (session, request);
}

static void
add_chip (GtkBox *chips, const char *text, int what)
{
  GtkBox *content = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4));
  GtkWidget *chip = g_object_new (GTK_TYPE_BUTTON, "child", content, "valign", GTK_ALIGN_CENTER, NULL);
  g_autofree char *name = g_strdup_printf (_ ("Remove the filter “%s”"), text);

  gtk_box_append (content, g_object_new (GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                         "max-width-chars", CHIP_CHARS, "width-chars",
                                         (int) MIN (g_utf8_strlen (text, -1) * 3 / 4, CHIP_CHARS / 2), NULL));
  gtk_box_append (content, gtk_image_new_from_icon_name ("window-close-symbolic"));
  gtk_widget_add_css_class (chip, "chip");
  pfo_widget_describe (chip, name);
  g_signal_connect (chip, "clicked", G_CALLBACK (on_chip_clicked), GINT_TO_POINTER (what));
  gtk_box_append (chips, chip);
}

static char *
dup_within_label (const char *key)
{
  const char *tab = strchr (key, '\t');
  const char *name = tab != NULL ? tab + 1 : key;

  return g_strdup_printf (g_str_has_prefix (key, "category") ? _ ("Category: %s") : _ ("Module: %s"), name);
}

static void
update (GtkBox *chips, guint changes)
{
  PfoSession *session = session_of (GTK_WIDGET (chips));
  g_autoptr (PfoRequest) request = NULL;
  g_autoptr (PfoFilter) filter = NULL;

  if (!(changes & (PFO_CHANGE_OPTIONS | PFO_CHANGE_VIEW | PFO_CHANGE_STUDY)))
    return;
  request = pfo_session_dup_request (session, NULL);
  filter = pfo_session_dup_filter (session);
  pfo_box_clear (chips);
  if (request->within != NULL)
    {
      g_autofree char *label = dup_within_label (request->within);

      add_chip (chips, label, CHIP_WITHIN);
    }
  for (guint i = 0; i < pfo_filter_get_n_steps (filter); i++)
    {
      g_autofree char *label = pfo_filter_step_label (pfo_filter_get_step (filter, i));

      add_chip (chips, label, (int) i);
    }
  if (request->inlining != PFO_INLINE_DEFAULT)
    add_chip (chips, request->inlining == PFO_INLINE_SHOW ? _ ("Inlined frames shown") : _ ("Inlined frames hidden"),
              CHIP_INLINING);
  if (request->match == PFO_MATCH_EXACT)
    add_chip (chips, _ ("Exact symbols"), CHIP_MATCH);
  if (request->runs != NULL)
    add_chip (chips, _ ("Some runs only"), CHIP_RUNS);
  gtk_widget_set_visible (gtk_widget_get_ancestor (GTK_WIDGET (chips), GTK_TYPE_SCROLLED_WINDOW),
                          gtk_widget_get_first_child (GTK_WIDGET (chips)) != NULL);
}

GtkWidget *
pfo_filter_bar_new (PfoSession *session)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *chips = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *back = g_object_new (GTK_TYPE_BUTTON, "icon-name", "go-previous-symbolic", "action-name", "win.back",
                                  "has-frame", FALSE, NULL);
  GtkWidget *bar = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", box, "vscrollbar-policy", GTK_POLICY_NEVER, NULL);

  g_object_set_data_full (G_OBJECT (bar), "session", g_object_ref (session), g_object_unref);
  pfo_widget_describe (back, _ ("Back"));
  gtk_widget_add_css_class (box, "filter-bar");
  gtk_box_append (GTK_BOX (box), back);
  gtk_box_append (GTK_BOX (box), chips);
  g_signal_connect_object (session, "changed", G_CALLBACK (update), chips, G_CONNECT_SWAPPED);
  update (GTK_BOX (chips), PFO_CHANGE_OPTIONS);
  return bar;
}
