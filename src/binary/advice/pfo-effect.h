/* What one instruction does to registers and memory, read from its text. Text serves both the disassembler's output
 * and the listings in a report. */
#pragma once

#include "binary/pfo-disassembly.h"

/* General registers are 0 to 31 and vector registers 32 to 63. */
#define PFO_N_REGISTERS 64
#define PFO_FIRST_VECTOR 32
#define PFO_STACK_POINTER 31
#define PFO_MEMORY_OPERAND 64
#define PFO_NO_REGISTER 65
#define PFO_REGISTER_BIT(reg) ((reg) < PFO_N_REGISTERS ? (guint64) 1 << (reg) : 0)

typedef enum
{
  PFO_OP_OTHER, /* a cheap operation: integer arithmetic, a comparison, a branch */
  PFO_OP_MOVE,
  PFO_OP_SHUFFLE,
  PFO_OP_INTEGER_MULTIPLY,
  PFO_OP_INTEGER_DIVIDE,
  PFO_OP_EXTREME, /* a minimum or maximum; it and the next four are on floating-point numbers */
  PFO_OP_ADD,
  PFO_OP_MULTIPLY,
  PFO_OP_FUSED,
  PFO_OP_DIVIDE,    /* or a square root */
  PFO_OP_PRECISION, /* converts between float and double */
  PFO_OP_CONVERT,
  PFO_OP_CALL,
  PFO_OP_UNKNOWN,
} PfoOp;

/* first × first_scale + second × second_scale + constant. */
typedef struct
{
  guint8 first, second; /* registers, PFO_MEMORY_OPERAND or PFO_NO_REGISTER */
  gint64 first_scale, second_scale, constant;
} PfoSum;

#define PFO_SUM(a, a_scale, b, b_scale, number) ((PfoSum){ (a), (b), (a_scale), (b_scale), (number) })

typedef struct
{
  PfoOp op;
  guint64 reads; /* without the registers of its address */
  guint64 writes;

  /* Where `target` is not PFO_NO_REGISTER it gets `value`, or with `is_product` value.first × value.second. */
  guint8 target;
  PfoSum value;
  gboolean is_product;
  gboolean is_small; /* the result is below 256, so that a table indexed by it stays in the cache */
  guint8 addend;     /* of a fused multiply and add */

  gboolean sets_flags, reads_flags; /* the condition flags; a branch does not count as reading them */

  gboolean loads, stores;
  PfoSum address;
  guint bytes;
  gint64 base_step; /* what the instruction adds to the address's first register afterwards */

  guint element_bits; /* of the floating-point numbers that it works on; else 0 */
  guint lanes;
  gboolean is_sse; /* a vector instruction in the encoding from before AVX */
} PfoEffect;

#define PFO_EFFECT_INIT                    \
  ((PfoEffect){ .target = PFO_NO_REGISTER, \
                .addend = PFO_NO_REGISTER, \
                .lanes = 1,                \
                .address = { PFO_NO_REGISTER, PFO_NO_REGISTER } })

/* AT&T syntax in lower case. `next` is the following instruction's address, from which %rip counts. */
PfoEffect pfo_effect_of_x86 (const char *text, guint64 next);
PfoEffect pfo_effect_of_aarch64 (const char *text);

/* Splits a copy of an instruction's text in place, at the commas outside brackets. Returns the number of operands. */
#define PFO_MAX_OPERANDS 6
guint pfo_effect_split (char *text, char **mnemonic, char *operands[PFO_MAX_OPERANDS]);
