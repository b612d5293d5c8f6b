/* Three passes: libgit2's diff; further diffs of what it left over, which find blocks that were moved; and within each
 * remaining hunk, the pairing of lines that are much alike. */
#include "source/pfo-line-map.h"

#include <string.h>

#include "base/lazy/pfo-libgit2.h"
#include "base/pfo-index.h"
#include "source/pfo-source-git.h"

#define MOVE_PASSES 3
/* As in git: fewer letters and digits than this are the same by chance, not a block that moved. */
#define LEAST_MOVED_LETTERS 20
#define LEAST_MOVED_LINES 3
#define LEAST_SIMILARITY 0.5
#define MAX_HUNK_PAIRS 40000

struct PfoLineMap
{
  guint n_lines[2];
  guint *other[2]; /* by line, counted from 1 */
};

/* The lines of one side that have no partner yet, as a text of their own. */
typedef struct
{
  GString *text;
  GArray *lines;
} Rest;

typedef struct
{
  PfoLineMap *map;
  const PfoSourceText *texts[2];
  Rest rests[2];
  guint at[2]; /* the first of each rest's lines that the diff has not passed */
  gboolean finds_moves;
} Differ;

static void
pair (PfoLineMap *map, guint from, guint to)
{
  map->other[0][from] = to;
  map->other[1][to] = from;
}

static guint
get_rest_line (const Differ *differ, guint side, guint index)
{
  return g_array_index (differ->rests[side].lines, guint, differ->at[side] + index);
}

static gboolean
is_block (const Differ *differ, guint start, guint end)
{
  guint letters = 0;

  for (guint i = start; i < end; i++)
    {
      gsize length;
      const char *line = pfo_source_text_peek_line (differ->texts[0], get_rest_line (differ, 0, i), &length);

      for (gsize c = 0; c < length; c++)
        letters += g_ascii_isalnum (line[c]);
    }
  return end - start >= LEAST_MOVED_LINES && letters >= LEAST_MOVED_LETTERS;
}

/* Pairs the next `count` lines of both rests, in stretches that lie together in both texts. */
static void
pair_equal (Differ *differ, guint count)
{
  for (guint start = 0, end = 1; start < count; start = end++)
    {
      while (end < count && get_rest_line (differ, 0, end) == get_rest_line (differ, 0, end - 1) + 1
             && get_rest_line (differ, 1, end) == get_rest_line (differ, 1, end - 1) + 1)
        end++;
      if (differ->finds_moves && !is_block (differ, start, end))
        continue;
      for (guint i = start; i < end; i++)
        pair (differ->map, get_rest_line (differ, 0, i), get_rest_line (differ, 1, i));
    }
  differ->at[0] += count;
  differ->at[1] += count;
}

static int
on_hunk (const git_diff_delta *delta, const git_diff_hunk *hunk, void *data)
{
  Differ *differ = data;

  /* An empty side starts at the line before it. */
  pair_equal (differ, (guint) hunk->old_start - (hunk->old_lines > 0) - differ->at[0]);
  differ->at[0] += (guint) hunk->old_lines;
  differ->at[1] += (guint) hunk->new_lines;
  return 0;
}

/* A line between the excerpts that a report holds. */
static gboolean
is_gap (const PfoSourceText *text, guint line)
{
  gsize length;

  return pfo_source_text_peek_line (text, line, &length) == NULL;
}

static gboolean
has_gaps (const PfoSourceText *text)
{
  for (guint line = 1; line <= text->n_lines; line++)
    if (is_gap (text, line))
      return TRUE;
  return FALSE;
}

static Rest
gather_rest (const PfoSourceText *text, const guint *other)
{
  Rest rest = { g_string_new (NULL), g_array_new (FALSE, FALSE, sizeof (guint)) };

  for (guint line = 1; line <= text->n_lines; line++)
    if (other[line] == 0 && !is_gap (text, line))
      {
        gsize length;
        const char *start = pfo_source_text_peek_line (text, line, &length);

        g_string_append_c (g_string_append_len (rest.text, start, (gssize) length), '\n');
        g_array_append_val (rest.lines, line);
      }
  return rest;
}

static void
diff_rests (Differ *differ)
{
  git_diff_options options;
  Rest *rests = differ->rests;

  git_diff_options_init (&options, GIT_DIFF_OPTIONS_VERSION);
  options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_IGNORE_WHITESPACE | GIT_DIFF_PATIENCE | GIT_DIFF_INDENT_HEURISTIC;
  options.context_lines = 0;
  for (guint side = 0; side < 2; side++)
    {
      rests[side] = gather_rest (differ->texts[side], differ->map->other[side]);
      differ->at[side] = 0;
    }
  if (rests[0].lines->len > 0 && rests[1].lines->len > 0
      && git_diff_buffers (rests[0].text->str, rests[0].text->len, NULL, rests[1].text->str, rests[1].text->len, NULL,
                           &options, NULL, NULL, on_hunk, NULL, differ)
             == 0)
    pair_equal (differ, MIN (rests[0].lines->len - differ->at[0], rests[1].lines->len - differ->at[1]));
  for (guint side = 0; side < 2; side++)
    {
      g_string_free (rests[side].text, TRUE);
      g_array_unref (rests[side].lines);
    }
}

static int
compare_hashes (gconstpointer a, gconstpointer b)
{
  guint32 x = *(const guint32 *) a, y = *(const guint32 *) b;

  return (x > y) - (x < y);
}

/* The sorted hashes of each word or sign, and of each two in a row. */
static GArray *
list_features (const char *text, gsize length)
{
  GArray *features = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint32 previous = 0;

  for (gsize at = 0, end; at < length; at = end)
    {
      for (end = at; end < length && (g_ascii_isalnum (text[end]) || text[end] == '_');)
        end++;
      end = MAX (end, at + 1);
      if (g_ascii_isspace (text[at]))
        continue;

      guint32 word = pfo_hash_bytes (text + at, end - at);

      g_array_append_vals (features, (guint32[]){ word, pfo_hash_pair (previous, word) }, 2);
      previous = word;
    }
  g_array_sort (features, compare_hashes);
  return features;
}

static double
compare_features (const GArray *a, const GArray *b)
{
  guint shared = 0;

  for (guint i = 0, j = 0; i < a->len && j < b->len;)
    {
      int order = compare_hashes (&g_array_index (a, guint32, i), &g_array_index (b, guint32, j));

      shared += order == 0;
      i += order <= 0;
      j += order >= 0;
    }
  return shared > 0 ? 2.0 * shared / (a->len + b->len) : 0;
}

double
pfo_source_similarity (const char *a, const char *b)
{
  g_autoptr (GArray) first = list_features (a, strlen (a));
  g_autoptr (GArray) second = list_features (b, strlen (b));

  return compare_features (first, second);
}

static GPtrArray *
list_line_features (const PfoSourceText *text, guint first, guint count)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (guint i = 0; i < count; i++)
    {
      gsize length;
      const char *line = pfo_source_text_peek_line (text, first + i, &length);

      g_ptr_array_add (lines, list_features (line, length));
    }
  return lines;
}

/* The pairs, in order, with the highest sum of similarities. One line that replaces one other is its new version. */
static void
pair_edited (Differ *differ, guint from, guint n_from, guint to, guint n_to)
{
  g_autoptr (GPtrArray) old = list_line_features (differ->texts[0], from, n_from);
  g_autoptr (GPtrArray) new = list_line_features (differ->texts[1], to, n_to);
  double least = n_from == 1 && n_to == 1 ? 0.01 : LEAST_SIMILARITY;
  guint stride = n_to + 1;
  g_autofree double *best = g_new0 (double, (n_from + 1) * stride);

  for (guint i = n_from; i-- > 0;)
    for (guint j = n_to; j-- > 0;)
      {
        double similarity = compare_features (old->pdata[i], new->pdata[j]);
        double *cell = &best[i * stride + j];

        *cell = MAX (MAX (cell[1], cell[stride]), similarity >= least ? similarity + cell[stride + 1] : 0);
      }
  for (guint i = 0, j = 0; i < n_from && j < n_to;)
    if (best[i * stride + j] == best[(i + 1) * stride + j])
      i++;
    else if (best[i * stride + j] == best[i * stride + j + 1])
      j++;
    else
      pair (differ->map, from + i++, to + j++);
}

static guint
count_unpaired (const Differ *differ, guint side, guint first)
{
  guint count = 0;

  while (!is_gap (differ->texts[side], first + count) && differ->map->other[side][first + count] == 0)
    count++;
  return count;
}

static void
pair_hunks (Differ *differ)
{
  const PfoLineMap *map = differ->map;

  for (guint from = 1; from <= map->n_lines[0]; from++)
    {
      guint to = is_gap (differ->texts[0], from - 1) ? from : map->other[0][from - 1] + 1;
      guint n_from = count_unpaired (differ, 0, from), n_to = n_from > 0 ? count_unpaired (differ, 1, to) : 0;

      if (n_to > 0 && (guint64) n_from * n_to <= MAX_HUNK_PAIRS)
        pair_edited (differ, from, n_from, to, n_to);
      from += n_from;
    }
}

PfoLineMap *
pfo_line_map_new (const PfoSourceText *from, const PfoSourceText *to)
{
  PfoLineMap *map = g_new (PfoLineMap, 1);
  Differ differ = { map, { from, to } };

  *map = (PfoLineMap){ { from->n_lines, to->n_lines },
                       { g_new0 (guint, from->n_lines + 1), g_new0 (guint, to->n_lines + 1) } };
  pfo_source_git_start ();
  for (guint pass = 0; pass <= MOVE_PASSES; pass++)
    {
      /* Excerpts of different places have blank lines and braces in common. */
      differ.finds_moves = pass > 0 || has_gaps (from) || has_gaps (to);
      diff_rests (&differ);
    }
  pair_hunks (&differ);
  return map;
}

void
pfo_line_map_free (PfoLineMap *map)
{
  g_free (map->other[0]);
  g_free (map->other[1]);
  g_free (map);
}

guint
pfo_line_map_forward (const PfoLineMap *map, guint line)
{
  return line <= map->n_lines[0] ? map->other[0][line] : 0;
}

guint
pfo_line_map_backward (const PfoLineMap *map, guint line)
{
  return line <= map->n_lines[1] ? map->other[1][line] : 0;
}

gboolean
pfo_source_lines_equal (const char *a, gsize a_length, const char *b, gsize b_length)
{
  for (gsize i = 0, j = 0;; i++, j++)
    {
      while (i < a_length && g_ascii_isspace (a[i]))
        i++;
      while (j < b_length && g_ascii_isspace (b[j]))
        j++;
      if (i == a_length || j == b_length || a[i] != b[j])
        return i == a_length && j == b_length;
    }
}

const char *
pfo_edit_to_string (PfoEdit edit)
{
  static const char *const names[] = { NULL, "same", "changed", "added", "removed" };

  return names[edit];
}
