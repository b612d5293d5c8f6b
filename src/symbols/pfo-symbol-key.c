#include "symbols/pfo-symbol-key.h"

#include "symbols/pfo-symbol-parts.h"
#include "symbols/pfo-symbol.h"

#include <glib/gi18n.h>
#include <string.h>

/* Takes out what demanglers and library versions spell differently. */
static void
normalize_spelling (GString *text)
{
  g_string_replace (text, "[abi:cxx11]", "", 0);
  /* Twice, since the matches in `> > >` overlap. */
  g_string_replace (text, "> >", ">>", 0);
  g_string_replace (text, "> >", ">>", 0);
}

/* The JVM numbers a lambda's class anew in each run: `$$Lambda$14/0x0000000800c01208`, or `$$Lambda/0x…` since 21. */
static void
normalize_java_lambda (GString *text, PfoSymbolKey *key)
{
  const char *lambda = strstr (text->str, "$$Lambda");

  if (lambda == NULL)
    return;

  const char *start = lambda + strlen ("$$Lambda"), *end = start;

  while (*end != '\0' && strchr ("$/._+", *end) != NULL && g_ascii_isdigit (end[1]))
    end += 1 + strspn (end + 1, "0123456789abcdefx");
  g_string_erase (text, start - text->str, end - start);
  key->reasons |= end > start ? PFO_MATCH_LAMBDA : 0;
}

static void
normalize_aliases (GString *text, PfoSymbolKey *key, const char *symbol)
{
  static const char *const fortran_mains[] = { "MAIN", "MAIN_", "MAIN__", "_QQmain", NULL };

  if (g_str_has_prefix (text->str, "__GI_") && text->len > strlen ("__GI_"))
    {
      g_string_erase (text, 0, strlen ("__GI_"));
      key->reasons |= PFO_MATCH_SYMBOL_VERSION;
    }
  else if (g_strv_contains (fortran_mains, text->str))
    {
      g_string_assign (text, "MAIN");
      key->reasons |= PFO_MATCH_FORTRAN;
    }
  else if (key->kind == PFO_SYMBOL_FUNCTION && g_str_has_prefix (symbol, "_QP")
           && (key->reasons & PFO_MATCH_FORTRAN) != 0)
    {
      /* Every other Fortran compiler's name for an external procedure. */
      g_string_append_c (text, '_');
    }
}

void
pfo_symbol_key_init (PfoSymbolKey *key, const char *symbol)
{
  *key = (PfoSymbolKey){ .kind = PFO_SYMBOL_FUNCTION, .base = symbol };
  if (pfo_symbol_is_address (symbol))
    {
      key->kind = PFO_SYMBOL_ADDRESS;
      return;
    }
  if (!pfo_symbol_may_have_parts (symbol)
      && (strpbrk (symbol, "([>") == NULL || strlen (symbol) >= PFO_SYMBOL_MAX_PARSED))
    return;

  g_auto (PfoSymbolParts) parts;

  pfo_symbol_parts_init (&parts, symbol);
  key->kind = parts.is_region ? PFO_SYMBOL_REGION : PFO_SYMBOL_FUNCTION;
  key->line = parts.line;
  key->ordinal = parts.ordinal;
  key->reasons = parts.reasons;

  g_autoptr (GString) name = g_string_new (parts.name);

  normalize_spelling (name);
  normalize_java_lambda (name, key);
  normalize_aliases (name, key, symbol);

  const char *parameters = pfo_symbol_find_parameters (name->str);
  const char *start = pfo_symbol_skip_return_type (name->str, parameters);
  GString *storage = g_string_new_len (start, parameters != NULL ? parameters - start : -1);

  /* A stub is not the function that it leads to. */
  if (g_str_equal (parts.linker, "@plt"))
    g_string_append (storage, parts.linker);
  else if (parts.linker[0] != '\0')
    key->reasons |= PFO_MATCH_SYMBOL_VERSION;

  gsize base_length = storage->len;

  if (parameters != NULL)
    g_string_append (g_string_append_c (storage, '\0'), parameters);
  key->base = key->storage = g_string_free (storage, FALSE);
  key->parameters = parameters != NULL ? key->storage + base_length + 1 : NULL;
}

void
pfo_symbol_key_clear (PfoSymbolKey *key)
{
  g_clear_pointer (&key->storage, g_free);
}

char *
pfo_symbol_key_to_name (const PfoSymbolKey *key)
{
  const char *region = key->base[0] != '\0' ? " [OpenMP]" : "[OpenMP]";

  return g_strconcat (key->base, key->parameters != NULL ? key->parameters : "",
                      key->kind == PFO_SYMBOL_REGION ? region : "", NULL);
}

char *
pfo_symbol_key_dup_identifier (const PfoSymbolKey *key)
{
  GString *identifier = g_string_new (NULL);
  guint depth = 0;

  for (const char *at = key->base; *at != '\0'; at++)
    {
      gsize length = pfo_symbol_operator_length (key->base, at);

      if (length > 0)
        {
          g_string_append_len (identifier, at, depth == 0 ? (gssize) length : 0);
          at += length - 1;
        }
      else if (strchr ("<({[", *at) != NULL)
        depth++;
      else if (strchr (">)}]", *at) != NULL)
        depth -= depth > 0;
      else if (depth == 0 && *at == ':')
        g_string_truncate (identifier, 0);
      else if (depth == 0)
        g_string_append_c (identifier, *at);
    }
  return g_strchomp (g_string_free (identifier, FALSE));
}

char *
pfo_symbol_key_dup_arguments (const PfoSymbolKey *key)
{
  static GRegex *spelling;
  const char *start = key->base + strlen (key->base);
  guint depth = 0;

  if (!g_str_has_suffix (key->base, ">"))
    return NULL;
  do
    {
      start--;
      depth += (*start == '>') - (*start == '<');
    }
  while (depth > 0 && start > key->base);
  if (depth > 0 || !g_utf8_validate (start, -1, NULL))
    return NULL;
  if (g_once_init_enter (&spelling))
    g_once_init_leave (&spelling,
                       g_regex_new ("(\\w+|\\(anonymous namespace\\)|<unnamed>|\\{anonymous\\})::|(?<=\\d)[ul]+\\b| ",
                                    G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL));
  return g_regex_replace_literal (spelling, start, -1, 0, "", G_REGEX_MATCH_DEFAULT, NULL);
}

char *
pfo_match_reason_describe (PfoMatchReason reasons)
{
  static const struct
  {
    PfoMatchReason reason;
    const char *words;
  } descriptions[] = {
    { PFO_MATCH_BY_HAND, N_ ("joined by hand") },
    { PFO_MATCH_SAME_NAME, N_ ("same name with another signature") },
    { PFO_MATCH_SIMILAR_TEXT, N_ ("similar source text") },
    { PFO_MATCH_SAME_CODE, N_ ("same instructions") },
    { PFO_MATCH_SAME_CALLS, N_ ("same callers and callees") },
    { PFO_MATCH_RELATED_NAME, N_ ("related name in the same file") },
    { PFO_MATCH_OPENMP, N_ ("same OpenMP region") },
    { PFO_MATCH_SOURCE, N_ ("same source position") },
    { PFO_MATCH_CLONE, N_ ("compiler clone") },
    { PFO_MATCH_MANGLED, N_ ("same name once demangled") },
    { PFO_MATCH_HASH, N_ ("Rust hash ignored") },
    { PFO_MATCH_LAMBDA, N_ ("number of a Java lambda ignored") },
    { PFO_MATCH_FORTRAN, N_ ("same Fortran procedure") },
    { PFO_MATCH_SYMBOL_VERSION, N_ ("symbol version or alias") },
    { PFO_MATCH_PARAMETERS, N_ ("only overload of that name") },
    { PFO_MATCH_MODULE_VERSION, N_ ("library version") },
    { PFO_MATCH_RENAMED_PROGRAM, N_ ("renamed program") },
  };
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (descriptions); i++)
    if ((reasons & descriptions[i].reason) != 0)
      g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", _ (descriptions[i].words));
  if (text->len == 0)
    g_string_append (text, _ ("same name"));
  return g_string_free (text, FALSE);
}
