#include "binary/advice/pfo-effect.h"

#include <string.h>

/* x0 to x18, x30, and the vector registers but v8 to v15. */
#define CALLER_SAVED G_GUINT64_CONSTANT (0xffff00ff4007ffff)

typedef struct
{
  guint8 reg;
  guint element_bytes;
  guint lanes;
} Register;

static guint
bytes_of (char letter)
{
  return letter == 'b' ? 1 : letter == 'h' ? 2 : letter == 's' || letter == 'w' ? 4 : letter == 'q' ? 16 : 8;
}

/* x3, w3, sp, d3, v3.4s or v3.s[1]. */
static Register
parse_register (const char *text)
{
  Register found = { PFO_NO_REGISTER, bytes_of (text[0]), 1 };
  char *end;

  if (g_str_has_prefix (text, "sp"))
    return (Register){ PFO_STACK_POINTER, 8, 1 };
  if (text[0] == '\0' || strchr ("xwbhsdqv", text[0]) == NULL || !g_ascii_isdigit (text[1]))
    return found;
  found.reg = g_ascii_strtoull (text + 1, &end, 10) % 32 + (strchr ("xw", text[0]) != NULL ? 0 : PFO_FIRST_VECTOR);
  if (*end == '.')
    {
      guint64 lanes = g_ascii_strtoull (end + 1, &end, 10);

      found.lanes = CLAMP (lanes, 1, 16);
      found.element_bytes = bytes_of (*end);
    }
  return found;
}

static gint64
parse_number (const char *text)
{
  const char *mark = text != NULL ? strchr (text, '#') : NULL;

  return mark != NULL ? (gint64) g_ascii_strtoull (mark + 1, NULL, 0) : 0;
}

/* [x1], [x1, #8] or [x1, w2, sxtw #3]. */
static PfoSum
parse_address (const char *text)
{
  const char *comma = strchr (text, ',');
  guint8 index = comma != NULL ? parse_register (comma + 1 + strspn (comma + 1, " ")).reg : PFO_NO_REGISTER;
  gint64 number = parse_number (text);

  return PFO_SUM (parse_register (text + 1).reg, 1, index, (gint64) 1 << (number & 7),
                  index == PFO_NO_REGISTER ? number : 0);
}

/* A register or a list of them. Returns their bits, and adds their size to `bytes`. */
static guint64
parse_registers (const char *text, guint *bytes)
{
  guint64 bits = 0;

  for (const char *at = text; at != NULL; at = strchr (at, ','))
    {
      Register found = parse_register (at += strspn (at, "{, "));

      bits |= PFO_REGISTER_BIT (found.reg);
      *bytes += found.element_bytes * (strstr (text, "}[") != NULL ? 1 : found.lanes);
    }
  return bits;
}

static void
describe_access (const char *mnemonic, char **operands, guint count, guint memory, PfoEffect *effect)
{
  char size = mnemonic[strlen (mnemonic) - 1];
  guint8 first = parse_register (operands[0]).reg;
  guint64 registers = 0;

  effect->op = PFO_OP_MOVE;
  effect->address = parse_address (operands[memory]);
  for (guint i = 0; i < memory; i++)
    registers |= parse_registers (operands[i], &effect->bytes);
  if (strchr ("bhw", size) != NULL)
    effect->bytes = bytes_of (size) * memory;
  effect->is_small = effect->bytes == 1;
  effect->stores = mnemonic[0] == 's';
  effect->loads = !effect->stores;
  *(effect->stores ? &effect->reads : &effect->writes) = registers;
  if (memory == 1 && first < PFO_FIRST_VECTOR)
    {
      effect->target = effect->stores ? PFO_MEMORY_OPERAND : first;
      effect->value = PFO_SUM (effect->stores ? first : PFO_MEMORY_OPERAND, 1, PFO_NO_REGISTER, 0, 0);
    }
  if (g_str_has_suffix (operands[memory], "!"))
    effect->base_step = effect->address.constant;
  else if (memory + 1 < count)
    effect->base_step = parse_number (operands[memory + 1]);
}

static PfoOp
class_operation (const char *mnemonic)
{
  static const struct
  {
    PfoOp op;
    const char *names;
  } classes[] = {
    { PFO_OP_ADD, "fadd* fsub fabd" },
    { PFO_OP_MULTIPLY, "fmul* fnmul frecp* frsqrt*" },
    { PFO_OP_FUSED, "fmla fmls fmadd fmsub fnmadd fnmsub" },
    { PFO_OP_DIVIDE, "fdiv fsqrt" },
    { PFO_OP_EXTREME, "fmin* fmax*" },
    { PFO_OP_PRECISION, "fcvt fcvtl fcvtl2 fcvtn fcvtn2" },
    { PFO_OP_CONVERT, "fcvt* scvtf ucvtf" },
    { PFO_OP_INTEGER_DIVIDE, "sdiv udiv" },
    { PFO_OP_INTEGER_MULTIPLY, "mul madd msub mla mls smul* umul* smaddl umaddl" },
    { PFO_OP_SHUFFLE, "dup ins ext zip* uzp* trn* tbl rev64" },
    { PFO_OP_MOVE, "mov movz fmov sxtw uxtw" },
    { PFO_OP_CALL, "bl blr*" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (classes); i++)
    if (pfo_mnemonic_is (mnemonic, classes[i].names))
      return classes[i].op;
  return mnemonic[0] == '.' ? PFO_OP_UNKNOWN : PFO_OP_OTHER;
}

static void
describe_value (const char *mnemonic, char **operands, guint count, PfoEffect *effect)
{
  guint8 first = parse_register (operands[1]).reg;
  guint8 second = count > 2 ? parse_register (operands[2]).reg : PFO_NO_REGISTER;
  gint64 number = parse_number (operands[MIN (count - 1, 2)]);
  gboolean shifts_left = count < 4 || pfo_mnemonic_is (operands[3], "lsl* sxt* uxt*");
  gint64 scale = (gint64) 1 << (count > 3 ? parse_number (operands[3]) & 31 : 0);

  effect->target = parse_register (operands[0]).reg;
  if (mnemonic[0] == 's')
    scale = -scale;
  if (effect->op == PFO_OP_MOVE)
    effect->value = PFO_SUM (first, 1, PFO_NO_REGISTER, 0, number);
  else if (pfo_mnemonic_is (mnemonic, "add adds sub subs") && shifts_left)
    effect->value = PFO_SUM (first, 1, second, scale, (gint64) ((guint64) number * (guint64) scale));
  else if (pfo_mnemonic_is (mnemonic, "lsl sbfiz ubfiz") && second == PFO_NO_REGISTER)
    effect->value = PFO_SUM (first, (gint64) 1 << (number & 31), PFO_NO_REGISTER, 0, 0);
  else if ((effect->is_product = pfo_mnemonic_is (mnemonic, "mul smull umull")))
    effect->value = PFO_SUM (first, 1, second, 1, 0);
  else
    effect->target = PFO_NO_REGISTER;
  effect->is_small = g_str_equal (mnemonic, "and") && second == PFO_NO_REGISTER && (guint64) number < 256;
}

PfoEffect
pfo_effect_of_aarch64 (const char *text)
{
  g_autofree char *copy = g_strdup (text);
  PfoEffect effect = PFO_EFFECT_INIT;
  char *mnemonic, *operands[PFO_MAX_OPERANDS];
  guint count = pfo_effect_split (copy, &mnemonic, operands);
  gboolean writes_first = !pfo_mnemonic_is (mnemonic, "cmp cmn tst ccm* fcmp* fccmp* cbz cbnz tbz tbnz br* prfm");
  Register first;

  for (guint i = 1; i < count; i++)
    if (operands[i][0] == '[' && pfo_mnemonic_is (mnemonic, "ld* st*"))
      {
        describe_access (mnemonic, operands, count, i, &effect);
        return effect;
      }
  effect.op = class_operation (mnemonic);
  if (effect.op == PFO_OP_CALL)
    effect.writes = CALLER_SAVED;
  if (count < 2 || effect.op == PFO_OP_UNKNOWN)
    return effect;

  effect.sets_flags = pfo_mnemonic_is (mnemonic, "cmp cmn tst ccm* fcmp* fccmp* adds subs ands");
  effect.reads_flags = pfo_mnemonic_is (mnemonic, "cs* cinc cinv cneg ccm* fccmp* fcsel");
  first = parse_register (operands[0]);
  for (guint i = writes_first; i < count; i++)
    effect.reads |= parse_registers (operands[i], &effect.bytes);
  if (writes_first)
    effect.writes = PFO_REGISTER_BIT (first.reg);
  if (pfo_mnemonic_is (mnemonic, "fmla fmls mla mls movk ins bsl bit bif bfi bfxil")
      || strchr (operands[0], '[') != NULL)
    effect.reads |= effect.writes;
  if (effect.op == PFO_OP_FUSED)
    effect.addend = count == 4 ? parse_register (operands[3]).reg : first.reg;
  if (mnemonic[0] == 'f')
    {
      effect.element_bits = first.element_bytes * 8;
      effect.lanes = first.lanes;
    }
  else if (first.reg < PFO_FIRST_VECTOR && writes_first)
    describe_value (mnemonic, operands, count, &effect);
  return effect;
}
