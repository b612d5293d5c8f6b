#include "source/pfo-source-loops.h"

#include <string.h>

#include "source/pfo-source-extent.h"

/* Braces that #if leaves unbalanced make a search run to the end of the text. So many texts' lengths are spent. */
#define MAX_PASSES 64

/* Walks over code, and skips comments, literals and preprocessor lines. */
typedef struct
{
  const char *p;
  guint line;
} Scanner;

static gboolean
is_word_byte (char c)
{
  return g_ascii_isalnum (c) || c == '_';
}

static gboolean
is_at (const Scanner *scanner, const char *word)
{
  return g_str_has_prefix (scanner->p, word) && !is_word_byte (scanner->p[strlen (word)]);
}

static const char *
skip_directive (const char *p)
{
  while (*p != '\0' && *p != '\n')
    p += *p == '\\' && p[1] != '\0' ? 2 : 1;
  return p;
}

/* To the start of a word or a sign. */
static void
skip_blanks (Scanner *scanner)
{
  for (;;)
    {
      const char *p = scanner->p, *quoted = pfo_source_skip_quoted (p);
      const char *end = *p == '#' ? skip_directive (p) : quoted > p ? quoted + 1 : g_ascii_isspace (*p) ? p + 1 : p;

      if (end == p)
        return;
      for (; scanner->p < end; scanner->p++)
        scanner->line += *scanner->p == '\n';
    }
}

static void
advance (Scanner *scanner)
{
  if (is_word_byte (*scanner->p))
    while (is_word_byte (*scanner->p))
      scanner->p++;
  else if (*scanner->p != '\0')
    scanner->p++;
  skip_blanks (scanner);
}

/* Passes one statement. Returns the line on which it ends, or 0 where it does not. */
static guint
pass_statement (Scanner *scanner)
{
  for (int depth = 0; *scanner->p != '\0' && depth >= 0;)
    {
      char sign = *scanner->p;
      guint line = scanner->line;

      depth += (sign == '{' || sign == '(') - (sign == '}' || sign == ')');
      advance (scanner);
      if (depth == 0 && (sign == '}' || sign == ';') && !is_at (scanner, "else"))
        return line;
    }
  return 0;
}

static void
list_braced (const PfoSourceText *text, GArray *loops)
{
  g_autoptr (GHashTable) tails = g_hash_table_new (NULL, NULL); /* the "while" of each "do" */
  Scanner scanner = { text->content, 1 };
  gsize spent = 0;

  for (skip_blanks (&scanner); *scanner.p != '\0' && spent / MAX_PASSES < text->length; advance (&scanner))
    {
      gboolean is_do = is_at (&scanner, "do");
      Scanner ahead = scanner;

      if (!is_do && !is_at (&scanner, "for") && !is_at (&scanner, "while"))
        continue;
      advance (&ahead);
      if (!is_do && (*ahead.p != '(' || g_hash_table_contains (tails, scanner.p)))
        continue;

      guint last = pass_statement (&ahead);

      if (is_do && last > 0 && is_at (&ahead, "while"))
        {
          g_hash_table_add (tails, (gpointer) ahead.p);
          last = pass_statement (&ahead);
        }
      spent += (gsize) (ahead.p - scanner.p);
      if (last > 0)
        g_array_append_vals (loops, &(PfoSourceLoop){ scanner.line, scanner.line, last }, 1);
    }
}

typedef struct
{
  guint index;
  guint64 label; /* of the statement that ends it, or 0 */
} OpenLoop;

static void
list_fortran (const PfoSourceText *text, GArray *loops)
{
  g_autoptr (GRegex) statement =
      g_regex_new ("^\\s*(\\d*)\\s*(?:(end\\s*do)\\b|(?:\\w+\\s*:\\s*)?(do)(?:\\s+(\\d*)(?!\\s*=)|\\s*$))?",
                   G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (OpenLoop));

  for (guint line = 1; line <= text->n_lines; line++)
    {
      g_autofree char *words = pfo_source_text_dup_line (text, line);
      g_autoptr (GMatchInfo) match = NULL;

      if (words == NULL || !g_regex_match (statement, words, 0, &match))
        continue;

      g_autofree char *end = g_match_info_fetch (match, 2), *start = g_match_info_fetch (match, 3);
      g_autofree char *target = g_match_info_fetch (match, 4);
      guint64 label = g_ascii_strtoull (words, NULL, 10);
      gboolean ends_one = end != NULL && *end != '\0';

      /* Several loops may end on one label. */
      while (open->len > 0 && (ends_one || (label > 0 && g_array_index (open, OpenLoop, open->len - 1).label == label)))
        {
          g_array_index (loops, PfoSourceLoop, g_array_index (open, OpenLoop, open->len - 1).index).last = line;
          g_array_set_size (open, open->len - 1);
          ends_one = FALSE;
        }
      if (start == NULL || *start == '\0')
        continue;
      g_array_append_vals (open, &(OpenLoop){ loops->len, target != NULL ? g_ascii_strtoull (target, NULL, 10) : 0 },
                           1);
      g_array_append_vals (loops, &(PfoSourceLoop){ line, line, line }, 1);
    }
}

static gboolean
is_directive (const PfoSourceText *text, guint line)
{
  g_autofree char *words = pfo_source_text_dup_line (text, line);

  return words != NULL
         && (g_str_has_prefix (g_strstrip (words), "#pragma") || g_str_has_suffix (words, "\\")
             || (g_str_has_prefix (words, "!$") && strcasestr (words, " end") == NULL)
             || (line > 1 && text->starts[line - 1] >= 2 && text->content[text->starts[line - 1] - 2] == '\\'));
}

GArray *
pfo_source_list_loops (const PfoSourceText *text, const char *file)
{
  GArray *loops = g_array_new (FALSE, FALSE, sizeof (PfoSourceLoop));

  if (text != NULL && pfo_source_is_fortran (file))
    list_fortran (text, loops);
  else if (text != NULL
           && !g_regex_match_simple ("\\.(rs|go|py|pyx|jl|lua|rb|ml|hs|s|asm)$", file, G_REGEX_CASELESS, 0))
    list_braced (text, loops);
  for (guint i = 0; i < loops->len; i++)
    {
      PfoSourceLoop *loop = &g_array_index (loops, PfoSourceLoop, i);
      guint floor = i > 0 ? loop[-1].line : 0;

      while (loop->first - 1 > floor && is_directive (text, loop->first - 1))
        loop->first--;
      for (loop->parent = i - 1;
           loop->parent != G_MAXUINT && g_array_index (loops, PfoSourceLoop, loop->parent).last < loop->last;)
        loop->parent = g_array_index (loops, PfoSourceLoop, loop->parent).parent;
    }
  return loops;
}

const PfoSourceLoop *
pfo_source_find_loop (const GArray *loops, guint first, guint last)
{
  guint low = 0, high = loops->len, index;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (loops, PfoSourceLoop, middle).first <= first)
        low = middle + 1;
      else
        high = middle;
    }
  for (index = low - 1; index != G_MAXUINT && g_array_index (loops, PfoSourceLoop, index).last < last;)
    index = g_array_index (loops, PfoSourceLoop, index).parent;
  return index != G_MAXUINT ? &g_array_index (loops, PfoSourceLoop, index) : NULL;
}
