#include "config.h"

#include "present/wording/pfo-locale.h"

#include <glib/gi18n.h>
#include <locale.h>

void
pfo_locale_init (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program != NULL ? program : "/");
  g_autofree char *build_mark = g_build_filename (folder, "..", "meson-info", NULL);
  g_autofree char *built = g_build_filename (folder, "..", "po", NULL);

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, g_file_test (build_mark, G_FILE_TEST_IS_DIR) ? built : PFO_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}
