#include "symbols/pfo-category.h"
#include "symbols/pfo-module-name.h"
#include "symbols/pfo-symbol-key.h"
#include "symbols/pfo-symbol.h"

static void
test_decode (void)
{
  static const char *const cases[][2] = {
    { "main", NULL },
    { "solve.constprop.0", NULL },
    { "Curl_get_info", NULL },
    { "_Zinvalid", NULL },
    { "memcpy@plt", NULL },
    { "_ZN4grid4stepEi", "grid::step(int)" },
    { "_ZN4grid4stepEi@plt", "grid::step(int)@plt" },
    { "_ZN4grid4stepEi.isra.0", "grid::step(int) [clone .isra.0]" },
    { "_ZN4grid4step17h0123456789abcdefE", "grid::step" },
    { "_RNvC6_123foo3bar", "123foo::bar" },
    { "grid::step::h0123456789abcdef", "grid::step" },
    { "_$LT$a..B$u20$as$u20$c..D$GT$::run", "<a::B as c::D>::run" },
    { "Main_sumzuall_info", "Main.sum_all" },
    { "base_GHCziBase_zpzp_info", "GHC.Base.++" },
    { "__wave_MOD_advance", "wave::advance" },
    { "wave_mp_advance_", "wave::advance" },
    { "_QMwavePadvance", "wave::advance" },
    { "advance$wave_", "wave::advance" },
    { "sweep_._omp_fn.2", "sweep [OpenMP #2]" },
    { "_ZN4grid4stepEi._omp_fn.0", "grid::step(int) [OpenMP #0]" },
    { "__nv_sweep___PARALLEL_F2L38_1", "sweep_ [OpenMP L38]" },
    { "L_main_52__par_loop1_2.26", "main [OpenMP L52]" },
    { ".omp_outlined..3", "[OpenMP #3]" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = pfo_symbol_decode (cases[i][0]);

      g_assert_cmpstr (name, ==, cases[i][1]);
    }
}

static void
test_exponential_name (void)
{
  g_autoptr (GString) symbol = g_string_new ("_Z1f1A1BIS_S_E");

  for (const char *digit = "123456789ABCDEFGHIJKLMNOPQRSTUV"; *digit != '\0'; digit++)
    g_string_append_printf (symbol, "S0_IS%c_S%c_E", *digit, *digit);
  g_assert_null (pfo_symbol_decode (symbol->str));
}

static char *
key_name (const char *symbol)
{
  g_auto (PfoSymbolKey) key;

  pfo_symbol_key_init (&key, symbol);
  return pfo_symbol_key_to_name (&key);
}

static void
test_keys (void)
{
  static const char *const cases[][2] = {
    { "walk.part.0.constprop.0", "walk" },
    { "walk.llvm.4471190223", "walk" },
    { "walk.cold", "walk" },
    { "walk.avx2.0", "walk" },
    { "walk.2", "walk.2" },
    { "pkg.part", "pkg.part" },
    { "walk(int) [clone .isra.0] [clone .cold]", "walk(int)" },
    { "walk@@GLIBC_2.14", "walk" },
    { "walk@plt", "walk@plt" },
    { "__GI___walk", "__walk" },
    { "_Z3sumIfEvPT_", "sum<float>(float*)" },
    { "std::pair<int, int> a::b<c<int> >(int) const", "a::b<c<int>>(int) const" },
    { "bool operator< <int>(A<int>)", "operator< <int>(A<int>)" },
    { "_QPwalk", "walk_" },
    { "walk_._omp_fn.0", "walk [OpenMP]" },
    { "walk_.DIR.OMP.PARALLEL.LOOP.2711.split716", "walk [OpenMP]" },
    { "__nv_walk__PARALLEL_F1L4_1", "walk [OpenMP]" },
    { "L_walk_20__par_region0_2_0", "walk [OpenMP]" },
    { "walk.omp_outlined.1", "walk [OpenMP]" },
    { "walk..omp_par", "walk [OpenMP]" },
    { "walk__cray$mt$p0001", "walk [OpenMP]" },
    { "A::walk() [clone ._omp_fn.0]", "A::walk() [OpenMP]" },
    { "__nv_MAIN__F1L38_1", "MAIN [OpenMP]" },
    { "MAIN__._omp_fn.0", "MAIN [OpenMP]" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = key_name (cases[i][0]);

      g_assert_cmpstr (name, ==, cases[i][1]);
    }
}

static void
test_parameters (void)
{
  static const char *const cases[][2] = {
    { "a::f(int (*)(int)) const", "(int (*)(int)) const" },
    { "a::operator()(int)", "(int)" },
    { "a::operator()", NULL },
    { "f()::{lambda(int)#1}::run", NULL },
    { "run (main.py:12)", NULL },
    { "(program)", NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (PfoSymbolKey) key;

      pfo_symbol_key_init (&key, cases[i][0]);
      g_assert_cmpstr (key.parameters, ==, cases[i][1]);
    }
}

static void
test_addresses (void)
{
  g_assert_true (pfo_symbol_is_address ("0x00007f3a1c2b"));
  g_assert_true (pfo_symbol_is_address ("0000000000000000"));
  g_assert_true (pfo_symbol_is_address ("ffffffffb3a01c2b"));
  g_assert_true (pfo_symbol_is_address ("app+0x1a2c"));
  g_assert_false (pfo_symbol_is_address ("deadbeef"));
  g_assert_false (pfo_symbol_is_address ("[unknown]"));
  g_assert_true (pfo_symbol_is_unresolved ("[unknown]"));
}

static void
test_shorten (void)
{
  static const char name[] = "void geo::mesh::Tree<std::pair<int, long>>::visit<Order>(Node const&, unsigned long)";
  static const struct
  {
    const char *name;
    guint max_chars;
    const char *expected;
  } cases[] = {
    { name, 200, name },
    { name, 60, "geo::mesh::Tree<std::pair<int, long>>::visit<Order>(…)" },
    { name, 50, "geo::mesh::Tree<std::pair<…>>::visit<Order>(…)" },
    { name, 35, "geo::mesh::Tree<…>::visit<…>(…)" },
    { name, 24, "…::Tree<…>::visit<…>(…)" },
    { "<geo::Tree<alloc::Box<u8>> as Drop>::drop", 32, "<geo::Tree<…> as Drop>::drop" },
    { "sweep(int, double, long) [OpenMP #1]", 22, "sweep(…) [OpenMP #1]" },
    { "éééééééééé", 5, "éé…éé" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *shortened = pfo_symbol_shorten (cases[i].name, cases[i].max_chars);

      g_assert_cmpstr (shortened, ==, cases[i].expected);
    }
}

static void
test_module_keys (void)
{
  static const char *const cases[][2] = {
    { "/lib/libc-2.17.so", "libc.so" },
    { "libc.so.6", "libc.so" },
    { "libz.so.1.2.11", "libz.so" },
    { "libpng16.so.16", "libpng16.so" },
    { "libpython3.11.so.1.0", "libpython.so" },
    { "libopenblasp-r0.3.21.so", "libopenblasp.so" },
    { "ld-linux-x86-64.so.2", "ld.so" },
    { "ld-2.31.so", "ld.so" },
    { "bench-0f1e2d3c4b5a6978", "bench" },
    { "app-gcc", "app-gcc" },
    { "[kernel.kallsyms]", "[kernel]" },
    { "/boot/vmlinux-6.1", "[kernel]" },
    { "[JIT] tid 42", "[JIT]" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *key = pfo_module_name_key (cases[i][0]);

      g_assert_cmpstr (key, ==, cases[i][1]);
    }
}

static void
test_categories (void)
{
  static const char *const rules[] = { "Solver = cg_*", "broken", "Codec = module:libz*", NULL };
  static const char *const cases[][4] = {
    { "step", "app", NULL, "Application" },
    { "read", "app", NULL, "Application" },
    { "read", "libc.so.6", NULL, "I/O" },
    { "__GI___libc_malloc", "libc-2.17.so", NULL, "Memory" },
    { "operator new(unsigned long)", "libstdc++.so.6", NULL, "Memory" },
    { "__memmove_avx_unaligned_erms", "libc.so.6", NULL, "String" },
    { "memcpy", "[kernel.kallsyms]", NULL, "Kernel" },
    { "exp", "libm.so.6", NULL, "Math" },
    { "0x1234", "libgomp.so.1", NULL, "OpenMP" },
    { "0x1234", NULL, NULL, "Unknown" },
    { "png_read", "libpng16.so.16", NULL, "Other libraries" },
    { "poll", "libc.so.6", "MPI", "MPI" },
    { "cg_step", "app", "Application", "Solver" },
    { "deflate", "/lib/libz.so.1", NULL, "Codec" },
  };
  g_autoptr (PfoCategorizer) categorizer = pfo_categorizer_new (rules);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpstr (pfo_categorizer_classify (categorizer, cases[i][0], cases[i][1], cases[i][2]), ==, cases[i][3]);
  g_assert_false (pfo_category_rule_is_valid ("broken"));
}

static void
test_shorten_cut_name (void)
{
  g_autofree char *in_parameters =
      pfo_symbol_shorten ("double mill::draw<double, 53ul>(std::engine<unsigned long, 32u...", 20);
  g_autofree char *in_arguments = pfo_symbol_shorten ("double mill::draw<double, 53ul, std::engine<unsigned lo...", 20);

  g_assert_cmpstr (in_parameters, ==, "mill::draw<…>(…)");
  g_assert_cmpstr (in_arguments, ==, "mill::draw<…>");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/symbols/decode", test_decode);
  g_test_add_func ("/symbols/exponential-name", test_exponential_name);
  g_test_add_func ("/symbols/keys", test_keys);
  g_test_add_func ("/symbols/parameters", test_parameters);
  g_test_add_func ("/symbols/addresses", test_addresses);
  g_test_add_func ("/symbols/shorten", test_shorten);
  g_test_add_func ("/symbols/module-keys", test_module_keys);
  g_test_add_func ("/symbols/categories", test_categories);
  g_test_add_func ("/symbols/shorten-cut-name", test_shorten_cut_name);
  return g_test_run ();
}
