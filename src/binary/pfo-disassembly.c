/* Instructions are classed by their text, which stays the same across capstone's versions as its tables do not. */
#include "binary/pfo-disassembly.h"

#include "binary/pfo-disassembler.h"
#include "symbols/pfo-symbol.h"

#include <elf.h>
#include <string.h>

#define MAX_TARGET_NAME 80

gboolean
pfo_mnemonic_is (const char *text, const char *words)
{
  while (*words != '\0')
    {
      const char *rest = text;

      for (; *words == *rest && *words != ' ' && *words != '*' && *words != '\0'; words++)
        rest++;
      if (*words == '*' || (*rest == '\0' && (*words == ' ' || *words == '\0')))
        return TRUE;
      while (*words != '\0' && *words++ != ' ')
        ;
    }
  return FALSE;
}

/* The code after such a call belongs to another path; falling into it would invent loops. */
static gboolean
never_returns (const char *name)
{
  g_autofree char *plain = g_strndup (name, strcspn (name, "@"));

  return pfo_mnemonic_is (plain, "abort exit _exit __stack_chk_fail __assert_fail __fortify_fail __chk_fail longjmp "
                                 "__longjmp_chk __cxa_throw* __cxa_rethrow __cxa_bad_* _Unwind_Resume _ZSt9terminatev "
                                 "__clang_call_terminate _gfortran_runtime_error* _gfortran_os_error* _gfortran_stop_* "
                                 "_gfortran_error_stop_* _ZN4core9panicking* g_assertion_message_expr")
         || (g_str_has_prefix (plain, "_ZSt") && strstr (plain, "__throw_") != NULL);
}

static gboolean
parse_target (const char *text, guint64 *target)
{
  char *end;

  if (!g_ascii_isdigit (text[0]))
    return FALSE;
  *target = g_ascii_strtoull (text, &end, 0);
  return *end == '\0' || *end == ' ';
}

static void
class_x86_work (const char *mnemonic, const char *operands, PfoOperation *operation)
{
  guint width = strchr (operands, 'm') == NULL ? 0
                : strstr (operands, "%zmm")    ? 512
                : strstr (operands, "%ymm")    ? 256
                : strstr (operands, "%xmm")    ? 128
                                               : 0;
  gboolean has_memory = strchr (operands, '(') != NULL;
  const char *name = mnemonic + (mnemonic[0] == 'v');
  gboolean is_integer_vector = name[0] == 'p';

  if (width == 0)
    {
      if ((has_memory || mnemonic[0] == 'f') && !pfo_mnemonic_is (mnemonic, "lea* prefetch*"))
        operation->work = PFO_WORK_SCALAR;
      return;
    }
  /* Scalar code also uses whole registers to copy, clear, negate and take absolute values. */
  if ((!has_memory && pfo_mnemonic_is (name, "movap* movup* movdq*"))
      || (width == 128 && pfo_mnemonic_is (name, "xorp* andp* andnp* orp*"))
      || (!has_memory && width == 128 && g_str_has_prefix (name, "pxor")))
    return;

  if (pfo_mnemonic_is (
          name,
          "movd movq movlp* movhp* pinsr* pextr* insertps extractps cvtsi2* cvtusi2* cvtss2* cvtsd2* cvttss2* cvttsd2*")
      || (!is_integer_vector && !g_str_has_prefix (name, "broadcast")
          && (g_str_has_suffix (name, "ss") || g_str_has_suffix (name, "sd") || g_str_has_suffix (name, "sh"))))
    operation->work = PFO_WORK_SCALAR;
  else
    {
      operation->work = PFO_WORK_VECTOR;
      operation->width = width;
    }
}

/* Returns whether it is a call with a known target. */
static gboolean
class_x86 (const char *prefixed, const char *operands, PfoOperation *operation)
{
  const char *prefix_end = strrchr (prefixed, ' ');
  const char *mnemonic = prefix_end != NULL ? prefix_end + 1 : prefixed;

  if (g_str_has_prefix (mnemonic, "call"))
    return parse_target (operands, &operation->target);

  if (mnemonic[0] == 'j' || g_str_has_prefix (mnemonic, "loop"))
    operation->flow = !parse_target (operands, &operation->target) ? PFO_FLOW_INDIRECT
                      : g_str_has_prefix (mnemonic, "jmp")         ? PFO_FLOW_JUMP
                                                                   : PFO_FLOW_BRANCH;
  else if (pfo_mnemonic_is (mnemonic, "ret* ud2 hlt int3"))
    operation->flow = PFO_FLOW_STOP;
  else if (g_str_has_prefix (mnemonic, "nop"))
    operation->flow = PFO_FLOW_PADDING;
  else
    class_x86_work (mnemonic, operands, operation);
  return FALSE;
}

static guint
get_neon_width (const char *operands)
{
  static const char *const arrangements[] = { ".16b", ".8h", ".4s", ".2d", ".8b", ".4h", ".2s" };

  for (gsize i = 0; i < G_N_ELEMENTS (arrangements); i++)
    if (strstr (operands, arrangements[i]) != NULL)
      return i < 4 ? 128 : 64;
  return operands[0] == 'q' ? 128 : 0;
}

static gboolean
class_aarch64 (const char *mnemonic, const char *operands, PfoOperation *operation)
{
  const char *last_number = strrchr (operands, '#');
  gboolean has_target = last_number != NULL && parse_target (last_number + 1, &operation->target);

  if (pfo_mnemonic_is (mnemonic, "bl blr*"))
    return has_target;

  if (pfo_mnemonic_is (mnemonic, "b b.* cbz cbnz tbz tbnz") && has_target)
    operation->flow = g_str_equal (mnemonic, "b") ? PFO_FLOW_JUMP : PFO_FLOW_BRANCH;
  else if (pfo_mnemonic_is (mnemonic, "br braa* brab*"))
    operation->flow = PFO_FLOW_INDIRECT;
  else if (pfo_mnemonic_is (mnemonic, "ret* brk udf"))
    operation->flow = PFO_FLOW_STOP;
  else if (g_str_equal (mnemonic, "nop"))
    operation->flow = PFO_FLOW_PADDING;
  else if (!pfo_mnemonic_is (mnemonic, "mov movi fmov prfm"))
    {
      operation->width = get_neon_width (operands);
      if (operation->width > 0)
        operation->work = PFO_WORK_VECTOR;
      else if (mnemonic[0] == 'f' || strchr (operands, '[') != NULL)
        operation->work = PFO_WORK_SCALAR;
    }
  return FALSE;
}

/* Capstone 4 lacks much of AVX-512. The length of a VEX or EVEX instruction follows from its encoding, so the rest of
 * the function need not be lost with it. Returns 0 for other bytes. */
static gsize
measure_vex (const guint8 *code, gsize size, PfoOperation *operation)
{
  gsize prefix = code[0] == 0x62 ? 4 : code[0] == 0xc4 ? 3 : code[0] == 0xc5 ? 2 : 0;
  guint map, opcode, mode, base;
  gsize length = prefix + 2;

  if (prefix == 0 || size < length + 1)
    return 0;
  map = prefix == 2 ? 1 : code[1] & 7;
  opcode = code[prefix];
  mode = code[prefix + 1] >> 6;
  base = code[prefix + 1] & 7;
  if (mode != 3 && base == 4)
    base = code[length++] & 7;
  length += mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
  length +=
      map == 3
      || (map == 1 && ((opcode >= 0x70 && opcode <= 0x73) || opcode == 0xc2 || (opcode >= 0xc4 && opcode <= 0xc6)));

  /* Only a length of 256 or 512 bits proves that it is no scalar operation. */
  if (prefix == 4 && (code[3] >> 5 & 3) % 3 != 0 && (mode != 3 || (code[3] & 0x10) == 0))
    {
      operation->work = PFO_WORK_VECTOR;
      operation->width = 128 << (code[3] >> 5 & 3);
    }
  return length <= size ? length : 0;
}

static gsize
class_undecoded (guint machine, const guint8 *code, gsize size, PfoOperation *operation, GString *text)
{
  gsize length = machine == EM_X86_64 ? measure_vex (code, size, operation) : MIN (size, 4);

  if (length == 0)
    {
      *operation = (PfoOperation){ .address = operation->address, .flow = PFO_FLOW_UNKNOWN };
      length = 1;
    }
  /* SVE, without the instructions that only count elements or set predicates. */
  if (machine == EM_AARCH64 && length == 4 && (code[3] & 0x1e) == 0x04 && code[3] != 0x25
      && !(code[3] == 0x04 && (code[2] & 0x20) != 0 && (code[1] & 0xc0) == 0xc0))
    operation->work = PFO_WORK_VECTOR;

  g_string_assign (text, ".byte");
  for (gsize i = 0; i < length; i++)
    g_string_append_printf (text, "%s0x%02x", i > 0 ? ", " : " ", code[i]);
  return length;
}

static void
name_target (const PfoSymbolTable *symbols, PfoOperation *operation, gboolean is_call, GString *text)
{
  gint index = symbols != NULL ? pfo_symbol_table_lookup (symbols, operation->target) : -1;
  const PfoAddressSymbol *symbol = index >= 0 ? pfo_symbol_table_get (symbols, index) : NULL;
  g_autofree char *valid = NULL;
  g_autofree char *decoded = NULL;
  g_autofree char *name = NULL;

  if (symbol == NULL || symbol->start != operation->target)
    return;
  if (is_call && never_returns (symbol->name))
    operation->flow = PFO_FLOW_STOP;
  valid = g_utf8_make_valid (symbol->name, -1);
  decoded = pfo_symbol_decode (valid);
  name = pfo_symbol_shorten (decoded != NULL ? decoded : valid, MAX_TARGET_NAME);
  g_string_append_printf (text, " <%s>", name);
}

PfoDisassembly *
pfo_disassembly_new (guint machine)
{
  PfoDisassembly *disassembly = g_new (PfoDisassembly, 1);

  *disassembly =
      (PfoDisassembly){ g_array_new (FALSE, FALSE, sizeof (PfoOperation)), g_string_chunk_new (4096), machine };
  return disassembly;
}

void
pfo_disassembly_append (PfoDisassembly *disassembly, guint64 address, const char *text)
{
  g_autofree char *mnemonic = g_strndup (text, strcspn (text, " "));
  const char *operands = text + strlen (mnemonic) + strspn (text + strlen (mnemonic), " ");
  PfoOperation operation = { address, .text = g_string_chunk_insert (disassembly->texts, text) };

  (disassembly->machine == EM_X86_64 ? class_x86 : class_aarch64) (mnemonic, operands, &operation);
  g_array_append_val (disassembly->operations, operation);
}

PfoDisassembly *
pfo_disassemble (guint machine, const guint8 *code, gsize size, guint64 address, const PfoSymbolTable *symbols)
{
  g_autoptr (GString) text = g_string_new (NULL);
  PfoDisassembler *disassembler = pfo_disassembler_get (machine);
  gboolean is_x86 = machine == EM_X86_64;
  PfoDisassembly *disassembly;

  if (disassembler == NULL)
    return NULL;
  disassembly = pfo_disassembly_new (machine);
  while (size > 0)
    {
      PfoOperation operation = { .address = address };
      PfoInstructionText decoded = pfo_disassembler_read (disassembler, code, size, address);

      if (decoded.length > 0)
        {
          gboolean is_call = (is_x86 ? class_x86 : class_aarch64) (decoded.mnemonic, decoded.operands, &operation);

          g_string_assign (text, decoded.mnemonic);
          if (decoded.operands[0] != '\0')
            g_string_append (g_string_append_c (text, ' '), decoded.operands);
          if (is_call || operation.flow == PFO_FLOW_JUMP || operation.flow == PFO_FLOW_BRANCH)
            name_target (symbols, &operation, is_call, text);
        }
      else
        decoded.length = class_undecoded (machine, code, size, &operation, text);
      code += decoded.length;
      size -= decoded.length;
      address += decoded.length;
      operation.text = g_string_chunk_insert (disassembly->texts, text->str);
      g_array_append_val (disassembly->operations, operation);
    }
  return disassembly;
}

void
pfo_disassembly_free (PfoDisassembly *disassembly)
{
  g_array_unref (disassembly->operations);
  g_string_chunk_free (disassembly->texts);
  g_free (disassembly);
}

gint
pfo_disassembly_find (const PfoDisassembly *disassembly, guint64 address)
{
  guint count = disassembly->operations->len, last = 0;

  if (count == 0 || address < pfo_disassembly_get (disassembly, 0)->address)
    return -1;
  for (guint half; (half = count / 2) > 0; count -= half)
    last += pfo_disassembly_get (disassembly, last + half)->address <= address ? half : 0;
  return (gint) last;
}
