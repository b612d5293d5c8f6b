/* The shortcut to stack frames, against libdw. */
#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>

#include "binary/pfo-binary.h"
#include "binary/pfo-elf-symbols.h"
#include "binary/pfo-plain-frames.h"
#include "support/test-programs.h"

/* Of a large library, spread evenly. */
#define MAX_ADDRESSES 50000

/* That of x86-64; the one of AArch64 is higher. */
#define FIRST_RETURN_REGISTER 16

static void
assert_same_register (Dwarf_Frame *expected, const PfoPlainFrame *frame, guint target)
{
  Dwarf_Op room[3], *operations;
  size_t count;

  g_assert_cmpint (dwarf_frame_register (expected, (int) target, room, &operations, &count), ==, 0);
  g_assert_cmpint (count > 0, ==, frame->saved >> target & 1);
  if (count == 0)
    {
      /* libdw takes for lost a return address that assembly keeps in a scratch register, as glibc's does in x15. */
      g_assert_true (operations == NULL || target != frame->return_register || target < FIRST_RETURN_REGISTER);
      return;
    }
  g_assert_cmpint (operations[0].atom, ==, DW_OP_call_frame_cfa);
  g_assert_cmpint (count > 1 ? (gint64) operations[1].number : 0, ==, frame->offsets[target]);
}

static void
assert_same_frame (Dwarf_CFI *cfi, guint machine, guint64 address, const PfoPlainFrame *frame, guint64 end)
{
  g_autofree Dwarf_Frame *expected = NULL;
  Dwarf_Addr expected_end;
  bool is_signal_frame;
  Dwarf_Op *cfa;
  size_t count;

  g_assert_cmpint (dwarf_cfi_addrframe (cfi, address, &expected), ==, 0);
  g_assert_cmpint (dwarf_frame_info (expected, NULL, &expected_end, &is_signal_frame), ==, frame->return_register);
  g_assert_false (is_signal_frame);
  g_assert_cmphex (end, ==, expected_end);
  g_assert_cmpint (dwarf_frame_cfa (expected, &cfa, &count), ==, 0);
  g_assert_cmpuint (count, ==, 1);
  g_assert_cmpuint (cfa->number, ==, frame->cfa_register);
  g_assert_cmpuint (cfa->number2, ==, frame->cfa_offset);
  for (guint target = 0; target <= frame->return_register; target++)
    if (target != pfo_unwind_get_stack_register (machine))
      assert_same_register (expected, frame, target);
}

static void
assert_same_frames (const char *path)
{
  g_autoptr (PfoBinary) binary = pfo_binary_open (path);
  Elf *elf = pfo_binary_get_elf (binary);
  Dwarf_CFI *cfi = dwarf_getcfi_elf (elf);
  guint n_asked = 0, n_found = 0;
  PfoPlainFrames frames;
  GElf_Shdr text;

  g_assert_nonnull (pfo_elf_find_section (elf, ".text", &text));
  pfo_plain_frames_init (&frames, elf);
  for (guint64 offset = 0; offset < text.sh_size; offset += text.sh_size / MAX_ADDRESSES + 1, n_asked++)
    {
      guint64 address = text.sh_addr + offset, first, end;
      PfoPlainFrame frame;

      if (!pfo_plain_frames_find (&frames, address, &frame, &first, &end))
        continue;
      g_assert_true (first <= address && address < end);
      assert_same_frame (cfi, pfo_binary_get_machine (binary), address, &frame, end);
      assert_same_frame (cfi, pfo_binary_get_machine (binary), first, &frame, end);
      n_found++;
    }
  g_assert_cmpuint (n_found, >, n_asked / 2);
  dwarf_cfi_end (cfi);
}

static void
test_program (gconstpointer compiler)
{
  g_autofree char *path = test_build_program (compiler, "kernels.c", "program");

  if (path != NULL)
    assert_same_frames (path);
}

static void
test_library (gconstpointer symbol)
{
  Dl_info library;

  g_assert_true (dladdr (dlsym (RTLD_DEFAULT, symbol), &library));
  assert_same_frames (library.dli_fname);
}

/* The entries are copied, so that AddressSanitizer sees a read past them. */
static void
test_damage (void)
{
  g_autofree char *path = test_build_program ("gcc -O2", "kernels.c", "program");
  g_autoptr (PfoBinary) binary = path != NULL ? pfo_binary_open (path) : NULL;
  PfoPlainFrames frames;
  GElf_Shdr text;

  if (path == NULL)
    return;
  pfo_elf_find_section (pfo_binary_get_elf (binary), ".text", &text);
  pfo_plain_frames_init (&frames, pfo_binary_get_elf (binary));

  const Elf_Data whole = *frames.entries;

  for (guint round = 0; round < 2000; round++)
    {
      g_autofree guint8 *bytes = g_memdup2 (whole.d_buf, whole.d_size);
      Elf_Data damaged = whole;

      for (guint i = 0; i < 4; i++)
        bytes[g_test_rand_int_range (0, (gint32) whole.d_size)] = (guint8) g_test_rand_int ();
      damaged.d_buf = bytes;
      frames.entries = &damaged;
      for (guint64 address = text.sh_addr; address < text.sh_addr + text.sh_size; address += 16)
        {
          guint64 first, end;
          PfoPlainFrame frame;

          if (pfo_plain_frames_find (&frames, address, &frame, &first, &end))
            g_assert_true (first <= address && address < end && frame.cfa_register < PFO_MAX_REGISTERS);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/plain-frames/gcc", "gcc -O2", test_program);
  g_test_add_data_func ("/plain-frames/clang", "clang -O0", test_program);
  g_test_add_data_func ("/plain-frames/aarch64",
                        "aarch64-linux-gnu-gcc -O2 -static -Wl,--eh-frame-hdr -mbranch-protection=standard",
                        test_program);
  g_test_add_data_func ("/plain-frames/libc", "gnu_get_libc_version", test_library);
  g_test_add_data_func ("/plain-frames/glib", "g_free", test_library);
  g_test_add_func ("/plain-frames/damage", test_damage);
  return g_test_run ();
}
