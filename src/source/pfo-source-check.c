#include "source/pfo-source-check.h"

#include <glib/gi18n.h>
#include <string.h>

#include "source/pfo-source-finder.h"
#include "symbols/pfo-symbol-key.h"

#define MAX_LANDMARKS 64
/* A program is built in build/release/bin, or the like, below its sources. */
#define MAX_PARENTS 4

/* Where the names of the file's functions stand in a text, against the lines that the run gives for them. */
typedef struct
{
  guint in_place;
  guint elsewhere;
  guint absent;
  gboolean is_too_short;
} Landmarks;

static gboolean
is_word_character (char c)
{
  return g_ascii_isalnum (c) || c == '_';
}

/* "mesh::Grid<int>::refine(int)" gives "refine". NULL for what is not spelled so in the source. */
static char *
dup_last_word (const char *symbol)
{
  g_auto (PfoSymbolKey) key = { 0 };
  const char *end, *start;

  pfo_symbol_key_init (&key, symbol);
  if (key.kind != PFO_SYMBOL_FUNCTION || strstr (key.base, "operator") != NULL || *key.base == '_')
    return NULL;
  end = key.base + strlen (key.base);
  for (int depth = 0; end > key.base && (depth > 0 || end[-1] == '>'); end--)
    depth += (end[-1] == '>') - (end[-1] == '<');
  for (start = end; start > key.base && is_word_character (start[-1]);)
    start--;
  /* Fortran's names get an underscore. */
  while (end > start && end[-1] == '_')
    end--;
  return end - start > 1 && !g_str_has_prefix (start, "MAIN") ? g_strndup (start, (gsize) (end - start)) : NULL;
}

/* A macro can define a function on a line that does not name it. */
static gboolean
begins_with_macro (const char *line)
{
  const char *start = line + strspn (line, " \t");
  const char *end = start + strspn (start, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");

  return end - start > 2 && end[strspn (end, " ")] == '(';
}

/* GCC declares a method on the line of its class's name, which may stand alone. */
static char *
dup_declaration (const PfoSourceText *text, guint number)
{
  g_autofree char *line = pfo_source_text_dup_line (text, number);

  return line != NULL && g_str_has_suffix (g_strchomp (line), "::")
             ? pfo_source_text_dup_lines (text, number, number + 1)
             : g_steal_pointer (&line);
}

static Landmarks
find_landmarks (const PfoRun *run, const char *file, const PfoSourceText *text)
{
  /* Other tools give the first line that has code, not the one that declares the function. */
  gboolean has_declarations = g_strcmp0 (run->format, "perf-data") == 0;
  Landmarks marks = { 0 };

  for (PfoId id = 0; id < run->functions->len && marks.in_place + marks.elsewhere + marks.absent < MAX_LANDMARKS; id++)
    {
      const PfoFunction *function = pfo_run_function (run, id);

      if (function->line == 0 || g_strcmp0 (function->file, file) != 0)
        continue;

      g_autofree char *word = dup_last_word (function->symbol);
      g_autofree char *line = dup_declaration (text, function->line);

      marks.is_too_short |= MAX (function->line, function->last_line) > text->n_lines;
      if (word == NULL || line == NULL || begins_with_macro (line))
        continue;
      if (strcasestr (has_declarations ? line : text->content, word) != NULL)
        marks.in_place++;
      else if (has_declarations && strcasestr (text->content, word) != NULL)
        marks.elsewhere++;
      else
        marks.absent++;
    }
  return marks;
}

static PfoSourceState
judge_by_landmarks (Landmarks marks, gint64 built, gint64 modified, PfoSourceLead lead)
{
  gboolean is_newer = built > 0 && modified > built;
  gboolean is_foreign = marks.in_place == 0 && marks.absent > 0;

  if (lead == PFO_LEAD_USER)
    return marks.is_too_short || marks.elsewhere + marks.absent > marks.in_place ? PFO_SOURCE_MISMATCHED
                                                                                 : PFO_SOURCE_CHOSEN;
  /* A namesake: the C library has a malloc.c too. */
  if (lead == PFO_LEAD_SEARCH && is_foreign)
    return PFO_SOURCE_MISSING;
  /* A file that is in doubt already is ruled out by one function that has moved. */
  if (marks.is_too_short || marks.elsewhere > (is_newer || lead == PFO_LEAD_HISTORY ? 0 : marks.in_place))
    return PFO_SOURCE_OTHER;
  if (lead == PFO_LEAD_HISTORY)
    return is_foreign ? PFO_SOURCE_OTHER : PFO_SOURCE_GUESSED;
  if (is_newer)
    return is_foreign ? PFO_SOURCE_OTHER : PFO_SOURCE_NEWER;
  return built > 0 && lead == PFO_LEAD_PATH ? PFO_SOURCE_OLDER : PFO_SOURCE_UNCHECKED;
}

PfoSourceFile *
pfo_source_check (const PfoRun *run, const PfoSourceFile *wanted, GBytes *bytes, gint64 modified, PfoSourceLead lead)
{
  PfoSourceFile *source = pfo_source_file_new (wanted->file, wanted->checksum, wanted->built);
  g_autofree char *checksum = wanted->checksum != NULL ? g_compute_checksum_for_bytes (G_CHECKSUM_MD5, bytes) : NULL;
  gboolean is_mismatched = g_strcmp0 (checksum, wanted->checksum) != 0;

  if (is_mismatched && lead != PFO_LEAD_USER)
    {
      source->state = PFO_SOURCE_OTHER;
      return source;
    }

  g_autoptr (PfoSourceText) text =
      pfo_source_text_new (g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));

  if (text == NULL)
    source->problem = g_strdup_printf (_ ("%s is not a text file."), wanted->file);
  else if (checksum != NULL)
    source->state = is_mismatched ? PFO_SOURCE_MISMATCHED : PFO_SOURCE_VERIFIED;
  else
    source->state = judge_by_landmarks (find_landmarks (run, wanted->file, text), wanted->built, modified, lead);
  if (source->state > PFO_SOURCE_OTHER)
    source->text = g_steal_pointer (&text);
  return source;
}

PfoSourceFile *
pfo_source_check_path (const PfoRun *run, const PfoSourceFile *wanted, const char *path, PfoSourceLead lead)
{
  g_autoptr (GError) error = NULL;
  gint64 modified = 0;
  g_autoptr (GBytes) bytes = pfo_source_path_read (path, &modified, &error);
  PfoSourceFile *source = bytes != NULL ? pfo_source_check (run, wanted, bytes, modified, lead)
                                        : pfo_source_file_new (wanted->file, wanted->checksum, wanted->built);

  if (error != NULL)
    source->problem = g_strdup (error->message);
  if (source->state != PFO_SOURCE_MISSING)
    source->path = g_strdup (path);
  return source;
}

void
pfo_source_keep_better (PfoSourceFile **best, PfoSourceFile *candidate)
{
  if (candidate == NULL)
    return;
  if (candidate->state > (*best)->state || (candidate->state == (*best)->state && candidate->problem != NULL))
    {
      pfo_source_file_unref (*best);
      *best = candidate;
    }
  else
    pfo_source_file_unref (candidate);
}

static void
add_anchor (GPtrArray *anchors, const char *path, gboolean is_folder)
{
  char *folder;

  if (path == NULL || !g_path_is_absolute (path))
    return;
  folder = is_folder || g_file_test (path, G_FILE_TEST_IS_DIR) ? g_strdup (path) : g_path_get_dirname (path);
  if (g_ptr_array_find_with_equal_func (anchors, folder, g_str_equal, NULL))
    g_free (folder);
  else
    g_ptr_array_add (anchors, folder);
}

GStrv
pfo_source_list_anchors (const PfoRun *run, const char *file)
{
  GPtrArray *anchors = g_ptr_array_new ();

  /* The program's folder comes first: two builds are often recorded from one place. */
  for (PfoId id = 0; id < run->functions->len && anchors->len == 0; id++)
    if (pfo_run_function (run, id)->module != PFO_NONE && g_strcmp0 (pfo_run_function (run, id)->file, file) == 0)
      add_anchor (anchors, pfo_run_module (run, pfo_run_function (run, id)->module)->path, FALSE);
  add_anchor (anchors, run->origin, FALSE);
  add_anchor (anchors, pfo_run_get_fact (run, PFO_FACT_DIRECTORY), TRUE);
  g_ptr_array_add (anchors, NULL);
  return (GStrv) g_ptr_array_free (anchors, FALSE);
}

/* `tail` below each anchor and, `with_parents`, below the folders above it. */
static void
try_tail (const PfoRun *run, const char *const *anchors, const char *tail, gboolean with_parents, PfoSourceLead lead,
          PfoSourceFile **best)
{
  for (guint i = 0; anchors[i] != NULL; i++)
    for (guint up = 0; up <= (with_parents ? MAX_PARENTS : 0) && (*best)->text == NULL; up++)
      {
        g_autofree char *folder = g_strdup_printf ("%s/%.*s", anchors[i], (int) up * 3, "../../../../");
        g_autofree char *path = g_canonicalize_filename (tail, folder);

        if (g_file_test (path, G_FILE_TEST_EXISTS))
          pfo_source_keep_better (best, pfo_source_check_path (run, *best, path, up == 0 ? lead : PFO_LEAD_SEARCH));
      }
}

PfoSourceFile *
pfo_source_look_nearby (const PfoRun *run, const PfoSourceFile *wanted)
{
  PfoSourceFile *best = pfo_source_file_new (wanted->file, wanted->checksum, wanted->built);
  g_autofree char *original = pfo_source_original_path (wanted->file);
  const char *const spellings[] = { wanted->file, original };
  gboolean is_absolute = g_path_is_absolute (original);

  for (guint i = 0; is_absolute && i < G_N_ELEMENTS (spellings) && best->state == PFO_SOURCE_MISSING; i++)
    if (g_file_test (spellings[i], G_FILE_TEST_EXISTS))
      pfo_source_keep_better (&best, pfo_source_check_path (run, wanted, spellings[i], PFO_LEAD_PATH));
  if (best->state != PFO_SOURCE_MISSING)
    return best;

  /* -ffile-prefix-map, or a tree that has moved, leaves only the end of a path true. */
  g_auto (GStrv) anchors = pfo_source_list_anchors (run, wanted->file);

  for (const char *tail = original; tail != NULL && best->state == PFO_SOURCE_MISSING; tail = strchr (tail, '/'))
    {
      gboolean is_whole = tail == original && !is_absolute;

      tail += strspn (tail, "/");
      try_tail (run, (const char *const *) anchors, tail,
                strchr (tail, '/') != NULL || wanted->checksum != NULL || !is_absolute,
                is_whole ? PFO_LEAD_PATH : PFO_LEAD_SEARCH, &best);
    }
  return best;
}
