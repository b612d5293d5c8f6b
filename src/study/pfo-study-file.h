/* The .perfolio file. docs/file-format.md describes it. */
#pragma once

#include "study/pfo-study.h"

#define PFO_STUDY_FILE_VERSION 2
#define PFO_STUDY_FILE_HEADER_SIZE 16

typedef enum
{
  PFO_SAVE_DEFAULT = 0,
  PFO_SAVE_WITHOUT_SOURCES = 1 << 0,
} PfoSaveFlags;

/* Fills in each recording's details and finds the source of hot functions first, so that the file needs no binary.
 * The old file stays whole until the new one is complete, and pfo-output.h says which files are refused. */
gboolean pfo_study_save (const PfoStudy *study, const char *path, PfoSaveFlags flags, const PfoJob *job,
                         GError **error);
GBytes *pfo_study_to_bytes (const PfoStudy *study, PfoSaveFlags flags, const PfoJob *job, GError **error);

/* `bytes` are untrusted. Errors do not name the file. */
PfoStudy *pfo_study_from_bytes (GBytes *bytes, const PfoJob *job, GError **error);

/* Both tell by content. */
gboolean pfo_study_file_sniff (const void *data, gsize length);
gboolean pfo_study_file_test (const char *path);
