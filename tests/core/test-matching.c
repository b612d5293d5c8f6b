#include "analysis/match/pfo-matching.h"
#include "support/test-views.h"

typedef struct
{
  const char *name, *before, *after;
  guint n_rows;
} Case;

static const Case cases[] = {
  { "clones", "step=1; step.cold=1", "step.constprop.0=1; step.isra.1.part.0=1", 1 },
  { "library-version", "free @ libc-2.28.so=1", "free @ libc.so.6=1", 1 },
  { "mangled", "_ZN4grid4stepEd=1", "grid::step(double)=1", 1 },
  { "only-overload", "grid::step=1", "grid::step(int)=1", 1 },
  { "ambiguous-overload", "grid::step=1", "grid::step(int)=1; grid::step(long)=1", 3 },
  { "fortran", "__flow_MOD_advect=1", "flow_mp_advect_=1", 1 },
  { "two-libraries", "open @ liba.so.1=1", "open @ libb.so.1=1", 2 },
  { "two-versions-in-one-run", "f @ libx.so.1=1; f @ libx.so.2=1", "f @ libx.so.2=1", 2 },
  { "renamed-program", "main @ old=1; work @ old=1", "main @ new=1; work @ new=1", 2 },
  { "two-programs-in-one-run", "main @ cc=2; main @ ld=1", "main @ cc=1; main @ ld=2", 2 },
  { "no-module", "work @ =1", "work @ libw.so=1", 1 },
  { "no-module-two-candidates", "work @ =1", "work @ liba.so=1; work @ libb.so=1", 3 },
  { "addresses", "0x00000000004011a0=1", "0x00000000004011a0=1", 2 },
  { "static-namesakes", "init @ app @ a.c:1=1; init @ app @ b.c:1=1",
    "init @ app @ a.c:5=1; init.isra.0 @ app @ b.c:1=1", 2 },
  { "moved-function", "init @ app @ a.c:1=1", "init @ app @ b.c:9=1", 1 },
  { "region-and-parent", "solve=1; solve._omp_fn.0=1", "solve=1; solve.omp_outlined=1", 2 },
  { "regions-by-rank", "solve._omp_fn.0=1; solve._omp_fn.1=1", "solve.omp_outlined=1; solve.omp_outlined.2=1", 2 },
  { "regions-of-unequal-number", "solve._omp_fn.0=1; solve._omp_fn.1=1", "solve.omp_outlined=1", 3 },
  { "gcc-counters", "solve._omp_fn.0=1", "solve._omp_fn.1=1", 2 },
  { "region-clone", "solve._omp_fn.0=1; solve._omp_fn.0.cold=1", "solve._omp_fn.0=1", 1 },
  { "regions-on-other-lines", "solve._omp_fn.0 @ app @ s.c:10=1", "solve.omp_outlined @ app @ s.c:80=1", 2 },
  { "nameless-region", "solve._omp_fn.0 @ app @ /a/s.c:10=1", ".omp_outlined..3 @ app @ /b/s.c:10=1", 1 },
  { "nameless-region-elsewhere", "solve._omp_fn.0 @ app @ s.c:10=1", ".omp_outlined..3 @ app @ t.c:10=1", 2 },
  { "preprocessed-source", "f_._omp_fn.0 @ app @ f.f90:7=1", "__nv_f__PARALLEL_F1L7_1 @ app @ f.f90-pp.f90:7=1", 1 },
};

static void
test_case (gconstpointer data)
{
  const Case *c = data;
  g_autoptr (PfoStudy) study = test_study_new ("a", c->before, "b", c->after, NULL);
  g_autoptr (PfoStudy) reversed = test_study_new ("a", c->after, "b", c->before, NULL);
  g_autoptr (PfoView) view = test_view (study, "functions");
  g_autoptr (PfoView) other = test_view (reversed, "functions");

  g_assert_cmpuint (test_count_rows (view, PFO_ROW_FUNCTION), ==, c->n_rows);
  g_assert_cmpuint (test_count_rows (other, PFO_ROW_FUNCTION), ==, c->n_rows);
}

static void
test_source_beats_rank (void)
{
  g_autoptr (PfoStudy) study =
      test_study_new ("gcc", "f._omp_fn.0 @ app @ f.c:30=5; f._omp_fn.1 @ app @ f.c:10=1", "clang",
                      "f.omp_outlined @ app @ f.c:10=2; f.omp_outlined.1 @ app @ f.c:30=7", NULL);
  g_autoptr (PfoView) view = test_view (study, "functions");

  g_assert_cmpuint (view->table->rows[0].line, ==, 30);
  test_assert_cell (view, view->table->rows[0].name, "seconds", 0, 5);
  test_assert_cell (view, view->table->rows[0].name, "seconds", 1, 7);
  g_assert_cmpstr (view->table->rows[0].name, !=, view->table->rows[1].name);
}

static void
test_addresses_of_one_build (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoView) view = NULL;
  g_autoptr (PfoView) folded = NULL;

  for (guint i = 0; i < 3; i++)
    {
      PfoRun *run = test_run_new ("0x0000000000401000=1; 0x0000000000401010=2");

      pfo_run_module (run, 0)->build_id = pfo_run_intern (run, i < 2 ? "aa" : "bb", -1);
      test_study_take (study, (const char *[]){ "a", "b", "c" }[i], run);
    }
  view = test_view (study, "functions");
  g_assert_cmpuint (test_count_rows (view, PFO_ROW_FUNCTION), ==, 4);
  folded = test_view (study, "functions", .fold_addresses = TRUE, .nested = TRUE);
  test_assert_cell (folded, "[unresolved addresses]", "seconds", 2, 3);
  g_assert_cmpuint (test_count_rows (folded, PFO_ROW_FUNCTION), ==, 1);
  g_assert_cmpuint (test_count_rows (folded, PFO_ROW_MEMBER), ==, 2);
}

static void
test_members (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("a", "step=1; step.cold=2", "b", "step.isra.0=4", NULL);
  g_autoptr (PfoView) view = test_view (study, "functions", .nested = TRUE);
  g_autoptr (PfoView) exact = test_view (study, "functions", .match = PFO_MATCH_EXACT);

  test_assert_cell (view, "step", "seconds", 0, 3);
  test_assert_cell (view, "step", "delta", 1, 1);
  test_assert_cell (view, "step.cold", "seconds", 0, 2);
  g_assert_true (isnan (test_cell (view, "step.cold", "delta", 1)));
  g_assert_cmpuint (view->table->rows[test_row (view, "step.isra.0")].parent, ==, 0);
  g_assert_cmpstr (pfo_table_find_column (view->table, "matched", PFO_NO_RUN)->texts[0], ==, "compiler clone");
  g_assert_cmpuint (test_count_rows (exact, PFO_ROW_FUNCTION), ==, 3);
}

static guint32
group_of (const PfoView *view, const char *name)
{
  return view->table->rows[test_row (view, name)].group;
}

/* The earlier views stay alive, so this also shows that a shared matching is never a stale one. */
static void
test_by_hand (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("a", "old_name=1; step=1", "b", "new_name=3; step.cold=1", NULL);
  g_autoptr (PfoView) automatic = test_view (study, "functions");
  g_autoptr (PfoView) edited = NULL;
  g_autoptr (PfoView) restored = NULL;

  pfo_matching_join (automatic->table->matching, group_of (automatic, "old_name"), group_of (automatic, "new_name"),
                     study);
  pfo_matching_split (automatic->table->matching, group_of (automatic, "step"), study);
  edited = test_view (study, "functions");
  test_assert_cell (edited, "old_name", "delta", 1, 2);
  g_assert_cmpint (pfo_matching_get_reasons (edited->table->matching, group_of (edited, "old_name")), ==,
                   PFO_MATCH_BY_HAND);
  g_assert_true (isnan (test_cell (edited, "step", "seconds", 1)));

  pfo_matching_reset (edited->table->matching, group_of (edited, "old_name"), study);
  pfo_matching_reset (edited->table->matching, group_of (edited, "step.cold"), study);
  g_assert_cmpuint (study->aliases->len, ==, 0);
  restored = test_view (study, "functions");
  g_assert_cmpuint (restored->table->n_rows, ==, automatic->table->n_rows);
}

static void
test_sharing (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("a", "f=1", "b", "f=3", NULL);
  g_autoptr (PfoContext) context = pfo_context_new ();
  g_autoptr (PfoView) first = pfo_view_build (context, study, &(PfoRequest){ (char *) "functions" }, NULL, NULL);
  g_autoptr (PfoView) second =
      pfo_view_build (context, study, &(PfoRequest){ (char *) "compare", .baseline = (char *) "b" }, NULL, NULL);

  g_assert_true (first->table->matching->groups == second->table->matching->groups);
  g_clear_pointer (&context, pfo_context_unref);
  g_clear_pointer (&first, pfo_view_unref);
  g_clear_pointer (&study, pfo_study_free);
  test_assert_cell (second, "f", "delta", 0, -2);
  g_assert_cmpuint (second->table->matching->scope->baseline, ==, 1);
}

static void
test_keys (void)
{
  g_autoptr (PfoStudy) study =
      test_study_new ("a", "step=1; init @ app @ a.c:1=2; init @ app @ b.c:1=3", "b", "step.cold=9", NULL);
  g_autoptr (PfoView) functions = test_view (study, "functions", .nested = TRUE);
  g_autoptr (PfoView) compare = test_view (study, "compare");
  g_autoptr (PfoView) exact = test_view (study, "functions", .match = PFO_MATCH_EXACT);
  g_autofree char *of_member = pfo_table_dup_key (functions->table, test_row (functions, "step.cold"));
  g_autofree char *of_clone = pfo_table_dup_key (exact->table, test_row (exact, "step.cold"));

  for (guint32 row = 0; row < functions->table->n_rows; row++)
    {
      g_autofree char *key = pfo_table_dup_key (functions->table, row);

      g_assert_cmpuint (pfo_table_find_key (functions->table, key), ==, row);
    }
  g_assert_cmpuint (pfo_table_find_key (compare->table, of_member), ==, test_row (compare, "step"));
  g_assert_cmpuint (pfo_table_find_key (compare->table, of_clone), ==, test_row (compare, "step"));
  g_assert_cmpuint (pfo_table_find_key (compare->table, "function\tapp\tste"), ==, PFO_NO_ROW);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/matching/identity/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/matching/source-beats-rank", test_source_beats_rank);
  g_test_add_func ("/matching/addresses-of-one-build", test_addresses_of_one_build);
  g_test_add_func ("/matching/members", test_members);
  g_test_add_func ("/matching/by-hand", test_by_hand);
  g_test_add_func ("/matching/sharing", test_sharing);
  g_test_add_func ("/matching/keys", test_keys);
  return g_test_run ();
}
