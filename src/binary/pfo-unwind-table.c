/* Turns what the CFI says of an address into a small rule, which is quick to follow. */
#include "binary/pfo-unwind-rule.h"

#include "binary/pfo-elf-symbols.h"
#include "binary/pfo-plain-frames.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

#define BLOCK_SIZE 1024
#define N_READERS 8
#define MAX_BLOCKS (1 << 17)

/* libdw fills its caches without a lock, so threads keep to different readers. */
typedef struct
{
  GMutex lock;
  GHashTable *distinct; /* of GBytes, or NULL until the first use: a few hundred rules serve a whole binary */
  Dwarf_CFI *eh_frame;
  Dwarf *dwarf; /* for .debug_frame, opened when .eh_frame first fails */
  gboolean dwarf_tried;
} Reader;

/* Addresses with one rule. */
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
  PfoPlainFrames plain;

  /* The rows found so far, listed by block of addresses. A list grows only at its head, so reading needs no lock. */
  Row **blocks;
  gsize n_blocks;

  Reader readers[N_READERS];
};

static guint
hash_rule (gconstpointer bytes)
{
  gsize size;
  const guint64 *words = g_bytes_get_data ((GBytes *) bytes, &size);
  guint64 hash = 0;

  for (gsize i = 0; i < size / sizeof *words; i++)
    hash = hash * 1000003 + words[i];
  return (guint) (hash ^ hash >> 32);
}

static Reader *
lock_reader (PfoUnwindTable *table)
{
  static guint n_threads;
  static _Thread_local guint number; /* from 1 */
  Reader *reader;

  if (number == 0)
    number = g_atomic_int_add (&n_threads, 1) + 1;
  reader = &table->readers[number % N_READERS];
  g_mutex_lock (&reader->lock);
  if (reader->distinct == NULL)
    {
      reader->distinct = g_hash_table_new_full (hash_rule, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
      pfo_binary_lock (table->binary);
      reader->eh_frame = dwarf_getcfi_elf (pfo_binary_get_elf (table->binary));
      pfo_binary_unlock (table->binary);
    }
  return reader;
}

static void
reader_clear (Reader *reader)
{
  g_clear_pointer (&reader->distinct, g_hash_table_unref);
  dwarf_cfi_end (reader->eh_frame);
  dwarf_end (reader->dwarf);
  g_mutex_clear (&reader->lock);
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
  pfo_plain_frames_init (&table->plain, pfo_binary_get_elf (binary));
  for (guint i = 0; i < N_READERS; i++)
    g_mutex_init (&table->readers[i].lock);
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
  for (guint i = 0; i < N_READERS; i++)
    reader_clear (&table->readers[i]);
  g_free (table->blocks);
  g_free (table);
}

static void
copy_operations (PfoUnwindOperation *copies, const Dwarf_Op *operations, gsize count)
{
  for (gsize i = 0; i < count; i++)
    {
      const Dwarf_Op *op = &operations[i];

      if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
        copies[i] = (PfoUnwindOperation){ DW_OP_bregx, op->atom - DW_OP_breg0, op->number };
      else if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx)
        copies[i] = (PfoUnwindOperation){ op->atom, MIN (op->number, PFO_MAX_REGISTERS),
                                          op->atom == DW_OP_bregx ? op->number2 : 0 };
      else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
        copies[i] = (PfoUnwindOperation){ DW_OP_constu, 0, op->atom - DW_OP_lit0 };
      else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
        copies[i] = (PfoUnwindOperation){ DW_OP_constu, 0, op->number };
      else
        copies[i] = (PfoUnwindOperation){ op->atom, 0, op->number };
    }
}

static void
note_if_plain (PfoUnwindRule *rule)
{
  const PfoUnwindOperation *cfa = PFO_RULE_OPERATIONS (rule);
  PfoPlainRule plain = { .base = cfa->source, .size = cfa->number };

  if (rule->is_signal_frame || rule->n_cfa_operations > 1 || cfa->atom != DW_OP_bregx
      || cfa->source >= PFO_MAX_REGISTERS)
    return;
  for (const PfoUnwindRecovery *recovery = rule->recoveries; recovery < rule->recoveries + rule->n_recoveries;
       recovery++)
    {
      if (recovery->n_operations > 0 || recovery->offset > -8 || recovery->offset < -G_MAXINT16)
        return;
      plain.restored |= PFO_BIT (recovery->target);
      plain.reach = MAX (plain.reach, -recovery->offset);
    }
  if ((plain.restored & PFO_BIT (rule->return_register)) == 0)
    return;
  for (guint i = 0; i < PFO_USUAL_RECOVERIES; i++)
    {
      const PfoUnwindRecovery *recovery = &rule->recoveries[MIN (i, rule->n_recoveries - 1U)];

      plain.targets[i] = recovery->target;
      plain.offsets[i] = (gint16) recovery->offset;
    }
  rule->plain = plain;
}

static GBytes *
assemble_rule (const PfoUnwindRule *head, const PfoUnwindRecovery *recoveries, const PfoUnwindOperation *operations,
               gsize n_operations)
{
  gsize size = sizeof *head + head->n_recoveries * sizeof *recoveries + n_operations * sizeof *operations;
  PfoUnwindRule *rule = g_malloc (size);

  *rule = *head;
  memcpy (rule->recoveries, recoveries, head->n_recoveries * sizeof *recoveries);
  memcpy (rule->recoveries + head->n_recoveries, operations, n_operations * sizeof *operations);
  note_if_plain (rule);
  return g_bytes_new_take (rule, size);
}

static GBytes *
compile_plain_rule (const PfoPlainFrame *frame, const PfoUnwindMachine *architecture)
{
  PfoUnwindOperation cfa = { DW_OP_bregx, frame->cfa_register, frame->cfa_offset };
  PfoUnwindRule head = { .n_cfa_operations = 1, .return_register = frame->return_register };
  PfoUnwindRecovery recoveries[PFO_MAX_REGISTERS];

  if (frame->return_register >= architecture->n_registers)
    return NULL;
  for (guint target = 0; target < architecture->n_registers; target++)
    if ((frame->saved & PFO_BIT (target)) != 0 && target != architecture->stack_pointer)
      recoveries[head.n_recoveries++] = (PfoUnwindRecovery){ target, .offset = frame->offsets[target] };
  return assemble_rule (&head, recoveries, &cfa, 1);
}

static GBytes *
compile_rule (Dwarf_Frame *frame, const PfoUnwindMachine *architecture)
{
  PfoUnwindOperation operations[(PFO_MAX_REGISTERS + 1) * PFO_MAX_OPERATIONS];
  PfoUnwindRecovery recoveries[PFO_MAX_REGISTERS];
  PfoUnwindRule head = { 0 };
  bool is_signal_frame = false;
  int return_register = dwarf_frame_info (frame, NULL, NULL, &is_signal_frame);
  Dwarf_Op *ops;
  size_t count, used;

  if (return_register < 0 || return_register >= (int) architecture->n_registers
      || dwarf_frame_cfa (frame, &ops, &used) != 0 || used == 0 || used > PFO_MAX_OPERATIONS)
    return NULL;
  copy_operations (operations, ops, used);
  head.n_cfa_operations = used;
  head.return_register = return_register;
  head.is_signal_frame = is_signal_frame;

  for (guint target = 0; target < architecture->n_registers; target++)
    {
      PfoUnwindRecovery recovery = { .target = target };
      Dwarf_Op room[3];

      if (dwarf_frame_register (frame, (int) target, room, &ops, &count) != 0 || count > PFO_MAX_OPERATIONS)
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
  return assemble_rule (&head, recoveries, operations, used);
}

static gconstpointer
keep_rule (Reader *reader, GBytes *compiled)
{
  GBytes *held = g_hash_table_lookup (reader->distinct, compiled);

  if (held == NULL)
    {
      held = g_bytes_ref (compiled);
      g_hash_table_add (reader->distinct, held);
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

/* libdw can misstate where a row starts, so its rows start at the address that was asked for. */
static Row
read_row (Reader *reader, const PfoUnwindTable *table, guint64 address)
{
  const PfoUnwindMachine *architecture = pfo_unwind_get_machine (pfo_binary_get_machine (table->binary));
  g_autofree Dwarf_Frame *frame = NULL;
  g_autoptr (GBytes) compiled = NULL;
  Row row = { address, address + 1 };
  PfoPlainFrame plain;

  if (pfo_plain_frames_find (&table->plain, address, &plain, &row.first, &row.end))
    compiled = compile_plain_rule (&plain, architecture);
  else if ((frame = find_frame (reader, table->binary, address)) != NULL)
    {
      dwarf_frame_info (frame, NULL, &row.end, NULL);
      compiled = compile_rule (frame, architecture);
    }
  row.rule = compiled != NULL ? keep_rule (reader, compiled) : NULL;
  return row;
}

const PfoUnwindRule *
pfo_unwind_table_lookup (PfoUnwindTable *table, guint64 address)
{
  Row **block = &table->blocks[address / BLOCK_SIZE % table->n_blocks];
  Row *fresh;
  Reader *reader;

  for (const Row *row = g_atomic_pointer_get (block); row != NULL; row = row->next)
    if (address >= row->first && address < row->end)
      return row->rule;

  fresh = g_new (Row, 1);
  reader = lock_reader (table);
  *fresh = read_row (reader, table, address);
  g_mutex_unlock (&reader->lock);
  do
    fresh->next = g_atomic_pointer_get (block);
  while (!g_atomic_pointer_compare_and_exchange (block, fresh->next, fresh));
  return fresh->rule;
}
