#include "binary/pfo-elf-symbols.h"

#include <string.h>

Elf_Scn *
pfo_elf_find_section (Elf *elf, const char *name, GElf_Shdr *header)
{
  size_t names;

  if (elf_getshdrstrndx (elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = elf_nextscn (elf, NULL); section != NULL; section = elf_nextscn (elf, section))
    if (gelf_getshdr (section, header) != NULL && g_strcmp0 (elf_strptr (elf, names, header->sh_name), name) == 0)
      return section;
  return NULL;
}

gboolean
pfo_elf_has_section (Elf *elf, const char *name)
{
  GElf_Shdr header;

  return pfo_elf_find_section (elf, name, &header) != NULL && header.sh_type != SHT_NOBITS;
}

/* Hand-written assembly leaves its functions without a type. "$x" and its kin only mark ARM's code and data. */
static gboolean
names_code (const GElf_Sym *symbol, const char *name)
{
  guint type = GELF_ST_TYPE (symbol->st_info);

  if (name == NULL || symbol->st_name == 0)
    return FALSE;
  if (type == STT_NOTYPE)
    return name[0] != '\0' && name[0] != '$' && !g_str_has_prefix (name, ".L")
           && GELF_ST_VISIBILITY (symbol->st_other) != STV_HIDDEN;
  return type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT;
}

static void
add_section_symbols (Elf *elf, Elf_Data *data, size_t names, PfoSymbolTable *table)
{
  GElf_Ehdr file;
  /* The low bit of an ARM function's address says that it is Thumb code. */
  guint64 address_mask = gelf_getehdr (elf, &file) != NULL && file.e_machine == EM_ARM ? ~(guint64) 1 : G_MAXUINT64;
  GElf_Sym entry;

  for (int i = 0; gelf_getsym (data, i, &entry) != NULL; i++)
    {
      PfoAddressSymbol symbol = { .start = entry.st_value & address_mask, .sized = entry.st_size > 0 };
      guint binding = GELF_ST_BIND (entry.st_info);
      GElf_Shdr home;

      if (entry.st_shndx == SHN_UNDEF || entry.st_shndx >= SHN_LORESERVE
          || gelf_getshdr (elf_getscn (elf, entry.st_shndx), &home) == NULL || (home.sh_flags & SHF_EXECINSTR) == 0)
        continue;
      symbol.name = elf_strptr (elf, names, entry.st_name);
      symbol.end = symbol.sized ? symbol.start + entry.st_size : home.sh_addr + home.sh_size;
      symbol.binding = binding == STB_WEAK     ? PFO_BINDING_WEAK
                       : binding == STB_GLOBAL ? PFO_BINDING_GLOBAL
                                               : PFO_BINDING_LOCAL;
      if (symbol.end > symbol.start && names_code (&entry, symbol.name))
        pfo_symbol_table_add (table, &symbol);
    }
}

gboolean
pfo_elf_add_symbols (Elf *elf, guint section_type, PfoSymbolTable *table)
{
  for (Elf_Scn *section = elf_nextscn (elf, NULL); section != NULL; section = elf_nextscn (elf, section))
    {
      GElf_Shdr header;
      Elf_Data *data;

      if (gelf_getshdr (section, &header) == NULL || header.sh_type != section_type)
        continue;
      data = elf_getdata (section, NULL);
      if (data == NULL)
        continue;
      add_section_symbols (elf, data, header.sh_link, table);
      return TRUE;
    }
  return FALSE;
}

/* Maps the address of each slot of the global offset table to the name of the function it will hold. */
static GHashTable *
read_slot_names (Elf *elf, guint machine)
{
  GHashTable *slots = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  guint jump_slot = machine == EM_X86_64 ? R_X86_64_JUMP_SLOT : R_AARCH64_JUMP_SLOT;
  guint global = machine == EM_X86_64 ? R_X86_64_GLOB_DAT : R_AARCH64_GLOB_DAT;

  for (Elf_Scn *section = elf_nextscn (elf, NULL); section != NULL; section = elf_nextscn (elf, section))
    {
      GElf_Shdr header, symbols_header;
      Elf_Data *relocations, *symbols;
      GElf_Rela relocation;

      if (gelf_getshdr (section, &header) == NULL || header.sh_type != SHT_RELA || (header.sh_flags & SHF_ALLOC) == 0
          || gelf_getshdr (elf_getscn (elf, header.sh_link), &symbols_header) == NULL)
        continue;
      relocations = elf_getdata (section, NULL);
      symbols = elf_getdata (elf_getscn (elf, header.sh_link), NULL);
      for (int i = 0; gelf_getrela (relocations, i, &relocation) != NULL; i++)
        {
          guint type = GELF_R_TYPE (relocation.r_info);
          GElf_Sym symbol;

          if ((type == jump_slot || type == global)
              && gelf_getsym (symbols, (int) GELF_R_SYM (relocation.r_info), &symbol) != NULL)
            g_hash_table_insert (slots, g_memdup2 (&relocation.r_offset, sizeof relocation.r_offset),
                                 elf_strptr (elf, symbols_header.sh_link, symbol.st_name));
        }
    }
  return slots;
}

static guint32
read_word (const guint8 *bytes)
{
  guint32 word;

  memcpy (&word, bytes, sizeof word);
  return GUINT32_FROM_LE (word);
}

/* The slot that the stub jumps through: [endbr64] [bnd] jmp *slot(%rip). 0 for another shape. */
static guint64
find_x86_slot (const guint8 *stub, gsize size, guint64 address)
{
  gsize at = size >= 4 && read_word (stub) == 0xfa1e0ff3 ? 4 : 0;

  if (at < size && stub[at] == 0xf2)
    at++;
  if (at + 6 > size || stub[at] != 0xff || stub[at + 1] != 0x25)
    return 0;
  return address + at + 6 + (guint64) (gint64) (gint32) read_word (stub + at + 2);
}

/* adrp x16, page; ldr x17, [x16, offset] */
static guint64
find_aarch64_slot (const guint8 *stub, gsize size, guint64 address)
{
  guint32 page, load;
  gint64 pages;

  if (size < 8)
    return 0;
  page = read_word (stub);
  load = read_word (stub + 4);
  if ((page & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
    return 0;
  pages = (page >> 5 & 0x7ffff) << 2 | (page >> 29 & 3);
  if (pages >= 1 << 20)
    pages -= 1 << 21;
  return (address & ~(guint64) 0xfff) + (guint64) (pages * 4096) + (load >> 10 & 0xfff) * 8;
}

/* The stubs are decoded, not counted: linkers differ in their order, their size and the header before them. */
void
pfo_elf_add_plt_symbols (Elf *elf, guint machine, PfoSymbolTable *table)
{
  static const char *const sections[] = { ".plt", ".plt.sec", ".plt.got" };
  g_autoptr (GHashTable) slots = NULL;

  if (machine != EM_X86_64 && machine != EM_AARCH64)
    return;

  slots = read_slot_names (elf, machine);
  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      GElf_Shdr header;
      Elf_Scn *section = pfo_elf_find_section (elf, sections[i], &header);
      Elf_Data *data = section != NULL ? elf_getdata (section, NULL) : NULL;
      gsize stub_size, step;

      if (data == NULL || data->d_buf == NULL)
        continue;
      stub_size = machine == EM_X86_64 && header.sh_entsize == 8 ? 8 : 16;
      step = machine == EM_X86_64 ? stub_size : 4;
      for (gsize at = 0; at + stub_size <= data->d_size; at += step)
        {
          const guint8 *stub = (const guint8 *) data->d_buf + at;
          PfoAddressSymbol symbol = { header.sh_addr + at, header.sh_addr + at + stub_size, .sized = TRUE };
          guint64 slot = (machine == EM_X86_64 ? find_x86_slot : find_aarch64_slot) (stub, stub_size, symbol.start);
          const char *target = g_hash_table_lookup (slots, &slot);
          g_autofree char *name = NULL;

          if (target == NULL)
            continue;
          name = g_strconcat (target, "@plt", NULL);
          symbol.name = pfo_symbol_table_keep (table, name, -1);
          pfo_symbol_table_add (table, &symbol);
        }
    }
}
