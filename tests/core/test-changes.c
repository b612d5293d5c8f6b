/* Changes that are none: renames, inlining, wrappers, tail calls, broken stacks and swapped libraries. */
#include <string.h>

#include "analysis/match/pfo-matching.h"
#include "present/charts/pfo-chart-spec.h"
#include "source/pfo-run-sources.h"
#include "support/test-source-runs.h"

#define N_REPEATS 4
#define STEADY "a=1; b=1.5; c=2; d=2.5; e=3"

/* `stacks` reads "main;parse=2 main;draw;blend*=1", in seconds. A star marks an inlined frame, and a function can be
 * followed by "@MODULE". */
static PfoRun *
stack_run_new (const char *stacks, double factor)
{
  g_auto (GStrv) lines = g_strsplit (stacks, " ", -1);
  PfoRun *run = pfo_run_new ("test");
  PfoProfile *profile = pfo_run_ensure_profile (run, "cpu-clock");

  profile->has_stacks = TRUE;
  profile->n_samples = 0;
  for (char **line = lines; *line != NULL; line++)
    {
      char *equals = strchr (*line, '=');
      PfoSample sample = { .node = PFO_NONE,
                           .thread = PFO_NONE,
                           .weight = g_ascii_strtod (equals + 1, NULL) * factor * 1e9 };
      g_auto (GStrv) names = NULL;

      *equals = '\0';
      names = g_strsplit (*line, ";", -1);
      for (char **name = names; *name != NULL; name++)
        {
          const char *module = strchr (*name, '@') != NULL ? strchr (*name, '@') + 1 : "app";
          PfoFrame frame = { .inlined = g_str_has_suffix (*name, "*") };

          frame.function =
              pfo_run_ensure_function (run, pfo_run_intern (run, *name, (gssize) strcspn (*name, "*@")),
                                       pfo_run_ensure_module (run, pfo_run_intern (run, module, -1)), NULL);
          sample.node = pfo_run_ensure_node (run, sample.node, pfo_run_ensure_frame (run, &frame));
        }
      pfo_samples_append (profile->samples, sample);
      profile->n_samples += sample.weight / 1e6;
    }
  return run;
}

static PfoStudy *
stack_study_new (const char *old, const char *new)
{
  PfoStudy *study = pfo_study_new ();

  for (guint i = 0; i < 2 * N_REPEATS; i++)
    test_study_take (study, i < N_REPEATS ? "old" : "new",
                     stack_run_new (i < N_REPEATS ? old : new, i % 2 ? 1.001 : 0.999));
  return study;
}

static PfoStudy *
flat_study_new (const char *old, const char *new)
{
  return test_study_new ("old", old, "old", old, "old", old, "new", new, "new", new, "new", new, NULL);
}

static const char *
get_text (const PfoView *view, guint32 row, const char *id)
{
  const PfoTableColumn *column = pfo_table_find_column (view->table, id, 1);

  return column != NULL ? column->texts[row] : NULL;
}

#define assert_remark(view, name, want) \
  g_assert_cmpstr (get_text ((view), test_row ((view), (name)), "remark"), ==, (want))

/* The rows that are slower or faster, in the table's order: "+parse -draw". */
static void
assert_flagged (const PfoView *view, const char *want)
{
  const PfoTableColumn *verdicts = pfo_table_find_column (view->table, "verdict", 1);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint32 row = 0; row < view->table->n_rows; row++)
    if (verdicts->numbers[row] >= PFO_VERDICT_SLOWER)
      g_string_append_printf (text, "%s%c%s", text->len > 0 ? " " : "",
                              verdicts->numbers[row] == PFO_VERDICT_SLOWER ? '+' : '-', view->table->rows[row].name);
  g_assert_cmpstr (text->str, ==, want);
}

/* A NULL `words` asserts that the rule is silent. */
static void
assert_finding (const PfoStudy *study, const char *rule, const char *words)
{
  g_autoptr (PfoView) view = test_view (study, "findings");
  const char *said = NULL;

  for (guint32 row = 0; row < view->table->n_rows; row++)
    if (g_str_equal (pfo_table_find_column (view->table, "rule", PFO_NO_RUN)->texts[row], rule))
      {
        said = view->table->rows[row].name;
        pfo_view_unref (test_view_new (study, g_ptr_array_index (view->links, row)));
      }
  if (words == NULL || said == NULL || strstr (said, words) == NULL)
    g_assert_cmpstr (said, ==, words);
}

static void
test_inlined_on_one_side (void)
{
  g_autoptr (PfoStudy) study = stack_study_new ("main;mix;weigh=4 main;mix;tiny*=1 main;rest=5",
                                                "main;mix;weigh*=4 main;mix;tiny*=1 main;rest=5");
  g_autoptr (PfoView) view = test_view (study, "compare");

  assert_flagged (view, "");
  test_assert_cell (view, "weigh", "cost", 1, 4);
  test_assert_cell (view, "mix", "cost", 1, 1);
  assert_remark (view, "weigh", "inlined in new");
  assert_finding (study, "no-change", "No function differs from old");
}

static void
test_inlining_that_matters (void)
{
  g_autoptr (PfoStudy) study =
      stack_study_new ("main;mix;push*=1 main;mix=2 main;rest=5", "main;mix;push=3 main;mix=2 main;rest=5");

  assert_finding (study, "largest-change",
                  "push, which takes 2.00 s (200.0%) more in new than in old. The repeats put it beyond noise. It is "
                  "inlined in old and called in new.");
}

static void
test_blurred_border (void)
{
  g_autoptr (PfoStudy) study =
      stack_study_new ("main;mix;push*=1 main;mix=4 main;rest=5", "main;mix;push=3 main;mix=2 main;rest=5.5");
  g_autoptr (PfoView) view = test_view (study, "compare");

  assert_flagged (view, "+rest");
  assert_remark (view, "push", "trades cost with mix");
  assert_finding (study, "largest-change", "is rest,");
  assert_finding (study, "largest-change", "Some rows change more");
  assert_finding (study, "moved", "push is inlined in old, and its callers (chiefly mix) make up");
}

static void
test_border_with_several_callers (void)
{
  static const char old[] = "main;a;push*=1 main;a=3 main;b;push*=1 main;b=3 main;c;push*=1 main;c=3 main;rest=9";
  g_autoptr (PfoStudy) moved =
      stack_study_new (old, "main;a;push=2 main;a=2 main;b;push=2 main;b=2 main;c;push=2 main;c=2 main;rest=9");
  g_autoptr (PfoStudy) slower =
      stack_study_new (old, "main;a;push=2 main;a=3 main;b;push=2 main;b=3 main;c;push=2 main;c=3 main;rest=9");
  g_autoptr (PfoView) of_moved = test_view (moved, "compare");
  g_autoptr (PfoView) of_slower = test_view (slower, "compare");

  assert_flagged (of_moved, "");
  assert_remark (of_moved, "b", "trades cost with push");
  assert_flagged (of_slower, "+push");
}

static void
test_split_off (void)
{
  g_autoptr (PfoStudy) split =
      stack_study_new ("main;mix=4 main;rest;x*=5", "main;mix=1 main;mix;left=1.5 main;mix;right=1.5 main;rest;x*=5");
  g_autoptr (PfoStudy) added =
      stack_study_new ("main;mix=4 main;rest;x*=5", "main;mix=4 main;mix;check=3 main;rest;x*=5");
  g_autoptr (PfoView) of_split = test_view (split, "compare");
  g_autoptr (PfoView) of_added = test_view (added, "compare");

  assert_flagged (of_split, "");
  assert_remark (of_split, "left", "probably split off from mix");
  assert_flagged (of_added, "+check");
}

static void
test_renamed_by_calls (void)
{
  g_autoptr (PfoStudy) study = stack_study_new ("main;locate=2 main;locate;hash=1 main;rest=5",
                                                "main;find_slot=3 main;find_slot;hash=1 main;rest=5");
  g_autoptr (PfoView) joined = test_view (study, "compare");
  g_autoptr (PfoView) split = NULL;

  assert_flagged (joined, "+find_slot");
  assert_remark (joined, "find_slot", "was locate");
  g_assert_true (test_any_says (joined->notes, "same callers and callees"));
  assert_finding (study, "largest-change", "In old it is called locate");

  pfo_matching_split (joined->table->matching, joined->table->rows[test_row (joined, "find_slot")].group, study);
  split = test_view (study, "compare");
  assert_flagged (split, "+find_slot -locate");
}

#define MAIN "int main (void)\n{\n  return work ();\n}\n"
#define BY_BYTE \
  "int crc32_little (void)\n{\n  while (length--)\n    crc = table[(crc ^ *bytes++) & 255] ^ crc >> 8;\n}\n"
#define BRAIDED(name) "long " name " (word *w, int n)\n{\n  for (int k = 0; k < W; k++)\n    comb ^= braid (w[k]);\n}\n"

static PfoStudy *
source_study_new (const char *old_text, const char *old, const char *new_text, const char *new)
{
  PfoStudy *study = pfo_study_new ();

  test_study_add_source_run (study, "old", N_REPEATS, "old", old_text, old);
  test_study_add_source_run (study, "new", N_REPEATS, "new", new_text, new);
  return study;
}

static void
assert_rewritten (const char *text, const char *stacks, const char *flagged)
{
  g_autoptr (PfoStudy) study = source_study_new (MAIN BY_BYTE, "main:3=500; main:3>crc32_little:8=400", text, stacks);
  g_autoptr (PfoView) view = test_view (study, "compare");

  assert_flagged (view, flagged);
}

static void
test_rewritten (void)
{
  assert_rewritten (MAIN BRAIDED ("crc32_z"), "main:3=500; main:3>crc32_z:8=200", "-crc32_z");
  assert_rewritten (MAIN BRAIDED ("checksum"), "main:3=500; main:3>checksum:8=200", "-crc32_little +checksum");
  assert_rewritten (MAIN BRAIDED ("crc32_z") BY_BYTE, "main:3=500; main:3>crc32_z:8=200", "-crc32_little +crc32_z");
}

static void
test_cost_of_calls (void)
{
  g_autoptr (PfoStudy) study = source_study_new (MAIN BY_BYTE, "main:3=500; main:3>~crc32_little:8=100", MAIN BY_BYTE,
                                                 "main:3=500; main:3>crc32_little:8=100; main:3>crc32_little:6=300");

  assert_finding (study, "largest-change",
                  "beyond noise. It is inlined in old and called in new. Its source is the same, so the calls");
}

/* A ONE View folder holds only excerpts, so the search for the old name meets lines that are not known. */
static void
test_renamed_in_excerpts (void)
{
  static const char *const names[] = { "locate", "find_slot" };
  g_autoptr (PfoStudy) study = pfo_study_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *costs = g_strdup_printf (STEADY "; %s @ app @ table.c:20=2", names[i]);
      g_autofree char *text = g_strdup_printf ("int %s (const struct table *table, unsigned key)\n{\n"
                                               "  unsigned slot = key %% table->size;\n"
                                               "  while (table->keys[slot] != key && table->keys[slot] != 0)\n"
                                               "    slot = (slot + 1) %% table->size;\n  return slot;\n}\n",
                                               names[i]);
      PfoRun *run = test_run_new (costs);

      pfo_run_keep_source (run, pfo_run_intern (run, "table.c", -1), 20, text);
      test_study_take (study, i == 0 ? "old" : "new", run);
    }

  g_autoptr (PfoView) view = test_view (study, "compare");

  assert_remark (view, "find_slot", "was locate");
}

static void
test_probably_renamed (void)
{
  g_autoptr (PfoStudy) study = flat_study_new (STEADY "; locate=1.8", STEADY "; find_slot=1.7");
  g_autoptr (PfoView) guessed = test_view (study, "compare");
  g_autoptr (GPtrArray) pairs = g_ptr_array_new ();
  g_autoptr (PfoView) joined = NULL;
  g_autoptr (GError) error = NULL;

  assert_flagged (guessed, "");
  assert_remark (guessed, "locate", "probably renamed to find_slot");
  assert_finding (study, "largest-change", NULL);
  assert_finding (study, "no-change", "probably only moved");
  assert_finding (study, "moved", "locate was probably renamed to find_slot");

  g_ptr_array_add (pairs, (gpointer) "locate=find_slot");
  g_assert_true (pfo_study_join_functions (study, pairs, NULL));
  joined = test_view (study, "compare");
  g_assert_cmpuint (joined->table->n_rows, ==, guessed->table->n_rows - 1);
  g_assert_cmpfloat_with_epsilon (pfo_table_find_column (joined->table, "delta", 1)->numbers[0], -0.1, 1e-6);

  pairs->pdata[0] = (gpointer) "locate=nowhere";
  g_assert_false (pfo_study_join_functions (study, pairs, &error));
  g_assert_nonnull (strstr (error->message, "“nowhere”"));
}

static void
test_several_replaced (void)
{
  g_autoptr (PfoStudy) study =
      flat_study_new (STEADY "; weigh=4; locate=4.2", STEADY "; mix=4; find_slot=4.1; check=1");
  g_autoptr (PfoView) view = test_view (study, "compare");

  assert_flagged (view, "+check");
  assert_finding (study, "moved", "probably renamed or inlined");
}

/* The renamed function costs what the host lost, too. */
static void
test_renamed_beside_inlined (void)
{
  g_autoptr (PfoStudy) study =
      flat_study_new (STEADY "; host=9; locate=4.2", STEADY "; host=5; guest=3.9; find_slot=4.1");
  g_autoptr (PfoView) view = test_view (study, "compare");

  assert_flagged (view, "");
  assert_remark (view, "find_slot", "probably renamed or inlined; see locate");
  assert_remark (view, "guest", "probably inlined into host");
}

static void
test_perhaps_succeeded (void)
{
  g_autoptr (PfoStudy) study = flat_study_new (STEADY "; bubble=5", STEADY "; quick=2");

  assert_finding (study, "largest-change", "If quick does the work of bubble, the change is only −3.00 s");
}

static void
test_against_the_rest (void)
{
  g_autoptr (PfoStudy) study = flat_study_new ("a=2; b=2; c=2; d=2; e=2; z=1", "a=1; b=1; c=1; d=1; e=1; z=6");

  assert_finding (study, "largest-change", "Everything else together changes the other way (−5.00 s).");
}

static void
test_raw_addresses (void)
{
  g_autoptr (PfoStudy) study =
      flat_study_new (STEADY "; 0x1000 @ tool=2; 0x1040 @ tool=2", STEADY "; 0x1010 @ tool=2; 0x1050 @ tool=3");
  g_autoptr (PfoView) view = test_view (study, "compare");

  assert_flagged (view, "");
  assert_finding (study, "largest-change", "in the module tool, which takes 1.00 s (25.0%) more");
}

static void
test_probably_inlined (void)
{
  g_autoptr (PfoStudy) study = flat_study_new (STEADY "; mix=1; weigh=4", STEADY "; mix=5");
  g_autoptr (PfoStudy) removed = flat_study_new (STEADY "; mix=1; weigh=4", STEADY "; mix=1");
  g_autoptr (PfoView) view = test_view (study, "compare");
  g_autoptr (PfoView) of_removed = test_view (removed, "compare");

  assert_flagged (view, "");
  assert_remark (view, "weigh", "probably inlined into mix");
  assert_flagged (of_removed, "-weigh");
}

static void
test_swapped_library (void)
{
  g_autoptr (PfoStudy) study =
      flat_study_new (STEADY "; z=1; _int_malloc @ libc.so.6=2", STEADY "; z=1.5; tc_malloc @ libtcmalloc.so.4=1.9");

  assert_finding (study, "moved",
                  "1.90 s of the category Memory only moved, chiefly from libc.so.6 to libtcmalloc.so.4");
  assert_finding (study, "largest-change", "is z,");
}

static void
test_cost_of_a_library (void)
{
  g_autoptr (PfoStudy) study = flat_study_new (STEADY "; gomp_barrier_wait @ libgomp.so.1=2", STEADY
                                               "; __kmp_wait @ libomp.so.5=2; pthread_cond_signal @ libc.so.6=1");

  assert_finding (study, "largest-change",
                  "the OpenMP library, which is libgomp.so.1 in old and libomp.so.5 in new. The program’s own code is "
                  "within noise.");
  assert_finding (study, "moved", NULL);
}

static void
test_spread_change (void)
{
  g_autoptr (PfoStudy) study = stack_study_new ("main;load;fault@[kernel]=0.1 main;load;zero@[kernel]=0.1 "
                                                "main;load;map@[kernel]=0.1 main;a=2 main;b=2 main;c=2 main;d=3",
                                                "main;load;fault@[kernel]=0.6 main;load;zero@[kernel]=0.6 "
                                                "main;load;map@[kernel]=0.6 main;a=2 main;b=2 main;c=2 main;d=3");

  assert_finding (study, "largest-change", "spread over the category Kernel, which takes 1.50 s");
  assert_finding (study, "largest-change", "arises under load.");
}

typedef struct
{
  const char *name, *old, *new;
  const char *totals, *paths; /* what is flagged */
  guint n_frames;
} Shape;

static const Shape shapes[] = {
  { "added-frame", "main;step;a=4 main;step;b=4", "main;guard;step;a=4 main;guard;step;b=5", "+main +step +b",
    "+main +guard +step +b", 5 },
  { "removed-frame", "main;guard;step;a=4 main;guard;step;b=4", "main;step;a=4 main;step;b=4", "", "", 5 },
  { "replaced-frames", "main;fork@libgomp.so;a=4 main;fork@libgomp.so;b=4",
    "main;start@libomp.so;invoke@libomp.so;a=4 main;start@libomp.so;invoke@libomp.so;b=4", "", "", 6 },
  { "tail-call", "main;make=1 main;intern;hash=4 main;rest=5", "main;make=1 main;make;intern;hash=4 main;rest=5", "",
    "", 5 },
  { "broken-stacks", "[unknown];a=4 [unknown];b=4 main;x=1", "main;step;a=4 main;step;b=2 main;x=1", "-b",
    "-[unknown] -b", 5 },
  { "uneven-recursion", "main;sort=1 main;sort;sort=2 main;sort;sort;sort=3", "main;sort=6", "", "", 2 },
  { "two-paths-become-one", "main;master;a=4 main;worker;a=4 main;x=1", "main;worker;a=8 main;x=1", "", "", 6 },
  { "shifted-work", "main;a;solve=2 main;b;solve=4", "main;a;solve=4 main;b;solve=2", "+a -b", "+a +solve -b -solve",
    5 },
};

/* Rows of equal change come in any order. */
static void
assert_flagged_set (const PfoView *view, const char *want)
{
  const PfoTableColumn *verdicts = pfo_table_find_column (view->table, "verdict", 1);
  g_auto (GStrv) words = g_strsplit (want, " ", -1);
  guint n_flagged = 0;

  for (guint32 row = 0; row < view->table->n_rows; row++)
    if (verdicts->numbers[row] >= PFO_VERDICT_SLOWER)
      {
        g_autofree char *word =
            g_strconcat (verdicts->numbers[row] == PFO_VERDICT_SLOWER ? "+" : "-", view->table->rows[row].name, NULL);

        if (!g_strv_contains ((const char *const *) words, word))
          g_error ("%s is not among “%s”", word, want);
        n_flagged++;
      }
  g_assert_cmpuint (n_flagged, ==, g_strv_length (words));
}

static void
test_shape (gconstpointer data)
{
  const Shape *shape = data;
  g_autoptr (PfoStudy) study = stack_study_new (shape->old, shape->new);
  g_autoptr (PfoView) totals = test_view (study, "compare", .cost = PFO_COST_TOTAL);
  g_autoptr (PfoView) calls = test_view (study, "calls", .differential = TRUE);
  const GArray *frames = ((const PfoChartSpec *) calls->charts->pdata[0])->frames;
  guint n_coloured = 0;

  assert_flagged_set (totals, shape->totals);
  assert_flagged (calls, shape->paths);
  g_assert_cmpuint (frames->len, ==, shape->n_frames);
  for (guint i = 0; i < frames->len; i++)
    n_coloured += !g_array_index (frames, PfoFlameFrame, i).is_noise;
  g_assert_cmpint (n_coloured > 0, ==, shape->paths[0] != '\0');
}

static void
test_exact_trees_stay_apart (void)
{
  g_autoptr (PfoStudy) study = stack_study_new (shapes[0].old, shapes[0].new);
  g_autoptr (PfoView) aligned = test_view (study, "calls", .differential = TRUE);
  g_autoptr (PfoView) exact = test_view (study, "calls", .differential = TRUE, .match = PFO_MATCH_EXACT);

  g_assert_cmpstr (aligned->headline, ==, "From old to new, the path that changed most ends in b (+1.00 s)");
  assert_remark (aligned, "guard", "no such frame in old");
  g_assert_true (isnan (test_cell (aligned, "guard", "total_share", 0)));
  g_assert_cmpuint (exact->table->n_rows, ==, 8);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/changes/inlined-on-one-side", test_inlined_on_one_side);
  g_test_add_func ("/changes/inlining-that-matters", test_inlining_that_matters);
  g_test_add_func ("/changes/blurred-border", test_blurred_border);
  g_test_add_func ("/changes/border-with-several-callers", test_border_with_several_callers);
  g_test_add_func ("/changes/split-off", test_split_off);
  g_test_add_func ("/changes/renamed-by-calls", test_renamed_by_calls);
  g_test_add_func ("/changes/rewritten", test_rewritten);
  g_test_add_func ("/changes/cost-of-calls", test_cost_of_calls);
  g_test_add_func ("/changes/renamed-in-excerpts", test_renamed_in_excerpts);
  g_test_add_func ("/changes/probably-renamed", test_probably_renamed);
  g_test_add_func ("/changes/several-replaced", test_several_replaced);
  g_test_add_func ("/changes/renamed-beside-inlined", test_renamed_beside_inlined);
  g_test_add_func ("/changes/perhaps-succeeded", test_perhaps_succeeded);
  g_test_add_func ("/changes/against-the-rest", test_against_the_rest);
  g_test_add_func ("/changes/raw-addresses", test_raw_addresses);
  g_test_add_func ("/changes/cost-of-a-library", test_cost_of_a_library);
  g_test_add_func ("/changes/probably-inlined", test_probably_inlined);
  g_test_add_func ("/changes/swapped-library", test_swapped_library);
  g_test_add_func ("/changes/spread", test_spread_change);
  for (guint i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_autofree char *path = g_strconcat ("/stacks/", shapes[i].name, NULL);

      g_test_add_data_func (path, &shapes[i], test_shape);
    }
  g_test_add_func ("/stacks/exact", test_exact_trees_stay_apart);
  return g_test_run ();
}
