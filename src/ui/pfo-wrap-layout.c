#include "ui/pfo-wrap-layout.h"

#define LINE_SPACING 6

struct _PfoWrapLayout
{
  GtkLayoutManager parent_instance;

  int spacing;
};

G_DEFINE_FINAL_TYPE (PfoWrapLayout, pfo_wrap_layout, GTK_TYPE_LAYOUT_MANAGER)

static gboolean
is_shown (GtkWidget *child)
{
  return gtk_widget_should_layout (child) && gtk_widget_get_child_visible (child);
}

static int
get_width (GtkWidget *child, int room)
{
  int least, natural;

  gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &least, &natural, NULL, NULL);
  return MAX (least, MIN (natural, room));
}

/* Of the line that begins with `child`. Returns the first child of the next one. */
static GtkWidget *
measure_line (PfoWrapLayout *self, GtkWidget *child, int room, int *height)
{
  *height = 0;
  for (int x = 0; child != NULL; child = gtk_widget_get_next_sibling (child))
    if (is_shown (child))
      {
        int width = get_width (child, room), own;

        if (x > 0 && x + width > room)
          break;
        gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, width, NULL, &own, NULL, NULL);
        *height = MAX (*height, own);
        x += width + self->spacing;
      }
  return child;
}

/* Returns the height that the children take in that room. */
static int
flow (PfoWrapLayout *self, GtkWidget *widget, int room, gboolean allocates)
{
  gboolean is_mirrored = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
  GtkWidget *child = gtk_widget_get_first_child (widget);
  int y = 0;

  while (child != NULL)
    {
      int height;
      GtkWidget *next = measure_line (self, child, room, &height);

      y += y > 0 ? LINE_SPACING : 0;
      for (int x = 0; child != next; child = gtk_widget_get_next_sibling (child))
        if (allocates && is_shown (child))
          {
            gboolean takes_rest = gtk_widget_get_next_sibling (child) == NULL && gtk_widget_get_hexpand (child);
            int width = MAX (get_width (child, room), takes_rest ? room - x : 0);

            gtk_widget_size_allocate (child, &(GtkAllocation){ is_mirrored ? room - x - width : x, y, width, height },
                                      -1);
            x += width + self->spacing;
          }
      y += height;
    }
  return y;
}

static void
pfo_wrap_layout_measure (GtkLayoutManager *layout, GtkWidget *widget, GtkOrientation orientation, int for_size,
                         int *minimum, int *natural, int *minimum_baseline, int *natural_baseline)
{
  PfoWrapLayout *self = PFO_WRAP_LAYOUT (layout);

  *minimum = *natural = 0;
  if (orientation == GTK_ORIENTATION_VERTICAL)
    {
      *minimum = *natural = flow (self, widget, for_size >= 0 ? for_size : G_MAXINT / 2, FALSE);
      return;
    }
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (is_shown (child))
      {
        int least, whole;

        gtk_widget_measure (child, orientation, -1, &least, &whole, NULL, NULL);
        *minimum = MAX (*minimum, least);
        *natural += whole + (*natural > 0 ? self->spacing : 0);
      }
}

static void
pfo_wrap_layout_allocate (GtkLayoutManager *layout, GtkWidget *widget, int width, int height, int baseline)
{
  flow (PFO_WRAP_LAYOUT (layout), widget, width, TRUE);
}

static GtkSizeRequestMode
pfo_wrap_layout_get_request_mode (GtkLayoutManager *layout, GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
pfo_wrap_layout_class_init (PfoWrapLayoutClass *klass)
{
  GTK_LAYOUT_MANAGER_CLASS (klass)->measure = pfo_wrap_layout_measure;
  GTK_LAYOUT_MANAGER_CLASS (klass)->allocate = pfo_wrap_layout_allocate;
  GTK_LAYOUT_MANAGER_CLASS (klass)->get_request_mode = pfo_wrap_layout_get_request_mode;
}

static void
pfo_wrap_layout_init (PfoWrapLayout *self)
{
}

void
pfo_box_wrap (gpointer box, int spacing)
{
  PfoWrapLayout *self = g_object_new (PFO_TYPE_WRAP_LAYOUT, NULL);

  self->spacing = spacing;
  gtk_widget_set_layout_manager (box, GTK_LAYOUT_MANAGER (self));
}
