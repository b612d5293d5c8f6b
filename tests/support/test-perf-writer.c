#include "support/test-perf-writer.h"

#include <string.h>
#include <zstd.h>

#include "import/perfdata/pfo-perf-format.h"

static void
append_words (GByteArray *file, const guint64 *words, gsize count)
{
  g_byte_array_append (file, (const guint8 *) words, count * sizeof *words);
}

static void
close_record (GByteArray *file, guint start)
{
  guint16 size = file->len - start;

  memcpy (file->data + start + G_STRUCT_OFFSET (struct perf_event_header, size), &size, sizeof size);
}

GByteArray *
test_perf_new (void)
{
  GByteArray *file = g_byte_array_append (g_byte_array_new (), (const guint8 *) PFO_PERF_MAGIC, PFO_PERF_MAGIC_LENGTH);

  append_words (file, TEST_WORDS (16));
  return file;
}

void
test_perf_record (GByteArray *file, guint type, guint misc, const guint64 *words, gsize n_words, const char *text)
{
  static const guint8 padding[8];
  guint start = file->len;

  append_words (file, TEST_WORDS (TEST_PAIR (type, misc)));
  append_words (file, words, n_words);
  if (text != NULL)
    {
      g_byte_array_append (file, (const guint8 *) text, strlen (text));
      g_byte_array_append (file, padding, sizeof padding - strlen (text) % sizeof padding);
    }
  close_record (file, start);
}

void
test_perf_event (GByteArray *file, guint index, struct perf_event_attr attr)
{
  guint64 words[sizeof attr / sizeof (guint64) + 1];

  attr.size = sizeof attr;
  attr.sample_type |= TEST_PERF_FIELDS;
  attr.sample_id_all = TRUE;
  memcpy (words, &attr, sizeof attr);
  words[G_N_ELEMENTS (words) - 1] = index + 1;
  test_perf_record (file, PFO_RECORD_ATTR, 0, words, G_N_ELEMENTS (words), NULL);
}

void
test_perf_name_event (GByteArray *file, guint index, const char *name)
{
  const guint64 update_of_name = 2;

  test_perf_record (file, PFO_RECORD_EVENT_UPDATE, 0, TEST_WORDS (update_of_name, index + 1), name);
}

void
test_perf_feature (GByteArray *file, guint feature, const char *text)
{
  guint64 words[32] = { feature, strlen (text) + 1 };

  g_strlcpy ((char *) &words[1] + sizeof (guint32), text, sizeof words - 2 * sizeof *words);
  test_perf_record (file, PFO_RECORD_FEATURE, 0, words, G_N_ELEMENTS (words), NULL);
}

void
test_perf_stamp (GByteArray *file, guint start, gint pid, gint tid, guint64 time)
{
  append_words (file, TEST_WORDS (TEST_PAIR (pid, tid), time, 1));
  close_record (file, start);
}

void
test_perf_map (GByteArray *file, gint pid, guint64 time, guint64 start, guint64 size, guint64 offset, const char *path)
{
  guint record = file->len;

  test_perf_record (file, PERF_RECORD_MMAP, pid < 0 ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
                    TEST_WORDS (TEST_PAIR (pid, pid), start, size, offset), path);
  test_perf_stamp (file, record, pid, pid, time);
}

void
test_perf_name (GByteArray *file, gint pid, guint64 time, gboolean is_exec, const char *name)
{
  guint record = file->len;

  test_perf_record (file, PERF_RECORD_COMM, is_exec ? PERF_RECORD_MISC_COMM_EXEC : 0, TEST_WORDS (TEST_PAIR (pid, pid)),
                    name);
  test_perf_stamp (file, record, pid, pid, time);
}

void
test_perf_task (GByteArray *file, guint type, gint pid, gint parent, guint64 time)
{
  guint record = file->len;

  test_perf_record (file, type, 0, TEST_WORDS (TEST_PAIR (pid, parent), TEST_PAIR (pid, parent), time), NULL);
  test_perf_stamp (file, record, pid, pid, time);
}

void
test_perf_switch (GByteArray *file, gint pid, guint64 time, guint misc)
{
  guint record = file->len;

  test_perf_record (file, PERF_RECORD_SWITCH, misc, NULL, 0, NULL);
  test_perf_stamp (file, record, pid, pid, time);
}

void
test_perf_sample (GByteArray *file, guint event, gint pid, guint64 time, guint64 period, const guint64 *chain,
                  gsize depth)
{
  gboolean in_kernel = chain[0] >> 63;
  gboolean leaves_kernel = in_kernel && chain[depth - 1] >> 63 == 0;
  guint record = file->len;

  test_perf_record (file, PERF_RECORD_SAMPLE, in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
                    TEST_WORDS (event + 1, chain[0], TEST_PAIR (pid, pid), time, period, depth + 1 + leaves_kernel),
                    NULL);
  for (gsize i = 0; i < depth; i++)
    {
      if (i == 0 || chain[i] >> 63 != chain[i - 1] >> 63)
        append_words (file, TEST_WORDS (chain[i] >> 63 ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER));
      append_words (file, &chain[i], 1);
    }
  close_record (file, record);
}

void
test_perf_compress (GByteArray *file, const GByteArray *records, gsize piece)
{
  gsize room = ZSTD_compressBound (records->len);
  g_autofree guint8 *packed = g_malloc (room);
  gsize size = ZSTD_compress (packed, room, records->data, records->len, 1);

  for (gsize at = 0; at < size; at += piece)
    {
      guint record = file->len;

      test_perf_record (file, PFO_RECORD_COMPRESSED, 0, NULL, 0, NULL);
      g_byte_array_append (file, packed + at, MIN (piece, size - at));
      close_record (file, record);
    }
}
