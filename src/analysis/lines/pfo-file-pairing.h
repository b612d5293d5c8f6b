/* Which source files of a scope's runs are one file, going by their paths. */
#pragma once

#include "analysis/pfo-scope.h"

typedef struct
{
  GPtrArray *files;   /* each an array with a path, or NULL, for each run */
  GPtrArray *file_of; /* by run: a GHashTable from a path to its index in `files`, plus 1 */
} PfoFilePairing;

void pfo_file_pairing_init (PfoFilePairing *pairing, const PfoScope *scope);
void pfo_file_pairing_clear (PfoFilePairing *pairing);

/* PFO_NONE where the run names no such file. */
static inline guint32
pfo_file_pairing_find (const PfoFilePairing *pairing, guint run, const char *path)
{
  return path != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (pairing->file_of->pdata[run], path)) - 1 : PFO_NONE;
}
