/* The way in that all readers share: decoding, unwrapping, numbers, cells, limits and folders. */
#include <zstd.h>

#include "import/pfo-cells.h"
#include "import/pfo-lines.h"
#include "import/pfo-scan.h"
#include "model/pfo-limits.h"
#include "support/test-files.h"
#include "support/test-reports.h"

#define TITLE "# Samples: 10  of event 'cycles'\n# Overhead  Symbol\n"
#define REPORT TITLE "    75.00%  [.] grind\n    25.00%  [.] sift\n"

static void
assert_lines (const char *data, gssize length, const char *want)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, length < 0 ? strlen (data) : (gsize) length);
  g_autoptr (PfoLines) lines = pfo_lines_new_for_bytes (bytes, NULL);
  g_autoptr (GString) got = g_string_new (NULL);

  for (PfoLine line; pfo_lines_next (lines, &line);)
    {
      g_assert_cmpuint (line.length, ==, strlen (line.text));
      g_string_append_printf (got, "<%s>", line.text);
    }
  g_assert_true (pfo_lines_finish (lines, NULL));
  g_assert_cmpstr (got->str, ==, want);
}

static void
test_line_ends (void)
{
  assert_lines ("a\nb\r\n\nc", -1, "<a><b><><c>");
  assert_lines ("a\rb\r", -1, "<a><b>");
  assert_lines ("", -1, "");
}

static void
test_encodings (void)
{
  assert_lines ("\xef\xbb\xbfx\n", -1, "<x>");
  assert_lines ("\xff\xfex\0\xe9\0\r\0\n\0", 10, "<xé>");
  assert_lines ("\xfe\xff\0x\xd8\0\0y", 8, "<x?y>");
  assert_lines ("n\0o\0 \0m\0a\0r\0k\0!\0", 16, "<no mark!>");
  assert_lines ("caf\xe9 a\xc2\xa0z\xe2\x80\xafy", -1, "<café a z y>");
  assert_lines ("a long line with \0 in it", 24, "<a long line with ? in it>");
}

static void
test_wrappers (void)
{
  assert_lines ("\x1b[31m 7%\x1b[m\x1b[K  x\x1b", -1, "< 7%  x>");
  assert_lines (">   a\n>\n> > b\n>> c\n>x", -1, "<  a><><b><c><>x>");
  assert_lines ("2031-01-02T03:04:05.123Z   a\n[03:04:05] b\n[   12.345678] c\nJan  2 03:04:05 node job[7]: d\n"
                "2031-01-02 03:04:05,1 > e\n2031-01-02T03:04:05Z",
                -1, "<  a><b><c><d><e><>");
  assert_lines ("    a\n\n      b\n", -1, "<a><><  b>");
  assert_lines ("```text\na\n```\n```b c```", -1, "<><a><><b c>");
  assert_lines ("2031-01-02 03:04:05,solve\n12 400\n[8] x", -1, "<2031-01-02 03:04:05,solve><12 400><[8] x>");
}

static void
test_lines_across_chunks (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint n_lines = 0;

  for (guint i = 0; i < 1500; i++)
    g_string_append_printf (text, "%*u\n", i == 700 ? 900000 : (int) i + 4, i);

  g_autoptr (GBytes) bytes = test_gzip (text->str, text->len);
  g_autoptr (PfoLines) lines = pfo_lines_new_for_bytes (bytes, NULL);
  guint64 number;

  for (PfoLine line; pfo_lines_next (lines, &line); n_lines++)
    {
      pfo_lines_unread (lines);
      g_assert_true (pfo_lines_next (lines, &line));
      g_assert_true (pfo_parse_u64 (line.text, &number));
      g_assert_cmpuint (number, ==, n_lines);
      g_assert_cmpuint (pfo_lines_get_number (lines), ==, n_lines + 1);
    }
  g_assert_cmpuint (n_lines, ==, 1500);
}

static void
test_numbers (void)
{
  static const struct
  {
    const char *text;
    char point;
    double value;
  } grouped[] = {
    { "1,234.5", '.', 1234.5 },    { "1.234,5", ',', 1234.5 }, { "1 234", '.', 1234 }, { "1'234'567", ',', 1234567 },
    { "12,34,567", '.', 1234567 }, { "-2e3", '.', -2000 },     { "1,5", '.', NAN },    { "0,123", '.', NAN },
    { "1234,567", '.', NAN },      { "1e999", '.', NAN },      { "nan", '.', NAN },    { "", '.', NAN },
  };
  guint64 whole;
  double value;

  for (guint i = 0; i < G_N_ELEMENTS (grouped); i++)
    {
      g_assert_cmpint (pfo_parse_grouped (grouped[i].text, grouped[i].point, &value), ==, !isnan (grouped[i].value));
      g_assert_true (isnan (grouped[i].value) || value == grouped[i].value);
    }
  g_assert_true (pfo_parse_decimal (" 0,1 ", &value) && value == 0.1);
  g_assert_true (pfo_parse_decimal ("0.12345678901234567890", &value) && value == 0.12345678901234567890);
  g_assert_true (pfo_parse_u64 ("18446744073709551615", &whole) && whole == G_MAXUINT64);
  g_assert_false (pfo_parse_u64 ("18446744073709551616", &whole));
}

static char *
join (GPtrArray *cells)
{
  g_ptr_array_add (cells, NULL);
  return g_strjoinv ("|", (GStrv) cells->pdata);
}

static void
test_cells (void)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();
  char quoted[] = "a, \"b,\"\"c\"\"\" ,,d", spaced[] = " a b  c\td ", open[] = "a,\"b";

  g_assert_true (pfo_cells_split_quoted (cells, quoted, ','));
  g_autofree char *by_commas = join (cells);
  g_assert_cmpstr (by_commas, ==, "a|b,\"c\"||d");

  pfo_cells_split_spaced (cells, spaced, 2);
  g_autofree char *by_gaps = join (cells);
  g_assert_cmpstr (by_gaps, ==, "a b|c|d");
  g_assert_false (pfo_cells_split_quoted (cells, open, ','));
}

static void
append_gzip (GByteArray *all, const void *data, gsize length)
{
  g_autoptr (GBytes) member = test_gzip (data, length);

  g_byte_array_append (all, g_bytes_get_data (member, NULL), g_bytes_get_size (member));
}

static void
append_zstd (GByteArray *all, const void *data, gsize length)
{
  g_autofree guint8 *frame = g_malloc (ZSTD_compressBound (length));

  g_byte_array_append (all, frame, ZSTD_compress (frame, ZSTD_compressBound (length), data, length, 1));
}

static void
test_compression (void)
{
  void (*const packers[]) (GByteArray *, const void *, gsize) = { append_gzip, append_zstd };

  for (guint i = 0; i < G_N_ELEMENTS (packers); i++)
    {
      g_autoptr (GByteArray) packed = g_byte_array_new ();

      packers[i](packed, REPORT, 60);
      packers[i](packed, &REPORT[60], strlen (REPORT) - 60);

      g_autoptr (PfoReport) whole = test_import_data (packed->data, packed->len);

      test_assert_figure (test_run (whole, 0), "sift", PFO_ROLE_SHARE, 25);
      g_assert_cmpuint (whole->warnings->len, ==, 0);

      /* libarchive drops the block in which the data ends. */
      g_autofree char *blank_lines = g_strnfill (packers[i] == append_zstd ? 1 << 18 : 1, '\n');

      packers[i](packed, blank_lines, strlen (blank_lines));
      packers[i](packed, "#\n", 2);

      g_autoptr (PfoReport) cut = test_import_data (packed->data, packed->len - 3);

      test_assert_figure (test_run (cut, 0), "sift", PFO_ROLE_SHARE, 25);
      g_assert_true (test_warns (cut, "cut off"));
    }
  test_assert_refused ("\x1f\x8b\x08\0\0\0\0\0\0\3\xff\xff\xff\xff\xff\xff", 16, PFO_ERROR_DAMAGED, "compressed");
}

static void
test_too_many_functions (void)
{
  g_autoptr (GString) text = g_string_new ("events: Ir\n");

  for (guint i = 0; i < PFO_LIMIT_FUNCTIONS + 100000; i++)
    g_string_append_printf (text, "fn=f%x\n1 1\n", i);
  test_assert_refused (text->str, text->len, PFO_ERROR_LIMIT, "limit of 4000000 functions");
}

static void
test_limits (void)
{
  g_autofree char *filler = g_strnfill (1 << 20, 'a');
  g_autoptr (GByteArray) endless = g_byte_array_new ();
  g_autoptr (GByteArray) bomb = g_byte_array_new ();
  g_autoptr (GBytes) nested = g_bytes_new_static (REPORT, strlen (REPORT));

  append_zstd (endless, REPORT, strlen (REPORT));
  for (gsize i = 0; i <= (PFO_LIMIT_LINE_BYTES >> 20) + 1; i++)
    append_zstd (endless, filler, 1 << 20);
  test_assert_refused (endless->data, endless->len, PFO_ERROR_LIMIT, "Line 5 is longer than the limit");

  filler[0] = '\n';
  append_zstd (bomb, REPORT, strlen (REPORT));
  for (gsize i = 0; i <= (PFO_LIMIT_DOCUMENT_BYTES >> 20) + 1; i++)
    append_zstd (bomb, filler, 1 << 20);
  test_assert_refused (bomb->data, bomb->len, PFO_ERROR_LIMIT, "times the compressed size");

  for (guint i = 0; i <= PFO_LIMIT_COMPRESSION_LAYERS; i++)
    {
      g_autoptr (GBytes) inner = g_steal_pointer (&nested);

      nested = test_gzip (g_bytes_get_data (inner, NULL), g_bytes_get_size (inner));
    }
  test_assert_refused (g_bytes_get_data (nested, NULL), g_bytes_get_size (nested), PFO_ERROR_LIMIT, "layers");

  g_autoptr (GString) many = g_string_new (NULL);

  for (guint i = 0; i <= PFO_LIMIT_RUNS; i++)
    g_string_append (many, REPORT);
  test_assert_refused (many->str, many->len, PFO_ERROR_LIMIT, "limit of 4096");
}

static void
test_no_report (void)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *missing = test_scratch_path ("missing.txt");

  test_assert_refused (" \n\n", -1, PFO_ERROR_UNKNOWN_FORMAT, "empty");
  test_assert_refused ("Hello,\nthe time, in total, for this function is 50% lower.\n", -1, PFO_ERROR_UNKNOWN_FORMAT,
                       "no profile");
  test_assert_refused ("\0\2\3\4\5\6\7", 7, PFO_ERROR_UNKNOWN_FORMAT, "binary");
  test_assert_refused ("\177ELF\2\1\1", -1, PFO_ERROR_UNKNOWN_FORMAT, "a program");
  test_assert_refused (TITLE, -1, PFO_ERROR_DAMAGED, "line 2");
  g_assert_null (pfo_import_path (missing, NULL, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
  g_assert_nonnull (strstr (error->message, "missing.txt"));
}

static void
cancel_half_way (double fraction, const char *stage, gpointer cancellable)
{
  if (fraction > 0.5)
    g_cancellable_cancel (cancellable);
}

static void
test_cancel (void)
{
  g_autoptr (GString) text = g_string_new (TITLE);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  PfoJob job = { cancellable, cancel_half_way, cancellable };

  for (guint i = 0; i < 50000; i++)
    g_string_append_printf (text, "     0.00%%  [.] function_%u\n", i);

  g_autofree char *path = test_scratch_file ("long.txt", text->str, text->len);

  g_assert_null (pfo_import_path (path, NULL, &job, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_web_page (void)
{
  g_autoptr (PfoReport) page = test_import_text ("<!DOCTYPE html><script>var s = '9.00%  [.] no';</script><p>See:</p>"
                                                 "<pre>" TITLE "  <b>100.00%</b>  [.] Vec&lt;T&gt;::push\n</pre>");
  g_autoptr (PfoReport) table = test_import_text ("<table>\n<tr>\n<th>Function</th>\n<th>Time (ms)</th></tr>\n"
                                                  "<tr><td>a &amp; b</td>\n<td>500</td></tr></table>");

  g_assert_cmpuint (test_run (page, 0)->functions->len, ==, 1);
  test_assert_figure (test_run (page, 0), "Vec<T>::push", PFO_ROLE_SHARE, 100);
  test_assert_figure (test_run (table, 0), "a & b", PFO_ROLE_SECONDS, 0.5);
}

static void
test_mixed_paste (void)
{
  g_autoptr (PfoReport) report =
      test_import_text (" Performance counter stats for 'mill':\n  49  page-faults\n\n" REPORT
                        "# Event 'cycles'\n# Baseline  Delta  Symbol\n  90.00%  -10.00%  [.] grind\n");

  g_assert_cmpuint (report->runs->len, ==, 4);
  g_assert_cmpstr (test_run (report, 0)->format, ==, "perf-stat");
  test_assert_figure (test_run (report, 1), "grind", PFO_ROLE_SHARE, 75);
  test_assert_figure (test_run (report, 3), "grind", PFO_ROLE_SHARE, 80);
}

static void
test_strays (void)
{
  static const char json[] = "{\"shared\": {\"frames\": [{\"name\": \"a\"}]},\n"
                             " \"profiles\": [{\"type\": \"sampled\", \"samples\": [[0]], \"weights\": [1]}]}\n";
  static const struct
  {
    const char *before, *after, *warning;
  } pastes[] = {
    { "main;a 1\nmain;b 2\n", REPORT, "folded stacks near line 1 " },
    { REPORT, "Function,Time (s)\nsolve,1.5\n", "table near line 6 " },
    { REPORT, json, "JSON profile near line 6 " },
    { json, REPORT, "report near line 4 " },
    { "See a;b 1\nName, time and all\n", REPORT, NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (pastes); i++)
    {
      g_autofree char *text = g_strconcat (pastes[i].before, "\n", pastes[i].after, NULL);
      g_autoptr (PfoReport) report = test_import_text (text);

      g_assert_cmpuint (report->runs->len, ==, 1);
      g_assert_cmpuint (report->warnings->len, ==, pastes[i].warning != NULL);
      g_assert_true (pastes[i].warning == NULL || test_warns (report, pastes[i].warning));
    }
}

static void
test_folder (void)
{
  static const char *const names[] = { "runs/a/t10.txt", "runs/a/t2.txt", "runs/a/.hidden", "runs/a/t2.txt~" };
  g_autofree char *folder = test_scratch_path ("runs");

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    g_free (test_scratch_file (names[i], REPORT, -1));

  g_auto (GStrv) paths = pfo_import_list_folder (folder, NULL);

  g_assert_false (pfo_import_is_report_folder (folder));
  g_assert_cmpuint (g_strv_length (paths), ==, 2);
  g_assert_true (g_str_has_suffix (paths[0], "a/t2.txt") && g_str_has_suffix (paths[1], "a/t10.txt"));
}

static void
test_prompts (void)
{
  static const char *const prompts[] = {
    "$", "$ perf script", "ann@box:~/a$ ls", "[root@box run]# ls", "(base) ann@box ~ % ls", "bash-5.2$ ", "❯ ls"
  };
  static const char *const others[] = { "", "# Overhead", "Main$ 5", "a@b;c$ 5", "sin@plt 12", "12.00% sin@plt", "%" };

  for (guint i = 0; i < G_N_ELEMENTS (prompts); i++)
    g_assert_true (pfo_is_prompt (prompts[i]));
  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    g_assert_false (pfo_is_prompt (others[i]));
}

static char *
describe_text (const char *text)
{
  g_autoptr (PfoReport) report = test_import_text (text);

  return test_describe_report (report);
}

/* Each pair of one family, with a prompt between, says what its two reports say apart. */
static void
assert_pairs (const char *const *names)
{
  for (const char *const *first = names; *first != NULL; first++)
    for (const char *const *second = names; *second != NULL; second++)
      {
        g_autoptr (GString) a = test_fixture_text (*first);
        g_autoptr (GString) b = test_fixture_text (*second);
        g_autofree char *of_a = describe_text (a->str), *of_b = describe_text (b->str);
        g_autofree char *want = g_strconcat (of_a, of_b, NULL);

        g_string_append_printf (g_string_prepend (a, "Here:\n```console\nann@box:~$ cat a\n"),
                                "\nann@box:~$ cat b\n%s```\n", b->str);
        g_string_replace (a, "\n", "\r\n> ", 0);

        g_autofree char *got = describe_text (a->str);

        if (!g_str_equal (got, want))
          g_error ("%s, then %s:\n%s", *first, *second, got);
      }
}

static void
test_pairs (void)
{
  assert_pairs ((const char *const[]){ "perf/children.txt", "perf/diff.txt", "perf/annotate.txt", "maqao/series.txt",
                                       "maqao/functions.csv", "stacks/script.txt", "stacks/gprof.txt",
                                       "stacks/callgrind.out", "stacks/callgrind-table.txt", NULL });
  /* Beside a perf report or script, perf stat is of the same run. */
  assert_pairs ((const char *const[]){ "perf/stat.txt", "perf/diff.txt", "perf/annotate.txt", "maqao/series.txt",
                                       "maqao/functions.csv", "stacks/gprof.txt", "stacks/callgrind.out",
                                       "stacks/callgrind-table.txt", NULL });
  assert_pairs ((const char *const[]){ "stacks/folded.txt", NULL });
  assert_pairs ((const char *const[]){ "stacks/speedscope.json", NULL });
  assert_pairs ((const char *const[]){ "stacks/v8.cpuprofile", NULL });
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/import/line-ends", test_line_ends);
  g_test_add_func ("/import/encodings", test_encodings);
  g_test_add_func ("/import/wrappers", test_wrappers);
  g_test_add_func ("/import/lines-across-chunks", test_lines_across_chunks);
  g_test_add_func ("/import/numbers", test_numbers);
  g_test_add_func ("/import/cells", test_cells);
  g_test_add_func ("/import/compression", test_compression);
  g_test_add_func ("/import/limits", test_limits);
  g_test_add_func ("/import/no-report", test_no_report);
  g_test_add_func ("/import/cancel", test_cancel);
  g_test_add_func ("/import/web-page", test_web_page);
  g_test_add_func ("/import/mixed-paste", test_mixed_paste);
  g_test_add_func ("/import/folder", test_folder);
  g_test_add_func ("/import/too-many-functions", test_too_many_functions);
  g_test_add_func ("/import/prompts", test_prompts);
  g_test_add_func ("/import/pairs", test_pairs);
  g_test_add_func ("/import/strays", test_strays);
  return g_test_run ();
}
