/* Choosing the reader for an input by its start. */
#pragma once

#include "import/pfo-reader.h"

#define PFO_HEAD_BYTES ((gsize) 256 << 10)

/* `length` must pass PFO_HEAD_BYTES where the input does. Fails with PFO_ERROR_UNKNOWN_FORMAT, and says what the
 * input seems to be instead. */
const PfoReader *pfo_sniff (const char *data, gsize length, GError **error);

/* The reader whose report opens with this line, or NULL. */
const PfoReader *pfo_sniff_opening (const char *line);
