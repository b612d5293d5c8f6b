#include "config.h"

#include "ui/pfo-application.h"

#include <glib/gi18n.h>

#include "ui/dialogs/pfo-app-dialogs.h"
#include "ui/files/pfo-open.h"
#include "ui/pages/pfo-pages.h"
#include "ui/state/pfo-settings.h"
#include "ui/window/pfo-window.h"

#define TIDY_UP_TIME (3 * G_TIME_SPAN_SECOND)

struct _PfoApplication
{
  AdwApplication parent_instance;

  GStrv inputs;
};

G_DEFINE_FINAL_TYPE (PfoApplication, pfo_application, ADW_TYPE_APPLICATION)

static void
new_window (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  gtk_window_present (GTK_WINDOW (pfo_window_new (application)));
}

static void
show_preferences (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  pfo_preferences_present (gtk_application_get_active_window (application));
}

static void
show_shortcuts (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  pfo_shortcuts_present (gtk_application_get_active_window (application));
}

static void
show_about (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  pfo_about_present (gtk_application_get_active_window (application));
}

/* Each window asks about its own unsaved work. */
static void
quit (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_autolist (GtkWindow) windows = g_list_copy (gtk_application_get_windows (application));

  for (const GList *window = windows; window != NULL; window = window->next)
    g_object_ref (window->data);
  for (const GList *window = windows; window != NULL; window = window->next)
    gtk_window_close (window->data);
}

static void
set_accelerators (GtkApplication *application)
{
  static const char *const accelerators[][2] = {
    { "app.new-window", "<Control>n" },
    { "app.preferences", "<Control>comma" },
    { "app.shortcuts", "<Control>question" },
    { "app.quit", "<Control>q" },
    { "window.close", "<Control>w" },
    { "win.open", "<Control>o" },
    { "win.open-folder", "<Control><Shift>o" },
    { "win.record", "<Control>r" },
    { "win.save", "<Control>s" },
    { "win.save-as", "<Control><Shift>s" },
    { "win.export", "<Control>e" },
    { "win.copy-chart", "<Control><Shift>c" },
    { "win.search", "<Control>f" },
    { "win.back", "<Alt>Left" },
    { "win.sidebar", "F9" },
    { "win.details", "<Control>i" },
    { "win.cycle-focus(1)", "F6" },
    { "win.cycle-focus(-1)", "<Shift>F6" },
    { "win.pin", "<Control>d" },
    { "win.slides", "<Shift>F5" },
    { "win.present", "F5" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (accelerators); i++)
    gtk_application_set_accels_for_action (application, accelerators[i][0],
                                           (const char *[]){ accelerators[i][1], NULL });
  for (guint i = 0; pfo_page_get (i) != NULL; i++)
    {
      g_autofree char *action = g_strconcat ("win.page::", pfo_page_get (i)->name, NULL);
      g_autofree char *keys = pfo_page_dup_accelerator (pfo_page_get (i));

      gtk_application_set_accels_for_action (application, action, (const char *[]){ keys, NULL });
    }
}

static void
apply_color_scheme (PfoApplication *self)
{
  g_autofree char *name = g_settings_get_string (pfo_settings_get (), "color-scheme");
  AdwColorScheme scheme = ADW_COLOR_SCHEME_DEFAULT;

  if (g_str_equal (name, "light"))
    scheme = ADW_COLOR_SCHEME_FORCE_LIGHT;
  else if (g_str_equal (name, "dark"))
    scheme = ADW_COLOR_SCHEME_FORCE_DARK;
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (), scheme);
}

static void
pfo_application_startup (GApplication *application)
{
  static const GActionEntry entries[] = {
    { "new-window", new_window },
    { "preferences", show_preferences },
    { "shortcuts", show_shortcuts },
    { "about", show_about },
    { "quit", quit },
  };

  G_APPLICATION_CLASS (pfo_application_parent_class)->startup (application);
  pfo_work_refuse_when_out_of_memory ();
  gtk_window_set_default_icon_name (PFO_APP_ID);
  /* A message that gets the focus is to be read, not copied; and GTK 4.8 warns as it selects one from no focus. */
  g_object_set (gtk_settings_get_default (), "gtk-label-select-on-focus", FALSE, NULL);
  g_action_map_add_action_entries (G_ACTION_MAP (application), entries, G_N_ELEMENTS (entries), application);
  set_accelerators (GTK_APPLICATION (application));
  g_signal_connect_object (pfo_settings_get (), "changed::color-scheme", G_CALLBACK (apply_color_scheme), application,
                           G_CONNECT_SWAPPED);
  apply_color_scheme (PFO_APPLICATION (application));
}

static void
pfo_application_activate (GApplication *application)
{
  g_auto (GStrv) inputs = g_steal_pointer (&PFO_APPLICATION (application)->inputs);
  PfoWindow *window = pfo_window_new (GTK_APPLICATION (application));

  if (inputs != NULL)
    pfo_open_arguments (pfo_window_get_session (window), (const char *const *) inputs);
  gtk_window_present (GTK_WINDOW (window));
  pfo_window_offer_recovery (window);
}

/* A cancelled job still has to tidy up: a recording ends its program, a save removes its temporary file. */
static void
pfo_application_shutdown (GApplication *application)
{
  gint64 deadline = g_get_monotonic_time () + TIDY_UP_TIME;

  while (!pfo_work_is_idle () && g_get_monotonic_time () < deadline)
    if (!g_main_context_iteration (NULL, FALSE))
      g_usleep (G_TIME_SPAN_MILLISECOND);
  G_APPLICATION_CLASS (pfo_application_parent_class)->shutdown (application);
}

static int
pfo_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  if (g_variant_dict_contains (options, "version"))
    {
      g_print ("Perfolio %s\n", PFO_VERSION);
      return EXIT_SUCCESS;
    }
  g_variant_dict_lookup (options, G_OPTION_REMAINING, "^aay", &PFO_APPLICATION (application)->inputs);
  return -1;
}

static void
pfo_application_finalize (GObject *object)
{
  g_strfreev (PFO_APPLICATION (object)->inputs);
  G_OBJECT_CLASS (pfo_application_parent_class)->finalize (object);
}

static void
pfo_application_class_init (PfoApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pfo_application_finalize;
  application_class->startup = pfo_application_startup;
  application_class->shutdown = pfo_application_shutdown;
  application_class->activate = pfo_application_activate;
  application_class->handle_local_options = pfo_application_handle_local_options;
}

static void
pfo_application_init (PfoApplication *self)
{
  GApplication *application = G_APPLICATION (self);

  g_application_add_main_option (application, "version", 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_NONE,
                                 _ ("Print the version"), NULL);
  g_application_add_main_option (application, G_OPTION_REMAINING, 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_FILENAME_ARRAY,
                                 "", _ ("[INPUT…]"));
  g_application_set_option_context_summary (
      application, _ ("Opens profiles in a window. An input is a file, a folder, NAME=FILE, or - for standard input."));
}

PfoApplication *
pfo_application_new (void)
{
  /* Each start is a process of its own, with its own standard input, folder and environment to record in. */
  return g_object_new (PFO_TYPE_APPLICATION, "application-id", PFO_APP_ID, "flags", G_APPLICATION_NON_UNIQUE, NULL);
}
