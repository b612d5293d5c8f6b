/* What is slow to get and seldom changes, kept from one start of Perfolio to the next. It can be deleted at any time,
 * and a failure to keep something is no error. */
#pragma once

#include <glib.h>

/* The least recently used entries make room past this. */
#define PFO_DISK_CACHE_BYTES ((gint64) 48 << 20)

/* Mapped, or NULL. The caller checks the content. `name` holds no slash. */
GBytes *pfo_disk_cache_get (const char *name);
void pfo_disk_cache_put (const char *name, gconstpointer content, gsize size);
