/* The pointer and the keyboard on a source sheet. */
#include "ui/source/pfo-source-sheet-private.h"

#include <glib/gi18n.h>

static double
to_sheet (PfoSourceSheet *self, double y)
{
  return y + gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_VERTICAL]);
}

static void
on_pressed (GtkGestureClick *gesture, int n_press, double x, double y, PfoSourceSheet *self)
{
  gboolean extends =
      (gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture)) & GDK_SHIFT_MASK) != 0;

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (self->geometry == NULL
      || to_sheet (self, y) > pfo_source_geometry_get_top (self->geometry, self->listing->rows->len))
    return;
  self->cursor.column = pfo_source_geometry_find_column (self->geometry, x);
  pfo_source_sheet_move_cursor (self, pfo_source_geometry_find_row (self->geometry, to_sheet (self, y)), extends);
  if (n_press == 2)
    g_signal_emit_by_name (self, "activated");
}

static void
on_dragged (GtkGestureDrag *gesture, double dx, double dy, PfoSourceSheet *self)
{
  double y;

  if (self->geometry != NULL && gtk_gesture_drag_get_start_point (gesture, NULL, &y)
      && fabs (dy) > self->geometry->line_height / 2.0
      && gtk_gesture_single_get_current_sequence (GTK_GESTURE_SINGLE (gesture)) == NULL)
    pfo_source_sheet_move_cursor (self, pfo_source_geometry_find_row (self->geometry, to_sheet (self, y + dy)), TRUE);
}

static gboolean
on_query_tooltip (PfoSourceSheet *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const PfoSourceGeometry *geometry = self->geometry;

  if (geometry == NULL || to_sheet (self, y) > pfo_source_geometry_get_top (geometry, self->listing->rows->len))
    return FALSE;

  guint row = by_keyboard ? self->cursor.row : pfo_source_geometry_find_row (geometry, to_sheet (self, y));
  guint column =
      by_keyboard ? MIN (self->cursor.column, geometry->n_columns - 1) : pfo_source_geometry_find_column (geometry, x);
  guint side = pfo_source_geometry_get_side (geometry, row, column);
  const PfoListingCell *cell = &pfo_listing_row (self->listing, row)->cells[side];
  g_autofree char *figures = pfo_source_listing_describe (self->listing, row, side);
  g_autofree char *text =
      g_strjoin ("\n", figures, cell->callee != NULL ? _ ("Double-click to follow the call.") : NULL, NULL);

  if (figures == NULL || (isnan (cell->cost) && cell->edit <= PFO_EDIT_SAME)
      || (!by_keyboard && x > geometry->columns[column].code_x))
    return FALSE;
  gtk_tooltip_set_text (tooltip, text);
  gtk_tooltip_set_tip_area (tooltip,
                            &(GdkRectangle){ geometry->columns[column].x,
                                             (int) (pfo_source_geometry_get_top (geometry, row) - to_sheet (self, 0)),
                                             geometry->columns[column].code_x - geometry->columns[column].x,
                                             geometry->line_height });
  return TRUE;
}

/* PFO_NONE where the key is not one that moves. */
static guint
find_target (PfoSourceSheet *self, guint key)
{
  double top = pfo_source_geometry_get_top (self->geometry, self->cursor.row);
  double page = gtk_adjustment_get_page_increment (self->adjustments[GTK_ORIENTATION_VERTICAL]);

  switch (key)
    {
    case GDK_KEY_Up:
    case GDK_KEY_KP_Up:
      return MAX (self->cursor.row, 1) - 1;
    case GDK_KEY_Down:
    case GDK_KEY_KP_Down:
      return self->cursor.row + 1;
    case GDK_KEY_Page_Up:
      return pfo_source_geometry_find_row (self->geometry, top - page);
    case GDK_KEY_Page_Down:
      return pfo_source_geometry_find_row (self->geometry, top + page);
    case GDK_KEY_Home:
      return 0;
    case GDK_KEY_End:
      return self->listing->rows->len - 1;
    default:
      return PFO_NONE;
    }
}

static gboolean
on_key_pressed (PfoSourceSheet *self, guint key, guint code, GdkModifierType state)
{
  if (self->geometry == NULL || (state & GDK_ALT_MASK))
    return FALSE;
  if (find_target (self, key) != PFO_NONE)
    pfo_source_sheet_move_cursor (self, find_target (self, key), (state & GDK_SHIFT_MASK) != 0);
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    {
      self->cursor.column = key == GDK_KEY_Right;
      pfo_source_sheet_move_cursor (self, self->cursor.row, TRUE);
    }
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    g_signal_emit_by_name (self, "activated");
  else if (key == GDK_KEY_a && (state & GDK_CONTROL_MASK))
    {
      self->cursor.anchor = self->listing->rows->len - 1;
      pfo_source_sheet_move_cursor (self, 0, TRUE);
    }
  else if (key == GDK_KEY_c && (state & GDK_CONTROL_MASK))
    {
      g_autofree char *text = pfo_source_sheet_dup_selection (self);

      gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
    }
  else
    return FALSE;
  return TRUE;
}

void
pfo_source_sheet_add_input (PfoSourceSheet *self)
{
  GtkGesture *click = gtk_gesture_click_new (), *drag = gtk_gesture_drag_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  g_signal_connect (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect (drag, "drag-update", G_CALLBACK (on_dragged), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  g_signal_connect (self, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}
