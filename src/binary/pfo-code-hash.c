#include "binary/pfo-code-hash.h"

#include "symbols/pfo-symbol-key.h"

#include <gelf.h>
#include <string.h>

#define N_AARCH64_REGISTERS 32

typedef struct
{
  guint64 address;
  PfoCodeHash hash;
} Known;

typedef struct
{
  const PfoBinary *binary;
  const PfoSymbolTable *symbols;
  const PfoAddressSymbol *function;
  const PfoDisassembly *code;
  guint *ranks;    /* by instruction: how many before it are no padding */
  GArray *loaded;  /* GElf_Phdr */
  gboolean is_pie; /* then no immediate is an address */
  GString *text;   /* the instructions without their addresses */

  guint64 pages[N_AARCH64_REGISTERS]; /* what `adrp` last put into each register */
} Hasher;

static void
read_layout (Hasher *self)
{
  Elf *elf = pfo_binary_get_elf (self->binary);
  GElf_Ehdr header;
  GElf_Phdr segment;

  self->is_pie = gelf_getehdr (elf, &header) == NULL || header.e_type != ET_EXEC;
  for (int i = 0; gelf_getphdr (elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD)
      g_array_append_val (self->loaded, segment);
}

static const GElf_Phdr *
find_segment (const Hasher *self, guint64 address)
{
  for (guint i = 0; i < self->loaded->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (self->loaded, GElf_Phdr, i);

      if (address - segment->p_vaddr <= segment->p_memsz)
        return segment;
    }
  return NULL;
}

/* Stands for the code or data at `address`, of which the instruction loads at least `size` bytes. */
static void
append_reference (Hasher *self, guint64 address, gsize size)
{
  const GElf_Phdr *segment = find_segment (self, address);
  const guint8 *constant = NULL;
  gboolean is_inside = address >= self->function->start && address < self->function->end;
  gint index = self->symbols != NULL && !is_inside ? pfo_symbol_table_lookup (self->symbols, address) : -1;

  g_string_append_c (self->text, '@');
  if (is_inside)
    g_string_append_printf (self->text, "%u", self->ranks[MAX (pfo_disassembly_find (self->code, address), 0)]);
  else if (size > 0 && segment != NULL && !(segment->p_flags & PF_W))
    constant = pfo_binary_get_code (self->binary, address, size);
  else if (index >= 0 && pfo_symbol_table_get (self->symbols, index)->start == address)
    {
      g_autofree char *name = g_utf8_make_valid (pfo_symbol_table_get (self->symbols, index)->name, -1);
      g_auto (PfoSymbolKey) key = { 0 };

      pfo_symbol_key_init (&key, name);
      g_string_append (self->text, key.base);
    }
  if (constant != NULL)
    g_string_append_len (self->text, (const char *) constant, (gssize) size);
}

/* Too few bytes only miss a difference. Too many would take in a neighbour, and invent one. */
static gsize
measure_x86_load (const PfoOperation *operation)
{
  g_autofree char *mnemonic = g_strndup (operation->text, strcspn (operation->text, " "));
  gboolean is_whole = strstr (mnemonic, "broadcast") == NULL && strstr (mnemonic, "cvt") == NULL
                      && strstr (mnemonic, "dup") == NULL && strstr (mnemonic, "pmov") == NULL
                      && strstr (mnemonic, "insert") == NULL && strstr (operation->text, "{1to") == NULL;

  if (g_str_has_prefix (mnemonic, "lea") || strstr (operation->text, "mm") == NULL)
    return 0;
  if (operation->work == PFO_WORK_VECTOR && is_whole)
    return operation->width / 8;
  if (strstr (mnemonic, "cvt") != NULL || strstr (mnemonic, "pmov") != NULL || strstr (mnemonic, "pinsr") != NULL)
    return 2;
  return g_str_has_suffix (mnemonic, "d") && strstr (mnemonic, "movd") == NULL && strstr (mnemonic, "castd") == NULL
             ? sizeof (double)
             : sizeof (float);
}

static void
append_x86 (Hasher *self, const PfoOperation *operation, guint64 next)
{
  const char *plain = operation->text, *at = plain;

  while (*at != '\0')
    {
      gboolean is_number = at > operation->text && !g_ascii_isalnum (at[-1]) && g_ascii_isdigit (at[at[0] == '-']);
      char *end = (char *) at + 1;
      guint64 number = is_number ? (guint64) g_ascii_strtoll (at, &end, 0) : 0;
      gboolean is_relative = is_number && *end == '(' && g_str_has_prefix (end, "(%rip)");

      if (is_relative || (is_number && !self->is_pie && find_segment (self, number) != NULL))
        {
          g_string_append_len (self->text, plain, at - plain);
          append_reference (self, is_relative ? next + number : number, is_relative ? measure_x86_load (operation) : 0);
          plain = end;
        }
      at = end;
    }
  g_string_append_len (self->text, plain, at - plain);
}

/* An address is made in two steps: `adrp x0, #page`, then `add x0, x0, #offset` or `ldr d0, [x0, #offset]`. */
static void
append_aarch64 (Hasher *self, const PfoOperation *operation)
{
  const char *text = operation->text, *immediate = strstr (text, ", #"), *base = strstr (text, "[x");
  const char *first = strchr (text, ' ');
  guint64 target = first != NULL && strchr ("xw", first[1]) ? g_ascii_strtoull (first + 2, NULL, 10) : G_MAXUINT64;
  guint64 number = immediate != NULL ? g_ascii_strtoull (immediate + 3, NULL, 0) : 0, page = 0, source;
  gboolean is_page = g_str_has_prefix (text, "adrp "), is_relative = g_str_has_prefix (text, "adr ");

  if (base == NULL && immediate != NULL && g_str_has_prefix (text, "add "))
    base = strstr (text, ", x") != NULL ? strstr (text, ", x") + 1 : NULL;
  if (base != NULL && (source = g_ascii_strtoull (base + 2, NULL, 10)) < N_AARCH64_REGISTERS)
    page = self->pages[source];

  if (page == 0 && !is_page && !is_relative)
    g_string_append (self->text, text);
  else
    g_string_append_len (self->text, text, immediate != NULL ? immediate - text : (gssize) strcspn (text, "]"));
  if (page != 0 || is_relative)
    append_reference (self, page + number,
                      g_str_has_prefix (text, "ldr s")   ? 4
                      : g_str_has_prefix (text, "ldr d") ? 8
                      : g_str_has_prefix (text, "ldr q") ? 16
                                                         : 0);
  if (target < N_AARCH64_REGISTERS && !g_str_has_prefix (text, "st"))
    self->pages[target] = is_page ? number : 0;
}

static void
append_operation (Hasher *self, guint index)
{
  const PfoOperation *operation = pfo_disassembly_get (self->code, index);
  gboolean is_last = index + 1 == self->code->operations->len;
  gboolean is_x86 = pfo_binary_get_machine (self->binary) == EM_X86_64;

  if (operation->target != 0 && (is_x86 || operation->flow != PFO_FLOW_NEXT || operation->text[0] == 'b'))
    {
      g_autofree char *unnamed = g_strndup (operation->text, strcspn (operation->text, "<"));

      /* The target is the last operand. */
      g_string_append_len (self->text, unnamed, strrchr (g_strchomp (unnamed), ' ') - unnamed);
      append_reference (self, operation->target, 0);
    }
  else if (is_x86)
    append_x86 (self, operation, is_last ? self->function->end : operation[1].address);
  else
    append_aarch64 (self, operation);
  g_string_append_c (self->text, '\n');
}

PfoCodeHash
pfo_code_hash (const PfoBinary *binary, const PfoSymbolTable *symbols, const PfoAddressSymbol *function,
               const PfoDisassembly *code)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_MD5);
  g_autoptr (GArray) loaded = g_array_new (FALSE, FALSE, sizeof (GElf_Phdr));
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree guint *ranks = g_new0 (guint, code->operations->len + 1);
  Hasher self = { binary, symbols, function, code, ranks, loaded, .text = text };
  guint8 digest[16];
  gsize length = sizeof digest;

  read_layout (&self);
  for (guint i = 0; i < code->operations->len; i++)
    ranks[i + 1] = ranks[i] + (pfo_disassembly_get (code, i)->flow != PFO_FLOW_PADDING);
  for (guint i = 0; i < code->operations->len; i++)
    if (ranks[i + 1] > ranks[i])
      append_operation (&self, i);
  g_checksum_update (checksum, (const guchar *) text->str, (gssize) text->len);
  g_checksum_get_digest (checksum, digest, &length);
  return (PfoCodeHash){ (guint32) digest[0] << 24 | digest[1] << 16 | digest[2] << 8 | digest[3],
                        ranks[code->operations->len] };
}

PfoCodeHash
pfo_code_hash_recall (PfoBinary *binary, const PfoAddressSymbol *function)
{
  const Known *entry = g_hash_table_lookup (pfo_binary_get_code_hashes (binary), &function->start);

  return entry != NULL ? entry->hash : (PfoCodeHash){ 0 };
}

void
pfo_code_hash_keep (PfoBinary *binary, const PfoAddressSymbol *function, PfoCodeHash hash)
{
  g_hash_table_add (pfo_binary_get_code_hashes (binary), g_memdup2 (&(Known){ function->start, hash }, sizeof (Known)));
}
