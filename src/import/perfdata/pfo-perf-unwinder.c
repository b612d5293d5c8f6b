/* Each step up a stack waits for memory to give its rule. So many stacks take their steps in turn, and wait together.
 */
#include "import/perfdata/pfo-perf-unwinder.h"

/* A record holds at most 64 KiB, and so no more return addresses than this. */
#define MAX_DEPTH 8192

typedef struct
{
  PfoUnwindState state;
  PfoPerfMoment process;
  PfoPerfUnwound *result;
  PfoPerfPlace *places;
  guint room;
} Stack;

struct PfoPerfUnwinder
{
  PfoPerfLocator *locator;
  PfoPerfUnwound results[PFO_UNWOUND_AT_ONCE];
  Stack stacks[PFO_UNWOUND_AT_ONCE];
};

PfoPerfUnwinder *
pfo_perf_unwinder_new (PfoPerfLocator *locator)
{
  PfoPerfUnwinder *unwinder = g_new0 (PfoPerfUnwinder, 1);

  unwinder->locator = locator;
  return unwinder;
}

void
pfo_perf_unwinder_free (PfoPerfUnwinder *unwinder)
{
  for (guint i = 0; i < G_N_ELEMENTS (unwinder->stacks); i++)
    g_free (unwinder->stacks[i].places);
  g_free (unwinder);
}

/* perf numbers the registers of x86-64 in its own way; those of AArch64 as DWARF does, with the PC after them. */
static gboolean
load_registers (PfoUnwindState *state, const PfoPerfSample *sample, guint64 mask)
{
  enum
  {
    PC = PFO_MAX_REGISTERS,
    UNUSED
  };
  static const guint8 x86_64[] = { 0,      3,      2,      1,      4, 5, 6,  7,  PC, UNUSED, UNUSED, UNUSED,
                                   UNUSED, UNUSED, UNUSED, UNUSED, 8, 9, 10, 11, 12, 13,     14,     15 };
  guint stack_pointer = pfo_unwind_get_stack_register (state->machine);
  guint n_numbers = state->machine == EM_X86_64 ? G_N_ELEMENTS (x86_64) : PC + 1;
  gboolean has_pc = FALSE;

  for (guint number = 0, stored = 0; number < n_numbers; number++)
    if ((mask >> number & 1) != 0)
      {
        guint target = state->machine == EM_X86_64 ? x86_64[number] : number;
        guint64 value = pfo_load_u64 (sample->registers, stored++);

        if (target == PC)
          {
            state->pc = value;
            has_pc = TRUE;
          }
        else if (target != UNUSED)
          {
            state->values[target] = value;
            state->known |= (guint32) 1 << target;
          }
      }
  state->stack_start = state->values[stack_pointer];
  return has_pc && (state->known >> stack_pointer & 1) != 0;
}

static gboolean
start (PfoPerfLocator *locator, Stack *stack, const PfoPerfSample *sample)
{
  const PfoPerfContext *context = locator->context;

  /* The values are left from another stack, and none is known. */
  stack->state.machine = context->machine;
  stack->state.pc_is_return = stack->state.known = 0;
  stack->state.stack = sample->stack;
  stack->state.stack_size = sample->stack_size;
  if (context->machine == EM_NONE || sample->register_abi != PERF_SAMPLE_REGS_ABI_64
      || !load_registers (&stack->state, sample,
                          pfo_perf_file_event (context->header, sample->stamp.event)->attr.sample_regs_user))
    return FALSE;
  stack->process = pfo_perf_locator_find_process (locator, &sample->stamp);
  stack->result->is_supported = TRUE;
  return TRUE;
}

/* Takes each of `going` one frame up, and drops those that have ended. Returns how many are left. */
static guint
step_all (PfoPerfLocator *locator, Stack **going, guint count, guint depth)
{
  PfoPerfPlace places[PFO_UNWOUND_AT_ONCE];
  const PfoUnwindRule *rules[PFO_UNWOUND_AT_ONCE];
  PfoUnwindState *states[PFO_UNWOUND_AT_ONCE];
  PfoStep steps[PFO_UNWOUND_AT_ONCE];
  guint n_found = 0, n_left = 0;

  for (guint i = 0; i < count; i++)
    {
      Stack *stack = going[i];
      PfoPerfPlace place =
          pfo_perf_locator_find_place (locator, stack->process, stack->state.pc - stack->state.pc_is_return);

      if (place == PFO_PERF_PLACE_UNKNOWN)
        continue;
      if (G_UNLIKELY (depth == stack->room))
        {
          stack->room = MAX (2 * depth, 64);
          stack->result->places = stack->places = g_renew (PfoPerfPlace, stack->places, stack->room);
        }
      stack->places[depth] = places[n_found] = place;
      stack->result->depth = depth + 1;
      states[n_found] = &stack->state;
      going[n_found++] = stack;
    }

  if (n_found == 0)
    return 0;
  pfo_perf_locator_find_rules (locator, places, rules, n_found);
  pfo_unwind_step (states, rules, steps, n_found);
  for (guint i = 0; i < n_found; i++)
    if (steps[i] == PFO_STEP_CALLER)
      going[n_left++] = going[i];
    else
      going[i]->result->end = steps[i];
  return n_left;
}

const PfoPerfUnwound *
pfo_perf_unwinder_run (PfoPerfUnwinder *unwinder, const PfoPerfSample *samples, guint count)
{
  Stack *going[PFO_UNWOUND_AT_ONCE];
  guint n_going = 0;

  for (guint i = 0; i < count; i++)
    if (pfo_perf_sample_has_stack_copy (&samples[i]))
      {
        Stack *stack = &unwinder->stacks[i];

        stack->result = &unwinder->results[i];
        *stack->result = (PfoPerfUnwound){ .places = stack->places, .end = PFO_STEP_LOST };
        if (start (unwinder->locator, stack, &samples[i]))
          going[n_going++] = stack;
      }
  for (guint depth = 0; n_going > 0 && depth < MAX_DEPTH; depth++)
    n_going = step_all (unwinder->locator, going, n_going, depth);
  return unwinder->results;
}
