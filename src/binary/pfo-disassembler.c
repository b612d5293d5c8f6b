#include "binary/pfo-disassembler.h"

#include <elf.h>
#include <string.h>

#include "base/lazy/pfo-libcapstone.h"
#include "base/pfo-index.h"

#if CS_API_MAJOR >= 6
#define CS_ARCH_ARM64 CS_ARCH_AARCH64
#endif

#define N_RECENT 8192

/* Most x86-64 instructions of a program recur byte for byte, and capstone takes ten times as long as a look-up. */
typedef struct
{
  guint64 bytes; /* little-endian */
  guint8 length; /* without the distance of a jump or call */
  char mnemonic[15];
  char operands[40];
} Recent;

struct _PfoDisassembler
{
  guint machine;
  csh handle;
  cs_insn *instruction;
  Recent recent[N_RECENT];
  guint8 lengths[G_MAXUINT16 + 1]; /* by the first two bytes: a bit for each length that is worth a look-up */
  char target[sizeof "0x0123456789abcdef"];
};

static void
free_disassembler (gpointer data)
{
  PfoDisassembler *self = data;

  cs_free (self->instruction, 1);
  cs_close (&self->handle);
  g_free (self);
}

/* Capstone indexes all of its instructions for each handle, so a thread keeps one. */
PfoDisassembler *
pfo_disassembler_get (guint machine)
{
  static GPrivate kept = G_PRIVATE_INIT (free_disassembler);
  PfoDisassembler *self = g_private_get (&kept);
  gboolean is_x86 = machine == EM_X86_64;
  csh handle;

  if (self != NULL && self->machine == machine)
    return self;
  if ((!is_x86 && machine != EM_AARCH64)
      || cs_open (is_x86 ? CS_ARCH_X86 : CS_ARCH_ARM64, is_x86 ? CS_MODE_64 : CS_MODE_LITTLE_ENDIAN, &handle)
             != CS_ERR_OK)
    return NULL;
  /* With Intel syntax, Capstone 4 would fill a global table without a lock. */
  if (is_x86)
    cs_option (handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
  self = g_new0 (PfoDisassembler, 1);
  self->machine = machine;
  self->handle = handle;
  self->instruction = cs_malloc (handle);
  g_private_replace (&kept, self);
  return self;
}

static guint64
first_bytes (guint64 word, guint length)
{
  return word & G_MAXUINT64 >> 8 * (sizeof word - length);
}

static Recent *
get_slot (PfoDisassembler *self, guint64 word, guint length)
{
  return &self->recent[pfo_hash_pair (first_bytes (word, length), length) % N_RECENT];
}

/* No instruction is the start of another, so the first that fits is right. */
static const Recent *
recall (PfoDisassembler *self, guint64 word)
{
  for (guint length = 1, rest = self->lengths[(guint16) word]; rest != 0; length++, rest >>= 1)
    if ((rest & 1) != 0)
      {
        const Recent *recent = get_slot (self, word, length);

        if (recent->length == length && recent->bytes == first_bytes (word, length))
          return recent;
      }
  return NULL;
}

/* A jump or call hardly ever recurs, but differs from its kin only in its last bytes, which give the distance. */
static guint
count_distance_bytes (guint64 word)
{
  if ((word & 0xf0) == 0x70 || (guint8) word == 0xeb)
    return 1;
  return (word & 0xfe) == 0xe8 || (word & 0xf0ff) == 0x800f ? 4 : 0;
}

/* `bytes` starts with the distance. */
static const char *
spell_target (PfoDisassembler *self, guint64 bytes, guint n_bytes, guint64 next)
{
  char *text = self->target + sizeof self->target - 1;
  guint64 target = next + (guint64) (n_bytes == 1 ? (gint64) (gint8) bytes : (gint64) (gint32) bytes);
  gboolean is_digit = target < 10;

  do
    *--text = "0123456789abcdef"[target % 16];
  while ((target /= 16) != 0);
  if (!is_digit)
    {
      *--text = 'x';
      *--text = '0';
    }
  return text;
}

/* A bare number is a target, which depends on where the instruction lies. */
static gboolean
is_alike_everywhere (const char *operands)
{
  return operands[0] == '\0' || strpbrk (operands, "%$") != NULL;
}

static void
remember (PfoDisassembler *self, guint64 word, const cs_insn *instruction)
{
  guint n_distance = count_distance_bytes (word);
  Recent recent = { .length = instruction->size - n_distance };

  if (instruction->size > sizeof word || (n_distance == 0 && !is_alike_everywhere (instruction->op_str))
      || g_strlcpy (recent.mnemonic, instruction->mnemonic, sizeof recent.mnemonic) >= sizeof recent.mnemonic
      || g_strlcpy (recent.operands, instruction->op_str, sizeof recent.operands) >= sizeof recent.operands)
    return;
  recent.bytes = first_bytes (word, recent.length);
  *get_slot (self, word, recent.length) = recent;
  self->lengths[(guint16) word] |= 1U << (recent.length - 1);
}

PfoInstructionText
pfo_disassembler_read (PfoDisassembler *self, const guint8 *code, gsize size, guint64 address)
{
  cs_insn *instruction = self->instruction;
  guint64 word = 0;
  gboolean has_word = self->machine == EM_X86_64 && size >= sizeof word;
  const Recent *recent = NULL;
  guint n_distance;

  if (has_word)
    {
      memcpy (&word, code, sizeof word);
      word = GUINT64_FROM_LE (word);
      recent = recall (self, word);
    }
  if (recent != NULL && (n_distance = count_distance_bytes (word)) > 0)
    return (PfoInstructionText){ recent->mnemonic,
                                 spell_target (self, word >> 8 * recent->length, n_distance,
                                               address + recent->length + n_distance),
                                 recent->length + n_distance };
  if (recent != NULL)
    return (PfoInstructionText){ recent->mnemonic, recent->operands, recent->length };
  if (!cs_disasm_iter (self->handle, &code, &size, &address, instruction))
    return (PfoInstructionText){ 0 };
  if (has_word)
    remember (self, word, instruction);
  return (PfoInstructionText){ instruction->mnemonic, instruction->op_str, instruction->size };
}
