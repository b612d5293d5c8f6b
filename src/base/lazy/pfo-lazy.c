#include "base/lazy/pfo-lazy.h"

#include <dlfcn.h>

static const char *
find_soname (const char *library)
{
  for (const char *const *soname = pfo_lazy_sonames; *soname != NULL; soname++)
    if (g_str_has_prefix (*soname, library))
      return *soname;
  return library;
}

gpointer
pfo_lazy_find (const char *library, const char *function)
{
  void *handle = dlopen (find_soname (library), RTLD_LAZY);
  gpointer address = handle != NULL ? dlsym (handle, function) : NULL;

  if (address == NULL)
    g_log (PFO_LAZY_LOG_DOMAIN, G_LOG_LEVEL_ERROR, "%s", dlerror ());
  return address;
}
