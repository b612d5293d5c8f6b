/* What one loop of machine code does where its samples fall. Blocks that hardly run are left out, so a call that only
 * reports an error does not count as the loop's work. */
#pragma once

#include "binary/advice/pfo-effect.h"
#include "binary/pfo-loop-nest.h"

typedef enum
{
  PFO_ACCESS_NONE,
  PFO_ACCESS_FIXED,      /* the same address in each iteration */
  PFO_ACCESS_CONTIGUOUS, /* with its neighbours it uses most of the bytes that it passes */
  PFO_ACCESS_STRIDED,
  PFO_ACCESS_UNKNOWN_STRIDE, /* regular, by a step that only the running program knows */
  PFO_ACCESS_INDIRECT,
  PFO_ACCESS_IRREGULAR, /* computed, or an index into a small table */
  PFO_N_ACCESSES
} PfoAccess;

typedef struct
{
  guint index; /* in the disassembly */
  PfoEffect effect;
  double samples;
  gboolean is_hot;    /* in a block that runs in a fair part of the iterations */
  gboolean is_choice; /* a branch within the loop, both ways of which are hot */
  gboolean is_exit;   /* a branch that can leave the loop */
  gboolean on_stack;  /* it reads or writes a slot of the stack frame */
  guint next;         /* the step that follows it on the path or in memory, or PFO_NO_LOOP */

  /* Only along the path. */
  PfoAccess access;
  guint64 stride; /* bytes from one element to the next */
  gboolean on_chain;
  gboolean is_uncounted; /* an exit that is decided by data or by results, and not by a counter */
} PfoLoopStep;

typedef enum
{
  PFO_CHAIN_NONE,
  PFO_CHAIN_INTEGER,
  PFO_CHAIN_CHASE,      /* a load gives the next load its address */
  PFO_CHAIN_RECURRENCE, /* of floating-point numbers */
  PFO_CHAIN_REDUCTION,  /* a sum or an extreme that nothing else in the loop needs */
  PFO_CHAIN_ALIASED,    /* a reduction through memory outside the stack */
} PfoChain;

typedef struct
{
  GArray *steps; /* PfoLoopStep: the loop's own instructions, by address */
  GArray *path;  /* guint, into `steps`: one iteration along the most samples. Empty where no path is typical. */
  double samples;
  gboolean is_innermost; /* no inner loop runs */
  guint n_undecoded;     /* among the hot steps */

  /* Of the hot steps. */
  guint n_scalar, n_vector;
  guint vector_bits; /* the commonest width; 0 where unknown */

  /* Of the path. */
  guint operations, bytes_loaded, bytes_stored, n_calls;
  guint n_streams[PFO_N_ACCESSES]; /* an array is one stream, however many instructions touch it */
  PfoChain chain;                  /* the slowest that runs from one iteration to the next */
  double chain_cycles;
  double work_cycles; /* what an iteration would take without it */
} PfoLoopBody;

/* `samples` has a count for each instruction of the function. With NULL every block is hot. */
PfoLoopBody *pfo_loop_body_new (const PfoDisassembly *disassembly, const PfoLoopNest *nest, guint loop,
                                const double *samples);
void pfo_loop_body_free (PfoLoopBody *body);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoLoopBody, pfo_loop_body_free)

#define pfo_loop_body_step(body, i) (&g_array_index ((body)->steps, PfoLoopStep, (i)))
#define pfo_loop_body_on_path(body, i) pfo_loop_body_step ((body), g_array_index ((body)->path, guint, (i)))
