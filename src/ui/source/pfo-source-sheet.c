#include "ui/source/pfo-source-sheet-private.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "ui/pfo-focus.h"
#include "ui/state/pfo-work.h"

#define LEAST_WIDTH 200
#define LINES_A_STEP 3

G_DEFINE_FINAL_TYPE_WITH_CODE (PfoSourceSheet, pfo_source_sheet, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

enum
{
  PROP_CURSOR = 1,
  PROP_HADJUSTMENT,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

static GtkAdjustment *
get_scroll (PfoSourceSheet *self)
{
  return self->adjustments[GTK_ORIENTATION_VERTICAL];
}

const PfoSourceListing *
pfo_source_sheet_get_listing (PfoSourceSheet *self)
{
  return self->listing;
}

guint
pfo_source_sheet_get_cursor (PfoSourceSheet *self)
{
  return self->cursor.row;
}

static guint
get_cursor_side (PfoSourceSheet *self)
{
  gboolean is_shared = self->geometry != NULL && self->geometry->n_columns < self->listing->n_sides;
  guint side = is_shared ? 1 : MIN (self->cursor.column, self->listing->n_sides - 1);

  return pfo_listing_row (self->listing, self->cursor.row)->cells[side].is_present ? side : !side;
}

const PfoListingCell *
pfo_source_sheet_get_cursor_cell (PfoSourceSheet *self)
{
  return self->listing != NULL ? &pfo_listing_row (self->listing, self->cursor.row)->cells[get_cursor_side (self)]
                               : NULL;
}

/* A screen reader hears the cursor's line, and then its figures. */
static void
announce_cursor (PfoSourceSheet *self)
{
  const PfoListingCell *cell = pfo_source_sheet_get_cursor_cell (self);
  g_autofree char *figures =
      cell != NULL ? pfo_source_listing_describe (self->listing, self->cursor.row, get_cursor_side (self)) : NULL;
  const char *text = cell != NULL && cell->text != NULL ? cell->text + strspn (cell->text, " ") : "";

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  *text != '\0' ? text : _ ("Source code"), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  figures != NULL ? figures : "", -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_object_notify (G_OBJECT (self), "cursor");
}

void
pfo_source_sheet_move_cursor (PfoSourceSheet *self, guint row, gboolean extends)
{
  self->cursor.row = MIN (row, self->listing->rows->len - 1);
  self->cursor.anchor = extends ? self->cursor.anchor : self->cursor.row;
  if (self->geometry != NULL)
    gtk_adjustment_clamp_page (get_scroll (self), pfo_source_geometry_get_top (self->geometry, self->cursor.row),
                               pfo_source_geometry_get_top (self->geometry, self->cursor.row + 1));
  announce_cursor (self);
}

void
pfo_source_sheet_go_to (PfoSourceSheet *self, guint row)
{
  g_return_if_fail (self->listing != NULL && row < self->listing->rows->len);

  self->cursor_y = NAN;
  if (self->geometry != NULL)
    {
      double top = pfo_source_geometry_get_top (self->geometry, row),
             page = gtk_adjustment_get_page_size (get_scroll (self));
      double y = top - gtk_adjustment_get_value (get_scroll (self));

      if (y < page / 8 || y > page * 3 / 4)
        gtk_adjustment_set_value (get_scroll (self), top - page / 3);
    }
  pfo_source_sheet_move_cursor (self, row, FALSE);
}

/* The next allocation lays the rows out again, and leaves the cursor where it is on the screen. */
static void
drop_geometry (PfoSourceSheet *self)
{
  if (self->geometry != NULL)
    self->cursor_y =
        pfo_source_geometry_get_top (self->geometry, self->cursor.row) - gtk_adjustment_get_value (get_scroll (self));
  g_clear_pointer (&self->geometry, pfo_source_geometry_free);
}

static void
reset_syntax (PfoSourceSheet *self)
{
  for (guint side = 0; side < 2; side++)
    pfo_source_syntax_reset (self->syntax[side], self->listing, side);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* The key of the cursor's line, or of the line that its instruction belongs to. */
static const char *
get_cursor_key (PfoSourceSheet *self)
{
  guint row = self->cursor.row;

  while (row > 0 && pfo_listing_row (self->listing, row)->kind == PFO_LISTING_INSTRUCTION)
    row--;
  return pfo_listing_row (self->listing, row)
      ->cells[pfo_listing_row (self->listing, row)->cells[1].is_present != FALSE]
      .key;
}

void
pfo_source_sheet_set_view (PfoSourceSheet *self, PfoView *view)
{
  g_autoptr (PfoShownView) old = self->view;
  const PfoSourceListing *listing = pfo_view_get_listing (view);
  guint row =
      listing != NULL && self->listing != NULL && g_strcmp0 (view->request->selection, old->request->selection) == 0
          ? pfo_source_listing_find_key (listing, get_cursor_key (self))
          : PFO_NONE;

  drop_geometry (self);
  if (row == PFO_NONE)
    {
      row = listing != NULL ? listing->focus : 0;
      self->cursor_y = NAN;
    }
  self->view = view != NULL ? pfo_view_ref (view) : NULL;
  self->listing = listing;
  self->cursor = (PfoSourceCursor){ row, row, 1 };
  reset_syntax (self);
  announce_cursor (self);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

void
pfo_source_sheet_set_search (PfoSourceSheet *self, const char *search)
{
  pfo_request_set (&self->search, search);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
pfo_source_sheet_find (PfoSourceSheet *self, int step)
{
  guint n_rows = self->listing != NULL && self->search != NULL ? self->listing->rows->len : 0;

  for (guint i = step != 0; i <= n_rows && n_rows > 0; i++)
    {
      guint row = (self->cursor.row + (step < 0 ? n_rows - i : i)) % n_rows;

      for (guint side = 0; side < self->listing->n_sides; side++)
        {
          const char *text = pfo_listing_row (self->listing, row)->cells[side].text;

          if (text == NULL || strcasestr (text, self->search) == NULL)
            continue;
          pfo_source_sheet_go_to (self, row);
          return;
        }
    }
}

char *
pfo_source_sheet_dup_selection (PfoSourceSheet *self)
{
  const PfoSourceCursor *cursor = &self->cursor;
  GString *text = g_string_new (NULL);

  for (guint row = MIN (cursor->row, cursor->anchor); self->listing != NULL && row <= MAX (cursor->row, cursor->anchor);
       row++)
    {
      guint side =
          cursor->row == cursor->anchor || self->geometry == NULL
              ? get_cursor_side (self)
              : pfo_source_geometry_get_side (self->geometry, row, MIN (cursor->column, self->geometry->n_columns - 1));
      const PfoListingCell *cell = &pfo_listing_row (self->listing, row)->cells[side];
      /* The file's own line, with its tabs and at its full length. */
      g_autofree char *line =
          cell->line > 0 ? pfo_source_text_dup_line (cell->source->text, cell->line) : g_strdup (cell->text);

      if (line != NULL)
        g_string_append_c (g_string_append (text, line), '\n');
    }
  return g_string_free (text, FALSE);
}

static void
pfo_source_sheet_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                          int *minimum_baseline, int *natural_baseline)
{
  *minimum = *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? LEAST_WIDTH : 0;
}

static void
pfo_source_sheet_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  PfoSourceSheet *self = PFO_SOURCE_SHEET (widget);
  double value;

  if (self->listing == NULL || get_scroll (self) == NULL)
    return;
  if (self->geometry != NULL && self->geometry->width != width)
    drop_geometry (self);
  value = gtk_adjustment_get_value (get_scroll (self));
  if (self->geometry == NULL)
    {
      self->geometry = pfo_source_geometry_new (widget, self->listing, width);
      value = pfo_source_geometry_get_top (self->geometry, self->cursor.row)
              - (isnan (self->cursor_y) ? height / 3.0 : self->cursor_y);
      /* The function's head is worth having in view too. */
      if (isnan (self->cursor_y) && pfo_source_geometry_get_top (self->geometry, self->cursor.row + 1) < height * 0.8)
        value = 0;
    }
  gtk_adjustment_configure (get_scroll (self), round (value), 0,
                            fmax (pfo_source_geometry_get_top (self->geometry, self->listing->rows->len), height),
                            LINES_A_STEP * self->geometry->line_height, 0.9 * height, height);
}

static void
pfo_source_sheet_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  PfoSourceSheet *self = PFO_SOURCE_SHEET (widget);

  if (self->geometry != NULL)
    pfo_source_paint (&(PfoSourcePicture){ self->geometry, self->syntax, self->cursor, self->search,
                                           round (gtk_adjustment_get_value (get_scroll (self))) },
                      widget, snapshot);
}

static void
pfo_source_sheet_system_setting_changed (GtkWidget *widget, GtkSystemSetting setting)
{
  GTK_WIDGET_CLASS (pfo_source_sheet_parent_class)->system_setting_changed (widget, setting);
  drop_geometry (PFO_SOURCE_SHEET (widget));
  gtk_widget_queue_resize (widget);
}

static void
set_adjustment (PfoSourceSheet *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  g_clear_pointer (&self->geometry, pfo_source_geometry_free);
  if (self->adjustments[orientation] != NULL)
    g_signal_handlers_disconnect_by_data (self->adjustments[orientation], self);
  g_clear_object (&self->adjustments[orientation]);
  if (adjustment == NULL)
    return;
  self->adjustments[orientation] = g_object_ref_sink (adjustment);
  g_signal_connect_swapped (adjustment, "value-changed", G_CALLBACK (gtk_widget_queue_draw), self);
}

static void
pfo_source_sheet_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    set_adjustment (PFO_SOURCE_SHEET (object), id - PROP_HADJUSTMENT, g_value_get_object (value));
}

static void
pfo_source_sheet_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  PfoSourceSheet *self = PFO_SOURCE_SHEET (object);

  if (id == PROP_CURSOR)
    g_value_set_uint (value, self->cursor.row);
  else if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, self->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
pfo_source_sheet_finalize (GObject *object)
{
  PfoSourceSheet *self = PFO_SOURCE_SHEET (object);

  for (guint i = 0; i < 2; i++)
    {
      set_adjustment (self, i, NULL);
      pfo_source_syntax_free (self->syntax[i]);
    }
  g_clear_pointer (&self->view, pfo_work_unref_view);
  g_free (self->search);
  G_OBJECT_CLASS (pfo_source_sheet_parent_class)->finalize (object);
}

static void
pfo_source_sheet_class_init (PfoSourceSheetClass *klass)
{
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = pfo_source_sheet_get_property;
  object_class->set_property = pfo_source_sheet_set_property;
  object_class->finalize = pfo_source_sheet_finalize;
  widget_class->measure = pfo_source_sheet_measure;
  widget_class->size_allocate = pfo_source_sheet_size_allocate;
  widget_class->snapshot = pfo_source_sheet_snapshot;
  widget_class->system_setting_changed = pfo_source_sheet_system_setting_changed;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_DOCUMENT);

  g_object_class_install_property (object_class, PROP_CURSOR,
                                   g_param_spec_uint ("cursor", NULL, NULL, 0, G_MAXUINT, 0, flags));
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  g_signal_new ("activated", PFO_TYPE_SOURCE_SHEET, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
pfo_source_sheet_init (PfoSourceSheet *self)
{
  self->syntax[0] = pfo_source_syntax_new ();
  self->syntax[1] = pfo_source_syntax_new ();
  g_object_set (self, "focusable", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  gtk_widget_set_direction (GTK_WIDGET (self), GTK_TEXT_DIR_LTR);
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (gtk_widget_queue_draw), NULL);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (reset_syntax), self,
                           G_CONNECT_SWAPPED);
  pfo_focus_prefer (self);
  pfo_source_sheet_add_input (self);
  announce_cursor (self);
}
