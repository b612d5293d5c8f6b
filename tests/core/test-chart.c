/* The geometry of charts, without pixels. */
#include "chart/pfo-scene-build.h"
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

  for (PfoChartKind kind = 0; kind <= PFO_CHART_TREEMAP; kind++)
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
test_thin_frames_leave_no_gap (void)
{
  g_autoptr (PfoChartSpec) spec = pfo_chart_spec_new (PFO_CHART_FLAME, "Calls", PFO_CHART_UNIT_PERCENT);
  guint n_hatched = 0;

  pfo_chart_spec_add_frame (spec, &(PfoFlameFrame){ "main", .width = 100, .parent = PFO_CHART_NONE });
  pfo_chart_spec_add_frame (spec, &(PfoFlameFrame){ "work", .width = 20, .parent = 0 });
  for (guint i = 0; i < 5000; i++)
    pfo_chart_spec_add_frame (spec, &(PfoFlameFrame){ "dust", .width = 0.01, .parent = 0 });
  pfo_chart_spec_finish (spec);

  g_autoptr (PfoScene) scene = lay_out (spec, NULL, 1000, 0);

  for (guint i = 0; i < scene->shapes->len; i++)
    {
      const PfoShape *shape = &g_array_index (scene->shapes, PfoShape, i);

      if (shape->kind != PFO_SHAPE_HATCH)
        continue;
      n_hatched++;
      g_assert_cmpfloat (shape->rect.x, ==, 200);
      g_assert_cmpfloat_with_epsilon (shape->rect.width, 500, 1.5);
      g_assert_cmpfloat (shape->rect.y, ==, find_element (scene, 1)->rect.y);
    }
  g_assert_cmpuint (n_hatched, ==, 1);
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
test_zoom_passes_wrappers (void)
{
  g_autoptr (PfoChartSpec) spec = pfo_chart_spec_new (PFO_CHART_FLAME, "Calls", PFO_CHART_UNIT_PERCENT);

  pfo_chart_spec_add_frame (spec, &(PfoFlameFrame){ "main", .width = 9, .parent = PFO_CHART_NONE });
  pfo_chart_spec_add_frame (spec, &(PfoFlameFrame){ "wrap", .width = 5, .parent = 0, .is_inlined = TRUE });
  pfo_chart_spec_add_frame (spec, &(PfoFlameFrame){ "work", .width = 5, .parent = 1 });
  pfo_chart_spec_add_frame (spec, &(PfoFlameFrame){ "log", .width = 4, .parent = 0 });
  pfo_chart_spec_add_frame (spec, &(PfoFlameFrame){ "write", .width = 4, .parent = 3 });
  pfo_chart_spec_finish (spec);
  g_assert_cmpuint (pfo_flame_find_zoom (spec, "main\nwork"), ==, 2);
  g_assert_cmpuint (pfo_flame_find_zoom (spec, "main\nold_wrap\nwork"), ==, 2);
  g_assert_cmpuint (pfo_flame_find_zoom (spec, "main\nwrite"), ==, 0);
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

/* Oklab, as seen with all three kinds of cone or without one: the matrices are Machado's, for linear light. */
static void
see (PfoColor color, guint vision, double lab[3])
{
  static const double visions[4][3][3] = {
    { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } },
    { { 0.152, 1.053, -0.205 }, { 0.115, 0.786, 0.099 }, { -0.004, -0.048, 1.052 } },
    { { 0.367, 0.861, -0.228 }, { 0.280, 0.673, 0.047 }, { -0.012, 0.043, 0.969 } },
    { { 1.256, -0.077, -0.179 }, { -0.078, 0.931, 0.148 }, { 0.005, 0.691, 0.304 } },
  };
  static const double to_cones[3][3] = { { 0.4122, 0.5363, 0.0514 },
                                         { 0.2119, 0.6807, 0.1074 },
                                         { 0.0883, 0.2817, 0.63 } };
  static const double to_lab[3][3] = { { 0.2105, 0.7936, -0.0041 },
                                       { 1.978, -2.4286, 0.4506 },
                                       { 0.0259, 0.7828, -0.8087 } };
  const double (*steps[])[3] = { visions[vision], to_cones, to_lab };
  double in[3] = { pow (color.red, 2.2), pow (color.green, 2.2), pow (color.blue, 2.2) };

  for (guint step = 0; step < 3; step++)
    {
      for (guint i = 0; i < 3; i++)
        lab[i] = steps[step][i][0] * in[0] + steps[step][i][1] * in[1] + steps[step][i][2] * in[2];
      for (guint i = 0; i < 3; i++)
        in[i] = step == 1 ? cbrt (fmax (lab[i], 0)) : lab[i];
    }
}

/* The least distance between the first six colours of two palettes, where 100 is that from black to white. */
static double
measure_palettes (const PfoTheme *theme, PfoPaintKind first, PfoPaintKind second, guint vision)
{
  double least = INFINITY, a[3], b[3];

  for (guint16 i = 0; i < 6; i++)
    for (guint16 j = first == second ? i + 1 : 0; j < 6; j++)
      {
        see (pfo_theme_paint (theme, (PfoPaint){ first, i }), vision, a);
        see (pfo_theme_paint (theme, (PfoPaint){ second, j }), vision, b);
        least = fmin (least, 100 * hypot (hypot (a[0] - b[0], a[1] - b[1]), a[2] - b[2]));
      }
  return least;
}

static void
test_palettes_stay_apart (void)
{
  for (guint style = 0; style < 4; style++)
    for (PfoPaintKind first = PFO_PAINT_RUN; first < PFO_PAINT_FASTER; first++)
      for (PfoPaintKind second = first + (first == PFO_PAINT_SLOWER); second <= PFO_PAINT_FASTER; second++)
        for (guint vision = 0; vision < 4; vision++)
          {
            /* Modules and categories are both parts, and never meet in one chart. */
            gboolean are_parts = first == PFO_PAINT_MODULE && second == PFO_PAINT_CATEGORY;
            double least = vision == 0 ? (are_parts ? 4 : 7) : (are_parts ? 0 : 4.5);
            PfoTheme theme;

            pfo_theme_init (&theme, style % 2 == 1, style >= 2, NULL, 1);
            if (measure_palettes (&theme, first, second, vision) < least)
              g_test_fail_printf ("Palettes %u and %u lie %.1f apart in style %u and vision %u", first, second,
                                  measure_palettes (&theme, first, second, vision), style, vision);
          }
}

static void
test_many_runs_share_one_axis (void)
{
  static const double costs[] = { 450, 12, 6, 3 };
  g_autoptr (PfoChartSpec) spec = pfo_chart_spec_new (PFO_CHART_BARS, "Hottest", PFO_CHART_UNIT_SECONDS);

  for (guint run = 0; run < 5; run++)
    pfo_chart_spec_add_series (spec, &(PfoChartSeries){ .name = "run", .paint = PFO_PAINT (RUN, run) });
  for (guint i = 0; i < 5 * G_N_ELEMENTS (costs); i++)
    pfo_chart_spec_add_item (spec, &(PfoChartItem){ i % 5 == 0 ? pfo_chart_spec_add_row (spec, "f", NULL) : i / 5,
                                                    i % 5, costs[i / 5] + i % 5 });

  g_autoptr (PfoScene) scene = lay_out (spec, NULL, 800, 0);
  double second = find_element (scene, 6)->rect.x - find_element (scene, 5)->rect.x;

  /* The first row would leave a second less than two pixels. */
  g_assert_cmpfloat (second, >, 20);
  g_assert_cmpfloat_with_epsilon (find_element (scene, 5)->rect.x - find_element (scene, 10)->rect.x, 6 * second, 1e-6);
  g_assert_cmpfloat (find_element (scene, 0)->rect.x, >, find_element (scene, 9)->rect.x);
  g_assert_true (test_scene_says (scene, "450 s to 454 s"));
  test_assert_scene_is_tidy (scene);
}

static void
test_code_is_measured_as_it_is_drawn (void)
{
  PfoTheme theme;

  pfo_theme_init (&theme, FALSE, FALSE, NULL, 1);

  g_autoptr (PfoScene) scene = pfo_scene_new (&theme, 100, 100);

  g_assert_cmpfloat (pfo_scene_measure (scene, "iiii", PFO_TEXT (.is_mono = TRUE)), ==,
                     pfo_scene_measure (scene, "MMMM", PFO_TEXT (.is_mono = TRUE)));
}

static void
test_treemap_areas_are_proportional (void)
{
  static const double widths[] = { 40, 25, 15, 10, 6, 4 };
  g_autoptr (PfoChartSpec) spec = pfo_chart_spec_new (PFO_CHART_TREEMAP, "Parts", PFO_CHART_UNIT_PERCENT);

  for (guint i = 0; i < G_N_ELEMENTS (widths); i++)
    pfo_chart_spec_add_frame (
        spec, &(PfoFlameFrame){ .label = "part", .width = widths[i], .value = widths[i], .parent = PFO_CHART_NONE });
  pfo_chart_spec_finish (spec);

  g_autoptr (PfoScene) scene = lay_out (spec, NULL, 800, 500);
  double seam = 0.22 * scene->theme.font_size;

  for (guint i = 0; i < G_N_ELEMENTS (widths); i++)
    {
      PfoRect tile = find_element (scene, i)->rect;

      /* A seam of three pixels comes off each tile. */
      g_assert_cmpfloat_with_epsilon ((tile.width + seam) * (tile.height + seam), widths[i] / 100 * 800 * 500, 1);
      g_assert_cmpfloat (fmax (tile.width / tile.height, tile.height / tile.width), <, 3.5);
    }
  g_assert_true (test_scene_says (scene, "part 40"));
}

static void
test_flame_tells_frames_apart (void)
{
  g_autoptr (PfoChartSpec) spec = pfo_chart_spec_new (PFO_CHART_FLAME, "Calls", PFO_CHART_UNIT_PERCENT);
  PfoFlameFrame frame = { .label = "solver::linear::Matrix<double>::invert(int)",
                          .width = 100,
                          .parent = PFO_CHART_NONE };

  pfo_chart_spec_add_frame (spec, &frame);
  frame.parent = 0;
  frame.width = 10;
  for (guint i = 0; i < 10; i++, frame.is_inlined = i == 9)
    pfo_chart_spec_add_frame (spec, &frame);
  pfo_chart_spec_finish (spec);

  g_autoptr (PfoScene) scene = lay_out (spec, NULL, 600, 0);
  g_autofree char *tooltip = pfo_chart_spec_dup_tooltip (spec, 10);

  for (guint i = 1; i <= 10; i++)
    {
      PfoColor own = pfo_flame_get_color (spec, i, &scene->theme),
               before = pfo_flame_get_color (spec, i - 1, &scene->theme);

      g_assert_cmpfloat (fabsf (own.green - before.green) + fabsf (own.blue - before.blue), >, 0.02F);
    }
  g_assert_true (test_scene_says (scene, "invert invert"));
  g_assert_true (test_scene_says (scene, "inlined"));
  g_assert_nonnull (strstr (tooltip, "Inlined"));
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
  g_test_add_func ("/chart/thin-frames-leave-no-gap", test_thin_frames_leave_no_gap);
  g_test_add_func ("/chart/zoom-passes-wrappers", test_zoom_passes_wrappers);
  g_test_add_func ("/chart/flame-finds-frames", test_flame_finds_frames);
  g_test_add_func ("/chart/deep-flame-shows-its-crown", test_deep_flame_shows_its_crown);
  g_test_add_func ("/chart/timeline-maps-to-time", test_timeline_maps_to_time);
  g_test_add_func ("/chart/text-is-cut-to-fit", test_text_is_cut_to_fit);
  g_test_add_func ("/chart/runs-differ-in-colour", test_runs_differ_in_colour);
  g_test_add_func ("/chart/palettes-stay-apart", test_palettes_stay_apart);
  g_test_add_func ("/chart/many-runs-share-one-axis", test_many_runs_share_one_axis);
  g_test_add_func ("/chart/code-is-measured-as-it-is-drawn", test_code_is_measured_as_it_is_drawn);
  g_test_add_func ("/chart/treemap-areas-are-proportional", test_treemap_areas_are_proportional);
  g_test_add_func ("/chart/flame-tells-frames-apart", test_flame_tells_frames_apart);
  return g_test_run ();
}
