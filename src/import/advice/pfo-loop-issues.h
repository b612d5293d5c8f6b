/* The rules that turn what a loop's instructions do into its issues. */
#pragma once

#include "binary/advice/pfo-loop-body.h"
#include "binary/pfo-code-source.h"
#include "model/pfo-run.h"

/* One function's code, and where a recording's samples fell in it. */
typedef struct
{
  const PfoDisassembly *disassembly;
  const PfoLoopNest *nest;
  const PfoCodeSource *source;
  const double *samples; /* by instruction */
  const double *beneath; /* by instruction: the samples in what it called */
  double all_samples;    /* of the run */
} PfoSampledCode;

/* Gives loop `id` of the run, which is loop `index` of the code, its figures for one iteration and its issues. Returns
 * whether the compiler may have said why it left the loop scalar. */
gboolean pfo_loop_issues_add (PfoRun *run, PfoId id, const PfoSampledCode *code, guint index, const PfoLoopBody *body);

/* Whether an issue of that kind stands on this instruction. */
gboolean pfo_loop_issue_stands_on (PfoAdviceKind kind, const PfoLoopStep *step);

/* From "call 0x1030 <exp@plt>"; NULL for a call through a pointer. */
char *pfo_instruction_dup_callee (const char *text);
