/* `perf annotate --stdio`. Its percents are of one function; only the sample counts in the headings relate functions.
 */
#include "import/perf/pfo-perf-readers.h"

#include <glib/gi18n.h>

#include "import/perf/pfo-perf-header.h"
#include "import/pfo-scan.h"

#define HEADING "Source code & Disassembly of "

/* One function under one event. Its instructions hold the printed figures until all functions are known. */
typedef struct
{
  PfoProfile *profile;
  PfoId function;
  guint first;
  guint end;
  double n_samples;   /* NAN in old versions */
  gboolean is_global; /* the figures are of the whole run */
} Block;

typedef struct
{
  PfoReading *reading;
  PfoRun *run;
  GArray *blocks;
  PfoId module;

  /* perf names a line only where it changes, and only for instructions that have samples. */
  const char *file;
  guint32 line;
} Parser;

static const char *
find_heading (const char *line)
{
  const char *bar = strchr (line, '|');

  if (bar == NULL || bar - line > 200)
    return NULL;
  bar = pfo_skip_blanks (bar + 1);
  return pfo_scan_literal (&bar, HEADING) ? bar : NULL;
}

static Block *
get_block (const Parser *parser)
{
  return parser->blocks->len > 0 ? &g_array_index (parser->blocks, Block, parser->blocks->len - 1) : NULL;
}

/* "PROGRAM for EVENT (259 samples, percent: local period)", of which old versions have only the start. */
static void
read_heading (Parser *parser, const char *line, char *text)
{
  char *details = g_strrstr (text, " (");
  const char *p = details != NULL ? details + 2 : "";
  Block block = { .function = PFO_NONE, .n_samples = NAN };
  guint64 count;

  if (pfo_scan_u64 (&p, &count) && pfo_scan_literal (&p, " samples"))
    {
      block.n_samples = count;
      block.is_global = strstr (p, "global") != NULL && g_str_has_prefix (pfo_skip_blanks (line), "Percent");
      *details = '\0';
    }

  char *event = g_strrstr (text, " for ");
  g_auto (GStrv) events = NULL;

  if (event != NULL)
    {
      *event = '\0';
      event = pfo_trim (event + strlen (" for "));
      events = pfo_perf_split_events (event, strlen (event));
    }
  if (events != NULL && g_strv_length (events) > 1)
    pfo_report_warn (parser->reading->report, _ ("Of a group of events, the annotation counts the samples of the first "
                                                 "alone, so only that one is shown."));

  const char *path = pfo_trim (text), *slash = strrchr (path, '/');

  parser->module =
      pfo_run_ensure_module (parser->run, pfo_run_intern (parser->run, slash != NULL ? slash + 1 : path, -1));
  block.profile = pfo_run_ensure_profile (parser->run, events != NULL ? events[0] : NULL);
  block.first = block.end = block.profile->instructions->len;
  g_array_append_val (parser->blocks, block);
}

/* "0000000000001e20 <main>:", in newer versions after a line number. */
static void
read_symbol (Parser *parser, Block *block, const char *text)
{
  const char *open = strstr (text, " <");
  gsize length = open != NULL ? strlen (open) : 0;

  if (block->function == PFO_NONE && length > 4 && open - text >= 8 && g_ascii_isxdigit (open[-1])
      && g_ascii_isxdigit (open[-8]) && g_str_has_suffix (open, ">:"))
    block->function =
        pfo_run_add_function (parser->run, pfo_run_intern (parser->run, open + 2, length - 4), parser->module);
}

static gboolean
read_position (Parser *parser, const char *text, gsize length)
{
  gsize file_length;

  if (!pfo_perf_parse_position (text, length, &file_length, &parser->line))
    return FALSE;
  parser->file = pfo_run_intern (parser->run, text, file_length);
  return TRUE;
}

/* "1.18 :   1e70:   mov 0x0(%r13),%r10 // file.c:5" */
static gboolean
read_instruction (Parser *parser, Block *block, char *text)
{
  PfoInstruction instruction = { .function = block->function };
  const char *p = text;

  if (block->function == PFO_NONE || !g_ascii_isdigit (*p) || !pfo_scan_decimal (&p, &instruction.share)
      || instruction.share > 1e20)
    return FALSE;
  p += strspn (p, " \t0123456789.,");
  if (!pfo_scan_literal (&p, ":") || (p = pfo_skip_blanks (p), !pfo_scan_hex (&p, &instruction.address))
      || !pfo_scan_literal (&p, ":"))
    return FALSE;

  char *comment = g_strrstr (p, " // ");

  if (comment != NULL && read_position (parser, comment + 4, strlen (comment + 4)))
    *comment = '\0';
  instruction.text = pfo_run_intern (parser->run, pfo_trim (text + (p - text)), -1);
  instruction.file = parser->file;
  instruction.line = parser->file != NULL ? parser->line : 0;
  g_array_append_val (block->profile->instructions, instruction);
  block->end++;
  return TRUE;
}

static double
sum_figures (const Block *block)
{
  double sum = 0;

  for (guint i = block->first; i < block->end; i++)
    sum += g_array_index (block->profile->instructions, PfoInstruction, i).share;
  return sum;
}

static void
finish_block (Parser *parser, const Block *block, double share)
{
  PfoProfile *profile = block->profile;
  PfoFunction *function = pfo_run_function (parser->run, block->function);
  double sum = sum_figures (block);

  pfo_columns_set (&profile->functions, PFO_ROLE_SHARE, block->function, share);
  pfo_columns_set (&profile->functions, PFO_ROLE_SAMPLES, block->function, block->n_samples);
  for (guint i = block->first; i < block->end; i++)
    {
      PfoInstruction *instruction = &g_array_index (profile->instructions, PfoInstruction, i);

      instruction->share = sum > 0 ? instruction->share * share / sum : 0;
      if (instruction->share == 0 || instruction->line == 0)
        {
          instruction->file = NULL;
          instruction->line = 0;
          continue;
        }

      PfoLineCost cost = { block->function, instruction->line, instruction->file, instruction->share, NAN };

      g_array_append_val (profile->lines, cost);
      if (function->file == NULL)
        {
          function->file = cost.file;
          function->line = cost.line;
        }
    }
}

static void
finish_profile (Parser *parser, PfoProfile *profile)
{
  const Block *blocks = (const Block *) parser->blocks->data;
  double n_samples = 0;
  guint n_functions = 0;

  for (guint i = 0; i < parser->blocks->len; i++)
    if (blocks[i].profile == profile && blocks[i].function != PFO_NONE)
      {
        n_samples += blocks[i].n_samples;
        n_functions++;
      }
  for (guint i = 0; i < parser->blocks->len; i++)
    {
      if (blocks[i].profile != profile || blocks[i].function == PFO_NONE)
        continue;
      if (blocks[i].is_global)
        {
          finish_block (parser, &blocks[i], fmin (sum_figures (&blocks[i]), 100));
          continue;
        }
      finish_block (parser, &blocks[i], n_samples > 0 ? 100 * blocks[i].n_samples / n_samples : 100.0 / n_functions);
      profile->n_samples = n_samples;
      pfo_report_warn (parser->reading->report,
                       n_samples > 0 || n_functions == 1
                           ? _ ("Shares are of the annotated functions, not of the whole run.")
                           : _ ("This annotation has no sample counts, so its functions cannot be weighed against each "
                                "other: each is given the same share."));
    }
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (Block));
  Parser parser = { .reading = reading,
                    .run = pfo_report_add_run (reading->report, "perf-annotate"),
                    .blocks = blocks };

  pfo_lines_limit_count (lines);
  for (PfoLine line; parser.run->profiles->len <= PFO_LIMIT_EVENTS && pfo_lines_next (lines, &line);)
    {
      char *text = pfo_trim (line.text);
      const char *heading = find_heading (text);
      Block *block = get_block (&parser);

      if (heading != NULL)
        {
          read_heading (&parser, text, text + (heading - text));
          parser.file = NULL;
        }
      else if (block != NULL && *text == ':')
        read_symbol (&parser, block, text);
      /* The summary's lines, which repeat the others, have a percent before the position. */
      else if (block != NULL && !read_instruction (&parser, block, text) && *pfo_skip_word (text) == '\0')
        read_position (&parser, text, strlen (text));
    }
  for (guint i = 0; i < parser.run->profiles->len; i++)
    finish_profile (&parser, parser.run->profiles->pdata[i]);
  return parser.run->functions->len > 0 || pfo_lines_fail (lines, error, _ ("the annotation names no function"));
}

static gboolean
opens_report (const char *line)
{
  return find_heading (line) != NULL;
}

static int
sniff (const PfoHead *head)
{
  for (guint i = 0; i < head->n_lines; i++)
    if (opens_report (head->lines[i].text))
      return PFO_SCORE_STRONG;
  return PFO_SCORE_NONE;
}

const PfoReader pfo_perf_annotate_reader = {
  .name = "perf-annotate",
  .sniff = sniff,
  .read_lines = read_lines,
  .opens_report = opens_report,
};
