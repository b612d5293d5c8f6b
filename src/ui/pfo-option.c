#include "ui/pfo-option.h"

#include "present/charts/pfo-chart-spec.h"
#include "ui/pfo-widgets.h"

#define LABEL_CHARS 30

typedef struct
{
  PfoSession *session;
  const char *view;
  gsize member;
  GStrv values, labels; /* NULL unless the member is a string */
  char *fallback;
  gboolean is_updating;
} Option;

static void
option_free (gpointer data)
{
  Option *option = data;

  g_object_unref (option->session);
  g_strfreev (option->values);
  g_strfreev (option->labels);
  g_free (option->fallback);
  g_free (option);
}

static Option *
option_of (GtkWidget *widget)
{
  return g_object_get_data (G_OBJECT (widget), "option");
}

static guint
find_value (const Option *option, const char *value)
{
  for (guint i = 0; value != NULL && option->values[i] != NULL; i++)
    if (g_str_equal (option->values[i], value))
      return i;
  return GTK_INVALID_LIST_POSITION;
}

static void
read_session (GtkWidget *widget)
{
  Option *option = option_of (widget);
  g_autoptr (PfoRequest) request = pfo_session_dup_request (option->session, option->view);

  option->is_updating = TRUE;
  if (GTK_IS_CHECK_BUTTON (widget))
    gtk_check_button_set_active (GTK_CHECK_BUTTON (widget), G_STRUCT_MEMBER (gboolean, request, option->member));
  else if (option->values == NULL)
    gtk_drop_down_set_selected (GTK_DROP_DOWN (widget), G_STRUCT_MEMBER (guint, request, option->member));
  else
    {
      guint index = find_value (option, G_STRUCT_MEMBER (char *, request, option->member));

      gtk_drop_down_set_selected (GTK_DROP_DOWN (widget),
                                  index != GTK_INVALID_LIST_POSITION ? index : find_value (option, option->fallback));
    }
  option->is_updating = FALSE;
}

static void
write_session (GtkWidget *widget)
{
  Option *option = option_of (widget);
  g_autoptr (PfoRequest) request = NULL;

  if (option->is_updating)
    return;
  request = pfo_session_dup_request (option->session, option->view);
  if (GTK_IS_CHECK_BUTTON (widget))
    G_STRUCT_MEMBER (gboolean, request, option->member) = gtk_check_button_get_active (GTK_CHECK_BUTTON (widget));
  else if (gtk_drop_down_get_selected (GTK_DROP_DOWN (widget)) == GTK_INVALID_LIST_POSITION)
    return;
  else if (option->values == NULL)
    G_STRUCT_MEMBER (guint, request, option->member) = gtk_drop_down_get_selected (GTK_DROP_DOWN (widget));
  else
    pfo_request_set (G_STRUCT_MEMBER_P (request, option->member),
                     option->values[gtk_drop_down_get_selected (GTK_DROP_DOWN (widget))]);
  pfo_session_set_request (option->session, request);
}

static GtkWidget *
bind (GtkWidget *widget, PfoSession *session, const char *view, gsize member, gboolean is_text)
{
  Option *option = g_new (Option, 1);

  *option = (Option){ g_object_ref (session), view, member };
  if (is_text)
    {
      option->values = g_new0 (char *, 1);
      option->labels = g_new0 (char *, 1);
    }
  g_object_set_data_full (G_OBJECT (widget), "option", option, option_free);
  gtk_widget_set_valign (widget, GTK_ALIGN_CENTER);
  read_session (widget);
  g_signal_connect (widget, GTK_IS_CHECK_BUTTON (widget) ? "toggled" : "notify::selected", G_CALLBACK (write_session),
                    NULL);
  g_signal_connect_object (session, "changed", G_CALLBACK (read_session), widget, G_CONNECT_SWAPPED);
  return widget;
}

static void
on_label_setup (GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_list_item_set_child (item, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                               "max-width-chars", LABEL_CHARS, NULL));
}

static void
on_label_bind (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkLabel *label = GTK_LABEL (gtk_list_item_get_child (item));
  const char *text = gtk_string_object_get_string (gtk_list_item_get_item (item));

  gtk_label_set_text (label, text);
  gtk_label_set_width_chars (label, (int) MIN (g_utf8_strlen (text, -1), LABEL_CHARS / 3));
}

/* Its label narrows where room is short: names from reports can be of any length. */
static GtkWidget *
drop_down_new (const char *name)
{
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();
  GtkWidget *widget;

  g_signal_connect (factory, "setup", G_CALLBACK (on_label_setup), NULL);
  g_signal_connect (factory, "bind", G_CALLBACK (on_label_bind), NULL);
  widget = g_object_new (GTK_TYPE_DROP_DOWN, "factory", factory, NULL);
  pfo_widget_describe (widget, name);
  return widget;
}

GtkWidget *
pfo_option_new_enum (PfoSession *session, const char *view, gsize member, const char *name, const char *const *labels)
{
  GtkWidget *widget = drop_down_new (name);
  g_autoptr (GtkStringList) model = gtk_string_list_new (labels);

  gtk_drop_down_set_model (GTK_DROP_DOWN (widget), G_LIST_MODEL (model));
  return bind (widget, session, view, member, FALSE);
}

GtkWidget *
pfo_option_new_flag (PfoSession *session, const char *view, gsize member, const char *label)
{
  return bind (pfo_check_new (label, TRUE), session, view, member, FALSE);
}

GtkWidget *
pfo_option_new_text (PfoSession *session, const char *view, gsize member, const char *name)
{
  GtkWidget *widget = drop_down_new (name);

  gtk_widget_set_visible (widget, FALSE);
  return bind (widget, session, view, member, TRUE);
}

void
pfo_option_set_choices (GtkWidget *widget, const char *const *values, const char *const *labels, const char *fallback)
{
  Option *option = option_of (widget);

  if (!g_strv_equal (values, (const char *const *) option->values)
      || !g_strv_equal (labels, (const char *const *) option->labels))
    {
      g_autoptr (GtkStringList) model = gtk_string_list_new (labels);

      g_strfreev (option->values);
      g_strfreev (option->labels);
      option->values = g_strdupv ((GStrv) values);
      option->labels = g_strdupv ((GStrv) labels);
      option->is_updating = TRUE;
      gtk_drop_down_set_model (GTK_DROP_DOWN (widget), G_LIST_MODEL (model));
    }
  pfo_request_set (&option->fallback, fallback);
  gtk_widget_set_visible (widget, g_strv_length (option->values) > 1);
  read_session (widget);
}

void
pfo_option_set_runs (GtkWidget *option, const PfoView *view)
{
  const PfoChartSpec *chart = view != NULL && view->charts->len > 0 ? view->charts->pdata[0] : NULL;
  guint n_runs = view != NULL ? view->table->n_runs : 0;
  g_autofree const char **names = g_new0 (const char *, n_runs + 1);

  for (guint run = 0; run < n_runs; run++)
    names[run] = view->table->runs[run].name;
  pfo_option_set_choices (option, names, names, chart != NULL && chart->run_name != NULL ? chart->run_name : names[0]);
}
