/* A run as a GVariant of named columns: the bulk of a .perfolio file. */
#pragma once

#include "model/pfo-run.h"
#include "study/pfo-array-writer.h"
#include "study/pfo-long-arrays.h"

typedef enum
{
  PFO_TEXT_NAME, /* of a function, loop or event */
  PFO_TEXT_FILE, /* the path of a source file */
  PFO_TEXT_PATH,
  PFO_TEXT_PROSE,
} PfoTextKind;

/* Returns what is stored in place of `text`. */
typedef char *(*PfoTextFunc) (const char *text, PfoTextKind kind, gpointer data);

/* Returns a floating a{sv}, which may point into `run`. `arrays`, which takes the long ones, and `rewrite` may be NULL.
 */
GVariant *pfo_run_pack (const PfoRun *run, PfoArrayWriter *arrays, PfoTextFunc rewrite, gpointer data);

/* `packed` is an untrusted a{sv}. The run is not yet frozen. */
PfoRun *pfo_run_unpack (GVariant *packed, PfoLongArrays *arrays, const PfoJob *job, GError **error);
