#include "ui/test-ui.h"

#include <locale.h>

#include "ui/files/pfo-open.h"
#include "ui/pfo-application.h"
#include "ui/pfo-widgets.h"
#include "ui/state/pfo-work.h"
#include "ui/table/pfo-cell-view.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* GLib abandons its first table of quarks on purpose once it is full. That block has no stack to suppress it by, so
 * what the libraries allocate while they load is not tracked. */
__attribute__ ((used, section (".preinit_array"))) static void (*const before_libraries) (void) = __lsan_disable;

__attribute__ ((constructor)) static void
after_libraries (void)
{
  __lsan_enable ();
}
#endif

/* A frame can start work and work can ask for a frame, so one quiet frame proves nothing. */
#define QUIET_FRAMES 2

static GtkApplication *application;

void
test_ui_init (int *argc, char ***argv)
{
  g_test_init (argc, argv, NULL);
  setlocale (LC_ALL, "");
  application = GTK_APPLICATION (pfo_application_new ());
  g_assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, "gtk-cursor-blink", FALSE, NULL);
}

static void
wait_for_frame (GtkWidget *window)
{
  g_autoptr (GdkFrameClock) clock = g_object_ref (gtk_widget_get_frame_clock (window));
  gint64 frame = gdk_frame_clock_get_frame_counter (clock);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_LAYOUT);
  while (gdk_frame_clock_get_frame_counter (clock) == frame && gtk_widget_get_mapped (window))
    g_main_context_iteration (NULL, TRUE);
}

void
test_ui_settle (void)
{
  for (guint quiet = 0; quiet < QUIET_FRAMES; quiet++)
    {
      g_autoptr (GtkWidget) window = test_ui_find_window (GTK_TYPE_WINDOW);

      if (window != NULL && gtk_widget_get_mapped (g_object_ref (window)))
        wait_for_frame (window);
      do
        {
          if (!pfo_work_is_idle ())
            quiet = 0;
          g_main_context_iteration (NULL, !pfo_work_is_idle ());
        }
      while (!pfo_work_is_idle () || g_main_context_pending (NULL));
    }
}

PfoWindow *
test_ui_open_empty (void)
{
  PfoWindow *window = pfo_window_new (application);

  gtk_window_set_default_size (GTK_WINDOW (window), 1280, 800);
  gtk_window_present (GTK_WINDOW (window));
  test_ui_settle ();
  return window;
}

PfoWindow *
test_ui_open (const char *input, ...)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  PfoWindow *window = pfo_window_new (application);
  va_list arguments;

  va_start (arguments, input);
  for (; input != NULL; input = va_arg (arguments, const char *))
    g_ptr_array_add (inputs, (gpointer) input);
  va_end (arguments);
  pfo_open_arguments (pfo_window_get_session (window), (const char *const *) inputs->pdata);
  gtk_window_set_default_size (GTK_WINDOW (window), 1280, 800);
  gtk_window_present (GTK_WINDOW (window));
  test_ui_settle ();
  return window;
}

void
test_ui_close (PfoWindow *window)
{
  PfoSession *session = pfo_window_get_session (window);

  pfo_document_mark_saved (session->document, NULL, NULL, pfo_document_get_revision (session->document));
  g_object_add_weak_pointer (G_OBJECT (window), (gpointer *) &window);
  g_object_add_weak_pointer (G_OBJECT (session), (gpointer *) &session);
  gtk_window_close (GTK_WINDOW (window));
  test_ui_settle ();
  g_assert_null (window);
  g_assert_null (session);
}

void
test_ui_activate (gpointer widget, const char *action, const char *target)
{
  g_autoptr (GVariant) parameter = target != NULL ? g_variant_parse (NULL, target, NULL, NULL, NULL) : NULL;

  g_assert_true (gtk_widget_activate_action_variant (widget, action, parameter));
  test_ui_settle ();
}

void
test_ui_show_view (PfoWindow *window, const char *view)
{
  pfo_navigation_set_view (pfo_window_get_session (window)->navigation, pfo_view_type_find (view));
  test_ui_settle ();
}

/* The mapped widgets, in reading order. */
static GPtrArray *
list_mapped (GtkWidget *root)
{
  GPtrArray *widgets = g_ptr_array_new ();
  g_autoptr (GPtrArray) stack = g_ptr_array_new ();

  g_ptr_array_add (stack, root);
  while (stack->len > 0)
    {
      GtkWidget *widget = g_ptr_array_steal_index (stack, stack->len - 1);

      if (!gtk_widget_get_mapped (widget))
        continue;
      g_ptr_array_add (widgets, widget);
      for (widget = gtk_widget_get_last_child (widget); widget != NULL; widget = gtk_widget_get_prev_sibling (widget))
        g_ptr_array_add (stack, widget);
    }
  return widgets;
}

gpointer
test_ui_find (gpointer root, GType type)
{
  return pfo_widget_find (root, type);
}

gpointer
test_ui_find_window (GType type)
{
  GListModel *windows = gtk_window_get_toplevels ();

  for (guint i = g_list_model_get_n_items (windows); i > 0; i--)
    {
      g_autoptr (GtkWidget) window = g_list_model_get_item (windows, i - 1);

      if (G_TYPE_CHECK_INSTANCE_TYPE (window, type) && gtk_widget_get_visible (window))
        return window;
    }
  return NULL;
}

char *
test_ui_dup_text (gpointer root)
{
  g_autoptr (GPtrArray) widgets = list_mapped (root);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < widgets->len; i++)
    {
      gpointer widget = g_ptr_array_index (widgets, i);
      const char *line = GTK_IS_LABEL (widget) ? gtk_label_get_text (widget) : NULL;

      if (PFO_IS_CELL_VIEW (widget))
        line = pfo_cell_view_get_text (widget);
      if (line != NULL)
        g_string_append_printf (text, "%s\n", line);
    }
  return g_string_free (text, FALSE);
}

gboolean
test_ui_shows (gpointer root, const char *text)
{
  g_autofree char *all = test_ui_dup_text (root);

  return strstr (all, text) != NULL;
}

void
test_ui_click (gpointer root, const char *text)
{
  g_autoptr (GPtrArray) widgets = list_mapped (root);

  for (guint i = 0; i < widgets->len; i++)
    {
      GtkWidget *widget = g_ptr_array_index (widgets, i);
      gboolean is_item = g_str_equal (G_OBJECT_TYPE_NAME (widget), "GtkModelButton");

      if (!GTK_IS_BUTTON (widget) && !GTK_IS_CHECK_BUTTON (widget) && !GTK_IS_MENU_BUTTON (widget) && !is_item)
        continue;
      if (!test_ui_shows (widget, text) && g_strcmp0 (gtk_widget_get_tooltip_text (widget), text) != 0)
        continue;
      g_assert_true (gtk_widget_is_sensitive (widget));
      /* Activating a plain button would only click it after an animation. */
      if (GTK_IS_BUTTON (widget))
        g_signal_emit_by_name (widget, "clicked");
      else if (GTK_IS_MENU_BUTTON (widget))
        gtk_menu_button_popup (GTK_MENU_BUTTON (widget));
      else
        gtk_widget_activate (widget);
      test_ui_settle ();
      return;
    }
  g_error ("There is no button “%s” in:\n%s", text, test_ui_dup_text (root));
}

void
test_ui_answer (const char *id, const char *text)
{
  AdwMessageDialog *dialog = test_ui_find_window (ADW_TYPE_MESSAGE_DIALOG);
  g_autofree char *label = NULL;

  g_assert_nonnull (dialog);
  if (text != NULL)
    gtk_editable_set_text (test_ui_find (dialog, GTK_TYPE_ENTRY), text);
  g_assert_true (
      pango_parse_markup (adw_message_dialog_get_response_label (dialog, id), -1, '_', NULL, &label, NULL, NULL));
  test_ui_click (dialog, label);
}
