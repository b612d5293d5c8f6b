/* Folded stacks, plain tables and JSON have no title that marks where they begin, so beside a report of another format
 * its reader passes over them as prose. This notices them, so that nothing is left out in silence. */
#pragma once

#include "import/pfo-reader.h"

typedef enum
{
  PFO_OTHER_STACKS,
  PFO_OTHER_TABLE,
  PFO_OTHER_JSON,
  PFO_OTHER_TITLED,
  PFO_N_OTHER_KINDS,
} PfoOtherKind;

/* All zeros at first. */
typedef struct
{
  guint64 first_line[PFO_N_OTHER_KINDS]; /* 0 where none was seen */
  guint64 last_stack_line;
  gboolean is_within_paragraph;
  gboolean is_past_readers; /* no reader takes the coming lines */
} PfoOtherReports;

/* Takes each line that `reader` is given; NULL stands for a reader of JSON. */
void pfo_other_reports_watch (PfoOtherReports *others, const PfoReader *reader, const char *line, guint64 number);
void pfo_other_reports_warn (const PfoOtherReports *others, PfoReport *report);

/* Both, for an input that was read as JSON. */
void pfo_other_reports_warn_beside_json (PfoReading *reading, GBytes *input);
