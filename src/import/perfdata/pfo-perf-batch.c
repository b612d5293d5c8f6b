#include "import/perfdata/pfo-perf-batch.h"

#include "import/perfdata/pfo-perf-unwinder.h"

#define AARCH64_LINK_REGISTER 30

struct PfoPerfWalker
{
  const PfoPerfContext *context;
  const PfoPerfSpace *kernel;
  PfoPerfBatch batch;    /* a copy while it is filled, since its neighbours in memory belong to other threads */
  guint first;           /* of the current sample's places */
  PfoPerfMoment process; /* of the current sample */
  GByteArray *buffer;    /* for the current chunk */
  PfoPerfUnwinder *unwinder;
  PfoPerfLocator locator;
};

PfoPerfWalker *
pfo_perf_walker_new (const PfoPerfContext *context)
{
  PfoPerfWalker *walk = g_new0 (PfoPerfWalker, 1);

  walk->context = walk->locator.context = context;
  walk->buffer = g_byte_array_new ();
  walk->unwinder = pfo_perf_unwinder_new (&walk->locator);
  walk->kernel = pfo_perf_tasks_get_kernel (context->tasks);
  return walk;
}

void
pfo_perf_walker_free (PfoPerfWalker *walk)
{
  g_byte_array_unref (walk->buffer);
  pfo_perf_unwinder_free (walk->unwinder);
  pfo_perf_locator_clear (&walk->locator);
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

static inline PfoPerfPlace
find_place (PfoPerfWalker *walk, guint64 address, gboolean in_kernel)
{
  PfoPerfMoment moment = { in_kernel ? walk->kernel : walk->process.space, walk->process.time };

  return pfo_perf_locator_find_place (&walk->locator, moment, address);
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
  pfo_perf_locator_find_rules (&walk->locator, &leaf, &rule, 1);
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

static void
push_unwound (PfoPerfWalker *walk, const PfoPerfSample *sample, const PfoPerfUnwound *unwound)
{
  const struct perf_event_attr *attr = &pfo_perf_file_event (walk->context->header, sample->stamp.event)->attr;
  PfoPerfStackCounts *counts = &walk->batch.counts;

  /* The leaf has been pushed, unless it lies in the kernel. */
  for (guint i = sample->mode == PERF_RECORD_MISC_USER; i < unwound->depth; i++)
    push (walk, unwound->places[i]);

  /* A stack that did not reach its start must not pass for a whole one. */
  if (unwound->end != PFO_STEP_OUTERMOST)
    push (walk, PFO_PERF_PLACE_UNKNOWN);
  counts->unsupported += !unwound->is_supported;
  counts->unwound += unwound->is_supported;
  counts->cut += unwound->end == PFO_STEP_CUT && sample->stack_size >= attr->sample_stack_user;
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
read_sample (PfoPerfWalker *walk, const PfoPerfSample *sample, const PfoPerfUnwound *unwound)
{
  PfoPerfBatch *batch = &walk->batch;
  gboolean unwinds = pfo_perf_sample_has_stack_copy (sample);
  guint64 hash = 1;

  walk->first = batch->n_places;
  walk->process = pfo_perf_locator_find_process (&walk->locator, &sample->stamp);
  push_leaf (walk, sample->ip, sample->mode);
  if (sample->mode == PERF_RECORD_MISC_KERNEL || sample->mode == PERF_RECORD_MISC_USER)
    {
      push_chain (walk, sample, !unwinds);
      if (unwinds)
        push_unwound (walk, sample, unwound);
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

/* Reads the next few samples at the cursor. FALSE at its end. */
static gboolean
read_samples (PfoPerfWalker *walk, PfoCursor *cursor)
{
  PfoPerfRecord records[PFO_UNWOUND_AT_ONCE];
  PfoPerfSample samples[PFO_UNWOUND_AT_ONCE];
  const PfoPerfUnwound *unwound = NULL;
  guint n_records = 0, n_samples = 0;

  while (n_records < G_N_ELEMENTS (records) && pfo_cursor_record (cursor, &records[n_records]))
    n_records += records[n_records].type == PERF_RECORD_SAMPLE;
  for (guint i = 0; i < n_records; i++)
    if (pfo_perf_sample_parse (walk->context->header, &records[i], &samples[n_samples]))
      n_samples++;
  walk->batch.counts.damaged += n_records - n_samples;

  if (n_samples > 0)
    unwound = pfo_perf_unwinder_run (walk->unwinder, samples, n_samples);
  for (guint i = 0; i < n_samples; i++)
    read_sample (walk, &samples[i], &unwound[i]);
  return n_records == G_N_ELEMENTS (records);
}

void
pfo_perf_batch_fill (PfoPerfBatch *batch, PfoPerfWalker *walk)
{
  PfoCursor cursor = pfo_perf_chunk_load (&batch->chunk, walk->buffer);

  memset (batch->n_of_event, 0, sizeof batch->n_of_event);
  batch->n_samples = batch->n_places = 0;
  batch->counts = (PfoPerfStackCounts){ 0 };
  walk->batch = *batch;
  while (read_samples (walk, &cursor))
    ;
  *batch = walk->batch;
  pfo_perf_chunk_clear (&batch->chunk);
}
