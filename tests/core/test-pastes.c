/* Reports as people post them in mails, commit messages and issues. */
#include "support/test-files.h"
#include "support/test-reports.h"
#include "symbols/pfo-symbol-key.h"

#define HEADING "# Overhead  Shared Object  Symbol\n"
#define TITLE(samples, event) "# Samples: " samples " of event '" event "'\n" HEADING
#define STAT(seconds) " Performance counter stats for 'a':\n  7  page-faults\n  " seconds " seconds time elapsed\n"

/* "Before{a=41.5 b=2} {a=27}": each run's name and elapsed time, and the shares of its default event. */
static char *
summarise (const PfoReport *report)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < report->runs->len; i++)
    {
      const PfoRun *run = test_run (report, i);
      const PfoProfile *profile = pfo_run_find_profile (run, NULL);

      g_string_append_printf (text, "%s%s", i > 0 ? " " : "", run->name != NULL ? run->name : "");
      if (!isnan (run->elapsed))
        g_string_append_printf (text, "@%g", run->elapsed);
      g_string_append_c (text, '{');
      for (PfoId id = 0; profile != NULL && id < run->functions->len; id++)
        if (pfo_columns_get (&profile->functions, PFO_ROLE_SHARE, id) > 0)
          g_string_append_printf (text, "%s%s=%g", text->str[text->len - 1] != '{' ? " " : "",
                                  pfo_run_function (run, id)->symbol,
                                  pfo_columns_get (&profile->functions, PFO_ROLE_SHARE, id));
      g_string_append_c (text, '}');
    }
  return g_string_free (text, FALSE);
}

/* A NULL `warning` means that there is none. */
static void
assert_paste (const char *text, const char *want, const char *warning)
{
  g_autoptr (PfoReport) report = test_import_text (text);
  g_autofree char *got = summarise (report);

  if (!g_str_equal (got, want) || (warning != NULL ? !test_warns (report, warning) : report->warnings->len > 0))
    g_error ("wanted %s, got %s (%s)", want, got,
             report->warnings->len > 0 ? (char *) report->warnings->pdata[0] : "no warning");
}

static void
assert_fixture (const char *name, const char *want)
{
  g_autoptr (GString) text = test_fixture_text (name);

  assert_paste (text->str, want, NULL);
}

static void
test_before_and_after (void)
{
  assert_fixture ("pastes/commit-message.txt", "Without the patch{berth_lock=38.2 tug_assign=6.1} "
                                               "With the patch applied{tug_assign=5.9 berth_lock=2.4}");
  assert_paste (HEADING "before\n 30.00%  m  [.] a\nafter\n 20.00%  m  [.] b\n", "before{a=30} after{b=20}", NULL);
  assert_paste ("--- BEFORE ---\n 30.00%  m  [.] a\n--- AFTER ---\n 20.00%  c  m  [.] a\n", "BEFORE{a=30} AFTER{a=20}",
                NULL);
  assert_paste ("1) gcc:\n 30.00% [.] a\n2) clang:\n 20.00% [.] a\n", "gcc{a=30} clang{a=20}", NULL);
  assert_paste (" 30.00%  m  [.] a\nwhich the series brings down to\n 20.00%  m  [.] a\n", "{a=30} {a=20}", NULL);
  assert_paste (" 30.00% [.] a\nIt drops to less\nthan 21%:\n 20.00% [.] a\nThanks", "{a=30} {a=20}", NULL);
  assert_paste (" 30.00%  m  [.] a\n\n 20.00%  m  [.] a\n", "{a=30} {a=20}", NULL);
  assert_paste (" 30.00% [.] a\n 9.00% [.] b\n 20.00% [.] a\n", "{a=30 b=9} {a=20}", NULL);
  assert_paste ("Before: 30.00%  m  [.] a\nAfter:  20.00%  m  [.] a\n", "Before{a=30} After{a=20}", NULL);
  assert_paste (" 30.00% [.] a  <- before\n 20.00% [.] a  <- after\n", "before{a=30} after{a=20}", NULL);
  assert_paste ("   Before:\n    30.00%  m  [.] a\n       |\n       ---a\n          main\n"
                "     After:\n    20.00%  m  [.] a\n",
                "Before{a=30} After{a=20}", NULL);
  assert_paste (" 30.00% [.] a     25.00% [.] b\n 20.00% [.] b     10.00% [.] a\n                   5.00% [.] c\n",
                "{a=30 b=20} {b=25 a=10 c=5}", "side by side");
  assert_paste ("Before: 311k requests a second, 3.2 ms each, on 64\n 30.00% [.] a\nAfter: 1.2M\n 20.00% [.] b\n",
                "Before{a=30} After{b=20}", NULL);
  assert_paste (" 30.00% -> 20.00%  m  [.] a\n  5.00% →  9.00%  m  [.] b\n", "{a=30 b=5} {a=20 b=9}", "side by side");
  assert_paste ("Before   After  Change  Symbol\n------\n30.00%  20.00%  -33.3%  [.] a\n", "{a=30} {a=20}",
                "side by side");
  assert_paste ("Before:\n30.00%  20.00%  [.] a\n", "{a=20}", NULL);
  assert_paste ("- 30.00% [.] a\n+ 20.00% [.] a\n", "{a=30 a=20}", "listed twice");
}

static void
test_pairs_of_other_tools (void)
{
  assert_paste ("Function,Time (s)\na,3\nb,1\n\nand with a cache\n\nb,1\na,1\n", "{a=75 b=25} {b=50 a=50}", NULL);
  assert_paste ("old\n\nm;a 3\nm;b 1\n\nnew\n\nm;a 1\nm;b 1\n", "{a=75 b=25} {a=50 b=50}", NULL);
  assert_paste ("3s 75% 75% 3s 75% a\n1s 25% 100% 1s 25% b\n1s 50% 50% 1s 50% a\n", "{a=75 b=25} {a=50}", NULL);
  assert_paste (
      "1 3.0 3.0 3.0 3.0 m.py:1(a)\n1 1.0 1.0 1.0 1.0 m.py:2(b)\n\nonce cached\n1 1.0 1.0 2.0 2.0 m.py:1(a)\n",
      "{a=75 b=25} {a=50}", "total time");
  assert_paste (" time   seconds   seconds    calls  ms/call  ms/call  name\n 75.00 3.00 3.00 a\n 25.00 4.00 1.00 b\n"
                "After:\n 50.00 1.00 1.00 a\n 50.00 2.00 1.00 b\n",
                "{a=75 b=25} After{a=50 b=50}", NULL);
}

static void
test_wrapped_rows_of_other_tools (void)
{
  assert_paste ("3s 75% 75% 3s 75%\nexample/pkg.A\n1s 25% 100% 1s 25% b\n", "{example/pkg.A=75 b=25}", NULL);
  assert_paste ("3s 75% 75% 3s 75%\n1s 25% 100% 1s 25% b\n", "{b=25}", "1 damaged");
  assert_paste (
      "2 function calls in 4.0 seconds\n1 3.0 3.0 3.0 3.0\nm.py:1(a)\n1 1.0 1.0 1.0 1.0 {built-in\nmethod len}\n"
      "1 0.0 0.0 4.0 4.0 m.py:9(main)\n",
      "{a=75 {built-in method len}=25}", NULL);
  assert_paste ("Function  CPU Time\nb           1.000s\nsort(int*,\nint*)       3.000s\n", "{b=25 int*)=75}",
                "1 damaged");
}

static void
test_one_report_in_parts (void)
{
  assert_paste (" 30.00% [.] a\n [...]\n 2.00% [.] b\nand a long way down\n 1.00% [.] c\n", "{a=30 b=2 c=1}", NULL);
  assert_paste (" 30.00% [.] a\nFurther down:\n 2.00% [.] b\n", "{a=30 b=2}", "part of the report above");
  assert_paste (" 30.00% [.] z\n\n 9.00% [.] y\n\n 3.00% [.] A::f\n\n 2.00% [.] A::f\n", "{z=30 y=9 A::f=3 A::f=2}",
                NULL);
}

static void
test_stat_beside_report (void)
{
  assert_fixture ("pastes/stat-and-report.txt",
                  "Before@3.03{fill_lock=70 open_gate=20} After@1.515{open_gate=45 fill_lock=40}");
  assert_paste (" 30.00% [.] a\n" STAT ("2.0") " 20.00% [.] a\n" STAT ("1.0"), "@2{a=30} @1{a=20}", NULL);
  assert_paste ("Before:\n" STAT ("2.0") "After:\n" STAT ("1.0") "Before:\n 30.00% [.] a\nAfter:\n 20.00% [.] a\n",
                "Before@2{a=30} After@1{a=20}", NULL);
  assert_paste (STAT ("2.0") STAT ("1.0") " 30.00% [.] a\n\n 20.00% [.] a\n", "@2{a=30} @1{a=20}", "same order");
  assert_paste ("Before:\n" STAT ("2.0") "After:\n 20.00% [.] a\n", "Before@2{} After{a=20}", NULL);
}

static void
test_prose_among_counters (void)
{
  g_autoptr (PfoReport) report = test_import_text (" Performance counter stats for 'a':\n  1.234.567  cycles\n\n"
                                                   "That was at 4,284,779 pps\nwith 8 threads\n");

  g_assert_cmpuint (test_run (report, 0)->counters->len, ==, 1);
}

static double
count_of (const PfoReport *report, guint run, guint counter)
{
  return g_array_index (test_run (report, run)->counters, PfoCounter, counter).count;
}

static void
test_counters_without_heading (void)
{
  g_autoptr (PfoReport) report = test_import_text ("With gcc it takes\n  4,100,200      cycles:u\n  7  l2_misses\n\n"
                                                   "and with clang\n3,100,200 cycles:u # 3.4 GHz\n"
                                                   "which saves\n1000 cycles\non each call\n");

  g_assert_cmpuint (report->runs->len, ==, 2);
  g_assert_cmpfloat (count_of (report, 0, 0), ==, 4100200);
  g_assert_cmpfloat (count_of (report, 0, 1), ==, 7);
  g_assert_cmpfloat (count_of (report, 1, 0), ==, 3100200);
  g_assert_cmpuint (test_run (report, 1)->counters->len, ==, 1);
  assert_paste ("Before:\n 9.00 msec task-clock\n 2.5 seconds time elapsed\n 30.00% [.] a\n"
                "After:\n 8.00 msec task-clock\n 1.5 seconds time elapsed\n 20.00% [.] a\n",
                "Before@2.5{a=30} After@1.5{a=20}", NULL);
  assert_paste ("Before:\n 30.00% [.] a\n 2.5 seconds time elapsed\nAfter:\n 20.00% [.] a\n 1.5 seconds time elapsed\n",
                "Before@2.5{a=30} After@1.5{a=20}", NULL);
  assert_paste ("Before:\n 2.5 +- 0.1 seconds time elapsed ( +- 4% )\nAfter:\n 1.5 seconds time elapsed\n",
                "Before@2.5{} After@1.5{}", NULL);
  assert_paste (" 30.00% [.] a\nThat is\n1200 cycles\na call.\n", "{a=30}", NULL);
  assert_paste ("main;a 3\nmain;b 1\n  4,100,200      cycles\n", "{a=75 b=25}", "line 3");
}

static void
test_command_before_kernel_symbol (void)
{
  assert_paste (" 7.00%  ferry-81  [k] copy\n 5.00%  barge  [k] copy\n", "{copy=12}", NULL);
  assert_paste (" 7.00%  [ferry]  [k] copy\n 5.00%  [barge]  [k] copy\n", "{copy=7 copy=5}", NULL);
}

static void
test_tables_among_others (void)
{
  assert_paste ("tow  /bin/m [Percent: local period]\n  Percent │\n  100.00 │  nop\n\n 30.00%  m  [.] a\n",
                "{tow=100} {a=30}", "annotated functions");
  assert_paste (
      "| Function | Self % |\n|-|-|\n| a | 30 |\n\nAnd in all:\n\n| Metric | Value |\n|-|-|\n| Pages | 12 |\n",
      "{a=30}", "line 7 lists no costs");
  assert_paste ("Function  CPU Time\na  3.0s\nb  1.0s\n\nThe trace would take\nat most:      160GB\n", "{a=75 b=25}",
                NULL);
  assert_paste ("3s 75% 75% 3s 75% a\n\nAfter it stops, each stack is turned into frames with their file names, "
                "lines, and function names.\n",
                "{a=75}", NULL);
}

static void
test_wrapped (void)
{
  assert_fixture ("pastes/wrapped.txt", "{granary_find_free_bin_by_order=40 granary_scan=25 "
                                        "Bin<Oat, Rye>::pour(int, double)=15 sweep=5}");
  assert_paste ("> 40.00%  cmd  [kernel]  [k]\n> a\n> 9.00%  cmd  [kernel]  [k] \n> b\n", "{a=40 b=9}", NULL);
  assert_paste ("=20\n    40.00%  kworker/u16:3    [kernel.kallsyms]              [k] granary_fi=\nnd\n"
                "     9.00%  kworker/u16:3    [kernel.kallsyms]              [k] b=20\n",
                "{granary_find=40 b=9}", NULL);
}

static void
test_marked (void)
{
  assert_fixture ("pastes/marked.txt",
                  "{throw_shuttle=31 beat_weft=22 raise_heddle=11 wind_beam=9 operator<< <char>(Out&, int)=4}");
  assert_paste (">9.00%  m  [.] a  <<<<\n→ 8.00%  m  [.] b ← here\n# 7.00%  m  [.] c\n", "{a=9 b=8 c=7}", NULL);
}

static void
test_unread_rows_are_counted (void)
{
  assert_paste (" 50.00% m first\n 30.00% m [.] a\n 20.00% m lost\n 10.00% m [.] b\n", "{a=30 b=10}", "2 damaged");
  assert_paste (" 30.00% m [.] a\n 20.00% m [.]", "{a=30}", "1 damaged");
  assert_paste ("main;a 1\nmain;b 3\n 30.00% m a\n", "{a=25 b=75}", "1 damaged");
}

static void
test_empty_events (void)
{
  assert_paste (TITLE ("0", "dummy") TITLE ("9", "cycles") " 100.00%  m  [.] a\n" TITLE ("0", "dummy"), "{a=100}",
                NULL);
  assert_paste (
      TITLE ("9",
             "cycles") " 100.00%  m  [.] a\n"
                       "Samples: 9 of event 'cycles', 4000 Hz, Event count (approx.): 9\n  2.32 │  sub $0x8,%rsp\n",
      "{a=100}", "line 4 has no rows");
}

static void
test_notices (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("pastes/script-notices.txt");

  assert_fixture ("pastes/script-notices.txt", "{ink_plate=50 feed_sheet=50}");
  test_assert_figure (test_run (report, 0), "main", PFO_ROLE_TOTAL_SHARE, 100);
}

static void
test_separators_in_names (void)
{
  assert_fixture ("pastes/arrays.folded", "{<[f32;3] as Mix>::blend=60 Lquilt/Patch;::cut=30 2d_fold=10}");
}

static void
test_lambdas (void)
{
  static const char *const spellings[] = {
    "Yard$$Lambda$21/0x00007f0010c03000.run", "Yard$$Lambda/0x00007f5588c04a00.run", "Yard$$Lambda$7/1829164700.run",
    "Yard$$Lambda$7.0x0000000800c01208.run",  "Yard$$Lambda.0x0000000800c01208.run",
  };

  assert_fixture ("pastes/lambdas.folded", "old{Yard$$Lambda$21/0x00007f0010c03000.run=40 Yard.stack=60} "
                                           "new{Yard$$Lambda/0x00007f5588c04a00.run=45 Yard.stack=55}");
  for (guint i = 0; i < G_N_ELEMENTS (spellings); i++)
    {
      PfoSymbolKey key;

      pfo_symbol_key_init (&key, spellings[i]);
      g_assert_cmpstr (key.base, ==, "Yard$$Lambda.run");
      pfo_symbol_key_clear (&key);
    }
}

/* One stack, main → cut → new(int) → new_slab, with "new.*" to drop and `keep` to keep. */
static char *
summarise_pruned (char keep)
{
  static const char *const strings[] = { "", "n", "new_slab", "new(int)", "cut", "main", "new.*", "new" };
  g_autoptr (GByteArray) message = g_byte_array_new ();

  g_byte_array_append (message, (const guint8[]){ 0x0a, 2, 8, 1, 0x12, 8, 0x0a, 4, 2, 3, 4, 5, 0x10, 9 }, 14);
  for (guint8 id = 2; id <= 5; id++)
    g_byte_array_append (message, (const guint8[]){ 0x22, 6, 8, id, 0x22, 2, 8, id, 0x2a, 4, 8, id, 0x10, id }, 14);
  for (guint i = 0; i < G_N_ELEMENTS (strings); i++)
    g_byte_array_append (g_byte_array_append (message, (const guint8[]){ 0x32, strlen (strings[i]) }, 2),
                         (const guint8 *) strings[i], strlen (strings[i]));
  g_byte_array_append (message, (const guint8[]){ 0x38, 6, 0x40, keep }, 4);

  g_autoptr (PfoReport) report = test_import_data (message->data, message->len);

  return summarise (report);
}

static void
test_drop_frames (void)
{
  g_autofree char *dropped = summarise_pruned (0), *kept = summarise_pruned (7);

  g_assert_cmpstr (dropped, ==, "{cut=100}");
  g_assert_cmpstr (kept, ==, "{new(int)=100}");
}

static void
test_other_writers (void)
{
  g_autoptr (PfoReport) xdebug = test_import_text ("events: Time_(10ns) Memory_(bytes)\nfn=a\n1 300000000 9\n");
  g_autoptr (PfoReport) threads =
      test_import_text ("Samples: 9 of event 'cycles'\n  Children  Self  Command\n"
                        "-   80.00%  80.00%  barge\n   - 70.00% sail\n        50.00% tack\n");
  const GArray *fragments = pfo_run_find_profile (test_run (threads, 0), NULL)->fragments;

  test_assert_figure (test_run (xdebug, 0), "a", PFO_ROLE_SECONDS, 3);
  g_assert_cmpuint (fragments->len, ==, 3);
  g_assert_cmpfloat (g_array_index (fragments, PfoFragment, 2).share, ==, 50);
  assert_paste ("{\"shared\": {\"frames\": [{\"name\": \"a\"}, {\"name\": \"b\"}]}, \"profiles\": [{\"events\": ["
                "{\"type\": \"O\", \"frame\": 1, \"at\": 1}, {\"type\": \"C\", \"frame\": 1, \"at\": 4},"
                "{\"type\": \"O\", \"frame\": 0, \"at\": 0}, {\"type\": \"C\", \"frame\": 0, \"at\": 10}]}]}",
                "{a=70 b=30}", NULL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pastes/before-and-after", test_before_and_after);
  g_test_add_func ("/pastes/one-report-in-parts", test_one_report_in_parts);
  g_test_add_func ("/pastes/stat-beside-report", test_stat_beside_report);
  g_test_add_func ("/pastes/prose-among-counters", test_prose_among_counters);
  g_test_add_func ("/pastes/counters-without-heading", test_counters_without_heading);
  g_test_add_func ("/pastes/command-before-kernel-symbol", test_command_before_kernel_symbol);
  g_test_add_func ("/pastes/tables-among-others", test_tables_among_others);
  g_test_add_func ("/pastes/wrapped", test_wrapped);
  g_test_add_func ("/pastes/marked", test_marked);
  g_test_add_func ("/pastes/unread-rows-are-counted", test_unread_rows_are_counted);
  g_test_add_func ("/pastes/empty-events", test_empty_events);
  g_test_add_func ("/pastes/notices", test_notices);
  g_test_add_func ("/pastes/separators-in-names", test_separators_in_names);
  g_test_add_func ("/pastes/lambdas", test_lambdas);
  g_test_add_func ("/pastes/drop-frames", test_drop_frames);
  g_test_add_func ("/pastes/other-writers", test_other_writers);
  g_test_add_func ("/pastes/pairs-of-other-tools", test_pairs_of_other_tools);
  g_test_add_func ("/pastes/wrapped-rows-of-other-tools", test_wrapped_rows_of_other_tools);
  return g_test_run ();
}
