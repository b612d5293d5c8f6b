/* One step up a copied stack, by the call frame information of a binary. For x86-64 and AArch64. */
#pragma once

#include "binary/pfo-binary.h"

#define PFO_MAX_REGISTERS 32

/* AArch64 signs return addresses in the bits above these. */
#define PFO_USER_ADDRESS_MASK (((guint64) 1 << 48) - 1)

/* Registers by their DWARF numbers. */
typedef struct
{
  guint machine;
  guint64 pc;
  gboolean pc_is_return; /* `pc` follows a call, so the rule to use is that of the byte before it */
  guint32 known;         /* a bit for each register */
  guint64 values[PFO_MAX_REGISTERS];

  const guint8 *stack;
  guint64 stack_start; /* the address of stack[0] */
  guint64 stack_size;
} PfoUnwindState;

typedef enum
{
  PFO_STEP_CALLER,    /* the state is now the caller's */
  PFO_STEP_OUTERMOST, /* the thread began in this frame */
  PFO_STEP_CUT,       /* the caller lies beyond the copy of the stack */
  PFO_STEP_LOST,
} PfoStep;

typedef struct PfoUnwindRule PfoUnwindRule;

gboolean pfo_unwind_supports (guint machine);

/* The DWARF number of the stack pointer. */
guint pfo_unwind_get_stack_register (guint machine);

/* The table must not outlive the binary. */
PfoUnwindTable *pfo_unwind_table_new (PfoBinary *binary);
void pfo_unwind_table_free (PfoUnwindTable *table);

/* The rule at an address, worked out once and then kept; NULL where the binary has none. Safe from any thread. */
const PfoUnwindRule *pfo_unwind_table_lookup (PfoUnwindTable *table, guint64 address);

/* Whether the return address is still in its register, as it is in an AArch64 function that has made no frame. */
gboolean pfo_unwind_rule_returns_by_register (const PfoUnwindRule *rule);

/* Takes each state one frame up by its rule, or without one by the frame pointer. `count` is at most
 * PFO_UNWOUND_AT_ONCE: so many stacks wait for memory together, and not in turn. */
#define PFO_UNWOUND_AT_ONCE 32
void pfo_unwind_step (PfoUnwindState *const *states, const PfoUnwindRule *const *rules, PfoStep *steps, guint count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoUnwindTable, pfo_unwind_table_free)
