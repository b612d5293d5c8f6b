#include "binary/advice/pfo-dead-ends.h"

#include <elf.h>
#include <string.h>

#define X86_CALL_BYTES 5
/* Such functions are short, and each candidate has to be disassembled. */
#define MAX_CALLEE_BYTES 1024

static gboolean
ends_with_call (guint machine, const guint8 *code, gsize size)
{
  return machine == EM_X86_64 ? code[size - X86_CALL_BYTES] == 0xe8 : (code[size - 1] & 0xfc) == 0x94;
}

static gboolean
leaves (const PfoOperation *operation, const PfoAddressSymbol *function)
{
  if (operation->flow == PFO_FLOW_BRANCH || operation->flow == PFO_FLOW_JUMP)
    return operation->target < function->start || operation->target >= function->end;
  return operation->flow == PFO_FLOW_STOP ? strstr (operation->text, "ret") != NULL
                                          : operation->flow == PFO_FLOW_INDIRECT || operation->flow == PFO_FLOW_UNKNOWN;
}

static gboolean
never_returns (const PfoBinary *binary, const PfoAddressSymbol *function)
{
  guint machine = pfo_binary_get_machine (binary);
  guint64 size = function->end - function->start;
  const guint8 *bytes =
      size >= X86_CALL_BYTES && size <= MAX_CALLEE_BYTES ? pfo_binary_get_code (binary, function->start, size) : NULL;
  g_autoptr (PfoDisassembly) code = NULL;

  if (bytes != NULL && ends_with_call (machine, bytes, size))
    code = pfo_disassemble (machine, bytes, size, function->start, NULL);
  for (guint i = 0; code != NULL && i < code->operations->len; i++)
    if (leaves (pfo_disassembly_get (code, i), function))
      return FALSE;
  return code != NULL;
}

void
pfo_mark_dead_ends (PfoDisassembly *disassembly, const PfoBinary *binary, const PfoSymbolTable *symbols)
{
  const char *call = disassembly->machine == EM_X86_64 ? "call" : "bl ";
  g_autoptr (GHashTable) tried = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) ends = g_hash_table_new (NULL, NULL);

  for (guint i = 0; symbols != NULL && i < disassembly->operations->len; i++)
    {
      PfoOperation *operation = pfo_disassembly_get (disassembly, i);
      gint index = g_str_has_prefix (operation->text, call) ? pfo_symbol_table_lookup (symbols, operation->target) : -1;
      const PfoAddressSymbol *callee = index >= 0 ? pfo_symbol_table_get (symbols, index) : NULL;

      if (callee == NULL || callee->start != operation->target)
        continue;
      if (g_hash_table_add (tried, (gpointer) callee) && never_returns (binary, callee))
        g_hash_table_add (ends, (gpointer) callee);
      if (g_hash_table_contains (ends, callee))
        operation->flow = PFO_FLOW_STOP;
    }
}
