#include "import/maqao/pfo-maqao-chains.h"

#include "import/maqao/pfo-maqao-markup.h"
#include "import/pfo-cells.h"
#include "import/pfo-scan.h"

#include <string.h>

#define MAGIC "\xff\xff\xff\xffOV_CALLC"

/* Merges chains that start alike. */
typedef struct
{
  PfoMaqaoDetails *details;
  GHashTable *children; /* a parent and a function to the fragment's id + 1 */
  PfoId function;       /* whose chains these are */
  PfoId tip;            /* the last fragment of the current chain */
  double share;         /* of the current chain; NAN where it is passed over */
} Tree;

static PfoFragment *
extend (Tree *tree, PfoId function)
{
  GArray *fragments = tree->details->profile->fragments;
  guint64 key = (guint64) tree->tip << 32 | function;
  PfoId id = GPOINTER_TO_UINT (g_hash_table_lookup (tree->children, &key)) - 1;

  if (id == PFO_NONE)
    {
      id = fragments->len;
      g_array_append_vals (fragments, &(PfoFragment){ tree->tip, function }, 1);
      g_hash_table_insert (tree->children, g_memdup2 (&key, sizeof key), GUINT_TO_POINTER (id + 1));
    }
  tree->tip = id;
  return &g_array_index (fragments, PfoFragment, id);
}

static void
start_chain (Tree *tree, double fraction)
{
  double whole = pfo_columns_get (&tree->details->profile->functions, PFO_ROLE_SHARE, tree->function);

  tree->share = fraction >= 0 && fraction <= 1.01 ? whole * fraction : (double) NAN;
  tree->tip = PFO_NONE;
  if (!isnan (tree->share))
    extend (tree, tree->function)->share = whole;
}

static void
add_caller (Tree *tree, const char *module, const char *name)
{
  if (isnan (tree->share))
    return;
  if (g_str_equal (name, "unknown kernel region"))
    name = "unknown_kernel_region";
  extend (tree, pfo_maqao_details_ensure_function (tree->details, module, name))->share += tree->share;
}

static guint
hash_key (gconstpointer key)
{
  return (guint) (*(const guint64 *) key * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> 32);
}

static GHashTable *
new_children (PfoMaqaoDetails *details)
{
  details->profile->fragment_kind = PFO_TREE_CALLERS;
  return g_hash_table_new_full (hash_key, g_int64_equal, g_free, NULL);
}

typedef struct
{
  const guint8 *at;
  gsize left;
  gboolean failed;
} Cursor;

static const guint8 *
take (Cursor *cursor, gsize size)
{
  cursor->failed |= size > cursor->left;
  if (cursor->failed)
    return NULL;
  cursor->at += size;
  cursor->left -= size;
  return cursor->at - size;
}

static guint64
take_integer (Cursor *cursor, gsize size)
{
  const guint8 *bytes = take (cursor, size);
  guint64 value = 0;

  if (bytes != NULL)
    memcpy (&value, bytes, size);
  return GUINT64_FROM_LE (value);
}

/* Names read `main - /src/driver.c:76`. */
static void
add_word (GPtrArray *words, const char *text, gsize length)
{
  char *word = g_strndup (text, length);
  char *position = g_strrstr (word, " - ");

  if (position != NULL && strchr (position, ':') != NULL)
    *position = '\0';
  g_ptr_array_add (words, word);
}

static GPtrArray *
read_dictionary (Cursor *cursor, const char *lprof)
{
  GPtrArray *words = g_ptr_array_new_with_free_func (g_free);

  if (cursor->left >= strlen (MAGIC) && memcmp (cursor->at, MAGIC, strlen (MAGIC)) == 0)
    {
      take (cursor, strlen (MAGIC) + 4); /* and the version */
      for (guint64 n = take_integer (cursor, 4); n > 0 && !cursor->failed; n--)
        {
          gsize length = take_integer (cursor, 4);
          const guint8 *text = take (cursor, length);

          if (text != NULL)
            add_word (words, (const char *) text, length);
        }
      return words;
    }

  g_autofree char *path = g_build_filename (lprof, "callchains", "dictionary.txt", NULL);
  g_autoptr (PfoLines) lines =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? pfo_lines_new_for_path (path, NULL, NULL) : NULL;

  for (PfoLine line; lines != NULL && pfo_lines_next (lines, &line);)
    add_word (words, line.text, line.length);
  return words;
}

/* A fraction of the function's time, then frames, nearest caller first. Words are numbered from 1. */
static void
read_chain (Tree *tree, Cursor *cursor, const GPtrArray *words)
{
  guint64 bits = take_integer (cursor, 8);
  guint64 n_frames = take_integer (cursor, 4);
  double fraction;

  memcpy (&fraction, &bits, sizeof fraction);
  start_chain (tree, fraction);
  for (cursor->failed |= n_frames > PFO_LIMIT_STACK_DEPTH; n_frames > 0 && !cursor->failed; n_frames--)
    {
      guint64 name = take_integer (cursor, 4) - 1;

      take (cursor, 4); /* the function's id */

      guint64 module = take_integer (cursor, 4) - 1;

      cursor->failed |= name >= words->len || module >= words->len;
      if (!cursor->failed)
        add_caller (tree, words->pdata[module], words->pdata[name]);
    }
}

gboolean
pfo_maqao_add_chain_file (PfoMaqaoDetails *details, const char *lprof)
{
  g_autofree char *path = g_build_filename (lprof, "callchains", "cc_fcts.cc", NULL);
  g_autoptr (GMappedFile) file =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new (path, FALSE, NULL) : NULL;

  if (file == NULL || g_mapped_file_get_length (file) == 0)
    return TRUE;

  Cursor cursor = { (const guint8 *) g_mapped_file_get_contents (file), g_mapped_file_get_length (file) };
  g_autoptr (GPtrArray) words = read_dictionary (&cursor, lprof);
  g_autoptr (GHashTable) children = new_children (details);
  Tree tree = { details, children };

  /* One record for each row of the table, in its order. */
  for (guint i = 0; i < details->sheet->rows->len && !cursor.failed && pfo_job_check (details->job, NULL); i++)
    {
      if (pfo_maqao_row (details->sheet, i)->is_loop)
        continue;
      tree.function = pfo_maqao_row (details->sheet, i)->built;
      for (guint64 n = take_integer (&cursor, 4); n > 0 && !cursor.failed; n--)
        read_chain (&tree, &cursor, words);
    }
  if (!cursor.failed && cursor.left == 0)
    return TRUE;
  g_array_set_size (details->profile->fragments, 0);
  return FALSE;
}

typedef struct
{
  Tree tree;
  const char *module;
} ChainPage;

/* Under a heading `NAME - Load Distribution`, rows of coverage, name, source and module. A row with a coverage starts a
 * chain, and those without go on up. */
static void
read_chain_line (const PfoMaqaoLine *line, gpointer data)
{
  ChainPage *page = data;
  const char *first = pfo_cells_get (line->cells, 0);
  const char *digits = first + strcspn (first, "0123456789");
  double percent;

  if (line->table == NULL && page->tree.function == PFO_NONE && g_str_has_suffix (first, " - Load Distribution"))
    {
      g_autofree char *name = g_strndup (first, strlen (first) - strlen (" - Load Distribution"));

      page->tree.function = pfo_maqao_details_ensure_function (page->tree.details, page->module, name);
    }
  if (line->depth == 0 || line->cells->len < 4)
    return;
  if (line->depth == 1)
    start_chain (&page->tree, pfo_scan_decimal (&digits, &percent) ? percent / 100 : (double) NAN);
  add_caller (&page->tree, line->cells->pdata[3], line->cells->pdata[1]);
}

void
pfo_maqao_add_chain_pages (PfoMaqaoDetails *details, const char *pages)
{
  g_autofree char *folder = g_build_filename (pages, "modals", NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autoptr (GHashTable) children = new_children (details);

  for (const char *file; dir != NULL && (file = g_dir_read_name (dir)) != NULL && pfo_job_check (details->job, NULL);)
    {
      /* fct_MODULE_ID.html */
      const char *start = file;

      if (!pfo_scan_literal (&start, "fct_") || strchr (start, '_') == NULL)
        continue;

      g_autofree char *module = g_strndup (start, strrchr (start, '_') - start);
      ChainPage page = { { details, children, PFO_NONE, PFO_NONE, NAN }, module };

      pfo_maqao_markup_walk_file (folder, file, read_chain_line, &page, details->job);
    }
}
