#include "import/perf/pfo-perf-reflow.h"

#include <string.h>

#include "import/perf/pfo-perf-header.h"
#include "import/perf/pfo-perf-layout.h"
#include "import/pfo-scan.h"

typedef enum
{
  IN_COMMENT,
  IN_FIGURES,
  IN_ROW,
  IN_GRAPH,
} State;

typedef struct
{
  GPtrArray *lines;
  GString *line;
  State state;
  guint n_bars;      /* seen since the last frame */
  gboolean has_bars; /* the frames of this branch each come after a bar */
  int depth;         /* of brackets within the frame */
} Reflow;

static gboolean
is_percent (const char *word)
{
  double share;

  return g_ascii_isdigit (*word) && pfo_scan_decimal (&word, &share) && word[0] == '%'
         && (word[1] == '\0' || !g_ascii_isalnum (word[1])) && word[1] != ']';
}

gboolean
pfo_perf_has_lost_breaks (const char *line)
{
  const char *mark = pfo_perf_find_mark (line);

  if (mark == NULL)
    return FALSE;

  char first = *pfo_skip_blanks (line);

  if (first == '#' || (!g_ascii_isdigit (first) && g_strstr_len (line, mark - line, "Samples: ") != NULL)
      || (strchr (mark, '|') != NULL && strstr (mark, " | ---") != NULL))
    return TRUE;

  /* A second symbol may be a branch's target; a second row has a percent before it. */
  const char *second = pfo_perf_find_mark (mark + 1);

  return second != NULL && memchr (mark, '%', second - mark) != NULL;
}

static void
break_line (Reflow *reflow, State state)
{
  if (reflow->line->len > 0)
    g_ptr_array_add (reflow->lines, g_strdup (reflow->line->str));
  g_string_truncate (reflow->line, 0);
  reflow->state = state;
  reflow->n_bars = 0;
  reflow->depth = 0;
}

/* Before a branch at level n stands a line of n bars, and its own line has n, or n - 1 where it is the last. */
static void
start_branch (Reflow *reflow, gboolean is_last)
{
  guint level = MAX ((reflow->n_bars + (is_last ? 1 : 2)) / 2, 1);

  break_line (reflow, IN_GRAPH);
  for (guint i = 1; i < level; i++)
    g_string_append (reflow->line, "| ");
  reflow->has_bars = level > 1 || !is_last;
}

/* Where only a space parts two frames, tells it from a space within a name. */
static gboolean
continues_frame (const Reflow *reflow, const char *word)
{
  static const char *const before[] = { "--",   "void", "bool",     "int",   "double", "float",   "long", "unsigned",
                                        "char", "auto", "operator", "thunk", " to",    "virtual", "*",    "&" };
  gsize file_length;
  guint32 number;

  if (reflow->has_bars || reflow->depth > 0 || g_str_has_prefix (word, "(inlined)") || g_str_equal (word, "const")
      || g_str_has_prefix (word, "[clone") || pfo_perf_parse_position (word, strlen (word), &file_length, &number))
    return TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (before); i++)
    {
      gsize length = strlen (before[i]);
      const char *tail = reflow->line->str + reflow->line->len - MIN (length, reflow->line->len);

      if (g_str_equal (tail, before[i])
          && (tail == reflow->line->str || !g_ascii_isalpha (*tail) || strchr (" -:", tail[-1]) != NULL))
        return TRUE;
    }
  return FALSE;
}

static void
add_word (Reflow *reflow, const char *word, gboolean is_branch)
{
  if (reflow->line->len > 0 && !is_branch)
    g_string_append_c (reflow->line, ' ');
  g_string_append (reflow->line, word);
  for (const char *p = word; reflow->state == IN_GRAPH && *p != '\0'; p++)
    if (strchr ("<([{", *p) != NULL)
      reflow->depth++;
    else if (strchr (">)]}", *p) != NULL && reflow->depth > 0 && (p == word || p[-1] != '-'))
      reflow->depth--;
}

/* The interactive screen has no "#" between its title and its heading. */
static gboolean
starts_screen_heading (const Reflow *reflow, const char *word)
{
  return (g_str_equal (word, "Overhead") || g_str_equal (word, "Children"))
         && g_strstr_len (reflow->line->str, 512, "Event count") != NULL;
}

static void
take_word (Reflow *reflow, const char *word)
{
  gboolean in_table = reflow->state >= IN_ROW;
  gboolean is_branch = in_table && (g_str_has_prefix (word, "|--") || g_str_has_prefix (word, "--"));

  if (g_str_equal (word, "#") || starts_screen_heading (reflow, word))
    break_line (reflow, IN_COMMENT);
  else if (is_percent (word))
    {
      if (reflow->state != IN_FIGURES)
        break_line (reflow, IN_FIGURES);
    }
  else if (in_table && g_str_equal (word, "|"))
    {
      reflow->n_bars++;
      return;
    }
  else if (is_branch)
    start_branch (reflow, *word != '|');
  else if (reflow->state == IN_GRAPH && (reflow->n_bars > 0 || !continues_frame (reflow, word)))
    break_line (reflow, IN_GRAPH);
  else if (reflow->state == IN_FIGURES)
    reflow->state = IN_ROW;
  add_word (reflow, word, is_branch);
}

GPtrArray *
pfo_perf_reflow (const char *line)
{
  g_autoptr (GString) current = g_string_new (NULL);
  g_autoptr (GString) word = g_string_new (NULL);
  Reflow reflow = { .lines = g_ptr_array_new_with_free_func (g_free), .line = current };

  for (const char *p = pfo_skip_blanks (line); *p != '\0'; p = pfo_skip_blanks (p + word->len))
    {
      g_string_append_len (g_string_truncate (word, 0), p, pfo_skip_word (p) - p);

      /* The interactive screen's mark of a folded row. */
      if (!g_str_equal (word->str, "+") || !is_percent (pfo_skip_blanks (p + 1)))
        take_word (&reflow, word->str);
    }
  break_line (&reflow, IN_COMMENT);
  return reflow.lines;
}
