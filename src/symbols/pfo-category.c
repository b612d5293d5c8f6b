#include "symbols/pfo-category.h"

#include "symbols/pfo-module-name.h"
#include "symbols/pfo-symbol.h"

#include <glib/gi18n.h>
#include <string.h>

/* Words are separated by spaces. Each matches a whole name, or with a final * the start of one. */
typedef struct
{
  const char *category;
  const char *words;
} Rule;

/* Tried on a module's key. */
static const Rule module_rules[] = {
  { PFO_CATEGORY_MPI,
    "libmpi* libpmpi* libopen-pal* libopen-rte* libpmix* mca_* hmca_* libmca_* libhcoll* libocoms* "
    "libucp.so libuct* libucs.so libucm.so libucc* libfabric* libpsm* libibverbs* libmlx* libshm-fi*" },
  { PFO_CATEGORY_OPENMP, "libgomp* libomp* libiomp* libnvomp* libcraymp*" },
  { PFO_CATEGORY_MATH, "libm.so libmvec* libmkl* libopenblas* libblas* libcblas* liblapack* libscalapack* libblis* "
                       "libflame* libfftw* libsvml* libimf* libamdlibm* libalm* libarmpl* libamath* libgsl* libgmp* "
                       "libmpfr* libquadmath* libsci_* libpgmath* libcublas* libcufft* libatlas* libsleef*" },
  { PFO_CATEGORY_MEMORY, "libjemalloc* libtcmalloc* libmimalloc* libtbbmalloc*" },
  { PFO_CATEGORY_THREADS, "libpthread* libtbb*" },
  { PFO_CATEGORY_IO, "libhdf5* libnetcdf* libpnetcdf* libadios* libaio* liburing*" },
  { PFO_CATEGORY_SYSTEM, "libc.so ld.so ld-musl* libdl.so librt.so [vdso* [vsyscall] libsystem_* libSystem*" },
  { PFO_CATEGORY_RUNTIME, "libstdc++* libc++* libgcc_s* libgfortran* libflang* libifcore* libintlc* libpython* libjvm* "
                          "libnode* libv8* libruby* libperl* libHS* libstd.so libcoreclr* libjulia* python python2* "
                          "python3* node java ruby perl" },
};

/* Tried on a function's name without its leading underscores. Linking statically puts these in any module. */
static const Rule name_rules[] = {
  { PFO_CATEGORY_MPI, "MPI_* PMPI_* MPID* MPIR_* ompi_* opal_*" },
  { PFO_CATEGORY_OPENMP, "GOMP_* gomp_* kmp_* kmpc_*" },
  { PFO_CATEGORY_MEMORY, "malloc calloc realloc free cfree posix_memalign aligned_alloc int_malloc int_free* "
                         "int_realloc int_memalign libc_malloc libc_free libc_calloc libc_realloc malloc_consolidate "
                         "unlink_chunk* tcache_* sysmalloc rust_alloc* rust_dealloc rust_realloc rdl_* rjem_* "
                         "je_malloc* tcmalloc::* mi_malloc* mi_free* runtime.mallocgc" },
  { PFO_CATEGORY_STRING, "memcpy* memmove* memset* memcmp* memchr* memrchr* mempcpy* rawmemchr* strlen* strnlen* "
                         "strcmp* strncmp* strcasecmp* strncasecmp* strcpy* strncpy* stpcpy* strchr* strrchr* strstr* "
                         "strspn* strcspn* intel_fast_mem* intel_avx_rep_mem*" },
  { PFO_CATEGORY_THREADS, "pthread_* lll_* futex_abstimed_*" },
  { PFO_CATEGORY_MATH, "mkl_* cblas_* fftw_* fftwf_* svml_* ieee754_*" },
  { PFO_CATEGORY_RUNTIME, "runtime.* stg_* evacuate evacuate1 scavenge_* PyEval_* PyObject_* v8::* Builtins_*" },
};

/* The C library's own, tried only there: a program may have a `read` too. */
static const Rule system_rules[] = {
  { PFO_CATEGORY_IO, "read write pread* pwrite* readv writev open open64 close fread* fwrite* fgets* fputs* fflush "
                     "fopen* fclose IO_* printf* fprintf vfprintf* vfscanf* libc_read libc_write libc_pread* "
                     "libc_pwrite* send* recv* poll select epoll_*" },
  { PFO_CATEGORY_MEMORY, "mmap* munmap brk sbrk madvise" },
};

typedef struct
{
  const char *category;
  gboolean is_for_module;
  GPatternSpec *pattern;
} UserRule;

typedef struct
{
  const char *category;
  const char *start;
  gsize length;
  gboolean is_prefix;
} Word;

typedef struct
{
  const char *category; /* where no rule for names applies */
  gboolean is_final;    /* names do not matter */
  gboolean is_system;
  guint user_rule; /* the first that matches the module, or the number of rules */
} Module;

/* The words of some rules, by their first byte. */
typedef struct
{
  GArray *words[128];
} WordIndex;

struct PfoCategorizer
{
  GArray *user_rules;
  GHashTable *modules; /* name to Module */
  WordIndex by_module, by_name, by_system_name;
};

static void
word_index_init (WordIndex *index, const Rule *rules, gsize n_rules)
{
  for (gsize i = 0; i < n_rules; i++)
    for (const char *p = rules[i].words; *p != '\0'; p += strspn (p, "* "))
      {
        Word word = { rules[i].category, p, strcspn (p, "* ") };
        GArray **words = &index->words[(guchar) *p];

        word.is_prefix = p[word.length] == '*';
        if (*words == NULL)
          *words = g_array_new (FALSE, FALSE, sizeof (Word));
        g_array_append_val (*words, word);
        p += word.length;
      }
}

static void
word_index_clear (WordIndex *index)
{
  for (guint i = 0; i < G_N_ELEMENTS (index->words); i++)
    g_clear_pointer (&index->words[i], g_array_unref);
}

static const char *
word_index_find (const WordIndex *index, const char *name)
{
  const GArray *words = (guchar) *name < G_N_ELEMENTS (index->words) ? index->words[(guchar) *name] : NULL;

  for (guint i = 0; words != NULL && i < words->len; i++)
    {
      const Word *word = &g_array_index (words, Word, i);

      if (name[1] == word->start[1] && strncmp (name, word->start, word->length) == 0
          && (word->is_prefix || name[word->length] == '\0' || name[word->length] == '@'))
        return word->category;
    }
  return NULL;
}

static gboolean
parse_rule (const char *text, UserRule *rule)
{
  g_auto (GStrv) sides = g_strsplit (text, "=", 2);

  if (g_strv_length (sides) != 2 || *g_strstrip (sides[0]) == '\0')
    return FALSE;

  char *pattern = g_strstrip (sides[1]);

  rule->is_for_module = g_str_has_prefix (pattern, "module:") && !g_str_has_prefix (pattern, "module::");
  if (rule->is_for_module)
    pattern = g_strchug (pattern + strlen ("module:"));
  if (*pattern == '\0')
    return FALSE;
  rule->category = g_intern_string (sides[0]);
  rule->pattern = g_pattern_spec_new (pattern);
  return TRUE;
}

static void
user_rule_clear (gpointer data)
{
  g_pattern_spec_free (((UserRule *) data)->pattern);
}

gboolean
pfo_category_rule_is_valid (const char *rule)
{
  UserRule parsed;

  if (!parse_rule (rule, &parsed))
    return FALSE;
  user_rule_clear (&parsed);
  return TRUE;
}

PfoCategorizer *
pfo_categorizer_new (const char *const *rules)
{
  PfoCategorizer *categorizer = g_new0 (PfoCategorizer, 1);

  categorizer->modules = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  categorizer->user_rules = g_array_new (FALSE, FALSE, sizeof (UserRule));
  g_array_set_clear_func (categorizer->user_rules, user_rule_clear);
  for (; rules != NULL && *rules != NULL; rules++)
    {
      UserRule rule;

      if (parse_rule (*rules, &rule))
        g_array_append_val (categorizer->user_rules, rule);
    }
  word_index_init (&categorizer->by_module, module_rules, G_N_ELEMENTS (module_rules));
  word_index_init (&categorizer->by_name, name_rules, G_N_ELEMENTS (name_rules));
  word_index_init (&categorizer->by_system_name, system_rules, G_N_ELEMENTS (system_rules));
  return categorizer;
}

void
pfo_categorizer_free (PfoCategorizer *categorizer)
{
  word_index_clear (&categorizer->by_module);
  word_index_clear (&categorizer->by_name);
  word_index_clear (&categorizer->by_system_name);
  g_array_unref (categorizer->user_rules);
  g_hash_table_unref (categorizer->modules);
  g_free (categorizer);
}

static const Module *
describe_module (PfoCategorizer *categorizer, const char *name)
{
  Module *module = g_hash_table_lookup (categorizer->modules, name);

  if (module != NULL)
    return module;

  g_autofree char *key = pfo_module_name_key (name);
  g_autofree char *base = g_path_get_basename (name);
  PfoModuleKind kind = pfo_module_name_classify (name);
  const char *known =
      kind == PFO_MODULE_KIND_KERNEL ? PFO_CATEGORY_KERNEL : word_index_find (&categorizer->by_module, key);

  module = g_new0 (Module, 1);
  module->is_system = g_strcmp0 (known, PFO_CATEGORY_SYSTEM) == 0;
  module->is_final = known != NULL && !module->is_system && !g_str_equal (known, PFO_CATEGORY_RUNTIME);
  if (known != NULL)
    module->category = known;
  else if (kind != PFO_MODULE_KIND_UNKNOWN)
    module->category = kind == PFO_MODULE_KIND_LIBRARY ? PFO_CATEGORY_LIBRARY : PFO_CATEGORY_APPLICATION;
  for (; module->user_rule < categorizer->user_rules->len; module->user_rule++)
    {
      const UserRule *rule = &g_array_index (categorizer->user_rules, UserRule, module->user_rule);

      if (rule->is_for_module && g_pattern_spec_match_string (rule->pattern, base))
        break;
    }
  g_hash_table_insert (categorizer->modules, g_strdup (name), module);
  return module;
}

static const char *
classify_name (const PfoCategorizer *categorizer, const char *name, const Module *module)
{
  if (g_str_has_prefix (name, "operator new") || g_str_has_prefix (name, "operator delete"))
    return PFO_CATEGORY_MEMORY;
  if (g_str_has_prefix (name, "__GI_"))
    name += strlen ("__GI_");
  while (*name == '_')
    name++;

  const char *category = word_index_find (&categorizer->by_name, name);

  return category == NULL && module->is_system ? word_index_find (&categorizer->by_system_name, name) : category;
}

const char *
pfo_categorizer_classify (PfoCategorizer *categorizer, const char *name, const char *module, const char *reported)
{
  const Module *holder = describe_module (categorizer, module != NULL ? module : "");

  for (guint i = 0; i < categorizer->user_rules->len; i++)
    {
      const UserRule *rule = &g_array_index (categorizer->user_rules, UserRule, i);

      if (rule->is_for_module ? i == holder->user_rule : g_pattern_spec_match_string (rule->pattern, name))
        return rule->category;
    }
  if (reported != NULL && reported[0] != '\0')
    return reported;

  const char *category = holder->is_final ? NULL : classify_name (categorizer, name, holder);

  if (category != NULL || holder->category != NULL)
    return category != NULL ? category : holder->category;
  return pfo_symbol_is_unresolved (name) ? PFO_CATEGORY_UNKNOWN : PFO_CATEGORY_APPLICATION;
}

/* Spelled out so that xgettext finds them. */
static const char *const categories[] = {
  N_ ("Application"), N_ ("Math"), N_ ("MPI"),    N_ ("OpenMP"), N_ ("Threads"), N_ ("Memory"),
  N_ ("String"),      N_ ("I/O"),  N_ ("Kernel"), N_ ("System"), N_ ("Runtime"), N_ ("Other libraries"),
  N_ ("Unknown"),     NULL,
};

const char *
pfo_category_label (const char *category)
{
  return g_strv_contains (categories, category) ? _ (category) : category;
}
