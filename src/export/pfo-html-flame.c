#include "export/pfo-html-parts.h"

#include <glib/gi18n.h>

#include "chart/pfo-chart.h"
#include "export/pfo-markup.h"

/* The page holds the widest frames only. */
#define MAX_FRAMES 20000

#define frame_at(spec, i) (&g_array_index ((spec)->frames, PfoFlameFrame, (i)))

static double
find_least_width (const PfoChartSpec *chart)
{
  double least = chart->total_width * 1e-7;

  for (;;)
    {
      guint count = 0;

      for (guint32 i = 0; i < chart->frames->len; i++)
        count += frame_at (chart, i)->width >= least;
      if (count <= MAX_FRAMES || least > chart->total_width / 100)
        return least;
      least *= 2;
    }
}

typedef struct
{
  JsonArray *strings;
  GHashTable *places;
} Strings;

static void
add_string (JsonArray *frame, Strings *strings, const char *text)
{
  gpointer place;

  if (!g_hash_table_lookup_extended (strings->places, text, NULL, &place))
    {
      place = GUINT_TO_POINTER (json_array_get_length (strings->strings));
      json_array_add_string_element (strings->strings, text);
      g_hash_table_insert (strings->places, g_strdup (text), place);
    }
  json_array_add_int_element (frame, GPOINTER_TO_UINT (place));
}

/* [parent, start, width, its callees' width, share, label, name, the rest of the tooltip, fill, ink]. Lengths are
 * billionths of the whole, texts are places in `strings`, and an empty fill is a hatch. */
static JsonArray *
describe_frame (const PfoChartSpec *chart, guint32 index, gint64 parent, Strings *strings, const PfoTheme *theme)
{
  const PfoFlameFrame *frame = frame_at (chart, index);
  g_autofree char *tooltip = pfo_chart_spec_dup_tooltip (chart, index);
  PfoColor color = pfo_flame_get_color (chart, index, theme);
  const PfoFlameFrame *child = frame->first_child != PFO_CHART_NONE ? frame_at (chart, frame->first_child) : NULL;
  double callees = child != NULL ? child->width + child->width_after : 0;
  gboolean is_absent = frame->paint.kind == PFO_PAINT_ABSENT;
  JsonArray *array = json_array_new ();
  char hex[8];

  json_array_add_int_element (array, parent);
  json_array_add_int_element (array, llround (1e9 * frame->start / chart->total_width));
  json_array_add_int_element (array, llround (1e9 * frame->width / chart->total_width));
  json_array_add_int_element (array, llround (1e9 * callees / chart->total_width));
  json_array_add_int_element (array, llround (1e7 * pfo_flame_get_share (chart, index)));
  add_string (array, strings, frame->label);
  add_string (array, strings, frame->name);
  add_string (array, strings, tooltip + strlen (frame->name));
  add_string (array, strings, is_absent ? "" : pfo_color_to_hex (color, hex));
  add_string (array, strings, pfo_color_to_hex (is_absent ? theme->text : pfo_color_ink (color), hex));
  return array;
}

static char *
dup_data (const PfoChartSpec *chart, double least, guint *n_kept, const PfoTheme *theme)
{
  Strings strings = { json_array_new (), g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
  g_autofree gint32 *places = g_new (gint32, chart->frames->len);
  g_autoptr (JsonObject) data = json_object_new ();
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), data);
  JsonArray *frames = json_array_new ();

  *n_kept = 0;
  for (guint32 i = 0; i < chart->frames->len; i++)
    {
      guint32 parent = frame_at (chart, i)->parent;

      places[i] = -1;
      if (frame_at (chart, i)->width < least || *n_kept == MAX_FRAMES
          || (parent != PFO_CHART_NONE && places[parent] < 0))
        continue;
      places[i] = (gint32) (*n_kept)++;
      json_array_add_array_element (
          frames, describe_frame (chart, i, parent != PFO_CHART_NONE ? places[parent] : -1, &strings, theme));
    }
  json_object_set_array_member (data, "strings", strings.strings);
  json_object_set_array_member (data, "frames", frames);
  g_hash_table_unref (strings.places);
  return json_to_string (root, FALSE);
}

static void
append_legend (GString *out, const PfoChartSpec *chart, const PfoTheme *theme)
{
  g_autofree char *less = pfo_flame_dup_less_label (chart);
  const PfoChartSeries changes[] = { { .name = less, .paint = PFO_PAINT (FASTER, 0) },
                                     { .name = _ ("▲ more"), .paint = PFO_PAINT (SLOWER, 0) } };
  const PfoChartSeries *series = chart->is_differential ? changes : (const PfoChartSeries *) chart->series->data;
  char hex[8];

  g_string_append (out, "<p class=\"legend\">");
  for (guint i = 0; i < (chart->is_differential ? G_N_ELEMENTS (changes) : chart->series->len); i++)
    if (series[i].name != NULL)
      {
        g_string_append_printf (out, "<span><i style=\"background:%s\"></i>",
                                pfo_color_to_hex (pfo_theme_paint (theme, series[i].paint), hex));
        pfo_markup_append_text (out, series[i].name);
        g_string_append (out, "</span> ");
      }
  g_string_append (out, "</p>");
}

void
pfo_html_append_flame (GString *out, const PfoView *view, const PfoChartSpec *chart, const PfoTheme *theme)
{
  guint n_kept;

  if (!(chart->total_width > 0))
    return;

  g_autofree char *data = dup_data (chart, find_least_width (chart), &n_kept, theme);

  g_string_append_printf (out, "<div class=\"flame%s\" hidden", view->request->inverted ? " inverted" : "");
  pfo_markup_append_attribute (out, "data-matched", _ ("Matched"));
  g_string_append (out, "><template>");
  pfo_markup_append_text (out, data);
  g_string_append (out, "</template>\n<p class=\"controls\"><input type=\"search\"");
  pfo_markup_append_attribute (out, "placeholder", _ ("Search frames"));
  pfo_markup_append_attribute (out, "aria-label", _ ("Search frames"));
  g_string_append (out, "><button type=\"button\">");
  pfo_markup_append_text (out, _ ("Reset Zoom"));
  g_string_append (out, "</button><output></output></p>");
  append_legend (out, chart, theme);
  g_string_append (out, "<div class=\"frames\"></div>");
  if (n_kept < chart->frames->len)
    {
      g_autofree char *extent =
          g_strdup_printf (ngettext ("The widest %u of %u frame; a search finds no other.",
                                     "The widest %u of %u frames; a search finds no others.", chart->frames->len),
                           n_kept, chart->frames->len);

      pfo_markup_append_element (out, "p", "caption", extent);
    }
  g_string_append (out, "</div>\n");
}
