#include "analysis/match/pfo-matching.h"
#include "base/pfo-sort.h"
#include "study/pfo-study-open.h"
#include "export/pfo-table-writer.h"
#include "present/table/pfo-arrange.h"
#include "present/table/pfo-cell.h"
#include "present/charts/pfo-chart-spec.h"
#include "present/wording/pfo-format.h"
#include "support/test-views.h"

static void
assert_order (const PfoView *view, const PfoArrangement *arrangement, const char *want)
{
  g_autoptr (GArray) rows = pfo_table_arrange (view->table, arrangement, NULL, NULL);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < rows->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? "," : "", view->table->rows[g_array_index (rows, guint32, i)].name);
  g_assert_cmpstr (names->str, ==, want);
}

static void
test_arrange (void)
{
  g_autoptr (PfoStudy) study =
      test_study_new ("a", "beta=5; Alpha=1; Éta.cold=1; Éta.part.0=2", "b", "gamma @ libg.so=1", NULL);
  g_autoptr (PfoView) view = test_view (study, "functions", .nested = TRUE);
  const PfoTableColumn *seconds = pfo_table_find_column (view->table, "seconds", 0), *name = view->table->columns[0];

  assert_order (view, &(PfoArrangement){ 0 }, "gamma,beta,Éta,Alpha");
  assert_order (view, &(PfoArrangement){ seconds, .open_all = TRUE }, "beta,Éta,Éta.part.0,Éta.cold,Alpha,gamma");
  assert_order (view, &(PfoArrangement){ seconds, TRUE, .open_all = TRUE }, "Alpha,Éta,Éta.cold,Éta.part.0,beta,gamma");
  assert_order (view, &(PfoArrangement){ name, TRUE }, "Alpha,beta,gamma,Éta");
  assert_order (view, &(PfoArrangement){ .search = "LIBG" }, "gamma");
  assert_order (view, &(PfoArrangement){ .search = "éta.c" }, "Éta");
  assert_order (view, &(PfoArrangement){ name, .search = "nothing" }, "");
}

static void
test_sort (void)
{
  enum
  {
    N = 3000
  };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  g_autofree PfoSortItem *items = g_new (PfoSortItem, N);
  g_autofree double *weights = g_new (double, N);
  g_autoptr (GArray) ranks = NULL;

  for (guint i = 0; i < N; i++)
    {
      g_ptr_array_add (texts, g_strdup_printf ("%.*s%d", g_rand_int_range (rand, 0, 20), "a_Long_shared_prefix",
                                               g_rand_int_range (rand, 0, 99)));
      items[i].index = i;
      weights[i] = i % 10 == 0 ? (double) NAN : g_rand_int_range (rand, -500, 500) / 7.0;
    }
  pfo_sort_items_by_text (items, N, (const char *const *) texts->pdata, FALSE);
  for (guint i = 1; i < N; i++)
    g_assert_cmpint (g_ascii_strcasecmp (texts->pdata[items[i - 1].index], texts->pdata[items[i].index]), >=, 0);

  ranks = pfo_rank (weights, N);

  g_assert_cmpuint (ranks->len, ==, N - N / 10);
  for (guint i = 1; i < ranks->len; i++)
    {
      guint32 a = g_array_index (ranks, guint32, i - 1), b = g_array_index (ranks, guint32, i);

      g_assert_true (weights[a] > weights[b] || (weights[a] == weights[b] && a < b));
    }
}

static void
test_format (void)
{
  g_assert_cmpstr (pfo_format (19.1, PFO_UNIT_PERCENT).text, ==, "19.10%");
  g_assert_cmpstr (pfo_format (0.001, PFO_UNIT_PERCENT).text, ==, "<0.01%");
  g_assert_cmpstr (pfo_format (0.0125, PFO_UNIT_SECONDS).text, ==, "12.5 ms");
  g_assert_cmpstr (pfo_format (999.9e6, PFO_UNIT_COUNT).text, ==, "1.00 G");
  g_assert_cmpstr (pfo_format (NAN, PFO_UNIT_COUNT).text, ==, "–");
  g_assert_cmpstr (pfo_format_with (0.56, PFO_UNIT_SECONDS, .scale = 455.71).text, ==, "0.56 s");
  g_assert_cmpstr (pfo_format_with (0.0588, PFO_UNIT_SECONDS, .step = 0.01).text, ==, "0.06 s");
  g_assert_cmpstr (pfo_format_with (0.000602, PFO_UNIT_SECONDS, .step = 0.0002).text, ==, "0.6 ms");
  g_assert_cmpstr (pfo_format_with (0.027, PFO_UNIT_SECONDS, .step = 0.000998).text, ==, "27 ms");
  g_assert_cmpstr (pfo_format_signed (-5.14, PFO_UNIT_PERCENT).text, ==, "−5.1%");
}

static void
test_request (void)
{
  g_autoptr (GVariant) stored =
      g_variant_ref_sink (g_variant_new_parsed ("{'view': <'compare'>, 'runs': <['a']>, 'weak': <true>, 'by': <uint32 "
                                                "1>, 'basis': <uint32 99>, 'search': <3>, 'x': <1>}"));
  g_autoptr (PfoRequest) request = pfo_request_new_from_variant (stored);
  g_autoptr (PfoRequest) copy = pfo_request_copy (request);
  g_autoptr (GVariant) again = g_variant_ref_sink (pfo_request_to_variant (copy));
  g_autofree char *text = g_variant_print (again, FALSE);

  g_assert_cmpstr (text, ==, "{'view': <'compare'>, 'runs': <['a']>, 'by': <uint32 1>, 'weak': <true>}");
}

/* `solve` calls its own cold part, on one of two threads. */
static void
test_merged_figures (void)
{
  static const char *const symbols[] = { "main", "solve", "solve.cold" };
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoView) view = NULL;
  g_autoptr (PfoView) modules = NULL;
  PfoRun *run = pfo_run_new ("test");
  PfoProfile *profile = pfo_run_ensure_profile (run, "cpu-clock");
  PfoId node = PFO_NONE;

  for (guint i = 0; i < G_N_ELEMENTS (symbols); i++)
    {
      PfoFrame frame = { pfo_run_add_function (run, pfo_run_intern (run, symbols[i], -1), PFO_NONE) };

      node = pfo_run_ensure_node (run, node, pfo_run_ensure_frame (run, &frame));
      pfo_profile_add_weight (profile, node, pfo_run_ensure_thread (run, &(PfoThread){ .tid = i == 2 }),
                              (const double[]){ 2e9, 2e9, 6e9 }[i]);
    }
  test_study_take (study, "run", run);
  view = test_view (study, "functions");
  test_assert_cell (view, "solve", "total_share", 0, 80);
  test_assert_cell (view, "solve", "threads", 0, 2);
  test_assert_cell (view, "solve", "max_thread_seconds", 0, 6);
  test_assert_cell (view, "solve", "deviation_seconds", 0, 2);
  modules = test_view (study, "modules");
  test_assert_cell (modules, modules->table->rows[0].name, "total_share", 0, 100);
}

static PfoRun *
run_with_loops (const char *outer, const char *inner, guint first_line, double share)
{
  PfoRun *run = test_run_new ("f=1");
  PfoLoop loop = { 0, PFO_NONE, pfo_run_intern (run, outer, -1), pfo_run_intern (run, "f.c", -1), first_line, 20 };

  loop.parent = pfo_run_add_loop (run, &loop);
  loop.name = pfo_run_intern (run, inner, -1);
  loop.line = 12;
  pfo_columns_set (&test_profile (run)->loops, PFO_ROLE_SHARE, loop.parent, 90);
  pfo_columns_set (&test_profile (run)->loops, PFO_ROLE_SHARE, pfo_run_add_loop (run, &loop), share);
  return run;
}

static void
test_loops_across_builds (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("flat", "f=1", NULL);
  g_autoptr (PfoView) view = NULL;
  g_autoptr (PfoView) details = NULL;
  g_autofree char *key = NULL;

  test_assert_no_view (study, &(PfoRequest){ (char *) "loops" }, PFO_ERROR_NO_DATA, "no loops");
  test_study_take (study, "a", run_with_loops ("Loop 1", "Loop 2", 10, 80));
  test_study_take (study, "b", run_with_loops ("Loop 7", "Loop 9", 8, 30));
  view = test_view (study, "loops");
  g_assert_cmpuint (view->table->n_rows, ==, 2);
  g_assert_cmpuint (view->table->rows[1].parent, ==, 0);
  test_assert_cell (view, "Loop 2", "share", 2, 30);

  details = test_view (study, "details", .selection = key = pfo_table_dup_key (view->table, 1));
  g_assert_cmpstr (details->title, ==, "Loop 2");
  g_assert_cmpstr (pfo_table_find_column (details->table, "text", 1)->texts[test_row (details, "Share")], ==, "80.00%");
}

static void
test_within_and_rules (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("a", "exp @ libm-2.28.so=3; my_fft=1; main=1", NULL);
  g_autoptr (PfoView) modules = test_view (study, "modules");
  g_autofree char *key = pfo_table_dup_key (modules->table, 0);
  g_autoptr (PfoView) functions = test_view (study, "functions", .within = key);
  g_autoptr (PfoView) categories = NULL;

  assert_order (functions, &(PfoArrangement){ 0 }, "exp");
  g_ptr_array_add (study->category_rules, g_strdup ("Math = *_fft"));
  categories = test_view (study, "categories");
  test_assert_cell (categories, "Math", "share", 0, 80);
}

static void
test_ratios (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoView) view = NULL;
  PfoRun *run = test_run_new ("f=1");

  pfo_columns_set (&pfo_run_ensure_profile (run, "cycles:u")->functions, PFO_ROLE_COUNT, 0, 200);
  pfo_columns_set (&pfo_run_ensure_profile (run, "instructions:u")->functions, PFO_ROLE_COUNT, 0, 500);
  test_study_take (study, "a", run);
  view = test_view (study, "functions");
  test_assert_cell (view, "f", "ipc", 0, 2.5);
  test_assert_no_view (study, &(PfoRequest){ (char *) "functions", (char *) "faults" }, PFO_ERROR_USAGE, "cycles:u");
}

static char *
write_table (const PfoView *view, const PfoTableOutput *output)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM (stream);

  g_assert_true (pfo_table_write (view, output, stream, NULL, NULL));
  return g_strndup (g_memory_output_stream_get_data (memory), g_memory_output_stream_get_data_size (memory));
}

static void
test_writers (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("a", "=1+\"x\",\033[2J=3; <b>|a_b*=1", "b", "only=0.1", NULL);
  g_autoptr (PfoView) view = test_view (study, "functions");
  g_autofree char *json = write_table (view, &(PfoTableOutput){ PFO_TABLE_JSON });
  g_autofree char *csv = write_table (view, &(PfoTableOutput){ PFO_TABLE_CSV });
  g_autofree char *markdown = write_table (view, &(PfoTableOutput){ PFO_TABLE_MARKDOWN });
  g_autofree char *text = write_table (view, &(PfoTableOutput){ PFO_TABLE_TEXT, .top = 2 });
  g_autoptr (JsonNode) root = json_from_string (json, NULL);
  JsonArray *rows = json_object_get_array_member (json_node_get_object (root), "rows");
  JsonArray *values = json_object_get_array_member (json_array_get_object_element (rows, 0), "values");

  g_assert_true (json_array_get_null_element (values, 0));
  g_assert_cmpfloat (json_object_get_double_member (json_array_get_object_element (values, 1), "seconds"), ==,
                     test_cell (view, "only", "seconds", 1));
  g_assert_cmpstr (json_object_get_string_member (json_array_get_object_element (rows, 1), "name"), ==,
                   "=1+\"x\",\033[2J");
  g_assert_true (g_str_has_prefix (csv, "Function,Module,a [cpu-clock]: Share (%),"));
  g_assert_nonnull (strstr (csv, "\n\"'=1+\"\"x\"\", [2J\",app,75,,3,,"));
  g_assert_nonnull (strstr (markdown, "| &lt;b\\>\\|a_b\\* | app | 25.00% | not listed | ▼ 1.000 s |"));
  g_assert_null (strchr (text, '\033'));
  g_assert_nonnull (strstr (text, "1 more row"));
}

static void
test_cancel (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("a", "f=1", "b", "f=2", NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (pfo_view_build (NULL, study, &(PfoRequest){ (char *) "compare" }, &(PfoJob){ cancellable }, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

typedef struct
{
  PfoContext *context;
  const PfoStudy *study;
  GCancellable *cancellable;
} Asker;

static gpointer
ask_for_functions (gpointer data)
{
  const Asker *asker = data;
  g_autoptr (PfoRequest) request = pfo_request_new ("functions");

  return pfo_view_build (asker->context, asker->study, request, &(PfoJob){ asker->cancellable }, NULL);
}

/* Views that are built at once share one matching, and one that is cancelled leaves the work to the others. */
static void
test_views_at_once (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (PfoContext) context = pfo_context_new ();
  Asker patient = { context, study }, impatient = { context, study, cancellable };

  for (guint i = 0; i < 50000; i++)
    g_string_append_printf (text, "main;function_%u 1\n", i);
  bytes = g_bytes_new (text->str, text->len);
  g_assert_true (pfo_study_open_bytes (study, bytes, "stacks", NULL, NULL));

  GThread *threads[] = { g_thread_new (NULL, ask_for_functions, &impatient),
                         g_thread_new (NULL, ask_for_functions, &patient),
                         g_thread_new (NULL, ask_for_functions, &patient) };

  g_cancellable_cancel (cancellable);

  G_GNUC_UNUSED g_autoptr (PfoView) perhaps = g_thread_join (threads[0]);
  g_autoptr (PfoView) one = g_thread_join (threads[1]);
  g_autoptr (PfoView) other = g_thread_join (threads[2]);

  g_assert_cmpuint (one->table->n_rows, ==, 50001);
  g_assert_true (one->table->matching->groups == other->table->matching->groups);
}

static void
test_verdict_comes_early (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("a", "f=1", "a", "f=1.1", "b", "f=2", "b", "f=2.1", NULL);
  g_autoptr (PfoView) view = test_view (study, "compare");
  g_autofree char *markdown = write_table (view, &(PfoTableOutput){ PFO_TABLE_MARKDOWN });
  g_autofree char *csv = write_table (view, &(PfoTableOutput){ PFO_TABLE_CSV });

  g_assert_nonnull (strstr (markdown, "| b: Verdict | Module |"));
  g_assert_true (g_str_has_prefix (csv, "Function,Module,"));

  test_study_take (study, "c", test_run_new ("f=1.05"));

  g_autoptr (PfoView) of_three = test_view (study, "compare");

  g_assert_cmpstr (of_three->table->columns[1]->key, ==, "verdict:b");
}

static void
test_chart_agrees_with_table (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("a", "f @ libx.so=3; f @ liby.so=2", NULL);
  PfoRun *run = test_run_new ("f @ libx.so=3");

  test_profile (run)->threshold = 0.5;
  test_study_take (study, "b", run);

  g_autoptr (PfoView) view = test_view (study, "functions");
  g_autofree char *tooltip = pfo_chart_spec_dup_tooltip (view->charts->pdata[0], 3);

  g_assert_cmpstr (tooltip, ==, "f (liby.so)\nb: below 0.5%");
}

static void
test_unnamed_module_is_no_name (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("a", "f @ =3; g=1", NULL);
  g_autoptr (PfoView) view = test_view (study, "modules");

  g_assert_cmpstr (view->headline, ==, "app is the largest part with a name, at 25.0% of a");
}

static void
test_rounding_is_no_change (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("a", "f=10", NULL);
  PfoRun *over = test_run_new ("f=10.002");
  PfoCell cell;

  test_profile (over)->event_count = 10e9;
  test_study_take (study, "b", over);
  test_study_take (study, "c", test_run_new ("f=10"));

  g_autoptr (PfoView) view = test_view (study, "compare");

  pfo_table_get_cell (view->table, test_row (view, "Not listed"), pfo_table_find_column (view->table, "cost", 1),
                      &cell);
  test_assert_cell (view, "Not listed", "delta", 1, -0.002);
  g_assert_cmpstr (cell.change, ==, "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tables/arrange", test_arrange);
  g_test_add_func ("/tables/sort", test_sort);
  g_test_add_func ("/tables/format", test_format);
  g_test_add_func ("/tables/request", test_request);
  g_test_add_func ("/tables/merged-figures", test_merged_figures);
  g_test_add_func ("/tables/loops-across-builds", test_loops_across_builds);
  g_test_add_func ("/tables/within-and-rules", test_within_and_rules);
  g_test_add_func ("/tables/ratios", test_ratios);
  g_test_add_func ("/tables/writers", test_writers);
  g_test_add_func ("/tables/cancel", test_cancel);
  g_test_add_func ("/tables/views-at-once", test_views_at_once);
  g_test_add_func ("/tables/verdict-comes-early", test_verdict_comes_early);
  g_test_add_func ("/tables/chart-agrees-with-table", test_chart_agrees_with_table);
  g_test_add_func ("/tables/unnamed-module-is-no-name", test_unnamed_module_is_no_name);
  g_test_add_func ("/tables/rounding-is-no-change", test_rounding_is_no_change);
  return g_test_run ();
}
