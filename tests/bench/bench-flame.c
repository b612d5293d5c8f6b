/* Times zooming and redrawing flame graphs of a million frames, at 1920×1080, in CPU milliseconds. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "chart/pfo-chart.h"

#define N_FRAMES 1000000
#define N_NAMES 20000
#define N_ZOOMS 41
#define WIDTH 1920
#define HEIGHT 1080

typedef struct
{
  const char *name;
  guint32 max_children;
  double max_part; /* of what is left of its parent, that one child takes; 0 for equal children */
} Shape;

static double
cpu_milliseconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_PROCESS_CPUTIME_ID, &now);
  return 1e3 * (double) now.tv_sec + 1e-6 * (double) now.tv_nsec;
}

/* Grows breadth first, so the widest frames have the lowest numbers. */
static PfoChartSpec *
grow (const Shape *shape, GRand *rand)
{
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_FLAME, shape->name, PFO_CHART_UNIT_PERCENT);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint i = 0; i < N_NAMES; i++)
    {
      g_autofree char *name = g_strdup_printf ("solver::Grid::relax_level_%u", i);

      g_ptr_array_add (names, (gpointer) pfo_chart_spec_intern (spec, name));
    }
  pfo_chart_spec_add_frame (spec, &(PfoFlameFrame){ "all", .width = 100, .value = 100, .parent = PFO_CHART_NONE });
  for (guint32 parent = 0; spec->frames->len < N_FRAMES; parent++)
    {
      double left = g_array_index (spec->frames, PfoFlameFrame, parent).width;
      guint32 n_children = shape->max_part > 0 ? (guint32) g_rand_int_range (rand, 1, (int) shape->max_children + 1)
                                               : shape->max_children;

      for (guint32 i = 0; i < n_children && spec->frames->len < N_FRAMES; i++)
        {
          double part = shape->max_part == 0  ? 1.0 / (n_children - i)
                        : i + 1 == n_children ? 0.98
                                              : g_rand_double_range (rand, 0.2, shape->max_part);
          guint name = g_rand_int_range (rand, 0, N_NAMES);

          pfo_chart_spec_add_frame (spec, &(PfoFlameFrame){ g_ptr_array_index (names, name), .width = part * left,
                                                            .value = part * left, .parent = parent,
                                                            .paint = PFO_PAINT (MODULE, name % 8) });
          left -= part * left;
        }
    }
  pfo_chart_spec_finish (spec);
  return spec;
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
time_shape (const Shape *shape, cairo_t *cr)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (PfoChartSpec) spec = grow (shape, rand);
  double times[N_ZOOMS];
  guint most_drawn = 0;
  PfoTheme theme;

  pfo_theme_init (&theme, FALSE, FALSE, NULL, 1);

  /* The first round loads the font, and is not counted. */
  for (int round = -1; round < N_ZOOMS; round++)
    {
      PfoChartState state = { .is_zoomed = round > 0, .zoom = (guint32) (round * round) / 8 };
      double start = cpu_milliseconds ();
      PfoScene *scene = pfo_chart_layout (spec, &state, &theme, WIDTH,
                                          fmin (pfo_chart_natural_height (spec, &state, &theme, WIDTH), HEIGHT));

      cairo_paint (cr);
      pfo_scene_draw (scene, cr);
      most_drawn = MAX (most_drawn, scene->regions->len);
      pfo_scene_free (scene);
      times[MAX (round, 0)] = cpu_milliseconds () - start;
    }
  qsort (times, N_ZOOMS, sizeof times[0], compare_doubles);
  printf ("%-8s depth %4u, up to %6u frames drawn: median %5.1f ms, worst %5.1f ms\n", shape->name, spec->max_depth + 1,
          most_drawn, times[N_ZOOMS / 2], times[N_ZOOMS - 1]);
}

int
main (void)
{
  static const Shape shapes[] = { { "bushy", 6, 0.8 }, { "deep", 2, 0.95 }, { "even", 2, 0 }, { "flat", N_FRAMES, 0 } };
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create (surface);

  cairo_set_source_rgb (cr, 1, 1, 1);
  for (guint i = 0; i < G_N_ELEMENTS (shapes); i++)
    time_shape (&shapes[i], cr);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
  return 0;
}
