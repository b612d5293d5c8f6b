/* Where the instructions and loops of one function stand in the source. */
#pragma once

#include "binary/pfo-debug-info.h"
#include "binary/pfo-loop-nest.h"

typedef struct
{
  const char *file; /* or NULL */
  guint line;       /* 0 where unknown */
  guint last_line;
} PfoSourceRange;

typedef struct PfoCodeSource PfoCodeSource;

/* `info` may be NULL, and then nothing has a position. */
PfoCodeSource *pfo_code_source_new (PfoDebugInfo *info, const PfoDisassembly *disassembly);
void pfo_code_source_free (PfoCodeSource *source);

/* In the innermost function that was inlined there. */
PfoSourceRange pfo_code_source_of_instruction (const PfoCodeSource *source, guint instruction);

/* The innermost of its positions that lies in `file`, or none. */
PfoSourceRange pfo_code_source_within (const PfoCodeSource *source, guint instruction, const char *file);

/* In the function, inlined or not, that the loop was written in. */
PfoSourceRange pfo_code_source_of_loop (const PfoCodeSource *source, const PfoLoopNest *nest, guint loop);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoCodeSource, pfo_code_source_free)
