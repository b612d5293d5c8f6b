#include "binary/advice/pfo-effect.h"

#include <string.h>

enum
{
  RAX,
  RCX,
  RDX,
};

/* rax, rcx, rdx, rsi, rdi, r8 to r11 and every vector register. */
#define CALLER_SAVED G_GUINT64_CONSTANT (0xffffffff00000fc7)

typedef struct
{
  guint8 reg; /* also PFO_MEMORY_OPERAND; PFO_NO_REGISTER for a number, a mask or an x87 register */
  guint bytes;
  gboolean is_number;
  gint64 number;
} Operand;

typedef struct
{
  const char *mnemonic;
  const char *name; /* without AVX's "v" */
  Operand operands[PFO_MAX_OPERANDS];
  guint count;
  const Operand *first, *last; /* the destination is last */
  guint vector_bytes;          /* of the widest vector register */
  guint general_bytes;         /* of the last general register */
  guint broadcast;             /* the 8 of {1to8} */
  gboolean has_memory;
} Instruction;

static Operand
parse_register (const char *text)
{
  static const char *const stems[] = { "ax", "cx", "dx", "bx", "sp", "bp", "si", "di" };
  gsize length = strspn (text, "abcdefghijklmnopqrstuvwxyz0123456789");
  char *end;

  if (length > 3 && strchr ("xyz", text[0]) != NULL && text[1] == 'm')
    return (Operand){ PFO_FIRST_VECTOR + g_ascii_strtoull (text + 3, NULL, 10) % 32, 16 << (text[0] - 'x') };
  if (text[0] == 'r' && g_ascii_isdigit (text[1]))
    {
      guint8 reg = g_ascii_strtoull (text + 1, &end, 10) % 16;

      return (Operand){ reg, *end == 'd' ? 4 : *end == 'w' ? 2 : *end == 'b' || *end == 'l' ? 1 : 8 };
    }
  for (guint8 i = 0; length >= 2 && i < G_N_ELEMENTS (stems); i++)
    {
      guint8 reg = i == 4 ? PFO_STACK_POINTER : i;

      if (length == 3 && strchr ("re", text[0]) != NULL && strncmp (text + 1, stems[i], 2) == 0)
        return (Operand){ reg, text[0] == 'r' ? 8 : 4 };
      if (strncmp (text, stems[i], 2) == 0)
        return (Operand){ reg, length == 2 ? 2 : 1 };
      if (i < 4 && length == 2 && text[0] == stems[i][0] && strchr ("lh", text[1]) != NULL)
        return (Operand){ reg, 1 };
    }
  return (Operand){ PFO_NO_REGISTER };
}

static gint64
parse_number (const char *text)
{
  return (gint64) g_ascii_strtoull (text, NULL, 0);
}

/* %fs:-0x20(%base, %index, 8) */
static PfoSum
parse_address (const char *text, guint64 next)
{
  const char *colon = strchr (text, ':');
  const char *open = strchr (text, '(');
  const char *comma = open != NULL ? strchr (open, ',') : NULL;
  PfoSum sum = PFO_SUM (PFO_NO_REGISTER, 1, PFO_NO_REGISTER, 1, parse_number (colon != NULL ? colon + 1 : text));

  if (open != NULL && g_str_has_prefix (open, "(%rip"))
    sum.constant = (gint64) ((guint64) sum.constant + next);
  else if (open != NULL && open[1] == '%')
    sum.first = parse_register (open + 2).reg;
  if (comma != NULL && strchr (comma, '%') != NULL)
    sum.second = parse_register (strchr (comma, '%') + 1).reg;
  if (comma != NULL && (comma = strchr (comma + 1, ',')) != NULL)
    sum.second_scale = parse_number (comma + 1);
  return sum;
}

static void
parse (Instruction *instruction, char *text, guint64 next, PfoEffect *effect)
{
  char *mnemonic, *texts[PFO_MAX_OPERANDS];
  guint count = pfo_effect_split (text, &mnemonic, texts);
  gboolean has_target = pfo_mnemonic_is (mnemonic, "j* call* loop*");

  *instruction = (Instruction){ .mnemonic = mnemonic, .name = mnemonic + (mnemonic[0] == 'v') };
  instruction->operands[0].reg = PFO_NO_REGISTER;
  for (guint i = 0; i < count; i++)
    {
      const char *operand = texts[i] + (texts[i][0] == '*');
      const char *broadcast = strstr (operand, "{1to");
      Operand parsed = { PFO_MEMORY_OPERAND };

      if (*operand == '{' || (has_target && strpbrk (operand, "%(") == NULL))
        continue;
      if (*operand == '$')
        parsed = (Operand){ PFO_NO_REGISTER, .is_number = TRUE, .number = parse_number (operand + 1) };
      else if (*operand == '%' && strchr (operand, ':') == NULL)
        parsed = parse_register (operand + 1);
      else
        effect->address = parse_address (operand, next);
      if (broadcast != NULL)
        instruction->broadcast = (guint) g_ascii_strtoull (broadcast + 4, NULL, 10);
      instruction->has_memory |= parsed.reg == PFO_MEMORY_OPERAND;
      if (parsed.reg < PFO_FIRST_VECTOR)
        instruction->general_bytes = parsed.bytes;
      else if (parsed.reg < PFO_N_REGISTERS)
        instruction->vector_bytes = MAX (instruction->vector_bytes, parsed.bytes);
      instruction->operands[instruction->count++] = parsed;
    }
  instruction->first = &instruction->operands[0];
  instruction->last = &instruction->operands[MAX (instruction->count, 1) - 1];
}

/* Of a size suffix. */
static guint
bytes_of (char letter)
{
  return letter == 'b' ? 1 : letter == 'w' ? 2 : letter == 'l' || letter == 'd' ? 4 : 8;
}

static char
last_letter (const char *name)
{
  return *name != '\0' ? name[strlen (name) - 1] : '\0';
}

/* Whether the mnemonic is one of `words`, with or without a size suffix. */
static gboolean
is_sized (const char *mnemonic, const char *words)
{
  for (const char *word = words; *word != '\0'; word += *word == ' ')
    {
      const char *rest = mnemonic;

      for (; *word == *rest && *word != ' ' && *word != '\0'; word++)
        rest++;
      if ((*word == ' ' || *word == '\0') && (*rest == '\0' || (rest[1] == '\0' && strchr ("bwlq", *rest) != NULL)))
        return TRUE;
      while (*word != ' ' && *word != '\0')
        word++;
    }
  return FALSE;
}

static guint
count_vector_bytes (const Instruction *instruction, const PfoEffect *effect)
{
  const char *name = instruction->name;
  guint width = instruction->vector_bytes;

  if (instruction->broadcast > 0)
    return MAX (width / instruction->broadcast, 1);
  if (strstr (name, "gather") != NULL || strstr (name, "scatter") != NULL)
    return width;
  if (pfo_mnemonic_is (name, "movd insertps extractps cvtss2* cvttss2* broadcastss"))
    return 4;
  if (pfo_mnemonic_is (name, "movq movlp* movhp* cvtsd2* cvttsd2* broadcastsd")
      || (width == 16 && g_str_equal (name, "movddup")))
    return 8;
  if (pfo_mnemonic_is (name, "cvtsi2* cvtusi2*"))
    return last_letter (name) == 'q' ? 8 : 4;
  if (pfo_mnemonic_is (name, "pinsr* pextr* pbroadcast*"))
    return bytes_of (last_letter (name));
  if (pfo_mnemonic_is (name, "insert* extract* broadcast*"))
    return strstr (name, "64x4") != NULL || strstr (name, "32x8") != NULL ? 32 : 16;
  if (pfo_mnemonic_is (name, "pmovzx* pmovsx*") && strlen (name) == 8)
    return width * bytes_of (name[6]) / bytes_of (name[7]);
  if (pfo_mnemonic_is (name, "cvtps2pd cvtdq2pd cvtudq2pd cvtph2ps cvtps2ph"))
    return width / 2;
  return effect->element_bits > 0 ? effect->element_bits * effect->lanes / 8 : width;
}

static PfoOp
class_vector (const char *name)
{
  static const struct
  {
    PfoOp op;
    const char *names;
  } classes[] = {
    { PFO_OP_ADD, "add* sub* hadd* hsub*" },
    { PFO_OP_MULTIPLY, "mul* rcp* rsqrt*" },
    { PFO_OP_FUSED, "fmadd* fmsub* fnmadd* fnmsub*" },
    { PFO_OP_DIVIDE, "div* sqrt*" },
    { PFO_OP_EXTREME, "min* max*" },
    { PFO_OP_PRECISION, "cvtss2sd* cvtsd2ss* cvtps2pd* cvtpd2ps*" },
    { PFO_OP_CONVERT, "cvt*" },
    { PFO_OP_INTEGER_MULTIPLY, "pmul* pmadd*" },
    { PFO_OP_SHUFFLE, "shuf* pshuf* unpck* punpck* perm* insert* extract* pinsr* pextr* blend* pblend* pack* palignr "
                      "movhp* movhlps movlhps movddup movsldup movshdup" },
    { PFO_OP_MOVE, "mov* lddqu broadcast* pbroadcast*" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (classes); i++)
    if (pfo_mnemonic_is (name, classes[i].names))
      return classes[i].op;
  return PFO_OP_OTHER;
}

/* Each of these returns whether the destination's old value is an input. */
static gboolean
describe_vector (Instruction *instruction, PfoEffect *effect)
{
  const char *name = instruction->name;
  const char *type = name + MAX (strlen (name), 2) - 2;
  gboolean is_avx = name != instruction->mnemonic;
  gboolean overwrites = pfo_mnemonic_is (name, "cvt* sqrt* rcp* rsqrt* round* rndscale*");

  effect->op = class_vector (name);
  effect->is_sse = !is_avx;
  if ((name[0] != 'p' || g_str_has_prefix (name, "perm")) && pfo_mnemonic_is (type, "ss sd ps pd"))
    {
      effect->element_bits = type[1] == 's' ? 32 : 64;
      effect->lanes = type[0] == 'p' ? instruction->vector_bytes * 8 / effect->element_bits : 1;
    }
  effect->bytes = count_vector_bytes (instruction, effect);

  if (effect->op == PFO_OP_FUSED && instruction->count == 3)
    effect->addend = instruction->operands[strstr (name, "231") != NULL ? 2 : strstr (name, "132") != NULL].reg;
  /* The middle operand only supplies lanes that scalar code never looks at. */
  if (overwrites && instruction->count >= 3 && type[0] == 's')
    instruction->operands[instruction->count - 2].reg = PFO_NO_REGISTER;
  if (is_avx)
    return effect->op == PFO_OP_FUSED || pfo_mnemonic_is (name, "pdp* permt2* permi2* pternlog*");
  return !overwrites && effect->op != PFO_OP_MOVE
         && !pfo_mnemonic_is (name, "pshufd pshuflw pshufhw pmov* pabs* pextr* extractps movddup movhlps");
}

static void
describe_value (const Instruction *instruction, PfoEffect *effect)
{
  const char *name = instruction->mnemonic;
  const Operand *source = instruction->first;
  guint8 target = instruction->last->reg;
  gint64 sign = name[0] == 's' || name[0] == 'd' ? -1 : 1;

  effect->target = target;
  if (effect->op == PFO_OP_MOVE)
    effect->value = PFO_SUM (source->reg, 1, PFO_NO_REGISTER, 0, source->number);
  else if (is_sized (name, "lea"))
    effect->value = effect->address;
  else if (is_sized (name, "add sub"))
    effect->value = PFO_SUM (target, 1, source->reg, sign, (gint64) ((guint64) sign * (guint64) source->number));
  else if (is_sized (name, "inc dec"))
    effect->value = PFO_SUM (target, 1, PFO_NO_REGISTER, 0, sign);
  else if (is_sized (name, "neg"))
    effect->value = PFO_SUM (target, -1, PFO_NO_REGISTER, 0, 0);
  else if (is_sized (name, "shl sal") && (source->is_number || instruction->count == 1))
    effect->value =
        PFO_SUM (target, (gint64) 1 << (source->is_number ? source->number & 31 : 1), PFO_NO_REGISTER, 0, 0);
  else if (is_sized (name, "imul") && source->is_number)
    effect->value = PFO_SUM (instruction->operands[1].reg, source->number, PFO_NO_REGISTER, 0, 0);
  else if ((effect->is_product = is_sized (name, "imul") && instruction->count == 2))
    effect->value = PFO_SUM (target, 1, source->reg, 1, 0);
  else
    effect->target = PFO_NO_REGISTER;
}

static gboolean
describe_general (const Instruction *instruction, PfoEffect *effect)
{
  const char *name = instruction->mnemonic;
  gboolean extends = pfo_mnemonic_is (name, "movz* movsx* movsb* movsw* movslq");

  effect->bytes = instruction->general_bytes > 0 ? instruction->general_bytes : bytes_of (last_letter (name));
  if (extends)
    effect->bytes = g_str_equal (name, "movsxd") ? 4 : name[4] != 'x' ? bytes_of (name[4]) : name[5] == 'w' ? 2 : 1;
  if (g_str_has_prefix (name, "set"))
    effect->bytes = 1;
  effect->is_small =
      (extends && (instruction->has_memory ? effect->bytes : instruction->first->bytes) == 1)
      || (is_sized (name, "and") && instruction->first->is_number && (guint64) instruction->first->number < 256);
  effect->op = extends || is_sized (name, "mov movabs") ? PFO_OP_MOVE
               : is_sized (name, "div idiv")            ? PFO_OP_INTEGER_DIVIDE
               : is_sized (name, "mul imul mulx")       ? PFO_OP_INTEGER_MULTIPLY
               : pfo_mnemonic_is (name, "fdiv* fsqrt")  ? PFO_OP_DIVIDE
               : pfo_mnemonic_is (name, "fadd* fsub*")  ? PFO_OP_ADD
               : pfo_mnemonic_is (name, "fmul*")        ? PFO_OP_MULTIPLY
                                                        : PFO_OP_OTHER;
  if (instruction->count > 0)
    describe_value (instruction, effect);
  return effect->op != PFO_OP_MOVE && instruction->count < 3
         && !pfo_mnemonic_is (name, "lea* set* pop* lzcnt* tzcnt* bsf* bsr* kmov* fst* fist*");
}

static gboolean
is_zeroing (const Instruction *instruction)
{
  return instruction->count >= 2 && instruction->first->reg < PFO_N_REGISTERS
         && instruction->first->reg == instruction->operands[1].reg
         && pfo_mnemonic_is (instruction->name, "xor* pxor* pcmpeq* sub subl subq");
}

/* Those that work on rax and rdx without naming them. */
static gboolean
describe_implicit (const Instruction *instruction, PfoEffect *effect)
{
  gboolean divides = effect->op == PFO_OP_INTEGER_DIVIDE;

  if (divides || (effect->op == PFO_OP_INTEGER_MULTIPLY && instruction->count == 1))
    {
      effect->reads |= PFO_REGISTER_BIT (RAX) | (divides ? PFO_REGISTER_BIT (RDX) : 0);
      effect->writes = PFO_REGISTER_BIT (RAX) | PFO_REGISTER_BIT (RDX);
    }
  else if (pfo_mnemonic_is (instruction->mnemonic, "cqto cltd cqo cdq"))
    {
      effect->reads = PFO_REGISTER_BIT (RAX);
      effect->writes = PFO_REGISTER_BIT (RDX);
    }
  else if (g_str_has_prefix (instruction->mnemonic, "call"))
    {
      effect->op = PFO_OP_CALL;
      effect->writes = CALLER_SAVED;
    }
  return effect->writes != 0;
}

static gboolean
writes_nothing (const Instruction *instruction)
{
  const char *name = instruction->mnemonic;

  return is_sized (name, "cmp test bt push") || (name[0] == 'f' && !pfo_mnemonic_is (name, "fst* fist*"))
         || pfo_mnemonic_is (instruction->name, "j* ucomis* comis* ptest testp*");
}

PfoEffect
pfo_effect_of_x86 (const char *text, guint64 next)
{
  g_autofree char *copy = g_strdup (text);
  PfoEffect effect = PFO_EFFECT_INIT;
  Instruction instruction;
  gboolean reads_last, writes_last;

  parse (&instruction, copy, next, &effect);
  if (instruction.mnemonic[0] == '.' || pfo_mnemonic_is (instruction.mnemonic, "nop* prefetch*"))
    {
      effect.op = instruction.mnemonic[0] == '.' ? PFO_OP_UNKNOWN : PFO_OP_OTHER;
      return effect;
    }
  reads_last =
      instruction.vector_bytes > 0 ? describe_vector (&instruction, &effect) : describe_general (&instruction, &effect);
  if (is_zeroing (&instruction))
    {
      effect = PFO_EFFECT_INIT;
      effect.writes = PFO_REGISTER_BIT (instruction.last->reg);
      return effect;
    }

  effect.sets_flags = is_sized (instruction.mnemonic, "cmp test bt add sub inc dec neg and or xor shl shr sar adc sbb")
                      || pfo_mnemonic_is (instruction.name, "ucomis* comis* ptest testp* kortest*");
  effect.reads_flags = pfo_mnemonic_is (instruction.mnemonic, "set* cmov* adc* sbb*");
  writes_last = !describe_implicit (&instruction, &effect) && !writes_nothing (&instruction);
  for (guint i = 0; i < instruction.count; i++)
    {
      const Operand *operand = &instruction.operands[i];
      gboolean is_written = writes_last && operand == instruction.last;
      gboolean is_memory = operand->reg == PFO_MEMORY_OPERAND && !is_sized (instruction.mnemonic, "lea");

      if (is_written)
        {
          effect.writes |= PFO_REGISTER_BIT (operand->reg);
          effect.stores = is_memory;
        }
      if (!is_written || (reads_last && !(is_memory && instruction.vector_bytes > 0)))
        {
          effect.reads |= PFO_REGISTER_BIT (operand->reg);
          effect.loads |= is_memory;
        }
    }
  if (is_sized (instruction.mnemonic, "lea"))
    effect.reads = PFO_REGISTER_BIT (effect.address.first) | PFO_REGISTER_BIT (effect.address.second);
  if (is_sized (instruction.mnemonic, "xchg"))
    effect.writes |= effect.reads;
  return effect;
}
