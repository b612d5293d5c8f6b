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

static const char *
find_flags (const char *options)
{
  for (const char *at = strchr (options, '-'); at != NULL; at = strchr (at + 1, '-'))
    if ((at == options || at[-1] == ' ') && (g_ascii_isalpha (at[1]) || at[1] == '-'))
      return at;
  return NULL;
}

char *
pfo_options_dup_compiler (const char *options)
{
  const char *flags = find_flags (options);
  char *compiler = g_strndup (options, flags != NULL ? (gsize) (flags - options) : strlen (options));
  char *driver = strstr (compiler, " /");

  if (driver != NULL)
    *driver = '\0';
  return g_strstrip (compiler);
}

static gboolean
is_about_files (const char *flag)
{
  static const char *const names[] = { "-o", "-c", "-MF", "-MT", "-MQ", "-MD", "-MMD", "-MP", NULL };
  g_autofree char *name = g_strndup (flag, strcspn (flag, " "));

  return g_strv_contains (names, name) || g_str_has_prefix (name, "-frandom-seed=")
         || g_str_has_prefix (name, "-fpre-include=") || g_str_equal (name, "-fintrinsic-modules-path");
}

/* GCC records -march=native as the processor, some eighty of its features, and its -mtune. Returns the last of the
 * features after `word`, or `word` itself. */
static char **
skip_native_features (char **word)
{
  char **last = word;

  if (!g_str_has_prefix (*word, "-march=") || g_strcmp0 (word[1], "-mmmx") != 0)
    return word;
  while (last[1] != NULL && !g_str_has_prefix (last[1], "-mtune="))
    last++;
  return last[1] != NULL ? last : word;
}

GStrv
pfo_options_split_flags (const char *options)
{
  static const char *const with_argument[] = { "-D",       "-U",       "-I",      "-L",        "-J",      "-x",
                                               "-isystem", "-include", "-iquote", "-isysroot", "-module", "--param",
                                               "-mllvm",   "-Xclang",  "-target", "-fp-model", "-align",  "-assume",
                                               "-o",       "-MF",      "-MT",     "-MQ",       NULL };
  const char *start = find_flags (options);

  if (start == NULL)
    return NULL;

  g_auto (GStrv) words = g_strsplit (start, " ", -1);
  g_autoptr (GStrvBuilder) flags = g_strv_builder_new ();

  for (char **word = words; *word != NULL; word++)
    {
      gboolean has_argument = word[1] != NULL && g_strv_contains (with_argument, *word);
      g_autofree char *flag = has_argument ? g_strconcat (word[0], " ", word[1], NULL) : g_strdup (*word);

      if (flag[0] == '-' && !is_about_files (flag))
        g_strv_builder_add (flags, flag);
      word = has_argument ? word + 1 : skip_native_features (word);
    }
  return g_strv_builder_end (flags);
}

static gboolean
is_in_force (const char *const *flags, const char *flag)
{
  gboolean found = FALSE;

  for (; *flags != NULL; flags++)
    if (g_str_equal (*flags, flag))
      found = TRUE;
    else if (g_str_has_prefix (*flags, "-O") && g_str_has_prefix (flag, "-O"))
      found = FALSE;
  return found;
}

char *
pfo_flags_dup_distinct (const char *const *own, const GPtrArray *others)
{
  GString *text = g_string_new (NULL);

  for (const char *const *flag = own; *flag != NULL; flag++)
    {
      gboolean is_common = TRUE;

      for (guint i = 0; is_common && i < others->len; i++)
        is_common = others->pdata[i] == NULL || is_in_force (others->pdata[i], *flag);
      if (!is_common && is_in_force (own, *flag) && !g_strv_contains (flag + 1, *flag))
        g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", *flag);
    }
  return g_string_free (text, FALSE);
}
