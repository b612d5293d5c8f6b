#include "present/charts/pfo-chart-spec.h"

#include <glib/gi18n.h>

#include "present/source/pfo-source-listing.h"
#include "present/wording/pfo-format.h"

#define DESCRIBED_ELEMENTS 6
#define DESCRIBED_PARTS 20 /* of a treemap, whose small parts have no other label */
#define NAMED_VARIANT_PART 1e-4

static const PfoUnit units[] = {
  [PFO_CHART_UNIT_PLAIN] = PFO_UNIT_NUMBER,    [PFO_CHART_UNIT_PERCENT] = PFO_UNIT_PERCENT,
  [PFO_CHART_UNIT_SECONDS] = PFO_UNIT_SECONDS, [PFO_CHART_UNIT_COUNT] = PFO_UNIT_COUNT,
  [PFO_CHART_UNIT_FACTOR] = PFO_UNIT_FACTOR,
};

PfoChartSpec *
pfo_chart_spec_new (PfoChartKind kind, const char *title, PfoChartUnit unit)
{
  PfoChartSpec *spec = g_new0 (PfoChartSpec, 1);

  spec->kind = kind;
  spec->unit = unit;
  spec->strings = g_string_chunk_new (4096);
  spec->title = pfo_chart_spec_intern (spec, title);
  spec->series = g_array_new (FALSE, FALSE, sizeof (PfoChartSeries));
  spec->rows = g_array_new (FALSE, FALSE, sizeof (PfoChartRow));
  spec->items = g_array_new (FALSE, FALSE, sizeof (PfoChartItem));
  spec->frames = g_array_new (FALSE, FALSE, sizeof (PfoFlameFrame));
  return spec;
}

void
pfo_chart_spec_free (PfoChartSpec *spec)
{
  g_array_unref (spec->series);
  g_array_unref (spec->rows);
  g_array_unref (spec->items);
  g_array_unref (spec->frames);
  g_string_chunk_free (spec->strings);
  g_free (spec);
}

const char *
pfo_chart_spec_intern (PfoChartSpec *spec, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (spec->strings, text) : NULL;
}

guint32
pfo_chart_spec_add_series (PfoChartSpec *spec, const PfoChartSeries *series)
{
  PfoChartSeries copy = *series;

  copy.name = pfo_chart_spec_intern (spec, series->name);
  copy.key = pfo_chart_spec_intern (spec, series->key);
  g_array_append_val (spec->series, copy);
  return spec->series->len - 1;
}

guint32
pfo_chart_spec_add_row (PfoChartSpec *spec, const char *label, const char *key)
{
  PfoChartRow row = { pfo_chart_spec_intern (spec, label != NULL ? label : ""), pfo_chart_spec_intern (spec, key),
                      PFO_CHART_NONE };

  g_array_append_val (spec->rows, row);
  return spec->rows->len - 1;
}

guint32
pfo_chart_spec_add_item (PfoChartSpec *spec, const PfoChartItem *item)
{
  PfoChartItem copy = *item;

  /* Nothing can be drawn at infinity, and a layout has only one kind of absence to mind. */
  if (!isfinite (copy.value))
    copy.value = NAN;
  if (!isfinite (copy.low) || !isfinite (copy.high))
    copy.low = copy.high = 0;
  copy.text = pfo_chart_spec_intern (spec, item->text);
  copy.tooltip = pfo_chart_spec_intern (spec, item->tooltip);
  copy.key = pfo_chart_spec_intern (spec, item->key);
  g_array_append_val (spec->items, copy);
  return spec->items->len - 1;
}

guint32
pfo_chart_spec_add_frame (PfoChartSpec *spec, const PfoFlameFrame *frame)
{
  PfoFlameFrame copy = *frame;

  g_return_val_if_fail (frame->parent == PFO_CHART_NONE || frame->parent < spec->frames->len, PFO_CHART_NONE);

  if (copy.label == NULL)
    copy.label = copy.name != NULL ? copy.name : "";
  if (copy.name == NULL)
    copy.name = copy.label;
  if (!isfinite (copy.width) || copy.width < 0)
    copy.width = 0;
  g_array_append_val (spec->frames, copy);
  return spec->frames->len - 1;
}

/* By name, so that a function looks the same in two graphs. Reading the names of a million slivers would take long. */
static guint8
choose_variant (const PfoChartSpec *spec, const PfoFlameFrame *frame, const PfoFlameFrame *before)
{
  guint variant =
      frame->width > NAMED_VARIANT_PART * spec->total_width ? g_str_hash (frame->label) % PFO_N_VARIANTS : 0;
  guint of_parent = frame->parent != PFO_CHART_NONE ? g_array_index (spec->frames, PfoFlameFrame, frame->parent).variant
                                                    : PFO_N_VARIANTS;

  while (variant == of_parent || (before != NULL && variant == before->variant))
    variant = (variant + 1) % PFO_N_VARIANTS;
  return (guint8) variant;
}

void
pfo_chart_spec_finish (PfoChartSpec *spec)
{
  PfoFlameFrame *frames = (PfoFlameFrame *) spec->frames->data;
  guint32 first_root = PFO_CHART_NONE;

  for (guint32 i = 0; i < spec->frames->len; i++)
    frames[i].first_child = PFO_CHART_NONE;

  /* Linking backwards leaves siblings in the order in which they were added. */
  for (guint32 i = spec->frames->len; i-- > 0;)
    {
      PfoFlameFrame *frame = &frames[i];
      guint32 *head = frame->parent != PFO_CHART_NONE ? &frames[frame->parent].first_child : &first_root;

      frame->next_sibling = *head;
      frame->widest_after = *head != PFO_CHART_NONE ? fmaxf (frames[*head].width, frames[*head].widest_after) : 0;
      frame->width_after = *head != PFO_CHART_NONE ? (float) (frames[*head].width + frames[*head].width_after) : 0;
      *head = i;
    }

  spec->total_width = spec->total_value = 0;
  spec->max_depth = 0;
  for (guint32 i = 0; i < spec->frames->len; i++)
    {
      PfoFlameFrame *frame = &frames[i];

      if (frame->parent == PFO_CHART_NONE)
        {
          frame->depth = 0;
          frame->start = spec->total_width;
          spec->total_width += frame->width;
          spec->total_value += isnan (frame->value) ? 0 : frame->value;
        }
      else
        frame->depth = frames[frame->parent].depth + 1;

      if (frame->first_child != PFO_CHART_NONE)
        {
          frames[frame->first_child].start = frame->start;
          frames[frame->first_child].variant = choose_variant (spec, &frames[frame->first_child], NULL);
        }
      if (frame->next_sibling != PFO_CHART_NONE)
        {
          frames[frame->next_sibling].start = frame->start + frame->width;
          frames[frame->next_sibling].variant = choose_variant (spec, &frames[frame->next_sibling], frame);
        }
      spec->has_inlined |= frame->is_inlined;
      spec->max_depth = MAX (spec->max_depth, frame->depth);
    }
}

gboolean
pfo_chart_spec_has_frames (const PfoChartSpec *spec)
{
  return spec->kind == PFO_CHART_FLAME || spec->kind == PFO_CHART_TREEMAP;
}

static guint32
count_elements (const PfoChartSpec *spec)
{
  return pfo_chart_spec_has_frames (spec) ? spec->frames->len : spec->items->len;
}

gboolean
pfo_chart_spec_is_empty (const PfoChartSpec *spec)
{
  return spec->listing != NULL ? spec->listing->rows->len == 0 : count_elements (spec) == 0;
}

static const PfoChartRow *
row_of (const PfoChartSpec *spec, const PfoChartItem *item)
{
  return item->row < spec->rows->len ? &g_array_index (spec->rows, PfoChartRow, item->row) : NULL;
}

static const PfoChartSeries *
series_of (const PfoChartSpec *spec, const PfoChartItem *item)
{
  return item->series < spec->series->len ? &g_array_index (spec->series, PfoChartSeries, item->series) : NULL;
}

const char *
pfo_chart_spec_get_key (const PfoChartSpec *spec, guint32 element)
{
  if (pfo_chart_spec_has_frames (spec))
    return g_array_index (spec->frames, PfoFlameFrame, element).key;

  const PfoChartItem *item = &g_array_index (spec->items, PfoChartItem, element);
  const PfoChartRow *row = row_of (spec, item);
  const PfoChartSeries *series = series_of (spec, item);

  if (item->key != NULL)
    return item->key;
  if (row != NULL && row->key != NULL)
    return row->key;
  return series != NULL ? series->key : NULL;
}

static gboolean
is_step (const PfoChartSpec *spec, const PfoChartItem *item)
{
  return spec->kind == PFO_CHART_WATERFALL && !item->is_total;
}

PfoPaint
pfo_chart_spec_get_paint (const PfoChartSpec *spec, guint32 item)
{
  const PfoChartItem *data = &g_array_index (spec->items, PfoChartItem, item);
  const PfoChartSeries *series = series_of (spec, data);

  if (data->paint.kind != PFO_PAINT_DEFAULT)
    return data->paint;
  if (is_step (spec, data))
    return data->value > 0 ? PFO_PAINT (SLOWER, 0) : PFO_PAINT (FASTER, 0);
  return series != NULL ? series->paint : data->paint;
}

char *
pfo_chart_format (PfoChartUnit unit, double value)
{
  gboolean is_whole = unit == PFO_CHART_UNIT_PLAIN && value == floor (value);

  return g_strdup (pfo_format_brief (value, is_whole ? PFO_UNIT_COUNT : units[unit]).text);
}

char *
pfo_chart_spec_dup_figure (const PfoChartSpec *spec, double value)
{
  if (spec->unit != PFO_CHART_UNIT_SECONDS)
    return pfo_chart_format (spec->unit, value);
  return g_strdup (pfo_format_with (value, PFO_UNIT_SECONDS, .step = spec->time_step, .is_brief = TRUE).text);
}

char *
pfo_chart_spec_dup_change (const PfoChartSpec *spec, double change)
{
  /* A difference of shares is in points, not in percent. */
  g_autofree char *amount = spec->unit == PFO_CHART_UNIT_PERCENT
                                ? g_strdup (pfo_format_brief (fabs (change), PFO_UNIT_POINTS).text)
                                : pfo_chart_spec_dup_figure (spec, fabs (change));

  return g_strconcat (change > 0 ? "▲ +" : change < 0 ? "▼ −" : "", amount, NULL);
}

char *
pfo_chart_spec_dup_text (const PfoChartSpec *spec, guint32 item)
{
  const PfoChartItem *data = &g_array_index (spec->items, PfoChartItem, item);

  if (data->text != NULL)
    return g_strdup (data->text);

  /* A waterfall's totals may differ only in the fourth digit. */
  if (data->is_total)
    return g_strdup (pfo_format_with (data->value, units[spec->unit], .step = spec->time_step).text);
  return is_step (spec, data) ? pfo_chart_spec_dup_change (spec, data->value)
                              : pfo_chart_spec_dup_figure (spec, data->value);
}

static void
append_figure (GString *text, const char *name, const char *figure)
{
  if (text->len > 0)
    g_string_append_c (text, '\n');
  if (name != NULL)
    /* Translators: a name and its figure, such as "before: 4.2 s". */
    g_string_append_printf (text, C_ ("chart figure", "%s: %s"), name, figure);
  else
    g_string_append (text, figure);
}

static char *
frame_tooltip (const PfoChartSpec *spec, const PfoFlameFrame *frame)
{
  GString *text = g_string_new (frame->name);
  g_autofree char *value = pfo_chart_spec_dup_figure (spec, frame->value);

  if (frame->module != NULL && *frame->module != '\0')
    append_figure (text, NULL, frame->module);
  if (frame->is_inlined)
    append_figure (text, NULL, _ ("Inlined into its caller"));
  if (frame->is_added || frame->is_removed)
    append_figure (text, _ ("Makes these calls without this frame"),
                   frame->is_added ? spec->baseline_name : spec->run_name);
  if (!spec->is_differential)
    {
      append_figure (text, spec->kind == PFO_CHART_TREEMAP ? spec->run_name : _ ("Total"), value);
      return g_string_free (text, FALSE);
    }

  g_autofree char *baseline = pfo_chart_spec_dup_figure (spec, frame->baseline);

  append_figure (text, spec->baseline_name, isnan (frame->baseline) ? _ ("not listed") : baseline);
  append_figure (text, spec->run_name, isnan (frame->value) ? _ ("not listed") : value);
  if (!isnan (frame->value) && !isnan (frame->baseline))
    {
      g_autofree char *change = pfo_chart_spec_dup_change (spec, frame->value - frame->baseline);

      append_figure (text,
                     frame->is_moved   ? _ ("Change, probably only moved")
                     : frame->is_noise ? _ ("Change, within noise")
                                       : _ ("Change"),
                     change);
    }
  return g_string_free (text, FALSE);
}

char *
pfo_chart_spec_dup_tooltip (const PfoChartSpec *spec, guint32 element)
{
  if (pfo_chart_spec_has_frames (spec))
    return frame_tooltip (spec, &g_array_index (spec->frames, PfoFlameFrame, element));

  const PfoChartItem *item = &g_array_index (spec->items, PfoChartItem, element);

  if (item->tooltip != NULL)
    return g_strdup (item->tooltip);

  const PfoChartRow *row = row_of (spec, item);
  const PfoChartSeries *series = spec->kind != PFO_CHART_WATERFALL ? series_of (spec, item) : NULL;
  GString *text = g_string_new (row != NULL ? row->label : NULL);
  g_autofree char *figure = pfo_chart_spec_dup_text (spec, element);

  if (spec->kind == PFO_CHART_LINES)
    {
      g_autofree char *x = pfo_chart_format (PFO_CHART_UNIT_PLAIN, item->x);

      append_figure (text, spec->x_label, x);
    }
  else if (spec->kind == PFO_CHART_TIMELINE)
    {
      g_autofree char *span = g_strdup_printf (_ ("%.3f to %.3f s"), item->x, item->x_end);

      append_figure (text, NULL, span);
      if (item->text == NULL)
        {
          g_free (figure);
          figure = pfo_chart_format (PFO_CHART_UNIT_PERCENT, 100 * item->value);
        }
    }
  append_figure (text, series != NULL ? series->name : NULL, figure);
  if (item->low < item->high)
    {
      g_autofree char *low = pfo_chart_spec_dup_figure (spec, item->low);
      g_autofree char *high = pfo_chart_spec_dup_figure (spec, item->high);

      g_string_append_c (text, '\n');
      g_string_append_printf (text, _ ("Interval: %s to %s"), low, high);
    }
  return g_string_free (text, FALSE);
}

char *
pfo_chart_spec_describe (const PfoChartSpec *spec)
{
  static const char *const kinds[] = {
    [PFO_CHART_BARS] = N_ ("Bar chart"),
    [PFO_CHART_STACKED] = N_ ("Stacked bar chart"),
    [PFO_CHART_WATERFALL] = N_ ("Waterfall"),
    [PFO_CHART_INTERVALS] = N_ ("Interval chart"),
    [PFO_CHART_LINES] = N_ ("Line chart"),
    [PFO_CHART_HEAT_MAP] = N_ ("Heat map"),
    [PFO_CHART_FLAME] = N_ ("Flame graph"),
    [PFO_CHART_TIMELINE] = N_ ("Timeline"),
    [PFO_CHART_TREEMAP] = N_ ("Treemap"),
    [PFO_CHART_SOURCE] = N_ ("Source"),
    [PFO_CHART_HISTORY] = N_ ("Stacked column chart"),
  };
  gboolean is_treemap = spec->kind == PFO_CHART_TREEMAP;
  guint most = is_treemap ? DESCRIBED_PARTS : DESCRIBED_ELEMENTS;
  GString *text = g_string_new (NULL);

  if (spec->title != NULL)
    append_figure (text, _ (kinds[spec->kind]), spec->title);
  else
    g_string_append (text, _ (kinds[spec->kind]));
  for (guint32 i = 0, said = 0; i < count_elements (spec) && said < most; i++)
    {
      g_autofree char *tooltip = NULL;

      /* One bar for each row, or many runs would leave room for the first row alone. */
      if (spec->kind == PFO_CHART_BARS && g_array_index (spec->items, PfoChartItem, i).row < said)
        continue;
      if (is_treemap && g_array_index (spec->frames, PfoFlameFrame, i).depth > 0)
        continue;
      tooltip = pfo_chart_spec_dup_tooltip (spec, i);
      said++;
      g_string_append_printf (text, ". %s", tooltip);
    }
  g_string_replace (text, "\n", ", ", 0);
  return g_string_free (text, FALSE);
}
