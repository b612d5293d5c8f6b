/* The Firefox Profiler's processed format, as samply writes it: tables of columns, which each thread has for itself or,
 * in later versions, shares. samply leaves native functions as addresses, to be named from the binaries. */
#include "import/stacks/pfo-stacks.h"

#include <glib/gi18n.h>

#include "binary/pfo-binary-cache.h"
#include "binary/pfo-binary-search.h"
#include "import/stacks/pfo-json-documents.h"

#define MAX_NAMED_LIBRARIES 5

typedef enum
{
  STACK_PREFIX,
  STACK_PREFIX_OFFSET,
  STACK_FRAME,
  FRAME_FUNCTION,
  FRAME_ADDRESS,
  FRAME_LINE,
  FRAME_INLINE_DEPTH,
  FUNCTION_NAME,
  FUNCTION_RESOURCE,
  FUNCTION_FILE,
  FUNCTION_LINE,
  RESOURCE_LIBRARY,
  SAMPLE_STACK,
  SAMPLE_WEIGHT,
  SAMPLE_CPU,
  N_COLUMNS,
} Column;

static const struct
{
  const char *table, *name;
} column_names[N_COLUMNS] = {
  [STACK_PREFIX] = { "stackTable", "prefix" },
  [STACK_PREFIX_OFFSET] = { "stackTable", "prefixOffset" },
  [STACK_FRAME] = { "stackTable", "frame" },
  [FRAME_FUNCTION] = { "frameTable", "func" },
  [FRAME_ADDRESS] = { "frameTable", "address" },
  [FRAME_LINE] = { "frameTable", "line" },
  [FRAME_INLINE_DEPTH] = { "frameTable", "inlineDepth" },
  [FUNCTION_NAME] = { "funcTable", "name" },
  [FUNCTION_RESOURCE] = { "funcTable", "resource" },
  [FUNCTION_FILE] = { "funcTable", "fileName" },
  [FUNCTION_LINE] = { "funcTable", "lineNumber" },
  [RESOURCE_LIBRARY] = { "resourceTable", "lib" },
  [SAMPLE_STACK] = { "samples", "stack" },
  [SAMPLE_WEIGHT] = { "samples", "weight" },
  [SAMPLE_CPU] = { "samples", "threadCPUDelta" },
};

typedef struct
{
  GArray *columns[N_COLUMNS]; /* double */
  GPtrArray *strings;
  GArray *nodes; /* PfoId by stack */
  const char *weight_type;
  PfoThread thread;
} Tables;

typedef struct
{
  PfoId module;
  const char *path, *code_id;
  PfoBinary *binary;
  gboolean was_searched;
} Library;

typedef struct
{
  PfoReading *reading;
  PfoJson *json;
  PfoRun *run;
  GArray *libraries;
  Tables shared;
  double interval; /* milliseconds */
  double cpu_unit; /* seconds, or NAN */

  guint64 n_skipped;
} Firefox;

static gboolean
is_named_in (const char *start)
{
  return strstr (start, "\"preprocessedProfileVersion\"") != NULL;
}

static void
tables_init (Tables *tables)
{
  *tables = (Tables){ .strings = g_ptr_array_new (),
                      .nodes = g_array_new (FALSE, FALSE, sizeof (PfoId)),
                      .thread = { .pid = -1, .tid = -1, .rank = -1 } };
  for (guint i = 0; i < N_COLUMNS; i++)
    tables->columns[i] = g_array_new (FALSE, FALSE, sizeof (double));
}

static void
tables_clear (Tables *tables)
{
  for (guint i = 0; i < N_COLUMNS; i++)
    g_array_unref (tables->columns[i]);
  g_ptr_array_unref (tables->strings);
  g_array_unref (tables->nodes);
}

static const char *
read_string (Firefox *self)
{
  return pfo_run_intern (self->run, pfo_json_string (self->json), -1);
}

/* A number, or a text such as "3221.1" where the id was used again. */
static gint32
read_id (PfoJson *json)
{
  const char *text = pfo_json_peek (json) == '"' ? pfo_json_string (json) : NULL;
  double id = text != NULL ? g_ascii_strtod (text, NULL) : pfo_json_number (json);

  return id >= 0 && id <= G_MAXINT32 ? (gint32) id : -1;
}

static void
read_table (Firefox *self, Tables *tables)
{
  PfoJson *json = self->json;
  g_autofree char *table = g_strdup (json->text->str);

  for (gboolean open = pfo_json_enter (json, '{'); open && pfo_json_next_member (json);)
    {
      guint i = 0;

      while (i < N_COLUMNS
             && !(g_str_equal (table, column_names[i].table) && pfo_json_key_is (json, column_names[i].name)))
        i++;
      if (i < N_COLUMNS)
        pfo_json_numbers (json, tables->columns[i]);
      else if (g_str_equal (table, "samples") && pfo_json_key_is (json, "weightType"))
        tables->weight_type = read_string (self);
      else
        pfo_json_skip (json);
    }
}

static void
read_tables (Firefox *self, Tables *tables)
{
  PfoJson *json = self->json;

  for (gboolean open = pfo_json_enter (json, '{'); open && pfo_json_next_member (json);)
    if (pfo_json_key_is (json, "stringArray"))
      for (gboolean listed = pfo_json_enter (json, '['); listed && pfo_json_next_element (json);)
        g_ptr_array_add (tables->strings, (gpointer) read_string (self));
    else if (pfo_json_key_is (json, "name"))
      tables->thread.name = read_string (self);
    else if (pfo_json_key_is (json, "pid"))
      tables->thread.pid = read_id (json);
    else if (pfo_json_key_is (json, "tid"))
      tables->thread.tid = read_id (json);
    else
      read_table (self, tables);
}

/* NAN for null, and outside the table. */
static double
look_up (const Tables *tables, Column column, double row)
{
  return row >= 0 && row < tables->columns[column]->len ? g_array_index (tables->columns[column], double, (guint) row)
                                                        : (double) NAN;
}

static const char *
get_string (const Firefox *self, const Tables *tables, double index)
{
  const GPtrArray *strings = tables->strings->len > 0 ? tables->strings : self->shared.strings;

  return index >= 0 && index < strings->len ? strings->pdata[(guint) index] : NULL;
}

static guint32
to_line (double value)
{
  return value > 0 && value <= G_MAXINT32 ? (guint32) value : 0;
}

/* Only the very build that was profiled may name an address. */
static void
search_binary (const Firefox *self, Library *library)
{
  const PfoReading *reading = self->reading;
  PfoSearchPaths paths = { reading->options->sysroot, reading->options->symbol_folders,
                           .cancellable = reading->job != NULL ? reading->job->cancellable : NULL };
  PfoBuildId id = { 0 };
  PfoFound found;

  for (const char *p = library->code_id;
       p != NULL && id.length < PFO_BUILD_ID_MAX && g_ascii_isxdigit (p[0]) && g_ascii_isxdigit (p[1]); p += 2)
    id.bytes[id.length++] = g_ascii_xdigit_value (p[0]) << 4 | g_ascii_xdigit_value (p[1]);
  library->was_searched = TRUE;
  if (id.length > 0 && library->path != NULL)
    library->binary = pfo_search_binary (&paths, library->path, &id, &found);
}

/* Addresses count from the start of the image. */
static const char *
name_address (const Firefox *self, Library *library, double offset)
{
  guint64 base;

  if (!library->was_searched)
    search_binary (self, library);
  if (library->binary == NULL || !(offset >= 0 && offset < 1e15)
      || !pfo_binary_offset_to_address (library->binary, 0, &base))
    return NULL;

  const PfoSymbolTable *symbols = pfo_binary_get_symbols (library->binary);
  int index = pfo_symbol_table_lookup (symbols, base + (guint64) offset);

  return index >= 0 ? pfo_run_intern (self->run, pfo_symbol_table_get (symbols, index)->name, -1) : NULL;
}

static PfoId
ensure_frame (Firefox *self, const Tables *tables, double row)
{
  double function = look_up (tables, FRAME_FUNCTION, row);
  double index = look_up (tables, RESOURCE_LIBRARY, look_up (tables, FUNCTION_RESOURCE, function));
  Library *library =
      index >= 0 && index < self->libraries->len ? &g_array_index (self->libraries, Library, (guint) index) : NULL;
  PfoId module = library != NULL ? library->module : PFO_NONE;
  const char *name = get_string (self, tables, look_up (tables, FUNCTION_NAME, function)), *symbol;
  PfoFrame frame = { .file = get_string (self, tables, look_up (tables, FUNCTION_FILE, function)),
                     .inlined = look_up (tables, FRAME_INLINE_DEPTH, row) > 0 };

  if (name == NULL)
    return PFO_NONE;
  if (module != PFO_NONE && g_str_has_prefix (name, "0x")
      && (symbol = name_address (self, library, look_up (tables, FRAME_ADDRESS, row))) != NULL)
    name = symbol;
  frame.line = frame.file != NULL ? to_line (look_up (tables, FRAME_LINE, row)) : 0;
  frame.function = pfo_run_ensure_function (self->run, name, module, module == PFO_NONE ? frame.file : NULL);
  pfo_run_function (self->run, frame.function)->file = frame.file;
  pfo_run_function (self->run, frame.function)->line = to_line (look_up (tables, FUNCTION_LINE, function));
  return pfo_run_ensure_frame (self->run, &frame);
}

/* A stack's caller comes before it. A damaged stack is PFO_NONE, and so is each one on top of it. */
static void
build_stacks (Firefox *self, Tables *tables)
{
  for (guint i = 0; i < tables->columns[STACK_FRAME]->len && pfo_job_step (self->reading->job, i, NULL); i++)
    {
      double offset = look_up (tables, STACK_PREFIX_OFFSET, i);
      double prefix = offset > 0 ? i - offset : look_up (tables, STACK_PREFIX, i);
      PfoId parent = prefix >= 0 && prefix < i ? g_array_index (tables->nodes, PfoId, (guint) prefix) : PFO_NONE;
      PfoId frame = ensure_frame (self, tables, look_up (tables, STACK_FRAME, i));
      PfoId node = frame != PFO_NONE && (parent != PFO_NONE || !(prefix >= 0))
                       ? pfo_run_ensure_node (self->run, parent, frame)
                       : PFO_NONE;

      g_array_append_val (tables->nodes, node);
    }
}

static void
add_samples (Firefox *self, const Tables *tables, const GArray *nodes)
{
  static const char *const others[] = { "tracing-ms", "bytes", NULL };
  const char *type = tables->weight_type;
  PfoProfile *profile =
      pfo_run_ensure_profile (self->run, type != NULL && g_strv_contains (others, type) ? type : "samples");
  PfoId thread = self->run->threads->len;

  g_array_append_val (self->run->threads, tables->thread);

  for (guint i = 0; i < tables->columns[SAMPLE_STACK]->len && pfo_job_step (self->reading->job, i, NULL); i++)
    {
      double stack = look_up (tables, SAMPLE_STACK, i), cpu = look_up (tables, SAMPLE_CPU, i) * self->cpu_unit * 1e9;
      double weight = tables->columns[SAMPLE_WEIGHT]->len > 0 ? look_up (tables, SAMPLE_WEIGHT, i) : 1;
      PfoId node = stack >= 0 && stack < nodes->len ? g_array_index (nodes, PfoId, (guint) stack) : PFO_NONE;

      if (node == PFO_NONE || !pfo_stacks_is_weight (weight))
        {
          self->n_skipped += !isnan (stack);
          continue;
        }
      if (weight > 0)
        pfo_profile_add_weight (profile, node, thread, weight);
      if (cpu > 0 && pfo_stacks_is_weight (cpu))
        pfo_profile_add_weight (pfo_run_ensure_profile (self->run, "cpu"), node, thread, cpu);
    }
}

static void
read_thread (Firefox *self)
{
  Tables tables;

  tables_init (&tables);
  read_tables (self, &tables);
  build_stacks (self, &tables);
  if (tables.columns[SAMPLE_STACK]->len > 0)
    add_samples (self, &tables, tables.nodes->len > 0 ? tables.nodes : self->shared.nodes);
  tables_clear (&tables);
}

static void
read_library (Firefox *self)
{
  PfoJson *json = self->json;
  Library library = { PFO_NONE };
  const char *name = NULL;

  for (gboolean open = pfo_json_enter (json, '{'); open && pfo_json_next_member (json);)
    if (pfo_json_key_is (json, "name"))
      name = read_string (self);
    else if (pfo_json_key_is (json, "path"))
      library.path = read_string (self);
    else if (pfo_json_key_is (json, "codeId"))
      library.code_id = read_string (self);
    else
      pfo_json_skip (json);
  if ((library.module = pfo_run_ensure_module (self->run, name)) != PFO_NONE)
    {
      pfo_run_module (self->run, library.module)->path = library.path;
      pfo_run_module (self->run, library.module)->build_id = library.code_id;
    }
  g_array_append_val (self->libraries, library);
}

static void
read_meta (Firefox *self)
{
  PfoJson *json = self->json;

  for (gboolean open = pfo_json_enter (json, '{'); open && pfo_json_next_member (json);)
    if (pfo_json_key_is (json, "interval"))
      self->interval = pfo_json_number (json);
    else if (pfo_json_key_is (json, "product"))
      pfo_run_set_fact (self->run, PFO_FACT_COMMAND, pfo_json_string (json));
    else if (pfo_json_key_is (json, "oscpu"))
      pfo_run_set_fact (self->run, PFO_FACT_SYSTEM, pfo_json_string (json));
    else if (!pfo_json_key_is (json, "sampleUnits"))
      pfo_json_skip (json);
    else
      for (gboolean has_units = pfo_json_enter (json, '{'); has_units && pfo_json_next_member (json);)
        {
          gboolean is_cpu = pfo_json_key_is (json, "threadCPUDelta");
          const char *unit = pfo_json_string (json);

          if (is_cpu)
            self->cpu_unit = pfo_stacks_seconds_per_unit (g_strcmp0 (unit, "µs") == 0 ? "us" : unit);
        }
}

/* The threads refer to everything else, so they are read in a second pass. */
static void
read_document (Firefox *self)
{
  PfoJson *json = self->json;
  const char *threads = NULL;

  for (gboolean open = pfo_json_enter (json, '{'); open && pfo_json_next_member (json);)
    if (pfo_json_key_is (json, "meta"))
      read_meta (self);
    else if (pfo_json_key_is (json, "shared"))
      read_tables (self, &self->shared);
    else if (pfo_json_key_is (json, "libs"))
      for (gboolean listed = pfo_json_enter (json, '['); listed && pfo_json_next_element (json);)
        read_library (self);
    else
      {
        threads = pfo_json_key_is (json, "threads") ? json->at : threads;
        pfo_json_skip (json);
      }
  if (threads == NULL)
    return;

  const char *end = json->at;

  build_stacks (self, &self->shared);
  json->at = json->checked = threads;
  for (gboolean listed = pfo_json_enter (json, '['); listed && pfo_json_next_element (json);)
    read_thread (self);
  json->at = end;
}

static void
warn_of_missing_binaries (const Firefox *self)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0, n = 0; i < self->libraries->len && n <= MAX_NAMED_LIBRARIES; i++)
    {
      const Library *library = &g_array_index (self->libraries, Library, i);

      if (library->was_searched && library->binary == NULL)
        g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "",
                                n++ < MAX_NAMED_LIBRARIES ? pfo_run_module (self->run, library->module)->name : "…");
    }
  if (names->len > 0)
    pfo_report_warn (self->reading->report,
                     _ ("Functions are shown as addresses where the profiled build was not found: %s."), names->str);
}

/* samply samples waiting threads too, so its samples are no CPU time, however many threads there are. */
static gboolean
set_units (const Firefox *self)
{
  double sampled = 0, running = NAN;
  gboolean has_samples = FALSE;

  for (guint i = 0; i < self->run->profiles->len; i++)
    {
      PfoProfile *profile = self->run->profiles->pdata[i];
      gboolean is_cpu = g_str_equal (profile->event, "cpu"), is_traced = g_str_equal (profile->event, "tracing-ms");

      has_samples |= profile->samples->len > 0;
      profile->unit = is_cpu || is_traced ? pfo_run_intern (self->run, is_cpu ? "nanoseconds" : "milliseconds", -1)
                                          : profile->event;
      if (is_cpu || is_traced)
        pfo_stacks_set_time (profile, is_cpu ? 1e-9 : 1e-3, is_cpu ? PFO_CLOCK_CPU : PFO_CLOCK_WALL);
      else if (g_str_equal (profile->event, "samples") && self->interval > 0 && self->interval < 1e6)
        {
          pfo_stacks_set_time (profile, self->interval / 1e3, PFO_CLOCK_WALL);
          sampled = profile->seconds;
          profile->n_samples = round (profile->seconds * 1e3 / self->interval);
        }
      running = is_cpu ? profile->seconds : running;
    }
  if (running < 0.8 * sampled)
    pfo_report_warn (self->reading->report,
                     _ ("Threads were waiting in %.0f%% of the samples. For CPU time alone, choose the event “cpu”."),
                     100 - 100 * running / sampled);
  return has_samples;
}

static gboolean
read_run (PfoReading *reading, PfoJson *json, GError **error)
{
  g_autoptr (GArray) libraries = g_array_new (FALSE, FALSE, sizeof (Library));
  Firefox self = { reading, json, pfo_report_add_run (reading->report, "firefox"), libraries, .cpu_unit = NAN };

  tables_init (&self.shared);
  read_document (&self);
  tables_clear (&self.shared);
  warn_of_missing_binaries (&self);
  for (guint i = 0; i < libraries->len; i++)
    g_clear_pointer (&g_array_index (libraries, Library, i).binary, pfo_binary_cache_release);
  if (!pfo_json_finish (json, error))
    return FALSE;
  if (!set_units (&self))
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The profile holds no samples"));
      return FALSE;
    }
  pfo_warn_of_damage (reading->report, self.n_skipped);
  return TRUE;
}

static const PfoJsonFormat format = { is_named_in, read_run };

static int
sniff (const PfoHead *head)
{
  return pfo_json_documents_sniff (&format, head);
}

static gboolean
read_bytes (PfoReading *reading, GBytes *bytes, GError **error)
{
  return pfo_json_documents_read (&format, reading, bytes, error);
}

const PfoReader pfo_firefox_reader = { .name = "firefox", .sniff = sniff, .read_bytes = read_bytes };
