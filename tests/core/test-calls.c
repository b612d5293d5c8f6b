/* Call trees, filters, flame graphs, lines and threads, through the views. */
#include <string.h>

#include "analysis/pfo-activity.h"
#include "export/pfo-folded.h"
#include "present/calls/pfo-call-table.h"
#include "study/pfo-study-open.h"
#include "support/test-files.h"
#include "support/test-views.h"

#define NESTED "main;a;b;a;c 30\nmain;a 10\nmain;d;c 60\n"
#define MS(n) ((guint64) (n) *1000000)

/* Each input is [NAME=]TEXT, or the name of a fixture. */
static PfoStudy *
open_inputs (const char *const *inputs)
{
  PfoStudy *study = pfo_study_new ();

  for (guint i = 0; inputs[i] != NULL; i++)
    {
      g_autoptr (GError) error = NULL;
      g_autofree char *file = g_strdup_printf ("run%u", i);
      g_autofree char *name = inputs[i][1] == '=' ? g_strndup (inputs[i], 1) : NULL;
      g_autofree char *path = strchr (inputs[i], '\n') != NULL
                                  ? test_scratch_file (file, inputs[i] + (name != NULL ? 2 : 0), -1)
                                  : test_fixture_path (inputs[i]);

      pfo_study_open_path (study, path, name, NULL, &error);
      g_assert_no_error (error);
    }
  return study;
}

#define OPEN(...) open_inputs ((const char *const[]){ __VA_ARGS__, NULL })
#define REQUEST(name, ...) (&(PfoRequest){ .view = (char *) (name), __VA_ARGS__ })
#define STEP(name, ...) (&(PfoFilterStep){ .kind = PFO_FILTER_##name, __VA_ARGS__ })

static PfoView *
build (const PfoStudy *study, PfoRequest *request, const PfoFilterStep *step)
{
  g_autoptr (PfoFilter) filter = pfo_filter_new ();
  g_autoptr (GVariant) variant = NULL;
  g_autoptr (GError) error = NULL;
  PfoView *view;

  if (step != NULL)
    pfo_filter_add (filter, step);
  request->filter = variant = g_variant_ref_sink (pfo_filter_to_variant (filter));
  view = pfo_view_build (NULL, study, request, NULL, &error);
  g_assert_no_error (error);
  return view;
}

/* "main 100, >a 40": each row with its depth, and its figure in each run. */
static char *
outline (const PfoView *view, const char *id)
{
  const PfoTable *table = view->table;
  GString *text = g_string_new (NULL);

  for (guint row = 0; row < table->n_rows; row++)
    {
      g_string_append_printf (text, "%s%.*s%s", row > 0 ? ", " : "", (int) table->rows[row].depth, ">>>>>>>>",
                              table->rows[row].name);
      for (int run = 0; run < (int) table->n_runs; run++)
        {
          const PfoTableColumn *column = pfo_table_find_column (table, id, run);

          g_string_append_printf (text, column == NULL || isnan (column->numbers[row]) ? " -" : " %.4g",
                                  column != NULL ? column->numbers[row] : 0);
        }
    }
  return g_string_free (text, FALSE);
}

#define assert_rows(study, request, step, id, want)           \
  G_STMT_START                                                \
  {                                                           \
    g_autoptr (PfoView) built = build (study, request, step); \
    g_autofree char *got = outline (built, id);               \
    g_assert_cmpstr (got, ==, want);                          \
  }                                                           \
  G_STMT_END
#define assert_tree(study, step, want) assert_rows (study, REQUEST ("calls", ), step, "total_share", want)

static gboolean
says (const GPtrArray *sentences, const char *words)
{
  for (guint i = 0; i < sentences->len; i++)
    if (strstr (g_ptr_array_index (sentences, i), words) != NULL)
      return TRUE;
  return FALSE;
}

static void
test_trees (void)
{
  g_autoptr (PfoStudy) study = OPEN (NESTED);

  assert_tree (study, NULL, "main 100, >d 60, >>c 60, >a 40, >>b 30, >>>a 30, >>>>c 30");
  assert_rows (study, REQUEST ("calls", .bottom_up = TRUE), NULL, "total_share",
               "c 90, >d 60, >>main 60, >a 30, >>b 30, >>>a 30, >>>>main 30, a 10, >main 10");
}

static void
test_neighbours_count_once (void)
{
  g_autoptr (PfoStudy) study = OPEN ("main;a;a;a;c 30\nmain;a 10\nmain;d;a 60\n");

  assert_rows (study, REQUEST ("callers", .function = (char *) "a"), NULL, "total_share", "d 60, main 40, a 30");
  assert_rows (study, REQUEST ("callees", .function = (char *) "a"), NULL, "total_share", "a 30, c 30");
}

static void
test_merged_runs (void)
{
  g_autoptr (PfoStudy) builds = OPEN ("main;slow 8\nmain;solve.constprop.0 2\n", "main;solve 3\n");
  g_autoptr (PfoStudy) repeats = OPEN ("r=main;a 1\nmain;b 1\n", "r=main;a 5\n");

  assert_tree (builds, NULL, "main 100 100, >solve 20 100, >slow 80 -");
  assert_tree (builds, STEP (FOCUS, .name = "solve"), "solve 100 100");
  assert_tree (builds, STEP (FOCUS, .name = "slow"), "slow 100 -");
  assert_tree (repeats, NULL, "main 100, >a 75, >b 25");
}

static void
test_differential (void)
{
  g_autoptr (PfoStudy) study = OPEN ("main;slow 8\nmain;rest 2\n", "main;rest 3\n");
  g_autoptr (PfoView) view = build (study, REQUEST ("calls", .differential = TRUE), NULL);
  const PfoChartSpec *spec = g_ptr_array_index (view->charts, 0);
  const PfoFlameFrame *frames = (const PfoFlameFrame *) spec->frames->data;

  g_assert_true (spec->is_differential);
  g_assert_cmpuint (spec->frames->len, ==, 3);
  g_assert_cmpfloat_with_epsilon (frames[0].width, 11, 1e-9);
  g_assert_cmpstr (frames[2].label, ==, "slow");
  g_assert_cmpfloat_with_epsilon (frames[2].baseline, 8, 1e-9);
  g_assert_true (isnan (frames[2].value));
  g_assert_nonnull (strstr (view->headline, "slow"));
}

static void
test_stack_filters (void)
{
  g_autoptr (PfoStudy) study = OPEN (NESTED);
  g_autoptr (PfoStudy) kernel = OPEN ("main;read_[k];copy_[k] 3\nmain;read_[k];signal 1\n");

  assert_tree (study, STEP (FOCUS, .name = "a"), "a 100, >b 75, >>a 75, >>>c 75");
  assert_tree (study, STEP (EXCLUDE, .name = "d"), "main 100, >a 100, >>b 75, >>>a 75, >>>>c 75");
  assert_tree (study, STEP (MERGE, .name = "a"), "main 100, >d 60, >>c 60, >b 30, >>c 30");
  assert_tree (study, STEP (MERGE, .name = "main"), "d 60, >c 60, a 40, >b 30, >>a 30, >>>c 30");
  assert_tree (study, STEP (FOLD_RECURSION, ), "main 100, >d 60, >>c 60, >a 40, >>c 30");
  assert_tree (kernel, STEP (COLLAPSE_MODULE, .module = "[kernel]"), "main 100, >read 100, >>signal 25");
}

static void
test_filters_hold_on_flat_views (void)
{
  g_autoptr (PfoStudy) study = OPEN ("stacks/script.txt");

  assert_rows (study, REQUEST ("functions", ), STEP (THREAD, .id = 700), "seconds", "bake 0.003, mix 0.001, main 0");
  assert_rows (study, REQUEST ("functions", .inlining = PFO_INLINE_SHOW), STEP (FOCUS, .name = "bake"), "share",
               "heat 100, bake 0");
  assert_rows (study, REQUEST ("calls", .inlining = PFO_INLINE_HIDE), STEP (FOCUS, .name = "bake"), "share",
               "bake 100");
}

static void
test_filters_without_stacks (void)
{
  g_autoptr (PfoStudy) study = OPEN ("stacks/gprof.txt");
  g_autoptr (PfoView) view = build (study, REQUEST ("functions", ), STEP (FOCUS, .name = "rise"));

  g_assert_true (says (view->warnings, "not applied"));
  assert_rows (study, REQUEST ("functions", ), STEP (EXCLUDE, .name = "rise"), "share",
               "punch(int, double) 50, bake 30, main 20");
  assert_rows (study, REQUEST ("functions", ), STEP (EXCLUDE, .name = "rise"), "seconds",
               "punch(int, double) 1, bake 0.6, main 0.4");
}

static void
test_filter_variant (void)
{
  g_autoptr (PfoFilter) filter = pfo_filter_new ();
  g_autoptr (PfoFilter) copy = NULL;
  g_autoptr (GVariant) variant = NULL;
  g_autofree char *labels = NULL;

  pfo_filter_add (filter, STEP (THREAD, .id = 1));
  pfo_filter_add (filter, STEP (FOCUS, .name = "_Z4bakev"));
  pfo_filter_add (filter, STEP (FOCUS, .name = "_Z4bakev"));
  pfo_filter_add (filter, STEP (THREAD, .id = 2, .name = "oven"));
  pfo_filter_set_inline (filter, PFO_INLINE_HIDE);
  variant = g_variant_ref_sink (pfo_filter_to_variant (filter));
  copy = pfo_filter_from_variant (variant);
  labels = pfo_filter_describe (copy);
  g_assert_cmpstr (labels, ==, "Thread: oven (2); Focus: bake()");
  g_assert_cmpint (pfo_filter_get_inline (copy), ==, PFO_INLINE_HIDE);
}

#define N_SHARINGS 20000

typedef struct
{
  GVariant *variants[N_SHARINGS];
  gint arrived;
} Sharing;

/* Lets both threads reach a variant at the same moment. */
static GVariant *
meet (Sharing *sharing, gint round)
{
  g_atomic_int_inc (&sharing->arrived);
  for (guint spins = 0; g_atomic_int_get (&sharing->arrived) < 2 * (round + 1); spins++)
    if (spins > 1000)
      g_thread_yield ();
  return sharing->variants[round];
}

static void
compare_filters (Sharing *sharing)
{
  for (gint i = 0; i < N_SHARINGS; i++)
    {
      GVariant *variant = meet (sharing, i);

      /* Each round catches the reader at another step. */
      for (gint delay = i % 2000; delay > 0; delay--)
        g_atomic_int_get (&sharing->arrived);
      g_assert_true (g_variant_equal (variant, variant));
    }
}

static gpointer
read_filters (gpointer data)
{
  for (gint i = 0; i < N_SHARINGS; i++)
    {
      g_autoptr (PfoFilter) filter = pfo_filter_from_variant (meet (data, i));

      g_assert_cmpint (pfo_filter_get_inline (filter), ==, PFO_INLINE_HIDE);
    }
  return NULL;
}

static void
test_filter_variant_in_two_threads (void)
{
  g_autoptr (PfoFilter) filter = pfo_filter_new ();
  g_autofree Sharing *sharing = g_new0 (Sharing, 1);
  GThread *reader;

  pfo_filter_set_inline (filter, PFO_INLINE_HIDE);
  for (guint i = 0; i < N_SHARINGS; i++)
    sharing->variants[i] = g_variant_ref_sink (pfo_filter_to_variant (filter));
  reader = g_thread_new ("reader", read_filters, sharing);
  compare_filters (sharing);
  g_thread_join (reader);
  for (guint i = 0; i < N_SHARINGS; i++)
    g_variant_unref (sharing->variants[i]);
}

static void
test_edges (void)
{
  g_autoptr (PfoStudy) grind = OPEN ("stacks/callgrind.out");
  g_autoptr (PfoStudy) cycle = OPEN ("stacks/gprof.txt");

  assert_tree (grind, NULL, "main 100, >knead 70, >>fold 20, >fold 20");
  assert_rows (grind, REQUEST ("calls", .bottom_up = TRUE), NULL, "total_share",
               "knead 50, >main 50, fold 40, >knead 20, >>main 20, >main 20, main 10");
  assert_tree (cycle, NULL, "main 100, >rise 75, >>punch(int, double) 25, >bake 15");
}

static void
test_fragments (void)
{
  g_autoptr (PfoStudy) study =
      OPEN ("# Samples: 1K of event 'cycles'\n#\n# Overhead  Command  Shared Object  Symbol\n#\n"
            "    60.00%  bakery   bakery         [.] fold\n"
            "            |\n"
            "            |--40.00%--knead\n"
            "            |\n"
            "             --15.00%--mix\n\n"
            "    40.00%  bakery   bakery         [.] bake\n");
  g_autoptr (PfoView) view = build (study, REQUEST ("calls", ), NULL);
  const PfoChartSpec *spec = g_ptr_array_index (view->charts, 0);

  assert_tree (study, NULL, "fold 60, >knead 40, >mix 15, >(pruned) 5, bake 40");
  g_assert_true (says (view->warnings, "bottom-up"));
  g_assert_cmpint (g_array_index (spec->frames, PfoFlameFrame, 3).paint.kind, ==, PFO_PAINT_ABSENT);
}

/* Inverted, these stacks would take 12 million nodes. */
static void
test_large_tree_is_pruned (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoRun) run = pfo_run_new ("test");
  g_autoptr (PfoView) view = NULL;
  PfoProfile *profile = pfo_run_ensure_profile (run, NULL);
  const PfoTableColumn *totals;
  PfoId node = PFO_NONE;
  double roots = 0;

  for (guint depth = 0; depth < 5000; depth++)
    {
      g_autofree char *name = g_strdup_printf ("f%u", depth);

      node = pfo_run_ensure_node (run, node,
                                  pfo_run_ensure_frame (run, &(PfoFrame){ pfo_run_add_function (
                                                                 run, pfo_run_intern (run, name, -1), PFO_NONE) }));
      pfo_profile_add_weight (profile, node, PFO_NONE, depth == 4999 ? 1e9 : 1);
    }
  g_assert_true (pfo_run_freeze (run, NULL, NULL));
  pfo_study_add_run (study, "deep", run);
  view = build (study, REQUEST ("calls", .bottom_up = TRUE), NULL);
  totals = pfo_table_find_column (view->table, "total_share", 0);
  for (guint row = 0; row < view->table->n_rows; row++)
    roots += view->table->rows[row].depth == 0 ? totals->numbers[row] : 0;
  g_assert_cmpfloat_with_epsilon (roots, 100, 1e-6);
  g_assert_cmpuint (view->table->n_rows, <, 100000);
  g_assert_cmpstr (view->table->rows[4999].name, ==, "f0");
  g_assert_true (says (view->notes, "pruned"));
}

static void
test_broken_stacks (void)
{
  g_autoptr (PfoStudy) study = OPEN ("[unknown];mix 3\n[unknown];main;mix 3\nmain;[unknown] 4\n");
  const PfoRun *run = pfo_study_run_repeat (pfo_study_run (study, 0), 0);

  g_assert_cmpfloat_with_epsilon (pfo_broken_stack_share (run, pfo_run_find_profile (run, NULL)), 30, 1e-9);
}

static void
test_lines_and_threads (void)
{
  g_autoptr (PfoStudy) study = OPEN ("stacks/script.txt");

  assert_rows (study, REQUEST ("lines", ), NULL, "share",
               "oven.h:21 30, mix.c:8 10, main.c:4 0, main.c:5 0, bake.c:12 0");
  assert_rows (study, REQUEST ("lines", .function = (char *) "mix"), NULL, "seconds", "mix.c:8 0.001");
  assert_rows (study, REQUEST ("lines", .function = (char *) "heat"), NULL, "share", "oven.h:21 30");
  assert_rows (study, REQUEST ("threads", ), NULL, "share", "Oven Timer 2 702 60, bakery 700 40");
}

static void
test_no_data (void)
{
  g_autoptr (PfoStudy) study = OPEN ("table/times.csv");
  static const char *const views[] = { "calls", "lines", "threads", "timeline", "callers", "disassembly" };

  for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (pfo_view_build (NULL, study, REQUEST (views[i], ), NULL, &error));
      g_assert_error (error, PFO_ERROR, PFO_ERROR_NO_DATA);
    }
}

/* In 100 ms: the main thread alone for 20, then both for 30, both waiting for 10, and the worker alone for 40. */
static PfoStudy *
make_recording (gint32 worker_rank)
{
  PfoStudy *study = pfo_study_new ();
  g_autoptr (PfoRun) run = pfo_run_new ("test");
  PfoProfile *profile = pfo_run_ensure_profile (run, "cpu-clock");
  const char *name = pfo_run_intern (run, "app", -1);
  PfoId function = pfo_run_add_function (run, pfo_run_intern (run, "work", -1), PFO_NONE);
  PfoId node = pfo_run_ensure_node (run, PFO_NONE,
                                    pfo_run_ensure_frame (run, &(PfoFrame){ .function = function, .address = 16 }));
  const PfoWait waits[] = { { 0, FALSE, MS (50), MS (100) },
                            { 1, FALSE, MS (0), MS (20) },
                            { 1, FALSE, MS (50), MS (60) },
                            { 1, FALSE, MS (100), MS (100) } };

  pfo_run_ensure_thread (run, &(PfoThread){ name, NULL, 7, 7, MIN (worker_rank, 0) });
  pfo_run_ensure_thread (run, &(PfoThread){ name, NULL, 7, 8, worker_rank });
  g_array_append_vals (run->waits, waits, G_N_ELEMENTS (waits));
  g_array_append_vals (profile->instructions,
                       &(PfoInstruction){ function, 0, 16, pfo_run_intern (run, "nop", -1), NULL, 100 }, 1);
  profile->timed = TRUE;
  for (guint ms = 0; ms < 100; ms++)
    for (PfoId thread = 0; thread < 2; thread++)
      if (thread == 0 ? ms < 50 : ms >= 20 && (ms < 50 || ms >= 60))
        pfo_samples_append (profile->samples, (PfoSample){ node, thread, 1e6, MS (ms) });
  g_assert_true (pfo_run_freeze (run, NULL, NULL));
  pfo_study_add_run (study, "app", run);
  return study;
}

static void
test_waiting (void)
{
  g_autoptr (PfoStudy) study = make_recording (-1);
  const PfoRun *run = pfo_study_run_repeat (pfo_study_run (study, 0), 0);
  PfoWaiting waiting;

  g_assert_true (pfo_activity_get_waiting (run, pfo_run_find_profile (run, NULL), &waiting));
  g_assert_cmpuint (waiting.workers, ==, 2);
  g_assert_cmpfloat_with_epsilon (waiting.busy, 1.2, 1e-9);
  g_assert_cmpfloat_with_epsilon (waiting.serial, 0.2, 1e-9);
  g_assert_cmpfloat_with_epsilon (waiting.imbalance, 0.4, 1e-9);
  g_assert_cmpfloat_with_epsilon (waiting.waiting, 0.2, 1e-9);
  assert_rows (study, REQUEST ("threads", ), NULL, "waiting_seconds", "app 8 0.03, app 7 0.05");
  assert_rows (study, REQUEST ("threads", ), STEP (TIME, .start = 0.01, .end = 0.03), "seconds",
               "app 7 0.02, app 8 0.01");
  assert_rows (study, REQUEST ("disassembly", .function = (char *) "work"), STEP (THREAD, .id = 8), "share", "nop 100");
}

static void
test_ranks (void)
{
  g_autoptr (PfoStudy) one = make_recording (0);
  g_autoptr (PfoStudy) two = make_recording (1);

  assert_rows (one, REQUEST ("threads", ), NULL, "seconds", "Rank 0 0.12, >app 8 0.07, >app 7 0.05");
  assert_rows (two, REQUEST ("threads", ), NULL, "seconds", "Rank 0 0.05, Rank 1 0.07");
  assert_rows (two, REQUEST ("functions", ), STEP (PROCESS, .id = 1), "seconds", "work 0.07");
}

static void
test_timeline_ignores_filters (void)
{
  g_autoptr (PfoStudy) study = make_recording (-1);
  g_autoptr (PfoView) view = build (study, REQUEST ("timeline", ), STEP (TIME, .start = 0, .end = 0.01));
  const PfoChartSpec *spec = g_ptr_array_index (view->charts, 0);
  double running[2] = { 0 };

  g_assert_cmpuint (spec->rows->len, ==, 2);
  for (guint i = 0; i < spec->items->len; i++)
    {
      const PfoChartItem *item = &g_array_index (spec->items, PfoChartItem, i);

      running[item->row] += item->series == 0 ? item->value * (item->x_end - item->x) : 0;
    }
  g_assert_cmpfloat_with_epsilon (running[0], 0.07, 1e-4);
  g_assert_cmpfloat_with_epsilon (running[1], 0.05, 1e-4);
}

static char *
write_folded (const PfoStudy *study, GError **error)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  if (!pfo_folded_write (study, REQUEST (NULL, ), stream, NULL, error))
    return NULL;
  return g_strndup (g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream)),
                    g_memory_output_stream_get_data_size (G_MEMORY_OUTPUT_STREAM (stream)));
}

static void
test_folded_export (void)
{
  g_autoptr (PfoStudy) two =
      OPEN ("a=main;mix 3\nmain 0.5\n", "b=java 7 1.000000: 9 cycles: \n\t10 LOven;::bake (/a)\n\t20 main (/a)\n");
  g_autoptr (PfoStudy) graph = OPEN ("stacks/gprof.txt");
  g_autoptr (GError) error = NULL;
  g_autofree char *text = write_folded (two, NULL);

  g_assert_cmpstr (text, ==, "# a (count)\na;main 0.500000\na;main;mix 3\n# b (cycles)\nb;main;LOven:::bake 9\n");
  g_assert_null (write_folded (graph, &error));
  g_assert_error (error, PFO_ERROR, PFO_ERROR_NO_DATA);
}

static void
test_advice_is_given_once (void)
{
  g_autoptr (PfoStudy) study = OPEN ("a=[unknown];f 3\nmain;f 7\n", "b=main;f 1\n", "c=[unknown];f 5\nmain;f 5\n");
  g_autoptr (PfoView) view = build (study, REQUEST ("calls", ), STEP (TIME, .end = 1));

  g_assert_cmpuint (view->notes->len, ==, 1);
  g_assert_true (test_any_says (view->notes, "Up to 50.0% of the stacks break off before their root (in a, c)"));
  g_assert_cmpuint (view->warnings->len, ==, 1);
  g_assert_true (test_any_says (view->warnings, "a, b, c: The filter"));
}

/* All of the run's cost lies on line 12 of f.c. `text` may be NULL. */
static void
add_build (PfoStudy *study, const char *name, const char *costs, const char *text)
{
  PfoRun *run = test_run_new (costs);

  run->origin = pfo_run_intern (run, name, -1);
  pfo_run_module (run, 0)->flags |= PFO_MODULE_EXECUTABLE;
  g_array_append_vals (test_profile (run)->lines, &(PfoLineCost){ .line = 12, .share = 100, .count = NAN }, 1);
  if (text != NULL)
    pfo_run_keep_source (run, "f.c", 1, text);
  test_study_take (study, name, run);
}

static void
test_lines_of_other_sources_stay_apart (void)
{
  static const struct
  {
    const char *costs, *texts[2], *rows;
  } cases[] = {
    { "f @ app @ f.c:10=1", { NULL, NULL }, "f.c:12 100 100" },
    { "f @ app @ f.c:8=1", { NULL, NULL }, "f.c:12 100 -, f.c:14 - 100" },
    { "f @ app @ f.c:11=1", { "same", "same" }, "f.c:12 100 100" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (PfoStudy) study = pfo_study_new ();

      add_build (study, "a", "f @ app @ f.c:10=1", cases[i].texts[0]);
      add_build (study, "b", cases[i].costs, cases[i].texts[1]);

      g_autoptr (PfoView) view = test_view (study, "lines");
      g_autofree char *rows = outline (view, "share");

      g_assert_cmpstr (rows, ==, cases[i].rows);
      if (cases[i].texts[0] == NULL)
        g_assert_true (test_any_says (view->notes, "paired by their place"));
      else
        g_assert_cmpuint (view->notes->len, ==, 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/calls/trees", test_trees);
  g_test_add_func ("/calls/neighbours-count-once", test_neighbours_count_once);
  g_test_add_func ("/calls/merged-runs", test_merged_runs);
  g_test_add_func ("/calls/differential", test_differential);
  g_test_add_func ("/calls/edges", test_edges);
  g_test_add_func ("/calls/fragments", test_fragments);
  g_test_add_func ("/calls/large-tree-is-pruned", test_large_tree_is_pruned);
  g_test_add_func ("/calls/broken-stacks", test_broken_stacks);
  g_test_add_func ("/calls/folded-export", test_folded_export);
  g_test_add_func ("/calls/no-data", test_no_data);
  g_test_add_func ("/filters/stacks", test_stack_filters);
  g_test_add_func ("/filters/flat-views", test_filters_hold_on_flat_views);
  g_test_add_func ("/filters/without-stacks", test_filters_without_stacks);
  g_test_add_func ("/filters/variant", test_filter_variant);
  g_test_add_func ("/filters/variant-in-two-threads", test_filter_variant_in_two_threads);
  g_test_add_func ("/threads/lines-and-threads", test_lines_and_threads);
  g_test_add_func ("/threads/waiting", test_waiting);
  g_test_add_func ("/threads/ranks", test_ranks);
  g_test_add_func ("/threads/timeline", test_timeline_ignores_filters);
  g_test_add_func ("/calls/advice-is-given-once", test_advice_is_given_once);
  g_test_add_func ("/calls/lines-of-other-sources-stay-apart", test_lines_of_other_sources_stay_apart);
  return g_test_run ();
}
