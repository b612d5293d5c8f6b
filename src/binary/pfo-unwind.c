#include "binary/pfo-unwind-rule.h"

#include <dwarf.h>
#include <string.h>

#define X86_64_RIP 16

const PfoUnwindMachine pfo_unwind_x86_64 = { 17, 7, 6, PFO_BIT (3) | PFO_BIT (6) | 0xf000 };
const PfoUnwindMachine pfo_unwind_aarch64 = { 32, 31, 29, 0x3ff80000 };

gboolean
pfo_unwind_supports (guint machine)
{
  return machine == EM_X86_64 || machine == EM_AARCH64;
}

guint
pfo_unwind_get_stack_register (guint machine)
{
  return pfo_unwind_get_machine (machine)->stack_pointer;
}

gboolean
pfo_unwind_rule_returns_by_register (const PfoUnwindRule *rule)
{
  for (guint i = 0; i < rule->n_recoveries; i++)
    if (rule->recoveries[i].target == rule->return_register)
      return FALSE;
  return !rule->return_is_undefined;
}

static gboolean
read_stack (const PfoUnwindState *state, guint64 address, guint64 *value)
{
  guint64 offset = address - state->stack_start;

  if (state->stack_size < sizeof *value || offset > state->stack_size - sizeof *value)
    return FALSE;
  memcpy (value, state->stack + offset, sizeof *value);
  return TRUE;
}

static gboolean
apply_binary (guint atom, guint64 *left, guint64 right)
{
  switch (atom)
    {
    case DW_OP_plus:
      *left += right;
      return TRUE;
    case DW_OP_minus:
      *left -= right;
      return TRUE;
    case DW_OP_mul:
      *left *= right;
      return TRUE;
    case DW_OP_and:
      *left &= right;
      return TRUE;
    case DW_OP_or:
      *left |= right;
      return TRUE;
    case DW_OP_shl:
      *left <<= right & 63;
      return TRUE;
    case DW_OP_shr:
      *left >>= right & 63;
      return TRUE;
    case DW_OP_ge:
      *left = (gint64) *left >= (gint64) right;
      return TRUE;
    case DW_OP_lt:
      *left = (gint64) *left < (gint64) right;
      return TRUE;
    default:
      return FALSE;
    }
}

/* The operations that compilers and libc use in CFI: for the PLT, realigned stacks and signal frames. */
static gboolean
evaluate (const PfoUnwindState *state, const PfoUnwindOperation *ops, guint count, guint64 cfa, guint64 *result)
{
  guint64 stack[PFO_MAX_OPERATIONS];
  guint depth = 0;

  for (const PfoUnwindOperation *op = ops; op < ops + count; op++)
    switch (op->atom)
      {
      case DW_OP_bregx:
      case DW_OP_regx:
        if (op->source >= PFO_MAX_REGISTERS || (state->known & PFO_BIT (op->source)) == 0)
          return FALSE;
        stack[depth++] = state->values[op->source] + op->number;
        break;
      case DW_OP_call_frame_cfa:
      case DW_OP_constu:
        stack[depth++] = op->atom == DW_OP_constu ? op->number : cfa;
        break;
      case DW_OP_plus_uconst:
        if (depth == 0)
          return FALSE;
        stack[depth - 1] += op->number;
        break;
      case DW_OP_deref:
        if (depth == 0 || !read_stack (state, stack[depth - 1], &stack[depth - 1]))
          return FALSE;
        break;
      case DW_OP_stack_value:
        break;
      default:
        if (depth < 2 || !apply_binary (op->atom, &stack[depth - 2], stack[depth - 1]))
          return FALSE;
        depth--;
      }
  if (depth == 0)
    return FALSE;
  *result = stack[depth - 1];
  return TRUE;
}

static inline gboolean
find_cfa (const PfoUnwindState *state, const PfoUnwindRule *rule, guint64 *cfa)
{
  const PfoUnwindOperation *first = PFO_RULE_OPERATIONS (rule);

  if (rule->n_cfa_operations > 1 || first->atom != DW_OP_bregx || first->source >= PFO_MAX_REGISTERS)
    return evaluate (state, first, rule->n_cfa_operations, 0, cfa);
  *cfa = state->values[first->source] + first->number;
  return (state->known & PFO_BIT (first->source)) != 0;
}

static inline gboolean
recover (const PfoUnwindState *state, const PfoUnwindRule *rule, const PfoUnwindRecovery *recovery, guint64 cfa,
         guint64 *value)
{
  const PfoUnwindOperation *ops;
  guint last;

  if (recovery->n_operations == 0)
    {
      guint64 address = cfa + (guint64) recovery->offset;
      guint stack_pointer = pfo_unwind_get_machine (state->machine)->stack_pointer;

      /* In an epilogue the rule still names a slot that has been popped: the register itself holds the value. */
      if (address < state->values[stack_pointer] && (state->known & PFO_BIT (recovery->target)) != 0)
        {
          *value = state->values[recovery->target];
          return TRUE;
        }
      return read_stack (state, address, value);
    }
  ops = PFO_RULE_OPERATIONS (rule) + recovery->first_operation;
  last = ops[recovery->n_operations - 1].atom;
  return evaluate (state, ops, recovery->n_operations, cfa, value)
         && (last == DW_OP_stack_value || last == DW_OP_regx || read_stack (state, *value, value));
}

static PfoStep
follow_frame_pointer (PfoUnwindState *state, const PfoUnwindMachine *architecture)
{
  guint64 frame = state->values[architecture->frame_pointer];

  if ((state->known & PFO_BIT (architecture->frame_pointer)) == 0 || frame < state->values[architecture->stack_pointer]
      || !read_stack (state, frame, &state->values[architecture->frame_pointer])
      || !read_stack (state, frame + 8, &state->pc))
    return PFO_STEP_LOST;
  state->pc &= PFO_USER_ADDRESS_MASK;
  state->pc_is_return = TRUE;
  state->values[architecture->stack_pointer] = frame + 16;
  state->known = PFO_BIT (architecture->frame_pointer) | PFO_BIT (architecture->stack_pointer);
  return PFO_STEP_CALLER;
}

/* Where the CFA lies in the copy of the stack, if the rule is plain and all that it restores is there; or else NULL. */
static inline const guint8 *
find_plain_frame (const PfoUnwindState *state, const PfoUnwindRule *rule)
{
  guint stack_pointer = pfo_unwind_get_machine (state->machine)->stack_pointer;
  guint64 cfa, offset;

  if (rule == NULL || rule->plain.restored == 0)
    return NULL;
  cfa = state->values[rule->plain.base] + rule->plain.size;
  offset = cfa - state->stack_start;
  if ((state->known & PFO_BIT (rule->plain.base)) == 0 || offset < rule->plain.reach || offset > state->stack_size
      || cfa - rule->plain.reach < state->values[stack_pointer])
    return NULL;
  return state->stack + offset;
}

static PfoStep
step_by_any_rule (PfoUnwindState *state, const PfoUnwindRule *rule)
{
  const PfoUnwindMachine *architecture = pfo_unwind_get_machine (state->machine);
  guint64 recovered[PFO_MAX_REGISTERS];
  guint64 old_stack = state->values[architecture->stack_pointer];
  guint32 known = state->known & architecture->preserved;
  guint64 cfa, pc;

  if (rule == NULL)
    return follow_frame_pointer (state, architecture);
  if (rule->return_is_undefined)
    return PFO_STEP_OUTERMOST;

  /* The rule of the PLT tells from %rip how much a stub has pushed. */
  if (state->machine == EM_X86_64)
    {
      state->values[X86_64_RIP] = state->pc;
      state->known |= PFO_BIT (X86_64_RIP);
    }
  if (!find_cfa (state, rule, &cfa))
    return PFO_STEP_LOST;

  /* An AArch64 leaf still has its return address in the link register. */
  if (state->machine == EM_AARCH64 && !state->pc_is_return)
    known |= state->known & PFO_BIT (rule->return_register);
  for (guint i = 0; i < rule->n_recoveries; i++)
    {
      const PfoUnwindRecovery *recovery = &rule->recoveries[i];

      recovered[i] = 0;
      known &= ~PFO_BIT (recovery->target);
      if (recover (state, rule, recovery, cfa, &recovered[i]))
        known |= PFO_BIT (recovery->target);
    }
  if ((known & PFO_BIT (rule->return_register)) == 0)
    return cfa > state->stack_start + state->stack_size ? PFO_STEP_CUT : PFO_STEP_LOST;

  state->values[architecture->stack_pointer] = cfa;
  for (guint i = 0; i < rule->n_recoveries; i++)
    state->values[rule->recoveries[i].target] = recovered[i];
  state->known = known | PFO_BIT (architecture->stack_pointer);

  pc = state->values[rule->return_register] & PFO_USER_ADDRESS_MASK;
  if (pc == 0)
    return PFO_STEP_OUTERMOST;
  if (!rule->is_signal_frame && (cfa < old_stack || (cfa == old_stack && state->pc_is_return)))
    return PFO_STEP_LOST;
  state->pc = pc;
  state->pc_is_return = !rule->is_signal_frame;
  return PFO_STEP_CALLER;
}

static inline PfoStep
step_by_plain_rule (PfoUnwindState *state, const PfoUnwindRule *rule, const guint8 *frame)
{
  const PfoUnwindMachine *architecture = pfo_unwind_get_machine (state->machine);

#pragma GCC unroll 8
  for (guint i = 0; i < PFO_USUAL_RECOVERIES; i++)
    memcpy (&state->values[rule->plain.targets[i]], frame + rule->plain.offsets[i], sizeof (guint64));
  for (guint i = PFO_USUAL_RECOVERIES; i < rule->n_recoveries; i++)
    memcpy (&state->values[rule->recoveries[i].target], frame + rule->recoveries[i].offset, sizeof (guint64));
  state->values[architecture->stack_pointer] = state->stack_start + (guint64) (frame - state->stack);
  state->known =
      (state->known & architecture->preserved) | rule->plain.restored | PFO_BIT (architecture->stack_pointer);
  state->pc = state->values[rule->return_register] & PFO_USER_ADDRESS_MASK;
  state->pc_is_return = TRUE;
  return state->pc != 0 ? PFO_STEP_CALLER : PFO_STEP_OUTERMOST;
}

void
pfo_unwind_step (PfoUnwindState *const *states, const PfoUnwindRule *const *rules, PfoStep *steps, guint count)
{
  for (guint i = 0; i < count; i++)
    {
      const guint8 *frame = find_plain_frame (states[i], rules[i]);

      steps[i] =
          frame != NULL ? step_by_plain_rule (states[i], rules[i], frame) : step_by_any_rule (states[i], rules[i]);
    }
}
