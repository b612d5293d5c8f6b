/* A zip or tar archive, unpacked into a temporary folder that lasts as long as this does. */
#pragma once

#include "import/pfo-source.h"

/* So many bytes tell an archive. */
#define PFO_ARCHIVE_HEAD_BYTES 512

typedef struct
{
  char *folder;
  guint n_left_out; /* links, devices, and names that lead out of the folder or are taken */
} PfoArchive;

gboolean pfo_archive_sniff (const char *head, gsize length);

/* Writes regular files only, and none outside the folder. The limits on decompressed input hold for their sum. */
PfoArchive *pfo_archive_unpack (PfoSource *source, const PfoJob *job, GError **error);
void pfo_archive_free (PfoArchive *archive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoArchive, pfo_archive_free)
