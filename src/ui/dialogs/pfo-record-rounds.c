#include "config.h"

#include "ui/dialogs/pfo-record-rounds.h"

#include "chart/pfo-chart.h"
#include "ui/pfo-widgets.h"

struct _PfoRecordRounds
{
  AdwBin parent_instance;

  GtkLabel *sentence;
  GtkWidget *chart;

  PfoChartSpec *spec; /* NULL before the first round ends */
};

G_DEFINE_FINAL_TYPE (PfoRecordRounds, pfo_record_rounds, ADW_TYPE_BIN)

/* PfoChartView shows the charts of a view, and there is no study yet to make one of. */
static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const PfoRecordRounds *self = data;
  PfoTheme theme;

  if (self->spec == NULL)
    return;
  pfo_theme_init_for_widget (&theme, GTK_WIDGET (area));

  g_autoptr (PfoScene) scene = pfo_chart_layout (self->spec, NULL, &theme, width, height);

  pfo_scene_draw (scene, cr);
}

void
pfo_record_rounds_show (PfoRecordRounds *self, const char *sentence, const GArray *results, double threshold)
{
  g_clear_pointer (&self->spec, pfo_chart_spec_free);
  self->spec = results->len > 0 ? pfo_chart_rounds (results, threshold) : NULL;
  gtk_label_set_text (self->sentence, sentence);
  gtk_widget_queue_draw (self->chart);
}

static void
pfo_record_rounds_finalize (GObject *object)
{
  g_clear_pointer (&PFO_RECORD_ROUNDS (object)->spec, pfo_chart_spec_free);
  G_OBJECT_CLASS (pfo_record_rounds_parent_class)->finalize (object);
}

static void
pfo_record_rounds_class_init (PfoRecordRoundsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pfo_record_rounds_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("dialogs/pfo-record-rounds.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoRecordRounds, sentence);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordRounds, chart);
}

static void
pfo_record_rounds_init (PfoRecordRounds *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->chart), draw, self, NULL);
}
