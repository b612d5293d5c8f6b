#include "ui/pfo-run-dot.h"

#include "ui/pfo-widgets.h"

#define DOT_SIZE 12

struct _PfoRunDot
{
  GtkWidget parent_instance;

  guint colour;
};

G_DEFINE_FINAL_TYPE (PfoRunDot, pfo_run_dot, GTK_TYPE_WIDGET)

static void
pfo_run_dot_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GskRoundedRect circle;
  PfoTheme theme;
  GdkRGBA rgba;

  pfo_theme_init_for_style (&theme);
  rgba = pfo_color_to_rgba (pfo_theme_paint (&theme, PFO_PAINT (RUN, PFO_RUN_DOT (widget)->colour)));
  gsk_rounded_rect_init_from_rect (&circle, &GRAPHENE_RECT_INIT (0, 0, DOT_SIZE, DOT_SIZE), DOT_SIZE / 2.0F);
  gtk_snapshot_push_rounded_clip (snapshot, &circle);
  gtk_snapshot_append_color (snapshot, &rgba, &circle.bounds);
  gtk_snapshot_pop (snapshot);
}

static void
pfo_run_dot_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_uint (value, PFO_RUN_DOT (object)->colour);
}

static void
pfo_run_dot_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  PFO_RUN_DOT (object)->colour = g_value_get_uint (value);
  gtk_widget_queue_draw (GTK_WIDGET (object));
}

static void
pfo_run_dot_class_init (PfoRunDotClass *klass)
{
  G_OBJECT_CLASS (klass)->get_property = pfo_run_dot_get_property;
  G_OBJECT_CLASS (klass)->set_property = pfo_run_dot_set_property;
  GTK_WIDGET_CLASS (klass)->snapshot = pfo_run_dot_snapshot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_PRESENTATION);
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), 1,
      g_param_spec_uint ("colour", NULL, NULL, 0, G_MAXUINT, 0, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
}

static void
pfo_run_dot_init (PfoRunDot *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), DOT_SIZE, DOT_SIZE);
  gtk_widget_set_halign (GTK_WIDGET (self), GTK_ALIGN_CENTER);
  gtk_widget_set_valign (GTK_WIDGET (self), GTK_ALIGN_CENTER);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
}

GtkWidget *
pfo_run_dot_new (guint colour)
{
  return g_object_new (PFO_TYPE_RUN_DOT, "colour", colour, NULL);
}
