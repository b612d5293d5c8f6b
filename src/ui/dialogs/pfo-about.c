#include "config.h"

#include <glib/gi18n.h>

#include "ui/pfo-app-dialogs.h"

GtkWindow *
pfo_about_present (GtkWindow *parent)
{
  g_autofree char *versions = g_strdup_printf (
      "Perfolio %s\nGTK %u.%u.%u\nlibadwaita %u.%u.%u\nGLib %u.%u.%u\n", PFO_VERSION, gtk_get_major_version (),
      gtk_get_minor_version (), gtk_get_micro_version (), adw_get_major_version (), adw_get_minor_version (),
      adw_get_micro_version (), glib_major_version, glib_minor_version, glib_micro_version);
  AdwAboutWindow *about = ADW_ABOUT_WINDOW (adw_about_window_new ());

  adw_about_window_set_application_name (about, "Perfolio");
  adw_about_window_set_application_icon (about, PFO_APP_ID);
  adw_about_window_set_version (about, PFO_VERSION);
  adw_about_window_set_comments (about, _ ("Open, compare and present profiles from perf, MAQAO and other profilers."));
  adw_about_window_set_license_type (about, GTK_LICENSE_GPL_3_0);
  adw_about_window_set_translator_credits (about, _ ("translator-credits"));
  adw_about_window_set_debug_info (about, versions);
  gtk_window_set_transient_for (GTK_WINDOW (about), parent);
  gtk_window_set_destroy_with_parent (GTK_WINDOW (about), TRUE);
  gtk_window_present (GTK_WINDOW (about));
  return GTK_WINDOW (about);
}
