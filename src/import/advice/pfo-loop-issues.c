/* Wrong advice is worse than none, so each rule asks both for the pattern and for samples that show that it costs. */
#include "import/advice/pfo-loop-issues.h"

#include <elf.h>
#include <string.h>

/* A loop with fewer samples gets no issues, and below the second number no saving is taken from them. */
#define MIN_SAMPLES 5
#define SURE_SAMPLES 20
/* Percent of a loop's own samples. */
#define NOTICEABLE 5
#define COSTLY 15
#define HOT_REMAINDER 20
/* A chain limits a loop where it takes this many times as long as the other work. */
#define CHAIN_MARGIN 1.3
/* A longer chain of integers is no plain sum, but a hash or the digits of a number. */
#define SUM_CYCLES 1
#define MIN_CHOICES 3
#define MIN_SPILLS 4
/* An array of structs keeps a loop with this much arithmetic from vectors, even where its loads cost nothing. */
#define STRUCT_OPERATIONS 8
#define MAX_ROWS 12 /* for one issue */
/* AVX2's and Neon's, which nearly every processor in use has. */
#define X86_VECTOR_BITS 256
#define ARM_VECTOR_BITS 128

typedef struct
{
  PfoRun *run;
  PfoId id;
  const PfoSampledCode *code;
  guint index;
  const PfoLoopBody *body;
  gboolean calls; /* so its own instructions tell little of what an iteration costs */
} Loop;

#define FOR_HOT_STEPS(step, body)                                                                                    \
  for (const PfoLoopStep *step = pfo_loop_body_step (body, 0); step < pfo_loop_body_step (body, (body)->steps->len); \
       step++)                                                                                                       \
    if (step->is_hot)

gboolean
pfo_loop_issue_stands_on (PfoAdviceKind kind, const PfoLoopStep *step)
{
  switch (kind)
    {
    case PFO_ADVICE_DIVISION:
      return step->effect.op == PFO_OP_DIVIDE;
    case PFO_ADVICE_MODULO:
      return step->effect.op == PFO_OP_INTEGER_DIVIDE;
    case PFO_ADVICE_CALL:
      return step->effect.op == PFO_OP_CALL;
    case PFO_ADVICE_STRIDE:
      return step->access == PFO_ACCESS_STRIDED || step->access == PFO_ACCESS_UNKNOWN_STRIDE;
    case PFO_ADVICE_INDIRECT:
      return step->access == PFO_ACCESS_INDIRECT;
    case PFO_ADVICE_CHASE:
      return step->on_chain && step->effect.loads;
    case PFO_ADVICE_RECURRENCE:
    case PFO_ADVICE_REDUCTION:
    case PFO_ADVICE_ACCUMULATOR:
    case PFO_ADVICE_ALIASED:
      return step->on_chain && step->effect.op != PFO_OP_MOVE;
    case PFO_ADVICE_SPILL:
      return step->on_stack;
    case PFO_ADVICE_PRECISION:
      return step->effect.op == PFO_OP_PRECISION;
    case PFO_ADVICE_CONVERSION:
      return step->effect.op == PFO_OP_CONVERT;
    case PFO_ADVICE_SHUFFLE:
      return step->effect.op == PFO_OP_SHUFFLE;
    case PFO_ADVICE_BRANCHES:
      return step->is_choice;
    default:
      return FALSE;
    }
}

/* A value is often stored to the stack right after its load or division, and the wait for that is not the spill's. */
static gboolean
follows_slow_step (const PfoLoopBody *body, const PfoLoopStep *step)
{
  const PfoLoopStep *before = step - 1;

  return step > pfo_loop_body_step (body, 0) && !before->on_stack
         && (before->effect.loads || before->effect.op == PFO_OP_DIVIDE || before->effect.op == PFO_OP_INTEGER_DIVIDE);
}

/* A timer's sample names the instruction after the one that was waited for, and a precise counter's that one itself. */
static double
get_share (const PfoLoopBody *body, PfoAdviceKind kind, const PfoLoopStep *step)
{
  const PfoLoopStep *next = step->next != PFO_NO_LOOP ? pfo_loop_body_step (body, step->next) : NULL;
  double own = kind == PFO_ADVICE_SPILL && follows_slow_step (body, step) ? 0 : step->samples;

  return (own + (next != NULL && !pfo_loop_issue_stands_on (kind, next) ? next->samples : 0)) * 100 / body->samples;
}

/* Returns the number of hot instructions that the issue stands on. */
static guint
weigh (const PfoLoopBody *body, PfoAdviceKind kind, double *share)
{
  guint count = 0;

  *share = 0;
  FOR_HOT_STEPS (step, body)
  {
    if (!pfo_loop_issue_stands_on (kind, step))
      continue;
    count++;
    *share = fmin (*share + get_share (body, kind, step), 100);
  }
  return count;
}

/* Joins `row` to the one of the same line and subject from `first` on. Past MAX_ROWS the last takes the rest. */
static void
add_row (const Loop *loop, guint first, PfoAdvice row, guint instruction)
{
  PfoRun *run = loop->run;
  PfoSourceRange place = pfo_code_source_within (loop->code->source, instruction, pfo_run_loop (run, loop->id)->file);

  row.file = pfo_run_intern (run, place.file, -1);
  row.subject = pfo_run_intern (run, row.subject, -1);
  row.line = place.line;
  row.count = 1;
  for (guint i = first; i < run->advice->len; i++)
    {
      PfoAdvice *held = pfo_run_advice (run, i);

      if ((held->line != row.line || held->file != row.file || held->subject != row.subject)
          && (i + 1 < first + MAX_ROWS || row.kind == PFO_ADVICE_CALL))
        continue;
      held->count++;
      held->share += row.share;
      held->figure += row.kind == PFO_ADVICE_CALL ? row.figure : 0;
      return;
    }
  pfo_run_add_advice (run, loop->id, &row);
}

static void
add_issue (const Loop *loop, PfoAdviceKind kind, double figure, double saving)
{
  PfoAdvice row = { kind, .figure = figure, .saving = loop->calls ? (double) NAN : saving };
  guint first = loop->run->advice->len;

  FOR_HOT_STEPS (step, loop->body)
  {
    if (!pfo_loop_issue_stands_on (kind, step))
      continue;
    row.share = get_share (loop->body, kind, step);
    add_row (loop, first, row, step->index);
  }
}

static guint
count_conditions (const Loop *loop)
{
  guint count = 0;

  FOR_HOT_STEPS (step, loop->body)
  {
    count += !step->is_exit && pfo_disassembly_get (loop->code->disassembly, step->index)->flow == PFO_FLOW_BRANCH;
  }
  return count;
}

/* For what stands on the loop as a whole. Its count is that of the loop's conditions. */
static void
add_general_issue (const Loop *loop, PfoAdviceKind kind, const char *subject, double figure, double saving)
{
  const PfoLoop *place = pfo_run_loop (loop->run, loop->id);
  PfoAdvice row = { kind,    count_conditions (loop), place->line,  place->file,
                    subject, .figure = figure,        .share = NAN, .saving = saving };

  pfo_run_add_advice (loop->run, loop->id, &row);
}

/* The samples on an issue's instructions are all that curing it can save. */
static void
add_if_costly (const Loop *loop, PfoAdviceKind kind, double figure, double min_share)
{
  double share;

  if (weigh (loop->body, kind, &share) > 0 && share >= min_share)
    add_issue (loop, kind, figure, loop->body->samples >= SURE_SAMPLES ? share : (double) NAN);
}

char *
pfo_instruction_dup_callee (const char *text)
{
  const char *name = strchr (text, '<');

  return name != NULL && g_str_has_suffix (name, ">")
             ? g_strndup (name + 1, MIN (strcspn (name + 1, "@"), strlen (name) - 2))
             : NULL;
}

static char *
dup_callee (const Loop *loop, const PfoLoopStep *step)
{
  return pfo_instruction_dup_callee (pfo_disassembly_get (loop->code->disassembly, step->index)->text);
}

static void
add_calls (Loop *loop)
{
  const PfoLoopBody *body = loop->body;
  guint first = loop->run->advice->len;

  for (guint s = 0; s < body->steps->len; s++)
    {
      const PfoLoopStep *step = pfo_loop_body_step (body, s);
      double beneath = loop->code->beneath[step->index];
      PfoAdvice row = PFO_ADVICE_INIT (PFO_ADVICE_CALL);
      g_autofree char *callee = NULL;

      if (step->effect.op != PFO_OP_CALL
          || !(step->is_hot || (beneath >= MIN_SAMPLES && beneath * 100 >= body->samples * COSTLY)))
        continue;
      row.subject = callee = dup_callee (loop, step);
      row.figure = fmin (beneath * 100 / loop->code->all_samples, 100);
      add_row (loop, first, row, step->index);
      loop->calls = TRUE;
    }
}

/* Whether it computes much on the fields of small structs, and has no other stride. */
static gboolean
computes_on_structs (const PfoLoopBody *body)
{
  FOR_HOT_STEPS (step, body)
  {
    if (step->stride > PFO_STRUCT_BYTES)
      return FALSE;
  }
  return body->n_streams[PFO_ACCESS_STRIDED] > 0 && body->operations >= STRUCT_OPERATIONS;
}

static void
add_strides (const Loop *loop, gboolean could_vectorise)
{
  const PfoLoopStep *worst = NULL;
  double worst_share = -1;

  FOR_HOT_STEPS (step, loop->body)
  {
    double share = get_share (loop->body, PFO_ADVICE_STRIDE, step);

    if (pfo_loop_issue_stands_on (PFO_ADVICE_STRIDE, step) && share > worst_share)
      {
        worst = step;
        worst_share = share;
      }
  }
  /* Beside a call, the samples after a load are as likely those of the return. */
  if (worst != NULL && !loop->calls)
    add_if_costly (loop, PFO_ADVICE_STRIDE, worst->stride > 0 ? (double) worst->stride : (double) NAN,
                   could_vectorise && computes_on_structs (loop->body) ? 0 : COSTLY);
}

static gboolean
is_vectorised (const PfoLoopBody *body)
{
  return body->n_vector > body->n_scalar;
}

static gboolean
chain_limits (const PfoLoopBody *body)
{
  return body->chain != PFO_CHAIN_NONE && body->chain_cycles > 2
         && body->chain_cycles > body->work_cycles * CHAIN_MARGIN;
}

static gboolean
chain_is_scalar (const PfoLoopBody *body)
{
  FOR_HOT_STEPS (step, body)
  {
    if (step->on_chain && step->effect.op >= PFO_OP_EXTREME && step->effect.op <= PFO_OP_DIVIDE)
      return step->effect.lanes == 1;
  }
  return TRUE;
}

static gboolean
may_reorder (const Loop *loop)
{
  const char *options = pfo_run_function (loop->run, pfo_run_loop (loop->run, loop->id)->function)->compile_options;

  return options != NULL && (strstr (options, " -Ofast") != NULL || strstr (options, " -ffast-math") != NULL);
}

/* A sum in order also matters where it is not the limit, if it keeps the loop from being vectorised. */
static void
add_chain (const Loop *loop, gboolean could_vectorise)
{
  const PfoLoopBody *body = loop->body;
  double saving = chain_limits (body) ? 100 * (1 - body->work_cycles / body->chain_cycles) : (double) NAN;
  gboolean is_sum = body->chain == PFO_CHAIN_REDUCTION || body->chain == PFO_CHAIN_ALIASED;

  if (!chain_limits (body) && !(is_sum && could_vectorise && !may_reorder (loop)))
    return;
  /* A chain's own length is no estimate of what another algorithm would take. */
  if (body->chain == PFO_CHAIN_CHASE)
    add_issue (loop, PFO_ADVICE_CHASE, NAN, NAN);
  else if (!is_sum)
    add_issue (loop, PFO_ADVICE_RECURRENCE, body->chain_cycles, saving);
  else
    add_issue (loop,
               body->chain == PFO_CHAIN_ALIASED ? PFO_ADVICE_ALIASED
               : chain_is_scalar (body)         ? PFO_ADVICE_REDUCTION
                                                : PFO_ADVICE_ACCUMULATOR,
               body->chain_cycles, saving);
}

static gboolean
only_copies (const PfoLoopBody *body)
{
  guint64 loaded = 0;

  for (guint i = 0; i < body->path->len; i++)
    {
      const PfoEffect *effect = &pfo_loop_body_on_path (body, i)->effect;

      if (effect->op != PFO_OP_MOVE && (effect->loads || (effect->reads & loaded) != 0))
        return FALSE;
      loaded = effect->loads ? loaded | effect->writes : loaded & ~effect->writes;
    }
  return body->bytes_loaded > 0;
}

/* The bits of the widest element, where the loop has the shape that vectors suit: it counts its iterations, walks
 * mostly contiguous memory, and its iterations are independent but for a sum. Otherwise 0. */
static guint
get_vector_element (const Loop *loop)
{
  const PfoLoopBody *body = loop->body;
  const guint *streams = body->n_streams;
  guint scattered = (computes_on_structs (body) ? 0 : streams[PFO_ACCESS_STRIDED]) + streams[PFO_ACCESS_UNKNOWN_STRIDE]
                    + streams[PFO_ACCESS_INDIRECT] + streams[PFO_ACCESS_IRREGULAR];
  guint float_bits = 0, data_bits = 0, n_choices = 0;

  if (!body->is_innermost || body->path->len == 0 || loop->calls || body->n_undecoded > 0
      || scattered * 2 > streams[PFO_ACCESS_CONTIGUOUS] || body->chain == PFO_CHAIN_RECURRENCE
      || body->chain == PFO_CHAIN_CHASE || (body->chain == PFO_CHAIN_INTEGER && body->chain_cycles > SUM_CYCLES))
    return 0;
  FOR_HOT_STEPS (step, body)
  {
    const PfoEffect *effect = &step->effect;

    if (step->is_uncounted || effect->op == PFO_OP_INTEGER_DIVIDE
        || (effect->stores && step->access >= PFO_ACCESS_INDIRECT))
      return 0;
    n_choices += step->is_choice;
    if (effect->op >= PFO_OP_EXTREME && effect->op <= PFO_OP_DIVIDE)
      float_bits = MAX (float_bits, effect->element_bits);
    if (step->access == PFO_ACCESS_CONTIGUOUS)
      data_bits = MAX (data_bits, MIN (effect->bytes * 8, 64));
  }
  /* Bytes are copied one by one where they may overlap, as in a decompressor. Otherwise memcpy would do it. */
  if (data_bits == 8 && only_copies (body))
    return 0;
  /* Integer code that branches or looks things up is mostly no arithmetic on arrays. */
  if (float_bits == 0)
    return n_choices == 0 && scattered == 0 && body->operations == 0 ? data_bits : 0;
  return n_choices < MIN_CHOICES ? float_bits : 0;
}

/* The samples of the wider version that the compiler made of the same source loop, or -1 where there is none. */
static double
count_vector_twin (const Loop *loop)
{
  const PfoLoopNest *nest = loop->code->nest;
  const PfoCodeLoop *own = pfo_loop_nest_get (nest, loop->index);
  PfoSourceRange place = pfo_code_source_of_loop (loop->code->source, nest, loop->index);
  guint own_bits = is_vectorised (loop->body) ? loop->body->vector_bits : 0;
  double samples = -1;

  for (guint i = 0; place.line > 0 && i < nest->loops->len; i++)
    {
      const PfoCodeLoop *other = pfo_loop_nest_get (nest, i);
      PfoSourceRange range;

      if (i == loop->index || other->parent != own->parent || other->end != i + 1 || other->n_vector <= other->n_scalar
          || other->vector_width <= own_bits)
        continue;
      range = pfo_code_source_of_loop (loop->code->source, nest, i);
      if (range.line != place.line || g_strcmp0 (range.file, place.file) != 0)
        continue;
      samples = fmax (samples, 0);
      for (guint at = other->first; at <= other->last; at++)
        samples += nest->innermost[at] == i ? loop->code->samples[at] : 0;
    }
  return samples;
}

/* A square root that may have to set errno has a call beside it, which never runs and yet rules out vectors. */
static const char *
find_errno_call (const Loop *loop)
{
  for (guint s = 0; s < loop->body->steps->len; s++)
    {
      const PfoLoopStep *step = pfo_loop_body_step (loop->body, s);
      g_autofree char *callee = step->effect.op == PFO_OP_CALL ? dup_callee (loop, step) : NULL;

      if (callee != NULL && pfo_mnemonic_is (callee, "sqrt sqrtf"))
        return pfo_run_intern (loop->run, callee, -1);
    }
  return NULL;
}

static gboolean
is_sse (const PfoLoopBody *body)
{
  FOR_HOT_STEPS (step, body)
  {
    if (step->effect.is_sse)
      return TRUE;
  }
  return FALSE;
}

/* Returns whether the loop is scalar for want of a vector version. */
static gboolean
add_vector_use (const Loop *loop, guint element_bits)
{
  const PfoLoopBody *body = loop->body;
  double widest = loop->code->disassembly->machine == EM_X86_64 ? X86_VECTOR_BITS : ARM_VECTOR_BITS;
  double twin = body->is_innermost ? count_vector_twin (loop) : -1;
  double left_over = body->samples * 100 / (body->samples + fmax (twin, 0));

  if (twin >= 0)
    {
      if (left_over >= HOT_REMAINDER && !loop->calls)
        add_general_issue (loop, PFO_ADVICE_REMAINDER, NULL, left_over,
                           element_bits > 0 && !is_vectorised (body) ? 100 * (1 - element_bits / widest)
                                                                     : (double) NAN);
      return FALSE;
    }
  if (element_bits > 0 && !is_vectorised (body))
    add_general_issue (loop, PFO_ADVICE_SCALAR, find_errno_call (loop), element_bits,
                       100 * (1 - element_bits / widest));
  else if (element_bits > 0 && body->vector_bits == 128 && is_sse (body)
           && !(chain_limits (body) && chain_is_scalar (body)))
    add_general_issue (loop, PFO_ADVICE_NARROW, NULL, body->vector_bits, 100 * (1 - body->vector_bits / widest));
  return body->is_innermost && !is_vectorised (body);
}

static void
add_spills (const Loop *loop)
{
  guint n_hot = 0, n_accesses = 0, n_stack_stores = 0, n_on_stack;
  double share;

  FOR_HOT_STEPS (step, loop->body)
  {
    n_hot++;
    n_accesses += step->effect.loads || step->effect.stores;
    n_stack_stores += step->on_stack && step->effect.stores;
  }
  n_on_stack = weigh (loop->body, PFO_ADVICE_SPILL, &share);
  /* Constants that are only read from the stack cost no more than any other operand. */
  if (!loop->calls && loop->body->path->len > 0 && n_stack_stores > 0 && n_on_stack >= MIN_SPILLS
      && n_on_stack * 4 >= n_accesses)
    add_if_costly (loop, PFO_ADVICE_SPILL, n_hot, COSTLY);
}

static double
count_beneath (const Loop *loop)
{
  double samples = 0;

  for (guint s = 0; s < loop->body->steps->len; s++)
    samples += loop->code->beneath[pfo_loop_body_step (loop->body, s)->index];
  return samples;
}

gboolean
pfo_loop_issues_add (PfoRun *run, PfoId id, const PfoSampledCode *code, guint index, const PfoLoopBody *body)
{
  Loop loop = { run, id, code, index, body };
  PfoLoop *figures = pfo_run_loop (run, id);
  guint element_bits;
  gboolean is_scalar;
  double share;

  if (body->n_undecoded > 0)
    {
      PfoAdvice row = PFO_ADVICE_INIT (PFO_ADVICE_UNDECODED);

      row.count = body->n_undecoded;
      pfo_run_add_advice (run, id, &row);
    }
  else if (body->samples > 0)
    {
      figures->instructions = body->path->len;
      figures->operations = body->operations;
      figures->bytes_loaded = body->bytes_loaded;
      figures->bytes_stored = body->bytes_stored;
    }
  if (body->samples + (body->is_innermost ? count_beneath (&loop) : 0) >= MIN_SAMPLES)
    add_calls (&loop);
  if (body->samples < MIN_SAMPLES)
    return loop.calls;

  element_bits = get_vector_element (&loop);
  is_scalar = add_vector_use (&loop, element_bits);
  add_chain (&loop, is_scalar && element_bits > 0);
  add_if_costly (&loop, PFO_ADVICE_DIVISION, NAN, NOTICEABLE);
  add_if_costly (&loop, PFO_ADVICE_MODULO, NAN, NOTICEABLE);
  add_strides (&loop, is_scalar && element_bits > 0);
  if (!(body->chain == PFO_CHAIN_CHASE && chain_limits (body)))
    add_if_costly (&loop, PFO_ADVICE_INDIRECT, NAN, COSTLY);
  add_if_costly (&loop, PFO_ADVICE_PRECISION, NAN, NOTICEABLE);
  add_if_costly (&loop, PFO_ADVICE_CONVERSION, NAN, COSTLY);
  add_spills (&loop);
  /* Samples do not tell a mispredicted branch from a predicted one, so there is no saving. */
  if (weigh (body, PFO_ADVICE_BRANCHES, &share) >= MIN_CHOICES && body->samples >= SURE_SAMPLES)
    add_issue (&loop, PFO_ADVICE_BRANCHES, NAN, NAN);
  return is_scalar;
}
