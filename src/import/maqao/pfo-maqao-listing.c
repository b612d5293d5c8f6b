#include "import/maqao/pfo-maqao-listing.h"

#include "import/pfo-scan.h"

#include <elf.h>
#include <string.h>

#define MAX_INSTRUCTIONS 100000

/* `JNE\t356db <name+0x70b>` becomes `jne 0x356db <name+0x70b>`. */
static char *
respell (const char *text)
{
  gsize length = strcspn (text, " \t");
  const char *operands = pfo_skip_blanks (text + length);
  const char *name = operands + strcspn (operands, "<");
  g_autofree char *mnemonic = g_ascii_strdown (text, (gssize) length);
  /* A page adds the number of the memory stream: `[1]`. */
  g_autofree char *lower = g_ascii_strdown (operands, (gssize) strcspn (operands, "<["));
  gboolean has_target =
      pfo_mnemonic_is (mnemonic, "j* call* loop*") && g_ascii_isxdigit (*lower) && strpbrk (lower, "x(") == NULL;

  return g_strchomp (g_strconcat (mnemonic, has_target ? " 0x" : " ", lower, name, NULL));
}

gboolean
pfo_maqao_listing_add (GArray *listing, PfoMaqaoSheet *store, const char *address, const char *location,
                       const char *text)
{
  const char *colon = strrchr (location, ':');
  PfoInstruction instruction = { .share = NAN };
  g_autofree char *file = NULL, *spelled = NULL;
  guint64 line;

  if (!g_str_has_prefix (address, "0x") || !pfo_scan_hex (&address, &instruction.address) || !g_ascii_isalpha (*text)
      || listing->len >= MAX_INSTRUCTIONS
      || (listing->len > 0 && g_array_index (listing, PfoInstruction, listing->len - 1).address >= instruction.address))
    return FALSE;
  if (colon != NULL && colon > location && pfo_parse_u64 (colon + 1, &line) && line <= G_MAXINT)
    {
      instruction.file = pfo_maqao_sheet_keep (store, file = g_strndup (location, colon - location));
      instruction.line = (guint32) line;
    }
  instruction.text = pfo_maqao_sheet_keep (store, spelled = respell (text));
  g_array_append_val (listing, instruction);
  return TRUE;
}

void
pfo_maqao_listing_add_table (GArray *listing, PfoMaqaoSheet *store, const PfoMaqaoCsv *csv)
{
  for (guint row = 0; csv != NULL && row < csv->rows->len; row++)
    pfo_maqao_listing_add (listing, store, pfo_maqao_csv_text (csv, row, "address"),
                           pfo_maqao_csv_text (csv, row, "source_location"), pfo_maqao_csv_text (csv, row, "insn"));
}

PfoLoopBody *
pfo_maqao_listing_inspect (const GArray *listing)
{
  g_autoptr (PfoDisassembly) disassembly = pfo_disassembly_new (EM_X86_64);
  g_autoptr (PfoLoopNest) nest = NULL;
  const PfoInstruction *all = (const PfoInstruction *) listing->data;

  for (guint i = 0; i < listing->len; i++)
    pfo_disassembly_append (disassembly, all[i].address, all[i].text);
  nest = pfo_loop_nest_new (disassembly);
  return nest->loops->len > 0 ? pfo_loop_body_new (disassembly, nest, 0, NULL) : NULL;
}
