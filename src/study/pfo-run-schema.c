#include "study/pfo-run-schema.h"

/* clang-format off */
#define U32(Type, member) { #member, offsetof (Type, member), PFO_FIELD_32 }
#define U64(Type, member) { #member, offsetof (Type, member), PFO_FIELD_64 }
#define DOUBLE(Type, member) { #member, offsetof (Type, member), PFO_FIELD_DOUBLE }
#define NAME(Type, member) { #member, offsetof (Type, member), PFO_FIELD_TEXT, PFO_TEXT_NAME }
#define SOURCE(Type, member) { #member, offsetof (Type, member), PFO_FIELD_TEXT, PFO_TEXT_FILE }
#define PATH(Type, member) { #member, offsetof (Type, member), PFO_FIELD_TEXT, PFO_TEXT_PATH }
#define PROSE(Type, member) { #member, offsetof (Type, member), PFO_FIELD_TEXT, PFO_TEXT_PROSE }
#define TABLE(Type, member, fields) { #member, offsetof (Type, member), fields }
/* clang-format on */

G_STATIC_ASSERT (sizeof (gboolean) == 4 && sizeof (guint) == 4 && sizeof (PfoClock) == 4 && sizeof (PfoTreeKind) == 4);

static const PfoField module_fields[] = {
  PATH (PfoModule, name), PATH (PfoModule, path), NAME (PfoModule, build_id), U32 (PfoModule, flags), { NULL },
};

static const PfoField function_fields[] = {
  NAME (PfoFunction, symbol),
  SOURCE (PfoFunction, file),
  PROSE (PfoFunction, compile_options),
  U32 (PfoFunction, module),
  U32 (PfoFunction, line),
  U32 (PfoFunction, last_line),
  U32 (PfoFunction, flags),
  U32 (PfoFunction, code_hash),
  U32 (PfoFunction, code_length),
  { NULL },
};

static const PfoField loop_fields[] = {
  U32 (PfoLoop, function),
  U32 (PfoLoop, parent),
  NAME (PfoLoop, name),
  SOURCE (PfoLoop, file),
  U32 (PfoLoop, line),
  U32 (PfoLoop, last_line),
  U32 (PfoLoop, guessed),
  U32 (PfoLoop, first_advice),
  U32 (PfoLoop, n_advice),
  U32 (PfoLoop, instructions),
  DOUBLE (PfoLoop, operations),
  DOUBLE (PfoLoop, bytes_loaded),
  DOUBLE (PfoLoop, bytes_stored),
  { NULL },
};

static const PfoField advice_fields[] = {
  U32 (PfoAdvice, kind),
  U32 (PfoAdvice, count),
  U32 (PfoAdvice, line),
  SOURCE (PfoAdvice, file),
  NAME (PfoAdvice, subject),
  PROSE (PfoAdvice, text),
  PROSE (PfoAdvice, remedy),
  DOUBLE (PfoAdvice, figure),
  DOUBLE (PfoAdvice, share),
  DOUBLE (PfoAdvice, saving),
  { NULL },
};

static const PfoField metric_fields[] = {
  NAME (PfoMetric, key),
  DOUBLE (PfoMetric, value),
  { NULL },
};

static const PfoField frame_fields[] = {
  U32 (PfoFrame, function),
  U32 (PfoFrame, line),
  U64 (PfoFrame, address),
  SOURCE (PfoFrame, file),
  U32 (PfoFrame, inlined),
  U32 (PfoFrame, loop),
  { NULL },
};

static const PfoField node_fields[] = {
  U32 (PfoNode, parent),
  U32 (PfoNode, frame),
  { NULL },
};

static const PfoField thread_fields[] = {
  PROSE (PfoThread, name), PROSE (PfoThread, host), U32 (PfoThread, pid),
  U32 (PfoThread, tid),    U32 (PfoThread, rank),   { NULL },
};

static const PfoField wait_fields[] = {
  U32 (PfoWait, thread), U32 (PfoWait, preempted), U64 (PfoWait, start), U64 (PfoWait, end), { NULL },
};

static const PfoField fact_fields[] = {
  NAME (PfoFact, key),
  PROSE (PfoFact, value),
  { NULL },
};

static const PfoField counter_fields[] = {
  NAME (PfoCounter, event),
  DOUBLE (PfoCounter, count),
  { NULL },
};

/* Each offset is that of the member's own array. */
const PfoField pfo_sample_fields[] = {
  { "node", offsetof (PfoSamples, nodes), PFO_FIELD_32 },
  { "thread", offsetof (PfoSamples, threads), PFO_FIELD_32 },
  { "weight", offsetof (PfoSamples, weights), PFO_FIELD_DOUBLE },
  { "time", offsetof (PfoSamples, times), PFO_FIELD_64 },
  { NULL },
};

static const PfoField fragment_fields[] = {
  U32 (PfoFragment, parent),
  U32 (PfoFragment, function),
  DOUBLE (PfoFragment, share),
  U32 (PfoFragment, inlined),
  { NULL },
};

static const PfoField edge_fields[] = {
  U32 (PfoEdge, caller), U32 (PfoEdge, callee), DOUBLE (PfoEdge, share), DOUBLE (PfoEdge, calls), { NULL },
};

static const PfoField line_fields[] = {
  U32 (PfoLineCost, function), U32 (PfoLineCost, line),     SOURCE (PfoLineCost, file),
  DOUBLE (PfoLineCost, share), DOUBLE (PfoLineCost, count), { NULL },
};

static const PfoField instruction_fields[] = {
  U32 (PfoInstruction, function),
  U32 (PfoInstruction, line),
  U64 (PfoInstruction, address),
  NAME (PfoInstruction, text),
  SOURCE (PfoInstruction, file),
  DOUBLE (PfoInstruction, share),
  { NULL },
};

static const PfoField thread_cost_fields[] = {
  U32 (PfoThreadCost, thread),
  U32 (PfoThreadCost, function),
  DOUBLE (PfoThreadCost, share),
  DOUBLE (PfoThreadCost, seconds),
  { NULL },
};

const PfoField pfo_run_fields[] = {
  PROSE (PfoRun, name),
  NAME (PfoRun, format),
  PATH (PfoRun, origin),
  U32 (PfoRun, workers),
  DOUBLE (PfoRun, elapsed),
  U32 (PfoRun, default_profile),
  U32 (PfoRun, show_inlined),
  U32 (PfoRun, execution.exit_status),
  U32 (PfoRun, execution.signal),
  U32 (PfoRun, execution.expected_status),
  U32 (PfoRun, execution.session),
  U32 (PfoRun, execution.round),
  U32 (PfoRun, execution.is_open_ended),
  DOUBLE (PfoRun, execution.until),
  DOUBLE (PfoRun, execution.duration),
  U32 (PfoRun, execution.frequency),
  U32 (PfoRun, execution.without_stacks),
  U32 (PfoRun, execution.stack_bytes),
  PROSE (PfoRun, execution.environment),
  U64 (PfoRun, execution.commit_time),
  { NULL },
};

const PfoField pfo_profile_fields[] = {
  NAME (PfoProfile, event),
  NAME (PfoProfile, unit),
  U32 (PfoProfile, clock),
  DOUBLE (PfoProfile, n_samples),
  DOUBLE (PfoProfile, event_count),
  DOUBLE (PfoProfile, seconds),
  DOUBLE (PfoProfile, lost),
  DOUBLE (PfoProfile, threshold),
  U32 (PfoProfile, timed),
  U32 (PfoProfile, fragment_kind),
  U32 (PfoProfile, fragments_guessed),
  U32 (PfoProfile, is_summed),
  { NULL },
};

const PfoField pfo_number_cell_fields[] = {
  { "number", 0, PFO_FIELD_DOUBLE },
  { NULL },
};

const PfoField pfo_text_cell_fields[] = {
  { "text", 0, PFO_FIELD_TEXT, PFO_TEXT_PROSE },
  { NULL },
};

const PfoSchemaTable pfo_run_tables[] = {
  TABLE (PfoRun, modules, module_fields),   TABLE (PfoRun, functions, function_fields),
  TABLE (PfoRun, loops, loop_fields),       TABLE (PfoRun, frames, frame_fields),
  TABLE (PfoRun, nodes, node_fields),       TABLE (PfoRun, threads, thread_fields),
  TABLE (PfoRun, waits, wait_fields),       TABLE (PfoRun, facts, fact_fields),
  TABLE (PfoRun, counters, counter_fields), TABLE (PfoRun, advice, advice_fields),
  TABLE (PfoRun, metrics, metric_fields),   { NULL },
};

const PfoSchemaTable pfo_profile_tables[] = {
  TABLE (PfoProfile, fragments, fragment_fields),
  TABLE (PfoProfile, edges, edge_fields),
  TABLE (PfoProfile, lines, line_fields),
  TABLE (PfoProfile, instructions, instruction_fields),
  TABLE (PfoProfile, thread_costs, thread_cost_fields),
  { NULL },
};
