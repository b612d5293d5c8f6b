/* Writes perf.data in its pipe form, for the histories that a real recording cannot be made to hold. */
#pragma once

#include <glib.h>
#include <linux/perf_event.h>

/* Every event has these fields. Event `n` has the id `n + 1`. */
#define TEST_PERF_FIELDS                                                                             \
  (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD \
   | PERF_SAMPLE_CALLCHAIN)

#define TEST_WORDS(...) (const guint64[]){ __VA_ARGS__ }, G_N_ELEMENTS (((const guint64[]){ __VA_ARGS__ }))

/* Two 32-bit fields as one word. */
#define TEST_PAIR(first, second) ((guint64) (second) << 32 | (guint32) (first))

GByteArray *test_perf_new (void);
void test_perf_event (GByteArray *file, guint index, struct perf_event_attr attr);

void test_perf_name_event (GByteArray *file, guint index, const char *name);

/* A feature of the header that is one string. */
void test_perf_feature (GByteArray *file, guint feature, const char *text);

/* A record of `words`, then of `text` unless that is NULL. */
void test_perf_record (GByteArray *file, guint type, guint misc, const guint64 *words, gsize n_words, const char *text);

/* Adds who and when to the record that starts at `start` and ends the file. */
void test_perf_stamp (GByteArray *file, guint start, gint pid, gint tid, guint64 time);

/* A `pid` of -1 is the kernel. */
void test_perf_map (GByteArray *file, gint pid, guint64 time, guint64 start, guint64 size, guint64 offset,
                    const char *path);
void test_perf_name (GByteArray *file, gint pid, guint64 time, gboolean is_exec, const char *name);
void test_perf_task (GByteArray *file, guint type, gint pid, gint parent, guint64 time);
void test_perf_switch (GByteArray *file, gint pid, guint64 time, guint misc);

/* `chain` is the leaf and then its callers. An address with its top bit set is the kernel's. */
void test_perf_sample (GByteArray *file, guint event, gint pid, guint64 time, guint64 period, const guint64 *chain,
                       gsize depth);

/* Appends `records` as `perf record -z` does: one zstd stream, cut into records of `piece` bytes. */
void test_perf_compress (GByteArray *file, const GByteArray *records, gsize piece);
