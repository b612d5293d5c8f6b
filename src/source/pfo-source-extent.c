#include "source/pfo-source-extent.h"

#include <string.h>

#define MAX_HEAD_LINES 3
/* A head that opens no block within so many lines is in a language without braces. */
#define MAX_PARAMETER_LINES 40

gboolean
pfo_source_is_fortran (const char *file)
{
  return g_regex_match_simple ("\\.(f|for|ftn|fpp|cuf|f\\d\\d)$", file, G_REGEX_CASELESS, 0);
}

/* The return type, `template` and attributes may stand on lines of their own. */
static guint
find_head (const PfoSourceText *text, guint line)
{
  guint first = line;

  for (; first > 1 && line - first < MAX_HEAD_LINES; first--)
    {
      g_autofree char *above = pfo_source_text_dup_line (text, first - 1);

      if (above == NULL || !(g_ascii_isalpha (*g_strstrip (above)) || *above == '_')
          || strchr (";{}:/,", above[strlen (above) - 1]) != NULL)
        break;
    }
  return first;
}

const char *
pfo_source_skip_quoted (const char *p)
{
  const char *end = p + 1;

  if (p[0] == '/' && p[1] == '/')
    return p + strcspn (p, "\n") - 1;
  if (p[0] == '/' && p[1] == '*')
    return (end = strstr (p + 2, "*/")) != NULL ? end + 1 : p;
  if (*p != '"' && *p != '\'')
    return p;
  while (*end != '\0' && *end != '\n' && *end != *p)
    end += *end == '\\' && end[1] != '\0' ? 2 : 1;
  /* Rust's lifetimes and C++'s digit separators open nothing. */
  return *end == *p && (*p == '"' || end - p <= 5) ? end : p;
}

static guint
find_closing_brace (const PfoSourceText *text, guint line)
{
  gsize length;
  int braces = 0, parentheses = 0;
  guint at = line;

  for (const char *p = pfo_source_text_peek_line (text, line, &length); *p != '\0'; p++)
    {
      const char *end = pfo_source_skip_quoted (p);

      if (end > p)
        {
          for (; p < end; p++)
            at += *p == '\n';
          continue;
        }
      at += *p == '\n';
      braces += (*p == '{') - (*p == '}');
      parentheses += (*p == '(') - (*p == ')');
      if (braces <= 0 && parentheses <= 0 && (*p == '}' || *p == ';'))
        return at;
      if (braces == 0 && at > line + MAX_PARAMETER_LINES)
        break;
    }
  return line;
}

static guint
find_fortran_end (const PfoSourceText *text, guint line)
{
  g_autofree char *head = pfo_source_text_dup_line (text, line);
  g_autoptr (GRegex) end = g_regex_new (strcasestr (head, "$omp") != NULL
                                            ? "^\\s*(\\S\\$omp\\s+end\\s+(parallel|task)|end\\s*(subroutine|function))"
                                            : "^\\s*(contains\\s*$|end\\s*($|!|subroutine|function|program))",
                                        G_REGEX_CASELESS, 0, NULL);

  for (guint at = line; at <= text->n_lines; at++)
    {
      gsize length;
      const char *start = pfo_source_text_peek_line (text, at, &length);

      if (start == NULL)
        return at - 1;
      if (g_regex_match_full (end, start, (gssize) length, 0, 0, NULL, NULL))
        return at;
    }
  return line;
}

static guint
find_outdent (const PfoSourceText *text, guint line)
{
  gsize length, indent = strspn (pfo_source_text_peek_line (text, line, &length), " \t");
  guint last = line;

  for (guint at = line + 1; at <= text->n_lines; at++)
    {
      const char *start = pfo_source_text_peek_line (text, at, &length);
      gsize own = start != NULL ? strspn (start, " \t") : 0;

      if (own < length && own <= indent)
        break;
      last = own < length ? at : last;
    }
  return last;
}

PfoLineRange
pfo_source_find_extent (const PfoSourceText *text, const char *file, guint line, guint last_line)
{
  PfoLineRange range = { line, line };
  gsize length;

  if (pfo_source_text_peek_line (text, line, &length) != NULL)
    {
      if (pfo_source_is_fortran (file))
        range.last = find_fortran_end (text, line);
      else if (g_str_has_suffix (file, ".py") || g_str_has_suffix (file, ".pyx"))
        range.last = find_outdent (text, line);
      else
        range = (PfoLineRange){ find_head (text, line), find_closing_brace (text, line) };
    }
  range.last = MAX (range.last, text != NULL ? MIN (last_line, text->n_lines) : last_line);
  return range;
}
