/* Numbers and words in text, whatever the locale. A scan function moves `*cursor` past what it reads, and leaves it
 * alone on failure; a parse function wants the whole string, blanks aside. None accepts "nan", "inf" or overflow. */
#pragma once

#include <glib.h>

/* A part of a line; absent where `length` is 0. */
typedef struct
{
  const char *text;
  gsize length;
} PfoSpan;

static inline gboolean
pfo_is_blank (char c)
{
  return c == ' ' || c == '\t';
}

/* Returns a pointer into `text`, as strchr() does. */
static inline char *
pfo_skip_blanks (const char *text)
{
  while (pfo_is_blank (*text))
    text++;
  return (char *) text;
}

/* The end of the word at `text`. */
static inline char *
pfo_skip_word (const char *text)
{
  while (*text != '\0' && !pfo_is_blank (*text))
    text++;
  return (char *) text;
}

/* Cuts blanks off both ends, in place and without moving the text. */
char *pfo_trim (char *text);
char *pfo_trim_end (char *text);

/* Takes off what a person drew to point at a row that begins with a figure: "=> 12 …", "12 … <-- here". In place; a
 * pointer in front becomes blanks. */
char *pfo_unmark_line (char *line);

/* For formats whose rows cannot tell where one report ends: prose after a blank line parts the rows around it. */
typedef enum
{
  PFO_GAP_NONE,
  PFO_GAP_BLANK,
  PFO_GAP_PROSE,
} PfoGap;

/* The gap since the last row, after one more line that is no row. */
PfoGap pfo_gap_widen (PfoGap gap, const char *line);

/* Whether the line is a shell's prompt, with or without a command: `$ perf script`, `[ann@node7 run]# ls`. */
gboolean pfo_is_prompt (const char *line);

/* Passes `literal` where it stands at the cursor. */
gboolean pfo_scan_literal (const char **cursor, const char *literal);

gboolean pfo_scan_u64 (const char **cursor, guint64 *value);
/* With or without "0x". */
gboolean pfo_scan_hex (const char **cursor, guint64 *value);

/* A sign, digits, a fraction after "." and an exponent. */
gboolean pfo_scan_double (const char **cursor, double *value);
/* The same, where the fraction may also follow a comma. */
gboolean pfo_scan_decimal (const char **cursor, double *value);

gboolean pfo_parse_u64 (const char *text, guint64 *value);
gboolean pfo_parse_decimal (const char *text, double *value);

/* A number whose fraction follows `point` ('.' or ','), and whose digits may be grouped by the other mark, a space or
 * an apostrophe: "1,234.5", "1.234,5", "1 234". Misplaced marks, as in "1,5" with '.', fail. */
gboolean pfo_parse_grouped (const char *text, char point, double *value);
