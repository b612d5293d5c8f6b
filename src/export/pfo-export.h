/* Writes a study, or one view of it, to a file. */
#pragma once

#include "present/pfo-view.h"

typedef enum
{
  /* The whole study, unless there is a request. */
  PFO_EXPORT_STUDY, /* ignores the request */
  PFO_EXPORT_PDF,
  PFO_EXPORT_HTML,
  /* One view. */
  PFO_EXPORT_SVG,
  PFO_EXPORT_PNG,
  PFO_EXPORT_MARKDOWN,
  PFO_EXPORT_CSV,
  PFO_EXPORT_TSV,
  PFO_EXPORT_FOLDED,
  PFO_EXPORT_N_FORMATS,
} PfoExportFormat;

/* Zero is the default of every member. */
typedef struct
{
  /* A request whose `view` is NULL gives only its options (event, runs, baseline, filter and so on): PDF and HTML then
   * hold the whole study, and the other formats the functions. */
  const PfoRequest *request;
  guint chart;              /* which of the view's charts a picture shows */
  guint top;                /* the most rows of a table; 0: the format's own choice */
  gboolean anonymise;       /* strip directories and host names */
  gboolean keeps_subjects;  /* of commits, which that strips too */
  gboolean without_sources; /* a study file holds no source text */
} PfoExportOptions;

/* With its dot. */
const char *pfo_export_format_get_extension (PfoExportFormat format);

/* By the extension. The error lists those that are known. */
gboolean pfo_export_format_from_path (const char *path, PfoExportFormat *format, GError **error);

/* Chooses the format by the extension. On failure the error names the file, and what stood at `path` is untouched. */
gboolean pfo_export (const PfoStudy *study, const char *path, const PfoExportOptions *options, const PfoJob *job,
                     GError **error);

GBytes *pfo_export_to_bytes (const PfoStudy *study, PfoExportFormat format, const PfoExportOptions *options,
                             const PfoJob *job, GError **error);
