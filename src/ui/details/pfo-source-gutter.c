#include "config.h"

#include "ui/details/pfo-source-gutter.h"

#include <glib/gi18n.h>

#include "present/wording/pfo-format.h"
#include "ui/pfo-widgets.h"

#define PADDING 6
#define STRIPE_WIDTH 2
#define LOOP_PITCH 5
#define MAX_LOOP_DEPTH 6

struct _PfoSourceGutter
{
  GtkSourceGutterRenderer parent_instance;

  const PfoListing *listing;
  const PfoListingColumn *column; /* NULL for the loops */
  PfoTheme theme;
};

G_DEFINE_FINAL_TYPE (PfoSourceGutter, pfo_source_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static void
fill (GtkSnapshot *snapshot, PfoColor color, int x, int y, int width, int height)
{
  GdkRGBA rgba = pfo_color_to_rgba (color);

  gtk_snapshot_append_color (snapshot, &rgba, &GRAPHENE_RECT_INIT (x, y, width, height));
}

static void
snapshot_heat (PfoSourceGutter *self, GtkSnapshot *snapshot, guint line, int y, int height)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  double share = self->column->shares[line];

  if (share > 0)
    {
      PfoColor ground = pfo_theme_heat (&self->theme, share / self->listing->max_share);
      GdkRGBA ink = pfo_color_to_rgba (pfo_color_ink (ground));
      g_autoptr (PangoLayout) layout =
          gtk_widget_create_pango_layout (GTK_WIDGET (self), pfo_format (share, PFO_UNIT_PERCENT).text);
      int text_width, text_height;

      fill (snapshot, ground, 0, y, width, height);
      pango_layout_get_pixel_size (layout, &text_width, &text_height);
      gtk_snapshot_save (snapshot);
      gtk_snapshot_translate (snapshot,
                              &GRAPHENE_POINT_INIT (width - text_width - PADDING, y + (height - text_height) / 2.0));
      gtk_snapshot_append_layout (snapshot, layout, &ink);
      gtk_snapshot_restore (snapshot);
    }
  fill (snapshot, pfo_theme_paint (&self->theme, PFO_PAINT (RUN, self->column->colour)), 0, y, STRIPE_WIDTH, height);
}

static void
snapshot_loops (PfoSourceGutter *self, GtkSnapshot *snapshot, guint line, int y, int height)
{
  const GArray *loops = self->listing->loops;

  for (guint i = 0; i < loops->len && g_array_index (loops, PfoListingLoop, i).line <= line; i++)
    {
      const PfoListingLoop *loop = &g_array_index (loops, PfoListingLoop, i);
      int x = PADDING + (int) loop->depth * LOOP_PITCH;
      int top = line == loop->line ? y + 3 : y;
      int bottom = line == loop->last_line ? y + height - 3 : y + height;

      if (line > loop->last_line || loop->depth >= MAX_LOOP_DEPTH)
        continue;
      fill (snapshot, self->theme.accent, x, top, 1, bottom - top);
      if (line == loop->line)
        fill (snapshot, self->theme.accent, x, top, LOOP_PITCH - 1, 1);
      if (line == loop->last_line)
        fill (snapshot, self->theme.accent, x, bottom - 1, LOOP_PITCH - 1, 1);
    }
}

static void
pfo_source_gutter_begin (GtkSourceGutterRenderer *renderer, GtkSourceGutterLines *lines)
{
  GTK_SOURCE_GUTTER_RENDERER_CLASS (pfo_source_gutter_parent_class)->begin (renderer, lines);
  pfo_theme_init_for_widget (&PFO_SOURCE_GUTTER (renderer)->theme, GTK_WIDGET (renderer));
}

static void
pfo_source_gutter_snapshot_line (GtkSourceGutterRenderer *renderer, GtkSnapshot *snapshot, GtkSourceGutterLines *lines,
                                 guint index)
{
  PfoSourceGutter *self = PFO_SOURCE_GUTTER (renderer);
  int y, height;

  if (index >= self->listing->n_lines)
    return;
  /* Its successor is not in GtkSourceView 5.6. */
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS;
  gtk_source_gutter_lines_get_line_yrange (lines, index, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL, &y, &height);
  G_GNUC_END_IGNORE_DEPRECATIONS;
  if (self->column)
    snapshot_heat (self, snapshot, index + 1, y, height);
  else
    snapshot_loops (self, snapshot, index + 1, y, height);
}

/* The figure's width is known only in the view's own font, which the gutter inherits once it is placed. */
static void
pfo_source_gutter_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                           int *minimum_baseline, int *natural_baseline)
{
  PfoSourceGutter *self = PFO_SOURCE_GUTTER (widget);
  const GArray *loops = self->listing->loops;
  int width = 0;

  if (orientation != GTK_ORIENTATION_HORIZONTAL)
    return;
  if (self->column)
    {
      g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (
          widget, pfo_format (MAX (self->listing->max_share, 10), PFO_UNIT_PERCENT).text);

      pango_layout_get_pixel_size (layout, &width, NULL);
      width += PADDING;
    }
  else
    for (guint i = 0; i < loops->len; i++)
      width = MAX (width, (int) MIN (g_array_index (loops, PfoListingLoop, i).depth + 1, MAX_LOOP_DEPTH) * LOOP_PITCH);
  *minimum = *natural = width + PADDING;
}

static void
pfo_source_gutter_class_init (PfoSourceGutterClass *klass)
{
  GTK_WIDGET_CLASS (klass)->measure = pfo_source_gutter_measure;
  GTK_SOURCE_GUTTER_RENDERER_CLASS (klass)->begin = pfo_source_gutter_begin;
  GTK_SOURCE_GUTTER_RENDERER_CLASS (klass)->snapshot_line = pfo_source_gutter_snapshot_line;
}

static void
pfo_source_gutter_init (PfoSourceGutter *self)
{
}

GtkSourceGutterRenderer *
pfo_source_gutter_new_heat (const PfoListing *listing, guint column)
{
  PfoSourceGutter *self = g_object_new (PFO_TYPE_SOURCE_GUTTER, NULL);
  g_autofree char *name = NULL;

  self->listing = listing;
  self->column = &g_array_index (listing->columns, PfoListingColumn, column);
  name = g_strdup_printf (_ ("Each line’s share of %s"), self->column->name);
  pfo_widget_describe (self, name);
  return GTK_SOURCE_GUTTER_RENDERER (self);
}

GtkSourceGutterRenderer *
pfo_source_gutter_new_loops (const PfoListing *listing)
{
  PfoSourceGutter *self = g_object_new (PFO_TYPE_SOURCE_GUTTER, NULL);

  self->listing = listing;
  pfo_widget_describe (self, _ ("Loops"));
  return GTK_SOURCE_GUTTER_RENDERER (self);
}
