#include "config.h"

#include "ui/pfo-flame-pane.h"

#include <glib/gi18n.h>

#include "present/wording/pfo-format.h"
#include "ui/pfo-chart-view.h"
#include "ui/pfo-widgets.h"
#include "ui/pfo-focus.h"

#define MAX_CRUMBS 5

struct _PfoFlamePane
{
  AdwBin parent_instance;

  PfoSession *session;
  PfoChartView *chart;
  GtkAdjustment *scroll;
  GtkBox *crumbs;
  GtkLabel *matched;
  guint pending_scroll;
  gboolean inverted;
  gboolean at_roots; /* the user has not scrolled away from them */
};

G_DEFINE_FINAL_TYPE (PfoFlamePane, pfo_flame_pane, ADW_TYPE_BIN)

static char *
dup_zoom (PfoFlamePane *self)
{
  guint32 frame = pfo_chart_view_get_zoom (self->chart);

  return frame == PFO_CHART_NONE ? NULL : pfo_flame_dup_zoom (pfo_chart_view_get_spec (self->chart), frame);
}

static void
store_zoom (PfoFlamePane *self)
{
  g_autoptr (PfoRequest) request = pfo_session_dup_request (self->session, "calls");
  g_autofree char *zoom = dup_zoom (self);

  pfo_request_set (&request->zoom, zoom);
  pfo_session_set_request (self->session, request);
}

static void
on_crumb_clicked (PfoFlamePane *self, GtkWidget *button)
{
  pfo_chart_view_set_zoom (self->chart, GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (button), "frame")));
  gtk_widget_grab_focus (GTK_WIDGET (self->chart));
  store_zoom (self);
}

static void
prepend_crumb (PfoFlamePane *self, const char *text, guint32 frame)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 28, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", label, "has-frame", FALSE, NULL);

  pfo_widget_set_name (button, text);
  g_object_set_data (G_OBJECT (button), "frame", GUINT_TO_POINTER (frame));
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_crumb_clicked), self);
  if (gtk_widget_get_first_child (GTK_WIDGET (self->crumbs)))
    gtk_box_prepend (self->crumbs, gtk_label_new ("›"));
  gtk_box_prepend (self->crumbs, button);
}

static void
show_crumbs (PfoFlamePane *self, const PfoChartSpec *spec)
{
  guint32 frame = pfo_chart_view_get_zoom (self->chart);

  pfo_box_clear (self->crumbs);
  for (guint shown = 0; frame != PFO_CHART_NONE && shown <= MAX_CRUMBS; shown++)
    {
      const PfoFlameFrame *crumb = &g_array_index (spec->frames, PfoFlameFrame, frame);

      prepend_crumb (self, shown == MAX_CRUMBS && crumb->parent != PFO_CHART_NONE ? "…" : crumb->label, frame);
      frame = crumb->parent;
    }
  prepend_crumb (self, _ ("All Stacks"), PFO_CHART_NONE);
}

static void
show_matches (PfoFlamePane *self)
{
  const PfoFlameMatches *matches = pfo_chart_view_get_matches (self->chart);
  g_autofree char *text = NULL;

  if (matches && matches->n_matches > 0)
    text = g_strdup_printf (
        ngettext ("%1$u frame matches: %2$s of the run", "%1$u frames match: %2$s of the run", matches->n_matches),
        matches->n_matches, pfo_format_brief (matches->share, PFO_UNIT_PERCENT).text);
  gtk_label_set_text (self->matched, text ? text : matches ? _ ("No frame matches") : "");
}

/* An upright graph has its roots at the bottom, where a scrolled window does not start. */
static double
roots_position (PfoFlamePane *self)
{
  return self->inverted ? 0 : gtk_adjustment_get_upper (self->scroll) - gtk_adjustment_get_page_size (self->scroll);
}

static void
scroll_to_roots (gpointer data)
{
  PfoFlamePane *self = data;

  self->pending_scroll = 0;
  gtk_adjustment_set_value (self->scroll, roots_position (self));
  self->at_roots = TRUE;
}

/* The adjustment changes while the viewport is being allocated, when a new value would not move its child. */
static void
keep_at_roots (PfoFlamePane *self)
{
  if (self->at_roots && self->pending_scroll == 0)
    self->pending_scroll = g_idle_add_once (scroll_to_roots, self);
}

static void
on_all_levels_toggled (PfoFlamePane *self, GtkCheckButton *button)
{
  self->at_roots = TRUE;
  pfo_chart_view_set_full_height (self->chart, gtk_check_button_get_active (button));
}

static void
on_scrolled (PfoFlamePane *self)
{
  self->at_roots = fabs (gtk_adjustment_get_value (self->scroll) - roots_position (self)) < 1;
}

static void
follow_session (PfoFlamePane *self, guint changes)
{
  const PfoChartSpec *spec = pfo_chart_view_get_spec (self->chart);
  g_autoptr (PfoRequest) request = pfo_session_dup_request (self->session, "calls");
  g_autofree char *zoom = dup_zoom (self);

  if (spec && (changes & PFO_CHANGE_OPTIONS))
    {
      if (g_strcmp0 (zoom, request->zoom) != 0)
        pfo_chart_view_set_zoom (self->chart, pfo_flame_find_zoom (spec, request->zoom));
      pfo_chart_view_set_inverted (self->chart, request->inverted);
      self->at_roots |= self->inverted != request->inverted;
      self->inverted = request->inverted;
      keep_at_roots (self);
      show_crumbs (self, spec);
    }
  if (changes & PFO_CHANGE_SEARCH && gtk_widget_get_mapped (GTK_WIDGET (self)))
    show_matches (self);
}

static void
pfo_flame_pane_dispose (GObject *object)
{
  PfoFlamePane *self = PFO_FLAME_PANE (object);

  self->at_roots = FALSE;
  g_clear_handle_id (&self->pending_scroll, g_source_remove);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (pfo_flame_pane_parent_class)->dispose (object);
}

static void
pfo_flame_pane_class_init (PfoFlamePaneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = pfo_flame_pane_dispose;
}

static void
pfo_flame_pane_init (PfoFlamePane *self)
{
  self->at_roots = TRUE;
  self->crumbs = g_object_new (GTK_TYPE_BOX, "hexpand", TRUE, "css-classes", (const char *[]){ "crumbs", NULL }, NULL);
  self->matched = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
}

GtkWidget *
pfo_flame_pane_new (PfoSession *session)
{
  PfoFlamePane *self = g_object_new (PFO_TYPE_FLAME_PANE, NULL);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *all_levels = pfo_check_new (_ ("All levels"), FALSE);
  GtkWidget *scroller;

  self->session = g_object_ref (session);
  self->chart = PFO_CHART_VIEW (pfo_chart_view_new (session));
  scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "vexpand", TRUE, "child",
                           self->chart, NULL);
  gtk_viewport_set_scroll_to_focus (GTK_VIEWPORT (gtk_widget_get_parent (GTK_WIDGET (self->chart))), FALSE);
  self->scroll = gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (scroller));

  gtk_widget_add_css_class (GTK_WIDGET (self), "flame-pane");
  gtk_widget_add_css_class (bar, "pane-bar");
  pfo_focus_prefer (self->chart);
  gtk_box_append (GTK_BOX (bar), GTK_WIDGET (self->crumbs));
  gtk_box_append (GTK_BOX (bar), GTK_WIDGET (self->matched));
  gtk_box_append (GTK_BOX (bar), all_levels);
  gtk_widget_set_tooltip_text (all_levels, _ ("Scroll through deep stacks instead of fitting them to the page"));
  gtk_box_append (GTK_BOX (box), bar);
  gtk_box_append (GTK_BOX (box), scroller);
  adw_bin_set_child (ADW_BIN (self), box);

  g_signal_connect_swapped (all_levels, "toggled", G_CALLBACK (on_all_levels_toggled), self);
  g_signal_connect_swapped (self->chart, "zoomed", G_CALLBACK (store_zoom), self);
  g_signal_connect_object (self->scroll, "changed", G_CALLBACK (keep_at_roots), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->scroll, "value-changed", G_CALLBACK (on_scrolled), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "changed", G_CALLBACK (follow_session), self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "map", G_CALLBACK (show_matches), NULL);
  return GTK_WIDGET (self);
}

void
pfo_flame_pane_set_view (PfoFlamePane *self, PfoView *view)
{
  self->at_roots = TRUE;
  pfo_chart_view_set_view (self->chart, view, 0);
  follow_session (self, PFO_CHANGE_OPTIONS | PFO_CHANGE_SEARCH);
}
