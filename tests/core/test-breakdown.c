/* The breakdowns by module, namespace and file, with their charts. */
#include "present/charts/pfo-part-charts.h"
#include "support/test-reports.h"
#include "support/test-views.h"

#define MESH "geo::mesh::refine(int) @ app @ /src/geo/mesh.cc:5"
#define TREE "geo::Tree<int>::walk() @ app @ /src/geo/tree.cc:9"
#define SORT "std::sort<int*>(int*) @ app @ /usr/include/c++/algo.h:3"

static PfoStudy *
study_new (void)
{
  return test_study_new (
      "old", MESH "=4; " TREE "=2; " SORT "=3; memcpy @ libc.so.6=1", "new",
      "geo::mesh::refine(int) @ app @ /b/geo/mesh.cc:5=4; geo::mesh::split() @ app @ /b/geo/mesh.cc:20=2; " SORT
      "=3; memcpy @ libc.so.6=1",
      NULL);
}

static const PfoFlameFrame *
find_tile (const PfoView *view, const char *label)
{
  const PfoChartSpec *treemap = view->charts->pdata[1];

  for (guint i = 0; i < treemap->frames->len; i++)
    if (g_str_equal (g_array_index (treemap->frames, PfoFlameFrame, i).label, label))
      return &g_array_index (treemap->frames, PfoFlameFrame, i);
  return NULL;
}

static void
test_namespaces_nest (void)
{
  g_autoptr (PfoStudy) study = study_new ();
  g_autoptr (PfoView) view = test_view (study, "modules", .by = PFO_BY_NAMESPACE);

  test_assert_cell (view, "geo", "share", 0, 60);
  test_assert_cell (view, "geo::mesh", "seconds", 1, 6);
  test_assert_cell (view, "geo::Tree", "delta", 1, -2);
  test_assert_cell (view, "[no namespace]", "share", 0, 10);
  g_assert_true (isnan (test_cell (view, "geo::Tree", "share", 1)));
  g_assert_cmpuint (view->table->rows[test_row (view, "geo::Tree")].parent, ==, test_row (view, "geo"));
  g_assert_cmpstr (view->headline, ==, "geo takes 60.0% of old");
}

static void
test_a_file_is_one_in_both_builds (void)
{
  g_autoptr (PfoStudy) study = study_new ();
  g_autoptr (PfoView) view = test_view (study, "modules", .by = PFO_BY_FILE);

  test_assert_cell (view, "mesh.cc", "seconds", 1, 6);
  test_assert_cell (view, "/src/geo", "seconds", 0, 6);
  g_assert_cmpuint (test_count_rows (view, PFO_ROW_FOLDER), ==, 2);
  g_assert_cmpstr (view->table->rows[test_row (view, "mesh.cc")].file, ==, "/src/geo/mesh.cc");
}

static void
test_totals_count_a_stack_once (void)
{
  g_autoptr (PfoReport) report = test_import_text ("main;a::b::f;a::c::g;a::b::h 60\nmain;a::c::g 10\nmain;z::k 30\n");
  g_autoptr (PfoStudy) study = pfo_study_new ();

  pfo_study_add_run (study, "run", test_run (report, 0));

  g_autoptr (PfoView) view = test_view (study, "modules", .by = PFO_BY_NAMESPACE);

  test_assert_cell (view, "a", "total_share", 0, 70);
  test_assert_cell (view, "a::b", "total_share", 0, 60);
  test_assert_cell (view, "a::c", "total_share", 0, 70);
  test_assert_cell (view, "a::c", "share", 0, 10);
}

static void
test_comparison_adds_up (void)
{
  g_autoptr (PfoStudy) study = study_new ();
  g_autoptr (PfoView) view = test_view (study, "compare", .by = PFO_BY_NAMESPACE);

  test_assert_cell (view, "geo::mesh", "delta", 1, 2);
  test_assert_cell (view, "geo::Tree", "delta", 1, -2);
  test_assert_cell (view, "Not listed", "delta", 1, 0);
  g_assert_cmpuint (test_count_rows (view, PFO_ROW_NAMESPACE), ==, 4);
}

static void
test_treemap_drills_down (void)
{
  g_autoptr (PfoStudy) study = study_new ();
  g_autoptr (PfoView) top = test_view (study, "modules", .by = PFO_BY_NAMESPACE);
  g_autoptr (PfoView) view =
      test_view (study, "modules", .within = (char *) find_tile (top, "geo")->key, .differential = TRUE);
  const PfoChartSpec *treemap = view->charts->pdata[1];
  g_autoptr (PfoView) back =
      test_view (study, "modules", .within = (char *) g_array_index (treemap->rows, PfoChartRow, 0).key);

  g_assert_cmpfloat_with_epsilon (find_tile (top, "geo")->width, 60, 1e-6);
  g_assert_cmpstr (g_array_index (treemap->rows, PfoChartRow, 1).label, ==, "geo");
  g_assert_null (find_tile (view, "std"));
  g_assert_nonnull (find_tile (back, "std"));
  /* What went away keeps its room. */
  g_assert_cmpfloat_with_epsilon (find_tile (view, "Tree")->width, 2, 1e-6);
  g_assert_true (isnan (find_tile (view, "Tree")->value));
  g_assert_cmpfloat_with_epsilon (find_tile (view, "mesh")->baseline, 4, 1e-6);
}

static void
test_dominant_part_is_left_out (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("run", "gemm @ libblas.so=88; step=9; memcpy @ libc.so.6=3", NULL);
  g_autoptr (PfoView) all = test_view (study, "modules");
  const PfoChartSeries *dominant = pfo_composition_find_dominant (all->charts->pdata[0]);
  g_autoptr (PfoView) rest = test_view (study, "modules", .without = (char *[]){ (char *) dominant->key, NULL });

  g_assert_cmpstr (dominant->name, ==, "libblas.so");
  g_assert_cmpuint (test_count_rows (rest, PFO_ROW_MODULE), ==, 2);
  test_assert_cell (rest, "app", "share", 0, 9);
  g_assert_null (find_tile (rest, "libblas.so"));
  g_assert_cmpstr (rest->explanation, ==, "Left out: libblas.so.");
  test_assert_no_view (study,
                       &(PfoRequest){ .view = (char *) "modules", .without = (char *[]){ (char *) "libz", NULL } },
                       PFO_ERROR_USAGE, "libz");
}

static void
test_one_module_gives_way_to_namespaces (void)
{
  g_autoptr (PfoStudy) study = study_new ();
  g_autoptr (PfoView) plain = test_view (study, "modules");
  g_autoptr (PfoView) chosen = test_view (study, "modules", .automatic = TRUE);

  g_assert_cmpint (plain->request->by, ==, PFO_BY_MODULE);
  g_assert_cmpint (chosen->request->by, ==, PFO_BY_NAMESPACE);
}

static void
test_part_lists_its_functions (void)
{
  g_autoptr (PfoStudy) study = study_new ();
  g_autoptr (PfoView) view = test_view (study, "part", .by = PFO_BY_NAMESPACE, .within = (char *) "geo");
  const PfoChartSpec *costs = view->charts->pdata[1];

  g_assert_cmpuint (view->table->n_rows, ==, 3);
  test_assert_cell (view, "geo::mesh::split()", "seconds", 1, 2);
  g_assert_cmpfloat_with_epsilon (g_array_index (costs->items, PfoChartItem, 1).value, 6, 1e-6);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/breakdown/namespaces-nest", test_namespaces_nest);
  g_test_add_func ("/breakdown/a-file-is-one-in-both-builds", test_a_file_is_one_in_both_builds);
  g_test_add_func ("/breakdown/totals-count-a-stack-once", test_totals_count_a_stack_once);
  g_test_add_func ("/breakdown/comparison-adds-up", test_comparison_adds_up);
  g_test_add_func ("/breakdown/treemap-drills-down", test_treemap_drills_down);
  g_test_add_func ("/breakdown/dominant-part-is-left-out", test_dominant_part_is_left_out);
  g_test_add_func ("/breakdown/one-module-gives-way-to-namespaces", test_one_module_gives_way_to_namespaces);
  g_test_add_func ("/breakdown/part-lists-its-functions", test_part_lists_its_functions);
  return g_test_run ();
}
