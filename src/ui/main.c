#include "present/wording/pfo-locale.h"
#include "ui/pfo-application.h"

int
main (int argc, char **argv)
{
  g_autoptr (PfoApplication) application = NULL;

  pfo_locale_init ();
  g_set_application_name ("Perfolio");
  application = pfo_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
