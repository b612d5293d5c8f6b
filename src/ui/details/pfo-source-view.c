#include "config.h"

#include "ui/details/pfo-source-view.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "ui/details/pfo-source-gutter.h"
#include "ui/pfo-widgets.h"
#include "ui/pfo-focus.h"

#define CURSOR_HEIGHT 0.4 /* of the view, from its top */
#define LINES_AHEAD 50

struct _PfoSourceView
{
  GtkSourceView parent_instance;

  PfoListing *listing;
  GPtrArray *gutters;
  guint first, last; /* the tinted lines; 0 for none */
};

G_DEFINE_FINAL_TYPE (PfoSourceView, pfo_source_view, GTK_SOURCE_TYPE_VIEW)

static GtkTextBuffer *
get_buffer (PfoSourceView *self)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (self));
}

static void
follow_style (PfoSourceView *self)
{
  AdwStyleManager *style = adw_style_manager_get_default ();
  gboolean dark = adw_style_manager_get_dark (style);
  GtkSourceStyleSchemeManager *schemes = gtk_source_style_scheme_manager_get_default ();
  GtkSourceStyleScheme *scheme = NULL;

  if (adw_style_manager_get_high_contrast (style))
    scheme = gtk_source_style_scheme_manager_get_scheme (schemes, dark ? "classic-dark" : "classic");
  if (!scheme)
    scheme = gtk_source_style_scheme_manager_get_scheme (schemes, dark ? "Adwaita-dark" : "Adwaita");
  gtk_source_buffer_set_style_scheme (GTK_SOURCE_BUFFER (get_buffer (self)), scheme);
}

static void
drop_listing (PfoSourceView *self)
{
  for (guint i = 0; self->gutters && i < self->gutters->len; i++)
    gtk_source_gutter_remove (gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self), GTK_TEXT_WINDOW_LEFT),
                              self->gutters->pdata[i]);
  g_clear_pointer (&self->gutters, g_ptr_array_unref);
  g_clear_pointer (&self->listing, pfo_listing_free);
}

static void
add_gutter (PfoSourceView *self, GtkSourceGutterRenderer *gutter)
{
  gtk_source_gutter_insert (gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self), GTK_TEXT_WINDOW_LEFT), gutter,
                            (int) self->gutters->len);
  g_ptr_array_add (self->gutters, gutter);
}

void
pfo_source_view_set_listing (PfoSourceView *self, PfoListing *listing)
{
  g_autofree char *original = pfo_source_original_path (listing->file);
  g_autofree char *base_name = g_path_get_basename (original);
  g_autofree char *lower_case = g_ascii_strdown (base_name, -1);
  GtkSourceLanguageManager *languages = gtk_source_language_manager_get_default ();
  GtkSourceLanguage *language = gtk_source_language_manager_guess_language (languages, base_name, NULL);

  if (!self->listing || !g_str_equal (self->listing->text, listing->text))
    gtk_text_buffer_set_text (get_buffer (self), listing->text, -1);
  gtk_source_buffer_set_language (GTK_SOURCE_BUFFER (get_buffer (self)),
                                  language ? language
                                           : gtk_source_language_manager_guess_language (languages, lower_case, NULL));
  drop_listing (self);
  self->listing = listing;
  self->gutters = g_ptr_array_new ();
  for (guint i = 0; i < MIN (listing->columns->len, PFO_SOURCE_VIEW_MAX_COLUMNS); i++)
    add_gutter (self, pfo_source_gutter_new_heat (listing, i));
  if (listing->loops->len > 0)
    add_gutter (self, pfo_source_gutter_new_loops (listing));
}

const PfoListing *
pfo_source_view_get_listing (PfoSourceView *self)
{
  return self->listing;
}

void
pfo_source_view_mark_range (PfoSourceView *self, guint first, guint last)
{
  self->first = first <= self->listing->n_lines ? first : 0;
  self->last = MIN (MAX (first, last), self->listing->n_lines);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* A tag's paragraph background would leave the empty lines out. */
static void
pfo_source_view_snapshot_layer (GtkTextView *view, GtkTextViewLayer layer, GtkSnapshot *snapshot)
{
  static const GdkRGBA tint = { 0.21f, 0.52f, 0.89f, 0.12f };
  PfoSourceView *self = PFO_SOURCE_VIEW (view);
  GdkRectangle visible;
  GtkTextIter iter;
  int top, bottom, height;

  GTK_TEXT_VIEW_CLASS (pfo_source_view_parent_class)->snapshot_layer (view, layer, snapshot);
  if (layer != GTK_TEXT_VIEW_LAYER_BELOW_TEXT || self->first == 0)
    return;
  gtk_text_view_get_visible_rect (view, &visible);
  gtk_text_buffer_get_iter_at_line (get_buffer (self), &iter, (int) self->first - 1);
  gtk_text_view_get_line_yrange (view, &iter, &top, &height);
  gtk_text_buffer_get_iter_at_line (get_buffer (self), &iter, (int) self->last - 1);
  gtk_text_view_get_line_yrange (view, &iter, &bottom, &height);
  gtk_snapshot_append_color (snapshot, &tint,
                             &GRAPHENE_RECT_INIT (visible.x, top, visible.width, bottom + height - top));
}

/* GTK lays new text out bit by bit, and a scroll to a line that it has not reached stops short. */
static gboolean
scroll_to_cursor (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  GtkTextView *view = GTK_TEXT_VIEW (widget);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (view));
  double page = gtk_adjustment_get_page_size (scroll);
  GtkTextIter iter;
  int top, bottom, height;

  if (!gtk_widget_get_mapped (widget))
    {
      gtk_text_view_scroll_to_mark (view, gtk_text_buffer_get_insert (buffer), 0, TRUE, 1.0, CURSOR_HEIGHT);
      return G_SOURCE_REMOVE;
    }
  gtk_text_buffer_get_iter_at_mark (buffer, &iter, gtk_text_buffer_get_insert (buffer));
  gtk_text_view_get_line_yrange (view, &iter, &top, &height);
  gtk_text_iter_forward_lines (&iter, LINES_AHEAD);
  gtk_text_view_get_line_yrange (view, &iter, &bottom, &height);
  if (gtk_widget_get_width (widget) == 0 || height == 0 || gtk_adjustment_get_upper (scroll) < bottom)
    return G_SOURCE_CONTINUE;
  gtk_adjustment_set_value (scroll, top - CURSOR_HEIGHT * page);
  return G_SOURCE_REMOVE;
}

void
pfo_source_view_go_to_line (PfoSourceView *self, guint line)
{
  GtkTextBuffer *buffer = get_buffer (self);
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line (buffer, &iter, (int) CLAMP (line, 1, MAX (self->listing->n_lines, 1)) - 1);
  gtk_text_buffer_place_cursor (buffer, &iter);
  gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_to_cursor, NULL, NULL);
}

guint
pfo_source_view_get_line (PfoSourceView *self)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_mark (get_buffer (self), &iter, gtk_text_buffer_get_insert (get_buffer (self)));
  return (guint) gtk_text_iter_get_line (&iter) + 1;
}

static void
pfo_source_view_constructed (GObject *object)
{
  PfoSourceView *self = PFO_SOURCE_VIEW (object);

  G_OBJECT_CLASS (pfo_source_view_parent_class)->constructed (object);
  g_object_set (self, "editable", FALSE, "monospace", TRUE, "show-line-numbers", TRUE, "highlight-current-line", TRUE,
                "left-margin", 6, "accepts-tab", FALSE, NULL);
  gtk_text_buffer_set_enable_undo (get_buffer (self), FALSE);
  pfo_widget_set_name (self, _ ("Source code"));
  pfo_focus_prefer (self);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (follow_style), self,
                           G_CONNECT_SWAPPED);
  follow_style (self);
}

static void
pfo_source_view_dispose (GObject *object)
{
  drop_listing (PFO_SOURCE_VIEW (object));
  G_OBJECT_CLASS (pfo_source_view_parent_class)->dispose (object);
}

static void
pfo_source_view_class_init (PfoSourceViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = pfo_source_view_constructed;
  G_OBJECT_CLASS (klass)->dispose = pfo_source_view_dispose;
  GTK_TEXT_VIEW_CLASS (klass)->snapshot_layer = pfo_source_view_snapshot_layer;
  gtk_source_init ();
}

static void
pfo_source_view_init (PfoSourceView *self)
{
}
