#include "symbols/pfo-namespace.h"

#include "symbols/pfo-demangle.h"
#include "symbols/pfo-module-name.h"
#include "symbols/pfo-symbol-parts.h"
#include "symbols/pfo-symbol.h"

#include <string.h>

#define MAX_DEPTH 16
#define DIGITS "0123456789"
#define ANONYMOUS "(anonymous namespace)"

/* Adds the namespace that lies in the last one. */
static void
descend (GPtrArray *paths, const char *separator, const char *name, gsize length)
{
  const char *outer = paths->len > 0 ? g_ptr_array_index (paths, paths->len - 1) : NULL;

  if (length > 0 && paths->len < MAX_DEPTH)
    g_ptr_array_add (paths, g_strdup_printf ("%s%s%.*s", outer != NULL ? outer : "", outer != NULL ? separator : "",
                                             (int) length, name));
}

static void
descend_all (GPtrArray *paths, const char *separator, const char *path, const char *delimiters)
{
  for (gsize length; *path != '\0'; path += length + (path[length] != '\0'))
    descend (paths, separator, path, length = strcspn (path, delimiters));
}

/* C++, Rust and Fortran */

/* The path of the type in Rust's `Type as Trait` or `Trait for Type`; the trait's where the type has none, being a
 * primitive, a slice or a parameter. */
static char *
dup_owner (const char *implementation)
{
  static const char *const qualifiers[] = { "&", "*const ", "*mut ", "mut ", "dyn ", NULL };
  const char *as = pfo_symbol_find_outside_brackets (implementation, " as ");
  const char *for_type = pfo_symbol_find_outside_brackets (implementation, " for ");
  const char *type = for_type != NULL ? for_type + strlen (" for ") : implementation;
  const char *trait = for_type != NULL ? implementation : as != NULL ? as + strlen (" as ") : "";

  for (guint i = 0; qualifiers[i] != NULL; i++)
    while (g_str_has_prefix (type, qualifiers[i]))
      type += strlen (qualifiers[i]);

  g_autofree char *path = g_strndup (type, strcspn (type, "<>([{ "));

  return strstr (path, "::") != NULL ? g_steal_pointer (&path) : g_strndup (trait, strcspn (trait, "<>"));
}

static void
add_scopes (GPtrArray *paths, const char *name)
{
  /* The standard libraries version their names in namespaces that nobody writes. */
  static const char *const inline_scopes[] = { "__cxx11", "__1", "__ndk1", "_V2", NULL };
  g_autoptr (GPtrArray) scopes = pfo_symbol_split_scopes (name);
  guint function = pfo_symbol_find_function_scope (scopes);

  for (guint i = 0; i < function; i++)
    {
      const char *scope = g_ptr_array_index (scopes, i);
      gboolean is_impl = g_str_has_prefix (scope, "<impl ");
      g_autofree char *owner = is_impl || (i == 0 && scope[0] == '<') ? dup_owner (scope + (is_impl ? 6 : 1)) : NULL;

      if (owner != NULL && owner[0] != '\0')
        {
          g_ptr_array_set_size (paths, 0);
          descend_all (paths, "::", owner, ":");
        }
      else if (!g_strv_contains (inline_scopes, scope) && (paths->len == 0 || !g_str_equal (scope, ANONYMOUS)))
        descend (paths, "::", scope, strcspn (scope, "<["));
    }
}

/* A report that cuts a name short leaves no parameters to tell that it starts with a type. */
static const char *
skip_return_type (const char *name)
{
  const char *parameters = name, *space;

  while ((parameters = pfo_symbol_find_outside_brackets (parameters, "(")) != NULL
         && g_str_has_prefix (parameters, ANONYMOUS))
    parameters += strlen (ANONYMOUS);
  while ((space = pfo_symbol_find_outside_brackets (name, " ")) != NULL && (parameters == NULL || space < parameters)
         && space[1] != '[' && (space[1] != '(' || g_str_has_prefix (space + 1, ANONYMOUS)))
    name = space + 1;
  return name;
}

/* Haskell */

static gboolean
add_haskell (GPtrArray *paths, const char *symbol)
{
  g_autofree char *package = NULL;
  g_autofree char *module = pfo_demangle_ghc_module (symbol, &package);

  if (module == NULL && g_str_has_prefix (symbol, "stg_"))
    g_ptr_array_add (paths, g_strdup ("rts"));
  if (module == NULL)
    return paths->len > 0;
  if (package != NULL)
    {
      const char *version = package;

      while ((version = strchr (version + 1, '-')) != NULL && !g_ascii_isdigit (version[1]))
        continue;
      descend (paths, "", package, version != NULL ? (gsize) (version - package) : strlen (package));
    }
  descend (paths, ":", module, strlen (module));
  return TRUE;
}

/* Python */

/* Profilers write `f (a/b.py:12)`, `py::f:/a/b.py` or `a/b.py:f:12`. */
static char *
dup_python_file (const char *text)
{
  const char *frozen = strstr (text, "<frozen "), *end = text;

  if (frozen != NULL)
    return g_strndup (frozen + strlen ("<frozen "), strcspn (frozen + strlen ("<frozen "), ">"));
  while ((end = strstr (end, ".py")) != NULL && strchr (":)", end[3]) == NULL)
    end++;
  if (end == NULL)
    return NULL;

  const char *start = end;

  while (start > text && strchr ("(: ", start[-1]) == NULL)
    start--;
  return g_strdelimit (g_strndup (start, end - start), "\\", '/');
}

/* What follows a folder of installed packages is a module's path. Of any other absolute path, only the file's own name
 * is sure to be. */
static gboolean
add_python (GPtrArray *paths, const char *text)
{
  g_autofree char *file = text != NULL ? dup_python_file (text) : NULL;

  if (file == NULL)
    return FALSE;
  if (g_str_has_suffix (file, "/__init__"))
    *strrchr (file, '/') = '\0';

  const char *root = g_strrstr (file, "-packages/");

  if (root == NULL && (root = g_strrstr (file, "/lib/python")) != NULL)
    root += strlen ("/lib/");
  root = root != NULL ? strchr (root, '/') : file[0] == '/' ? strrchr (file, '/') : file;
  descend_all (paths, ".", root != NULL ? root : "", "/.");
  return TRUE;
}

/* Java and Go */

/* `Ljava/util/Map;::get`, `java/util/Map:.get` and `java/util/Map.get`, where a capital tells the class from a package
 * of Go. */
static gboolean
add_jvm (GPtrArray *paths, const char *name)
{
  g_autofree char *type = g_strndup (name, strcspn (name, ";:.($"));
  const char *slash = strrchr (type, '/');
  gboolean is_descriptor = name[0] == 'L' && slash != NULL && g_ascii_islower (name[1]);

  if (slash == NULL || name[0] == '/' || !g_ascii_isupper (slash[1]) || name[strlen (type)] == '\0')
    return FALSE;
  descend_all (paths, ".", type + is_descriptor, "/");
  return TRUE;
}

static gboolean
is_go_closure (const char *word)
{
  static const char *const starts[] = { "func", "gowrap", "deferwrap", "" };

  for (guint i = 0; i < G_N_ELEMENTS (starts); i++)
    if (g_str_has_prefix (word, starts[i]) && strspn (word + strlen (starts[i]), DIGITS) > 0)
      return TRUE;
  return word[0] == '\0';
}

/* A host and an owner say nothing by themselves, so `github.com/ann/tool` is one step. Returns the rest of the name. */
static const char *
add_go_folders (GPtrArray *paths, const char *name)
{
  const char *last = name;
  guint n_joined = name[strcspn (name, "./")] == '.' ? 2 : 0;

  for (const char *p = name; *p != '\0' && strchr ("([", *p) == NULL; p++)
    last = *p == '/' ? p : last;
  if (last == name)
    return name;

  const char *end = last + strcspn (last, "."), *start = name;

  for (const char *p = name; p <= end; p++)
    if (p == end || (*p == '/' && n_joined == 0))
      {
        descend (paths, "/", start, p - start);
        start = p + 1;
      }
    else if (*p == '/')
      n_joined--;
  return end;
}

/* `net/http.(*conn).serve.func1`, `runtime.mallocgc` and `java.util.HashMap$Node.get(Object)`. */
static void
add_dotted (GPtrArray *paths, const char *name)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new_with_free_func (g_free);
  const char *rest = add_go_folders (paths, name);

  for (const char *dot; (dot = pfo_symbol_find_outside_brackets (rest, ".")) != NULL; rest = dot + 1)
    g_ptr_array_add (words, g_strndup (rest, dot - rest));
  g_ptr_array_add (words, g_strdup (rest));
  while (words->len > 1 && is_go_closure (g_ptr_array_index (words, words->len - 1)))
    g_ptr_array_set_size (words, (int) words->len - 1);
  for (guint i = 0; i + 1 < words->len; i++)
    {
      const char *word = g_ptr_array_index (words, i);

      word += strspn (word, "(*");
      descend (paths, ".", word, strcspn (word, "$[)"));
    }
}

static void
add_by_name (GPtrArray *paths, const char *name)
{
  g_autofree char *head = g_strndup (name, strcspn (name, " "));

  if (add_jvm (paths, name))
    return;
  if (pfo_symbol_find_outside_brackets (name, "::") != NULL)
    add_scopes (paths, name);
  else if (g_ascii_isalpha (head[0]) && strchr (head, '.') != NULL && strpbrk (head, ":@") == NULL
           && !g_str_has_suffix (head, "...") && pfo_module_name_classify (head) == PFO_MODULE_KIND_PROGRAM)
    add_dotted (paths, head);
}

GStrv
pfo_symbol_list_namespaces (const char *symbol, const char *file)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  if (!add_python (paths, symbol) && !add_python (paths, file) && strlen (symbol) < PFO_SYMBOL_MAX_PARSED
      && !pfo_symbol_is_address (symbol) && !add_haskell (paths, symbol))
    {
      g_auto (PfoSymbolParts) parts;

      pfo_symbol_parts_init (&parts, symbol);
      add_by_name (paths, skip_return_type (parts.name));
    }
  g_ptr_array_add (paths, NULL);
  return (GStrv) g_ptr_array_free (paths, FALSE);
}
