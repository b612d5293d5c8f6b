/* The parts of perf's file format that the kernel's headers do not hold, and bounded reading of it. */
#pragma once

#include <glib.h>
#include <linux/perf_event.h>
#include <string.h>

#define PFO_PERF_MAGIC "PERFILE2"
#define PFO_PERF_MAGIC_SWAPPED "2ELIFREP"
#define PFO_PERF_MAGIC_OLD "PERFFILE"
#define PFO_PERF_MAGIC_LENGTH 8

/* Newer than the oldest supported kernel headers. */
#define PFO_RECORD_CALLCHAIN_DEFERRED 22
#define PFO_CONTEXT_USER_DEFERRED ((guint64) -640)

/* Records that the perf tool writes, as opposed to the kernel. */
enum
{
  PFO_RECORD_ATTR = 64,
  PFO_RECORD_TRACING_DATA = 66,
  PFO_RECORD_BUILD_ID = 67,
  PFO_RECORD_AUXTRACE = 71,
  PFO_RECORD_EVENT_UPDATE = 78,
  PFO_RECORD_FEATURE = 80,
  PFO_RECORD_COMPRESSED = 81,
  PFO_RECORD_COMPRESSED2 = 83,
};

/* Reads forward through untrusted bytes. Past the end it gives zeros and sets `failed`. */
typedef struct
{
  const guint8 *at;
  gsize left;
  gboolean failed;
} PfoCursor;

/* Returns the `count` elements that it passes, or NULL. */
static inline const guint8 *
pfo_cursor_take (PfoCursor *cursor, guint64 count, gsize element_size)
{
  const guint8 *taken = cursor->at;
  guint64 size;

  if (!g_uint64_checked_mul (&size, count, element_size) || size > cursor->left)
    {
      cursor->left = 0;
      cursor->failed = TRUE;
      return NULL;
    }
  if (size > 0)
    cursor->at += size;
  cursor->left -= size;
  return taken;
}

static inline guint64
pfo_load_u64 (const guint8 *bytes, gsize index)
{
  guint64 value;

  memcpy (&value, bytes + index * sizeof value, sizeof value);
  return value;
}

static inline guint64
pfo_cursor_u64 (PfoCursor *cursor)
{
  const guint8 *bytes = pfo_cursor_take (cursor, 1, sizeof (guint64));

  return bytes != NULL ? pfo_load_u64 (bytes, 0) : 0;
}

static inline guint32
pfo_cursor_u32 (PfoCursor *cursor)
{
  const guint8 *bytes = pfo_cursor_take (cursor, 1, sizeof (guint32));
  guint32 value = 0;

  if (bytes != NULL)
    memcpy (&value, bytes, sizeof value);
  return value;
}

/* The text in what is left, up to its first NUL. */
static inline char *
pfo_cursor_dup_text (const PfoCursor *cursor)
{
  return cursor->left > 0 ? g_strndup ((const char *) cursor->at, cursor->left) : g_strdup ("");
}

typedef struct
{
  guint32 type;
  guint16 misc;
  PfoCursor body;
} PfoPerfRecord;

/* FALSE, with the cursor unmoved, where no whole record follows. */
static inline gboolean
pfo_cursor_record (PfoCursor *cursor, PfoPerfRecord *record)
{
  struct perf_event_header header;

  if (cursor->left < sizeof header)
    return FALSE;
  memcpy (&header, cursor->at, sizeof header);
  if (header.size < sizeof header || header.size > cursor->left)
    return FALSE;
  *record = (PfoPerfRecord){ header.type, header.misc, { cursor->at + sizeof header, header.size - sizeof header } };
  cursor->at += header.size;
  cursor->left -= header.size;
  return TRUE;
}
