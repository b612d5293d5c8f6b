/* pprof's profile.proto. Its tables refer to each other in any order, so each is read in a pass of its own. */
#include "import/stacks/pfo-stacks.h"

#include <glib/gi18n.h>
#include <string.h>

#include "import/stacks/pfo-protobuf.h"

/* Field numbers. */
enum
{
  SAMPLE_TYPE = 1,
  SAMPLE,
  MAPPING,
  LOCATION,
  FUNCTION,
  STRING,
  DROP_FRAMES,
  KEEP_FRAMES,
  PERIOD_TYPE = 11,
  COMMENT = 13,
  DEFAULT_SAMPLE_TYPE,
  LAST_FIELD,
};
enum
{
  ID = 1,
  TYPE_NAME = 1,
  TYPE_UNIT = 2,
  SAMPLE_LOCATIONS = 1,
  SAMPLE_VALUES = 2,
  MAPPING_FILE = 5,
  MAPPING_BUILD_ID = 6,
  LOCATION_MAPPING = 2,
  LOCATION_ADDRESS = 3,
  LOCATION_LINE = 4,
  LINE_FUNCTION = 1,
  LINE_NUMBER = 2,
  FUNCTION_NAME = 2,
  FUNCTION_SYSTEM_NAME = 3,
  FUNCTION_FILE = 4,
  FUNCTION_LINE = 5,
  N_NUMBERS = 7,
};

typedef struct
{
  PfoRun *run;
  GPtrArray *strings;
  GHashTable *modules;   /* a mapping's id to its module, plus 1 */
  GHashTable *functions; /* id to its numbers */
  GHashTable *locations; /* id to a GArray of frames, the innermost first */
  GArray *stack, *values;
  GArray *dropped; /* guint8 by function; NULL where the profile drops no frames */
  gboolean has_bad_pattern;
  guint64 n_skipped;
  GError *error;
} Pprof;

#define KEY(id) GSIZE_TO_POINTER ((gsize) (id))

/* There is no magic number: every field must be one of a profile's, of the right type. */
static int
sniff (const PfoHead *head)
{
  PfoMessage message = { (const guint8 *) head->data, (const guint8 *) head->data + head->length };
  gboolean has_type = FALSE, has_empty_string = FALSE;
  guint n_fields = 0;
  PfoProtobufField field;

  for (; pfo_protobuf_next (&message, &field); n_fields++)
    {
      if (field.number == 0 || field.number > LAST_FIELD
          || (field.number != COMMENT && field.is_bytes != (field.number <= STRING || field.number == PERIOD_TYPE)))
        return PFO_SCORE_NONE;
      has_type |= field.number == SAMPLE_TYPE && field.bytes.end - field.bytes.at <= 12
                  && field.bytes.at < field.bytes.end && field.bytes.at[0] == TYPE_NAME << 3;
      has_empty_string |= field.number == STRING && field.bytes.at == field.bytes.end;
    }
  return (has_type && n_fields >= 3) || (n_fields >= 100 && (has_empty_string || head->n_lines == 0))
             ? PFO_SCORE_STRONG + 15
             : PFO_SCORE_NONE;
}

/* NULL where it is empty or missing. */
static const char *
get_string (const Pprof *self, guint64 index)
{
  const char *text = index < self->strings->len ? g_ptr_array_index (self->strings, index) : NULL;

  return text != NULL && text[0] != '\0' ? text : NULL;
}

static guint32
to_line (guint64 value)
{
  return value <= G_MAXINT32 ? (guint32) value : 0;
}

static void
read_string (Pprof *self, PfoMessage message)
{
  g_ptr_array_add (self->strings,
                   (gpointer) pfo_run_intern (self->run, (const char *) message.at, message.end - message.at));
}

static void
read_sample_type (Pprof *self, PfoMessage message)
{
  guint64 numbers[N_NUMBERS];
  PfoProfile *profile;

  pfo_protobuf_numbers (message, numbers, N_NUMBERS);
  if (!pfo_check_event_count (self->run->profiles->len + 1, &self->error))
    return;
  profile = pfo_profile_new (get_string (self, numbers[TYPE_NAME]));
  profile->unit = get_string (self, numbers[TYPE_UNIT]);
  g_ptr_array_add (self->run->profiles, profile);
}

static void
read_mapping (Pprof *self, PfoMessage message)
{
  guint64 numbers[N_NUMBERS];
  const char *path;
  PfoId module;

  pfo_protobuf_numbers (message, numbers, N_NUMBERS);
  path = get_string (self, numbers[MAPPING_FILE]);
  module = path != NULL ? pfo_stacks_ensure_module (self->run, path, strlen (path)) : PFO_NONE;
  if (module == PFO_NONE)
    return;
  pfo_run_module (self->run, module)->build_id = get_string (self, numbers[MAPPING_BUILD_ID]);
  g_hash_table_insert (self->modules, KEY (numbers[ID]), GUINT_TO_POINTER (module + 1));
}

static void
read_function (Pprof *self, PfoMessage message)
{
  guint64 *numbers = g_new (guint64, N_NUMBERS);

  pfo_protobuf_numbers (message, numbers, N_NUMBERS);
  g_hash_table_insert (self->functions, KEY (numbers[ID]), numbers);
}

static gboolean
read_line (Pprof *self, PfoMessage message, PfoId module, PfoFrame *frame)
{
  guint64 numbers[N_NUMBERS];
  const guint64 *function;
  const char *name;

  pfo_protobuf_numbers (message, numbers, N_NUMBERS);
  function = g_hash_table_lookup (self->functions, KEY (numbers[LINE_FUNCTION]));
  if (function == NULL)
    return FALSE;
  name = get_string (self, function[FUNCTION_NAME]);
  if (name == NULL && (name = get_string (self, function[FUNCTION_SYSTEM_NAME])) == NULL)
    return FALSE;
  frame->file = get_string (self, function[FUNCTION_FILE]);
  frame->line = to_line (numbers[LINE_NUMBER]);
  frame->function = pfo_run_ensure_function (self->run, name, module, module == PFO_NONE ? frame->file : NULL);
  pfo_run_function (self->run, frame->function)->file = frame->file;
  pfo_run_function (self->run, frame->function)->line = to_line (function[FUNCTION_LINE]);
  return TRUE;
}

static void
read_location (Pprof *self, PfoMessage message)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (PfoId));
  PfoFrame frame = { .function = PFO_NONE }, outer = { 0 };
  guint64 numbers[N_NUMBERS];
  PfoProtobufField field;
  PfoId module;

  pfo_protobuf_numbers (message, numbers, N_NUMBERS);
  module = GPOINTER_TO_UINT (g_hash_table_lookup (self->modules, KEY (numbers[LOCATION_MAPPING]))) - 1;
  /* Every line but the last is inlined in the next. */
  while (pfo_protobuf_next (&message, &field))
    if (field.number == LOCATION_LINE && read_line (self, field.bytes, module, &outer))
      {
        frame.inlined = TRUE;
        if (frame.function != PFO_NONE)
          g_array_append_vals (ids, &(PfoId){ pfo_run_ensure_frame (self->run, &frame) }, 1);
        frame = outer;
      }
  if (frame.function == PFO_NONE)
    {
      g_autofree char *address = g_strdup_printf ("0x%016" G_GINT64_MODIFIER "x", numbers[LOCATION_ADDRESS]);

      frame.function = pfo_run_ensure_function (self->run, pfo_run_intern (self->run, address, -1), module, NULL);
    }
  g_array_append_vals (ids, &(PfoId){ pfo_run_ensure_frame (self->run, &frame) }, 1);
  g_hash_table_insert (self->locations, KEY (numbers[ID]), ids);
}

/* NULL where there is none. It must match a whole name. */
static GRegex *
compile_pattern (Pprof *self, guint64 string)
{
  const char *pattern = get_string (self, string);

  if (pattern == NULL)
    return NULL;

  /* pprof's own expressions never backtrack; the limit keeps any other from running for long. */
  g_autofree char *whole = g_strdup_printf ("(*LIMIT_MATCH=20000)^(?:%s)$", pattern);
  GRegex *regex = g_regex_new (whole, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL);

  self->has_bad_pattern |= regex == NULL;
  return regex;
}

/* Patterns are written for names without their parameters. */
static char *
dup_bare_name (const char *symbol)
{
  const char *name = symbol + (*symbol == '.'), *p = name;

  while (
      (p = strchr (p, '(')) != NULL
      && (g_str_has_prefix (p, "(anonymous namespace)") || (p - name >= 8 && g_str_has_prefix (p - 8, "operator()"))))
    p++;
  return p != NULL ? g_strndup (name, p - name) : g_strdup (name);
}

static void
find_dropped (Pprof *self, PfoMessage whole, const PfoJob *job)
{
  guint64 numbers[LAST_FIELD];

  pfo_protobuf_numbers (whole, numbers, LAST_FIELD);

  g_autoptr (GRegex) drop = compile_pattern (self, numbers[DROP_FRAMES]);
  g_autoptr (GRegex) keep = compile_pattern (self, numbers[KEEP_FRAMES]);

  if (drop == NULL || self->has_bad_pattern)
    return;
  self->dropped = g_array_new (FALSE, FALSE, sizeof (guint8));
  for (PfoId id = 0; id < self->run->functions->len && pfo_job_check (job, &self->error); id++)
    {
      g_autofree char *name = dup_bare_name (pfo_run_function (self->run, id)->symbol);
      guint8 dropped = g_regex_match (drop, name, G_REGEX_MATCH_DEFAULT, NULL)
                       && (keep == NULL || !g_regex_match (keep, name, G_REGEX_MATCH_DEFAULT, NULL));

      g_array_append_val (self->dropped, dropped);
    }
}

static gboolean
is_dropped (const Pprof *self, PfoId frame)
{
  return self->dropped != NULL && g_array_index (self->dropped, guint8, pfo_run_frame (self->run, frame)->function);
}

/* A stack ends above its first dropped frame, but for those at its root. PFO_NONE where a location is missing. */
static PfoId
make_stack (Pprof *self)
{
  PfoId node = PFO_NONE;
  gsize depth = 0;
  gboolean has_kept = FALSE;

  for (guint i = self->stack->len; i-- > 0;)
    {
      const GArray *frames = g_hash_table_lookup (self->locations, KEY (g_array_index (self->stack, guint64, i)));

      if (frames == NULL || !pfo_stacks_check_depth (depth += frames->len, &self->error))
        return PFO_NONE;
      for (guint f = frames->len; f-- > 0;)
        {
          PfoId frame = g_array_index (frames, PfoId, f);

          if (has_kept && is_dropped (self, frame))
            return node;
          has_kept |= !is_dropped (self, frame);
          node = pfo_run_ensure_node (self->run, node, frame);
        }
    }
  if (node == PFO_NONE)
    {
      PfoFrame frame = { pfo_run_ensure_function (self->run, pfo_run_intern (self->run, "[unknown]", -1), PFO_NONE,
                                                  NULL) };

      node = pfo_run_ensure_node (self->run, PFO_NONE, pfo_run_ensure_frame (self->run, &frame));
    }
  return node;
}

static void
read_sample (Pprof *self, PfoMessage message)
{
  gboolean negative = FALSE;
  PfoProtobufField field;
  PfoId node;

  g_array_set_size (self->stack, 0);
  g_array_set_size (self->values, 0);
  while (pfo_protobuf_next (&message, &field))
    if (field.number == SAMPLE_LOCATIONS || field.number == SAMPLE_VALUES)
      pfo_protobuf_append (field, field.number == SAMPLE_LOCATIONS ? self->stack : self->values);
  for (guint i = 0; i < self->values->len; i++)
    negative |= g_array_index (self->values, gint64, i) < 0;
  node = !negative && self->values->len == self->run->profiles->len ? make_stack (self) : PFO_NONE;
  self->n_skipped += node == PFO_NONE;
  for (guint i = 0; node != PFO_NONE && i < self->values->len; i++)
    if (g_array_index (self->values, guint64, i) > 0)
      pfo_profile_add_weight (g_ptr_array_index (self->run->profiles, i), node, PFO_NONE,
                              (double) g_array_index (self->values, guint64, i));
}

static void
read_tables (Pprof *self, PfoMessage whole, const PfoJob *job)
{
  static const struct
  {
    guint number;
    void (*read) (Pprof *self, PfoMessage message);
  } passes[] = {
    { STRING, read_string },     { SAMPLE_TYPE, read_sample_type }, { MAPPING, read_mapping },
    { FUNCTION, read_function }, { LOCATION, read_location },       { SAMPLE, read_sample },
  };
  guint n_read = 0;

  for (gsize pass = 0; pass < G_N_ELEMENTS (passes) && self->error == NULL; pass++)
    {
      PfoMessage message = whole;
      PfoProtobufField field;

      if (passes[pass].number == SAMPLE)
        find_dropped (self, whole, job);
      while (self->error == NULL && pfo_protobuf_next (&message, &field))
        if (field.number == passes[pass].number && field.is_bytes && pfo_job_step (job, n_read++, &self->error))
          passes[pass].read (self, field.bytes);
      if (self->error == NULL && message.at != message.end)
        g_set_error (&self->error, PFO_ERROR, PFO_ERROR_DAMAGED,
                     _ ("The pprof profile is damaged or cut off at byte %lu"), (gulong) (message.at - whole.at));
    }
}

/* The default is the sample type that the file names, else the last. */
static gboolean
settle_profiles (Pprof *self, PfoMessage whole)
{
  guint64 numbers[LAST_FIELD];
  double n_samples = NAN;
  gboolean any = FALSE;

  pfo_protobuf_numbers (whole, numbers, LAST_FIELD);
  self->run->default_profile = self->run->profiles->len - 1;
  for (guint i = 0; i < self->run->profiles->len; i++)
    {
      PfoProfile *profile = g_ptr_array_index (self->run->profiles, i);
      double seconds = pfo_stacks_seconds_per_unit (profile->unit);

      any |= profile->samples->len > 0;
      if (profile->event != NULL && profile->event == get_string (self, numbers[DEFAULT_SAMPLE_TYPE]))
        self->run->default_profile = i;
      if (g_strcmp0 (profile->event, "samples") == 0)
        {
          n_samples = 0;
          for (guint s = 0; s < profile->samples->len; s++)
            n_samples += pfo_samples_weights (profile->samples)[s];
        }
      profile->n_samples = n_samples;
      if (!isnan (seconds))
        pfo_stacks_set_time (profile, seconds,
                             profile->event != NULL && g_str_has_prefix (profile->event, "cpu") ? PFO_CLOCK_CPU
                                                                                                : PFO_CLOCK_WALL);
    }
  return any;
}

static gboolean
read_bytes (PfoReading *reading, GBytes *bytes, GError **error)
{
  gsize length;
  const guint8 *data = g_bytes_get_data (bytes, &length);
  PfoMessage whole = { data, data + length };
  g_autoptr (GPtrArray) strings = g_ptr_array_new ();
  g_autoptr (GHashTable) modules = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) functions = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GHashTable) locations = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  g_autoptr (GArray) stack = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (guint64));
  Pprof self = { pfo_report_add_run (reading->report, "pprof"), strings, modules, functions, locations, stack, values };

  self.run->show_inlined = TRUE;
  read_tables (&self, whole, reading->job);
  g_clear_pointer (&self.dropped, g_array_unref);
  if (self.has_bad_pattern)
    pfo_report_warn (reading->report, _ ("The profile's pattern of frames to drop is damaged, so all are shown."));
  if (self.error == NULL && (strings->len == 0 || !settle_profiles (&self, whole)))
    g_set_error (&self.error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The profile holds no samples"));
  if (self.error != NULL)
    {
      g_propagate_error (error, self.error);
      return FALSE;
    }
  pfo_warn_of_damage (reading->report, self.n_skipped);
  return TRUE;
}

const PfoReader pfo_pprof_reader = { .name = "pprof", .sniff = sniff, .read_bytes = read_bytes };
