#include "support/test-scenes.h"

/* In pixels. */
#define TOLERANCE 1.0

#define shape_at(scene, i) (&g_array_index ((scene)->shapes, PfoShape, (i)))

gboolean
test_scene_says (const PfoScene *scene, const char *words)
{
  g_autoptr (GString) all = g_string_new (NULL);

  for (guint i = 0; i < scene->shapes->len; i++)
    if (shape_at (scene, i)->kind == PFO_SHAPE_TEXT)
      g_string_append_printf (all, "%s ", shape_at (scene, i)->text);
  return strstr (all->str, words) != NULL;
}

static gboolean
overlap (PfoRect a, PfoRect b)
{
  return fmin (a.x + a.width, b.x + b.width) - fmax (a.x, b.x) > TOLERANCE
         && fmin (a.y + a.height, b.y + b.height) - fmax (a.y, b.y) > TOLERANCE;
}

static void
assert_text_is_tidy (const PfoScene *scene, guint index)
{
  const PfoShape *shape = shape_at (scene, index);
  PfoRect rect = shape->rect;

  g_assert_true (g_utf8_validate (shape->text, -1, NULL));
  if (rect.x < -TOLERANCE || rect.y < -TOLERANCE || rect.x + rect.width > scene->width + TOLERANCE
      || rect.y + rect.height > scene->height + TOLERANCE)
    g_test_fail_printf ("“%s” leaves a scene of %g by %g", shape->text, scene->width, scene->height);
  for (guint i = 0; i < index; i++)
    if (shape_at (scene, i)->kind == PFO_SHAPE_TEXT && overlap (rect, shape_at (scene, i)->rect))
      g_test_fail_printf ("“%s” overlaps “%s”", shape->text, shape_at (scene, i)->text);
}

void
test_assert_scene_is_tidy (const PfoScene *scene)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 64, 64);
  cairo_t *cr = cairo_create (surface);

  for (guint i = 0; i < scene->shapes->len; i++)
    {
      PfoRect rect = shape_at (scene, i)->rect;

      g_assert_true (isfinite (rect.x + rect.y + rect.width + rect.height));
      if (shape_at (scene, i)->kind == PFO_SHAPE_TEXT)
        assert_text_is_tidy (scene, i);
    }
  pfo_scene_draw (scene, cr);
  g_assert_cmpint (cairo_status (cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
}
