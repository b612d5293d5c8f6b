#include "symbols/pfo-symbol.h"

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
