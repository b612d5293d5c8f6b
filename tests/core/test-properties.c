/* What must hold for every fixture, whatever its format. The random choices are seeded. */
#include "import/pfo-sniff.h"
#include "present/pfo-view.h"
#include "study/pfo-study-file.h"
#include "study/pfo-study-open.h"
#include "support/test-files.h"
#include "support/test-reports.h"

#define N_PREFIXES 150
#define N_CHANGES 40

static void
assert_result_or_error (const void *data, gsize length)
{
  /* A copy of the exact size lets the sanitizer see a read past its end. */
  g_autoptr (GBytes) bytes = g_bytes_new (data, length);
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (GError) error = NULL;

  if (pfo_study_open_bytes (study, bytes, "input", NULL, &error))
    g_assert_cmpuint (study->runs->len, >, 0);
  else
    g_assert_true (g_str_has_prefix (error->message, "input: ") && g_utf8_validate (error->message, -1, NULL));
}

static void
test_damage (gconstpointer path)
{
  g_autoptr (GBytes) whole = pfo_load_decoded (path, NULL, NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (g_bytes_get_size (whole));
  gsize length;
  const char *data = g_bytes_get_data (whole, &length);

  for (gsize cut = 0; cut < length; cut += g_rand_int_range (random, 1, 2 + 2 * length / N_PREFIXES))
    assert_result_or_error (data, cut);
  for (guint i = 0; i < N_CHANGES; i++)
    {
      g_autofree guint8 *changed = g_memdup2 (data, length);

      for (guint j = 0; j < 4; j++)
        changed[g_rand_int_range (random, 0, length)] = g_rand_int_range (random, 0, 256);
      assert_result_or_error (changed, length);
    }
}

static void
assert_same (const char *want, const char *way, const void *data, gssize length)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, length < 0 ? strlen (data) : (gsize) length);
  g_autoptr (GError) error = NULL;
  g_autoptr (PfoReport) report = pfo_import_bytes (bytes, way, NULL, NULL, &error);
  g_autofree char *got = report != NULL ? test_describe_report (report) : g_strdup (error->message);

  if (!g_str_equal (got, want))
    g_test_message ("with %s", way);
  g_assert_cmpstr (got, ==, want);
}

static void
test_saved_as (gconstpointer path)
{
  static const struct
  {
    const char *way;
    const char *pattern;
    const char *replacement;
  } changes[] = {
    { "CRLF", "\n", "\r\n" },
    { "a byte-order mark", "\\A", "\xef\xbb\xbf" },
    { "blank lines", "\n", "\n\n" },
    { "trimmed lines", "[ \t]+$", "" },
    { "no-break spaces", " ", "\u00a0" },
    { "colours", "^(.+)$", "\x1b[1;32m\\1\x1b[m" },
    { "quoting", "^", "> " },
    { "a margin", "^", "    " },
    { "timestamps", "^", "2031-01-02T03:04:05.678Z " },
    { "a prompt", "(?s)\\A(.*)\\z", "user@node:~$ cat profile\n\\1\nuser@node:~$ \n" },
    { "a fence", "(?s)\\A(.*)\\z", "My profile:\n\n```\n\\1\n```\nWhy so slow?\n" },
  };
  g_autoptr (GBytes) bytes = pfo_load_decoded (path, NULL, NULL);
  g_autofree char *text = g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  g_autoptr (PfoReport) report = test_import_text (text);
  g_autofree char *want = test_describe_report (report);
  gsize length;
  g_autofree char *wide = g_convert (text, -1, "UTF-16", "UTF-8", NULL, &length, NULL);
  g_autoptr (GBytes) packed = test_gzip (wide, length);

  assert_same (want, "UTF-16 in gzip", g_bytes_get_data (packed, NULL), g_bytes_get_size (packed));
  for (guint i = 0; i < G_N_ELEMENTS (changes); i++)
    {
      g_autoptr (GRegex) regex = g_regex_new (changes[i].pattern, G_REGEX_MULTILINE, 0, NULL);
      g_autofree char *changed = g_regex_replace (regex, text, -1, 0, changes[i].replacement, 0, NULL);

      assert_same (want, changes[i].way, changed, -1);
    }
}

static double
sum_shares (const PfoStudy *study, const char *name)
{
  g_autoptr (PfoRequest) request = pfo_request_new (name);
  g_autoptr (PfoView) view = pfo_view_build (NULL, study, request, NULL, NULL);
  const PfoTableColumn *shares = view != NULL ? pfo_table_find_column (view->table, "share", 0) : NULL;
  double sum = 0;

  for (guint i = 0; shares != NULL && i < view->table->n_rows; i++)
    if (view->table->rows[i].depth == 0 && view->table->rows[i].kind != PFO_ROW_UNLISTED && !isnan (shares->numbers[i]))
      sum += shares->numbers[i];
  return sum;
}

static void
test_sums (gconstpointer path)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (GError) error = NULL;

  pfo_study_open_path (study, path, NULL, NULL, &error);
  g_assert_no_error (error);

  double functions = sum_shares (study, "functions");

  g_assert_cmpfloat_with_epsilon (sum_shares (study, "modules"), functions, 1e-6);
  g_assert_cmpfloat_with_epsilon (sum_shares (study, "categories"), functions, 1e-6);
}

/* Against a run of another program, so that rows appear, vanish and leave a remainder. */
static void
test_deltas (gconstpointer path)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoRequest) request = pfo_request_new ("compare");
  g_autofree char *baseline = test_fixture_path ("perf/children.txt");

  g_assert_true (pfo_study_open_path (study, baseline, "baseline", NULL, NULL));
  g_assert_true (pfo_study_open_path (study, path, NULL, NULL, NULL));
  for (request->by = PFO_BY_FUNCTION; request->by <= PFO_BY_CATEGORY; request->by++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (PfoView) view = pfo_view_build (NULL, study, request, NULL, &error);

      /* Counters alone have no rows to compare. */
      if (pfo_study_run_repeat (pfo_study_run (study, 1), 0)->profiles->len == 0)
        return;
      g_assert_no_error (error);
      for (guint run = 1; run < view->table->n_runs; run++)
        {
          const PfoTableColumn *deltas = pfo_table_find_column (view->table, "delta", (int) run);
          double want = json_object_get_double_member (view->table->runs[run].fields, "delta"), sum = 0;

          for (guint i = 0; i < view->table->n_rows; i++)
            sum += view->table->rows[i].depth == 0 && !isnan (deltas->numbers[i]) ? deltas->numbers[i] : 0;
          g_assert_cmpfloat_with_epsilon (sum, want, 1e-9 * (100 + fabs (want)));
        }
    }
}

static char *
describe_study (const PfoStudy *study)
{
  g_autoptr (GPtrArray) repeats = pfo_study_list_repeats (study);
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_run_unref);

  /* A recording's lines and loops are worked out before it is saved. */
  for (guint i = 0; i < repeats->len; i++)
    g_ptr_array_add (runs, pfo_run_get_detailed (repeats->pdata[i], PFO_DETAIL_FULL, NULL, NULL));
  return test_describe_report (&(PfoReport){ .runs = runs });
}

static void
test_save_and_open (gconstpointer path)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  g_assert_true (pfo_study_open_path (study, path, NULL, NULL, NULL));

  g_autoptr (GBytes) saved = pfo_study_to_bytes (study, PFO_SAVE_WITHOUT_SOURCES, NULL, NULL);
  g_autoptr (PfoStudy) opened = pfo_study_from_bytes (saved, NULL, NULL);
  g_autofree char *before = describe_study (study);
  g_autofree char *after = describe_study (opened);

  g_assert_cmpstr (after, ==, before);
}

/* Every other fixture must open. */
static gboolean
is_report (const char *path)
{
  static const char *const others[] = {
    "*/programs/*", "*/sources/*", /* to compile */
    "*/maqao/*/*",                 /* the parts of a result folder */
    "*/refused-*",                 /* formats that are known and not read */
  };

  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    if (g_pattern_match_simple (others[i], g_strrstr (path, "/./")))
      return FALSE;
  return TRUE;
}

static void
add_test (const char *property, const char *path, GTestDataFunc test)
{
  g_autofree char *name = g_strdup_printf ("/%s/%s", property, g_strrstr (path, "/./") + 3);

  g_test_add_data_func (name, path, test);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_autoptr (GPtrArray) fixtures = test_list_fixtures ();

  for (guint i = 0; i < fixtures->len; i++)
    {
      const char *path = fixtures->pdata[i];

      if (!is_report (path))
        continue;

      g_autoptr (GBytes) bytes = pfo_load_decoded (path, NULL, NULL);
      const PfoReader *reader = pfo_sniff (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), NULL);

      add_test ("damage", path, test_damage);
      add_test ("sums", path, test_sums);
      add_test ("deltas", path, test_deltas);
      add_test ("save-and-open", path, test_save_and_open);
      if (reader != NULL && reader->read_lines != NULL)
        add_test ("saved-as", path, test_saved_as);
    }
  return g_test_run ();
}
