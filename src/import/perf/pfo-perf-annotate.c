/* `perf annotate`: --stdio, --stdio2 and copies of the interactive screen. Its percents are of one function; only
 * counts relate functions. */
#include "import/perf/pfo-perf-readers.h"

#include <glib/gi18n.h>

#include "import/perf/pfo-perf-header.h"
#include "import/perf/pfo-perf-mend.h"
#include "import/perf/pfo-perf-screen.h"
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
  double weight;      /* its samples, or else its period; NAN where the text has neither */
  gboolean is_global; /* the figures are of the whole run */
} Block;

typedef enum
{
  BEFORE_BLOCK,
  BEFORE_LABEL, /* --stdio: after the heading, and before "<main>:" */
  BEFORE_NAME,  /* --stdio2 and the screen: after the title, and before "main() /bin/app" */
  IN_LISTING,
  IN_SCREEN,
} State;

typedef struct
{
  PfoReading *reading;
  PfoRun *run;
  GArray *blocks;
  GHashTable *annotated; /* the event, module and name of each block, to its number from 1 */
  State state;
  gboolean after_prompt;
  PfoPerfScreen screen;

  /* What the last heading or title says of the coming block. */
  GStrv events;
  char *path;
  Block coming;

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
  double n_samples = 0, weight = 0;
  guint n_functions = 0;

  for (guint i = 0; i < parser->blocks->len; i++)
    if (blocks[i].profile == profile)
      {
        n_samples += blocks[i].n_samples;
        weight += blocks[i].weight;
        n_functions++;
      }
  for (guint i = 0; i < parser->blocks->len && pfo_job_check (parser->reading->job, NULL); i++)
    {
      if (blocks[i].profile != profile)
        continue;
      if (blocks[i].is_global)
        {
          finish_block (parser, &blocks[i], fmin (sum_figures (&blocks[i]), 100));
          continue;
        }
      finish_block (parser, &blocks[i], weight > 0 ? 100 * blocks[i].weight / weight : 100.0 / n_functions);
      profile->n_samples = n_samples;
      pfo_report_warn (parser->reading->report,
                       weight > 0 || n_functions == 1
                           ? _ ("Shares are of the annotated functions, not of the whole run.")
                           : _ ("This annotation has no sample counts, so its functions cannot be weighed against each "
                                "other: each is given the same share. Annotate with “--stdio” or “-n”."));
    }
}

static void
end_run (Parser *parser)
{
  for (guint i = 0; parser->run != NULL && i < parser->run->profiles->len; i++)
    finish_profile (parser, parser->run->profiles->pdata[i]);
  parser->run = NULL;
  g_array_set_size (parser->blocks, 0);
  g_hash_table_remove_all (parser->annotated);
}

/* A function that comes again begins another run, unless it may be a namesake in the middle of one. */
static void
add_block (Parser *parser, const char *name, gsize length)
{
  const char *slash = strrchr (parser->path, '/'), *module = slash != NULL ? slash + 1 : parser->path;
  const char *event = parser->events != NULL ? parser->events[0] : NULL;
  char *key = g_strdup_printf ("%s\t%s\t%.*s", event != NULL ? event : "", module, (int) length, name);
  guint earlier = GPOINTER_TO_UINT (g_hash_table_lookup (parser->annotated, key));
  Block block = parser->coming;

  if (earlier == 1 || (earlier > 1 && parser->after_prompt))
    end_run (parser);
  if (parser->run == NULL)
    parser->run = pfo_report_add_run (parser->reading->report, "perf-annotate");
  if (event != NULL && parser->events[1] != NULL)
    pfo_report_warn (parser->reading->report, _ ("Of a group of events, the annotation counts the samples of the first "
                                                 "alone, so only that one is shown."));

  PfoRun *run = parser->run;
  PfoId module_id = pfo_run_ensure_module (run, pfo_run_intern (run, module, -1));

  name = pfo_run_intern (run, name, (gssize) length);
  block.function = g_hash_table_contains (parser->annotated, key)
                       ? pfo_run_add_function (run, name, module_id)
                       : pfo_run_ensure_function (run, name, module_id, NULL);
  block.profile = pfo_run_ensure_profile (run, event);
  block.first = block.end = block.profile->instructions->len;
  g_array_append_val (parser->blocks, block);
  g_hash_table_insert (parser->annotated, key, GUINT_TO_POINTER (parser->blocks->len));
  parser->after_prompt = FALSE;
  parser->file = NULL;
}

/* "PROGRAM for EVENT (259 samples, percent: local period)", of which old versions have only the start. */
static void
read_heading (Parser *parser, const char *line, char *text)
{
  char *details = g_strrstr (text, " (");
  const char *p = details != NULL ? details + 2 : "";
  guint64 count;

  parser->coming = (Block){ .n_samples = NAN, .weight = NAN };
  if (pfo_scan_u64 (&p, &count) && pfo_scan_literal (&p, " samples"))
    {
      parser->coming.weight = parser->coming.n_samples = count;
      parser->coming.is_global = strstr (p, "global") != NULL && g_str_has_prefix (line, "Percent");
      *details = '\0';
    }

  char *event = g_strrstr (text, " for ");

  g_clear_pointer (&parser->events, g_strfreev);
  if (event != NULL)
    {
      *event = '\0';
      event = pfo_trim (event + strlen (" for "));
      parser->events = pfo_perf_split_events (event, strlen (event));
    }
  g_free (parser->path);
  parser->path = g_strdup (pfo_trim (text));
  parser->state = BEFORE_LABEL;
}

/* "0000000000001e20 <main>:", in newer versions after a line number. */
static void
read_label (Parser *parser, const char *text)
{
  const char *open = strstr (text, " <");
  gsize length = open != NULL ? strlen (open) : 0;

  if (length > 4 && open - text >= 8 && g_ascii_isxdigit (open[-1]) && g_ascii_isxdigit (open[-8])
      && g_str_has_suffix (open, ">:"))
    {
      add_block (parser, open + 2, length - 4);
      parser->state = IN_LISTING;
    }
}

/* Its count of samples is of the whole run, and so weighs no function. */
static void
read_title (Parser *parser, const char *text)
{
  PfoPerfTitle title;

  pfo_perf_title_parse (text, &title);
  g_strfreev (parser->events);
  parser->events = title.events;
  parser->coming.is_global = strstr (text, "[percent: global") != NULL;
  parser->state = BEFORE_NAME;
}

static void
read_name (Parser *parser, char *text)
{
  gboolean is_global =
      strstr (text, "[Percent: global") != NULL || (parser->state == BEFORE_NAME && parser->coming.is_global);
  const char *path = pfo_perf_screen_split_name (text);

  if (path == NULL)
    return;
  g_free (parser->path);
  parser->path = g_strdup (path);
  parser->coming = (Block){ .n_samples = NAN, .weight = NAN, .is_global = is_global };
  add_block (parser, text, strlen (text));
  parser->screen = (PfoPerfScreen){ 0 };
  parser->state = IN_SCREEN;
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

static void
add_instruction (Parser *parser, Block *block, guint64 address, double figure, char *text)
{
  PfoInstruction instruction = { .function = block->function, .address = address, .share = figure };
  char *comment = g_strrstr (text, " // ");

  if (comment != NULL && read_position (parser, comment + 4, strlen (comment + 4)))
    *comment = '\0';
  instruction.text = pfo_run_intern (parser->run, pfo_trim (text), -1);
  instruction.file = parser->file;
  instruction.line = parser->file != NULL ? parser->line : 0;
  g_array_append_val (block->profile->instructions, instruction);
  block->end++;
}

/* "1.18 :   1e70:   mov 0x0(%r13),%r10 // file.c:5" */
static gboolean
read_instruction (Parser *parser, Block *block, char *text)
{
  const char *p = text;
  guint64 address;
  double figure;

  if (!g_ascii_isdigit (*p) || !pfo_scan_decimal (&p, &figure) || figure > 1e20)
    return FALSE;
  p += strspn (p, " \t0123456789.,");
  if (!pfo_scan_literal (&p, ":") || (p = pfo_skip_blanks (p), !pfo_scan_hex (&p, &address))
      || !pfo_scan_literal (&p, ":"))
    return FALSE;
  add_instruction (parser, block, address, figure, text + (p - text));
  return TRUE;
}

static void
read_screen_line (Parser *parser, Block *block, char *line)
{
  double figure;
  char *text;

  if (!pfo_perf_screen_read_line (&parser->screen, line, &figure, &text))
    {
      if (*pfo_skip_word (text) == '\0')
        read_position (parser, text, strlen (text));
      return;
    }
  add_instruction (parser, block, 0, figure, text);
  if (parser->screen.unit == PFO_PERF_SCREEN_PERCENT)
    return;
  block->is_global = FALSE;
  block->weight = fmax (block->weight, 0) + figure;
  if (parser->screen.unit == PFO_PERF_SCREEN_SAMPLES)
    block->n_samples = block->weight;
}

static void
read_line (Parser *parser, char *line)
{
  char *text = pfo_trim (line);
  const char *heading = find_heading (text);
  Block *block = parser->blocks->len > 0 ? &g_array_index (parser->blocks, Block, parser->blocks->len - 1) : NULL;

  if (heading != NULL)
    read_heading (parser, text, text + (heading - text));
  else if (pfo_perf_title_is (text))
    read_title (parser, text);
  else if (pfo_is_prompt (line))
    {
      parser->after_prompt = TRUE;
      parser->state = BEFORE_BLOCK;
    }
  else if (parser->state == BEFORE_NAME || strstr (text, " [Percent: ") != NULL)
    read_name (parser, text);
  else if (parser->state == BEFORE_LABEL && *text == ':')
    read_label (parser, text);
  else if (parser->state == IN_SCREEN && block != NULL)
    read_screen_line (parser, block, line);
  /* The summary's lines, which repeat the others, have a percent before the position. */
  else if (parser->state == IN_LISTING && block != NULL && *text != ':' && !read_instruction (parser, block, text)
           && *pfo_skip_word (text) == '\0')
    read_position (parser, text, strlen (text));
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (Block));
  g_autoptr (GHashTable) annotated = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Parser parser = { .reading = reading, .blocks = blocks, .annotated = annotated };
  gboolean fits = TRUE;

  pfo_lines_limit_count (lines);
  for (PfoLine line; fits && reading->report->runs->len <= PFO_LIMIT_RUNS && pfo_lines_next (lines, &line);)
    {
      /* The rows of a report need no title. */
      if (parser.run != NULL && pfo_perf_is_row_or_heading (line.text))
        {
          pfo_lines_unread (lines);
          break;
        }
      read_line (&parser, line.text);
      fits = parser.run == NULL || pfo_check_event_count (parser.run->profiles->len, error);
    }

  gboolean has_run = parser.run != NULL;

  end_run (&parser);
  g_strfreev (parser.events);
  g_free (parser.path);
  return fits && (has_run || pfo_lines_fail (lines, error, _ ("the annotation names no function")));
}

static gboolean
opens_report (const char *line)
{
  const char *bracket = strrchr (line, '[');

  return find_heading (line) != NULL
         || (bracket != NULL
             && (g_str_has_prefix (bracket, "[Percent: ")
                 || (g_str_has_prefix (bracket, "[percent: ") && pfo_perf_title_is (line))));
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
