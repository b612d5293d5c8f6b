#include "import/perfdata/pfo-perf-sample.h"

#define WORD sizeof (guint64)

/* Newer than the oldest supported kernel headers. */
#define FORMAT_LOST (1U << 4)
#define BRANCH_COUNTERS (1U << 19)

static guint
count_bits (guint64 flags)
{
  return __builtin_popcountll (flags);
}

/* perf gives all events of a recording their id at one place, so the first event tells where to look. Records that
 * perf made up itself have the id 0. */
static gboolean
find_event (const PfoPerfFile *header, const PfoCursor *body, gssize word, guint *event)
{
  const PfoPerfCounter *counter;
  gsize words = body->left / WORD;
  guint64 id;

  if (word < 0)
    word += (gssize) words;
  if (word < 0 || (gsize) word >= words)
    return FALSE;
  id = pfo_load_u64 (body->at, word);
  counter = pfo_perf_file_find_counter (header, id);
  *event = counter != NULL ? counter->event : 0;
  return counter != NULL || id == 0;
}

static gboolean
needs_id (const PfoPerfFile *header)
{
  return header->events->len > 1
         && (pfo_perf_file_event (header, 0)->attr.sample_type & (PERF_SAMPLE_ID | PERF_SAMPLE_IDENTIFIER)) != 0;
}

static void
read_who_and_when (PfoCursor *cursor, guint64 type, PfoPerfStamp *stamp)
{
  if (type & PERF_SAMPLE_TID)
    {
      stamp->pid = (gint32) pfo_cursor_u32 (cursor);
      stamp->tid = (gint32) pfo_cursor_u32 (cursor);
    }
  if (type & PERF_SAMPLE_TIME)
    stamp->time = pfo_cursor_u64 (cursor);
}

gboolean
pfo_perf_record_take_stamp (const PfoPerfFile *header, PfoPerfRecord *record, PfoPerfStamp *stamp)
{
  const guint64 after_id = PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
  guint64 type;
  PfoCursor cursor;

  *stamp = (PfoPerfStamp){ .pid = -1, .tid = -1 };
  if (header->events->len == 0)
    return FALSE;
  if (!pfo_perf_file_event (header, 0)->attr.sample_id_all)
    return TRUE;

  /* A record of an unknown counter still tells of its process. */
  type = pfo_perf_file_event (header, 0)->attr.sample_type;
  if (needs_id (header))
    find_event (header, &record->body, type & PERF_SAMPLE_IDENTIFIER ? -1 : -1 - (gssize) count_bits (type & after_id),
                &stamp->event);

  type = pfo_perf_file_event (header, stamp->event)->attr.sample_type;
  cursor.left =
      WORD
      * count_bits (type & (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | after_id | PERF_SAMPLE_IDENTIFIER));
  if (cursor.left > record->body.left)
    return FALSE;
  record->body.left -= cursor.left;
  cursor.at = record->body.at + record->body.left;
  read_who_and_when (&cursor, type, stamp);
  return TRUE;
}

static void
read_readings (PfoCursor *cursor, guint64 format, PfoPerfSample *sample)
{
  guint times = count_bits (format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
  gboolean is_group = (format & PERF_FORMAT_GROUP) != 0;
  guint64 count = is_group ? pfo_cursor_u64 (cursor) : 1;

  sample->reading_stride = 1 + count_bits (format & (PERF_FORMAT_ID | FORMAT_LOST)) + (is_group ? 0 : times);
  pfo_cursor_take (cursor, is_group ? times : 0, WORD);
  sample->reading_values = pfo_cursor_take (cursor, count, sample->reading_stride * WORD);
  if (sample->reading_values != NULL && count > 0 && (format & PERF_FORMAT_ID) != 0)
    {
      sample->n_readings = count;
      sample->reading_ids = sample->reading_values + WORD * (1 + (is_group ? 0 : times));
    }
}

static void
read_branches (PfoCursor *cursor, guint64 type, PfoPerfSample *sample)
{
  guint64 count = pfo_cursor_u64 (cursor);

  if (type & PERF_SAMPLE_BRANCH_HW_INDEX)
    pfo_cursor_u64 (cursor);
  sample->branches = pfo_cursor_take (cursor, count, sizeof (struct perf_branch_entry));
  if (type & BRANCH_COUNTERS)
    pfo_cursor_take (cursor, count, WORD);
  if (type & PERF_SAMPLE_BRANCH_CALL_STACK)
    sample->n_branches = count;
}

static void
read_user_state (PfoCursor *cursor, const struct perf_event_attr *attr, PfoPerfSample *sample)
{
  if (attr->sample_type & PERF_SAMPLE_REGS_USER)
    {
      sample->register_abi = pfo_cursor_u64 (cursor);
      if (sample->register_abi != PERF_SAMPLE_REGS_ABI_NONE)
        sample->registers = pfo_cursor_take (cursor, count_bits (attr->sample_regs_user), WORD);
    }
  if (attr->sample_type & PERF_SAMPLE_STACK_USER)
    {
      guint64 room = pfo_cursor_u64 (cursor);
      guint64 filled;

      sample->stack = pfo_cursor_take (cursor, room, 1);
      filled = room > 0 ? pfo_cursor_u64 (cursor) : 0;
      sample->stack_size = MIN (filled, room);
    }
}

/* Since perf 6.16, a BPF program reports each long wait. The sample around its report is that of whichever thread ran
 * the program. */
static gboolean
read_off_cpu_report (PfoCursor report, PfoPerfSample *sample)
{
  read_who_and_when (&report, PERF_SAMPLE_TID, &sample->stamp);
  sample->period = pfo_cursor_u64 (&report);
  sample->n_callers = pfo_cursor_u64 (&report);
  sample->callers = pfo_cursor_take (&report, sample->n_callers, WORD);
  if (report.failed)
    return FALSE;
  sample->mode = PERF_RECORD_MISC_USER;
  sample->ip = sample->n_callers > 1 ? pfo_load_u64 (sample->callers, 1) : 0;
  sample->cpu = G_MAXUINT32;
  sample->registers = NULL;
  return TRUE;
}

static inline guint64
load_field (const guint8 *words, gint place, guint64 absent)
{
  return place >= 0 ? pfo_load_u64 (words, place) : absent;
}

static inline guint32
load_half (const guint8 *words, gint place, guint half)
{
  guint32 value = G_MAXUINT32;

  if (place >= 0)
    memcpy (&value, words + place * WORD + half * sizeof value, sizeof value);
  return value;
}

gboolean
pfo_perf_sample_parse (const PfoPerfFile *header, const PfoPerfRecord *record, PfoPerfSample *sample)
{
  const guint64 before_id = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR;
  guint64 type = pfo_perf_file_event (header, 0)->attr.sample_type;
  PfoCursor cursor = record->body;
  PfoCursor raw = { 0 };
  const struct perf_event_attr *attr;
  const PfoPerfLayout *layout;
  const guint8 *words;

  sample->stamp.event = 0;
  if (needs_id (header)
      && !find_event (header, &record->body, type & PERF_SAMPLE_IDENTIFIER ? 0 : count_bits (type & before_id),
                      &sample->stamp.event))
    return FALSE;
  attr = &pfo_perf_file_event (header, sample->stamp.event)->attr;
  layout = &pfo_perf_file_event (header, sample->stamp.event)->layout;
  type = attr->sample_type;
  words = pfo_cursor_take (&cursor, layout->n_words, WORD);
  if (words == NULL)
    return FALSE;

  sample->mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
  sample->ip = load_field (words, layout->ip, 0);
  sample->stamp.pid = (gint32) load_half (words, layout->tid, 0);
  sample->stamp.tid = (gint32) load_half (words, layout->tid, 1);
  sample->stamp.time = load_field (words, layout->time, 0);
  sample->cpu = load_half (words, layout->cpu, 0);
  sample->period = load_field (words, layout->period, attr->freq ? 1 : attr->sample_period);
  sample->n_readings = sample->n_callers = sample->n_branches = sample->stack_size = 0;
  sample->callers = sample->registers = NULL;
  if (type & PERF_SAMPLE_READ)
    read_readings (&cursor, attr->read_format, sample);
  if (type & PERF_SAMPLE_CALLCHAIN)
    {
      sample->n_callers = pfo_cursor_u64 (&cursor);
      sample->callers = pfo_cursor_take (&cursor, sample->n_callers, WORD);
    }
  if (type & PERF_SAMPLE_RAW)
    {
      raw.left = pfo_cursor_u32 (&cursor);
      raw.at = pfo_cursor_take (&cursor, raw.left, 1);
    }
  if (type & PERF_SAMPLE_BRANCH_STACK)
    read_branches (&cursor, attr->branch_sample_type, sample);
  read_user_state (&cursor, attr, sample);
  if (!cursor.failed && raw.left > WORD && pfo_perf_file_event (header, sample->stamp.event)->is_off_cpu)
    return read_off_cpu_report (raw, sample);
  return !cursor.failed;
}
