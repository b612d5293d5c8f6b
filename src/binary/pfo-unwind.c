/* libdw runs the CFI program up to an address. That is the slow part, so its result is kept as a small rule. */
#include "binary/pfo-unwind.h"

#include "binary/pfo-elf-symbols.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

#define MAX_OPERATIONS 32
#define BLOCK_SIZE 256
#define MAX_BLOCKS (1 << 17)
#define X86_64_RIP 16
#define BIT(n) ((guint32) 1 << (n))

typedef struct
{
  guint n_registers;
  guint stack_pointer;
  guint frame_pointer;
  guint32 preserved; /* across a call, unless a rule says where they were saved */
} Architecture;

static const Architecture x86_64 = { 17, 7, 6, BIT (3) | BIT (6) | 0xf000 };
static const Architecture aarch64 = { 32, 31, 29, 0x3ff80000 };

/* Equal rules must have equal bytes, so these have no padding. */
typedef struct
{
  guint32 atom;
  guint32 source; /* the register of a DW_OP_bregx or DW_OP_regx */
  guint64 number;
} Operation;

typedef struct
{
  guint32 target;
  guint32 n_operations; /* 0 for the common case: saved at CFA + `offset` */
  union
  {
    gint64 offset;
    guint64 first_operation;
  };
} Recovery;

struct PfoUnwindRule
{
  guint8 n_cfa_operations;
  guint8 n_recoveries;
  guint8 return_register;
  guint8 is_signal_frame;
  guint32 return_is_undefined;

  /* Nearly every rule is plain: its CFA is a register plus an offset, and it restores registers from just below that.
   */
  guint32 restored;      /* a bit for each of them, or 0 if the rule is not plain */
  guint32 reach;         /* how far below the CFA the lowest lies */
  Recovery recoveries[]; /* followed by the operations, those of the CFA first */
};

#define OPERATIONS(rule) ((const Operation *) ((rule)->recoveries + (rule)->n_recoveries))

/* libdw fills its caches without a lock, so one thread at a time has a reader. */
typedef struct
{
  Dwarf_CFI *eh_frame;
  Dwarf *dwarf; /* for .debug_frame, opened when .eh_frame first fails */
  gboolean dwarf_tried;
} Reader;

/* Addresses with one rule. libdw can misstate where a row of the CFI starts, so `first` is one that was asked for. */
typedef struct Row
{
  guint64 first;
  guint64 end;
  const PfoUnwindRule *rule;
  struct Row *next;
} Row;

struct PfoUnwindTable
{
  PfoBinary *binary;

  /* The rows found so far, listed by block of addresses. A list grows only at its head, so reading needs no lock. */
  Row **blocks;
  gsize n_blocks;

  GMutex lock; /* not held while libdw works, or threads would mostly wait for each other */
  GPtrArray *spare_readers;
  GHashTable *distinct; /* of GBytes: a few hundred rules serve a whole binary, and so stay in the cache */
};

static const Architecture *
get_architecture (guint machine)
{
  return machine == EM_X86_64 ? &x86_64 : &aarch64;
}

gboolean
pfo_unwind_supports (guint machine)
{
  return machine == EM_X86_64 || machine == EM_AARCH64;
}

guint
pfo_unwind_get_stack_register (guint machine)
{
  return get_architecture (machine)->stack_pointer;
}

static Reader *
reader_new (PfoBinary *binary)
{
  Reader *reader = g_new0 (Reader, 1);

  pfo_binary_lock (binary);
  reader->eh_frame = dwarf_getcfi_elf (pfo_binary_get_elf (binary));
  pfo_binary_unlock (binary);
  return reader;
}

static void
reader_free (gpointer data)
{
  Reader *reader = data;

  dwarf_cfi_end (reader->eh_frame);
  dwarf_end (reader->dwarf);
  g_free (reader);
}

PfoUnwindTable *
pfo_unwind_table_new (PfoBinary *binary)
{
  PfoUnwindTable *table = g_new0 (PfoUnwindTable, 1);
  size_t size = 0;

  elf_rawfile (pfo_binary_get_elf (binary), &size);
  table->binary = binary;
  table->n_blocks = MIN (size / BLOCK_SIZE + 1, MAX_BLOCKS);
  table->blocks = g_new0 (Row *, table->n_blocks);
  g_mutex_init (&table->lock);
  table->spare_readers = g_ptr_array_new_with_free_func (reader_free);
  table->distinct = g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  return table;
}

void
pfo_unwind_table_free (PfoUnwindTable *table)
{
  if (table == NULL)
    return;
  for (gsize i = 0; i < table->n_blocks; i++)
    for (Row *row = table->blocks[i], *next; row != NULL; row = next)
      {
        next = row->next;
        g_free (row);
      }
  g_ptr_array_unref (table->spare_readers);
  g_free (table->blocks);
  g_hash_table_unref (table->distinct);
  g_mutex_clear (&table->lock);
  g_free (table);
}

static void
copy_operations (Operation *copies, const Dwarf_Op *operations, gsize count)
{
  for (gsize i = 0; i < count; i++)
    {
      const Dwarf_Op *op = &operations[i];

      if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
        copies[i] = (Operation){ DW_OP_bregx, op->atom - DW_OP_breg0, op->number };
      else if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx)
        copies[i] =
            (Operation){ op->atom, MIN (op->number, PFO_MAX_REGISTERS), op->atom == DW_OP_bregx ? op->number2 : 0 };
      else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
        copies[i] = (Operation){ DW_OP_constu, 0, op->atom - DW_OP_lit0 };
      else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
        copies[i] = (Operation){ DW_OP_constu, 0, op->number };
      else
        copies[i] = (Operation){ op->atom, 0, op->number };
    }
}

static void
note_if_plain (PfoUnwindRule *rule)
{
  const Operation *cfa = OPERATIONS (rule);
  guint32 restored = 0, reach = 0;

  if (rule->is_signal_frame || rule->n_cfa_operations > 1 || cfa->atom != DW_OP_bregx
      || cfa->source >= PFO_MAX_REGISTERS)
    return;
  for (const Recovery *recovery = rule->recoveries; recovery < rule->recoveries + rule->n_recoveries; recovery++)
    {
      if (recovery->n_operations > 0 || recovery->offset > -8 || recovery->offset < -G_MAXINT32)
        return;
      restored |= BIT (recovery->target);
      reach = MAX (reach, (guint32) -recovery->offset);
    }
  if ((restored & BIT (rule->return_register)) != 0)
    {
      rule->restored = restored;
      rule->reach = reach;
    }
}

static GBytes *
compile_rule (Dwarf_Frame *frame, const Architecture *architecture)
{
  Operation operations[(PFO_MAX_REGISTERS + 1) * MAX_OPERATIONS];
  Recovery recoveries[PFO_MAX_REGISTERS];
  PfoUnwindRule head = { 0 }, *rule;
  bool is_signal_frame = false;
  int return_register = dwarf_frame_info (frame, NULL, NULL, &is_signal_frame);
  Dwarf_Op *ops;
  size_t count, used, size;

  if (return_register < 0 || return_register >= (int) architecture->n_registers
      || dwarf_frame_cfa (frame, &ops, &used) != 0 || used == 0 || used > MAX_OPERATIONS)
    return NULL;
  copy_operations (operations, ops, used);
  head.n_cfa_operations = used;
  head.return_register = return_register;
  head.is_signal_frame = is_signal_frame;

  for (guint target = 0; target < architecture->n_registers; target++)
    {
      Recovery recovery = { .target = target };
      Dwarf_Op room[3];

      if (dwarf_frame_register (frame, (int) target, room, &ops, &count) != 0 || count > MAX_OPERATIONS)
        return NULL;
      if (count == 0 && ops != NULL && target == head.return_register)
        head.return_is_undefined = TRUE;
      if (count == 0 || (target == architecture->stack_pointer && !is_signal_frame))
        continue;

      if (ops[0].atom == DW_OP_call_frame_cfa && (count == 1 || (count == 2 && ops[1].atom == DW_OP_plus_uconst)))
        recovery.offset = count == 2 ? (gint64) ops[1].number : 0;
      else
        {
          copy_operations (operations + used, ops, count);
          recovery.first_operation = used;
          recovery.n_operations = count;
          used += count;
        }
      recoveries[head.n_recoveries++] = recovery;
    }

  size = sizeof head + head.n_recoveries * sizeof (Recovery) + used * sizeof (Operation);
  rule = g_malloc (size);
  *rule = head;
  memcpy (rule->recoveries, recoveries, head.n_recoveries * sizeof (Recovery));
  memcpy (rule->recoveries + head.n_recoveries, operations, used * sizeof (Operation));
  note_if_plain (rule);
  return g_bytes_new_take (rule, size);
}

static gconstpointer
keep_rule (PfoUnwindTable *table, GBytes *compiled)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&table->lock);
  GBytes *held = g_hash_table_lookup (table->distinct, compiled);

  if (held == NULL)
    {
      held = g_bytes_ref (compiled);
      g_hash_table_add (table->distinct, held);
    }
  return g_bytes_get_data (held, NULL);
}

static Dwarf_Frame *
find_frame (Reader *reader, PfoBinary *binary, guint64 address)
{
  Dwarf_Frame *frame = NULL;

  if (dwarf_cfi_addrframe (reader->eh_frame, address, &frame) == 0)
    return frame;
  if (!reader->dwarf_tried)
    {
      Elf *elf;

      pfo_binary_lock (binary);
      elf = pfo_binary_get_dwarf_elf (binary);
      if (elf != NULL && (pfo_elf_has_section (elf, ".debug_frame") || pfo_elf_has_section (elf, ".zdebug_frame")))
        reader->dwarf = dwarf_begin_elf (elf, DWARF_C_READ, NULL);
      pfo_binary_unlock (binary);
      reader->dwarf_tried = TRUE;
    }
  return dwarf_cfi_addrframe (dwarf_getcfi (reader->dwarf), address, &frame) == 0 ? frame : NULL;
}

static Dwarf_Frame *
read_frame (PfoUnwindTable *table, guint64 address)
{
  Reader *reader = NULL;
  Dwarf_Frame *frame;

  g_mutex_lock (&table->lock);
  if (table->spare_readers->len > 0)
    reader = g_ptr_array_steal_index (table->spare_readers, table->spare_readers->len - 1);
  g_mutex_unlock (&table->lock);
  if (reader == NULL)
    reader = reader_new (table->binary);
  frame = find_frame (reader, table->binary, address);
  g_mutex_lock (&table->lock);
  g_ptr_array_add (table->spare_readers, reader);
  g_mutex_unlock (&table->lock);
  return frame;
}

/* One of `neighbours` may be a later part of the same row. */
static Row
read_row (PfoUnwindTable *table, guint64 address, const Row *neighbours)
{
  g_autofree Dwarf_Frame *frame = read_frame (table, address);
  g_autoptr (GBytes) compiled = NULL;
  Row row = { address, address + 1 };

  if (frame == NULL)
    return row;
  dwarf_frame_info (frame, NULL, &row.end, NULL);
  for (; neighbours != NULL && row.rule == NULL; neighbours = neighbours->next)
    if (neighbours->end == row.end)
      row.rule = neighbours->rule;
  if (row.rule == NULL
      && (compiled = compile_rule (frame, get_architecture (pfo_binary_get_machine (table->binary)))) != NULL)
    row.rule = keep_rule (table, compiled);
  return row;
}

const PfoUnwindRule *
pfo_unwind_table_lookup (PfoUnwindTable *table, guint64 address)
{
  Row **block = &table->blocks[address / BLOCK_SIZE % table->n_blocks];
  Row *known = g_atomic_pointer_get (block), *fresh;

  for (const Row *row = known; row != NULL; row = row->next)
    if (address >= row->first && address < row->end)
      return row->rule;

  fresh = g_new (Row, 1);
  *fresh = read_row (table, address, known);
  do
    fresh->next = g_atomic_pointer_get (block);
  while (!g_atomic_pointer_compare_and_exchange (block, fresh->next, fresh));
  return fresh->rule;
}

gboolean
pfo_unwind_rule_returns_by_register (const PfoUnwindRule *rule)
{
  for (guint i = 0; i < rule->n_recoveries; i++)
    if (rule->recoveries[i].target == rule->return_register)
      return FALSE;
  return !rule->return_is_undefined;
}

static gboolean
read_stack (const PfoUnwindState *state, guint64 address, guint64 *value)
{
  guint64 offset = address - state->stack_start;

  if (state->stack_size < sizeof *value || offset > state->stack_size - sizeof *value)
    return FALSE;
  memcpy (value, state->stack + offset, sizeof *value);
  return TRUE;
}

static gboolean
apply_binary (guint atom, guint64 *left, guint64 right)
{
  switch (atom)
    {
    case DW_OP_plus:
      *left += right;
      return TRUE;
    case DW_OP_minus:
      *left -= right;
      return TRUE;
    case DW_OP_mul:
      *left *= right;
      return TRUE;
    case DW_OP_and:
      *left &= right;
      return TRUE;
    case DW_OP_or:
      *left |= right;
      return TRUE;
    case DW_OP_shl:
      *left <<= right & 63;
      return TRUE;
    case DW_OP_shr:
      *left >>= right & 63;
      return TRUE;
    case DW_OP_ge:
      *left = (gint64) *left >= (gint64) right;
      return TRUE;
    case DW_OP_lt:
      *left = (gint64) *left < (gint64) right;
      return TRUE;
    default:
      return FALSE;
    }
}

/* The operations that compilers and libc use in CFI: for the PLT, realigned stacks and signal frames. */
static gboolean
evaluate (const PfoUnwindState *state, const Operation *ops, guint count, guint64 cfa, guint64 *result)
{
  guint64 stack[MAX_OPERATIONS];
  guint depth = 0;

  for (const Operation *op = ops; op < ops + count; op++)
    switch (op->atom)
      {
      case DW_OP_bregx:
      case DW_OP_regx:
        if (op->source >= PFO_MAX_REGISTERS || (state->known & BIT (op->source)) == 0)
          return FALSE;
        stack[depth++] = state->values[op->source] + op->number;
        break;
      case DW_OP_call_frame_cfa:
      case DW_OP_constu:
        stack[depth++] = op->atom == DW_OP_constu ? op->number : cfa;
        break;
      case DW_OP_plus_uconst:
        if (depth == 0)
          return FALSE;
        stack[depth - 1] += op->number;
        break;
      case DW_OP_deref:
        if (depth == 0 || !read_stack (state, stack[depth - 1], &stack[depth - 1]))
          return FALSE;
        break;
      case DW_OP_stack_value:
        break;
      default:
        if (depth < 2 || !apply_binary (op->atom, &stack[depth - 2], stack[depth - 1]))
          return FALSE;
        depth--;
      }
  if (depth == 0)
    return FALSE;
  *result = stack[depth - 1];
  return TRUE;
}

static inline gboolean
find_cfa (const PfoUnwindState *state, const PfoUnwindRule *rule, guint64 *cfa)
{
  const Operation *first = OPERATIONS (rule);

  if (rule->n_cfa_operations > 1 || first->atom != DW_OP_bregx || first->source >= PFO_MAX_REGISTERS)
    return evaluate (state, first, rule->n_cfa_operations, 0, cfa);
  *cfa = state->values[first->source] + first->number;
  return (state->known & BIT (first->source)) != 0;
}

static inline gboolean
recover (const PfoUnwindState *state, const PfoUnwindRule *rule, const Recovery *recovery, guint64 cfa, guint64 *value)
{
  const Operation *ops;
  guint last;

  if (recovery->n_operations == 0)
    {
      guint64 address = cfa + (guint64) recovery->offset;
      guint stack_pointer = get_architecture (state->machine)->stack_pointer;

      /* In an epilogue the rule still names a slot that has been popped: the register itself holds the value. */
      if (address < state->values[stack_pointer] && (state->known & BIT (recovery->target)) != 0)
        {
          *value = state->values[recovery->target];
          return TRUE;
        }
      return read_stack (state, address, value);
    }
  ops = OPERATIONS (rule) + recovery->first_operation;
  last = ops[recovery->n_operations - 1].atom;
  return evaluate (state, ops, recovery->n_operations, cfa, value)
         && (last == DW_OP_stack_value || last == DW_OP_regx || read_stack (state, *value, value));
}

static PfoStep
follow_frame_pointer (PfoUnwindState *state, const Architecture *architecture)
{
  guint64 frame = state->values[architecture->frame_pointer];

  if ((state->known & BIT (architecture->frame_pointer)) == 0 || frame < state->values[architecture->stack_pointer]
      || !read_stack (state, frame, &state->values[architecture->frame_pointer])
      || !read_stack (state, frame + 8, &state->pc))
    return PFO_STEP_LOST;
  state->pc &= PFO_USER_ADDRESS_MASK;
  state->pc_is_return = TRUE;
  state->values[architecture->stack_pointer] = frame + 16;
  state->known = BIT (architecture->frame_pointer) | BIT (architecture->stack_pointer);
  return PFO_STEP_CALLER;
}

/* Where the CFA lies in the copy of the stack, if the rule is plain and all that it restores is there; or else NULL. */
static inline const guint8 *
find_plain_frame (const PfoUnwindState *state, const PfoUnwindRule *rule, guint stack_pointer, guint64 *cfa)
{
  const Operation *base;
  guint64 offset;

  if (rule == NULL || rule->restored == 0)
    return NULL;
  base = OPERATIONS (rule);
  *cfa = state->values[base->source] + base->number;
  offset = *cfa - state->stack_start;
  if ((state->known & BIT (base->source)) == 0 || offset < rule->reach || offset > state->stack_size
      || *cfa - rule->reach < state->values[stack_pointer])
    return NULL;
  return state->stack + offset;
}

void
pfo_unwind_prefetch (const PfoUnwindState *state, const PfoUnwindRule *rule)
{
  guint64 cfa;
  const guint8 *frame = find_plain_frame (state, rule, get_architecture (state->machine)->stack_pointer, &cfa);

  if (frame != NULL)
    {
      __builtin_prefetch (frame - 1);
      __builtin_prefetch (frame - rule->reach);
    }
}

G_GNUC_NO_INLINE static PfoStep
step_by_any_rule (PfoUnwindState *state, const PfoUnwindRule *rule)
{
  const Architecture *architecture = get_architecture (state->machine);
  guint64 recovered[PFO_MAX_REGISTERS];
  guint64 old_stack = state->values[architecture->stack_pointer];
  guint32 known = state->known & architecture->preserved;
  guint64 cfa, pc;

  if (rule == NULL)
    return follow_frame_pointer (state, architecture);
  if (rule->return_is_undefined)
    return PFO_STEP_OUTERMOST;

  /* The rule of the PLT tells from %rip how much a stub has pushed. */
  if (architecture == &x86_64)
    {
      state->values[X86_64_RIP] = state->pc;
      state->known |= BIT (X86_64_RIP);
    }
  if (!find_cfa (state, rule, &cfa))
    return PFO_STEP_LOST;

  /* An AArch64 leaf still has its return address in the link register. */
  if (architecture == &aarch64 && !state->pc_is_return)
    known |= state->known & BIT (rule->return_register);
  for (guint i = 0; i < rule->n_recoveries; i++)
    {
      const Recovery *recovery = &rule->recoveries[i];

      recovered[i] = 0;
      known &= ~BIT (recovery->target);
      if (recover (state, rule, recovery, cfa, &recovered[i]))
        known |= BIT (recovery->target);
    }
  if ((known & BIT (rule->return_register)) == 0)
    return cfa > state->stack_start + state->stack_size ? PFO_STEP_CUT : PFO_STEP_LOST;

  state->values[architecture->stack_pointer] = cfa;
  for (guint i = 0; i < rule->n_recoveries; i++)
    state->values[rule->recoveries[i].target] = recovered[i];
  state->known = known | BIT (architecture->stack_pointer);

  pc = state->values[rule->return_register] & PFO_USER_ADDRESS_MASK;
  if (pc == 0)
    return PFO_STEP_OUTERMOST;
  if (!rule->is_signal_frame && (cfa < old_stack || (cfa == old_stack && state->pc_is_return)))
    return PFO_STEP_LOST;
  state->pc = pc;
  state->pc_is_return = !rule->is_signal_frame;
  return PFO_STEP_CALLER;
}

PfoStep
pfo_unwind_step (PfoUnwindState *state, const PfoUnwindRule *rule)
{
  const Architecture *architecture = get_architecture (state->machine);
  guint64 cfa;
  const guint8 *frame = find_plain_frame (state, rule, architecture->stack_pointer, &cfa);

  if (frame == NULL)
    return step_by_any_rule (state, rule);
  for (guint i = 0, count = rule->n_recoveries; i < count; i++)
    memcpy (&state->values[rule->recoveries[i].target], frame + rule->recoveries[i].offset, sizeof (guint64));
  state->values[architecture->stack_pointer] = cfa;
  state->known = (state->known & architecture->preserved) | rule->restored | BIT (architecture->stack_pointer);
  state->pc = state->values[rule->return_register] & PFO_USER_ADDRESS_MASK;
  state->pc_is_return = TRUE;
  return state->pc != 0 ? PFO_STEP_CALLER : PFO_STEP_OUTERMOST;
}
