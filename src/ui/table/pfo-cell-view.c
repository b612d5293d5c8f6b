#include "ui/table/pfo-cell-view.h"

#include "present/table/pfo-cell.h"
#include "symbols/pfo-symbol.h"
#include "ui/pfo-compat.h"
#include "ui/pfo-widgets.h"

#define SMALL_SCALE 0.85
#define INDENT 14
#define EXPANDER_WIDTH 18
#define LEAST_NAME_CHARS 8
#define MAX_TOOLTIP_CHARS 2000
#define MAX_LINES 8

struct _PfoCellView
{
  GtkWidget parent_instance;

  const PfoCellColumn *source;
  PfoRowItem *item;  /* the list's, while the cell is bound */
  gboolean is_blank; /* drawn while out of sight */
  gboolean was_wrapped;
  char *label;
};

G_DEFINE_FINAL_TYPE (PfoCellView, pfo_cell_view, GTK_TYPE_WIDGET)

/* NULL while the cell stands for nothing. */
static const PfoRow *
get_row (PfoCellView *self)
{
  return self->source->column != NULL && self->item != NULL ? pfo_row_item_get_row (self->item) : NULL;
}

static gboolean
is_in_sight (PfoCellView *self)
{
  guint position = pfo_cell_view_get_position (self);

  return self->source->context->wraps
         || (position >= self->source->context->first_drawn && position <= self->source->context->last_drawn);
}

/* A deep row keeps half of the cell for its name. */
static int
get_indent (PfoCellView *self, const PfoRow *row)
{
  return MIN ((int) row->depth * INDENT, gtk_widget_get_width (GTK_WIDGET (self)) / 2);
}

static GdkRGBA
with_alpha (GdkRGBA color, float alpha)
{
  color.alpha *= alpha;
  return color;
}

static GdkRGBA
tone_color (const PfoTheme *theme, GdkRGBA plain, PfoTone tone)
{
  PfoColor color;

  if (tone == PFO_TONE_PLAIN)
    return plain;
  if (tone == PFO_TONE_MUTED)
    return with_alpha (plain, theme->is_high_contrast ? 0.9F : 0.6F);
  /* Text needs more contrast than a chart's fill. */
  color = pfo_theme_paint (theme, tone == PFO_TONE_WORSE ? PFO_PAINT (SLOWER, 0) : PFO_PAINT (FASTER, 0));
  return pfo_color_to_rgba (pfo_color_mix (color, theme->text, theme->is_high_contrast ? 0.5 : 0.2));
}

void
pfo_cell_set_text (PangoLayout *layout, const char *text, gboolean is_small)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum=1"));
  if (is_small)
    pango_attr_list_insert (attributes, pango_attr_scale_new (SMALL_SCALE));
  pango_layout_set_text (layout, text, -1);
  pango_layout_set_attributes (layout, attributes);
}

/* Its arrow, unless it is within noise. */
static char *
dup_brief_change (const char *change)
{
  return g_str_has_suffix (change, "≈") ? g_strdup ("≈") : g_utf8_substring (change, 0, 1);
}

static int
text_width (PangoLayout *layout)
{
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

static void
draw_text (PfoCellView *self, GtkSnapshot *snapshot, PangoLayout *layout, int x, int width, gboolean to_end,
           GdkRGBA color)
{
  int used, height;

  pango_layout_set_width (layout, MAX (width, 1) * PANGO_SCALE);
  pango_layout_get_pixel_size (layout, &used, &height);
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (to_end ? x + width - used : x,
                                                          (gtk_widget_get_height (GTK_WIDGET (self)) - height) >> 1));
  gtk_snapshot_append_layout (snapshot, layout, &color);
  gtk_snapshot_restore (snapshot);
  pango_layout_set_width (layout, -1);
}

static void
draw_expander (GtkSnapshot *snapshot, int x, int height, gboolean is_open, GdkRGBA color)
{
  cairo_t *cr = gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (x, 0, EXPANDER_WIDTH, height));

  cairo_translate (cr, x + 6, height / 2.0);
  cairo_rotate (cr, is_open ? G_PI_2 : 0);
  cairo_move_to (cr, -2, -4);
  cairo_line_to (cr, 2, 0);
  cairo_line_to (cr, -2, 4);
  cairo_set_line_width (cr, 1.6);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  gdk_cairo_set_source_rgba (cr, &color);
  cairo_stroke (cr);
  cairo_destroy (cr);
}

/* Shortens by meaning, and keeps apart the names in sight. Letters are narrower than digits, so a name has at least as
 * many characters as digits would fit. */
static void
fit_name (PfoCellView *self, PangoLayout *layout, int width)
{
  const PfoCellContext *context = self->source->context;
  int room = gtk_widget_get_width (GTK_WIDGET (self)) - 2 * PFO_CELL_PADDING
             - (pfo_row_item_is_in_tree (self->item) ? EXPANDER_WIDTH + INDENT : 0);
  guint least = (guint) MAX (room / MAX (context->digit_width, 1), LEAST_NAME_CHARS);
  int fitting = pango_layout_get_character_count (layout) * width / MAX (text_width (layout), 1) - 1;

  for (guint attempt = 0; attempt == 0 || (attempt < 3 && text_width (layout) > width); attempt++, fitting -= 2)
    {
      g_autofree char *brief = pfo_row_item_dup_short_name (self->item, (guint) MAX (fitting, 0), least,
                                                            context->first_drawn, context->last_drawn);

      pango_layout_set_text (layout, brief, -1);
    }
}

/* The function that a line or a loop lies in. Its own name goes last. */
static void
fit_function (PangoLayout *layout, const char *name, int width)
{
  int fitting = pango_layout_get_character_count (layout) * width / MAX (text_width (layout), 1) - 1;
  g_autofree char *brief =
      text_width (layout) > width ? pfo_symbol_shorten (name, MAX (fitting, LEAST_NAME_CHARS)) : NULL;

  if (brief != NULL)
    pango_layout_set_text (layout, brief, -1);
}

/* The end of the range goes before any of the file's name does. */
static void
fit_source (PangoLayout *layout, const PfoRow *row, int width)
{
  g_autofree char *start =
      text_width (layout) > width ? pfo_source_to_string (pfo_base_name (row->file), row->line, 0) : NULL;

  if (start != NULL)
    pango_layout_set_text (layout, start, -1);
}

/* At the end of a name's cell. Returns the width that it took. */
static int
draw_module (PfoCellView *self, GtkSnapshot *snapshot, const char *module, int x, int end, GdkRGBA color)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  int width;

  pfo_cell_set_text (layout, pfo_base_name (module), TRUE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  width = MIN (text_width (layout), (end - x) / 3);
  draw_text (self, snapshot, layout, end - width, width, TRUE, color);
  return width + PFO_CELL_PADDING;
}

static void
draw_name (PfoCellView *self, GtkSnapshot *snapshot, PangoLayout *layout, const PfoRow *row, GdkRGBA color)
{
  const PfoCellContext *context = self->source->context;
  int x = PFO_CELL_PADDING + get_indent (self, row);
  int end = gtk_widget_get_width (GTK_WIDGET (self)) - PFO_CELL_PADDING;

  if (row->has_children)
    draw_expander (snapshot, x, gtk_widget_get_height (GTK_WIDGET (self)), pfo_row_item_is_open (self->item),
                   with_alpha (color, 0.7F));
  if (pfo_row_item_is_in_tree (self->item))
    x += EXPANDER_WIDTH;
  if (pfo_row_item_get_note (self->item) != NULL)
    {
      g_autoptr (PangoLayout) mark = gtk_widget_create_pango_layout (GTK_WIDGET (self), "✎");

      draw_text (self, snapshot, mark, x, end - x, TRUE, pfo_color_to_rgba (context->theme.accent));
      end -= EXPANDER_WIDTH;
    }
  if (!context->shows_modules && pfo_row_is_symbol (row)
      && pfo_row_item_has_namesake (self->item, context->first_drawn, context->last_drawn))
    end -= draw_module (self, snapshot, row->module, x, end, with_alpha (color, 0.6F));
  if (pfo_row_is_symbol (row) && end > x
      && (text_width (layout) > end - x || !g_str_equal (pango_layout_get_text (layout), row->name)))
    fit_name (self, layout, end - x);
  draw_text (self, snapshot, layout, x, end - x, FALSE, color);
}

static void
draw_figure (PfoCellView *self, GtkSnapshot *snapshot, PangoLayout *layout, const PfoCell *cell, GdkRGBA plain)
{
  const PfoCellContext *context = self->source->context;
  const PfoTheme *theme = &context->theme;
  int run = self->source->column->run;
  int width = gtk_widget_get_width (GTK_WIDGET (self)) - self->source->change_width;
  int height = gtk_widget_get_height (GTK_WIDGET (self));
  GdkRGBA color = tone_color (theme, plain, cell->tone);
  g_autofree char *change = NULL;

  if (!isnan (cell->heat))
    {
      GdkRGBA tint = with_alpha (pfo_color_to_rgba (pfo_theme_heat (theme, 1 - cell->heat)), 0.55F);

      gtk_snapshot_append_color (snapshot, &tint, &GRAPHENE_RECT_INIT (1, 1, width - 2, height - 2));
    }
  else if (cell->bar > 0)
    {
      PfoColor paint =
          run != PFO_NO_RUN
              ? pfo_theme_paint (theme, PFO_PAINT (RUN, pfo_row_item_get_table (self->item)->runs[run].colour))
              : theme->accent;
      GdkRGBA tint = with_alpha (pfo_color_to_rgba (paint), theme->is_dark ? 0.45F : 0.3F);
      double length = ceil (MIN (cell->bar, 1) * (width - self->source->bar_inset - PFO_CELL_PADDING));

      gtk_snapshot_append_color (snapshot, &tint, &GRAPHENE_RECT_INIT (PFO_CELL_PADDING / 2.0, 4, length, height - 8));
    }
  draw_text (self, snapshot, layout, 0, width - PFO_CELL_PADDING, TRUE, color);
  if (cell->change[0] == '\0' || self->source->change_width == 0)
    return;
  change = self->source->is_brief ? dup_brief_change (cell->change) : g_strdup (cell->change);
  pfo_cell_set_text (layout, change, TRUE);
  draw_text (self, snapshot, layout, width, self->source->change_width, FALSE,
             tone_color (theme, plain, cell->change_tone));
}

/* NULL where the cell keeps to one line. */
static PangoLayout *
wrap_text (PfoCellView *self)
{
  const PfoTableColumn *column = self->source->column;
  PangoLayout *layout;

  if (!self->source->context->wraps || get_row (self) == NULL || self->label == NULL
      || (column->unit != PFO_UNIT_TEXT && column->unit != PFO_UNIT_NAME))
    return NULL;
  layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  pfo_cell_set_text (layout, self->label, FALSE);
  pfo_attributes_join_options (pango_layout_get_attributes (layout), self->label, LEAST_NAME_CHARS);
  pango_attr_list_insert (pango_layout_get_attributes (layout), pango_attr_insert_hyphens_new (FALSE));
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_width (layout, MAX (self->source->width - 2 * PFO_CELL_PADDING, 1) * PANGO_SCALE);
  pango_layout_set_height (layout, -MAX_LINES);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  return layout;
}

static void
pfo_cell_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  PfoCellView *self = PFO_CELL_VIEW (widget);
  const PfoCellContext *context = self->source->context;
  const PfoTableColumn *column = self->source->column;
  const PfoRow *row = get_row (self);
  g_autoptr (PangoLayout) layout = NULL;
  GdkRGBA plain;
  PfoCell cell;

  self->is_blank = !is_in_sight (self);
  if (self->is_blank || row == NULL)
    return;
  pfo_row_item_get_cell (self->item, column, &cell);
  plain = pfo_widget_get_text_color (widget);
  if ((layout = wrap_text (self)) != NULL)
    {
      plain = tone_color (&context->theme, plain, cell.tone);
      gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (PFO_CELL_PADDING, PFO_ROW_PADDING / 2.0F));
      gtk_snapshot_append_layout (snapshot, layout, &plain);
      return;
    }
  layout = gtk_widget_create_pango_layout (widget, NULL);
  pfo_cell_set_text (layout, cell.text,
                     column->unit == PFO_UNIT_VERDICT || !pfo_row_item_has_cell (self->item, column));
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_ellipsize (layout, column->unit == PFO_UNIT_SOURCE ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_END);
  if (cell.is_link)
    {
      g_autoptr (PangoAttrList) attributes = pango_attr_list_copy (pango_layout_get_attributes (layout));

      pango_attr_list_insert (attributes, pango_attr_underline_new (PANGO_UNDERLINE_SINGLE));
      pango_layout_set_attributes (layout, attributes);
      fit_source (layout, row, gtk_widget_get_width (widget) - 2 * PFO_CELL_PADDING);
    }
  else if (column->unit == PFO_UNIT_TEXT && g_str_equal (column->id, "function") && self->label != NULL)
    fit_function (layout, self->label, gtk_widget_get_width (widget) - 2 * PFO_CELL_PADDING);

  if (column->unit == PFO_UNIT_NAME)
    draw_name (self, snapshot, layout, row, tone_color (&context->theme, plain, cell.tone));
  else if (pfo_table_column_is_numeric (column))
    draw_figure (self, snapshot, layout, &cell, plain);
  else
    draw_text (self, snapshot, layout, PFO_CELL_PADDING, gtk_widget_get_width (widget) - 2 * PFO_CELL_PADDING, FALSE,
               cell.is_link ? pfo_color_to_rgba (context->theme.accent)
                            : tone_color (&context->theme, plain, cell.tone));
}

static void
pfo_cell_view_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                       int *minimum_baseline, int *natural_baseline)
{
  PfoCellView *self = PFO_CELL_VIEW (widget);
  g_autoptr (PangoLayout) wrapped = orientation == GTK_ORIENTATION_VERTICAL ? wrap_text (self) : NULL;
  int height = 0;

  if (wrapped != NULL)
    pango_layout_get_pixel_size (wrapped, NULL, &height);
  *minimum = *natural =
      orientation == GTK_ORIENTATION_VERTICAL ? MAX (height + PFO_ROW_PADDING, self->source->context->row_height) : 0;
}

static gboolean
pfo_cell_view_query_tooltip (GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  PfoCellView *self = PFO_CELL_VIEW (widget);
  g_autofree char *text = NULL;
  const char *note;

  if (get_row (self) == NULL || self->label == NULL || *self->label == '\0')
    return FALSE;
  note = self->source->column->unit == PFO_UNIT_NAME ? pfo_row_item_get_note (self->item) : NULL;
  text = g_strjoin ("\n\n", self->label, note, NULL);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
describe_row (PfoCellView *self, const PfoRow *row)
{
  GtkAccessible *line = GTK_ACCESSIBLE (pfo_cell_get_row (GTK_WIDGET (self)));

  if (line == NULL)
    return;
  pfo_widget_set_name (line, self->label);
  if (row->has_children)
    gtk_accessible_update_state (line, GTK_ACCESSIBLE_STATE_EXPANDED, pfo_row_item_is_open (self->item), -1);
  else if (pfo_row_item_is_in_tree (self->item))
    gtk_accessible_reset_state (line, GTK_ACCESSIBLE_STATE_EXPANDED);
}

void
pfo_cell_view_refresh (PfoCellView *self)
{
  const PfoTableColumn *column = self->source->column;
  const PfoRow *row = get_row (self);
  g_autofree char *label = row != NULL ? pfo_row_item_dup_text (self->item, column) : NULL;
  gboolean is_link;

  if (!self->is_blank || is_in_sight (self))
    gtk_widget_queue_draw (GTK_WIDGET (self));
  if (self->source->context->wraps || self->was_wrapped)
    gtk_widget_queue_resize (GTK_WIDGET (self));
  self->was_wrapped = self->source->context->wraps;
  if (label != NULL && g_utf8_strlen (label, -1) > MAX_TOOLTIP_CHARS)
    *g_utf8_offset_to_pointer (label, MAX_TOOLTIP_CHARS) = '\0';
  if (g_strcmp0 (label, self->label) != 0)
    {
      g_free (self->label);
      self->label = g_steal_pointer (&label);
      pfo_widget_set_name (self, self->label != NULL ? self->label : "");
    }
  if (row == NULL || self->label == NULL)
    return;
  if (column->unit == PFO_UNIT_NAME)
    describe_row (self, row);
  is_link = column->unit == PFO_UNIT_SOURCE && row->file != NULL;
  if (is_link != (gtk_widget_get_cursor (GTK_WIDGET (self)) != NULL))
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self), is_link ? "pointer" : NULL);
}

void
pfo_cell_view_scrolled (PfoCellView *self)
{
  if (self->is_blank && is_in_sight (self))
    gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
pfo_cell_view_set_item (PfoCellView *self, PfoRowItem *item)
{
  self->item = item;
  if (item != NULL)
    pfo_cell_view_refresh (self);
}

guint
pfo_cell_view_get_position (PfoCellView *self)
{
  return self->item != NULL ? pfo_row_item_get_position (self->item) : GTK_INVALID_LIST_POSITION;
}

const PfoTableColumn *
pfo_cell_view_get_column (PfoCellView *self)
{
  return self->source->column;
}

gboolean
pfo_cell_view_hits_expander (PfoCellView *self, double x)
{
  const PfoRow *row = get_row (self);

  return row != NULL && row->has_children && self->source->column->unit == PFO_UNIT_NAME
         && x < PFO_CELL_PADDING + get_indent (self, row) + EXPANDER_WIDTH;
}

static void
pfo_cell_view_finalize (GObject *object)
{
  g_free (PFO_CELL_VIEW (object)->label);
  G_OBJECT_CLASS (pfo_cell_view_parent_class)->finalize (object);
}

static void
pfo_cell_view_class_init (PfoCellViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pfo_cell_view_finalize;
  widget_class->snapshot = pfo_cell_view_snapshot;
  widget_class->measure = pfo_cell_view_measure;
  widget_class->query_tooltip = pfo_cell_view_query_tooltip;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
pfo_cell_view_init (PfoCellView *self)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}

GtkWidget *
pfo_cell_view_new (const PfoCellColumn *column)
{
  PfoCellView *self = g_object_new (PFO_TYPE_CELL_VIEW, NULL);

  self->source = column;
  return GTK_WIDGET (self);
}

const char *
pfo_cell_view_get_text (PfoCellView *self)
{
  return self->label;
}
