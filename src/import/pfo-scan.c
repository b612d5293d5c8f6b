#include "import/pfo-scan.h"

#include <math.h>
#include <string.h>

char *
pfo_trim_end (char *text)
{
  char *end = text + strlen (text);

  while (end > text && pfo_is_blank (end[-1]))
    end--;
  *end = '\0';
  return text;
}

char *
pfo_trim (char *text)
{
  return pfo_trim_end (pfo_skip_blanks (text));
}

char *
pfo_unmark_line (char *line)
{
  static const char *const arrows[] = { " <=", " <-", " <<<", " ←", " ⇐" };
  char *start = pfo_skip_blanks (line), *figure = start;

  /* A minus before the figure is its sign. */
  while (*figure != '\0'
         && (strchr (" \t>=*!", *figure) != NULL || (guchar) *figure >= 0x80
             || (*figure == '-' && (figure[1] == '-' || figure[1] == '>'))))
    figure++;
  if (!g_ascii_isdigit (*figure))
    return line;
  for (guint i = 0; i < G_N_ELEMENTS (arrows); i++)
    {
      char *arrow = strstr (figure, arrows[i]);

      if (arrow != NULL && (arrow - figure < 8 || strncmp (arrow - 8, "operator", 8) != 0))
        *arrow = '\0';
    }
  memset (start, ' ', figure - start);
  return pfo_trim_end (line);
}

PfoGap
pfo_gap_widen (PfoGap gap, const char *line)
{
  const char *text = line + strspn (line, " \t#*");

  if (*pfo_skip_blanks (line) == '\0')
    return MAX (gap, PFO_GAP_BLANK);
  /* One "#" begins a comment, and more a heading. */
  return gap == PFO_GAP_BLANK && g_unichar_isalpha (g_utf8_get_char (text))
                 && !g_str_has_prefix (pfo_skip_blanks (line), "# ")
                 && g_ascii_strncasecmp (text, "warning", strlen ("warning")) != 0
             ? PFO_GAP_PROSE
             : gap;
}

gboolean
pfo_is_prompt (const char *line)
{
  /* conda and venv put their environment in front. */
  if (*line == '(' && pfo_skip_word (line)[-1] == ')')
    line = pfo_skip_blanks (pfo_skip_word (line));

  const char *end = pfo_skip_word (line);
  gsize length = end - line;

  if (length == 0 || memchr (line, ';', length) != NULL)
    return FALSE;
  if (length == 1 || (guchar) *line >= 0x80)
    return *line == '$' || g_str_has_prefix (line, "❯") || g_str_has_prefix (line, "➜");
  if (memchr (line, '@', length) == NULL)
    return (end[-1] == '$' || end[-1] == '#')
           && (*line == '~' || g_str_has_prefix (line, "bash-") || g_str_has_prefix (line, "sh-"));

  /* After user and host may come the folder, and the mark on its own. */
  for (guint i = 0; i < 2 && strchr ("$#%>", end[-1]) == NULL && *pfo_skip_blanks (end) != '\0'; i++)
    end = pfo_skip_word (pfo_skip_blanks (end));
  return strchr ("$#%>", end[-1]) != NULL && !g_ascii_isdigit (*line) && !g_ascii_isdigit (*pfo_skip_blanks (end));
}

gboolean
pfo_scan_literal (const char **cursor, const char *literal)
{
  gsize length = strlen (literal);

  if (strncmp (*cursor, literal, length) != 0)
    return FALSE;
  *cursor += length;
  return TRUE;
}

gboolean
pfo_scan_u64 (const char **cursor, guint64 *value)
{
  const char *p = *cursor;
  guint64 sum = 0;

  if (!g_ascii_isdigit (*p))
    return FALSE;
  for (; g_ascii_isdigit (*p); p++)
    if (!g_uint64_checked_mul (&sum, sum, 10) || !g_uint64_checked_add (&sum, sum, *p - '0'))
      return FALSE;
  *value = sum;
  *cursor = p;
  return TRUE;
}

gboolean
pfo_scan_hex (const char **cursor, guint64 *value)
{
  const char *p = *cursor;
  guint64 sum = 0;

  if (p[0] == '0' && (p[1] == 'x' || p[1] == 'X') && g_ascii_isxdigit (p[2]))
    p += 2;
  if (!g_ascii_isxdigit (*p))
    return FALSE;
  for (; g_ascii_isxdigit (*p); p++)
    {
      if (sum >> 60 != 0)
        return FALSE;
      sum = sum << 4 | (guint) (*p <= '9' ? *p - '0' : (*p | 0x20) - 'a' + 10);
    }
  *value = sum;
  *cursor = p;
  return TRUE;
}

static const char *
skip_exponent (const char *p)
{
  if (*p != 'e' && *p != 'E')
    return p;

  const char *digits = p + 1 + (p[1] == '+' || p[1] == '-');

  return g_ascii_isdigit (*digits) ? digits + strspn (digits, "0123456789") : p;
}

static gboolean
scan_number (const char **cursor, gboolean comma_is_point, double *value)
{
  /* Up to 15 digits and their power of ten are exact in a double, so one division rounds as strtod() would. */
  static const double powers[] = { 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15 };
  const char *start = *cursor;
  const char *p = start + (*start == '-' || *start == '+');
  guint64 mantissa = 0;
  gsize n_digits = 0, n_decimals = 0;

  for (; g_ascii_isdigit (*p); p++, n_digits++)
    mantissa = mantissa * 10 + (*p - '0');
  if ((*p == '.' || (*p == ',' && comma_is_point && n_digits > 0)) && g_ascii_isdigit (p[1]))
    for (p++; g_ascii_isdigit (*p); p++, n_digits++, n_decimals++)
      mantissa = mantissa * 10 + (*p - '0');
  if (n_digits == 0)
    return FALSE;

  const char *end = skip_exponent (p);
  double number;

  if (end == p && n_digits < G_N_ELEMENTS (powers))
    number = (*start == '-' ? -1 : 1) * (double) mantissa / powers[n_decimals];
  else
    {
      g_autofree char *copy = g_strndup (start, end - start);

      number = g_ascii_strtod (g_strdelimit (copy, ",", '.'), NULL);
    }
  if (!isfinite (number))
    return FALSE;
  *value = number == 0 ? 0 : number;
  *cursor = end;
  return TRUE;
}

gboolean
pfo_scan_double (const char **cursor, double *value)
{
  return scan_number (cursor, FALSE, value);
}

gboolean
pfo_scan_decimal (const char **cursor, double *value)
{
  return scan_number (cursor, TRUE, value);
}

gboolean
pfo_parse_u64 (const char *text, guint64 *value)
{
  const char *p = pfo_skip_blanks (text);
  guint64 number;

  if (!pfo_scan_u64 (&p, &number) || *pfo_skip_blanks (p) != '\0')
    return FALSE;
  *value = number;
  return TRUE;
}

gboolean
pfo_parse_decimal (const char *text, double *value)
{
  const char *p = pfo_skip_blanks (text);
  double number;

  if (!pfo_scan_decimal (&p, &number) || *pfo_skip_blanks (p) != '\0')
    return FALSE;
  *value = number;
  return TRUE;
}

gboolean
pfo_parse_grouped (const char *text, char point, double *value)
{
  char plain[64];
  gsize length = 0, group = 0;
  gboolean grouped = FALSE;
  const char *p = pfo_skip_blanks (text);

  if (*p == '-' || *p == '+')
    plain[length++] = *p++;
  for (; length < sizeof plain / 2; p++)
    if (g_ascii_isdigit (*p))
      {
        plain[length++] = *p;
        group++;
      }
    else if (*p != point && *p != '\0' && strchr (".,' ", *p) != NULL && g_ascii_isdigit (p[1]))
      {
        /* Groups of two occur in India, before a last one of three. */
        if (group == 0 || group > 3 || (grouped ? group < 2 : p[-(gssize) group] == '0'))
          return FALSE;
        grouped = TRUE;
        group = 0;
      }
    else
      break;
  if ((grouped && group != 3) || g_strlcpy (plain + length, p, sizeof plain - length) >= sizeof plain - length)
    return FALSE;
  return strchr (plain, point == '.' ? ',' : '.') == NULL && pfo_parse_decimal (plain, value);
}
