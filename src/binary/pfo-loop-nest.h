/* The loops of one function, found in its control flow. */
#pragma once

#include "binary/pfo-disassembly.h"

#define PFO_NO_LOOP G_MAXUINT

typedef struct
{
  guint parent; /* an earlier loop, or PFO_NO_LOOP */
  guint end;    /* the loops inside this one are those after it and before this index */

  /* Instructions. Those of other code may lie between the first and the last. */
  guint header, first, last;

  /* Of the loop's own instructions, without those of its inner loops. */
  guint n_scalar;
  guint n_vector;
  guint vector_width; /* the commonest, in bits; 0 where unknown */
} PfoCodeLoop;

typedef struct
{
  GArray *loops;       /* PfoCodeLoop, depth first and by address */
  guint *innermost;    /* for each instruction, its loop or PFO_NO_LOOP */
  gboolean *controls;  /* for each instruction, whether it is a branch that repeats or leaves its loop */
  gboolean is_guessed; /* some bytes could not be decoded */
} PfoLoopNest;

PfoLoopNest *pfo_loop_nest_new (const PfoDisassembly *disassembly);
void pfo_loop_nest_free (PfoLoopNest *nest);

#define pfo_loop_nest_get(nest, index) (&g_array_index ((nest)->loops, PfoCodeLoop, (index)))

/* Whether the instruction lies in `loop` or in one inside it. */
static inline gboolean
pfo_loop_nest_holds (const PfoLoopNest *nest, guint loop, guint instruction)
{
  return nest->innermost[instruction] >= loop && nest->innermost[instruction] < pfo_loop_nest_get (nest, loop)->end;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoLoopNest, pfo_loop_nest_free)
