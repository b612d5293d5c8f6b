#include "import/stacks/pfo-script-line.h"

#include <math.h>
#include <string.h>

#include "import/pfo-scan.h"

#define MAX_WORDS 64

/* perf pads an address to 16 columns and a period to 10, each after a blank. Where no time or event anchors the line,
 * only that tells them from a thread's number. */
#define ADDRESS_WIDTH 17
#define PERIOD_WIDTH 10
#define MAX_PID 4194304

typedef struct
{
  const char *text;
  gsize length;
  gsize width; /* with the blanks before it */
} Word;

static guint
split_words (const char *text, gsize length, Word *words)
{
  const char *line_end = text + length;
  guint n = 0;

  while (n < MAX_WORDS)
    {
      const char *start = text, *end;

      /* A third of a sample line is padding. */
      while (line_end - start >= 4 && memcmp (start, "    ", 4) == 0)
        start += 4;
      start = pfo_skip_blanks (start);
      if (*start == '\0')
        break;
      for (end = start + 1; (guchar) *end > ' ';)
        end++;
      words[n++] = (Word){ start, (gsize) (end - start), (gsize) (end - text) };
      text = end;
    }
  return n;
}

static gsize
count_digits (const char *text)
{
  gsize n = 0;

  while (text[n] >= '0' && text[n] <= '9')
    n++;
  return n;
}

static gsize
count_hex_digits (const char *text)
{
  gsize n = 0;

  while (g_ascii_isxdigit (text[n]))
    n++;
  return n;
}

static gboolean
is_number (const Word *word)
{
  return count_digits (word->text) == word->length;
}

static gboolean
is_address (const Word *word)
{
  return word->length <= 16 && count_hex_digits (word->text) == word->length;
}

static gboolean
ends_in_colon (const Word *word)
{
  return word->length > 1 && word->text[word->length - 1] == ':';
}

static gboolean
is_time (const Word *word)
{
  gsize whole = ends_in_colon (word) ? count_digits (word->text) : 0;

  return whole > 0 && (word->text[whole] == '.' || word->text[whole] == ',')
         && whole + count_digits (word->text + whole + 1) + 2 == word->length;
}

static gboolean
is_cpu (const Word *word)
{
  gsize sign = word->text[0] == '[' && word->text[1] == '-';

  return word->length > 2 && word->text[0] == '[' && word->text[word->length - 1] == ']'
         && count_digits (word->text + 1 + sign) + sign + 2 == word->length;
}

static gboolean
scan_id (const char **cursor, gint32 *id)
{
  guint64 value;

  if (pfo_scan_literal (cursor, "-1"))
    *id = -1;
  else if (pfo_scan_u64 (cursor, &value) && value <= G_MAXINT32)
    *id = (gint32) value;
  else
    return FALSE;
  return TRUE;
}

/* "tid" or "pid/tid" */
static gboolean
parse_ids (const Word *word, PfoScriptSample *sample)
{
  const char *cursor = word->text;
  gint32 pid = -1, tid;

  if (!scan_id (&cursor, &tid))
    return FALSE;
  if (*cursor == '/')
    {
      cursor++;
      pid = tid;
      if (!scan_id (&cursor, &tid))
        return FALSE;
    }
  if (cursor != word->text + word->length)
    return FALSE;
  sample->pid = pid;
  sample->tid = tid;
  return TRUE;
}

static void
parse_period (const Word *word, PfoScriptSample *sample)
{
  const char *cursor = word->text;
  guint64 period;

  sample->period = pfo_scan_u64 (&cursor, &period) ? (double) period : (double) INFINITY;
}

/* From the right, since a command can hold anything. */
static void
parse_thread (const Word *words, guint n, PfoScriptSample *sample)
{
  if (n > 1 && words[n - 1].length <= 3 && g_ascii_isalpha (words[n - 1].text[0])
      && strspn (words[n - 1].text, "KUHGgMESp") == words[n - 1].length
      && (is_cpu (&words[n - 2]) || g_ascii_isdigit (words[n - 2].text[0])))
    n--;
  if (n > 0 && is_cpu (&words[n - 1]))
    n--;
  if (n > 0 && parse_ids (&words[n - 1], sample))
    n--;
  if (n > 0)
    sample->command = (PfoSpan){ words[0].text, (gsize) (words[n - 1].text - words[0].text) + words[n - 1].length };
}

/* Without a time before it, the last of `n` words may be a period or a thread. */
static gboolean
ends_in_period (const Word *words, guint n)
{
  const Word *last = &words[n - 1];

  return is_number (last)
         && (last->width >= PERIOD_WIDTH || g_ascii_strtoull (last->text, NULL, 10) > MAX_PID
             || (n > 1 && is_cpu (last - 1))
             || (n > 1 && g_ascii_isdigit (last[-1].text[0]) && memchr (last[-1].text, '/', last[-1].length) != NULL));
}

/* The last padded address in [from, n), since a data address comes before it; `n` where there is none. */
static guint
find_padded_address (const Word *words, guint from, guint n)
{
  for (guint i = n; i-- > from;)
    if (words[i].width >= ADDRESS_WIDTH && is_address (&words[i]))
      return i;
  return n;
}

/* A command such as "tmux: server" ends in a colon too, but follows no number. */
static guint
find_event (const Word *words, guint n)
{
  guint last = n;

  for (guint i = 0; i < n; i++)
    if (ends_in_colon (&words[i]))
      {
        if (i > 0 && (g_ascii_isdigit (words[i - 1].text[0]) || is_cpu (&words[i - 1])))
          return i;
        last = i;
      }
  return last + 1 == n ? last : n;
}

gboolean
pfo_script_parse_sample (const char *text, gsize length, PfoScriptSample *sample)
{
  Word words[MAX_WORDS];
  guint n = split_words (text, length, words), next = 0, address;
  gboolean has_module = n > 0 && words[n - 1].text[words[n - 1].length - 1] == ')';

  *sample = (PfoScriptSample){ .pid = -1, .tid = -1, .period = NAN };
  while (next < n && !is_time (&words[next]))
    next++;
  sample->has_time = next < n;
  if (!sample->has_time || (next + 1 < n && words[next + 1].text[0] == 'P'))
    sample->record = strstr (text, "PERF_RECORD_");
  if (sample->record != NULL)
    return TRUE;

  address = find_padded_address (words, sample->has_time ? next + 1 : 0, n);
  if (sample->has_time)
    {
      parse_thread (words, next++, sample);
      if (next < address && is_number (&words[next])
          && (address < n || !has_module
              || (next + 1 < n && (ends_in_colon (&words[next + 1]) || is_address (&words[next + 1])))))
        parse_period (&words[next++], sample);
    }
  else
    {
      guint n_before = next = find_event (words, address);

      if (n_before > 0 && ends_in_period (words, n_before))
        parse_period (&words[--n_before], sample);
      parse_thread (words, n_before, sample);
    }
  if (next < address && ends_in_colon (&words[next]))
    {
      sample->event = (PfoSpan){ words[next].text, words[next].length - 1 };
      next++;
    }

  /* A paste may have lost the padding; a tracepoint's own text may look like an address. */
  if (address == n && next + 1 < n && is_address (&words[next]))
    address = next;
  if (address < n && (address == next || has_module))
    sample->frame = (PfoSpan){ words[address].text, length - (gsize) (words[address].text - text) };
  return sample->has_time || sample->event.length > 0 || sample->frame.length > 0;
}

/* The word that ends before `end`, which is moved to its start. */
static Word
take_word_before (const char *text, const char **end)
{
  const char *stop = *end, *start;

  while (stop > text && stop[-1] == ' ')
    stop--;
  for (start = stop; start > text && start[-1] != ' ';)
    start--;
  *end = start;
  return (Word){ start, (gsize) (stop - start) };
}

gboolean
pfo_script_parse_plain_sample (const char *text, gsize length, PfoScriptSample *sample)
{
  const char *colon = memchr (text, ':', length), *cursor, *start = pfo_skip_blanks (text);
  guint64 period;
  Word word;

  if (colon == NULL || colon[1] != ' ' || text[length - 1] != ')')
    return FALSE;
  cursor = colon + 1;
  word = take_word_before (start, &cursor);
  if (!is_time (&word))
    return FALSE;
  word = take_word_before (start, &cursor);
  if (is_cpu (&word))
    word = take_word_before (start, &cursor);
  if (cursor == start || !parse_ids (&word, sample))
    return FALSE;
  while (cursor[-1] == ' ')
    cursor--;
  sample->command = (PfoSpan){ start, (gsize) (cursor - start) };

  cursor = pfo_skip_blanks (colon + 1);
  if (!pfo_scan_u64 (&cursor, &period) || *cursor != ' ')
    return FALSE;
  start = pfo_skip_blanks (cursor);
  cursor = strchr (start, ' ');
  if (cursor == NULL || cursor - start < 2 || cursor[-1] != ':')
    return FALSE;
  sample->event = (PfoSpan){ start, (gsize) (cursor - start) - 1 };
  start = pfo_skip_blanks (cursor);
  sample->frame = (PfoSpan){ start, length - (gsize) (start - text) };
  sample->period = (double) period;
  sample->has_time = TRUE;
  sample->record = NULL;
  word = (Word){ start, count_hex_digits (start) };
  return word.length <= 16 && start[word.length] == ' ';
}

void
pfo_script_generalise_frame (const char *text, gsize length, GString *general)
{
  const char *end = text + length, *rest = memchr (text, ' ', length);

  g_string_truncate (general, 0);
  /* A frame without a symbol is named by its address. */
  if (rest != NULL && strchr ("( ", rest[1]) == NULL && end[-1] == ')' && rest == text + count_hex_digits (text))
    {
      g_string_append_c (general, '0');
      text = rest;
      for (const char *plus = text; (plus = memchr (plus, '+', (gsize) (end - plus))) != NULL; plus++)
        {
          const char *after = plus[1] == '0' && plus[2] == 'x' ? plus + 3 + count_hex_digits (plus + 3) : plus;

          if (after > plus + 3 && after[0] == ' ' && after[1] == '(' && (after[2] == '/' || after[2] == '['))
            {
              g_string_append_c (g_string_append_len (general, text, plus + 3 - text), '0');
              text = after;
              break;
            }
        }
    }
  g_string_append_len (general, text, end - text);
}

static void
trim_end (PfoSpan *span)
{
  while (span->length > 0 && pfo_is_blank (span->text[span->length - 1]))
    span->length--;
}

static gboolean
cut_suffix (PfoSpan *span, const char *suffix)
{
  gsize length = strlen (suffix);

  if (span->length < length || memcmp (span->text + span->length - length, suffix, length) != 0)
    return FALSE;
  span->length -= length;
  trim_end (span);
  return TRUE;
}

static void
cut_from (PfoSpan *span, const char *mark)
{
  const char *found = memmem (span->text, span->length, mark, strlen (mark));

  if (found != NULL)
    span->length = (gsize) (found - span->text);
}

static void
cut_offset (PfoSpan *span)
{
  PfoSpan rest = *span;

  while (rest.length > 0 && g_ascii_isxdigit (rest.text[rest.length - 1]))
    rest.length--;
  if (rest.length < span->length && cut_suffix (&rest, "+0x"))
    *span = rest;
}

/* A module stands in brackets after a blank; a parameter list follows its name directly. */
static PfoSpan
cut_module (PfoSpan *span)
{
  gsize open = span->length, depth = 0;
  PfoSpan module = { 0 };

  if (open == 0 || span->text[open - 1] != ')')
    return module;
  do
    {
      open--;
      depth += (gsize) (span->text[open] == ')') - (gsize) (span->text[open] == '(');
    }
  while (depth > 0 && open > 0);
  if (depth > 0 || (open > 0 && !pfo_is_blank (span->text[open - 1])))
    return module;
  module = (PfoSpan){ span->text + open + 1, span->length - open - 2 };
  span->length = open;
  trim_end (span);
  cut_suffix (&module, "(deleted)");
  cut_offset (&module);
  return module;
}

gboolean
pfo_script_parse_frame (const char *text, gsize length, PfoScriptFrame *frame)
{
  const char *cursor = pfo_skip_blanks (text);

  if (!pfo_scan_hex (&cursor, &frame->address) || (*cursor != '\0' && !pfo_is_blank (*cursor)))
    return FALSE;
  cursor = pfo_skip_blanks (cursor);
  frame->symbol = (PfoSpan){ cursor, length - (gsize) (cursor - text) };
  cut_from (&frame->symbol, " ilen: ");
  cut_from (&frame->symbol, " insn: ");
  trim_end (&frame->symbol);
  frame->inlined = cut_suffix (&frame->symbol, "(inlined)");
  frame->module = cut_module (&frame->symbol);
  cut_offset (&frame->symbol);
  return TRUE;
}

gboolean
pfo_script_is_indented_frame (const char *text)
{
  const char *start = pfo_skip_blanks (text);
  gsize digits = count_hex_digits (start);

  return text[0] == '\t' || (digits > 0 && (gsize) (start - text) + digits > ADDRESS_WIDTH);
}

gboolean
pfo_script_is_stack_line (const char *text, gsize length)
{
  const char *start = pfo_skip_blanks (text);
  gsize digits = count_hex_digits (start);
  PfoScriptSample sample;

  if (digits == 0 || (start[digits] != '\0' && !pfo_is_blank (start[digits])))
    return FALSE;
  if (text[0] == '\t')
    return TRUE;
  if (text[length - 1] != ')' && (gsize) (start - text) + digits < ADDRESS_WIDTH)
    return FALSE;
  /* A command can be a hexadecimal word, as `dd` is. */
  pfo_script_parse_sample (text, length, &sample);
  return !sample.has_time && (sample.frame.length == 0 || sample.frame.text == start);
}

gboolean
pfo_script_parse_source (const char *text, gsize length, PfoScriptSource *source)
{
  const char *start = pfo_skip_blanks (text);
  PfoSpan rest = { start, length - (gsize) (start - text) };
  const char *colon;
  guint64 line;

  *source = (PfoScriptSource){ 0 };
  trim_end (&rest);
  source->inlined = cut_suffix (&rest, "(inlined)");
  cut_from (&rest, " (discriminator ");
  colon = memrchr (rest.text, ':', rest.length);
  if (colon != NULL)
    {
      const char *cursor = colon + 1;

      if (pfo_scan_u64 (&cursor, &line) && cursor == rest.text + rest.length && line <= G_MAXUINT32)
        {
          if (line > 0 && !g_str_has_prefix (start, "??:"))
            *source = (PfoScriptSource){ { start, (gsize) (colon - start) }, (guint32) line, source->inlined };
          return TRUE;
        }
    }
  /* "module[address]", "symbol+offset" or "??:?" */
  return start == text + 2 || (rest.length > 0 && rest.text[rest.length - 1] == ']');
}
