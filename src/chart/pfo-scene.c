#include "chart/pfo-scene.h"

#include "chart/pfo-typesetter.h"

PfoScene *
pfo_scene_new (const PfoTheme *theme, double width, double height)
{
  PfoScene *scene = g_new0 (PfoScene, 1);

  scene->theme = *theme;
  scene->width = width;
  scene->height = height;
  scene->shapes = g_array_new (FALSE, FALSE, sizeof (PfoShape));
  scene->regions = g_array_new (FALSE, FALSE, sizeof (PfoRegion));
  scene->strings = g_string_chunk_new (4096);
  scene->typesetter = pfo_typesetter_new (theme->font_family);
  return scene;
}

void
pfo_scene_free (PfoScene *scene)
{
  if (scene == NULL)
    return;
  g_array_unref (scene->shapes);
  g_array_unref (scene->regions);
  g_string_chunk_free (scene->strings);
  pfo_typesetter_free (scene->typesetter);
  g_free (scene);
}

static gboolean
contains (const PfoRect *rect, double x, double y)
{
  return x >= rect->x && x < rect->x + rect->width && y >= rect->y && y < rect->y + rect->height;
}

const PfoRegion *
pfo_scene_hit (const PfoScene *scene, double x, double y)
{
  for (guint i = scene->regions->len; i-- > 0;)
    if (contains (&g_array_index (scene->regions, PfoRegion, i).rect, x, y))
      return &g_array_index (scene->regions, PfoRegion, i);
  return NULL;
}

/* The space between two spans of one axis; 0 where they overlap. */
static double
gap (double start, double length, double other_start, double other_length)
{
  return fmax (0, fmax (other_start - (start + length), start - (other_start + other_length)) + 0.5);
}

const PfoRegion *
pfo_scene_step (const PfoScene *scene, const PfoRegion *from, int dx, int dy)
{
  const PfoRegion *best = NULL;
  double best_cost = INFINITY;

  for (guint i = 0; i < scene->regions->len; i++)
    {
      const PfoRegion *region = &g_array_index (scene->regions, PfoRegion, i);

      if (from == NULL)
        return region;

      PfoRect a = from->rect, b = region->rect;
      double advance = dx * (b.x + b.width / 2 - a.x - a.width / 2) + dy * (b.y + b.height / 2 - a.y - a.height / 2);
      double across = gap (a.x, a.width, b.x, b.width), down = gap (a.y, a.height, b.y, b.height);

      /* What lies straight ahead wins over what is nearer but off to a side. */
      double cost = dx != 0 ? across + 1000 * down + advance / 1000 : down + 1000 * across + advance / 1000;

      if (advance > 0.5 && (dx != 0 ? down == 0 || across > 0 : across == 0 || down > 0) && cost < best_cost)
        {
          best = region;
          best_cost = cost;
        }
    }
  return best;
}

double
pfo_scene_time_at (const PfoScene *scene, double x)
{
  double part = scene->plot.width > 0 ? (x - scene->plot.x) / scene->plot.width : 0;

  return scene->plot_start + CLAMP (part, 0, 1) * (scene->plot_end - scene->plot_start);
}

char *
pfo_region_dup_tooltip (const PfoRegion *region)
{
  if (region->element != PFO_CHART_NONE)
    return pfo_chart_spec_dup_tooltip (region->chart, region->element);
  return g_strdup (region->tooltip);
}
