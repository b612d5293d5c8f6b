/* Shortens a name by meaning: each step gives up a little more, until the name fits. */
#include "symbols/pfo-symbol.h"

#include "symbols/pfo-demangle.h"
#include "symbols/pfo-symbol-parts.h"

#include <string.h>

/* Two stumps of a word say less than its start. */
#define MIN_CHARS_WITH_TAIL 16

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

/* `Heap<net::queue::Packet>` gives `Heap<Packet>`, which still tells two instances apart. */
static void
unqualify_arguments (GString *text)
{
  int scope = text->str[0] == '<', depth = 0;
  gsize kept = 0, word = 0;

  for (gsize i = 0; i < text->len; i++)
    {
      gsize length = MAX (pfo_symbol_operator_length (text->str, text->str + i), 1);
      char c = text->str[i];

      if (depth > scope && c == ':' && text->str[i + 1] == ':' && word < kept)
        {
          kept = word;
          i++;
          continue;
        }
      depth += (c == '<') - (c == '>' && depth > 0);
      scope = depth > 0 ? scope : 0;
      memmove (text->str + kept, text->str + i, length);
      kept += length;
      i += length - 1;
      if (!g_ascii_isalnum (c) && c != '_')
        word = kept;
    }
  g_string_truncate (text, kept);
}

/* Rust's `<Tree as Drop>::drop` gives `Tree::drop`. */
static void
unwrap_type (GString *text)
{
  g_autoptr (GPtrArray) scopes = pfo_symbol_split_scopes (text->str);
  const char *first = g_ptr_array_index (scopes, 0);

  if (scopes->len < 2 || first[0] != '<' || !g_str_has_suffix (first, ">"))
    return;

  const char *as = pfo_symbol_find_outside_brackets (first + 1, " as ");
  gsize length = strlen (first), end = as != NULL ? (gsize) (as - first) : length - 1;

  g_string_erase (g_string_erase (text, (gssize) end, (gssize) (length - end)), 0, 1);
}

/* Drops scopes from the left until the name fits, but keeps the function and `n_kept` scopes before it. Leaves the name
 * as it is where that is not enough. */
static void
elide_scopes (GString *text, guint n_kept, guint max_chars)
{
  g_autoptr (GPtrArray) scopes = pfo_symbol_split_scopes (text->str);
  guint function = pfo_symbol_find_function_scope (scopes);
  const char *rest = text->str;

  for (guint i = 0; i + n_kept < function; i++)
    {
      const char *mark = i + 1 < function ? "…::" : "";

      rest += strlen (g_ptr_array_index (scopes, i)) + strlen ("::");
      if (i + 1 == function || g_utf8_strlen (rest, -1) + g_utf8_strlen (mark, -1) <= max_chars)
        {
          g_string_prepend (g_string_erase (text, 0, rest - text->str), mark);
          return;
        }
    }
}

static void
unpad_address (GString *text)
{
  if (g_str_has_prefix (text->str, "0x") && pfo_symbol_is_address (text->str))
    g_string_erase (text, 2, (gssize) MIN (strspn (text->str + 2, "0"), text->len - 3));
}

static void
drop_empty_lists (GString *text)
{
  g_string_replace (text, "::<…>", "", 0);
  g_string_replace (text, "<…>", "", 0);
  g_string_replace (text, "(…)", "", 0);
}

/* `java/util/zip/Deflater.deflate` and its kin in Go and Haskell. One dot alone may be that of a file's name. */
static void
elide_packages (GString *text, guint max_chars)
{
  const char *first = strpbrk (text->str, "./");

  if (first == NULL || strpbrk (first + 1, "./") == NULL || strchr (text->str, ' ') != NULL
      || strstr (text->str, ".so") != NULL || pfo_symbol_has_clone_suffix (text->str))
    return;

  const char *rest = text->str;

  for (const char *mark = first; mark != NULL && g_utf8_strlen (rest, -1) >= max_chars; mark = strpbrk (mark + 1, "./"))
    if (g_ascii_isalpha (mark[1]) && !g_str_has_prefix (mark + 1, "func"))
      rest = mark + 1;
  if (rest > text->str && g_string_erase (text, 0, rest - text->str)->len < max_chars)
    g_string_prepend (text, "…");
}

static char *
elide_middle (const GString *text, guint max_chars)
{
  if (max_chars == 0)
    return g_strdup ("");

  glong length = g_utf8_strlen (text->str, -1);
  glong tail = max_chars >= MIN_CHARS_WITH_TAIL ? (max_chars - 1) / 2 : 0;
  const char *number = strrchr (text->str, '#');

  /* Only their numbers tell the closures of a function apart. */
  if (tail == 0 && number != NULL && g_str_has_suffix (number, "}") && 2 * g_utf8_strlen (number, -1) < max_chars)
    tail = g_utf8_strlen (number, -1);

  /* Neighbouring addresses differ at their ends. */
  if (max_chars > 1 && pfo_symbol_is_address (text->str) && g_str_has_prefix (text->str, "0x"))
    tail = max_chars - 1;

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
    unpad_address (text);
  if (!fits (text, max_chars))
    g_string_truncate (text, pfo_length_without_rust_hash (text->str, text->len));
  if (!fits (text, max_chars))
    close_cut_list (text);
  if (!fits (text, max_chars))
    elide_signature (text);
  if (!fits (text, max_chars))
    unqualify_arguments (text);
  if (!fits (text, max_chars))
    elide_arguments (text, 2);
  if (!fits (text, max_chars))
    unwrap_type (text);
  if (!fits (text, max_chars))
    elide_scopes (text, 1, max_chars);
  if (!fits (text, max_chars))
    elide_arguments (text, 1);
  if (!fits (text, max_chars))
    elide_scopes (text, 1, max_chars);
  if (!fits (text, max_chars))
    drop_empty_lists (text);
  if (!fits (text, max_chars))
    elide_scopes (text, 0, max_chars);
  if (!fits (text, max_chars))
    elide_packages (text, max_chars);
  return fits (text, max_chars) ? g_string_free (g_steal_pointer (&text), FALSE) : elide_middle (text, max_chars);
}
