#include "import/stacks/pfo-script-stack.h"

#include <string.h>

#include "base/pfo-index.h"
#include "import/stacks/pfo-script-line.h"
#include "import/stacks/pfo-stacks.h"

/* Lines are forgotten past this many, so that garbage addresses cannot make memory grow with the samples. */
#define MAX_KNOWN_LINES (1 << 19)

typedef struct
{
  const char *text;
  guint32 length;
  guint32 line;
  const char *name; /* the symbol, or the file */
  guint64 address;
  PfoId module;
  PfoId frame; /* once known: its frame where it is not inlined and has no source */
  /* Stacks repeat, so what held the last time saves two look-ups for most frames. */
  guint32 follower;
  PfoId parent, node;
  guint8 kind;
  guint8 inlined;
  guint8 is_chain; /* "outer->inner", as perf-map-agent writes inlined Java methods */
} Known;

typedef struct
{
  guint32 frame_line;
  guint32 source_line; /* or PFO_NONE */
  PfoId module;        /* settled when the stack is whole */
} Pushed;

struct PfoScriptStack
{
  PfoRun *run;
  GArray *known;
  PfoIndex index;
  GStringChunk *texts;
  Pushed *pushed;
  guint depth, capacity;
  guint32 last_line; /* of the open sample, or PFO_NONE */
};

#define KNOWN(stack, id) (&g_array_index ((stack)->known, Known, (id)))

PfoScriptStack *
pfo_script_stack_new (PfoRun *run)
{
  PfoScriptStack *stack = g_new0 (PfoScriptStack, 1);

  stack->run = run;
  stack->last_line = PFO_NONE;
  stack->known = g_array_new (FALSE, FALSE, sizeof (Known));
  stack->texts = g_string_chunk_new (1 << 16);
  return stack;
}

void
pfo_script_stack_free (PfoScriptStack *stack)
{
  g_array_unref (stack->known);
  pfo_index_clear (&stack->index);
  g_string_chunk_free (stack->texts);
  g_free (stack->pushed);
  g_free (stack);
}

static gboolean
same_text (gconstpointer known, guint32 id, gconstpointer key)
{
  const Known *held = (const Known *) known + id;
  const PfoSpan *wanted = key;

  return held->length == wanted->length && memcmp (held->text, wanted->text, wanted->length) == 0;
}

PfoScriptKind
pfo_script_stack_recall (PfoScriptStack *stack, const char *text, gsize length, guint32 *id)
{
  PfoSpan key = { text, length };

  *id = stack->last_line != PFO_NONE ? KNOWN (stack, stack->last_line)->follower : PFO_NONE;
  if (*id == PFO_NONE || !same_text (stack->known->data, *id, &key))
    *id = pfo_index_find (&stack->index, pfo_hash_bytes (text, length), same_text, stack->known->data, &key);
  return *id != PFO_INDEX_NONE ? KNOWN (stack, *id)->kind : PFO_SCRIPT_NEW;
}

static gboolean
parse_frame (PfoRun *run, const char *text, gsize length, Known *known)
{
  PfoScriptFrame frame;

  if (!pfo_script_parse_frame (text, length, &frame))
    return FALSE;
  known->address = frame.address;
  known->inlined = frame.inlined;
  known->module =
      frame.module.length > 0 ? pfo_stacks_ensure_module (run, frame.module.text, frame.module.length) : PFO_NONE;
  if (frame.symbol.length > 0)
    known->name = pfo_run_intern (run, frame.symbol.text, (gssize) frame.symbol.length);
  else
    {
      g_autofree char *address = g_strdup_printf ("0x%016" G_GINT64_MODIFIER "x", frame.address);

      known->name = pfo_run_intern (run, address, -1);
    }
  known->is_chain = known->module != PFO_NONE && g_str_has_suffix (pfo_run_module (run, known->module)->name, ".map")
                    && strstr (known->name, "->") != NULL && strstr (known->name, "operator->") == NULL
                    && strchr (known->name, ' ') == NULL;
  return TRUE;
}

static gboolean
parse_source (PfoRun *run, const char *text, gsize length, Known *known)
{
  PfoScriptSource source;

  if (!pfo_script_parse_source (text, length, &source))
    return FALSE;
  known->name = pfo_run_intern (run, source.file.text, (gssize) source.file.length);
  known->line = source.line;
  known->inlined = source.inlined;
  return TRUE;
}

gboolean
pfo_script_stack_learn (PfoScriptStack *stack, PfoScriptKind kind, const char *text, gsize length, guint32 *id)
{
  Known known = { .length = (guint32) length, .frame = PFO_NONE, .follower = PFO_NONE, .node = PFO_NONE, .kind = kind };

  if (!(kind == PFO_SCRIPT_FRAME ? parse_frame : parse_source) (stack->run, text, length, &known))
    return FALSE;
  known.text = g_string_chunk_insert_len (stack->texts, text, (gssize) length);
  *id = stack->known->len;
  g_array_append_val (stack->known, known);
  pfo_index_insert (&stack->index, pfo_hash_bytes (text, length), *id);
  return TRUE;
}

void
pfo_script_stack_push (PfoScriptStack *stack, guint32 id)
{
  if (stack->last_line != PFO_NONE)
    KNOWN (stack, stack->last_line)->follower = id;
  stack->last_line = id;
  if (KNOWN (stack, id)->kind == PFO_SCRIPT_SOURCE)
    {
      if (stack->depth > 0)
        stack->pushed[stack->depth - 1].source_line = id;
      return;
    }
  if (stack->depth == stack->capacity)
    {
      stack->capacity = stack->capacity * 2 + 256;
      stack->pushed = g_renew (Pushed, stack->pushed, stack->capacity);
    }
  stack->pushed[stack->depth++] = (Pushed){ .frame_line = id, .source_line = PFO_NONE };
}

guint
pfo_script_stack_get_depth (const PfoScriptStack *stack)
{
  return stack->depth;
}

void
pfo_script_stack_clear (PfoScriptStack *stack)
{
  stack->depth = 0;
  stack->last_line = PFO_NONE;
  if (stack->known->len < MAX_KNOWN_LINES)
    return;
  g_array_set_size (stack->known, 0);
  pfo_index_clear (&stack->index);
  g_string_chunk_clear (stack->texts);
}

static PfoId
add_node (PfoRun *run, PfoId parent, const char *symbol, PfoId module, PfoFrame *frame)
{
  frame->function = pfo_run_ensure_function (run, symbol, module, NULL);
  if (!frame->inlined && pfo_run_function (run, frame->function)->file == NULL)
    pfo_run_function (run, frame->function)->file = frame->file;
  return pfo_run_ensure_node (run, parent, pfo_run_ensure_frame (run, frame));
}

static PfoId
add_chain (PfoRun *run, PfoId node, const Known *known)
{
  g_auto (GStrv) methods = g_strsplit (known->name, "->", -1);

  for (guint i = 0; methods[i] != NULL; i++)
    node = add_node (run, node, pfo_run_intern (run, methods[i], -1), known->module, &(PfoFrame){ .inlined = i > 0 });
  return node;
}

/* An inlined frame names no module: it has that of its holder, the next frame at the same address. perf also writes
 * "(inlined)" where debug information merely spells a symbol differently, and then no holder follows. */
static PfoId
add_pushed (PfoScriptStack *stack, PfoId parent, guint position)
{
  Pushed *pushed = &stack->pushed[position];
  Known *known = KNOWN (stack, pushed->frame_line);
  const Known *source = pushed->source_line != PFO_NONE ? KNOWN (stack, pushed->source_line) : NULL;
  PfoFrame frame = { 0 };

  frame.inlined = (known->inlined || (source != NULL && source->inlined)) && position + 1 < stack->depth
                  && KNOWN (stack, pushed[1].frame_line)->address == known->address;
  pushed->module = frame.inlined ? pushed[1].module : known->module;
  if (known->is_chain)
    return add_chain (stack->run, parent, known);
  if (source != NULL)
    {
      frame.file = source->name;
      frame.line = source->line;
    }
  if (frame.inlined || frame.line > 0)
    return add_node (stack->run, parent, known->name, pushed->module, &frame);
  if (known->frame == PFO_NONE)
    {
      frame.function = pfo_run_ensure_function (stack->run, known->name, known->module, NULL);
      known->frame = pfo_run_ensure_frame (stack->run, &frame);
    }
  if (known->node == PFO_NONE || known->parent != parent)
    known->node = pfo_run_ensure_node (stack->run, parent, known->frame);
  known->parent = parent;
  return known->node;
}

PfoId
pfo_script_stack_take (PfoScriptStack *stack)
{
  PfoId node = PFO_NONE;

  for (guint position = stack->depth; position-- > 0;)
    node = add_pushed (stack, node, position);
  if (node == PFO_NONE)
    node = add_node (stack->run, node, pfo_run_intern (stack->run, "[unknown]", -1), PFO_NONE, &(PfoFrame){ 0 });
  pfo_script_stack_clear (stack);
  return node;
}
