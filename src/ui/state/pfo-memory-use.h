#pragma once

#include <glib.h>

/* In bytes. */
typedef struct
{
  gint64 used; /* the process's private memory */
  gint64 left; /* until its limits, its control group's or the machine's are reached; G_MAXINT64 where unknown */
} PfoMemoryUse;

PfoMemoryUse pfo_memory_use_read (void);
