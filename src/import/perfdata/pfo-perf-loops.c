#include "import/perfdata/pfo-perf-loops.h"

#include "import/advice/pfo-call-costs.h"
#include "import/advice/pfo-loop-issues.h"
#include "import/remarks/pfo-remarks.h"
#include "model/pfo-node-weights.h"

/* Percent of an event. It bounds what a saved study holds to a thousand functions for each. */
#define HOT_SHARE 0.1

struct PfoPerfLoops
{
  PfoRun *run;
  const PfoRun *base;
  PfoId *first_frame;  /* by function */
  PfoId *next_frame;   /* of the same function */
  PfoId *innermost;    /* by frame */
  guint *instructions; /* by frame of the function in hand */
  GPtrArray *weights;  /* for each profile, the self weight by frame */
  double *beneath;     /* by frame: the default profile's weight in what was called from there */
  GHashTable *remarks; /* a module to its PfoRemarks */
  double access_marks, access_samples;
};

static PfoId *
new_ids (guint count)
{
  PfoId *ids = g_new (PfoId, count);

  for (guint i = 0; i < count; i++)
    ids[i] = PFO_NONE;
  return ids;
}

static PfoProfile *
get_profile (const PfoRun *run, guint index)
{
  return g_ptr_array_index (run->profiles, index);
}

PfoPerfLoops *
pfo_perf_loops_new (PfoRun *run, const PfoRun *base)
{
  PfoPerfLoops *loops = g_new (PfoPerfLoops, 1);

  *loops = (PfoPerfLoops){
    .run = run,
    .base = base,
    .first_frame = new_ids (base->functions->len),
    .next_frame = new_ids (base->frames->len),
    .innermost = new_ids (base->frames->len),
    .instructions = g_new (guint, base->frames->len),
    .weights = g_ptr_array_new_with_free_func (g_free),
    .beneath = pfo_sum_call_costs (base, pfo_run_find_profile (base, NULL)),
    .remarks = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) pfo_remarks_free),
  };
  for (PfoId frame = 0; frame < base->frames->len; frame++)
    {
      PfoId *first = &loops->first_frame[pfo_run_frame (base, frame)->function];

      loops->next_frame[frame] = *first;
      *first = frame;
    }
  for (guint p = 0; p < base->profiles->len; p++)
    {
      g_autoptr (GArray) self = pfo_run_ref_node_weights (base, get_profile (base, p));
      double *weights = g_new0 (double, base->frames->len);

      for (PfoId node = 0; node < self->len; node++)
        weights[pfo_run_node (base, node)->frame] += fmax (g_array_index (self, double, node), 0);
      g_ptr_array_add (loops->weights, weights);
    }
  return loops;
}

void
pfo_perf_loops_free (PfoPerfLoops *loops)
{
  g_free (loops->first_frame);
  g_free (loops->next_frame);
  g_free (loops->innermost);
  g_free (loops->instructions);
  g_ptr_array_unref (loops->weights);
  g_free (loops->beneath);
  g_hash_table_unref (loops->remarks);
  g_free (loops);
}

static gboolean
is_hot (const PfoProfile *profile, PfoId function)
{
  return pfo_columns_get (&profile->functions, PFO_ROLE_SHARE, function) >= HOT_SHARE;
}

gboolean
pfo_perf_loops_wants (const PfoPerfLoops *loops, PfoId function)
{
  for (guint p = 0; p < loops->base->profiles->len; p++)
    if (is_hot (get_profile (loops->base, p), function))
      return TRUE;
  return FALSE;
}

PfoId
pfo_perf_loops_get_innermost (const PfoPerfLoops *loops, PfoId frame)
{
  return loops->innermost[frame];
}

typedef struct
{
  PfoId function;
  const PfoDisassembly *disassembly;
  const PfoLoopNest *nest;
  const PfoCodeSource *source;
  PfoRemarks *remarks;
} Code;

static void
find_instructions (PfoPerfLoops *loops, PfoId function, const PfoDisassembly *disassembly)
{
  for (PfoId frame = loops->first_frame[function]; frame != PFO_NONE; frame = loops->next_frame[frame])
    {
      gint index = pfo_disassembly_find (disassembly, pfo_run_frame (loops->base, frame)->address);

      loops->instructions[frame] = MAX (index, 0);
    }
}

/* Marks in `sampled` the loops that the profile has samples in. */
static void
add_instructions (PfoPerfLoops *loops, const Code *code, guint profile_index, gboolean *sampled)
{
  const PfoProfile *profile = get_profile (loops->base, profile_index);
  GArray *instructions = get_profile (loops->run, profile_index)->instructions;
  const double *weights = loops->weights->pdata[profile_index];
  gboolean hot = is_hot (profile, code->function);
  guint first = instructions->len;

  for (guint i = 0; hot && i < code->disassembly->operations->len; i++)
    {
      const PfoOperation *operation = pfo_disassembly_get (code->disassembly, i);
      PfoSourceRange position = pfo_code_source_of_instruction (code->source, i);
      PfoInstruction instruction = {
        .function = code->function,
        .line = position.line,
        .address = operation->address,
        .text = pfo_run_intern (loops->run, operation->text, -1),
        .file = pfo_run_intern (loops->run, position.file, -1),
      };

      g_array_append_val (instructions, instruction);
    }
  for (PfoId frame = loops->first_frame[code->function]; frame != PFO_NONE; frame = loops->next_frame[frame])
    if (weights[frame] > 0)
      {
        guint i = loops->instructions[frame];

        if (hot)
          g_array_index (instructions, PfoInstruction, first + i).share += weights[frame] * 100 / profile->event_count;
        for (guint loop = code->nest->innermost[i]; loop != PFO_NO_LOOP && !sampled[loop];)
          {
            sampled[loop] = TRUE;
            loop = pfo_loop_nest_get (code->nest, loop)->parent;
          }
      }
}

/* In samples of the default profile, by which advice goes. */
static double
count_samples (const PfoPerfLoops *loops, const Code *code, double *samples, double *beneath)
{
  const PfoProfile *profile = get_profile (loops->base, loops->base->default_profile);
  const double *weights = loops->weights->pdata[loops->base->default_profile];
  double scale = profile->event_count > 0 ? profile->n_samples / profile->event_count : 0;

  for (PfoId frame = loops->first_frame[code->function]; frame != PFO_NONE; frame = loops->next_frame[frame])
    {
      guint i = loops->instructions[frame];
      gboolean is_return =
          i > 0 && pfo_disassembly_get (code->disassembly, i)->address == pfo_run_frame (loops->base, frame)->address;

      samples[i] += weights[frame] * scale;
      beneath[i - is_return] += loops->beneath[frame] * scale;
    }
  return profile->n_samples;
}

/* ONE View's measure: each stream gets a mark for its pattern, and each loop weighs as much as its samples. */
static void
rate_accesses (PfoPerfLoops *loops, const PfoLoopBody *body)
{
  static const double marks[PFO_N_ACCESSES] = {
    [PFO_ACCESS_FIXED] = 100,
    [PFO_ACCESS_CONTIGUOUS] = 100,
    [PFO_ACCESS_STRIDED] = 75,
    [PFO_ACCESS_UNKNOWN_STRIDE] = 50,
  };
  double sum = 0;
  guint count = 0;

  for (PfoAccess access = 0; access < PFO_N_ACCESSES; access++)
    {
      sum += marks[access] * body->n_streams[access];
      count += body->n_streams[access];
    }
  if (count == 0 || body->samples == 0)
    return;
  loops->access_marks += body->samples * sum / count;
  loops->access_samples += body->samples;
  pfo_run_set_metric (loops->run, PFO_METRIC_ACCESS_EFFICIENCY, loops->access_marks / loops->access_samples);
}

static PfoId
add_loop (PfoPerfLoops *loops, const Code *code, const PfoSampledCode *sampled, guint index, PfoId parent)
{
  PfoRun *run = loops->run;
  g_autoptr (PfoLoopBody) body = pfo_loop_body_new (code->disassembly, code->nest, index, sampled->samples);
  PfoSourceRange range = pfo_code_source_of_loop (code->source, code->nest, index);
  PfoLoop loop = {
    .function = code->function,
    .parent = parent,
    .name = pfo_run_intern_loop_name (run, index + 1),
    .file = pfo_run_intern (run, range.file, -1),
    .line = range.line,
    .last_line = range.last_line,
    .guessed = code->nest->is_guessed,
  };
  PfoId id = pfo_run_add_loop (run, &loop);

  for (guint p = 0; p < run->profiles->len; p++)
    {
      PfoColumns *columns = &get_profile (run, p)->loops;

      if (body->n_scalar + body->n_vector > 0)
        pfo_columns_set (columns, PFO_ROLE_VECTOR_SHARE, id,
                         100.0 * body->n_vector / (body->n_scalar + body->n_vector));
      if (body->vector_bits > 0)
        pfo_columns_set (columns, PFO_ROLE_VECTOR_WIDTH, id, body->vector_bits);
    }
  rate_accesses (loops, body);
  if (pfo_loop_issues_add (run, id, sampled, index, body))
    pfo_remarks_explain (code->remarks, run, id);
  return id;
}

static void
add_code (PfoPerfLoops *loops, const Code *code)
{
  guint n_loops = code->nest->loops->len;
  g_autofree gboolean *sampled = g_new0 (gboolean, n_loops);
  g_autofree PfoId *ids = g_new (PfoId, n_loops);
  g_autofree double *samples = g_new0 (double, code->disassembly->operations->len);
  g_autofree double *beneath = g_new0 (double, code->disassembly->operations->len);
  PfoSampledCode counted = { code->disassembly, code->nest, code->source,
                             samples,           beneath,    count_samples (loops, code, samples, beneath) };

  for (guint p = 0; p < loops->base->profiles->len; p++)
    add_instructions (loops, code, p, sampled);

  /* A loop is numbered among all of its function's, so that its name does not depend on where samples fell. One that
   * has none counts as part of the loop around it. */
  for (guint i = 0; i < n_loops; i++)
    {
      guint parent = pfo_loop_nest_get (code->nest, i)->parent;

      ids[i] = parent != PFO_NO_LOOP ? ids[parent] : PFO_NONE;
      if (sampled[i])
        ids[i] = add_loop (loops, code, &counted, i, ids[i]);
    }
  for (PfoId frame = loops->first_frame[code->function]; frame != PFO_NONE; frame = loops->next_frame[frame])
    {
      guint loop = code->nest->innermost[loops->instructions[frame]];

      loops->innermost[frame] = loop != PFO_NO_LOOP ? ids[loop] : PFO_NONE;
    }
}

void
pfo_perf_loops_add_function (PfoPerfLoops *loops, PfoId function, PfoPerfModule *module,
                             const PfoDisassembly *disassembly, const PfoLoopNest *nest)
{
  g_autoptr (PfoCodeSource) source = pfo_code_source_new (pfo_perf_module_get_debug_info (module), disassembly);

  if (!g_hash_table_contains (loops->remarks, module))
    g_hash_table_insert (loops->remarks, module, pfo_remarks_new (module->path));
  find_instructions (loops, function, disassembly);
  add_code (loops, &(Code){ function, disassembly, nest, source, g_hash_table_lookup (loops->remarks, module) });
}
