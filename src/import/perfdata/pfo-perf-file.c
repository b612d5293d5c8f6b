#include "import/perfdata/pfo-perf-file.h"

#include "import/pfo-reader.h"

#include <glib/gi18n.h>

#define PIPE_HEADER_SIZE 16
#define FEATURE_WORDS 4
#define SECTION_SIZE 16
#define BUILD_ID_HAS_SIZE (1 << 15)
#define EVENT_UPDATE_NAME 2

enum
{
  FEATURE_BUILD_ID = 2,
  FEATURE_HOSTNAME = 3,
  FEATURE_OSRELEASE = 4,
  FEATURE_VERSION = 5,
  FEATURE_ARCH = 6,
  FEATURE_CPUDESC = 8,
  FEATURE_CMDLINE = 11,
  FEATURE_EVENT_DESC = 12,
  FEATURE_PMU_MAPPINGS = 16,
  FEATURE_STAT = 19,
  FEATURE_DIR_FORMAT = 24,
};

static void
clear_event (gpointer event)
{
  g_free (((PfoPerfEvent *) event)->name);
}

void
pfo_perf_file_clear (PfoPerfFile *header)
{
  g_clear_pointer (&header->events, g_array_unref);
  g_clear_pointer (&header->counters, g_hash_table_unref);
  g_clear_pointer (&header->build_ids, g_hash_table_unref);
  g_clear_pointer (&header->units, g_hash_table_unref);
  g_clear_pointer (&header->arguments, g_ptr_array_unref);
  g_clear_pointer (&header->kallsyms, g_free);
  g_clear_pointer (&header->host, g_free);
  g_clear_pointer (&header->release, g_free);
  g_clear_pointer (&header->version, g_free);
  g_clear_pointer (&header->architecture, g_free);
  g_clear_pointer (&header->processor, g_free);
}

const PfoPerfCounter *
pfo_perf_file_find_counter (const PfoPerfFile *header, guint64 id)
{
  return g_hash_table_lookup (header->counters, &id);
}

static gboolean
fail_damaged (GError **error)
{
  g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The header of this perf.data is damaged or cut off"));
  return FALSE;
}

static gint
place_field (PfoPerfLayout *layout, guint64 is_recorded)
{
  return is_recorded != 0 ? (gint) layout->n_words++ : -1;
}

static void
lay_out (PfoPerfLayout *layout, guint64 type)
{
  place_field (layout, type & PERF_SAMPLE_IDENTIFIER);
  layout->ip = place_field (layout, type & PERF_SAMPLE_IP);
  layout->tid = place_field (layout, type & PERF_SAMPLE_TID);
  layout->time = place_field (layout, type & PERF_SAMPLE_TIME);
  place_field (layout, type & PERF_SAMPLE_ADDR);
  place_field (layout, type & PERF_SAMPLE_ID);
  place_field (layout, type & PERF_SAMPLE_STREAM_ID);
  layout->cpu = place_field (layout, type & PERF_SAMPLE_CPU);
  layout->period = place_field (layout, type & PERF_SAMPLE_PERIOD);
}

static gboolean
add_event (PfoPerfFile *header, const guint8 *attr, gsize attr_size, PfoCursor ids, GError **error)
{
  PfoPerfEvent event = { 0 };

  if (attr == NULL || attr_size < PERF_ATTR_SIZE_VER0)
    return fail_damaged (error);
  if (!pfo_check_event_count (header->events->len + 1, error))
    return FALSE;

  /* No machine opens so many, and a damaged size must not make the whole file a list of ids. */
  ids.left = MIN (ids.left, sizeof (guint64) << 20);
  memcpy (&event.attr, attr, MIN (attr_size, sizeof event.attr));
  lay_out (&event.layout, event.attr.sample_type);
  while (ids.left >= sizeof (guint64))
    {
      PfoPerfCounter counter = { pfo_cursor_u64 (&ids), header->events->len, g_hash_table_size (header->counters) };

      if (pfo_perf_file_find_counter (header, counter.id) == NULL)
        g_hash_table_add (header->counters, g_memdup2 (&counter, sizeof counter));
    }
  g_array_append_val (header->events, event);
  return TRUE;
}

static char *
read_string (PfoCursor *cursor)
{
  guint32 length = pfo_cursor_u32 (cursor);
  const guint8 *text = pfo_cursor_take (cursor, length, 1);

  return !cursor->failed ? g_strndup ((const char *) text, length) : NULL;
}

static void
replace (char **field, char *value)
{
  g_free (*field);
  *field = value;
}

static void
name_event (PfoPerfEvent *event, char *name)
{
  replace (&event->name, name);
  event->is_off_cpu = pfo_event_is_off_cpu_time (name);
}

static void
read_build_id (PfoPerfFile *header, PfoPerfRecord record)
{
  guint mode = record.misc & PERF_RECORD_MISC_CPUMODE_MASK;
  const guint8 *bytes;
  PfoBuildId id;

  pfo_cursor_u32 (&record.body);
  bytes = pfo_cursor_take (&record.body, PFO_BUILD_ID_MAX + 4, 1);
  if (bytes == NULL || mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
    return;
  memcpy (id.bytes, bytes, PFO_BUILD_ID_MAX);
  id.length =
      (record.misc & BUILD_ID_HAS_SIZE) != 0 ? MIN (bytes[PFO_BUILD_ID_MAX], PFO_BUILD_ID_MAX) : PFO_BUILD_ID_MAX;
  g_hash_table_insert (header->build_ids, pfo_cursor_dup_text (&record.body), g_memdup2 (&id, sizeof id));
}

static void
read_event_names (PfoPerfFile *header, PfoCursor cursor)
{
  guint32 count = pfo_cursor_u32 (&cursor);
  guint32 attr_size = pfo_cursor_u32 (&cursor);

  for (guint i = 0; i < MIN (count, header->events->len) && !cursor.failed; i++)
    {
      guint32 n_ids;

      pfo_cursor_take (&cursor, attr_size, 1);
      n_ids = pfo_cursor_u32 (&cursor);
      name_event (pfo_perf_file_event (header, i), read_string (&cursor));
      pfo_cursor_take (&cursor, n_ids, sizeof (guint64));
    }
}

static void
read_arguments (PfoPerfFile *header, PfoCursor cursor)
{
  g_ptr_array_set_size (header->arguments, 0);
  for (guint32 left = pfo_cursor_u32 (&cursor); left > 0; left--)
    {
      char *argument = read_string (&cursor);

      if (argument == NULL)
        break;
      g_ptr_array_add (header->arguments, argument);
    }
}

static void
read_units (PfoPerfFile *header, PfoCursor cursor)
{
  for (guint32 left = pfo_cursor_u32 (&cursor); left > 0 && !cursor.failed; left--)
    {
      guint32 type = pfo_cursor_u32 (&cursor);

      g_hash_table_insert (header->units, GUINT_TO_POINTER (type), read_string (&cursor));
    }
}

static void
read_feature (PfoPerfFile *header, guint64 feature, PfoCursor cursor)
{
  char **texts[] = {
    [FEATURE_HOSTNAME] = &header->host,     [FEATURE_OSRELEASE] = &header->release,
    [FEATURE_VERSION] = &header->version,   [FEATURE_ARCH] = &header->architecture,
    [FEATURE_CPUDESC] = &header->processor,
  };
  PfoPerfRecord record;

  if (feature < G_N_ELEMENTS (texts) && texts[feature] != NULL)
    replace (texts[feature], read_string (&cursor));
  else if (feature == FEATURE_CMDLINE)
    read_arguments (header, cursor);
  else if (feature == FEATURE_EVENT_DESC)
    read_event_names (header, cursor);
  else if (feature == FEATURE_PMU_MAPPINGS)
    read_units (header, cursor);
  else if (feature == FEATURE_BUILD_ID)
    while (pfo_cursor_record (&cursor, &record))
      read_build_id (header, record);
}

/* Reads an offset and a size, and gives that part of the file. */
static PfoCursor
read_section (PfoCursor *cursor, const guint8 *file, gsize size)
{
  guint64 offset = pfo_cursor_u64 (cursor);
  guint64 length = pfo_cursor_u64 (cursor);

  if (cursor->failed || offset > size || length > size - offset)
    return (PfoCursor){ .failed = TRUE };
  return (PfoCursor){ file + offset, length };
}

static gboolean
has_feature (const guint8 *features, guint feature)
{
  return (pfo_load_u64 (features, feature / 64) >> feature % 64 & 1) != 0;
}

static void
read_features (PfoPerfFile *header, const guint8 *features, const guint8 *file, gsize size)
{
  gsize end = header->data_offset + header->data_size;
  PfoCursor table = { file + end, size - end };

  for (guint feature = 0; feature < FEATURE_WORDS * 64; feature++)
    if (has_feature (features, feature))
      {
        PfoCursor section = read_section (&table, file, size);

        if (section.failed)
          header->cut = TRUE;
        else
          read_feature (header, feature, section);
      }
}

static gboolean
read_file_header (PfoPerfFile *header, PfoCursor cursor, const guint8 *file, gsize size, GError **error)
{
  guint64 entry_size = pfo_cursor_u64 (&cursor);
  PfoCursor entries = read_section (&cursor, file, size);
  guint64 data_offset = pfo_cursor_u64 (&cursor);
  guint64 data_size = pfo_cursor_u64 (&cursor);
  const guint8 *features;

  pfo_cursor_take (&cursor, 1, SECTION_SIZE);
  features = pfo_cursor_take (&cursor, FEATURE_WORDS, sizeof (guint64));
  if (features == NULL || entries.failed || entry_size < SECTION_SIZE || data_offset > size)
    return fail_damaged (error);

  while (entries.left >= entry_size)
    {
      const guint8 *attr = pfo_cursor_take (&entries, entry_size - SECTION_SIZE, 1);

      if (!add_event (header, attr, entry_size - SECTION_SIZE, read_section (&entries, file, size), error))
        return FALSE;
    }

  header->is_stat = has_feature (features, FEATURE_STAT);
  header->is_in_parts = has_feature (features, FEATURE_DIR_FORMAT);
  header->unfinished = data_size == 0;
  header->cut = data_size > size - data_offset;
  header->data_offset = data_offset;
  header->data_size = header->unfinished || header->cut ? size - data_offset : data_size;
  if (!header->unfinished && !header->cut)
    read_features (header, features, file, size);
  return TRUE;
}

gboolean
pfo_perf_file_init (PfoPerfFile *header, const guint8 *file, gsize size, GError **error)
{
  PfoCursor cursor = { file, size };
  const guint8 *magic = pfo_cursor_take (&cursor, PFO_PERF_MAGIC_LENGTH, 1);

  *header = (PfoPerfFile){
    .events = g_array_new (FALSE, FALSE, sizeof (PfoPerfEvent)),
    .counters = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL),
    .build_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
    .units = g_hash_table_new_full (NULL, NULL, NULL, g_free),
    .arguments = g_ptr_array_new_with_free_func (g_free),
  };
  g_array_set_clear_func (header->events, clear_event);

  if (magic == NULL)
    return fail_damaged (error);
  if (memcmp (magic, PFO_PERF_MAGIC, PFO_PERF_MAGIC_LENGTH) != 0)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_UNSUPPORTED,
                           memcmp (magic, PFO_PERF_MAGIC_OLD, PFO_PERF_MAGIC_LENGTH) == 0
                               ? _ ("the first version of the file format")
                               : _ ("the opposite byte order"));
      return FALSE;
    }
  if (pfo_cursor_u64 (&cursor) != PIPE_HEADER_SIZE)
    return read_file_header (header, cursor, file, size, error);

  header->data_offset = PIPE_HEADER_SIZE;
  header->data_size = size - PIPE_HEADER_SIZE;
  return TRUE;
}

static gboolean
read_attr_record (PfoPerfFile *header, PfoCursor body, GError **error)
{
  PfoCursor peek = body;
  const guint8 *attr;
  guint32 size;

  pfo_cursor_u32 (&peek);
  size = pfo_cursor_u32 (&peek);
  attr = pfo_cursor_take (&body, size, 1);
  return add_event (header, attr, size, body, error);
}

gboolean
pfo_perf_file_read_record (PfoPerfFile *header, const PfoPerfRecord *record, GError **error)
{
  PfoCursor body = record->body;

  if (record->type == PFO_RECORD_ATTR)
    return read_attr_record (header, body, error);

  if (record->type == PFO_RECORD_BUILD_ID)
    read_build_id (header, *record);
  else if (record->type == PFO_RECORD_AUXTRACE)
    header->has_trace = TRUE;
  else if (record->type == PFO_RECORD_FEATURE)
    {
      guint64 feature = pfo_cursor_u64 (&body);

      read_feature (header, feature, body);
    }
  else if (record->type == PFO_RECORD_EVENT_UPDATE && pfo_cursor_u64 (&body) == EVENT_UPDATE_NAME)
    {
      const PfoPerfCounter *counter = pfo_perf_file_find_counter (header, pfo_cursor_u64 (&body));

      if (counter != NULL)
        name_event (pfo_perf_file_event (header, counter->event), pfo_cursor_dup_text (&body));
    }
  return TRUE;
}

static char *
dup_plain_name (const PfoPerfEvent *event)
{
  static const char *const hardware[] = {
    "cycles",        "instructions", "cache-references",        "cache-misses",           "branches",
    "branch-misses", "bus-cycles",   "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles",
  };
  static const char *const software[] = {
    "cpu-clock",    "task-clock",   "page-faults",      "context-switches", "cpu-migrations",
    "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy",
  };
  const struct perf_event_attr *attr = &event->attr;
  const char *modifier = attr->exclude_kernel ? ":u" : attr->exclude_user ? ":k" : "";

  if (event->name != NULL && event->name[0] != '\0')
    return g_strdup (event->name);
  if (attr->type == PERF_TYPE_HARDWARE && (guint32) attr->config < G_N_ELEMENTS (hardware))
    return g_strconcat (hardware[(guint32) attr->config], modifier, NULL);
  if (attr->type == PERF_TYPE_SOFTWARE && attr->config < G_N_ELEMENTS (software))
    return g_strconcat (software[attr->config], modifier, NULL);
  return g_strdup_printf ("type=%u,config=0x%" G_GINT64_MODIFIER "x", attr->type, (guint64) attr->config);
}

/* On a processor with two kinds of core, the top half of a generic event's configuration says which kind counts it. */
char *
pfo_perf_event_dup_name (const PfoPerfFile *header, const PfoPerfEvent *event)
{
  gboolean is_generic = event->attr.type == PERF_TYPE_HARDWARE || event->attr.type == PERF_TYPE_HW_CACHE;
  guint32 type = is_generic ? event->attr.config >> 32 : 0;
  const char *unit = g_hash_table_lookup (header->units, GUINT_TO_POINTER (type));
  g_autofree char *numbered = g_strdup_printf ("cpu_%u", type);
  g_autofree char *name = dup_plain_name (event);
  int length = (int) strcspn (name, ":");

  if (type == 0 || strchr (name, '/') != NULL)
    return g_steal_pointer (&name);
  return g_strdup_printf ("%s/%.*s/%s", unit != NULL ? unit : numbered, length, name,
                          name + length + (name[length] == ':'));
}

/* Without "--", perf's options cannot be told from the command without knowing them all. The kernel's name for the
 * program, which is cut to 15 bytes, shows where it starts. */
static guint
find_command (const GPtrArray *arguments, const char *program)
{
  for (guint i = 2; i < arguments->len; i++)
    {
      const char *before = arguments->pdata[i - 1];
      g_autofree char *base = g_path_get_basename (arguments->pdata[i]);

      if (g_str_equal (before, "--")
          || (program != NULL && strncmp (base, program, 15) == 0 && !g_str_equal (before, "-o")))
        return i;
    }
  return arguments->len;
}

char *
pfo_perf_file_dup_command (const PfoPerfFile *header, const char *program)
{
  GString *command = g_string_new (NULL);

  for (guint i = find_command (header->arguments, program); i < header->arguments->len; i++)
    g_string_append_printf (command, "%s%s", command->len > 0 ? " " : "", (const char *) header->arguments->pdata[i]);
  return g_string_free (command, command->len == 0);
}
