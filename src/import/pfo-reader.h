/* What a format implements. A new one is a PfoReader and a line in the table of pfo-readers.c. */
#pragma once

#include "import/pfo-import.h"
#include "import/pfo-labels.h"
#include "import/pfo-lines.h"
#include "model/pfo-limits.h"

/* The start of an input, at most 256 KiB of it. */
typedef struct
{
  /* Decompressed, in UTF-8 where it was UTF-16, without a byte-order mark. A NUL follows. */
  const char *data;
  gsize length;
  /* The same as PfoLines gives it, without blank lines; none where the content is binary. The last can be cut. */
  const PfoLine *lines;
  guint n_lines;
  /* Whether this is all of the input. */
  gboolean complete;
} PfoHead;

/* The highest score reads; of equal ones, the first in the table. Values between these are allowed. */
enum
{
  PFO_SCORE_NONE = 0,
  PFO_SCORE_WEAK = 25,    /* a loose shape that other text can have: folded stacks, a plain table */
  PFO_SCORE_LIKELY = 50,  /* several lines have the format's own shape */
  PFO_SCORE_STRONG = 75,  /* a heading that only this format has */
  PFO_SCORE_CERTAIN = 100 /* a magic number, or a signature at the very start */
};

typedef struct
{
  /* The reader adds its runs and warnings here. The importer freezes the runs, and puts the input's name in front
   * of errors. */
  PfoReport *report;
  const char *name;
  /* The file, where the input is one and is not compressed; otherwise NULL. */
  const char *path;
  const PfoImportOptions *options; /* never NULL */
  const PfoJob *job;
  PfoLabels *labels; /* or NULL */
} PfoReading;

typedef struct
{
  const char *name;

  /* For files: sniff, and one of the two ways to read. A line reader that meets the start of another report may
   * unread that line and return: the rest is sniffed afresh. */
  int (*sniff) (const PfoHead *head);
  gboolean (*read_lines) (PfoReading *reading, PfoLines *lines, GError **error);
  /* The whole input, decoded as PfoHead.data is, and with no NUL after it. A plain file is mapped, whatever its
   * size. The reader may keep a reference. */
  gboolean (*read_bytes) (PfoReading *reading, GBytes *bytes, GError **error);

  /* Optional, for line readers: whether the line is a title or heading that only this format has. Among readers that
   * tell this, one's lines end where another's report begins, so that a paste can mix formats. */
  gboolean (*opens_report) (const char *line);
  /* Set by a reader that asks pfo_sniff_opening() itself, of the few lines that are not its own. */
  gboolean finds_its_end;

  /* For a folder that is one report, which is `reading->path`. */
  gboolean (*claims_folder) (const char *path);
  gboolean (*read_folder) (PfoReading *reading, GError **error);
} PfoReader;

/* Every reader, NULL-terminated. */
const PfoReader *const *pfo_readers_get_all (void);

/* A whole file, decoded as for read_bytes: for the members of a folder. */
GBytes *pfo_load_decoded (const char *path, const PfoJob *job, GError **error);

/* Names the run `name`, or `name (2)` where an earlier run has that name and would make it a repeat. */
void pfo_reading_name_run (const PfoReading *reading, PfoRun *run, const char *name);

/* Says that the run's figures begin at this line, so that the label above names it. A reader of one run need not. */
void pfo_reading_place_run (const PfoReading *reading, const PfoRun *run);

/* Counts damaged records, so that one warning covers them all. */
typedef struct
{
  guint64 count;
  guint64 first_line;
} PfoSkipped;

void pfo_skipped_add (PfoSkipped *skipped, const PfoLines *lines);
void pfo_skipped_warn (const PfoSkipped *skipped, PfoReading *reading);

/* The same for formats without lines; nothing where `count` is 0. */
void pfo_warn_of_damage (PfoReport *report, guint64 count);

/* Returns FALSE, with PFO_ERROR_LIMIT, where a run would have too many. */
gboolean pfo_check_event_count (gsize n_events, GError **error);
