#include "binary/pfo-plain-frames.h"

#include "binary/pfo-dwarf-cursor.h"
#include "binary/pfo-elf-symbols.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

#define RELATIVE_ADDRESSES (DW_EH_PE_pcrel | DW_EH_PE_sdata4)
#define TABLE_HEAD_SIZE 12
#define OPERAND_BITS 0x3f

/* The list of functions is seldom in the cache, so a search asks for several of them at once. */
#define SEARCH_WAYS 8

/* Compilers remember a frame around an epilogue, and do not nest that. */
typedef struct
{
  const Dwarf_CIE *common;
  guint64 wanted;
  guint64 first, next; /* the addresses of the last two rows */
  PfoPlainFrame *frame;
  PfoPlainFrame initial, remembered;
  gboolean has_remembered;
} Program;

typedef struct
{
  gint32 start, entry; /* from the table's head */
} Function;

static Elf_Data *
get_section (Elf *elf, const char *name, guint64 *address)
{
  GElf_Shdr header;
  Elf_Scn *section = pfo_elf_find_section (elf, name, &header);
  Elf_Data *data = section != NULL ? elf_rawdata (section, NULL) : NULL;

  *address = data != NULL ? header.sh_addr : 0;
  return data != NULL && data->d_buf != NULL ? data : NULL;
}

void
pfo_plain_frames_init (PfoPlainFrames *frames, Elf *elf)
{
  static const guint8 usual_head[] = { 1, RELATIVE_ADDRESSES, DW_EH_PE_udata4, DW_EH_PE_datarel | DW_EH_PE_sdata4 };
  const Elf_Data *table = get_section (elf, ".eh_frame_hdr", &frames->table_address);
  guint32 count;

  frames->identity = (const unsigned char *) elf_getident (elf, NULL);
  frames->entries = get_section (elf, ".eh_frame", &frames->entries_address);
  frames->n_functions = 0;
  if (table == NULL || frames->entries == NULL || frames->identity[EI_DATA] != ELFDATA2LSB
      || table->d_size < TABLE_HEAD_SIZE || memcmp (table->d_buf, usual_head, sizeof usual_head) != 0)
    return;
  frames->table = (const guint8 *) table->d_buf + TABLE_HEAD_SIZE;
  memcpy (&count, frames->table - sizeof count, sizeof count);
  frames->n_functions = MIN (GUINT32_FROM_LE (count), (table->d_size - TABLE_HEAD_SIZE) / sizeof (Function));
}

static Function
get_function (const PfoPlainFrames *frames, guint32 index)
{
  Function stored;

  memcpy (&stored, frames->table + index * sizeof stored, sizeof stored);
  return (Function){ GINT32_FROM_LE (stored.start), GINT32_FROM_LE (stored.entry) };
}

/* The last that starts at or before `address`, or else the first. */
static Function
find_function (const PfoPlainFrames *frames, guint64 address)
{
  gint64 wanted = (gint64) (address - frames->table_address);
  guint32 last = 0;

  for (guint32 count = frames->n_functions; count > 1;)
    {
      guint32 step = (count - 1) / SEARCH_WAYS + 1, passed = 0;

      for (guint32 at = step; at < count; at += step)
        passed += get_function (frames, last + at).start <= wanted;
      last += passed * step;
      count = MIN (step, count - passed * step);
    }
  return get_function (frames, last);
}

static gboolean
read_entry (const PfoPlainFrames *frames, Dwarf_Off offset, Dwarf_CFI_Entry *entry)
{
  Dwarf_Off next;

  return offset < frames->entries->d_size
         && dwarf_next_cfi (frames->identity, frames->entries, true, offset, &next, entry) == 0;
}

static void
advance (Program *program, guint64 steps)
{
  program->first = program->next;
  program->next += steps * program->common->code_alignment_factor;
}

static void
save (Program *program, guint64 target, guint64 steps)
{
  if (target >= PFO_MAX_REGISTERS)
    return;
  program->frame->saved |= (guint32) 1 << target;
  program->frame->offsets[target] = (gint32) (steps * (guint64) program->common->data_alignment_factor);
}

static void
restore (Program *program, guint64 target)
{
  if (target >= PFO_MAX_REGISTERS)
    return;
  program->frame->saved ^= (program->frame->saved ^ program->initial.saved) & (guint32) 1 << target;
  program->frame->offsets[target] = program->initial.offsets[target];
}

static gboolean
execute (Program *program, PfoDwarfCursor *code)
{
  guint opcode = (guint) pfo_dwarf_take_number (code, 1);
  guint64 operand = opcode & OPERAND_BITS;

  switch (opcode > OPERAND_BITS ? opcode - operand : opcode)
    {
    case DW_CFA_nop:
    case DW_CFA_GNU_window_save: /* on AArch64, it signs the return address, which each step strips */
      return TRUE;
    case DW_CFA_advance_loc:
      advance (program, operand);
      return TRUE;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
      advance (program, pfo_dwarf_take_number (code, 1U << (opcode - DW_CFA_advance_loc1)));
      return TRUE;
    case DW_CFA_offset:
      save (program, operand, pfo_dwarf_take_leb (code));
      return TRUE;
    case DW_CFA_offset_extended:
      operand = pfo_dwarf_take_leb (code);
      save (program, operand, pfo_dwarf_take_leb (code));
      return TRUE;
    case DW_CFA_restore:
    case DW_CFA_restore_extended:
      restore (program, opcode == DW_CFA_restore_extended ? pfo_dwarf_take_leb (code) : operand);
      return TRUE;
    case DW_CFA_def_cfa:
    case DW_CFA_def_cfa_register:
    case DW_CFA_def_cfa_offset:
      if (opcode != DW_CFA_def_cfa_offset)
        program->frame->cfa_register = pfo_dwarf_take_leb (code);
      if (opcode != DW_CFA_def_cfa_register)
        program->frame->cfa_offset = pfo_dwarf_take_leb (code);
      return TRUE;
    case DW_CFA_remember_state:
      program->remembered = *program->frame;
      return (program->has_remembered = !program->has_remembered);
    case DW_CFA_restore_state:
      *program->frame = program->remembered;
      return !(program->has_remembered = !program->has_remembered);
    case DW_CFA_GNU_args_size:
      pfo_dwarf_take_leb (code);
      return TRUE;
    default:
      return FALSE;
    }
}

static gboolean
run (Program *program, PfoDwarfCursor code)
{
  while (code.at != NULL && code.at < code.end && program->next <= program->wanted)
    if (!execute (program, &code))
      return FALSE;
  return code.at != NULL;
}

/* With or without a handler of exceptions. Other letters mark signal frames and the like. */
static gboolean
is_usual (const Dwarf_CIE *common)
{
  return (g_str_equal (common->augmentation, "zR") || g_str_equal (common->augmentation, "zPLR"))
         && common->augmentation_data_size > 0
         && common->augmentation_data[common->augmentation_data_size - 1] == RELATIVE_ADDRESSES;
}

gboolean
pfo_plain_frames_find (const PfoPlainFrames *frames, guint64 address, PfoPlainFrame *frame, guint64 *first,
                       guint64 *end)
{
  Dwarf_CFI_Entry own, common;

  if (frames->n_functions == 0)
    return FALSE;

  Function function = find_function (frames, address);

  if (!read_entry (frames, frames->table_address + (guint64) function.entry - frames->entries_address, &own)
      || dwarf_cfi_cie_p (&own) || !read_entry (frames, own.fde.CIE_pointer, &common) || !dwarf_cfi_cie_p (&common)
      || !is_usual (&common.cie))
    return FALSE;

  guint64 start = frames->table_address + (guint64) function.start, length;
  Program program = { &common.cie, address, start, start, frame };
  PfoDwarfCursor code = { own.fde.start, own.fde.end };

  /* The function's start, its length, and the address of its handlers. */
  pfo_dwarf_take (&code, sizeof (gint32));
  length = pfo_dwarf_take_number (&code, sizeof (gint32));
  pfo_dwarf_take (&code, pfo_dwarf_take_leb (&code));

  *frame = (PfoPlainFrame){ common.cie.return_address_register, .cfa_register = PFO_MAX_REGISTERS };
  if (address - start >= length
      || !run (&program, (PfoDwarfCursor){ common.cie.initial_instructions, common.cie.initial_instructions_end }))
    return FALSE;
  program.initial = *frame;
  if (!run (&program, code) || frame->cfa_register >= PFO_MAX_REGISTERS)
    return FALSE;
  *first = program.next > address ? program.first : program.next;
  *end = program.next > address ? MIN (program.next, start + length) : start + length;
  return TRUE;
}
