/* Gathers the frames of one `perf script` sample. Each distinct line is parsed once, and then only looked up. */
#pragma once

#include "model/pfo-run.h"

typedef struct PfoScriptStack PfoScriptStack;

/* What a line was the last time. */
typedef enum
{
  PFO_SCRIPT_NEW,
  PFO_SCRIPT_FRAME,
  PFO_SCRIPT_SOURCE,
} PfoScriptKind;

PfoScriptStack *pfo_script_stack_new (PfoRun *run);
void pfo_script_stack_free (PfoScriptStack *stack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoScriptStack, pfo_script_stack_free)

/* Gives the id of a line that was learnt. */
PfoScriptKind pfo_script_stack_recall (PfoScriptStack *stack, const char *text, gsize length, guint32 *id);

/* Returns FALSE where the text, which ends in a NUL, is not of that kind. */
gboolean pfo_script_stack_learn (PfoScriptStack *stack, PfoScriptKind kind, const char *text, gsize length,
                                 guint32 *id);

/* Adds a frame, the innermost first, or the source position of the last one. */
void pfo_script_stack_push (PfoScriptStack *stack, guint32 id);

guint pfo_script_stack_get_depth (const PfoScriptStack *stack);
void pfo_script_stack_clear (PfoScriptStack *stack);

/* The leaf node of what was pushed, which is then cleared. An empty stack is the function "[unknown]". */
PfoId pfo_script_stack_take (PfoScriptStack *stack);
