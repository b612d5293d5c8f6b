/* The steps in a series of runs, and what the other views say of such a series. */
#include "chart/pfo-chart.h"
#include "present/deck/pfo-story.h"
#include "study/pfo-study-open.h"
#include "support/test-files.h"
#include "support/test-scenes.h"
#include "support/test-views.h"

#define assert_says(text, words) g_assert_nonnull (strstr ((text), (words)))

/* A letter for each run. `hash` takes 0.1 s at '.', 0.2 s at 'h' and 0.3 s at 'H'. At 's' the machine is half as slow
 * again, and at 'x' the program fails early. */
static PfoRun *
make_run (char kind, GRand *random)
{
  static const char *const names[] = { "hash", "parse", "sort", "copy", "print" };
  const double costs[] = { kind == 'h' ? 0.2 : kind == 'H' ? 0.3 : 0.1, 0.3, 0.25, 0.2, 0.15 };
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint f = 0; f < G_N_ELEMENTS (names); f++)
    g_string_append_printf (text, "%s%s=%f", f > 0 ? "; " : "", names[f],
                            costs[f]
                                * (kind == 's'   ? 1.5
                                   : kind == 'x' ? 0.1
                                                 : 1)
                                * g_rand_double_range (random, 0.98, 1.02));

  PfoRun *run = test_run_new (text->str);

  run->execution.exit_status = kind == 'x';
  return run;
}

static PfoStudy *
make_series (const char *kinds)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  PfoStudy *study = pfo_study_new ();

  for (guint i = 0; kinds[i] != '\0'; i++)
    {
      g_autofree char *name = g_strdup_printf ("c%u", i);

      test_study_take (study, name, make_run (kinds[i], random));
    }
  return study;
}

static char *
list_steps (const PfoView *view)
{
  GString *text = g_string_new (NULL);

  for (guint row = 0; row < view->table->n_rows; row++)
    g_string_append_printf (text, "%s%s %+.1f at %.0f", row > 0 ? ", " : "", view->table->rows[row].name,
                            pfo_table_find_column (view->table, "delta", PFO_NO_RUN)->numbers[row],
                            pfo_table_find_column (view->table, "at", PFO_NO_RUN)->numbers[row]);
  return g_string_free (text, FALSE);
}

static void
test_steps (void)
{
  static const char *const cases[][2] = {
    { "................", "" },
    { "...hhh", "hash +0.1 at 3" },
    { ".......hhhhhhhhh", "hash +0.1 at 7" },
    { ".....HHHHHhhhhhh", "hash +0.2 at 5, hash -0.1 at 10" },
    { "s...............", "" },
    { ".......H........", "" },
    { "..s..s.hhhhhhhhh", "hash +0.1 at 7" },
    { "......xxhhhhhhhh", "hash +0.1 at 8" },
    { "........ssssssss", "The whole run +0.5 at 8" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (PfoStudy) study = make_series (cases[i][0]);
      g_autoptr (PfoView) view = test_view (study, "history");
      g_autofree char *steps = list_steps (view);

      g_test_message ("%s", cases[i][0]);
      g_assert_cmpstr (steps, ==, cases[i][1]);
    }
}

static void
test_what_is_needed (void)
{
  g_autoptr (PfoStudy) few = make_series ("..xhhh");
  g_autoptr (PfoStudy) fresh = make_series ("..........hh");
  g_autoptr (PfoView) view = test_view (fresh, "history");

  test_assert_no_view (few, &(PfoRequest){ .view = (char *) "history" }, PFO_ERROR_NO_DATA, "three runs before it");
  test_assert_no_view (fresh, &(PfoRequest){ .view = (char *) "history", .by_commit = TRUE }, PFO_ERROR_USAGE,
                       "git checkout");
  g_assert_cmpuint (view->table->n_rows, ==, 0);
  assert_says (view->headline, "Not yet confirmed: hash became");
  g_assert_true (test_any_says (view->warnings, "1 more run agrees"));
}

static void
test_link (void)
{
  g_autoptr (PfoStudy) study = make_series (".......hhhhhhhhh");
  g_autoptr (PfoView) view = test_view (study, "history");
  g_autoptr (PfoView) around = test_view_new (study, view->links->pdata[0]);

  g_assert_cmpuint (around->table->n_runs, ==, 2);
  g_assert_true (g_str_has_prefix (around->headline, "c7 is "));
  assert_says (around->headline, "slower than c6");
  g_assert_cmpuint (pfo_table_find_key (around->table, around->request->selection), ==, test_row (around, "hash"));
}

static void
test_commits (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (PfoStudy) study = pfo_study_new ();

  for (guint i = 0; i < 8; i++)
    {
      guint age = i * 3 % 8;
      PfoRun *run = make_run (age >= 4 ? 'h' : '.', random);
      g_autofree char *commit = g_strdup_printf ("%uabcdef0123", age), *subject = g_strdup_printf ("Change %u", age);

      pfo_run_set_fact (run, PFO_FACT_COMMIT, commit);
      pfo_run_set_fact (run, PFO_FACT_SUBJECT, subject);
      run->execution.commit_time = 1000 + age;
      test_study_take (study, (char[]){ (char) ('p' + i), '\0' }, run);
    }

  g_autoptr (PfoView) given = test_view (study, "history");
  g_autoptr (PfoView) ordered = test_view (study, "history", .by_commit = TRUE);
  g_autoptr (PfoView) overview = test_view (study, "overview");

  assert_says (given->headline, "not in the order of their commits");
  g_assert_true (g_str_has_suffix (ordered->headline, "slower at 4abcdef"));
  assert_says (ordered->explanation, "“Change 4”");
  g_assert_cmpstr (overview->headline, ==, ordered->headline);
}

static void
test_unlucky_baseline (void)
{
  g_autoptr (PfoStudy) study = make_series ("s......hhhhhhhhh");

  for (const char *const *name = (const char *const[]){ "overview", "compare", "findings", NULL }; *name != NULL;
       name++)
    {
      g_autoptr (PfoView) view = test_view (study, *name);
      const char *answer = view->headline != NULL ? view->headline : view->table->rows[0].name;

      g_assert_true (g_str_has_prefix (answer, "hash became "));
      assert_says (answer, "slower at c7");
    }
}

/* The later runs take a second more on the clock, in which they sleep or find no free processor. */
static PfoStudy *
make_waiting_series (gboolean preempted)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  PfoStudy *study = pfo_study_new ();

  for (guint i = 0; i < 12; i++)
    {
      PfoRun *run = make_run ('.', random);
      PfoId thread = pfo_run_ensure_thread (run, &(PfoThread){ .pid = 1, .tid = 1, .rank = -1 });
      guint64 waited = i < 6 ? 1000 : 1000000000, end = waited + 1000000000;
      const PfoWait waits[] = { { thread, preempted, 0, waited }, { thread, FALSE, end - 1000, end } };

      g_array_append_vals (run->waits, waits, G_N_ELEMENTS (waits));
      run->elapsed = (double) end / 1e9;
      test_study_take (study, (char[]){ (char) ('a' + i), '\0' }, run);
    }
  return study;
}

static void
test_load_is_no_step (void)
{
  g_autoptr (PfoStudy) sleeping = make_waiting_series (FALSE);
  g_autoptr (PfoStudy) crowded = make_waiting_series (TRUE);
  g_autoptr (PfoView) slept = test_view (sleeping, "history");
  g_autoptr (PfoView) queued = test_view (crowded, "history");

  test_assert_cell (slept, "The whole run", "at", PFO_NO_RUN, 6);
  assert_says (slept->explanation, "median wall time");
  g_assert_cmpuint (queued->table->n_rows, ==, 0);
  g_assert_true (test_any_says (queued->notes, "The machine was busy"));
}

static void
test_builds_are_no_series (void)
{
  g_autoptr (PfoStudy) study =
      test_study_new ("gcc-O1", "f=9", "gcc-O2", "f=5", "gcc-O3", "f=4", "icx-O1", "f=8", "icx-O2", "f=5", "icx-O3",
                      "f=4", "nvc-O2", "f=6", "nvc-O3", "f=3", NULL);
  g_autoptr (PfoView) view = test_view (study, "overview");

  g_assert_true (g_str_has_prefix (view->headline, "nvc-O3 is "));
}

static void
test_chart_is_tidy (void)
{
  static const double sizes[][2] = { { 1600, 600 }, { 900, 300 }, { 400, 200 }, { 60, 40 } };
  g_autoptr (GString) kinds = g_string_new (NULL);
  PfoTheme theme;

  for (guint i = 0; i < 300; i++)
    g_string_append_c (kinds, i == 100 ? 'x' : ".hH"[i / 20 % 3]);

  g_autoptr (PfoStudy) study = make_series (kinds->str);
  g_autoptr (PfoView) view = test_view (study, "history");

  g_assert_cmpuint (view->table->n_rows, ==, 14);
  pfo_theme_init (&theme, FALSE, FALSE, NULL, 13);
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      g_autoptr (PfoScene) scene = pfo_chart_layout (view->charts->pdata[0], NULL, &theme, sizes[i][0], sizes[i][1]);

      test_assert_scene_is_tidy (scene);
    }
}

/* data/examples/words/commits.tsv says which commits edit the code that runs. */
static void
test_example (void)
{
  g_autofree char *path = test_fixture_path ("../../data/examples/history.perfolio");
  g_autoptr (PfoStudy) study = pfo_study_new ();

  g_assert_true (pfo_study_open_path (study, path, NULL, NULL, NULL));

  g_autoptr (PfoView) view = test_view (study, "history");

  g_assert_cmpuint (test_row (view, "hash"), ==, 0);
  g_assert_cmpuint (test_row (view, "rank_words"), ==, 1);
  test_assert_cell (view, "hash", "at", PFO_NO_RUN, 6);
  test_assert_cell (view, "rank_words", "at", PFO_NO_RUN, 12);
  assert_says (view->explanation, "“Mix the hash more thoroughly”");
  assert_says (view->explanation, "words.c:64, which is new");

  g_autoptr (GPtrArray) deck = pfo_story_tell (NULL, study, NULL, NULL, NULL);

  assert_says (pfo_deck_slide (deck, 1)->title, "hash became");
  assert_says (pfo_deck_slide (deck, 2)->title, "these two runs alone");
  assert_says (pfo_deck_slide (deck, 3)->title, "64");
  g_assert_null (strstr (pfo_deck_slide (deck, 3)->title, "ms"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/history/steps", test_steps);
  g_test_add_func ("/history/what-is-needed", test_what_is_needed);
  g_test_add_func ("/history/link", test_link);
  g_test_add_func ("/history/commits", test_commits);
  g_test_add_func ("/history/unlucky-baseline", test_unlucky_baseline);
  g_test_add_func ("/history/load-is-no-step", test_load_is_no_step);
  g_test_add_func ("/history/builds-are-no-series", test_builds_are_no_series);
  g_test_add_func ("/history/chart-is-tidy", test_chart_is_tidy);
  g_test_add_func ("/history/example", test_example);
  return g_test_run ();
}
