/* Bytes to model. The format is told by content, and every error begins with the input's name. */
#pragma once

#include "import/pfo-source.h"
#include "model/pfo-report.h"

/* Where the reader of perf.data looks for binaries. NULL, or any member left zero, means the default. */
typedef struct
{
  const char *sysroot;
  const char *const *symbol_folders;
  gboolean allow_network;
} PfoImportOptions;

/* Reads a file, a pipe, or a folder for which pfo_import_is_report_folder() holds. An input that no reader knows fails
 * with PFO_ERROR_UNKNOWN_FORMAT. The runs of the report are frozen. */
PfoReport *pfo_import_path (const char *path, const PfoImportOptions *options, const PfoJob *job, GError **error);

/* The same for a paste or a pipe. `name` stands in messages. */
PfoReport *pfo_import_bytes (GBytes *bytes, const char *name, const PfoImportOptions *options, const PfoJob *job,
                             GError **error);
PfoReport *pfo_import_stream (GInputStream *stream, const char *name, const PfoImportOptions *options,
                              const PfoJob *job, GError **error);
/* The same for a source of which nothing has been read. `path` is its file, or NULL. */
PfoReport *pfo_import_source (PfoSource *source, const char *path, const char *name, const PfoImportOptions *options,
                              const PfoJob *job, GError **error);

/* Whether the folder is one report, as a MAQAO result folder is. */
gboolean pfo_import_is_report_folder (const char *path);

/* The candidates in any other folder, in natural order: its visible files and its subfolders that are one report.
 * Where it has neither, those of its subfolders. Some may prove to be no report. */
GStrv pfo_import_list_folder (const char *path, GError **error);
