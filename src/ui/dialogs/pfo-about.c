#include "config.h"

#include <glib/gi18n.h>

#include "ui/dialogs/pfo-app-dialogs.h"
#include "ui/pfo-compat.h"

GtkWindow *
pfo_about_present (GtkWindow *parent)
{
  g_autofree char *versions = g_strdup_printf (
      "Perfolio %s\nGTK %u.%u.%u\nlibadwaita %u.%u.%u\nGLib %u.%u.%u\n", PFO_VERSION, gtk_get_major_version (),
      gtk_get_minor_version (), gtk_get_micro_version (), adw_get_major_version (), adw_get_minor_version (),
      adw_get_micro_version (), glib_major_version, glib_minor_version, glib_micro_version);
  GtkWindow *about =
      pfo_about_window_new ("application-name", "Perfolio", "application-icon", PFO_APP_ID, "version", PFO_VERSION,
                            "comments", _ ("Open, compare and present profiles from perf, MAQAO and other profilers."),
                            "license-type", GTK_LICENSE_GPL_3_0, "translator-credits", _ ("translator-credits"),
                            "debug-info", versions, "transient-for", parent, "destroy-with-parent", TRUE, NULL);

  gtk_window_present (about);
  return about;
}
