#include "import/stacks/pfo-stacks.h"

#include <glib/gi18n.h>
#include <string.h>

#include "import/pfo-scan.h"

PfoId
pfo_stacks_ensure_module (PfoRun *run, const char *path, gsize length)
{
  const char *slash = length > 0 && path[0] != '[' ? memrchr (path, '/', length) : NULL;
  const char *name = slash != NULL ? slash + 1 : path;
  gsize name_length = length - (gsize) (name - path);
  PfoId id;

  if (name_length == 0 || (length == 3 && memcmp (path, "???", 3) == 0))
    return PFO_NONE;
  id = pfo_run_ensure_module (run, pfo_run_intern (run, name, (gssize) name_length));
  if (slash != NULL && pfo_run_module (run, id)->path == NULL)
    pfo_run_module (run, id)->path = pfo_run_intern (run, path, (gssize) length);
  return id;
}

gboolean
pfo_stacks_is_divider (const char *text)
{
  return pfo_is_prompt (text)
         || (g_ascii_isupper (text[0]) && g_str_has_suffix (text, ":") && strchr (text, ';') == NULL);
}

gsize
pfo_stacks_measure_valgrind_name (const char *name, gboolean *nested)
{
  const char *p = name;
  guint64 level;

  /* Rust's lifetimes follow a bracket, a space or an ampersand; a C++ lambda is 'lambda'. */
  while (*p != '\0'
         && (*p != '\'' || p == name || (strchr ("< &:", p[-1]) != NULL && !g_ascii_isdigit (p[1])) || p[1] == '('
             || p[1] == '\0'))
    p++;

  const char *rest = p + (*p != '\0');

  *nested = pfo_scan_u64 (&rest, &level) && level > 1 && (*rest == '\0' || *rest == '\'');
  return p - name;
}

gboolean
pfo_stacks_check_depth (gsize depth, GError **error)
{
  if (depth <= PFO_LIMIT_STACK_DEPTH)
    return TRUE;
  g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("A stack is deeper than the limit of %d frames"),
               PFO_LIMIT_STACK_DEPTH);
  return FALSE;
}

double
pfo_stacks_seconds_per_unit (const char *unit)
{
  static const struct
  {
    const char *name, *symbol;
    double seconds;
  } units[] = {
    { "nanoseconds", "ns", 1e-9 },
    { "microseconds", "us", 1e-6 },
    { "milliseconds", "ms", 1e-3 },
    { "seconds", "s", 1 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_strcmp0 (unit, units[i].name) == 0 || g_strcmp0 (unit, units[i].symbol) == 0)
      return units[i].seconds;
  return NAN;
}

void
pfo_stacks_set_time (PfoProfile *profile, double seconds, PfoClock clock)
{
  double weight = 0;

  for (guint i = 0; i < profile->samples->len; i++)
    weight += g_array_index (profile->samples, PfoSample, i).weight;
  profile->seconds = weight * seconds;
  profile->clock = clock;
}
