#include "import/stacks/pfo-stacks.h"

#include <glib/gi18n.h>
#include <string.h>

#include "import/pfo-scan.h"

#define MAX_TYPE_BYTES 1024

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
  if (pfo_is_prompt (text))
    return TRUE;
  if (g_ascii_isupper (text[0]) && g_str_has_suffix (text, ":"))
    return strchr (text, ';') == NULL && !g_str_has_prefix (text, "Warning") && !g_str_has_prefix (text, "Error");
  return pfo_label_parse (text, NULL) != PFO_LABEL_NONE;
}

gboolean
pfo_stacks_is_notice (const char *line)
{
  /* What is left of a sample line has a time, or ends in an event. */
  for (const char *word = line; *word != '\0'; word = pfo_skip_blanks (pfo_skip_word (word)))
    if (g_ascii_isdigit (*word) && word[strspn (word, "0123456789")] == '.' && pfo_skip_word (word)[-1] == ':')
      return FALSE;
  return !pfo_is_blank (*line) && (!g_str_has_suffix (line, ": ") || strpbrk (line, "0123456789") == NULL);
}

/* Rust's `[T; N]`, and Java's `Lname;::method` and `(Lname;)V`. */
static gboolean
is_within_name (const char *frame, const char *semicolon, const char *end)
{
  if (semicolon + 1 == end)
    return FALSE;
  if (semicolon[1] == ')' || (semicolon[1] == ':' && semicolon[2] == ':' && *frame == 'L'))
    return TRUE;
  if (semicolon[1] != ' ' && !g_ascii_isdigit (semicolon[1]))
    return FALSE;

  const char *close = semicolon + 1;
  int depth = 0;

  while (close < end && *close != ']' && *close != ';' && *close != '[')
    close++;
  if (close == end || *close != ']')
    return FALSE;
  for (const char *p = semicolon; p > frame && semicolon - p < MAX_TYPE_BYTES && depth <= 0; p--)
    depth += (p[-1] == '[') - (p[-1] == ']');
  return depth > 0;
}

const char *
pfo_stacks_find_frame_end (const char *frame, const char *end)
{
  const char *stop = memchr (frame, ';', end - frame);

  while (stop != NULL && is_within_name (frame, stop, end))
    stop = memchr (stop + 1, ';', end - stop - 1);
  return stop != NULL ? stop : end;
}

/* FlameGraph's scripts mark kernel, JIT, inlined and waker frames with "_[k]", "_[j]", "_[i]" and "_[w]". */
PfoId
pfo_stacks_add_python_function (PfoRun *run, const char *name, const char *file, guint32 line)
{
  const char *module = file != NULL ? file + strlen (file) : NULL;

  /* A package is known by its folder. */
  for (guint n_parts = 1 + (file != NULL && g_str_has_suffix (file, "__init__.py")); module != file; module--)
    if ((module[-1] == '/' || module[-1] == '\\') && --n_parts == 0)
      break;

  PfoId id = pfo_run_add_function (run, name, pfo_run_ensure_module (run, pfo_run_intern (run, module, -1)));

  pfo_run_function (run, id)->file = file;
  pfo_run_function (run, id)->line = line;
  return id;
}

PfoId
pfo_stacks_ensure_folded_frame (PfoRun *run, const char *name, gsize length)
{
  PfoFrame frame = { 0 };
  const char *module = NULL;

  if (length > 4 && name[length - 1] == ']' && memcmp (name + length - 4, "_[", 2) == 0
      && strchr ("kjiw", name[length - 2]) != NULL)
    {
      frame.inlined = name[length - 2] == 'i';
      if (name[length - 2] == 'k')
        module = pfo_run_intern (run, "[kernel]", -1);
      length -= 4;
    }
  name = length > 0 ? pfo_run_intern (run, name, (gssize) length) : pfo_run_intern (run, "[unknown]", -1);
  frame.function = pfo_run_ensure_function (run, name, pfo_run_ensure_module (run, module), NULL);
  return pfo_run_ensure_frame (run, &frame);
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
    weight += pfo_samples_weights (profile->samples)[i];
  profile->seconds = weight * seconds;
  profile->clock = clock;
}
