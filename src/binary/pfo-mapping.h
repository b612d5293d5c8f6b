/* Mapped files that may shrink while they are read. Touching a page past a file's new end raises SIGBUS; in a guarded
 * mapping it reads zeros instead, and the reader asks afterwards whether what it read can be trusted. */
#pragma once

#include <gio/gio.h>

/* All of a regular file, guarded; or NULL with an error. The bytes do not need `fd` to stay open. */
GBytes *pfo_map_fd (int fd, GError **error);
GBytes *pfo_map_path (const char *path, GError **error);

/* The file behind `bytes`, which they own; or -1 for bytes from elsewhere. */
int pfo_map_get_fd (GBytes *bytes);

/* Fails where the file behind `bytes` has been truncated since it was mapped. Bytes from elsewhere always pass. The
 * error replaces any that `error` holds, which the zeros may have caused. */
gboolean pfo_map_check (GBytes *bytes, GError **error);

/* Guards a mapping that a library made. It must be freed before that is unmapped. */
typedef struct PfoMapGuard PfoMapGuard;

PfoMapGuard *pfo_map_guard_new (const void *start, gsize size);
void pfo_map_guard_free (PfoMapGuard *guard);
gboolean pfo_map_guard_was_hit (const PfoMapGuard *guard);
