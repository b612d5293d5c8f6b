/* Runs a loop's path a few times on made-up numbers. Registers and memory start as unrelated 64-bit values; additions,
 * shifts and products are carried out, and any other result is a hash of its inputs. An address then shows its
 * pattern: it stands still, moves by equal steps or jumps. Following which instruction waits for which gives the
 * chain between iterations. Both see through copies, unrolling and values kept on the stack. */
#include "binary/advice/pfo-loop-trace.h"

#include <math.h>

#define N_ITERATIONS 8
#define SETTLED 3 /* the first iteration that no longer shows the made-up start */
#define NONE G_MAXUINT
#define MEMORY_CYCLES 5
#define INSTRUCTIONS_PER_CYCLE 4.0

/* Typical of processors since 2015. They only have to tell a long chain from a short one. */
static const struct
{
  guint latency;
  double busy; /* cycles for which it holds the units that can run it */
} timings[] = {
  [PFO_OP_OTHER] = { 1, 0 },
  [PFO_OP_MOVE] = { 0, 0 },
  [PFO_OP_SHUFFLE] = { 1, 0.5 },
  [PFO_OP_INTEGER_MULTIPLY] = { 3, 1 },
  [PFO_OP_INTEGER_DIVIDE] = { 18, 8 },
  [PFO_OP_EXTREME] = { 3, 0.5 },
  [PFO_OP_ADD] = { 3, 0.5 },
  [PFO_OP_MULTIPLY] = { 4, 0.5 },
  [PFO_OP_FUSED] = { 4, 0.5 },
  [PFO_OP_DIVIDE] = { 14, 4.5 },
  [PFO_OP_PRECISION] = { 5, 1 },
  [PFO_OP_CONVERT] = { 5, 1 },
  [PFO_OP_CALL] = { 0, 0 },
  [PFO_OP_UNKNOWN] = { 0, 0 },
};

typedef struct
{
  guint64 number;
  gboolean is_data;  /* it comes from memory at a moving address */
  gboolean is_large; /* and such a part of it may pass 255 */
  guint producer;    /* the event that made it, or NONE */
} Value;

/* One step in one iteration. */
typedef struct
{
  guint64 address, result;
  gboolean address_is_data;
  guint ready; /* in cycles */
  guint waited_for;
  guint8 waited_on; /* a register or PFO_MEMORY_OPERAND */
  gboolean waited_for_address;
} Event;

typedef struct
{
  PfoLoopBody *body;
  guint length;
  Event *events;
  gboolean *is_regular; /* by place on the path: a counter or a pointer, which nothing has to wait for */
  Value registers[PFO_NO_REGISTER + 1];
  GHashTable *memory;  /* an event's address to the Value stored there */
  gboolean flags_vary; /* other than with a counter */
} Machine;

#define event_at(machine, iteration, place) (&(machine)->events[(iteration) * (machine)->length + (place)])
#define step_of(machine, event) pfo_loop_body_on_path ((machine)->body, (event) % (machine)->length)

static guint64
mix (guint64 a, guint64 b)
{
  guint64 x = (a ^ (b + 1) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)) * G_GUINT64_CONSTANT (0xd6e8feb86659fd93);

  x = (x ^ x >> 32) * G_GUINT64_CONSTANT (0xd6e8feb86659fd93);
  return x ^ x >> 29;
}

static guint64
evaluate (const Machine *machine, const PfoSum *sum)
{
  return machine->registers[sum->first].number * (guint64) sum->first_scale
         + machine->registers[sum->second].number * (guint64) sum->second_scale + (guint64) sum->constant;
}

static void
wait_for (Machine *machine, Event *event, guint8 reg, guint delay, gboolean is_address)
{
  guint producer = machine->registers[reg].producer;

  if (producer == NONE || (event->waited_for != NONE && machine->events[producer].ready + delay <= event->ready))
    return;
  event->ready = machine->events[producer].ready + delay;
  event->waited_for = producer;
  event->waited_on = reg;
  event->waited_for_address = is_address;
}

static void
load (Machine *machine, guint id, const PfoEffect *effect)
{
  Event *event = &machine->events[id];
  const Value *stored = g_hash_table_lookup (machine->memory, &event->address);
  gboolean has_moved = id >= machine->length && machine->events[id - machine->length].address != event->address;

  machine->registers[PFO_MEMORY_OPERAND] =
      stored != NULL ? *stored : (Value){ mix (event->address, 0), .producer = NONE };
  machine->registers[PFO_MEMORY_OPERAND].is_data |= has_moved;
  machine->registers[PFO_MEMORY_OPERAND].is_large |= has_moved;
  wait_for (machine, event, PFO_MEMORY_OPERAND, MEMORY_CYCLES, FALSE);
  wait_for (machine, event, effect->address.first, MEMORY_CYCLES, TRUE);
  wait_for (machine, event, effect->address.second, MEMORY_CYCLES, TRUE);
}

static Value
compute (Machine *machine, guint id, const PfoEffect *effect)
{
  const Value *registers = machine->registers;
  Value result = { mix (id % machine->length, effect->op == PFO_OP_CALL ? id : 0), .producer = id };
  guint n_inputs = 0;
  guint64 only_input = 0;

  for (guint64 left = effect->reads, n = __builtin_popcountll (left) + (effect->loads != FALSE); n > 0;
       n--, left &= left - 1)
    {
      guint8 reg = left != 0 ? __builtin_ctzll (left) : PFO_MEMORY_OPERAND;

      n_inputs++;
      only_input = registers[reg].number;
      result.number = mix (result.number, only_input);
      result.is_data |= registers[reg].is_data;
      result.is_large |= registers[reg].is_large && !effect->is_small;
      wait_for (machine, &machine->events[id], reg, 0, FALSE);
    }
  if (effect->reads_flags && machine->flags_vary)
    result.number = mix (result.number, id);
  if (effect->is_product)
    result.number = registers[effect->value.first].number * registers[effect->value.second].number;
  else if (effect->target != PFO_NO_REGISTER)
    result.number = evaluate (machine, &effect->value);
  else if (effect->op == PFO_OP_MOVE && n_inputs == 1)
    result.number = only_input;
  return result;
}

static void
execute (Machine *machine, guint id)
{
  PfoLoopStep *step = step_of (machine, id);
  const PfoEffect *effect = &step->effect;
  Event *event = &machine->events[id];
  Value *registers = machine->registers;
  Value result;
  gboolean varies;

  *event = (Event){ evaluate (machine, &effect->address), .waited_for = NONE };
  event->address_is_data = registers[effect->address.first].is_large || registers[effect->address.second].is_large;
  if (effect->loads)
    load (machine, id, effect);
  result = compute (machine, id, effect);
  event->result = result.number;
  event->ready += timings[effect->op].latency;
  if (machine->is_regular[id % machine->length])
    {
      event->ready = 0;
      result.producer = event->waited_for = NONE;
    }

  /* A branch goes by the last comparison or, on AArch64, by a register of its own. */
  varies = result.is_data || event->waited_for != NONE || (effect->reads_flags && machine->flags_vary);
  step->is_uncounted = step->is_exit && (effect->reads != 0 ? varies : machine->flags_vary);
  if (effect->sets_flags)
    machine->flags_vary = varies;

  if (effect->stores)
    g_hash_table_replace (machine->memory, &event->address, g_memdup2 (&result, sizeof result));
  for (guint64 left = effect->writes; left != 0; left &= left - 1)
    {
      guint8 reg = __builtin_ctzll (left);

      registers[reg] = result;
      /* A second result differs from the first. */
      result.number = mix (result.number, reg);
    }
  if (effect->address.first < PFO_N_REGISTERS)
    registers[effect->address.first].number += (guint64) effect->base_step;
}

static void
run (Machine *machine)
{
  g_hash_table_remove_all (machine->memory);
  for (guint reg = 0; reg <= PFO_NO_REGISTER; reg++)
    machine->registers[reg] = (Value){ reg < PFO_N_REGISTERS ? mix (reg, G_MAXUINT) : 0, .producer = NONE };
  for (guint id = 0; id < N_ITERATIONS * machine->length; id++)
    execute (machine, id);
}

/* Whether the member of Event at `offset` changes by the same amount in each iteration. */
static gboolean
moves_evenly (const Machine *machine, guint place, gsize offset, gint64 *advance)
{
  guint64 last[3];

  for (guint i = 0; i < 3; i++)
    last[i] = G_STRUCT_MEMBER (guint64, event_at (machine, N_ITERATIONS - 3 + i, place), offset);
  *advance = (gint64) (last[2] - last[1]);
  return last[2] - last[1] == last[1] - last[0];
}

static void
find_accesses (const Machine *machine)
{
  g_autoptr (GArray) touches = g_array_new (FALSE, FALSE, sizeof (PfoTouch));

  for (guint place = 0; place < machine->length; place++)
    {
      const Event *event = event_at (machine, N_ITERATIONS - 1, place);
      PfoTouch touch = { step_of (machine, place), event->address };
      gboolean is_gather =
          touch.step->effect.address.second >= PFO_FIRST_VECTOR && touch.step->effect.address.second < PFO_N_REGISTERS;

      if (!touch.step->effect.loads && !touch.step->effect.stores)
        continue;
      if (is_gather)
        touch.step->access = PFO_ACCESS_INDIRECT;
      else if (!moves_evenly (machine, place, offsetof (Event, address), &touch.advance))
        touch.step->access = event->address_is_data ? PFO_ACCESS_INDIRECT : PFO_ACCESS_IRREGULAR;
      else if (touch.advance == 0)
        touch.step->access = PFO_ACCESS_FIXED;
      else
        touch.step->access = touch.advance == (gint32) touch.advance ? PFO_ACCESS_STRIDED : PFO_ACCESS_UNKNOWN_STRIDE;
      g_array_append_val (touches, touch);
    }
  pfo_loop_sort_streams (machine->body, touches);
}

static double
get_growth (const Machine *machine, guint place)
{
  return ((double) event_at (machine, N_ITERATIONS - 1, place)->ready - event_at (machine, SETTLED, place)->ready)
         / (N_ITERATIONS - 1 - SETTLED);
}

static gboolean
is_arithmetic (PfoOp op)
{
  return op >= PFO_OP_EXTREME && op <= PFO_OP_DIVIDE;
}

/* Whether all that waits for an earlier iteration only adds to a total, which no other result needs. */
static gboolean
only_accumulates (const Machine *machine)
{
  for (guint place = 0; place < machine->length; place++)
    {
      const PfoLoopStep *step = step_of (machine, place);
      PfoOp op = step->effect.op;

      if (get_growth (machine, place) < timings[PFO_OP_ADD].latency)
        continue;
      if (op == PFO_OP_FUSED ? event_at (machine, N_ITERATIONS - 1, place)->waited_on != step->effect.addend
                             : op != PFO_OP_ADD && op != PFO_OP_EXTREME && op != PFO_OP_MOVE && op != PFO_OP_SHUFFLE
                                   && op != PFO_OP_PRECISION)
        return FALSE;
      if (step->effect.stores && step->access != PFO_ACCESS_FIXED)
        return FALSE;
    }
  return TRUE;
}

/* Walks back from the instruction that falls furthest behind. Past the last iterations only the cycle is left. */
static void
find_chain (const Machine *machine)
{
  PfoLoopBody *body = machine->body;
  gboolean chases = FALSE, computes = FALSE, stores = FALSE;
  guint slowest = 0;

  for (guint place = 1; place < machine->length; place++)
    if (get_growth (machine, place) > get_growth (machine, slowest))
      slowest = place;
  body->chain_cycles = get_growth (machine, slowest);
  if (body->chain_cycles <= 0)
    return;
  for (guint id = (N_ITERATIONS - 1) * machine->length + slowest; id != NONE && id >= 2 * machine->length;
       id = machine->events[id].waited_for)
    {
      PfoLoopStep *step = step_of (machine, id);

      if (id >= (N_ITERATIONS - 2) * machine->length)
        continue;
      step->on_chain = TRUE;
      chases |= machine->events[id].waited_for_address && step->access == PFO_ACCESS_INDIRECT;
      computes |= is_arithmetic (step->effect.op);
      stores |= step->effect.stores && !step->on_stack;
    }
  body->chain = chases                        ? PFO_CHAIN_CHASE
                : !computes                   ? PFO_CHAIN_INTEGER
                : !only_accumulates (machine) ? PFO_CHAIN_RECURRENCE
                : stores                      ? PFO_CHAIN_ALIASED
                                              : PFO_CHAIN_REDUCTION;
}

static double
estimate_work (const PfoLoopBody *body)
{
  double busy[G_N_ELEMENTS (timings)] = { 0 }, cycles = body->path->len / INSTRUCTIONS_PER_CYCLE;

  for (guint place = 0; place < body->path->len; place++)
    {
      PfoOp op = pfo_loop_body_on_path (body, place)->effect.op;

      /* Additions and multiplications share their units. */
      cycles = fmax (cycles, busy[op >= PFO_OP_EXTREME && op <= PFO_OP_FUSED ? PFO_OP_ADD : op] += timings[op].busy);
    }
  return fmax (cycles, 1);
}

void
pfo_loop_trace (PfoLoopBody *body)
{
  guint length = body->path->len;
  g_autofree Event *events = g_new (Event, (gsize) N_ITERATIONS * length);
  g_autofree gboolean *is_regular = g_new0 (gboolean, length);
  g_autoptr (GHashTable) memory = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);
  Machine machine = { body, length, events, is_regular, .memory = memory };
  gint64 advance;

  run (&machine);
  find_accesses (&machine);
  body->work_cycles = estimate_work (body);
  /* What a callee or an unknown instruction does to registers is not known. */
  if (body->n_calls > 0 || body->n_undecoded > 0)
    return;
  for (guint place = 0; place < length; place++)
    is_regular[place] = moves_evenly (&machine, place, offsetof (Event, result), &advance);
  run (&machine);
  find_chain (&machine);
}
