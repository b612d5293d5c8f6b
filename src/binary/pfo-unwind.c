/* libdw runs the CFI program up to an address. That is the slow part, so its result is kept as a small rule. */
#include "binary/pfo-unwind.h"

#include "binary/pfo-elf-symbols.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

#define MAX_OPERATIONS 32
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
  Recovery recoveries[]; /* followed by the operations, those of the CFA first */
};

#define OPERATIONS(rule) ((const Operation *) ((rule)->recoveries + (rule)->n_recoveries))

/* libdw fills its caches without a lock, so one thread at a time has a reader. */
typedef struct
{
  Dwarf_CFI *eh_frame;
  Dwarf *dwarf; /* for .debug_frame, opened when .eh_frame first fails */
  gboolean dwarf_tried;
  GHashTable *rows; /* the rules that it has compiled, by where the row of the CFI ends */
} Reader;

struct PfoUnwindTable
{
  PfoBinary *binary;

  GMutex lock; /* not held while libdw works, or threads would mostly wait for each other */
  GPtrArray *spare_readers;
  GHashTable *rules;    /* by address */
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
  reader->rows = g_hash_table_new (NULL, NULL);
  return reader;
}

static void
reader_free (gpointer data)
{
  Reader *reader = data;

  g_hash_table_unref (reader->rows);
  dwarf_cfi_end (reader->eh_frame);
  dwarf_end (reader->dwarf);
  g_free (reader);
}

PfoUnwindTable *
pfo_unwind_table_new (PfoBinary *binary)
{
  PfoUnwindTable *table = g_new0 (PfoUnwindTable, 1);

  table->binary = binary;
  g_mutex_init (&table->lock);
  table->spare_readers = g_ptr_array_new_with_free_func (reader_free);
  table->rules = g_hash_table_new (NULL, NULL);
  table->distinct = g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  return table;
}

void
pfo_unwind_table_free (PfoUnwindTable *table)
{
  if (table == NULL)
    return;
  g_ptr_array_unref (table->spare_readers);
  g_hash_table_unref (table->rules);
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

static gconstpointer
read_rule (PfoUnwindTable *table, Reader *reader, guint64 address)
{
  g_autofree Dwarf_Frame *frame = find_frame (reader, table->binary, address);
  g_autoptr (GBytes) compiled = NULL;
  Dwarf_Addr end = 0;
  gconstpointer rule;

  if (frame == NULL)
    return NULL;
  dwarf_frame_info (frame, NULL, &end, NULL);
  rule = g_hash_table_lookup (reader->rows, GSIZE_TO_POINTER (end));
  if (rule != NULL
      || (compiled = compile_rule (frame, get_architecture (pfo_binary_get_machine (table->binary)))) == NULL)
    return rule;
  rule = keep_rule (table, compiled);
  g_hash_table_insert (reader->rows, GSIZE_TO_POINTER (end), (gpointer) rule);
  return rule;
}

const PfoUnwindRule *
pfo_unwind_table_lookup (PfoUnwindTable *table, guint64 address)
{
  gpointer rule = NULL;
  Reader *reader = NULL;
  gboolean is_known;

  g_mutex_lock (&table->lock);
  is_known = g_hash_table_lookup_extended (table->rules, GSIZE_TO_POINTER (address), NULL, &rule);
  if (!is_known && table->spare_readers->len > 0)
    reader = g_ptr_array_steal_index (table->spare_readers, table->spare_readers->len - 1);
  g_mutex_unlock (&table->lock);
  if (is_known)
    return rule;

  if (reader == NULL)
    reader = reader_new (table->binary);
  rule = (gpointer) read_rule (table, reader, address);

  g_mutex_lock (&table->lock);
  g_ptr_array_add (table->spare_readers, reader);
  g_hash_table_insert (table->rules, GSIZE_TO_POINTER (address), rule);
  g_mutex_unlock (&table->lock);
  return rule;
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

PfoStep
pfo_unwind_step (PfoUnwindState *state, const PfoUnwindRule *rule)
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
