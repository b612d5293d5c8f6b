/* Finding frames of a flame graph, by text or by path. */
#include "chart/pfo-chart.h"

#define MAX_MISSED_STEPS 2
#define ZOOM_SEPARATOR "\n"

#define frame_at(spec, i) (&g_array_index ((spec)->frames, PfoFlameFrame, (i)))

typedef struct
{
  char *needle;
  GHashTable *known; /* frames share their strings, so each is searched once */
} Search;

static gboolean
text_matches (Search *search, const char *text)
{
  gpointer known;

  if (text == NULL)
    return FALSE;
  if (g_hash_table_lookup_extended (search->known, text, NULL, &known))
    return known != NULL;

  g_autofree char *folded = g_str_is_ascii (text) ? g_ascii_strdown (text, -1) : g_utf8_casefold (text, -1);
  gboolean matches = strstr (folded, search->needle) != NULL;

  g_hash_table_insert (search->known, (gpointer) text, matches ? search : NULL);
  return matches;
}

double
pfo_flame_get_share (const PfoChartSpec *spec, guint32 frame)
{
  double value = frame_at (spec, frame)->value;

  if (isnan (value))
    return 0;
  if (spec->unit == PFO_CHART_UNIT_PERCENT)
    return value;
  return spec->total_value > 0 ? 100 * value / spec->total_value : 0;
}

PfoFlameMatches *
pfo_flame_search (const PfoChartSpec *spec, const char *text)
{
  if (text == NULL || *text == '\0')
    return NULL;

  Search search = { g_utf8_casefold (text, -1), g_hash_table_new (NULL, NULL) };
  PfoFlameMatches *matches = g_new0 (PfoFlameMatches, 1);
  g_autofree guint8 *is_covered = g_new0 (guint8, spec->frames->len);

  matches->is_match = g_new0 (guint8, spec->frames->len);
  for (guint32 i = 0; i < spec->frames->len; i++)
    {
      const PfoFlameFrame *frame = frame_at (spec, i);
      gboolean under_match = frame->parent != PFO_CHART_NONE && is_covered[frame->parent];

      matches->is_match[i] = frame->paint.kind != PFO_PAINT_ABSENT
                             && (text_matches (&search, frame->name) || text_matches (&search, frame->module));
      matches->n_matches += matches->is_match[i];
      is_covered[i] = under_match || matches->is_match[i];
      if (matches->is_match[i] && !under_match)
        matches->share += pfo_flame_get_share (spec, i);
    }
  g_free (search.needle);
  g_hash_table_unref (search.known);
  return matches;
}

void
pfo_flame_matches_free (PfoFlameMatches *matches)
{
  if (matches == NULL)
    return;
  g_free (matches->is_match);
  g_free (matches);
}

/* Two overloads can share a label, so a zoom goes by keys where frames have them. */
static char *
dup_step (const PfoFlameFrame *frame)
{
  return g_strdelimit (g_strdup (frame->key != NULL ? frame->key : frame->label), ZOOM_SEPARATOR, ' ');
}

char *
pfo_flame_dup_zoom (const PfoChartSpec *spec, guint32 frame)
{
  g_auto (GStrv) path = g_new0 (char *, frame < spec->frames->len ? frame_at (spec, frame)->depth + 2 : 1);

  for (; frame < spec->frames->len; frame = frame_at (spec, frame)->parent)
    path[frame_at (spec, frame)->depth] = dup_step (frame_at (spec, frame));
  return g_strjoinv (ZOOM_SEPARATOR, path);
}

/* Among `first` and its later siblings or, failing that, under those of them that are inlined. */
static guint32
find_step (const PfoChartSpec *spec, guint32 first, const char *wanted)
{
  g_autoptr (GArray) lists = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (guint32)), &first, 1);

  for (guint list = 0; list < lists->len; list++)
    for (guint32 i = g_array_index (lists, guint32, list); i != PFO_CHART_NONE; i = frame_at (spec, i)->next_sibling)
      {
        g_autofree char *step = dup_step (frame_at (spec, i));

        if (g_str_equal (step, wanted))
          return i;
        if (frame_at (spec, i)->is_inlined)
          g_array_append_val (lists, frame_at (spec, i)->first_child);
      }
  return PFO_CHART_NONE;
}

/* The path may come from another run, whose build has other wrappers inlined. */
guint32
pfo_flame_find_zoom (const PfoChartSpec *spec, const char *zoom)
{
  g_auto (GStrv) path = g_strsplit (zoom != NULL ? zoom : "", ZOOM_SEPARATOR, -1);
  guint32 found = PFO_CHART_NONE;

  for (guint depth = 0, n_missed = 0; path[depth] != NULL && n_missed <= MAX_MISSED_STEPS && spec->frames->len > 0;
       depth++)
    {
      guint32 next = find_step (spec, found != PFO_CHART_NONE ? frame_at (spec, found)->first_child : 0, path[depth]);

      n_missed = next == PFO_CHART_NONE ? n_missed + 1 : 0;
      found = next != PFO_CHART_NONE ? next : found;
    }
  return found;
}
