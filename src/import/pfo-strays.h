/* Folded stacks, plain tables and JSON have no title that marks where they begin, so beside a report of another format
 * its reader passes over them as prose. This notices them, so that nothing is left out in silence. */
#pragma once

#include "import/pfo-reader.h"

typedef enum
{
  PFO_STRAY_STACKS,
  PFO_STRAY_TABLE,
  PFO_STRAY_JSON,
  PFO_STRAY_TITLED,
  PFO_N_STRAYS,
} PfoStrayKind;

/* All zeros at first. */
typedef struct
{
  guint64 first_line[PFO_N_STRAYS]; /* 0 where none was seen */
  guint64 last_stack_line;
  gboolean is_within_paragraph;
} PfoStrays;

/* Takes each line that `reader` is given; NULL stands for a reader of JSON. */
void pfo_strays_watch (PfoStrays *strays, const PfoReader *reader, const char *line, guint64 number);
void pfo_strays_warn (const PfoStrays *strays, PfoReport *report);

/* Both, for an input that was read as JSON. */
void pfo_strays_warn_beside_json (PfoReading *reading, GBytes *input);
