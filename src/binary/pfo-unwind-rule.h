/* The inside of a rule, which the table makes and a step follows. */
#pragma once

#include "binary/pfo-unwind.h"

#define PFO_MAX_OPERATIONS 32
#define PFO_USUAL_RECOVERIES 8
#define PFO_BIT(n) ((guint32) 1 << (n))

typedef struct
{
  guint n_registers;
  guint stack_pointer;
  guint frame_pointer;
  guint32 preserved; /* across a call, unless a rule says where they were saved */
} PfoUnwindMachine;

extern const PfoUnwindMachine pfo_unwind_x86_64, pfo_unwind_aarch64;

static inline const PfoUnwindMachine *
pfo_unwind_get_machine (guint machine)
{
  return machine == EM_X86_64 ? &pfo_unwind_x86_64 : &pfo_unwind_aarch64;
}

/* Equal rules must have equal bytes, so these have no padding. */
typedef struct
{
  guint32 atom;
  guint32 source; /* the register of a DW_OP_bregx or DW_OP_regx */
  guint64 number;
} PfoUnwindOperation;

typedef struct
{
  guint32 target;
  guint32 n_operations; /* 0 for the common case: saved at CFA + `offset` */
  union
  {
    gint64 offset;
    guint64 first_operation;
  };
} PfoUnwindRecovery;

/* Nearly every rule is plain: its CFA is a register plus an offset, and it restores registers from just below that. */
typedef struct
{
  guint32 restored; /* a bit for each of them, or 0 if the rule is not plain */
  guint16 reach;    /* how far below the CFA the lowest lies */
  guint16 base;
  guint64 size; /* from the register `base` to the CFA */

  /* The first recoveries, with the last of them repeated to fill up: a loop of fixed length is never mispredicted. */
  guint16 targets[PFO_USUAL_RECOVERIES];
  gint16 offsets[PFO_USUAL_RECOVERIES];
} PfoPlainRule;

struct PfoUnwindRule
{
  guint8 n_cfa_operations;
  guint8 n_recoveries;
  guint8 return_register;
  guint8 is_signal_frame;
  guint32 return_is_undefined;

  PfoPlainRule plain;
  PfoUnwindRecovery recoveries[]; /* followed by the operations, those of the CFA first */
};

#define PFO_RULE_OPERATIONS(rule) ((const PfoUnwindOperation *) ((rule)->recoveries + (rule)->n_recoveries))
