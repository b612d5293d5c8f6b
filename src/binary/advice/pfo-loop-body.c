#include "binary/advice/pfo-loop-body.h"

#include "binary/advice/pfo-loop-trace.h"

#include <elf.h>
#include <math.h>
#include <string.h>

#define NONE PFO_NO_LOOP
/* A block is hot with this part of the loop's mean samples for each instruction. */
#define HOT_DENSITY 0.15
#define MAX_PATH 8192
#define MIN_VECTOR_BYTES 16
#define PROLOGUE_LENGTH 16

typedef struct
{
  guint step; /* or NONE */
  guint best; /* the successor on the best way back to the header */
  double score;
  guint8 successors_taken;
  gboolean is_visited, starts_block;
} Node;

typedef struct
{
  PfoLoopBody *body;
  const PfoDisassembly *disassembly;
  const PfoLoopNest *nest;
  guint loop, first, last; /* its instructions lie between these two */
  Node *nodes;
  gboolean is_sampled;
} Builder;

#define node_at(builder, index) (&(builder)->nodes[(index) - (builder)->first])

/* Way 0 falls through and way 1 jumps. NONE where there is no such way, or it leaves the loop. */
static guint
get_successor (const Builder *builder, guint index, guint way)
{
  const PfoOperation *operation = pfo_disassembly_get (builder->disassembly, index);
  PfoFlow flow = operation->flow;
  guint to = index + 1;

  if (way == 0 ? flow == PFO_FLOW_JUMP || flow == PFO_FLOW_INDIRECT || flow == PFO_FLOW_STOP
               : flow != PFO_FLOW_JUMP && flow != PFO_FLOW_BRANCH)
    return NONE;
  if (way == 1)
    to = (guint) pfo_disassembly_find (builder->disassembly, operation->target);
  if (to > builder->last || !pfo_loop_nest_holds (builder->nest, builder->loop, to)
      || (way == 1 && pfo_disassembly_get (builder->disassembly, to)->address != operation->target))
    return NONE;
  return to;
}

static PfoLoopStep *
get_step (const Builder *builder, guint index)
{
  guint step = index != NONE ? node_at (builder, index)->step : NONE;

  return step != NONE ? pfo_loop_body_step (builder->body, step) : NULL;
}

static PfoEffect
get_effect (const PfoDisassembly *disassembly, guint index)
{
  const char *text = pfo_disassembly_get (disassembly, index)->text;
  guint next = MIN (index + 1, disassembly->operations->len - 1);

  return disassembly->machine == EM_X86_64 ? pfo_effect_of_x86 (text, pfo_disassembly_get (disassembly, next)->address)
                                           : pfo_effect_of_aarch64 (text);
}

/* The register that the function's prologue makes its frame pointer, if any. */
static guint8
find_frame_pointer (const PfoDisassembly *disassembly)
{
  guint8 wanted = disassembly->machine == EM_X86_64 ? 5 : 29;

  for (guint i = 0; i < MIN (disassembly->operations->len, PROLOGUE_LENGTH); i++)
    if (strstr (pfo_disassembly_get (disassembly, i)->text, disassembly->machine == EM_X86_64 ? "bp" : "sp") != NULL)
      {
        PfoEffect effect = get_effect (disassembly, i);

        if (effect.target == wanted && effect.value.first == PFO_STACK_POINTER)
          return wanted;
      }
  return PFO_STACK_POINTER;
}

static void
add_steps (Builder *builder, const double *samples)
{
  PfoLoopBody *body = builder->body;
  guint8 frame_pointer = find_frame_pointer (builder->disassembly);

  for (guint i = builder->first; i <= builder->last; i++)
    {
      PfoLoopStep step = { .index = i, .samples = samples != NULL ? samples[i] : 0, .next = NONE };

      node_at (builder, i)->step = NONE;
      if (builder->nest->innermost[i] != builder->loop)
        {
          if (pfo_loop_nest_holds (builder->nest, builder->loop, i) && (samples == NULL || step.samples > 0))
            body->is_innermost = FALSE;
          continue;
        }
      step.effect = get_effect (builder->disassembly, i);
      step.on_stack = (step.effect.loads || step.effect.stores) && step.effect.address.second == PFO_NO_REGISTER
                      && (step.effect.address.first == PFO_STACK_POINTER || step.effect.address.first == frame_pointer);
      body->samples += step.samples;
      node_at (builder, i)->step = body->steps->len;
      g_array_append_val (body->steps, step);
    }
}

static void
link_steps (Builder *builder)
{
  for (guint s = 0; s < builder->body->steps->len; s++)
    {
      PfoLoopStep *step = pfo_loop_body_step (builder->body, s);
      PfoFlow flow = pfo_disassembly_get (builder->disassembly, step->index)->flow;
      guint after = get_successor (builder, step->index, 0), target = get_successor (builder, step->index, 1);

      step->is_exit = flow == PFO_FLOW_BRANCH && (after == NONE || target == NONE);
      if (after != NONE)
        step->next = node_at (builder, after)->step;
      if (target != NONE)
        node_at (builder, target)->starts_block = TRUE;
      if (flow != PFO_FLOW_NEXT && flow != PFO_FLOW_PADDING && step->index < builder->last)
        node_at (builder, step->index + 1)->starts_block = TRUE;
    }
}

static double
get_hot_density (const Builder *builder)
{
  return HOT_DENSITY * builder->body->samples / builder->body->steps->len;
}

static void
mark_hot_blocks (Builder *builder)
{
  PfoLoopBody *body = builder->body;

  for (guint start = 0, end; start < body->steps->len; start = end)
    {
      double samples = pfo_loop_body_step (body, start)->samples;

      for (end = start + 1; end < body->steps->len; end++)
        {
          const PfoLoopStep *step = pfo_loop_body_step (body, end);

          if (node_at (builder, step->index)->starts_block || step[-1].index + 1 != step->index)
            break;
          samples += step->samples;
        }
      for (guint s = start; s < end; s++)
        pfo_loop_body_step (body, s)->is_hot =
            !builder->is_sampled || (samples > 1.5 && samples >= get_hot_density (builder) * (end - start));
    }
}

/* A block adds to a path's score where it is hot. Without samples the longest path that calls nothing is best. */
static double
score_instruction (const Builder *builder, guint index)
{
  const PfoLoopStep *step = get_step (builder, index);

  if (step == NULL)
    return -1;
  if (builder->is_sampled)
    return step->samples - get_hot_density (builder) * (step->effect.op == PFO_OP_CALL ? 4 : 1);
  return step->effect.op == PFO_OP_CALL ? -1000 : 1;
}

/* Depth first, so that a node is scored after its successors. Those still open are heads of inner loops. */
static void
score_paths (Builder *builder, guint header)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = builder->first; i <= builder->last; i++)
    node_at (builder, i)->score = -INFINITY;
  node_at (builder, header)->is_visited = TRUE;
  g_array_append_val (open, header);
  while (open->len > 0)
    {
      guint index = g_array_index (open, guint, open->len - 1);
      Node *node = node_at (builder, index);
      double best = -INFINITY;

      if (node->successors_taken < 2)
        {
          guint to = get_successor (builder, index, node->successors_taken++);

          if (to != NONE && !node_at (builder, to)->is_visited)
            {
              node_at (builder, to)->is_visited = TRUE;
              g_array_append_val (open, to);
            }
          continue;
        }
      for (guint way = 0; way < 2; way++)
        {
          guint to = get_successor (builder, index, way);
          double score = to == NONE ? (double) -INFINITY : to == header ? 0 : node_at (builder, to)->score;

          if (score > best)
            {
              best = score;
              node->best = to;
            }
        }
      node->score = best + score_instruction (builder, index);
      g_array_set_size (open, open->len - 1);
    }
}

static void
choose_path (Builder *builder)
{
  PfoLoopBody *body = builder->body;
  guint header = pfo_loop_nest_get (builder->nest, builder->loop)->header, index = header;
  double samples = 0;

  score_paths (builder, header);
  if (isinf (node_at (builder, header)->score))
    return;
  do
    {
      const Node *node = node_at (builder, index);

      if (node->step == NONE)
        body->is_innermost = FALSE;
      else
        {
          g_array_append_val (body->path, node->step);
          samples += get_step (builder, index)->samples;
        }
      index = node->best;
    }
  while (index != header);

  /* An interpreter's loop has no typical iteration. */
  if (samples < body->samples / 2 || body->path->len > MAX_PATH)
    g_array_set_size (body->path, 0);
  for (guint i = 0; i < body->path->len; i++)
    {
      PfoLoopStep *step = pfo_loop_body_on_path (body, i);

      step->is_hot = TRUE;
      step->next = node_at (builder, node_at (builder, step->index)->best)->step;
    }
}

static void
count_hot_steps (Builder *builder)
{
  PfoLoopBody *body = builder->body;
  guint widths[512 / 64 + 1] = { 0 };

  for (guint s = 0; s < body->steps->len; s++)
    {
      PfoLoopStep *step = pfo_loop_body_step (body, s);
      const PfoOperation *operation = pfo_disassembly_get (builder->disassembly, step->index);
      const PfoLoopStep *after = get_step (builder, get_successor (builder, step->index, 0));
      const PfoLoopStep *target = get_step (builder, get_successor (builder, step->index, 1));

      if (!step->is_hot)
        continue;
      step->is_choice = after != NULL && target != NULL && after->is_hot && target->is_hot;
      body->n_undecoded += step->effect.op == PFO_OP_UNKNOWN;
      /* Registers are saved whole or in part, whatever the loop does with them. */
      if (step->on_stack && step->effect.op == PFO_OP_MOVE)
        continue;
      body->n_scalar += operation->work == PFO_WORK_SCALAR;
      body->n_vector += operation->work == PFO_WORK_VECTOR;
      if (operation->work == PFO_WORK_VECTOR && ++widths[operation->width / 64] >= widths[body->vector_bits / 64])
        body->vector_bits = operation->width;
    }
}

/* A compiler may pack a point's x and y into one register and leave z alone. Such a loop still takes one element at a
 * time, as shows from the scalar arithmetic beside loads and stores that fill no vector. */
static void
discount_partial_vectors (PfoLoopBody *body)
{
  guint n_arithmetic = 0, n_scalar = 0, n_moving = 0;

  for (guint i = 0; i < body->path->len; i++)
    {
      const PfoLoopStep *step = pfo_loop_body_on_path (body, i);

      if (step->access > PFO_ACCESS_FIXED && step->effect.bytes >= MIN_VECTOR_BYTES)
        return;
      n_moving += step->access > PFO_ACCESS_FIXED;
      if (step->effect.op < PFO_OP_ADD || step->effect.op > PFO_OP_DIVIDE)
        continue;
      n_arithmetic++;
      n_scalar += step->effect.lanes == 1;
    }
  if (n_moving == 0 || n_scalar == 0 || n_scalar * 4 < n_arithmetic)
    return;
  body->n_scalar += body->n_vector;
  body->n_vector = body->vector_bits = 0;
}

static void
count_path (PfoLoopBody *body)
{
  for (guint i = 0; i < body->path->len; i++)
    {
      const PfoEffect *effect = &pfo_loop_body_on_path (body, i)->effect;

      if (effect->op >= PFO_OP_ADD && effect->op <= PFO_OP_DIVIDE)
        body->operations += effect->lanes * (effect->op == PFO_OP_FUSED ? 2 : 1);
      body->bytes_loaded += effect->loads ? effect->bytes : 0;
      body->bytes_stored += effect->stores ? effect->bytes : 0;
      body->n_calls += effect->op == PFO_OP_CALL;
    }
}

PfoLoopBody *
pfo_loop_body_new (const PfoDisassembly *disassembly, const PfoLoopNest *nest, guint loop, const double *samples)
{
  const PfoCodeLoop *found = pfo_loop_nest_get (nest, loop);
  g_autofree Node *nodes = g_new0 (Node, found->last - found->first + 1);
  PfoLoopBody *body = g_new0 (PfoLoopBody, 1);
  Builder builder = { body, disassembly, nest, loop, found->first, found->last, nodes };

  body->steps = g_array_new (FALSE, FALSE, sizeof (PfoLoopStep));
  body->path = g_array_new (FALSE, FALSE, sizeof (guint));
  body->is_innermost = TRUE;
  add_steps (&builder, samples);
  builder.is_sampled = body->samples > 0;
  link_steps (&builder);
  mark_hot_blocks (&builder);
  choose_path (&builder);
  count_hot_steps (&builder);
  count_path (body);
  if (body->is_innermost && body->path->len > 0)
    pfo_loop_trace (body);
  discount_partial_vectors (body);
  return body;
}

void
pfo_loop_body_free (PfoLoopBody *body)
{
  g_array_unref (body->steps);
  g_array_unref (body->path);
  g_free (body);
}
