#include "import/pfo-unwrap.h"

#include <string.h>

#include "import/pfo-scan.h"

#define ESCAPE '\x1b'
#define EACH_BYTE(value) (G_GUINT64_CONSTANT (0x0101010101010101) * (value))

/* ASCII with no NUL and no escape, as nearly every line is: tested eight bytes at a time. */
static gboolean
is_plain (const PfoLine *line)
{
  guint64 marks = 0;
  gsize i = 0;

  for (; i + sizeof marks <= line->length; i += sizeof marks)
    {
      guint64 word;

      memcpy (&word, line->text + i, sizeof word);
      marks |= word | (word - EACH_BYTE (1)) | ((word ^ EACH_BYTE (ESCAPE)) - EACH_BYTE (1));
    }
  for (; i < line->length; i++)
    if ((signed char) line->text[i] <= 0 || line->text[i] == ESCAPE)
      return FALSE;
  return (marks & EACH_BYTE (0x80)) == 0;
}

/* A control sequence (colour, erase, cursor) ends at its letter; any other escape takes one character. */
static const char *
skip_escape (const char *p)
{
  gboolean is_sequence = *++p == '[' || *p == '(';

  if (is_sequence)
    for (p++; *p >= ' ' && *p < '@'; p++)
      ;
  return g_ascii_isgraph (*p) ? p + 1 : p;
}

static void
clean (PfoLine *line, GString *scratch)
{
  const char *end = line->text + line->length;

  g_string_truncate (scratch, 0);
  for (const char *p = line->text; p < end;)
    if (*p == ESCAPE)
      p = skip_escape (p);
    else if ((signed char) *p >= 0)
      {
        g_string_append_c (scratch, *p != '\0' ? *p : '?');
        p++;
      }
    else
      {
        gunichar c = g_utf8_get_char_validated (p, end - p);

        /* A byte that is no UTF-8 is most often Latin-1. */
        if (c >= (gunichar) -2)
          c = (guchar) *p++;
        else
          p = g_utf8_next_char (p);
        if (g_unichar_type (c) == G_UNICODE_SPACE_SEPARATOR)
          g_string_append_c (scratch, ' ');
        else if (c != 0xfeff && c != 0x200b)
          g_string_append_unichar (scratch, c);
      }
  *line = (PfoLine){ scratch->str, scratch->len };
}

/* In `shape`, 9 stands for any digit and A for any letter. Returns the end of the match, or NULL. */
static const char *
match (const char *p, const char *shape)
{
  for (; *shape != '\0'; p++, shape++)
    if (*shape == '9' ? !g_ascii_isdigit (*p) : *shape == 'A' ? !g_ascii_isalpha (*p) : *p != *shape)
      return NULL;
  return p;
}

/* The end of a timestamp as CI logs, journals and the kernel write it, or NULL. */
static const char *
find_timestamp_end (const char *text)
{
  static const char *const shapes[] = { "9999-99-99T99:99:99", "9999-99-99 99:99:99", "9999/99/99 99:99:99",
                                        "99:99:99" };
  gboolean bracketed = *text == '[';
  const char *p = NULL;

  if (!g_ascii_isdigit (text[bracketed]) && !bracketed)
    {
      if (match (text, "AAA 99 99:99:99 ") == NULL && match (text, "AAA  9 99:99:99 ") == NULL)
        return NULL;
      /* The host and the program follow. */
      p = pfo_skip_word (pfo_skip_blanks (pfo_skip_word (text + strlen ("AAA 99 99:99:99 "))));
      return p[-1] == ':' ? p : NULL;
    }
  for (guint i = 0; i < G_N_ELEMENTS (shapes) && p == NULL; i++)
    p = match (text + bracketed, shapes[i]);
  if (p != NULL)
    p += strspn (p, "0123456789.,:+-Z");
  else if (bracketed)
    p = match (text + 1 + strspn (text + 1, " 0123456789"), ".999999");
  return p != NULL && bracketed ? match (p, "]") : p;
}

/* Each wrapper ends with one space of its own, which trimming takes from an empty line. */
static const char *
skip_wrappers (const char *text)
{
  for (;;)
    {
      const char *end = *text == '>' ? text + strspn (text, ">") : find_timestamp_end (text);

      if (end == NULL || (*end != ' ' && *end != '\t' && *end != '\0') || (*end == '\t' && *text != '>'))
        return text;
      text = end + (*end == ' ');
    }
}

static void
start_at (PfoLine *line, const char *start)
{
  line->length -= start - line->text;
  line->text += start - line->text;
}

/* A fence may have a language after it, or, in a chat, the report itself. */
static void
remove_fences (PfoLine *line)
{
  if (line->length >= 3 && memcmp (line->text + line->length - 3, "```", 3) == 0)
    {
      while (line->length > 0 && line->text[line->length - 1] == '`')
        line->length--;
      line->text[line->length] = '\0';
    }
  if (*line->text == '`' ? g_str_has_prefix (line->text, "```") : g_str_has_prefix (line->text, "~~~"))
    {
      const char *rest = line->text + strspn (line->text, "`~");
      const char *after_language = pfo_skip_blanks (pfo_skip_word (pfo_skip_blanks (rest)));

      start_at (line, *after_language == '\0' && !g_str_has_prefix (rest, "{\"") ? after_language : rest);
    }
}

void
pfo_unwrap_line (PfoLine *line, GString *scratch)
{
  if (!is_plain (line))
    clean (line, scratch);
  while (line->length > 0 && line->text[line->length - 1] == '\r')
    line->text[--line->length] = '\0';
  if (!pfo_is_blank (*line->text))
    start_at (line, skip_wrappers (line->text));
  remove_fences (line);
}

const char *
pfo_unwrap_find_notice (const PfoLine *line)
{
  static const struct
  {
    const char *start, *end;
  } notices[] = {
    { "Failed to open ", ", continuing without symbols" },
    { "no symbols found in ", ", maybe install a debug package?" },
  };

  if (line->length < 32 || (line->text[line->length - 1] != 's' && line->text[line->length - 1] != '?'))
    return NULL;
  for (guint i = 0; i < G_N_ELEMENTS (notices); i++)
    if (memcmp (line->text + line->length - strlen (notices[i].end), notices[i].end, strlen (notices[i].end)) == 0)
      return strstr (line->text, notices[i].start);
  return NULL;
}
