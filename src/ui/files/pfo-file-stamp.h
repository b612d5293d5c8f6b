#pragma once

#include <glib.h>

/* A text that differs whenever the file has been written or replaced. NULL where it is neither a regular file nor a
 * folder. */
char *pfo_file_dup_stamp (const char *path);
