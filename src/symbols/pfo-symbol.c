#include "symbols/pfo-symbol.h"

#include "symbols/pfo-demangle.h"
#include "symbols/pfo-symbol-parts.h"

#include <string.h>

char *
pfo_symbol_decode (const char *symbol)
{
  if (!pfo_symbol_may_have_parts (symbol))
    return NULL;

  g_auto (PfoSymbolParts) parts;

  pfo_symbol_parts_init (&parts, symbol);
  if (!parts.is_decoded && !parts.is_region)
    return NULL;

  GString *name = g_string_new (parts.name);

  if (parts.is_region)
    g_string_append_printf (name, "%s[OpenMP %c%u]", name->len > 0 ? " " : "", parts.line > 0 ? 'L' : '#',
                            parts.ordinal);
  if (parts.clones[0] != '\0')
    g_string_append_printf (name, " [clone %s]", parts.clones);
  g_string_append (name, parts.linker);
  return g_string_free (name, FALSE);
}

static gboolean
is_hex (const char *text, gsize min_digits)
{
  gsize digits = 0;

  while (g_ascii_isxdigit (text[digits]))
    digits++;
  return digits >= min_digits && text[digits] == '\0';
}

gboolean
pfo_symbol_is_address (const char *symbol)
{
  if (symbol[0] == '0' && symbol[1] == 'x')
    return is_hex (symbol + 2, 1);
  /* Without 0x, `deadbeef` may be a function; a leading digit or a kernel address cannot. */
  if (is_hex (symbol, 8))
    return g_ascii_isdigit (symbol[0]) || strlen (symbol) == 16;

  const char *plus = strrchr (symbol, '+');

  return plus != NULL && g_str_has_prefix (plus, "+0x") && is_hex (plus + 3, 1);
}

gboolean
pfo_symbol_is_unresolved (const char *symbol)
{
  static const char *const placeholders[] = { "",   "[unknown]", "<unknown>",        "(unknown)",
                                              "??", "???",       "unknown_function", "unknown_kernel_region",
                                              NULL };

  return pfo_symbol_is_address (symbol) || g_strv_contains (placeholders, symbol);
}

static gboolean
fits (const GString *text, guint max_chars)
{
  return text->len <= max_chars || g_utf8_strlen (text->str, (gssize) text->len) <= max_chars;
}

/* Empties the angle brackets that open at `level` (1 is outermost). */
static void
elide_arguments (GString *text, int level)
{
  g_autoptr (GString) result = g_string_sized_new (text->len);
  int depth = 0;
  /* Rust's `<T as Trait>::f` is a scope, not an argument list. */
  int scope = text->str[0] == '<';

  for (const char *p = text->str; *p != '\0'; p++)
    {
      gsize length = MAX (pfo_symbol_operator_length (text->str, p), g_str_has_prefix (p, "->") ? 2 : 1);

      if (length == 1 && *p == '>' && depth > 0)
        depth--;
      if (depth < level + scope)
        g_string_append_len (result, p, (gssize) length);
      if (length == 1 && *p == '<' && ++depth == level + scope)
        g_string_append (result, "…");
      if (depth == 0)
        scope = 0;
      p += length - 1;
    }
  if (depth == 0)
    g_string_assign (text, result->str);
}

/* Drops scopes from the left while the name is too long, but keeps the last: the class says more than `push`. */
static void
elide_scopes (GString *text, guint max_chars)
{
  g_autoptr (GArray) separators = g_array_new (FALSE, FALSE, sizeof (gsize));
  int depth = 0;

  for (gsize i = 0; i < text->len; i++)
    {
      if (strchr ("<({[", text->str[i]) != NULL)
        depth++;
      else if (strchr (">)}]", text->str[i]) != NULL)
        depth--;
      else if (depth == 0 && text->str[i] == ':' && text->str[i + 1] == ':')
        g_array_append_val (separators, i);
    }
  if (separators->len < 2)
    return;

  guint first = 0;

  while (first + 2 < separators->len && text->len - g_array_index (separators, gsize, first) + 1 > max_chars)
    first++;
  g_string_prepend (g_string_erase (text, 0, (gssize) g_array_index (separators, gsize, first)), "…");
}

static char *
elide_middle (const GString *text, guint max_chars)
{
  if (max_chars == 0)
    return g_strdup ("");

  glong length = g_utf8_strlen (text->str, -1);
  glong tail = (max_chars - 1) / 2;
  g_autofree char *head = g_utf8_substring (text->str, 0, max_chars - 1 - tail);

  return g_strconcat (head, "…", g_utf8_offset_to_pointer (text->str, length - tail), NULL);
}

/* Reports cut long names off with "...". Closing the list that is open there lets such a name shorten as others do. */
static void
close_cut_list (GString *text)
{
  gsize open = 0;
  guint depth = 0;

  if (!g_str_has_suffix (text->str, "..."))
    return;
  for (gsize i = 0; i < text->len; i++)
    {
      gsize length = pfo_symbol_operator_length (text->str, text->str + i);

      if (length > 0)
        i += length - 1;
      else if (strchr ("<(", text->str[i]) != NULL && depth++ == 0)
        open = i;
      else if (strchr (">)", text->str[i]) != NULL && depth > 0)
        depth--;
    }
  if (depth == 0 || open == 0)
    return;

  gboolean in_arguments = text->str[open] == '<';

  g_string_append (g_string_truncate (text, open), in_arguments ? "<…>" : "(…)");
  if (in_arguments)
    g_string_erase (text, 0, pfo_symbol_skip_return_type (text->str, text->str + text->len) - text->str);
}

static void
elide_signature (GString *text)
{
  const char *note = strstr (text->str, " [OpenMP");
  g_autofree char *region = note != NULL ? g_strndup (note, strcspn (note, "]") + 1) : g_strdup ("");

  if (note != NULL || (note = strstr (text->str, " [clone ")) != NULL)
    g_string_truncate (text, note - text->str);

  const char *parameters = pfo_symbol_find_parameters (text->str);
  gssize start = pfo_symbol_skip_return_type (text->str, parameters) - text->str;

  if (parameters != NULL && parameters[1] != ')')
    g_string_append (g_string_truncate (text, parameters - text->str), "(…)");
  g_string_append (g_string_erase (text, 0, start), region);
}

char *
pfo_symbol_shorten (const char *name, guint max_chars)
{
  g_autoptr (GString) text = g_string_new (name);

  if (!fits (text, max_chars))
    g_string_truncate (text, pfo_length_without_rust_hash (text->str, text->len));
  if (!fits (text, max_chars))
    close_cut_list (text);
  if (!fits (text, max_chars))
    elide_signature (text);
  for (int level = 2; level > 0 && !fits (text, max_chars); level--)
    elide_arguments (text, level);
  if (!fits (text, max_chars))
    elide_scopes (text, max_chars);
  return fits (text, max_chars) ? g_string_free (g_steal_pointer (&text), FALSE) : elide_middle (text, max_chars);
}
