#include "symbols/pfo-symbol-parts.h"

#include "symbols/pfo-demangle.h"

#include <string.h>

#define DIGITS "0123456789"

gboolean
pfo_symbol_may_have_parts (const char *symbol)
{
  gsize length = strcspn (symbol, ".@$");

  if (symbol[length] != '\0')
    return strnlen (symbol, PFO_SYMBOL_MAX_PARSED) < PFO_SYMBOL_MAX_PARSED;
  if (length < 3 || length >= PFO_SYMBOL_MAX_PARSED)
    return FALSE;

  const char *end = symbol + length;

  return symbol[0] == '_' || (symbol[0] == 'L' && symbol[1] == '_') || end[-1] == '_'
         || (length > 6 && (memcmp (end - 5, "_info", 5) == 0 || memcmp (end - 6, "_entry", 6) == 0))
         || pfo_length_without_rust_hash (symbol, length) != length;
}

static char *
cut (GString *text, gsize position)
{
  char *tail = g_strdup (text->str + position);

  g_string_truncate (text, position);
  return tail;
}

static gsize
find_linker_suffix (const GString *text)
{
  const char *at = strchr (text->str, '@');

  if (at == NULL || at == text->str)
    return text->len;

  const char *word = at + 1 + (at[1] == '@');
  gboolean is_version =
      g_ascii_isupper (word[0]) && strpbrk (word, " @/:(") == NULL && (at[1] == '@' || strchr (word, '_') != NULL);

  return is_version || g_str_equal (word, "plt") ? (gsize) (at - text->str) : text->len;
}

/* Demanglers print `f.isra.0.cold` as `f() [clone .isra.0] [clone .cold]` or `f() (.isra.0.cold)`. */
static void
restore_dotted_suffix (GString *text)
{
  const char *first = strstr (text->str, " [clone .");

  if (first == NULL && (first = strstr (text->str, ") (.")) != NULL)
    first++;
  if (first == NULL)
    return;

  g_autofree char *tail = cut (text, first - text->str);

  for (const char *p = strchr (tail, '.'); p != NULL; p = strchr (p, '.'))
    {
      gsize length = strcspn (p, "])");

      g_string_append_len (text, p, (gssize) length);
      p += length;
    }
}

static gboolean
is_clone_word (const char *word, gsize length, gboolean numbered)
{
  static const char *const counted[] = { "constprop", "isra",        "part",  "llvm",   "lto_priv",
                                         "__uniq",    "specialized", "clone", "__part", "warm" };
  static const char *const bare[] = { "cold", "localalias", "default", "argprom", "argelim" };
  static const char *const targets[] = { "avx", "sse2", "sse3", "ssse3", "sse4", "arch_" };

  for (guint i = 0; numbered && i < G_N_ELEMENTS (counted); i++)
    if (strlen (counted[i]) == length && memcmp (word, counted[i], length) == 0)
      return TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (bare); i++)
    if (strlen (bare[i]) == length && memcmp (word, bare[i], length) == 0)
      return TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (targets); i++)
    if (g_str_has_prefix (word, targets[i]))
      return TRUE;
  return FALSE;
}

/* Suffixes stack, each a word and perhaps numbers. A number alone is part of the name. */
static gsize
find_clone_suffixes (const GString *text)
{
  gsize start = text->len;
  gsize end = text->len;
  const char *dot;

  while ((dot = memrchr (text->str, '.', end)) != NULL && dot != text->str)
    {
      gsize position = dot - text->str;
      gsize length = end - position - 1;

      if (length == 0 || strspn (dot + 1, DIGITS) < length)
        {
          if (!is_clone_word (dot + 1, length, end != start))
            break;
          start = position;
        }
      end = position;
    }
  return start;
}

static guint
first_number (const char *text)
{
  return (guint) MIN (g_ascii_strtoull (text + strcspn (text, DIGITS), NULL, 10), G_MAXINT);
}

/* Regions whose name is the parent's, a mark, and perhaps numbers. */
static gboolean
take_suffixed_region (GString *text, PfoSymbolParts *parts)
{
  static const struct
  {
    const char *mark;
    gboolean is_line;
  } marks[] = {
    { "._omp_fn.", FALSE },   { ".omp_outlined", FALSE }, { ".omp_task_entry", FALSE },
    { ".DIR.OMP.", FALSE },   { "..omp_par", FALSE },     { ".extracted", FALSE },
    { "__cray$mt$p", FALSE }, { "$ck_L", TRUE },          { ".LOOP@li.", TRUE },
  };

  if (strpbrk (text->str, ".$") == NULL)
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (marks); i++)
    {
      const char *mark = g_strrstr (text->str, marks[i].mark);
      const char *rest = mark != NULL ? mark + strlen (marks[i].mark) : NULL;

      if (rest == NULL || g_ascii_islower (*rest))
        continue;
      parts->ordinal = first_number (rest);
      parts->line = marks[i].is_line ? parts->ordinal : 0;
      g_string_truncate (text, mark - text->str);
      return TRUE;
    }
  return FALSE;
}

/* Classic Flang's __nv_PARENT_PARALLEL_F1L473_4 and Intel's L_PARENT_52__par_loop1_2.26 hold the line. */
static gboolean
take_prefixed_region (GString *text, PfoSymbolParts *parts)
{
  static GRegex *pattern;
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_str_has_prefix (text->str, "__nv_") && !g_str_has_prefix (text->str, "L_"))
    return FALSE;
  if (g_once_init_enter (&pattern))
    g_once_init_leave (&pattern, g_regex_new ("^(?|__nv_(.+?)(?:_PARALLEL|_TASK|_TEAMS|_TARGET)?_F\\d+L(\\d+)_\\d+_?$"
                                              "|L_(.+)_(\\d+)__par_(?:loop|region|section|task))",
                                              G_REGEX_RAW, 0, NULL));
  if (!g_regex_match (pattern, text->str, 0, &match))
    return FALSE;

  g_autofree char *parent = g_match_info_fetch (match, 1);
  g_autofree char *line = g_match_info_fetch (match, 2);

  parts->line = parts->ordinal = first_number (line);
  g_string_assign (text, parent);
  return TRUE;
}

static char *
decode_stem (const char *stem, PfoSymbolParts *parts)
{
  char *name;

  if ((name = pfo_demangle_vector (stem)) != NULL || (name = pfo_demangle_native (stem)) != NULL
      || (name = pfo_demangle_ghc (stem)) != NULL || (name = pfo_demangle_rust_escapes (stem)) != NULL)
    parts->reasons |= PFO_MATCH_MANGLED;
  else if ((name = pfo_demangle_fortran (stem)) != NULL)
    parts->reasons |= PFO_MATCH_FORTRAN;
  return name;
}

void
pfo_symbol_parts_init (PfoSymbolParts *parts, const char *symbol)
{
  g_autoptr (GString) text = g_string_new (symbol);

  *parts = (PfoSymbolParts){ 0 };
  parts->linker = cut (text, find_linker_suffix (text));
  restore_dotted_suffix (text);
  parts->clones = cut (text, find_clone_suffixes (text));
  if (parts->clones[0] != '\0')
    parts->reasons |= PFO_MATCH_CLONE;

  gboolean drops_underscore = g_str_has_prefix (text->str, "L_");

  parts->is_region = take_suffixed_region (text, parts) || take_prefixed_region (text, parts);
  if (parts->is_region)
    {
      parts->reasons |= PFO_MATCH_OPENMP;
      g_string_truncate (text, find_clone_suffixes (text));
    }

  gsize unhashed = pfo_length_without_rust_hash (text->str, text->len);

  if (unhashed != text->len)
    parts->reasons |= PFO_MATCH_HASH;
  g_string_truncate (text, unhashed);

  parts->name = decode_stem (text->str, parts);
  parts->is_decoded = parts->name != NULL || (parts->reasons & PFO_MATCH_HASH) != 0;
  if (parts->name != NULL)
    return;

  /* Fortran appends one underscore to every external name: h_psi__._omp_fn.0 belongs to h_psi_. */
  if (parts->is_region && !drops_underscore && text->len > 1 && text->str[text->len - 1] == '_')
    g_string_truncate (text, text->len - 1);
  parts->name = g_string_free (g_steal_pointer (&text), FALSE);
}

void
pfo_symbol_parts_clear (PfoSymbolParts *parts)
{
  g_clear_pointer (&parts->name, g_free);
  g_clear_pointer (&parts->clones, g_free);
  g_clear_pointer (&parts->linker, g_free);
}

const char *
pfo_symbol_find_parameters (const char *name)
{
  const char *close = strrchr (name, ')');
  const char *p = close;
  guint depth = 0;

  /* Only qualifiers such as ` const &&` follow a parameter list. */
  if (close == NULL || (close[1] != '\0' && close[1] != ' ') || close[1 + strspn (close + 1, " &constvlaie")] != '\0')
    return NULL;
  for (; p > name; p--)
    if (*p == ')')
      depth++;
    else if (*p == '(' && --depth == 0)
      break;

  /* `(program)`, `run (main.py:12)` and a bare `operator()` have none. */
  if (p == name || p[-1] == ' ' || (p - name >= 8 && p + 1 == close && pfo_symbol_operator_length (name, p - 8) > 0))
    return NULL;
  return p;
}

gsize
pfo_symbol_operator_length (const char *name, const char *p)
{
  const gsize length = strlen ("operator");

  if (*p != 'o' || strncmp (p, "operator", length) != 0 || (p > name && (g_ascii_isalnum (p[-1]) || p[-1] == '_')))
    return 0;
  if (g_str_has_prefix (p + length, "()") || g_str_has_prefix (p + length, "[]"))
    return length + 2;

  gsize signs = strspn (p + length, "<>=-+*/%&|^!~,");

  return signs > 0 || p[length] == ' ' ? length + signs + (p[length + signs] == ' ') : 0;
}

const char *
pfo_symbol_skip_return_type (const char *name, const char *parameters)
{
  const char *start = name;
  int depth = 0;

  if (parameters == NULL || parameters[-1] != '>')
    return name;
  for (const char *p = name; p < parameters; p++)
    {
      if (depth == 0 && pfo_symbol_operator_length (name, p) > 0)
        break;
      if (strchr ("<([{", *p) != NULL)
        depth++;
      else if (strchr (">)]}", *p) != NULL)
        depth--;
      else if (*p == ' ' && depth == 0 && !g_str_has_prefix (p, " const::"))
        start = p + 1;
    }
  return start;
}

const char *
pfo_symbol_find_outside_brackets (const char *name, const char *needle)
{
  guint depth = 0;

  for (const char *p = name; *p != '\0';)
    {
      gsize length = g_str_has_prefix (p, "->") ? 2 : pfo_symbol_operator_length (name, p);

      if (depth == 0 && g_str_has_prefix (p, needle))
        return p;
      /* What follows `operator ` is a type, whose scopes are not the function's. */
      if (depth == 0 && length > 0 && p[length - 1] == ' ')
        return NULL;
      if (length == 0 && strchr ("<([{", *p) != NULL)
        depth++;
      else if (length == 0 && strchr (">)]}", *p) != NULL && depth > 0)
        depth--;
      p += MAX (length, 1);
    }
  return NULL;
}

GPtrArray *
pfo_symbol_split_scopes (const char *name)
{
  GPtrArray *scopes = g_ptr_array_new_with_free_func (g_free);

  for (const char *end; (end = pfo_symbol_find_outside_brackets (name, "::")) != NULL; name = end + strlen ("::"))
    g_ptr_array_add (scopes, g_strndup (name, end - name));
  g_ptr_array_add (scopes, g_strdup (name));
  return scopes;
}

guint
pfo_symbol_find_function_scope (const GPtrArray *scopes)
{
  guint function = 0;

  for (guint i = 0; i < scopes->len; i++)
    {
      const char *scope = g_ptr_array_index (scopes, i);

      if (scope[0] == '{' && i > 0)
        break;
      if (scope[0] != '<')
        function = i;
      /* Only a function has parameters; what follows is local to it. */
      if (scope[0] != '(' && pfo_symbol_find_outside_brackets (scope, "(") != NULL)
        break;
    }
  return function;
}

gboolean
pfo_symbol_has_clone_suffix (const char *name)
{
  g_autoptr (GString) text = g_string_new (name);

  return find_clone_suffixes (text) < text->len;
}
