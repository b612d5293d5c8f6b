#include "import/perf/pfo-perf-mend.h"

#include "import/perf/pfo-perf-header.h"
#include "import/perf/pfo-perf-layout.h"
#include "import/pfo-labels.h"

/* Mail programs wrap at 72 to 80 columns, and quoted-printable at 76. */
#define MAX_WRAPPED_BYTES 100
#define MIN_SOFT_BREAK_BYTES 70
#define MAX_PIECES 16
#define MAX_PREFIX_BYTES 48

/* Passes "12.34%". perf prints two decimals, and prose seldom does. */
static gboolean
scan_share (const char **cursor)
{
  const char *p = *cursor;
  double share;

  if (!g_ascii_isdigit (*p) || !pfo_scan_decimal (&p, &share) || *p != '%' || p - *cursor < 4
      || g_ascii_isdigit (p[-3]))
    return FALSE;
  *cursor = p + 1;
  return TRUE;
}

static const char *
skip_pointer (const char *line)
{
  while (*(line = pfo_skip_blanks (line)) != '\0' && !g_ascii_isalnum (*line)
         && (strchr ("+->=*!#/`_~", *line) != NULL || (guchar) *line >= 0x80))
    line++;
  return line;
}

static gboolean
has_share_and_mark (const char *line)
{
  const char *mark = pfo_perf_find_mark (line);

  return mark != NULL && memchr (line, '%', mark - line) != NULL;
}

gboolean
pfo_perf_looks_like_row (const char *line)
{
  const char *start = skip_pointer (line);

  return (scan_share (&start) && *start != '-') || has_share_and_mark (line);
}

static gboolean
begins_heading (const char *line)
{
  const char *text = pfo_perf_skip_comment_mark (line);

  return g_str_has_prefix (text, "Overhead ") || g_str_has_prefix (text, "Children ");
}

gboolean
pfo_perf_is_row_or_heading (const char *line)
{
  if (begins_heading (line))
    return strstr (line, " Symbol") != NULL;
  return g_ascii_isdigit (*skip_pointer (line)) && has_share_and_mark (line);
}

static gboolean
ends_with_mark (const char *line)
{
  const char *bracket = strrchr (line, '[');

  return bracket != NULL && bracket[1] != '\0' && strchr (PFO_PERF_MARKS, bracket[1]) != NULL && bracket[2] == ']'
         && *pfo_skip_blanks (bracket + 3) == '\0';
}

static int
count_open_brackets (const char *text)
{
  int depth = 0;

  for (const char *p = text; (p = strpbrk (p, "<>()")) != NULL; p++)
    depth += *p == '<' || *p == '(' ? 1 : -1;
  return depth;
}

/* A name with spaces, as those of C++ and Rust have, can be wrapped too. */
static gboolean
is_unfinished (const char *symbol)
{
  static const char *const starts[] = {
    "void", "bool", "int", "auto", "double", "float", "non-virtual thunk to", NULL
  };

  const char *sign = strpbrk (symbol, "<>():_");

  if (sign == NULL)
    return g_strv_contains (starts, symbol);
  return count_open_brackets (sign) > 0 && strstr (symbol, "operator<") == NULL;
}

const char *
pfo_perf_find_plain_symbol (const char *line)
{
  const char *text = pfo_skip_blanks (line), *mark = g_ascii_isdigit (*text) ? pfo_perf_find_mark (text) : NULL;
  const char *symbol = mark != NULL ? mark + strlen ("[.] ") : NULL;
  gsize length = symbol != NULL ? strcspn (symbol, " \t=<(") : 0;

  if (length == 0 || symbol[length] != '\0' || (length <= strlen ("double") && is_unfinished (symbol)))
    return NULL;
  /* An arrow may part two versions' figures. */
  return memchr (text, '>', mark - text) == NULL && memchr (text, '\xe2', mark - text) == NULL ? symbol : NULL;
}

static gboolean
may_be_wrapped (const char *line)
{
  const char *start = skip_pointer (line), *mark;

  if (!scan_share (&start))
    return begins_heading (line) ? strstr (line, " Symbol") == NULL : g_str_has_suffix (line, "(approx.):");
  if (*start == '-' || *pfo_skip_blanks (start) == '\0')
    return FALSE;
  return (mark = pfo_perf_find_mark (start)) == NULL || ends_with_mark (mark) || is_unfinished (mark + 4);
}

static gboolean
continues (const char *line, const char *next)
{
  const char *text = pfo_perf_skip_comment_mark (next), *mark = pfo_perf_find_mark (line), *start = skip_pointer (next);
  gboolean is_one_word = *pfo_skip_blanks (pfo_skip_word (text)) == '\0';

  if (begins_heading (line))
    return g_str_has_prefix (text, "Symbol") || g_str_has_prefix (text, "Object") || g_str_has_prefix (text, "Shared ");
  if (g_str_has_suffix (line, "(approx.):"))
    return is_one_word && g_ascii_isdigit (*text);
  if (*text == '\0' || text != pfo_skip_blanks (next) || strchr ("|-+.", *text) != NULL || scan_share (&start)
      || has_share_and_mark (text) || g_str_has_suffix (text, ":") || pfo_is_prompt (text))
    return FALSE;
  if (ends_with_mark (line))
    return pfo_perf_find_mark (text) == NULL && (is_one_word || strpbrk (text, "<(:/") != NULL || strstr (text, "  "));
  if (mark != NULL)
    return text - next <= 4 && strpbrk (text, "<>()") != NULL && (is_one_word || strpbrk (text, "<>:*&") != NULL);
  /* A cell alone, where padding was wide. */
  return pfo_perf_find_mark (text) != NULL || ends_with_mark (text)
         || (is_one_word && text == next && strstr (pfo_skip_blanks (line), "  ") != NULL);
}

gboolean
pfo_perf_is_wrapped (const char *line, const char *next)
{
  return may_be_wrapped (line) && continues (line, next);
}

static gboolean
has_soft_break (PfoLine line)
{
  return line.length >= MIN_SOFT_BREAK_BYTES && line.text[line.length - 1] == '=' && line.text[line.length - 2] != '='
         && strstr (line.text + line.length - strlen ("operator+="), "perator") == NULL;
}

static void
trim_end (PfoLine *line)
{
  if (line->length >= 3 && memcmp (line->text + line->length - 3, "=20", 3) == 0)
    line->length -= 3;
  while (line->length > 0 && pfo_is_blank (line->text[line->length - 1]))
    line->length--;
  line->text[line->length] = '\0';
}

PfoLine
pfo_perf_join_wrapped (PfoLines *lines, PfoLine line, gboolean is_double_spaced, GString *joined)
{
  gsize last_length;
  PfoLine next;

  trim_end (&line);
  last_length = line.length;
  for (guint i = 0; i < MAX_PIECES && last_length <= MAX_WRAPPED_BYTES; i++)
    {
      gboolean is_soft = last_length >= MIN_SOFT_BREAK_BYTES && has_soft_break (line);

      if (!is_soft && !may_be_wrapped (line.text))
        break;
      /* The next line takes the place of this one. */
      if (i == 0)
        line.text = g_string_assign (joined, line.text)->str;
      if (!pfo_lines_next (lines, &next) || (is_double_spaced && next.length == 0 && !pfo_lines_next (lines, &next)))
        break;
      if (is_soft)
        g_string_append (g_string_truncate (joined, line.length - 1), next.text);
      else if (continues (line.text, next.text))
        {
          gboolean is_within_name = pfo_perf_find_mark (line.text) != NULL || ends_with_mark (line.text);

          g_string_append (g_string_truncate (joined, line.length), is_within_name ? " " : "  ");
          g_string_append (joined, pfo_perf_skip_comment_mark (next.text));
        }
      else
        {
          pfo_lines_unread (lines);
          break;
        }
      line = (PfoLine){ joined->str, joined->len };
      last_length = next.length;
      trim_end (&line);
    }
  return line;
}

/* `p` follows a blank within or behind a symbol. */
static gboolean
begins_remark (const char *p)
{
  static const char *const anywhere[] = {
    "<=", "<-", "<<<", "<< ", "←", "⇐", "⟵", "◀", "***", "(*)", "!!", "# ", "// "
  };
  static const char *const after_gap[] = { "<", "*", "#", "//", "/*", "!", "(", "^", "->", "=>", "--", "==" };

  for (guint i = 0; i < G_N_ELEMENTS (anywhere); i++)
    if (*p == *anywhere[i] && g_str_has_prefix (p, anywhere[i]))
      return TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (after_gap) && p[-2] == ' '; i++)
    if (g_str_has_prefix (p, after_gap[i]))
      return TRUE;
  return g_str_equal (p, "<<") || g_str_equal (p, "<");
}

static char *
find_remark (char *symbol)
{
  for (char *p = symbol; (p = strpbrk (p, " \t")) != NULL;)
    {
      char *blank = p;

      p = pfo_skip_blanks (p);
      if (!g_ascii_isalnum (*p) && begins_remark (p) && (blank - symbol < 8 || strncmp (blank - 8, "operator", 8) != 0))
        return blank;
    }
  return NULL;
}

static char *
dup_version (const char *text, gsize length)
{
  g_autofree char *copy = g_strndup (text, length);

  return pfo_label_parse (g_strstrip (copy), NULL) == PFO_LABEL_VERSION ? g_steal_pointer (&copy) : NULL;
}

/* The first figure, where nothing but a pointer or a label stands in front of it. */
static char *
find_first_figure (char *line, const char *mark, char **version)
{
  char *start = (char *) skip_pointer (line + (*line == '|'));
  const char *percent = memchr (line, '%', mark - line);

  if (g_ascii_isdigit (*start) || percent == NULL || percent - line > MAX_PREFIX_BYTES)
    return g_ascii_isdigit (*start) ? start : NULL;
  for (start = (char *) percent; start > line && strchr ("0123456789.,", start[-1]) != NULL;)
    start--;
  return (*version = dup_version (line, start - line)) != NULL ? start : NULL;
}

char *
pfo_perf_unmark_row (char *line, const char *mark)
{
  char *symbol = pfo_skip_blanks (mark + strlen ("[.]")), *text = pfo_skip_blanks (line), *version = NULL;
  char *remark = find_remark (symbol);

  if (remark != NULL)
    {
      version = dup_version (remark, strlen (remark));
      *remark = '\0';
    }
  if (g_ascii_isdigit (*text))
    return version;

  char *in_front = NULL, *figure = find_first_figure (text, mark, &in_front);

  if (figure != NULL && (*text == '*' || *text == '`'))
    {
      /* Emphasis closes behind the figure or the row. */
      char *closing = strchr (figure, '%');

      for (gsize n = strlen (symbol), i = 0; n > 1 && i < 2 && text[i] == *text && symbol[n - 1] == *text; i++)
        symbol[--n] = '\0';
      while (closing != NULL && *++closing == *text)
        *closing = ' ';
    }
  if (figure != NULL)
    memset (text, ' ', figure - text);
  if (in_front == NULL)
    return version;
  g_free (version);
  return in_front;
}

char *
pfo_perf_find_second_row (char *line, const char *mark)
{
  const char *second = pfo_perf_find_mark (mark + 1);
  char *start = second != NULL ? memchr (mark, '%', second - mark) : NULL;

  if (start == NULL || pfo_perf_find_mark (second + 1) != NULL || !g_ascii_isdigit (*pfo_skip_blanks (line)))
    return NULL;
  while (strchr ("0123456789.,", start[-1]) != NULL)
    start--;
  return start[-1] == '\t' || (start[-1] == ' ' && strchr (" \t|", start[-2]) != NULL) ? start : NULL;
}

static gboolean
scan_percent (const char **cursor)
{
  const char *p = pfo_skip_blanks (*cursor);
  double share;

  if (!pfo_scan_decimal (&p, &share) || *p != '%')
    return FALSE;
  *cursor = p + 1;
  return TRUE;
}

char *
pfo_perf_take_second_version (char *line, gboolean under_versions)
{
  const char *first_end = line;

  /* Every row of a large report comes here. */
  if ((!under_versions && strpbrk (line, ">\xe2") == NULL) || !scan_percent (&first_end))
    return NULL;

  const char *second = pfo_skip_blanks (first_end);
  gboolean has_arrow = pfo_scan_literal (&second, "->") || pfo_scan_literal (&second, "-->")
                       || pfo_scan_literal (&second, "=>") || pfo_scan_literal (&second, "→");
  const char *second_end = second = pfo_skip_blanks (second);

  if (!(has_arrow || under_versions) || !g_ascii_isdigit (*second) || !scan_percent (&second_end))
    return NULL;

  const char *rest = second_end;

  /* A third percent is the change. */
  scan_percent (&rest);

  char *row = g_strdup_printf ("  %.*s%s", (int) (second_end - second), second, rest);

  memmove (line + (first_end - line), rest, strlen (rest) + 1);
  return row;
}

const char *
pfo_perf_cut_scroll_bar (PfoLine line)
{
  static const char *const parts[] = { "▒", "◆", "░", "█", "│", NULL };
  gsize length = strlen (parts[0]);

  while (line.length > 0 && pfo_is_blank (line.text[line.length - 1]))
    line.text[--line.length] = '\0';
  if (line.length >= length && (guchar) line.text[line.length - 1] >= 0x80
      && g_strv_contains (parts, line.text + line.length - length))
    line.text[line.length - length] = '\0';
  return line.text;
}
