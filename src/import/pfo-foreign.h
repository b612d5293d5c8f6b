/* Formats that are known and not read. Naming one keeps a loose reader from taking it for a table or for stacks. */
#pragma once

#include "model/pfo-error.h"

/* Each fails with PFO_ERROR_UNKNOWN_FORMAT, and with the format's name and the way to convert it. */
gboolean pfo_foreign_check (const char *start, gsize length, GError **error);
gboolean pfo_foreign_check_folder (const char *path, GError **error);
