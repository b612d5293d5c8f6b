#include "binary/pfo-code-source.h"

struct PfoCodeSource
{
  GArray *frames; /* PfoSourceFrame, of each instruction in turn */
  guint *starts;  /* one more than there are instructions */
  guint count;
};

PfoCodeSource *
pfo_code_source_new (PfoDebugInfo *info, const PfoDisassembly *disassembly)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (PfoSourceFrame));
  PfoCodeSource *source = g_new (PfoCodeSource, 1);

  source->count = disassembly->operations->len;
  source->frames = g_array_new (FALSE, FALSE, sizeof (PfoSourceFrame));
  source->starts = g_new0 (guint, source->count + 1);
  for (guint i = 0; info != NULL && i < source->count; i++)
    {
      const PfoOperation *operation = pfo_disassembly_get (disassembly, i);

      pfo_debug_info_locate (info, operation->address, found);
      source->starts[i + 1] = g_array_append_vals (source->frames, found->data, found->len)->len;
    }
  return source;
}

void
pfo_code_source_free (PfoCodeSource *source)
{
  g_array_unref (source->frames);
  g_free (source->starts);
  g_free (source);
}

static guint
get_depth (const PfoCodeSource *source, guint instruction)
{
  return source->starts[instruction + 1] - source->starts[instruction];
}

static const PfoSourceFrame *
get_frame (const PfoCodeSource *source, guint instruction, guint level)
{
  if (level >= get_depth (source, instruction))
    return NULL;
  return &g_array_index (source->frames, PfoSourceFrame, source->starts[instruction] + level);
}

PfoSourceRange
pfo_code_source_of_instruction (const PfoCodeSource *source, guint instruction)
{
  const PfoSourceFrame *frame = get_frame (source, instruction, get_depth (source, instruction) - 1);

  return frame != NULL ? (PfoSourceRange){ frame->file, frame->line, frame->line } : (PfoSourceRange){ 0 };
}

PfoSourceRange
pfo_code_source_within (const PfoCodeSource *source, guint instruction, const char *file)
{
  for (guint level = get_depth (source, instruction); file != NULL && level-- > 0;)
    {
      const PfoSourceFrame *frame = get_frame (source, instruction, level);

      if (frame->line > 0 && g_strcmp0 (frame->file, file) == 0)
        return (PfoSourceRange){ frame->file, frame->line, frame->line };
    }
  return (PfoSourceRange){ 0 };
}

static gboolean
is_in_scope (const PfoSourceFrame *frame, const PfoSourceFrame *model)
{
  return frame != NULL && frame->scope == model->scope;
}

/* The deepest inlined copy that holds all of the loop's branches, or with `any` all of its instructions. Returns one
 * such instruction, and the copy's level. */
static gint
find_home (const PfoCodeSource *source, const PfoLoopNest *nest, guint loop, gboolean any, guint *level)
{
  gint model = -1;

  for (guint i = 0; i < source->count; i++)
    {
      if (nest->innermost[i] != loop || !(any || nest->controls[i])
          || pfo_code_source_of_instruction (source, i).line == 0 || get_frame (source, i, 0)->is_borrowed)
        continue;
      if (model < 0)
        {
          model = (gint) i;
          *level = get_depth (source, i) - 1;
        }
      while (*level > 0 && !is_in_scope (get_frame (source, i, *level), get_frame (source, model, *level)))
        --*level;
    }
  return model;
}

PfoSourceRange
pfo_code_source_of_loop (const PfoCodeSource *source, const PfoLoopNest *nest, guint loop)
{
  guint level = 0, first_test = G_MAXUINT;
  gint model = find_home (source, nest, loop, FALSE, &level);
  PfoSourceRange range = { .line = G_MAXUINT };
  const PfoSourceFrame *home;

  if (model < 0)
    model = find_home (source, nest, loop, TRUE, &level);
  if (model < 0)
    return (PfoSourceRange){ 0 };

  home = get_frame (source, model, level);
  range.file = home->file;
  for (guint i = 0; i < source->count; i++)
    {
      const PfoSourceFrame *frame = pfo_loop_nest_holds (nest, loop, i) ? get_frame (source, i, level) : NULL;

      /* Code that only shuffles registers gets the line of the function's head. */
      if (!is_in_scope (frame, home) || frame->line == 0 || frame->is_borrowed
          || g_strcmp0 (frame->file, home->file) != 0
          || (frame->line <= home->declared_line && home->line > home->declared_line))
        continue;
      range.line = MIN (range.line, frame->line);
      range.last_line = MAX (range.last_line, frame->line);
      if (nest->controls[i] && nest->innermost[i] == loop)
        first_test = MIN (first_test, frame->line);
    }

  /* A test above the body is the head of a `for` or a `while`. Earlier lines are values sunk into the loop. */
  if (first_test < range.last_line)
    range.line = first_test;
  return range.last_line > 0 ? range : (PfoSourceRange){ 0 };
}
