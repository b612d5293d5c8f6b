#include "import/perfdata/pfo-perf-batch.h"

#include "model/pfo-index.h"

#define RULE_CACHE_SIZE (1 << 15)
#define CACHE_LINE 64
#define STACK_FETCHED_AHEAD 2048

/* A record holds at most 64 KiB, and so no more return addresses than this. */
#define MAX_UNWOUND 8192

struct PfoPerfCachedRule
{
  PfoPerfPlace place;
  const PfoUnwindRule *rule;
};

typedef struct
{
  const PfoPerfContext *context;
  PfoPerfBatch *batch;
  guint first; /* of the current sample's places */
  guint64 time;

  /* Neighbouring samples mostly share their process, and neighbouring frames their mapping. */
  gint32 pid;
  const PfoPerfSpace *space;
  guint64 space_until;
  const PfoPerfMapping *last[2];
} Walk;

void
pfo_perf_batch_clear (PfoPerfBatch *batch)
{
  pfo_perf_chunk_clear (&batch->chunk);
  g_free (batch->samples);
  g_free (batch->places);
  g_free (batch->hashes);
  g_free (batch->rules);
}

static void
enter_process (Walk *walk, const PfoPerfStamp *stamp)
{
  /* Without times, every mapping counts. */
  walk->time = stamp->time != 0 ? stamp->time : G_MAXUINT64 - 1;
  if (walk->space != NULL && walk->pid == stamp->pid && walk->time >= walk->space->born
      && walk->time < walk->space_until)
    return;
  walk->pid = stamp->pid;
  walk->space = pfo_perf_tasks_find_space (walk->context->tasks, stamp->pid, walk->time, &walk->space_until);
  walk->last[FALSE] = NULL;
}

static inline PfoPerfPlace
find_place (Walk *walk, guint64 address, gboolean in_kernel)
{
  const PfoPerfMapping *mapping = walk->last[in_kernel];

  if (mapping == NULL || address < mapping->start || address >= mapping->end || walk->time < mapping->time)
    {
      const PfoPerfSpace *space = in_kernel ? pfo_perf_tasks_get_kernel (walk->context->tasks) : walk->space;
      gboolean lasting = FALSE;

      mapping = pfo_perf_space_find (space, address, walk->time, &lasting);
      if (mapping == NULL)
        return PFO_PERF_PLACE_UNKNOWN;
      if (lasting)
        walk->last[in_kernel] = mapping;
    }
  return PFO_PERF_PLACE (mapping->module, address - mapping->start + mapping->offset);
}

/* Frame pointers give a trail of garbage through code built without them: one unknown frame stands for it all. */
static inline void
push (Walk *walk, PfoPerfPlace place)
{
  PfoPerfBatch *batch = walk->batch;

  if (place == PFO_PERF_PLACE_UNKNOWN && batch->n_places > walk->first
      && batch->places[batch->n_places - 1] == PFO_PERF_PLACE_UNKNOWN)
    return;
  if (G_UNLIKELY (batch->n_places == batch->places_room))
    {
      batch->places_room = MAX (2 * batch->places_room, 1024);
      batch->places = g_renew (PfoPerfPlace, batch->places, batch->places_room);
      batch->hashes = g_renew (guint32, batch->hashes, batch->places_room);
    }
  batch->places[batch->n_places++] = place;
}

static void
push_leaf (Walk *walk, guint64 ip, guint mode)
{
  gboolean in_kernel = mode == PERF_RECORD_MISC_KERNEL;
  PfoPerfPlace place =
      in_kernel || mode == PERF_RECORD_MISC_USER ? find_place (walk, ip, in_kernel) : PFO_PERF_PLACE_UNKNOWN;

  if (place == PFO_PERF_PLACE_UNKNOWN)
    place = PFO_PERF_PLACE (in_kernel ? PFO_PERF_UNMAPPED_KERNEL : PFO_PERF_UNMAPPED_USER, ip);
  push (walk, place);
}

/* A return address can lie in the next line, or past a call that never returns in the next function: the byte before
 * it is within the call. The first address of each context is where the processor was, and no return address. */
static void
push_chain (Walk *walk, const PfoPerfSample *sample, guint mode, gboolean with_user)
{
  guint64 context = mode == PERF_RECORD_MISC_KERNEL ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER;
  guint64 leaf_context = context;
  gboolean is_return = FALSE;

  for (guint64 i = 0; i < sample->n_callers; i++)
    {
      guint64 address = pfo_load_u64 (sample->callers, i);

      if (address >= (guint64) PERF_CONTEXT_MAX)
        {
          context = address;
          is_return = FALSE;
          continue;
        }
      if (context != (guint64) PERF_CONTEXT_KERNEL && (context != (guint64) PERF_CONTEXT_USER || !with_user))
        continue;
      if (is_return && context == (guint64) PERF_CONTEXT_USER && sample->n_branches > 0)
        break;
      /* The leaf comes from the sample itself, which precise events make more exact than the chain. */
      if (is_return || context != leaf_context)
        push (walk, find_place (walk, address - is_return, context == (guint64) PERF_CONTEXT_KERNEL));
      is_return = TRUE;
    }
  for (guint64 i = 0; i < sample->n_branches; i++)
    push (walk, find_place (walk, pfo_load_u64 (sample->branches, 3 * i), FALSE));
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

/* The cache spares the lock on the module's table. */
static const PfoUnwindRule *
find_rule (Walk *walk, PfoPerfPlace place)
{
  struct PfoPerfCachedRule *cached = &walk->batch->rules[(pfo_hash_mix (0, place) >> 32) % RULE_CACHE_SIZE];

  if (cached->place != place)
    {
      const PfoPerfModule *module = pfo_perf_modules_open (walk->context->modules, PFO_PERF_PLACE_MODULE (place));
      guint64 address;

      *cached = (struct PfoPerfCachedRule){ place, NULL };
      if (module->binary != NULL && pfo_binary_get_machine (module->binary) == walk->context->machine
          && pfo_binary_offset_to_address (module->binary, PFO_PERF_PLACE_OFFSET (place), &address))
        cached->rule = pfo_unwind_table_lookup (pfo_binary_get_unwind_table (module->binary), address);
    }
  return cached->rule;
}

static void
push_unwound (Walk *walk, const PfoPerfSample *sample, guint mode)
{
  const struct perf_event_attr *attr = &pfo_perf_file_event (walk->context->header, sample->stamp.event)->attr;
  PfoUnwindState state = { .machine = walk->context->machine,
                           .stack = sample->stack,
                           .stack_size = sample->stack_size };
  PfoPerfStackCounts *counts = &walk->batch->counts;
  PfoStep step = PFO_STEP_CALLER;

  if (state.machine == EM_NONE || sample->register_abi != PERF_SAMPLE_REGS_ABI_64
      || !load_registers (&state, sample, attr->sample_regs_user))
    {
      counts->unsupported++;
      push (walk, PFO_PERF_PLACE_UNKNOWN);
      return;
    }
  if (walk->batch->rules == NULL)
    walk->batch->rules = g_new0 (struct PfoPerfCachedRule, RULE_CACHE_SIZE);

  /* The unwinder would wait for these lines one after the other. */
  for (guint64 at = 0; at < MIN (sample->stack_size, STACK_FETCHED_AHEAD); at += CACHE_LINE)
    __builtin_prefetch (sample->stack + at);

  for (guint depth = 0; step == PFO_STEP_CALLER && depth < MAX_UNWOUND; depth++)
    {
      PfoPerfPlace place = find_place (walk, state.pc - state.pc_is_return, FALSE);

      if (place == PFO_PERF_PLACE_UNKNOWN)
        break;
      if (depth > 0 || mode != PERF_RECORD_MISC_USER)
        push (walk, place);
      step = pfo_unwind_step (&state, find_rule (walk, place));
    }

  /* A stack that did not reach its start must not pass for a whole one. */
  if (step != PFO_STEP_OUTERMOST)
    push (walk, PFO_PERF_PLACE_UNKNOWN);
  counts->unwound++;
  counts->cut += step == PFO_STEP_CUT && sample->stack_size >= attr->sample_stack_user;
}

static void
add_sample (PfoPerfBatch *batch, const PfoPerfBatchSample *sample)
{
  if (G_UNLIKELY (batch->n_samples == batch->samples_room))
    {
      batch->samples_room = MAX (2 * batch->samples_room, 256);
      batch->samples = g_renew (PfoPerfBatchSample, batch->samples, batch->samples_room);
    }
  batch->samples[batch->n_samples++] = *sample;
}

static void
read_sample (Walk *walk, const PfoPerfSample *sample, guint mode)
{
  PfoPerfBatch *batch = walk->batch;
  PfoPerfBatchSample made = { sample->stamp, sample->period, PFO_NONE, batch->n_places };
  gboolean unwinds = sample->registers != NULL && sample->stack_size > 0;
  guint64 hash = 1;

  walk->first = batch->n_places;
  enter_process (walk, &sample->stamp);
  push_leaf (walk, sample->ip, mode);
  if (mode == PERF_RECORD_MISC_KERNEL || mode == PERF_RECORD_MISC_USER)
    {
      push_chain (walk, sample, mode, !unwinds);
      if (unwinds)
        push_unwound (walk, sample, mode);
    }

  made.depth = batch->n_places - made.first;
  for (guint i = batch->n_places; i-- > made.first;)
    {
      hash = pfo_hash_mix (hash + 1, batch->places[i]);
      batch->hashes[i] = (guint32) hash ^ (guint32) (hash >> 32);
    }

  if (sample->n_readings == 0)
    add_sample (batch, &made);
  for (guint64 i = 0; i < sample->n_readings; i++)
    {
      const PfoPerfCounter *counter = pfo_perf_file_find_counter (
          walk->context->header, pfo_load_u64 (sample->reading_ids, i * sample->reading_stride));

      if (counter == NULL)
        continue;
      made.stamp.event = counter->event;
      made.counter = counter->index;
      made.weight = pfo_load_u64 (sample->reading_values, i * sample->reading_stride);
      add_sample (batch, &made);
    }
}

void
pfo_perf_batch_fill (PfoPerfBatch *batch, const PfoPerfContext *context)
{
  Walk walk = { context, batch };
  PfoCursor cursor = batch->chunk.records;
  PfoPerfRecord record;

  batch->n_samples = batch->n_places = 0;
  batch->counts = (PfoPerfStackCounts){ 0 };
  while (pfo_cursor_record (&cursor, &record))
    {
      PfoPerfSample sample;

      if (record.type != PERF_RECORD_SAMPLE)
        continue;
      if (pfo_perf_sample_parse (context->header, &record, &sample))
        read_sample (&walk, &sample, record.misc & PERF_RECORD_MISC_CPUMODE_MASK);
      else
        batch->counts.damaged++;
    }
  pfo_perf_chunk_clear (&batch->chunk);
}
