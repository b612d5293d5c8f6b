#include "export/pfo-picture.h"

#include "config.h"

#include <glib/gi18n.h>

#include "base/lazy/pfo-libpangocairo.h"
#include "chart/pfo-slide.h"
#include "export/pfo-svg.h"

#define FIGURE_WIDTH 1100
#define FIGURE_TEXT_SCALE 1.15
#define PNG_SCALE 2

/* A page has the size of a wide slide, 13⅓ inches, and is laid out at twice its points. */
#define PAGE_WIDTH 960
#define PAGE_DETAIL 2

static PfoScene *
lay_out_figure (const PfoView *view, const PfoChartSpec *chart)
{
  PfoTheme theme;

  pfo_theme_init (&theme, FALSE, FALSE, NULL, FIGURE_TEXT_SCALE);
  return pfo_figure_layout (view, chart, &theme, FIGURE_WIDTH);
}

GBytes *
pfo_chart_to_svg (const PfoView *view, const PfoChartSpec *chart)
{
  g_autoptr (PfoScene) scene = lay_out_figure (view, chart);
  g_autofree char *description = pfo_chart_spec_describe (chart);
  GString *out = g_string_new ("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");

  pfo_svg_append (out, scene, description);
  return g_string_free_to_bytes (out);
}

static cairo_status_t
collect (void *out, const unsigned char *data, unsigned int length)
{
  g_string_append_len (out, (const char *) data, length);
  return CAIRO_STATUS_SUCCESS;
}

/* Returns the first error. */
static cairo_status_t
draw_scaled (cairo_surface_t *surface, const PfoScene *scene, double scale)
{
  cairo_t *cr = cairo_create (surface);

  cairo_scale (cr, scale, scale);
  pfo_scene_draw (scene, cr);
  cairo_show_page (cr);

  cairo_status_t status = cairo_status (cr);

  cairo_destroy (cr);
  return status;
}

/* Takes `out`. */
static GBytes *
finish (GString *out, cairo_status_t status, GError **error)
{
  if (status == CAIRO_STATUS_SUCCESS)
    return g_string_free_to_bytes (out);
  g_string_free (out, TRUE);
  g_set_error (error, PFO_ERROR, PFO_ERROR_FAILED, _ ("Drawing failed: %s"), cairo_status_to_string (status));
  return NULL;
}

GBytes *
pfo_chart_to_png (const PfoView *view, const PfoChartSpec *chart, GError **error)
{
  g_autoptr (PfoScene) scene = lay_out_figure (view, chart);
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, (int) scene->width * PNG_SCALE, (int) scene->height * PNG_SCALE);
  cairo_status_t status = draw_scaled (surface, scene, PNG_SCALE);
  GString *out = g_string_new (NULL);

  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_write_to_png_stream (surface, collect, out);
  cairo_surface_destroy (surface);
  return finish (out, status, error);
}

static cairo_status_t
draw_page (cairo_surface_t *surface, const GPtrArray *deck, guint index)
{
  const PfoDeckSlide *slide = g_ptr_array_index (deck, index);
  g_autofree char *link = g_strdup_printf ("page=%u", index + 1);
  g_autofree char *title = g_utf8_make_valid (slide->title, -1);
  PfoTheme theme;

  pfo_theme_init (&theme, FALSE, FALSE, NULL, 1);
  cairo_pdf_surface_add_outline (surface, CAIRO_PDF_OUTLINE_ROOT, title, link, 0);

  g_autoptr (PfoScene) scene = pfo_slide_layout (slide, NULL, &theme, PAGE_WIDTH * PAGE_DETAIL, slide->page);

  return draw_scaled (surface, scene, 1.0 / PAGE_DETAIL);
}

GBytes *
pfo_deck_to_pdf (const GPtrArray *deck, const char *title, const PfoJob *job, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);
  g_autofree char *valid_title = g_utf8_make_valid (title, -1);
  cairo_surface_t *surface =
      cairo_pdf_surface_create_for_stream (collect, out, PAGE_WIDTH, PAGE_WIDTH / PFO_SLIDE_RATIO);
  cairo_status_t status = CAIRO_STATUS_SUCCESS;
  gboolean goes_on = TRUE;

  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_TITLE, valid_title);
  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_CREATOR, "Perfolio " PFO_VERSION);
  for (guint i = 0; i < deck->len && goes_on && status == CAIRO_STATUS_SUCCESS; i++)
    {
      status = draw_page (surface, deck, i);
      goes_on = pfo_job_report (job, (i + 1.0) / deck->len, _ ("Drawing slides"), error);
    }
  cairo_surface_finish (surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status (surface);
  cairo_surface_destroy (surface);
  return goes_on ? finish (g_steal_pointer (&out), status, error) : NULL;
}
