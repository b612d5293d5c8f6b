#include "symbols/pfo-demangle.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <string.h>

#define MAX_DEMANGLED_BYTES 65536
#define LOWER_WORD "abcdefghijklmnopqrstuvwxyz0123456789_"

typedef int (*Demangler) (const char *mangled, int options, demangle_callbackref callback, void *opaque);

typedef struct
{
  GString *text;
  jmp_buf too_long;
} Sink;

/* Back-references let a short name expand exponentially, and libiberty has no way to be told to stop. Its callback
 * forms keep their state on the stack, so jumping out of them is safe. */
static void
append_piece (const char *piece, size_t length, void *data)
{
  Sink *sink = data;

  if (sink->text->len + length > MAX_DEMANGLED_BYTES)
    longjmp (sink->too_long, 1);
  g_string_append_len (sink->text, piece, (gssize) length);
}

static gboolean
run_demangler (Demangler demangle, const char *symbol, GString *text)
{
  Sink sink = { .text = g_string_truncate (text, 0) };

  if (setjmp (sink.too_long) != 0)
    return FALSE;
  return demangle (symbol, DMGL_PARAMS | DMGL_ANSI, append_piece, &sink) != 0;
}

char *
pfo_demangle_native (const char *symbol)
{
  /* Mach-O puts one more underscore in front. */
  if (g_str_has_prefix (symbol, "__Z"))
    symbol++;
  if (symbol[0] != '_' || (symbol[1] != 'Z' && symbol[1] != 'R'))
    return NULL;

  g_autoptr (GString) text = g_string_new (NULL);

  /* Rust's older mangling is also valid C++, so it is tried first. */
  if (!run_demangler (rust_demangle_callback, symbol, text)
      && !run_demangler (cplus_demangle_v3_callback, symbol, text))
    return NULL;
  return text->len > 0 ? g_utf8_make_valid (text->str, (gssize) text->len) : NULL;
}

/* The vector function ABI: _ZGV, an instruction set, M or N for masked or not, the lanes, the parameters, the name. */
char *
pfo_demangle_vector (const char *symbol)
{
  static const char codes[] = "bcdens";
  static const char *const sets[] = { "SSE", "AVX", "AVX2", "AVX-512", "Neon", "SVE" };

  if (!g_str_has_prefix (symbol, "_ZGV") || strspn (symbol + 4, codes) != 1 || strspn (symbol + 5, "MN") != 1)
    return NULL;

  const char *lanes = symbol + 6, *name = strchr (lanes, '_');
  int n_digits = (int) strspn (lanes, "0123456789");

  if ((n_digits == 0 && *lanes != 'x') || name == NULL || name[1] == '\0')
    return NULL;

  g_autofree char *decoded = pfo_demangle_native (name + 1);

  return g_strdup_printf ("%s [%s%s%.*s%s]", decoded != NULL ? decoded : name + 1,
                          sets[strchr (codes, symbol[4]) - codes], n_digits > 0 ? " ×" : "", n_digits, lanes,
                          symbol[5] == 'M' ? ", masked" : "");
}

static char
z_escape (char prefix, char code)
{
  const char *codes = prefix == 'z' ? "zabcdeghilmnpqrstuv" : "ZLRMNC";
  const char *characters = prefix == 'z' ? "z&|^$=>#.<-!+'\\/*_%" : "Z()[]:";
  const char *found = code != '\0' ? strchr (codes, code) : NULL;

  return found != NULL ? characters[found - codes] : '\0';
}

static gboolean
append_z_decoded (GString *text, const char *word)
{
  for (const char *p = word; *p != '\0'; p++)
    {
      char character = *p;

      if (*p == 'z' || *p == 'Z')
        {
          character = z_escape (p[0], p[1]);
          p++;
        }
      if (character == '\0')
        return FALSE;
      g_string_append_c (text, character);
    }
  return TRUE;
}

/* The package, where there is one, the module and the name, still encoded. */
static GStrv
split_ghc (const char *symbol)
{
  static const char *const suffixes[] = { "_con_info", "_con_entry", "_info", "_entry" };
  gsize length = 0;

  for (guint i = 0; i < G_N_ELEMENTS (suffixes) && length == 0; i++)
    if (g_str_has_suffix (symbol, suffixes[i]))
      length = strlen (symbol) - strlen (suffixes[i]);
  if (length == 0)
    return NULL;

  g_autofree char *stem = g_strndup (symbol, length);
  g_auto (GStrv) parts = g_strsplit (stem, "_", 4);
  guint n_parts = g_strv_length (parts);

  if (n_parts != 2 && n_parts != 3)
    return NULL;

  const char *module = parts[n_parts - 2];
  const char *name = parts[n_parts - 1];
  const char *dot = strstr (module, "zi");

  /* C has names like Curl_get_info too, so ask for something that only GHC writes. */
  gboolean is_haskell = g_str_equal (module, "Main") || (dot != NULL && g_ascii_isupper (dot[2]))
                        || g_str_has_prefix (name, "zd") || strstr (name, "zu") != NULL;

  return is_haskell && g_ascii_isupper (module[0]) && name[0] != '\0' ? g_steal_pointer (&parts) : NULL;
}

static char *
dup_z_decoded (const char *word)
{
  g_autoptr (GString) text = g_string_new (NULL);

  return append_z_decoded (text, word) ? g_string_free (g_steal_pointer (&text), FALSE) : NULL;
}

char *
pfo_demangle_ghc (const char *symbol)
{
  g_auto (GStrv) parts = split_ghc (symbol);
  g_autofree char *qualified = parts != NULL ? g_strjoinv ("zi", parts + g_strv_length (parts) - 2) : NULL;

  return qualified != NULL ? dup_z_decoded (qualified) : NULL;
}

char *
pfo_demangle_ghc_module (const char *symbol, char **package)
{
  g_auto (GStrv) parts = split_ghc (symbol);
  gboolean has_package = parts != NULL && parts[2] != NULL;

  *package = has_package ? dup_z_decoded (parts[0]) : NULL;
  return parts != NULL ? dup_z_decoded (parts[has_package]) : NULL;
}

static char *
join_scope (const char *module, gsize module_length, const char *procedure, gsize procedure_length)
{
  if (module_length == 0 || procedure_length == 0 || strspn (module, LOWER_WORD) < module_length
      || strspn (procedure, LOWER_WORD) < procedure_length)
    return NULL;
  return g_strdup_printf ("%.*s::%.*s", (int) module_length, module, (int) procedure_length, procedure);
}

/* _QMheatFouterPinner: capitals tag a module, a submodule, a host and the procedure; the names are lower case. */
static char *
demangle_flang (const char *symbol)
{
  g_autoptr (GString) text = g_string_new (NULL);
  const char *p = symbol + strlen ("_Q");
  char tag = '\0';

  while (*p != '\0')
    {
      gsize length = strspn (p + 1, LOWER_WORD);

      tag = *p;
      if (strchr ("MSFP", tag) == NULL)
        return NULL;
      if (text->len > 0)
        g_string_append (text, "::");
      g_string_append_len (text, p + 1, (gssize) length);
      p += 1 + length;
    }
  return tag == 'P' && text->len > 0 ? g_string_free (g_steal_pointer (&text), FALSE) : NULL;
}

char *
pfo_demangle_fortran (const char *symbol)
{
  const char *end = symbol + strlen (symbol);
  const char *mark;

  if (g_str_has_prefix (symbol, "_Q"))
    return demangle_flang (symbol);
  if (g_str_has_prefix (symbol, "__") && (mark = strstr (symbol + 2, "_MOD_")) != NULL)
    return join_scope (symbol + 2, mark - symbol - 2, mark + 5, end - mark - 5);
  if (end == symbol || end[-1] != '_')
    return NULL;
  if ((mark = strstr (symbol, "_mp_")) != NULL && mark + 4 < end)
    return join_scope (symbol, mark - symbol, mark + 4, end - mark - 5);
  if ((mark = strchr (symbol, '$')) != NULL)
    return join_scope (mark + 1, end - mark - 2, symbol, mark - symbol);
  return NULL;
}

char *
pfo_demangle_rust_escapes (const char *symbol)
{
  static const char *const escapes[][2] = {
    { "_$LT$", "<" }, { "$LT$", "<" },  { "$GT$", ">" },   { "$LP$", "(" },  { "$RP$", ")" },  { "$RF$", "&" },
    { "$BP$", "*" },  { "$C$", "," },   { "$u20$", " " },  { "$u27$", "'" }, { "$u2b$", "+" }, { "$u3b$", ";" },
    { "$u5b$", "[" }, { "$u5d$", "]" }, { "_$u7b$", "{" }, { "$u7b$", "{" }, { "$u7d$", "}" }, { "..", "::" },
  };

  if (strstr (symbol, "$LT$") == NULL && strstr (symbol, "$u7b$") == NULL)
    return NULL;

  GString *text = g_string_new (symbol);

  for (guint i = 0; i < G_N_ELEMENTS (escapes); i++)
    g_string_replace (text, escapes[i][0], escapes[i][1], 0);
  return g_string_free (text, FALSE);
}

gsize
pfo_length_without_rust_hash (const char *name, gsize length)
{
  const gsize hash_length = strlen ("::h0123456789abcdef");

  if (length <= hash_length || memcmp (name + length - hash_length, "::h", 3) != 0
      || strspn (name + length - 16, "0123456789abcdef") < 16)
    return length;
  return length - hash_length;
}
