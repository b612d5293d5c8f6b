#include "present/table/pfo-cell-names.h"

#include "symbols/pfo-symbol.h"

#define MARK_FRAME 3 /* " []" */
#define LEAST_NAME_CHARS 8
#define LEAST_MARK_CHARS 7
#define MOST_MARK_CHARS 20
#define LEAST_HEAD_CHARS 4

struct PfoNameMarks
{
  GHashTable *marks;  /* name to word */
  GHashTable *starts; /* name to the part of it from which it differs from others */
};

static guint
leave_room (guint max_chars, guint mark_chars)
{
  return MAX (max_chars, mark_chars + MARK_FRAME + LEAST_NAME_CHARS) - mark_chars - MARK_FRAME;
}

/* Arrays of the different names that are cut to one text, by that text. */
static GHashTable *
group_names (const char *const *names, guint n_names, guint max_chars)
{
  GHashTable *groups = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < n_names; i++)
    {
      g_autofree char *cut =
          g_hash_table_add (seen, (gpointer) names[i]) ? pfo_symbol_shorten (names[i], max_chars) : NULL;
      GPtrArray *group = cut != NULL ? g_hash_table_lookup (groups, cut) : NULL;

      if (cut == NULL)
        continue;
      if (group == NULL)
        g_hash_table_insert (groups, g_steal_pointer (&cut), group = g_ptr_array_new ());
      g_ptr_array_add (group, (gpointer) names[i]);
    }
  return groups;
}

static gboolean
is_word_byte (char c)
{
  return g_ascii_isalnum (c) || c == '_' || (c & 0x80) != 0;
}

/* Parts begin after an underscore, and where `ownscDftInv` changes case. */
static gsize
find_part_start (const char *name, gsize offset)
{
  while (offset > 0 && name[offset - 1] != '_'
         && !(g_ascii_isupper (name[offset]) && g_ascii_islower (name[offset - 1])))
    offset--;
  return offset;
}

/* `mkl_d…Inv_Fact3_64fc`: the name from `start` on, after as much of its head as fits. */
static char *
dup_from (const char *name, const char *start, guint max_chars)
{
  glong rest = g_utf8_strlen (start, -1);
  glong head = MIN (MAX ((glong) max_chars - rest - 1, LEAST_HEAD_CHARS), g_utf8_pointer_to_offset (name, start));
  GString *text = g_string_new_len (name, g_utf8_offset_to_pointer (name, head) - name);

  if (name + text->len < start)
    g_string_append (text, "…");
  g_string_append (text, start);
  if (g_utf8_strlen (text->str, -1) > max_chars)
    {
      g_string_truncate (text, (gsize) (g_utf8_offset_to_pointer (text->str, max_chars - 1) - text->str));
      g_string_append (text, "…");
    }
  return g_string_free (text, FALSE);
}

/* Names without scopes or arguments need no mark, where the part in which they differ can be shown in its place. */
static gboolean
show_difference (PfoNameMarks *self, const GPtrArray *group, guint max_chars)
{
  g_autoptr (GHashTable) texts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  const char *first = group->pdata[0];
  gsize shared = strlen (first);

  for (guint i = 0; i < group->len; i++)
    {
      const char *name = group->pdata[i];

      if (strpbrk (name, "<(:") != NULL || max_chars < LEAST_HEAD_CHARS + LEAST_NAME_CHARS)
        return FALSE;
      while (strncmp (name, first, shared) != 0)
        shared--;
    }
  shared = find_part_start (first, shared);
  for (guint i = 0; i < group->len; i++)
    if (!g_hash_table_add (texts, dup_from (group->pdata[i], (const char *) group->pdata[i] + shared, max_chars)))
      return FALSE;
  for (guint i = 0; i < group->len; i++)
    g_hash_table_insert (self->starts, group->pdata[i], (char *) group->pdata[i] + shared);
  return TRUE;
}

/* In order and once each, with the namespaces last: `Edge` says more than `graph`. */
static GPtrArray *
list_words (const char *name)
{
  GPtrArray *words = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (int wants_namespaces = FALSE; wants_namespaces <= TRUE; wants_namespaces++)
    for (const char *start = name, *end; *start != '\0'; start = MAX (end, start + 1))
      {
        g_autofree char *word = NULL;

        for (end = start; is_word_byte (*end);)
          end++;
        if (end == start || g_str_has_prefix (end, "::") != wants_namespaces)
          continue;
        word = g_strndup (start, (gsize) (end - start));
        if (!g_hash_table_contains (seen, word))
          {
            g_hash_table_add (seen, word);
            g_ptr_array_add (words, g_steal_pointer (&word));
          }
      }
  return words;
}

static char *
dup_cut_word (const char *word, guint max_chars)
{
  glong length = g_utf8_strlen (word, -1), head = max_chars / 2;
  g_autofree char *start = g_utf8_substring (word, 0, MIN (head, length));

  if (length <= max_chars)
    return g_strdup (word);
  return g_strconcat (start, "…", g_utf8_offset_to_pointer (word, length - (max_chars - head - 1)), NULL);
}

/* Each name gets the word that the fewest others have. Of the names without one of their own, one goes unmarked and
 * the others get numbers. */
static void
mark_group (PfoNameMarks *self, const GPtrArray *group, guint mark_chars)
{
  g_autoptr (GPtrArray) lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < group->len; i++)
    {
      GPtrArray *words = list_words (group->pdata[i]);

      g_ptr_array_add (lists, words);
      for (guint w = 0; w < words->len; w++)
        g_hash_table_insert (counts, words->pdata[w],
                             GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, words->pdata[w])) + 1));
    }
  for (guint i = 0; i < group->len; i++)
    {
      const GPtrArray *words = lists->pdata[i];
      guint fewest = group->len;
      char *mark = NULL;

      for (guint w = 0; w < words->len; w++)
        {
          guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, words->pdata[w]));
          g_autofree char *word = count < fewest ? dup_cut_word (words->pdata[w], mark_chars) : NULL;

          if (word == NULL || g_hash_table_contains (taken, word))
            continue;
          g_free (mark);
          mark = g_steal_pointer (&word);
          fewest = count;
        }
      if (mark == NULL && !g_hash_table_contains (taken, ""))
        mark = g_strdup ("");
      else if (mark == NULL)
        mark = g_strdup_printf ("#%u", i + 1);
      g_hash_table_add (taken, mark);
      g_hash_table_insert (self->marks, group->pdata[i], mark);
    }
}

/* A mark takes room from its name, which may then read like one of another group. */
static void
number_repeats (PfoNameMarks *self, const char *const *names, guint n_names, guint max_chars)
{
  g_autoptr (GHashTable) texts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < n_names; i++)
    if (pfo_name_marks_has (self, names[i]) && g_utf8_strlen (names[i], -1) > max_chars
        && g_hash_table_add (seen, (gpointer) names[i]))
      for (guint number = i + 1; !g_hash_table_add (texts, pfo_name_marks_shorten (self, names[i], max_chars));
           number++)
        g_hash_table_insert (self->marks, (gpointer) names[i], g_strdup_printf ("#%u", number));
}

PfoNameMarks *
pfo_name_marks_new (const char *const *names, guint n_names, guint max_chars)
{
  PfoNameMarks *self = g_new (PfoNameMarks, 1);
  g_autoptr (GHashTable) groups = group_names (names, n_names, max_chars);
  GHashTableIter iter;
  gpointer group;

  self->marks = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  self->starts = g_hash_table_new (g_str_hash, g_str_equal);
  g_hash_table_iter_init (&iter, groups);
  while (g_hash_table_iter_next (&iter, NULL, &group))
    if (((GPtrArray *) group)->len > 1 && !show_difference (self, group, max_chars))
      mark_group (self, group, CLAMP (max_chars / 3, LEAST_MARK_CHARS, MOST_MARK_CHARS));
  number_repeats (self, names, n_names, max_chars);
  return self;
}

PfoNameMarks *
pfo_name_marks_new_for_rows (const PfoTable *table, const guint32 *rows, guint n_rows, guint max_chars)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint i = 0; i < n_rows; i++)
    if (pfo_row_is_symbol (&table->rows[rows[i]]) && strlen (table->rows[rows[i]].name) > max_chars)
      g_ptr_array_add (names, (gpointer) table->rows[rows[i]].name);
  return pfo_name_marks_new ((const char *const *) names->pdata, names->len, max_chars);
}

void
pfo_name_marks_free (PfoNameMarks *self)
{
  g_hash_table_unref (self->marks);
  g_hash_table_unref (self->starts);
  g_free (self);
}

gboolean
pfo_name_marks_has (const PfoNameMarks *self, const char *name)
{
  return g_hash_table_size (self->marks) + g_hash_table_size (self->starts) > 0
         && (g_hash_table_contains (self->marks, name) || g_hash_table_contains (self->starts, name));
}

char *
pfo_name_marks_shorten (const PfoNameMarks *self, const char *name, guint max_chars)
{
  const char *mark = g_hash_table_lookup (self->marks, name);
  g_autofree char *cut = NULL;
  gpointer kept, start;

  if (g_utf8_strlen (name, -1) <= max_chars)
    return pfo_symbol_shorten (name, max_chars);
  if (mark == NULL && g_hash_table_lookup_extended (self->starts, name, &kept, &start))
    return dup_from (kept, start, max_chars);
  if (mark == NULL || *mark == '\0')
    return pfo_symbol_shorten (name, max_chars);
  cut = pfo_symbol_shorten (name, leave_room (max_chars, (guint) g_utf8_strlen (mark, -1)));
  return g_strdup_printf ("%s [%s]", cut, mark);
}
