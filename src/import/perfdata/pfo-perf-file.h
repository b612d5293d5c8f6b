/* What a recording says of itself: its events, its machine, the build ids of its binaries. */
#pragma once

#include "binary/pfo-binary.h"
#include "import/perfdata/pfo-perf-format.h"

/* The words that begin each sample of an event. -1 is a field that was not recorded. */
typedef struct
{
  guint n_words;
  gint ip, tid, time, cpu, period;
} PfoPerfLayout;

typedef struct
{
  struct perf_event_attr attr;
  PfoPerfLayout layout;
  char *name; /* NULL until the recording gives it */
  gboolean is_off_cpu;
} PfoPerfEvent;

/* One opened counter: an event on one processor or thread. */
typedef struct
{
  guint64 id;
  guint event;
  guint index; /* counts from 0 */
} PfoPerfCounter;

typedef struct
{
  GArray *events;        /* PfoPerfEvent */
  GHashTable *counters;  /* id to PfoPerfCounter */
  GHashTable *build_ids; /* path to PfoBuildId */
  GHashTable *units;     /* the type of a performance monitoring unit to its name */
  char *host;
  char *release;
  char *version;
  char *architecture;
  char *processor;
  GPtrArray *arguments; /* perf's own command line */
  char *kallsyms;       /* the path of the copy that `perf record --kcore` made, or NULL */

  gsize data_offset;
  gsize data_size;
  gboolean unfinished;  /* perf never wrote the final header */
  gboolean cut;         /* the file ends before what its header promises */
  gboolean has_trace;   /* Intel PT, CoreSight, SPE */
  gboolean is_stat;     /* from `perf stat record` */
  gboolean is_in_parts; /* from `perf record --threads`: the samples are in files beside this one */
} PfoPerfFile;

/* Fails with PFO_ERROR_UNSUPPORTED, and the feature's name for a message, on what only perf itself can read. */
gboolean pfo_perf_file_init (PfoPerfFile *header, const guint8 *file, gsize size, GError **error);
void pfo_perf_file_clear (PfoPerfFile *header);

/* The pipe form has its header in records. Those of other types are ignored. */
gboolean pfo_perf_file_read_record (PfoPerfFile *header, const PfoPerfRecord *record, GError **error);

#define pfo_perf_file_event(header, index) (&g_array_index ((header)->events, PfoPerfEvent, (index)))

const PfoPerfCounter *pfo_perf_file_find_counter (const PfoPerfFile *header, guint64 id);

/* The recorded name, or else the one that perf would give. */
char *pfo_perf_event_dup_name (const PfoPerfFile *header, const PfoPerfEvent *event);

/* The program and its arguments, taken from perf's command line; NULL where perf started none. */
char *pfo_perf_file_dup_command (const PfoPerfFile *header, const char *program);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoPerfFile, pfo_perf_file_clear)
