#pragma once

#include <glib.h>

/* The sentence with which both programs refuse an input that they have no memory for. */
char *pfo_memory_dup_refusal (void);

/* Whether a message of GLib's says that it is about to end the process for want of memory. */
gboolean pfo_memory_is_failure (const char *log_message);
