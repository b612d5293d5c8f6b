#include "symbols/pfo-compile-options.h"

#include <string.h>

gboolean
pfo_options_are_unoptimised (const char *options)
{
  const char *level = NULL;

  for (const char *at = strstr (options, "-O"); at != NULL; at = strstr (at + 2, "-O"))
    if (at == options || at[-1] == ' ')
      level = at + 2;
  if (level != NULL)
    return *level == '0';
  return g_str_has_prefix (options, "GNU ") && !g_str_has_prefix (options, "GNU AS") && strstr (options, " -") != NULL
         && !g_str_has_suffix (options, "...");
}
