/* Exports from a window: off the main thread, with a toast or an error at the end. */
#pragma once

#include "export/pfo-export.h"
#include "ui/pfo-pane.h"

/* Both ignore the options' request. PDF and HTML hold the whole study, and the other formats the view in front. */
void pfo_export_start_file (GtkWindow *window, PfoSession *session, const char *path, const PfoExportOptions *options);
void pfo_export_start_copy (GtkWindow *window, PfoSession *session, PfoExportFormat format,
                            const PfoExportOptions *options);
