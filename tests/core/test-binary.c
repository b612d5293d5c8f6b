/* Symbol tables, and loops in machine code that is given as bytes so that it needs no particular processor. */
#include <elf.h>
#include <string.h>

#include "binary/pfo-binary.h"
#include "binary/pfo-loop-nest.h"
#include "binary/pfo-unwind.h"
#include "support/test-files.h"
#include "support/test-programs.h"

static const char *
name_at (const PfoSymbolTable *table, guint64 address)
{
  gint index = pfo_symbol_table_lookup (table, address);

  return index >= 0 ? pfo_symbol_table_get (table, index)->name : NULL;
}

static void
test_symbols (void)
{
  static const PfoAddressSymbol symbols[] = {
    { 0x300, 0x900, "label", PFO_BINDING_LOCAL, FALSE },     { 0x100, 0x200, "__libc_send", PFO_BINDING_GLOBAL, TRUE },
    { 0x100, 0x200, "send_weakly", PFO_BINDING_WEAK, TRUE }, { 0x100, 0x200, "send", PFO_BINDING_GLOBAL, TRUE },
    { 0x140, 0x150, "enclosed", PFO_BINDING_LOCAL, TRUE },   { 0x400, 0x410, "last", PFO_BINDING_LOCAL, TRUE },
  };
  g_autoptr (PfoSymbolTable) table = pfo_symbol_table_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (symbols); i++)
    pfo_symbol_table_add (table, &symbols[i]);
  pfo_symbol_table_finish (table);
  g_assert_null (name_at (table, 0xff));
  g_assert_cmpstr (name_at (table, 0x100), ==, "send");
  g_assert_cmpstr (name_at (table, 0x14f), ==, "enclosed");
  g_assert_cmpstr (name_at (table, 0x150), ==, "send");
  g_assert_null (name_at (table, 0x200));
  g_assert_cmpstr (name_at (table, 0x3ff), ==, "label");
  g_assert_null (name_at (table, 0x410));
}

static void
test_kallsyms (void)
{
  static const char hidden[] = "0000000000000000 T _text\n0000000000000000 t schedule\n";
  static const char shown[] = "ffffffff81000000 T _text\nrubbish\nffffffffc0000000 t ext4_read\t[ext4]";
  guint64 anchor;
  g_autoptr (PfoSymbolTable) empty = pfo_symbol_table_parse_kallsyms (hidden, strlen (hidden), "_text", &anchor);
  g_autoptr (PfoSymbolTable) table = pfo_symbol_table_parse_kallsyms (shown, strlen (shown), "_text", &anchor);

  g_assert_cmpuint (pfo_symbol_table_get_size (empty), ==, 0);
  g_assert_cmphex (anchor, ==, 0xffffffff81000000);
  g_assert_cmpstr (name_at (table, 0xffffffffc0000010), ==, "ext4_read");
  g_assert_null (name_at (table, 0xffffffffa0000000));
}

static void
test_packed_table (void)
{
  static const char map[] = "300 10 last\n100 80 outer\n120 10 inner\n";
  static const char *const damaged[] = {
    "([], [], [], b'a')",          "([1], [2], [0], [])",   "([1, 2], [2], [0, 0], b'a')",
    "([1, 2], [2, 3], [0], b'a')", "([1], [2], [2], b'a')", "([1], [2], [0], [97])",
  };
  g_autoptr (PfoSymbolTable) table = pfo_symbol_table_parse_jit_map (map, strlen (map));
  g_autoptr (GVariant) packed = g_variant_ref_sink (pfo_symbol_table_pack (table));
  g_autoptr (PfoSymbolTable) copy = pfo_symbol_table_unpack (packed);

  g_clear_pointer (&packed, g_variant_unref);
  g_assert_cmpstr (name_at (copy, 0x120), ==, "inner");
  for (guint64 address = 0; address < 0x400; address++)
    g_assert_cmpstr (name_at (copy, address), ==, name_at (table, address));
  for (gsize i = 0; i < G_N_ELEMENTS (damaged); i++)
    {
      g_autoptr (GVariant) bad =
          g_variant_parse (G_VARIANT_TYPE (PFO_SYMBOL_TABLE_PACKED), damaged[i], NULL, NULL, NULL);

      g_assert_nonnull (bad);
      g_assert_null (pfo_symbol_table_unpack (bad));
    }
}

static void
test_plt (gconstpointer compiler)
{
  g_autofree char *path = test_build_program (compiler, "kernels.c", "linked");
  g_autoptr (PfoBinary) binary = path != NULL ? pfo_binary_open (path) : NULL;
  g_autoptr (GString) calls = g_string_new (NULL);

  if (path == NULL)
    return;

  const PfoSymbolTable *symbols = pfo_binary_get_symbols (binary);

  for (guint i = 0; i < pfo_symbol_table_get_size (symbols); i++)
    {
      const PfoAddressSymbol *symbol = pfo_symbol_table_get (symbols, i);
      gsize size = symbol->end - symbol->start;

      if (!g_str_equal (symbol->name, "read_clock"))
        continue;

      g_autoptr (PfoDisassembly) code =
          pfo_disassemble (pfo_binary_get_machine (binary), pfo_binary_get_code (binary, symbol->start, size), size,
                           symbol->start, symbols);

      for (guint at = 0; at < code->operations->len; at++)
        g_string_append (calls, pfo_disassembly_get (code, at)->text);
    }
  g_assert_nonnull (strstr (calls->str, "<clock_gettime@plt>"));
}

#ifdef __x86_64__
static void
test_unwinding_from_plt (void)
{
  g_autofree char *path = test_build_program ("gcc -O1 -fcf-protection=none -Wl,-z,lazy", "kernels.c", "lazy");
  g_autoptr (PfoBinary) binary = path != NULL ? pfo_binary_open (path) : NULL;
  const guint64 stack[] = { 0x1111, 0x2222 };
  guint64 stub = 0;

  if (path == NULL)
    return;

  const PfoSymbolTable *symbols = pfo_binary_get_symbols (binary);
  g_autoptr (PfoUnwindTable) table = pfo_unwind_table_new (binary);

  for (guint i = 0; i < pfo_symbol_table_get_size (symbols); i++)
    if (g_str_equal (pfo_symbol_table_get (symbols, i)->name, "fork@plt"))
      stub = pfo_symbol_table_get (symbols, i)->start;

  /* By its eleventh byte, a stub has pushed a word. */
  for (guint pushed = 0; pushed < 2; pushed++)
    {
      PfoUnwindState state = { .machine = EM_X86_64,
                               .pc = stub + 11 * pushed,
                               .known = 1 << pfo_unwind_get_stack_register (EM_X86_64),
                               .stack = (const guint8 *) stack,
                               .stack_size = sizeof stack };

      const PfoUnwindRule *rule = pfo_unwind_table_lookup (table, state.pc);
      PfoStep step;

      pfo_unwind_step (&(PfoUnwindState *){ &state }, &rule, &step, 1);
      g_assert_cmpint (step, ==, PFO_STEP_CALLER);
      g_assert_cmphex (state.pc, ==, stack[pushed]);
    }
}
#endif

static void
test_not_binaries (void)
{
  g_autofree char *text = test_scratch_file ("text", "\177ELF, but no more", -1);
  g_autofree char *folder = g_path_get_dirname (text);

  g_assert_null (pfo_binary_open (text));
  g_assert_null (pfo_binary_open (folder));
}

/* One character for each instruction: its innermost loop, or '.'. */
static PfoLoopNest *
assert_loops (guint machine, const void *bytes, gsize size, const PfoSymbolTable *symbols, const char *expected)
{
  g_autoptr (PfoDisassembly) code = pfo_disassemble (machine, bytes, size, 0x1000, symbols);
  g_autoptr (GString) found = g_string_new (NULL);
  PfoLoopNest *nest = pfo_loop_nest_new (code);

  for (guint i = 0; i < code->operations->len; i++)
    g_string_append_c (found, nest->innermost[i] != PFO_NO_LOOP ? (char) ('0' + nest->innermost[i]) : '.');
  g_assert_cmpstr (found->str, ==, expected);
  return nest;
}

static void
test_x86_nest (void)
{
  static const guint8 code[] = {
    0x31, 0xc0,                   /* 00: xor %eax, %eax */
    0xc5, 0xfd, 0x58, 0x07,       /* 02: vaddpd (%rdi), %ymm0, %ymm0 */
    0xc5, 0xfb, 0x58, 0xc9,       /* 06: vaddsd %xmm1, %xmm0, %xmm1 */
    0xff, 0xc8,                   /* 0a: dec %eax */
    0x75, 0xf4,                   /* 0c: jne 02 */
    0xff, 0xc9,                   /* 0e: dec %ecx */
    0x75, 0xee,                   /* 10: jne 00 */
    0x62, 0xf2, 0x7d, 0x48, 0x50, /* 12: vpdpbusd 64(%rax,%rbx), %zmm0, %zmm1, unknown to capstone 4 */
    0x4c, 0x18, 0x01,             /*     … */
    0x75, 0xf6,                   /* 1a: jne 12 */
    0xc3,                         /* 1c: ret */
  };
  g_autoptr (PfoLoopNest) nest = assert_loops (EM_X86_64, code, sizeof code, NULL, "011110022.");

  g_assert_cmpuint (pfo_loop_nest_get (nest, 1)->parent, ==, 0);
  g_assert_cmpuint (pfo_loop_nest_get (nest, 2)->parent, ==, PFO_NO_LOOP);
  g_assert_cmpuint (pfo_loop_nest_get (nest, 1)->n_vector, ==, 1);
  g_assert_cmpuint (pfo_loop_nest_get (nest, 1)->n_scalar, ==, 1);
  g_assert_cmpuint (pfo_loop_nest_get (nest, 1)->vector_width, ==, 256);
  g_assert_cmpuint (pfo_loop_nest_get (nest, 2)->vector_width, ==, 512);
  g_assert_false (nest->is_guessed);
}

static void
test_x86_odd_flow (void)
{
  static const guint8 backward_jump[] = { 0x74, 0x01, 0xc3, 0xff, 0xc0, 0xeb, 0xfb };
  static const guint8 two_runs[] = { 0x74, 0x02, 0xff, 0xc0, 0xff, 0xc9, 0x75, 0xfa, 0xc3 };
  static const guint8 switch_cases[] = { 0xff, 0xe0, 0x90, 0xff, 0xc0, 0xeb, 0xf9, 0xc3 };
  static const guint8 fatal_call[] = { 0xe8, 0xfb, 0x0f, 0x00, 0x00, 0xeb, 0xf9 };
  g_autoptr (PfoSymbolTable) symbols = pfo_symbol_table_parse_jit_map ("2000 10 abort@plt", 17);

  pfo_loop_nest_free (assert_loops (EM_X86_64, backward_jump, sizeof backward_jump, NULL, "...."));
  pfo_loop_nest_free (assert_loops (EM_X86_64, two_runs, sizeof two_runs, NULL, ".000."));
  pfo_loop_nest_free (assert_loops (EM_X86_64, switch_cases, sizeof switch_cases, NULL, "0.00."));
  pfo_loop_nest_free (assert_loops (EM_X86_64, fatal_call, sizeof fatal_call, NULL, "00"));
  pfo_loop_nest_free (assert_loops (EM_X86_64, fatal_call, sizeof fatal_call, symbols, ".."));
}

/* The second time, the instructions are known already. */
static void
test_x86_at_two_addresses (void)
{
  static const guint8 bytes[] = {
    0x48, 0x89, 0xc7, 0x48, 0x89, 0x47, 0x08, 0x48, 0x89, 0x47, 0x10, 0x75, 0x03, 0xc7, 0xf8, 0x00, 0x00,
    0x00, 0x00, 0xe8, 0x00, 0x00, 0x00, 0x00, 0x53, 0x53, 0x0f, 0x1f, 0x84, 0x00, 0,    0,    0,    0,
  };

  for (guint start = 0x1000; start <= 0x2000; start += 0x1000)
    {
      g_autoptr (PfoDisassembly) code = pfo_disassemble (EM_X86_64, bytes, sizeof bytes, start, NULL);
      g_autoptr (GString) found = g_string_new (NULL);
      g_autofree char *expected =
          g_strdup_printf ("movq %%rax, %%rdi; movq %%rax, 8(%%rdi); movq %%rax, 0x10(%%rdi); jne 0x%x; xbegin 0x%x; "
                           "callq 0x%x; pushq %%rbx; pushq %%rbx; nopl (%%rax, %%rax); ",
                           start + 0x10, start + 0x13, start + 0x18);

      for (guint i = 0; i < code->operations->len; i++)
        g_string_append_printf (found, "%s; ", pfo_disassembly_get (code, i)->text);
      g_assert_cmpstr (found->str, ==, expected);
    }
}

static void
test_aarch64_nest (void)
{
  const guint32 code[] = {
    GUINT32_TO_LE (0x1e622820), /* 00: fadd d0, d1, d2 */
    GUINT32_TO_LE (0x3cc10401), /* 04: ldr q1, [x0], #16 */
    GUINT32_TO_LE (0x4e21d400), /* 08: fadd v0.4s, v0.4s, v1.4s */
    GUINT32_TO_LE (0xf1000421), /* 0c: subs x1, x1, #1 */
    GUINT32_TO_LE (0x54ffffa1), /* 10: b.ne 04 */
    GUINT32_TO_LE (0xb5ffff62), /* 14: cbnz x2, 00 */
    GUINT32_TO_LE (0xd65f03c0), /* 18: ret */
  };
  g_autoptr (PfoLoopNest) nest = assert_loops (EM_AARCH64, code, sizeof code, NULL, "011110.");

  g_assert_cmpuint (pfo_loop_nest_get (nest, 0)->n_scalar, ==, 1);
  g_assert_cmpuint (pfo_loop_nest_get (nest, 1)->n_vector, ==, 2);
  g_assert_cmpuint (pfo_loop_nest_get (nest, 1)->vector_width, ==, 128);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/binary/symbols", test_symbols);
  g_test_add_func ("/binary/x86-at-two-addresses", test_x86_at_two_addresses);
  g_test_add_func ("/binary/kallsyms", test_kallsyms);
  g_test_add_func ("/binary/packed-table", test_packed_table);
  g_test_add_data_func ("/binary/plt/lazy", "gcc -O1", test_plt);
#ifdef __x86_64__
  g_test_add_data_func ("/binary/plt/protected", "gcc -O1 -fcf-protection -Wl,-z,ibtplt,-z,now", test_plt);
  g_test_add_func ("/binary/plt/unwinding", test_unwinding_from_plt);
#endif
  g_test_add_func ("/binary/not-binaries", test_not_binaries);
  g_test_add_func ("/binary/loops/x86", test_x86_nest);
  g_test_add_func ("/binary/loops/odd-flow", test_x86_odd_flow);
  g_test_add_func ("/binary/loops/aarch64", test_aarch64_nest);
  return g_test_run ();
}
