/* The geometry of charts, without pixels. */
#include "chart/pfo-chart.h"
#include "chart/pfo-axis.h"
#include "chart/pfo-typesetter.h"
#include "support/test-scenes.h"

static PfoScene *
lay_out (const PfoChartSpec *spec, const PfoChartState *state, double width, double height)
{
  PfoTheme theme;

  pfo_theme_init (&theme, FALSE, FALSE, NULL, 1);
  return pfo_chart_layout (spec, state, &theme, width,
                           height > 0 ? height : pfo_chart_natural_height (spec, state, &theme, width));
}

static const PfoRegion *
find_element (const PfoScene *scene, guint32 element)
{
  for (guint i = 0; i < scene->regions->len; i++)
    if (g_array_index (scene->regions, PfoRegion, i).element == element)
      return &g_array_index (scene->regions, PfoRegion, i);
  return NULL;
}

/* The box that was drawn for an element. */
static PfoRect
find_bar (const PfoScene *scene, guint32 element)
{
  const PfoRegion *region = find_element (scene, element);

  for (guint i = 0; i < scene->shapes->len; i++)
    {
      const PfoShape *shape = &g_array_index (scene->shapes, PfoShape, i);

      if (shape->kind == PFO_SHAPE_BOX
          && pfo_scene_hit (scene, shape->rect.x + shape->rect.width / 2, pfo_rect_middle (shape->rect)) == region)
        return shape->rect;
    }
  return (PfoRect){ 0 };
}

static PfoChartSpec *
spec_of_values (PfoChartKind kind, const double *values, guint n_values)
{
  PfoChartSpec *spec = pfo_chart_spec_new (kind, "Title", PFO_CHART_UNIT_SECONDS);

  for (guint i = 0; i < n_values; i++)
    {
      g_autofree char *name = g_strdup_printf ("row %u", i);
      gboolean is_total = kind == PFO_CHART_WATERFALL && (i == 0 || i + 1 == n_values);

      pfo_chart_spec_add_item (spec, &(PfoChartItem){ .row = pfo_chart_spec_add_row (spec, name, name),
                                                      .value = values[i],
                                                      .is_total = is_total });
    }
  return spec;
}

static void
test_bars_are_proportional (void)
{
  g_autoptr (PfoChartSpec) spec = spec_of_values (PFO_CHART_BARS, (double[]){ 8, 2, NAN }, 3);
  g_autoptr (PfoScene) scene = lay_out (spec, NULL, 600, 0);
  PfoRect first = find_bar (scene, 0), second = find_bar (scene, 1);
  const PfoRegion *hit = pfo_scene_hit (scene, second.x + 1, second.y + 1);
  g_autofree char *tooltip = pfo_region_dup_tooltip (hit);

  g_assert_cmpfloat_with_epsilon (first.width / second.width, 4, 1e-6);
  g_assert_cmpfloat (first.x, ==, second.x);
  g_assert_cmpfloat (find_bar (scene, 2).width, ==, 0);
  g_assert_true (test_scene_says (scene, "–"));
  g_assert_cmpstr (hit->key, ==, "row 1");
  g_assert_true (g_str_has_prefix (tooltip, "row 1\n2"));
  g_assert_true (pfo_scene_step (scene, hit, 0, -1) == find_element (scene, 0));
  g_assert_null (pfo_scene_step (scene, find_element (scene, 2), 0, 1));
}

static void
test_rows_left_out_are_counted (void)
{
  double values[30];

  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    values[i] = 30 - i;

  g_autoptr (PfoChartSpec) spec = spec_of_values (PFO_CHART_BARS, values, G_N_ELEMENTS (values));
  g_autoptr (PfoScene) whole = lay_out (spec, NULL, 600, 0);
  g_autoptr (PfoScene) cut = lay_out (spec, NULL, 600, 200);
  guint n_shown = 0;

  while (find_element (cut, n_shown) != NULL)
    n_shown++;

  g_autofree char *note = g_strdup_printf ("%u more rows", 30 - n_shown);

  g_assert_nonnull (find_element (whole, 29));
  g_assert_cmpuint (n_shown, >, 3);
  g_assert_true (test_scene_says (cut, note));
}

static void
test_waterfall_joins_its_totals (void)
{
  g_autoptr (PfoChartSpec) spec =
      spec_of_values (PFO_CHART_WATERFALL, (double[]){ 100, 4, -9, 1, 1, 1, 1, 1, 1, 1, 102 }, 11);
  g_autoptr (PfoScene) scene = lay_out (spec, NULL, 700, 0);
  g_autoptr (PfoScene) folded = lay_out (spec, NULL, 700, 110);
  PfoRect start = find_bar (scene, 0), up = find_bar (scene, 1), down = find_bar (scene, 2);
  PfoRect last = find_bar (scene, 9), end = find_bar (scene, 10);

  g_assert_cmpfloat_with_epsilon (up.x, start.x + start.width, 1e-6);
  g_assert_cmpfloat_with_epsilon (down.x + down.width, up.x + up.width, 1e-6);
  g_assert_cmpfloat_with_epsilon (down.width / up.width, 9.0 / 4, 1e-6);
  g_assert_cmpfloat_with_epsilon (last.x + last.width, end.x + end.width, 1e-6);
  g_assert_true (test_scene_says (scene, "▼ −9"));

  /* Five rows fit: the totals, two steps, and the sum of the other seven. */
  g_assert_nonnull (find_element (folded, 10));
  g_assert_true (test_scene_says (folded, "Other changes"));
  g_assert_true (test_scene_says (folded, "▲ +7"));
}

static void
test_narrow_heat_map_keeps_its_figures (void)
{
  g_autoptr (PfoChartSpec) spec = pfo_chart_spec_new (PFO_CHART_HEAT_MAP, "Efficiency", PFO_CHART_UNIT_PERCENT);

  pfo_chart_spec_add_row (spec, "f", NULL);
  for (guint i = 0; i < 10; i++)
    pfo_chart_spec_add_item (spec, &(PfoChartItem){ .series = pfo_chart_spec_add_series (spec, &(PfoChartSeries){ 0 }),
                                                    .value = 100.2 - i });

  g_autoptr (PfoScene) wide = lay_out (spec, NULL, 900, 0);
  g_autoptr (PfoScene) narrow = lay_out (spec, NULL, 390, 0);

  g_assert_true (test_scene_says (wide, "100.2% 99.2%"));
  g_assert_true (test_scene_says (narrow, "100% 99%"));
}

static void
test_ticks_are_round (void)
{
  PfoAxis axis;

  pfo_axis_init_round (&axis, PFO_CHART_UNIT_SECONDS, 61.3, 62.4, 0, 400, 60);

  g_autofree char *label = pfo_axis_dup_label (&axis, 4);

  g_assert_cmpfloat_with_epsilon (axis.min, 61.2, 1e-9);
  g_assert_cmpfloat_with_epsilon (axis.max, 62.4, 1e-9);
  g_assert_cmpstr (label, ==, "62.0 s");

  pfo_axis_init (&axis, PFO_CHART_UNIT_PLAIN, 0, 0, 0, 400, 60);
  g_assert_cmpfloat (pfo_axis_place (&axis, 0), ==, 0);

  pfo_axis_init_log (&axis, PFO_CHART_UNIT_PLAIN, 1, 64, 0, 600, 60);
  g_assert_cmpuint (axis.n_ticks, ==, 7);
  g_assert_cmpfloat_with_epsilon (pfo_axis_place (&axis, 8), 300, 1e-6);
}

static PfoChartSpec *
random_spec (PfoChartKind kind, guint n_series, GRand *rand)
{
  static const char *const names[] = { "f", "std::vector<int>::push_back and a very long tail that never ends",
                                       "計算核心", "", "line\nbreak \xff" };
  PfoChartSpec *spec = pfo_chart_spec_new (kind, "Title", g_rand_int_range (rand, 0, PFO_CHART_UNIT_FACTOR + 1));
  double size = pow (10, g_rand_int_range (rand, -6, 13));
  guint n_rows = g_rand_int_range (rand, 1, n_series == 1 ? 70 : 20);

  spec->value_label = spec->x_label = "Label";
  spec->log_x = g_rand_boolean (rand);
  for (guint series = 0; series < n_series; series++)
    pfo_chart_spec_add_series (spec, &(PfoChartSeries){ .name = names[series % 5], .paint = PFO_PAINT (RUN, series) });
  for (guint row = 0; row < n_rows; row++)
    {
      pfo_chart_spec_add_row (spec, names[row % 5], "key");
      for (guint series = 0; series < (kind == PFO_CHART_WATERFALL ? 1 : n_series); series++)
        {
          double value = g_rand_int_range (rand, 0, 10) == 0 ? NAN : size * g_rand_double_range (rand, -0.1, 1);

          pfo_chart_spec_add_item (spec, &(PfoChartItem){ row, series, value, .low = 0.9 * value, .high = 1.1 * value,
                                                          .x = row, .x_end = row + 1, .is_total = row == 0 });
        }
      pfo_chart_spec_add_frame (
          spec, &(PfoFlameFrame){ .label = names[row % 5], .width = 100.0 / (row + 1), .value = 1, .parent = row - 1 });
    }
  pfo_chart_spec_finish (spec);
  return spec;
}

static void
test_labels_never_overlap (void)
{
  static const guint series_counts[] = { 1, 3, 7, 64 };
  static const double sizes[][2] = { { 1200, 0 }, { 420, 0 }, { 700, 160 }, { 200, 90 }, { 30, 20 }, { 1, 1 } };
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);

  for (PfoChartKind kind = 0; kind <= PFO_CHART_TIMELINE; kind++)
    for (guint i = 0; i < 2 * G_N_ELEMENTS (series_counts); i++)
      {
        g_autoptr (PfoChartSpec) spec = random_spec (kind, series_counts[i / 2], rand);

        for (guint size = 0; size < G_N_ELEMENTS (sizes); size++)
          {
            g_autoptr (PfoScene) scene =
                lay_out (spec, &(PfoChartState){ .show_title = i % 2 }, sizes[size][0], sizes[size][1]);

            g_test_message ("kind %u, case %u, size %u", kind, i, size);
            test_assert_scene_is_tidy (scene);
          }
      }
}

enum
{
  MAIN,
  PARSE,
  READ,
  READ_AGAIN,
  DUST,
  RENDER,
};

static PfoChartSpec *
flame_new (void)
{
  static const PfoFlameFrame frames[] = {
    [MAIN] = { "main", .width = 100, .value = 100, .parent = PFO_CHART_NONE },
    [PARSE] = { "parse", .key = "p\nq\\", .width = 60, .value = 60, .parent = MAIN },
    [READ] = { "Read", .width = 30, .value = 30, .parent = PARSE },
    [READ_AGAIN] = { "read", .width = 15, .value = 15, .parent = READ },
    [DUST] = { "dust", .width = 0.01, .value = 0.01, .parent = MAIN },
    [RENDER] = { "render", .module = "libreader.so", .width = 20, .value = 20, .parent = MAIN },
  };
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_FLAME, "Calls", PFO_CHART_UNIT_PERCENT);

  for (guint i = 0; i < G_N_ELEMENTS (frames); i++)
    pfo_chart_spec_add_frame (spec, &frames[i]);
  pfo_chart_spec_finish (spec);
  return spec;
}

static void
test_flame_zooms (void)
{
  g_autoptr (PfoChartSpec) spec = flame_new ();
  g_autoptr (PfoScene) whole = lay_out (spec, NULL, 1000, 0);
  g_autoptr (PfoScene) zoomed =
      lay_out (spec, &(PfoChartState){ .is_zoomed = TRUE, .zoom = PARSE, .is_inverted = TRUE }, 1000, 0);

  g_assert_cmpfloat (find_element (whole, PARSE)->rect.width, ==, 600);
  g_assert_cmpfloat (find_element (whole, RENDER)->rect.x, ==, 600);
  g_assert_cmpfloat (find_element (whole, PARSE)->rect.y, <, find_element (whole, MAIN)->rect.y);
  g_assert_null (find_element (whole, DUST));

  g_assert_cmpfloat (find_element (zoomed, MAIN)->rect.width, ==, 1000);
  g_assert_cmpfloat (find_element (zoomed, READ)->rect.width, ==, 500);
  g_assert_cmpfloat (find_element (zoomed, PARSE)->rect.y, >, find_element (zoomed, MAIN)->rect.y);
  g_assert_null (find_element (zoomed, RENDER));
}

static void
test_flame_finds_frames (void)
{
  g_autoptr (PfoChartSpec) spec = flame_new ();
  g_autoptr (PfoFlameMatches) matches = pfo_flame_search (spec, "READ");
  g_autofree char *zoom = pfo_flame_dup_zoom (spec, READ);

  g_assert_cmpuint (matches->n_matches, ==, 3);
  g_assert_cmpfloat_with_epsilon (matches->share, 30 + 20, 1e-9);
  g_assert_null (pfo_flame_search (spec, ""));
  g_assert_cmpuint (pfo_flame_find_zoom (spec, zoom), ==, READ);
  g_assert_cmpuint (pfo_flame_find_zoom (spec, "main\ngone\\"), ==, MAIN);
  g_assert_cmpuint (pfo_flame_find_zoom (spec, NULL), ==, PFO_CHART_NONE);
}

static void
test_deep_flame_shows_its_crown (void)
{
  g_autoptr (PfoChartSpec) spec = pfo_chart_spec_new (PFO_CHART_FLAME, "Deep", PFO_CHART_UNIT_PERCENT);

  for (guint32 i = 0; i < 100000; i++)
    pfo_chart_spec_add_frame (spec, &(PfoFlameFrame){ "f", .width = 100, .value = 100, .parent = i - 1 });
  pfo_chart_spec_finish (spec);

  g_autoptr (PfoScene) scene = lay_out (spec, NULL, 800, 400);

  g_assert_cmpuint (scene->regions->len, <, 40);
  g_assert_nonnull (find_element (scene, 99999));
  g_assert_true (test_scene_says (scene, "frames at the root are left out"));
}

static void
test_timeline_maps_to_time (void)
{
  g_autoptr (PfoChartSpec) spec = pfo_chart_spec_new (PFO_CHART_TIMELINE, "Threads", PFO_CHART_UNIT_SECONDS);

  pfo_chart_spec_add_row (spec, "worker", "thread");
  pfo_chart_spec_add_item (spec, &(PfoChartItem){ .x = 0, .x_end = 3, .value = 1 });
  pfo_chart_spec_add_item (spec, &(PfoChartItem){ .x = 3, .x_end = 4, .value = 0.5 });

  g_autoptr (PfoScene) scene = lay_out (spec, NULL, 800, 0);

  g_assert_cmpfloat_with_epsilon (pfo_scene_time_at (scene, find_bar (scene, 1).x), 3, 0.01);
  g_assert_cmpfloat_with_epsilon (find_bar (scene, 1).height, find_bar (scene, 0).height / 2, 1);
  g_assert_cmpfloat (pfo_scene_time_at (scene, 5000), ==, 4);
}

static void
test_text_is_cut_to_fit (void)
{
  static const char *const texts[] = { "a_rather_long_function_name", "größe_der_längsten_funktion",
                                       "a_long_head…its_tail" };
  PfoTypesetter *typesetter = pfo_typesetter_new ("Sans");
  PfoFont font = { .size = 13 };
  double whole, width;

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_assert_cmpstr (pfo_typesetter_fit (typesetter, texts[i], font, INFINITY, &whole), ==, texts[i]);

      const char *cut = pfo_typesetter_fit (typesetter, texts[i], font, 0.8 * whole, &width);

      g_assert_cmpfloat (width, <=, 0.8 * whole + 0.01);
      g_assert_cmpfloat (width, >, 0.6 * whole);
      g_assert_nonnull (strstr (cut, "…"));
      g_assert_true (strstr (cut, "…") == g_strrstr (cut, "…"));
      g_assert_cmpstr (pfo_typesetter_fit (typesetter, texts[i], font, 2, &width), ==, "");
    }
  pfo_typesetter_free (typesetter);
}

static void
test_runs_differ_in_colour (void)
{
  for (int dark = 0; dark < 2; dark++)
    {
      g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      PfoTheme theme;
      char hex[8];

      pfo_theme_init (&theme, dark, FALSE, NULL, 1);
      for (guint run = 0; run < 128; run++)
        g_assert_true (
            g_hash_table_add (seen, g_strdup (pfo_color_to_hex (pfo_theme_paint (&theme, PFO_PAINT (RUN, run)), hex))));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/chart/bars-are-proportional", test_bars_are_proportional);
  g_test_add_func ("/chart/rows-left-out-are-counted", test_rows_left_out_are_counted);
  g_test_add_func ("/chart/waterfall-joins-its-totals", test_waterfall_joins_its_totals);
  g_test_add_func ("/chart/narrow-heat-map-keeps-its-figures", test_narrow_heat_map_keeps_its_figures);
  g_test_add_func ("/chart/ticks-are-round", test_ticks_are_round);
  g_test_add_func ("/chart/labels-never-overlap", test_labels_never_overlap);
  g_test_add_func ("/chart/flame-zooms", test_flame_zooms);
  g_test_add_func ("/chart/flame-finds-frames", test_flame_finds_frames);
  g_test_add_func ("/chart/deep-flame-shows-its-crown", test_deep_flame_shows_its_crown);
  g_test_add_func ("/chart/timeline-maps-to-time", test_timeline_maps_to_time);
  g_test_add_func ("/chart/text-is-cut-to-fit", test_text_is_cut_to_fit);
  g_test_add_func ("/chart/runs-differ-in-colour", test_runs_differ_in_colour);
  return g_test_run ();
}
