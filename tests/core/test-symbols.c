#include "symbols/pfo-category.h"
#include "symbols/pfo-module-name.h"
#include "symbols/pfo-namespace.h"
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
    { "0x00000000006a3f10", 18, "0x00000000006a3f10" },
    { "0x00000000006a3f10", 12, "0x6a3f10" },
    { "0x00000000006a3f10", 5, "…3f10" },
    { "0x0000000000000000", 5, "0x0" },
    { name, 200, name },
    { name, 60, "geo::mesh::Tree<std::pair<int, long>>::visit<Order>(…)" },
    { name, 50, "geo::mesh::Tree<pair<int, long>>::visit<Order>(…)" },
    { name, 45, "geo::mesh::Tree<pair<…>>::visit<Order>(…)" },
    { name, 35, "…::Tree<pair<…>>::visit<Order>(…)" },
    { name, 24, "…::Tree<…>::visit<…>(…)" },
    { name, 16, "…::Tree::visit" },
    { name, 8, "visit" },
    { "<geo::Tree<alloc::Box<u8>> as Drop>::drop", 34, "<geo::Tree<Box<u8>> as Drop>::drop" },
    { "<geo::Tree<alloc::Box<u8>> as Drop>::drop", 32, "geo::Tree<Box<…>>::drop" },
    { "<alloc::heap::Heap<net::queue::Packet>>::pop", 24, "…::Heap<Packet>::pop" },
    { "<alloc::heap::Heap<net::timer::Alarm>>::pop", 24, "…::Heap<Alarm>::pop" },
    { "geo::mesh::refine::{closure#1}", 20, "refine::{closure#1}" },
    { "geo::mesh::sort::<geo::Point>", 6, "sort" },
    { "geo::Vec::operator<<(geo::Vec const&)", 12, "operator<<" },
    { "java/util/zip/Deflater.deflate", 18, "…Deflater.deflate" },
    { "net/http.(*conn).serve.func1", 12, "…serve.func1" },
    { "sweep(int, double, long) [OpenMP #1]", 22, "sweep(…) [OpenMP #1]" },
    { "éééééééééé", 5, "éééé…" },
    { "blas_kernel_for_doubles_zen", 17, "blas_ker…bles_zen" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *shortened = pfo_symbol_shorten (cases[i].name, cases[i].max_chars);

      g_assert_cmpstr (shortened, ==, cases[i].expected);
    }
}

static void
test_vector_variants (void)
{
  static const char *const cases[][2] = {
    { "_ZGVeN16v_tanhf", "tanhf [AVX-512 ×16]" },
    { "_ZGVdM4vv_pow@@GLIBC_2.22", "pow [AVX2 ×4, masked]@@GLIBC_2.22" },
    { "_ZGVsMxv_sin", "sin [SVE, masked]" },
    { "_ZGVbN2v__ZN3geo4normEd", "geo::norm(double) [SSE ×2]" },
    { "_ZGVN3geo5cacheE", "guard variable for geo::cache" },
    { "_ZGVe", NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = pfo_symbol_decode (cases[i][0]);

      g_assert_cmpstr (name, ==, cases[i][1]);
    }
}

static void
test_namespaces (void)
{
  /* A symbol, its outermost namespace, its innermost, and its file. */
  static const char *const cases[][4] = {
    { "_ZN4grid4mesh4stepEi.isra.0", "grid", "grid::mesh" },
    { "std::vector<int, std::allocator<int> >::push_back(int const&)", "std", "std::vector" },
    { "std::__cxx11::basic_string<char>::append(char const*)", "std", "std::basic_string" },
    { "std::pair<int, int> geo::find<geo::Point>(int)", "geo", "geo" },
    { "double mill::draw<double, 53ul, std::engine<unsigned lo...", "mill", "mill" },
    { "geo::Tree::walk(int) const::{lambda(int)#1}::operator()(int) const", "geo", "geo::Tree" },
    { "geo::Vec::operator std::string() const", "geo", "geo::Vec" },
    { "geo::Vec::operator<(geo::Vec const&)", "geo", "geo::Vec" },
    { "void (anonymous namespace)::fill<int>(int)", "(anonymous namespace)", "(anonymous namespace)" },
    { "geo::(anonymous namespace)::fill(int)", "geo", "geo" },
    { "sweep(geo::Grid&, int)" },
    { "net::queue::drain::{closure#1}", "net", "net::queue" },
    { "core::slice::sort::<net::Packet, net::order::{closure#0}>", "core", "core::slice" },
    { "<alloc::heap::Heap<net::Packet>>::pop", "alloc", "alloc::heap::Heap" },
    { "<&mut net::Queue as core::fmt::Debug>::fmt", "net", "net::Queue" },
    { "<u32 as keys::sort::Key>::order::<net::Packet>", "keys", "keys::sort::Key" },
    { "<[net::Packet] as keys::Key>::order", "keys", "keys::Key" },
    { "net::wire::<impl core::fmt::Debug for net::Packet>::fmt", "net", "net::Packet" },
    { "core::slice::<impl [T]>::reverse", "core", "core::slice" },
    { "_ZN4grid4step17h0123456789abcdefE", "grid", "grid" },
    { "containerszm0zi6zi7_DataziMapziInternal_balanceL_info", "containers", "containers:Data.Map.Internal" },
    { "ghczmprim_GHCziClasses_zeze_info", "ghc-prim", "ghc-prim:GHC.Classes" },
    { "Main_sumzuall_info", "Main", "Main" },
    { "stg_gc_noregs", "rts", "rts" },
    { "c1ab_info" },
    { "__wave_MOD_advance._omp_fn.0", "wave", "wave" },
    { "wave_mp_advance_", "wave", "wave" },
    { "Ljava/util/HashMap$Node;::get", "java", "java.util.HashMap" },
    { "java/util/HashMap:.get_[j]", "java", "java.util.HashMap" },
    { "int java.util.HashMap$Node.hash(java.lang.Object)", "java", "java.util.HashMap" },
    { "runtime.mallocgc", "runtime", "runtime" },
    { "main.run.func1.2", "main", "main" },
    { "net/http.(*conn).serve.func1", "net", "net/http.conn" },
    { "example.org/team/tool/lex.Scan[go.shape.int]", "example.org/team/tool", "example.org/team/tool/lex" },
    { "py::decode:/usr/lib/python3.12/json/decoder.py", "json", "json.decoder" },
    { "dot (/opt/env/lib/python3.9/site-packages/grid/core/__init__.py:12)", "grid", "grid.core" },
    { "<frozen importlib._bootstrap>:_load:680", "importlib", "importlib._bootstrap" },
    { "/srv/job/solve.py:main:4", "solve", "solve" },
    { "step", "solve", "solve", "/srv/job/solve.py" },
    { "step.part.0" },
    { "step._omp_fn.1" },
    { "counter.1234" },
    { "libz.so.1" },
    { "libz.so.1+0x1234" },
    { "memcpy@@GLIBC_2.14" },
    { "" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (GStrv) paths = pfo_symbol_list_namespaces (cases[i][0], cases[i][3]);

      g_assert_cmpstr (paths[0], ==, cases[i][1]);
      g_assert_cmpstr (paths[MAX (g_strv_length (paths), 1) - 1], ==, cases[i][2]);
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
  g_test_add_func ("/symbols/vector-variants", test_vector_variants);
  g_test_add_func ("/symbols/namespaces", test_namespaces);
  g_test_add_func ("/symbols/module-keys", test_module_keys);
  g_test_add_func ("/symbols/categories", test_categories);
  g_test_add_func ("/symbols/shorten-cut-name", test_shorten_cut_name);
  return g_test_run ();
}
