/* The parts of a PfoLoopBody that come from running its path on made-up values. */
#pragma once

#include "binary/advice/pfo-loop-body.h"

typedef struct
{
  PfoLoopStep *step;
  guint64 address; /* in the last iteration */
  gint64 advance;  /* from one iteration to the next */
} PfoTouch;

/* Sets the chain, and the access of each step on the path. */
void pfo_loop_trace (PfoLoopBody *body);

/* Gathers `touches` (PfoTouch) into streams, and tells contiguous from strided ones. */
void pfo_loop_sort_streams (PfoLoopBody *body, GArray *touches);
