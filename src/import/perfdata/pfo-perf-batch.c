#include "import/perfdata/pfo-perf-batch.h"

#include "model/pfo-index.h"

#define RULE_CACHE_SIZE (1 << 15)
#define MAPPING_CACHE_SIZE 512
#define CACHED_MAPPING_BITS 20
#define AARCH64_LINK_REGISTER 30

/* A record holds at most 64 KiB, and so no more return addresses than this. */
#define MAX_UNWOUND 8192

typedef struct
{
  PfoPerfPlace place;
  const PfoUnwindRule *rule;
} CachedRule;

typedef struct
{
  const PfoPerfSpace *space;
  PfoPerfExtent extent;
  PfoPerfPlace module; /* its first place */
  guint64 shift;       /* from an address to its offset */
  guint64 mask;        /* 0 for a gap */
} CachedMapping;

struct PfoPerfWalker
{
  const PfoPerfContext *context;
  const PfoPerfSpace *kernel;
  PfoPerfBatch batch; /* a copy while it is filled, since its neighbours in memory belong to other threads */
  guint first;        /* of the current sample's places */
  guint64 time;

  /* Neighbouring samples mostly share their process. */
  gint32 pid;
  const PfoPerfSpace *space;
  guint64 space_until;

  CachedMapping mappings[MAPPING_CACHE_SIZE];
  CachedRule *rules;
};

PfoPerfWalker *
pfo_perf_walker_new (const PfoPerfContext *context)
{
  PfoPerfWalker *walk = g_new0 (PfoPerfWalker, 1);

  walk->context = context;
  walk->kernel = pfo_perf_tasks_get_kernel (context->tasks);
  return walk;
}

void
pfo_perf_walker_free (PfoPerfWalker *walk)
{
  g_free (walk->rules);
  g_free (walk);
}

void
pfo_perf_batch_clear (PfoPerfBatch *batch)
{
  pfo_perf_chunk_clear (&batch->chunk);
  g_free (batch->samples);
  g_free (batch->places);
  g_free (batch->hashes);
}

static void
enter_process (PfoPerfWalker *walk, const PfoPerfStamp *stamp)
{
  /* Without times, every mapping counts. */
  walk->time = stamp->time != 0 ? stamp->time : G_MAXUINT64 - 1;
  if (walk->space != NULL && walk->pid == stamp->pid && walk->time >= walk->space->born
      && walk->time < walk->space_until)
    return;
  walk->pid = stamp->pid;
  walk->space = pfo_perf_tasks_find_space (walk->context->tasks, stamp->pid, walk->time, &walk->space_until);
}

static void
cache_mapping (CachedMapping *cached, const PfoPerfSpace *space, guint64 address, guint64 time)
{
  const PfoPerfMapping *mapping = pfo_perf_space_find (space, address, time, &cached->extent);

  cached->space = space;
  cached->module = mapping != NULL ? PFO_PERF_PLACE (mapping->module, 0) : PFO_PERF_PLACE_UNKNOWN;
  cached->shift = mapping != NULL ? mapping->offset - mapping->start : 0;
  cached->mask = mapping != NULL ? PFO_PERF_PLACE_OFFSET (G_MAXUINT64) : 0;
}

static inline PfoPerfPlace
find_place (PfoPerfWalker *walk, guint64 address, gboolean in_kernel)
{
  const PfoPerfSpace *space = in_kernel ? walk->kernel : walk->space;
  CachedMapping *cached =
      &walk->mappings[(pfo_hash_mix ((guintptr) space, address >> CACHED_MAPPING_BITS) >> 32) % MAPPING_CACHE_SIZE];

  if (G_UNLIKELY (cached->space != space || address < cached->extent.start || address > cached->extent.last
                  || walk->time < cached->extent.since))
    cache_mapping (cached, space, address, walk->time);
  return cached->module | ((address + cached->shift) & cached->mask);
}

/* Frame pointers give a trail of garbage through code built without them: one unknown frame stands for it all. */
static inline void
push (PfoPerfWalker *walk, PfoPerfPlace place)
{
  PfoPerfBatch *batch = &walk->batch;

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
push_leaf (PfoPerfWalker *walk, guint64 ip, guint mode)
{
  gboolean in_kernel = mode == PERF_RECORD_MISC_KERNEL;
  PfoPerfPlace place =
      in_kernel || mode == PERF_RECORD_MISC_USER ? find_place (walk, ip, in_kernel) : PFO_PERF_PLACE_UNKNOWN;

  if (place == PFO_PERF_PLACE_UNKNOWN)
    place = PFO_PERF_PLACE (in_kernel ? PFO_PERF_UNMAPPED_KERNEL : PFO_PERF_UNMAPPED_USER, ip);
  push (walk, place);
}

/* The cache spares the lock on the module's table. */
static const PfoUnwindRule *
find_rule (PfoPerfWalker *walk, PfoPerfPlace place)
{
  CachedRule *cached;

  if (G_UNLIKELY (walk->rules == NULL))
    walk->rules = g_new0 (CachedRule, RULE_CACHE_SIZE);
  cached = &walk->rules[(pfo_hash_mix (0, place) >> 32) % RULE_CACHE_SIZE];
  if (cached->place != place)
    {
      const PfoPerfModule *module = pfo_perf_modules_open (walk->context->modules, PFO_PERF_PLACE_MODULE (place));
      guint64 address;

      *cached = (CachedRule){ place, NULL };
      if (module->binary != NULL && pfo_binary_get_machine (module->binary) == walk->context->machine
          && pfo_binary_offset_to_address (module->binary, PFO_PERF_PLACE_OFFSET (place), &address))
        cached->rule = pfo_unwind_table_lookup (pfo_binary_get_unwind_table (module->binary), address);
    }
  return cached->rule;
}

static gint
find_symbol (const PfoPerfModule *module, PfoPerfPlace place)
{
  guint64 address;

  if (module->binary == NULL || !pfo_binary_offset_to_address (module->binary, PFO_PERF_PLACE_OFFSET (place), &address))
    return -1;
  return pfo_symbol_table_lookup (pfo_binary_get_symbols (module->binary), address);
}

/* Once a function has called another, its link register points back into itself. */
static gboolean
is_in_other_function (PfoPerfWalker *walk, PfoPerfPlace place, PfoPerfPlace other)
{
  const PfoPerfModule *module = pfo_perf_modules_open (walk->context->modules, PFO_PERF_PLACE_MODULE (place));

  return PFO_PERF_PLACE_MODULE (place) != PFO_PERF_PLACE_MODULE (other)
         || find_symbol (module, place) != find_symbol (module, other);
}

/* An AArch64 function that calls no other makes no frame, so the frame pointers skip its caller. That is then in the
 * link register, which perf samples for the purpose. `next` is the address that follows `pc` in the chain. */
static void
push_caller_of_leaf (PfoPerfWalker *walk, const PfoPerfSample *sample, guint64 pc, guint64 next)
{
  guint64 mask = pfo_perf_file_event (walk->context->header, sample->stamp.event)->attr.sample_regs_user;
  guint64 link_bit = (guint64) 1 << AARCH64_LINK_REGISTER;
  const PfoUnwindRule *rule;
  PfoPerfPlace leaf, caller;
  guint64 link;

  if (walk->context->machine != EM_AARCH64 || sample->register_abi != PERF_SAMPLE_REGS_ABI_64 || (mask & link_bit) == 0)
    return;
  link = pfo_load_u64 (sample->registers, __builtin_popcountll (mask & (link_bit - 1))) & PFO_USER_ADDRESS_MASK;
  leaf = find_place (walk, pc, FALSE);
  caller = find_place (walk, link - 1, FALSE);
  if (link == next || leaf == PFO_PERF_PLACE_UNKNOWN || caller == PFO_PERF_PLACE_UNKNOWN)
    return;
  rule = find_rule (walk, leaf);
  if (rule != NULL ? pfo_unwind_rule_returns_by_register (rule) : is_in_other_function (walk, leaf, caller))
    push (walk, caller);
}

/* Takes the addresses up to the next mark off the chain. The first is where the processor was. The others are return
 * addresses, which can lie in the next line, or past a call that never returns in the next function: the byte before
 * is within the call. */
G_ALWAYS_INLINE static inline void
push_context (PfoPerfWalker *walk, const PfoPerfSample *sample, PfoCursor *chain, gboolean in_kernel)
{
  guint64 count = chain->left / sizeof (guint64), i;

  for (i = 0; i < count; i++)
    {
      guint64 address = pfo_load_u64 (chain->at, i);

      if (address >= (guint64) PERF_CONTEXT_MAX || (i > 0 && !in_kernel && sample->n_branches > 0))
        break;
      /* The leaf comes from the sample itself, which precise events make more exact than the chain. */
      if (i > 0 || in_kernel != (sample->mode == PERF_RECORD_MISC_KERNEL))
        push (walk, find_place (walk, address - (i > 0), in_kernel));
      if (i == 0 && !in_kernel && sample->registers != NULL)
        push_caller_of_leaf (walk, sample, address, count > 1 ? pfo_load_u64 (chain->at, 1) : 0);
    }
  pfo_cursor_take (chain, i, sizeof (guint64));
}

static void
push_deferred (PfoPerfWalker *walk, const PfoPerfSample *sample, guint64 cookie)
{
  PfoCursor chain;

  if (pfo_perf_deferred_find (walk->context->deferred, sample->stamp.tid, cookie, &chain))
    push_context (walk, sample, &chain, FALSE);
  else
    {
      walk->batch.counts.orphaned++;
      push (walk, PFO_PERF_PLACE_UNKNOWN);
    }
}

static void
push_chain (PfoPerfWalker *walk, const PfoPerfSample *sample, gboolean with_user)
{
  PfoCursor chain = { sample->callers, sample->n_callers * sizeof (guint64) };

  /* Addresses before any mark are of the sample's own mode. */
  if (with_user || sample->mode == PERF_RECORD_MISC_KERNEL)
    push_context (walk, sample, &chain, sample->mode == PERF_RECORD_MISC_KERNEL);
  while (chain.left > 0)
    {
      guint64 mark = pfo_cursor_u64 (&chain);

      if (mark == (guint64) PERF_CONTEXT_KERNEL || (mark == (guint64) PERF_CONTEXT_USER && with_user))
        push_context (walk, sample, &chain, mark == (guint64) PERF_CONTEXT_KERNEL);
      else if (mark == PFO_CONTEXT_USER_DEFERRED && with_user)
        push_deferred (walk, sample, pfo_cursor_u64 (&chain));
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

static void
push_unwound (PfoPerfWalker *walk, const PfoPerfSample *sample)
{
  const struct perf_event_attr *attr = &pfo_perf_file_event (walk->context->header, sample->stamp.event)->attr;
  PfoUnwindState state = { .machine = walk->context->machine,
                           .stack = sample->stack,
                           .stack_size = sample->stack_size };
  PfoPerfStackCounts *counts = &walk->batch.counts;
  PfoStep step = PFO_STEP_CALLER;

  if (state.machine == EM_NONE || sample->register_abi != PERF_SAMPLE_REGS_ABI_64
      || !load_registers (&state, sample, attr->sample_regs_user))
    {
      counts->unsupported++;
      push (walk, PFO_PERF_PLACE_UNKNOWN);
      return;
    }

  for (guint depth = 0; step == PFO_STEP_CALLER && depth < MAX_UNWOUND; depth++)
    {
      PfoPerfPlace place = find_place (walk, state.pc - state.pc_is_return, FALSE);

      if (place == PFO_PERF_PLACE_UNKNOWN)
        break;
      if (depth > 0 || sample->mode != PERF_RECORD_MISC_USER)
        push (walk, place);
      step = pfo_unwind_step (&state, find_rule (walk, place));
    }

  /* A stack that did not reach its start must not pass for a whole one. */
  if (step != PFO_STEP_OUTERMOST)
    push (walk, PFO_PERF_PLACE_UNKNOWN);
  counts->unwound++;
  counts->cut += step == PFO_STEP_CUT && sample->stack_size >= attr->sample_stack_user;
}

/* The stamp is copied last: read in one piece just after its fields were written, it would stall the processor. */
static inline void
add_sample (PfoPerfWalker *walk, const PfoPerfSample *sample, guint event, guint32 counter, guint64 weight)
{
  PfoPerfBatch *batch = &walk->batch;
  PfoPerfBatchSample *made;

  if (G_UNLIKELY (batch->n_samples == batch->samples_room))
    {
      batch->samples_room = MAX (2 * batch->samples_room, 256);
      batch->samples = g_renew (PfoPerfBatchSample, batch->samples, batch->samples_room);
    }
  batch->n_of_event[event]++;
  made = &batch->samples[batch->n_samples++];
  *made =
      (PfoPerfBatchSample){ sample->stamp, weight, counter, walk->first, batch->n_places - walk->first, sample->cpu };
  made->stamp.event = event;
}

static void
read_sample (PfoPerfWalker *walk, const PfoPerfSample *sample)
{
  PfoPerfBatch *batch = &walk->batch;
  gboolean unwinds = sample->registers != NULL && sample->stack_size > 0;
  guint64 hash = 1;

  walk->first = batch->n_places;
  enter_process (walk, &sample->stamp);
  push_leaf (walk, sample->ip, sample->mode);
  if (sample->mode == PERF_RECORD_MISC_KERNEL || sample->mode == PERF_RECORD_MISC_USER)
    {
      push_chain (walk, sample, !unwinds);
      if (unwinds)
        push_unwound (walk, sample);
    }

  for (guint i = batch->n_places, first = walk->first; i-- > first;)
    {
      hash = pfo_hash_mix (hash + 1, batch->places[i]);
      batch->hashes[i] = (guint32) hash ^ (guint32) (hash >> 32);
    }

  if (sample->n_readings == 0)
    add_sample (walk, sample, sample->stamp.event, PFO_NONE, sample->period);
  for (guint64 i = 0; i < sample->n_readings; i++)
    {
      const PfoPerfCounter *counter = pfo_perf_file_find_counter (
          walk->context->header, pfo_load_u64 (sample->reading_ids, i * sample->reading_stride));

      if (counter != NULL)
        add_sample (walk, sample, counter->event, counter->index,
                    pfo_load_u64 (sample->reading_values, i * sample->reading_stride));
    }
}

void
pfo_perf_batch_fill (PfoPerfBatch *batch, PfoPerfWalker *walk)
{
  PfoCursor cursor = batch->chunk.records;
  PfoPerfRecord record;

  memset (batch->n_of_event, 0, sizeof batch->n_of_event);
  batch->n_samples = batch->n_places = 0;
  batch->counts = (PfoPerfStackCounts){ 0 };
  walk->batch = *batch;
  while (pfo_cursor_record (&cursor, &record))
    {
      PfoPerfSample sample;

      if (record.type != PERF_RECORD_SAMPLE)
        continue;
      if (pfo_perf_sample_parse (walk->context->header, &record, &sample))
        read_sample (walk, &sample);
      else
        walk->batch.counts.damaged++;
    }
  *batch = walk->batch;
  pfo_perf_chunk_clear (&batch->chunk);
}
