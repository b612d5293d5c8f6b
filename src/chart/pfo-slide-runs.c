/* The runs on a cover. */
#include "chart/pfo-slide-parts.h"

#include <glib/gi18n.h>

#include "present/pfo-format.h"

/* In font sizes. */
#define LINE_HEIGHT 1.75
#define MIN_LINE_HEIGHT 1.4
#define COLUMN_GAP 3.4
#define MAX_NAME_WIDTH 22

static const struct
{
  const char *field; /* of the run's JSON object */
  const char *title;
  PfoUnit unit;
  double trivial; /* a figure that is not worth a column where every run has it */
} facts[] = {
  { "elapsed", N_ ("Wall time"), PFO_UNIT_SECONDS, NAN }, { "seconds", NULL, PFO_UNIT_SECONDS, NAN },
  { "samples", N_ ("Samples"), PFO_UNIT_COUNT, NAN },     { "workers", N_ ("Workers"), PFO_UNIT_COUNT, 1 },
  { "repeats", N_ ("Repeats"), PFO_UNIT_COUNT, 1 },       { "listed", N_ ("Listed"), PFO_UNIT_PERCENT, 100 },
};

static JsonNode *
get_field (const PfoTableRun *run, const char *field)
{
  JsonNode *node = json_object_get_member (run->fields, field);

  return node != NULL && JSON_NODE_HOLDS_VALUE (node) ? node : NULL;
}

static double
get_number (const PfoTableRun *run, const char *field)
{
  return get_field (run, field) != NULL ? json_node_get_double (get_field (run, field)) : NAN;
}

/* Seconds of unlike clocks stand in one column only under a title that claims none of them. */
static const char *
get_clock_title (const PfoTable *table)
{
  const char *clock = NULL;

  for (guint i = 0; i < table->n_runs; i++)
    {
      JsonNode *node = get_field (&table->runs[i], "clock");

      if (node != NULL && clock != NULL && g_strcmp0 (clock, json_node_get_string (node)) != 0)
        return _ ("Time (unlike clocks)");
      if (node != NULL)
        clock = json_node_get_string (node);
    }
  return g_strcmp0 (clock, "cpu") == 0        ? _ ("CPU time")
         : g_strcmp0 (clock, "profiled") == 0 ? _ ("Profiled time")
                                              : _ ("Time");
}

static gboolean
is_telling (const PfoTable *table, guint fact)
{
  for (guint i = 0; i < table->n_runs; i++)
    {
      double value = get_number (&table->runs[i], facts[fact].field);

      if (!isnan (value) && !(fabs (value - facts[fact].trivial) < 0.5))
        return TRUE;
    }
  return FALSE;
}

/* Returns the width of the names. */
static double
add_names (PfoScene *scene, const PfoTable *table, guint n_shown, PfoRect area, double pitch)
{
  double em = scene->theme.font_size, widest = 0;

  for (guint i = 0; i < n_shown; i++)
    {
      const PfoTableRun *run = &table->runs[i];
      double y = area.y + (i + 1.5) * pitch;
      double x = 1.4 * em;

      pfo_scene_add_dot (scene, area.x + 0.4 * em, y, 0.4 * em,
                         pfo_theme_paint (&scene->theme, PFO_PAINT (RUN, run->colour)));
      x += pfo_scene_add_text (scene, run->name, PFO_TEXT (.is_bold = TRUE), area.x + x, y, MAX_NAME_WIDTH * em);
      if (run->is_baseline && table->n_runs > 1)
        x += 0.6 * em
             + pfo_scene_add_text (scene, _ ("baseline"), PFO_TEXT (.scale = 0.8, .is_dim = TRUE),
                                   area.x + x + 0.6 * em, y, MAX_NAME_WIDTH * em);
      widest = fmax (widest, x);
    }
  return widest;
}

void
pfo_slide_add_runs (PfoScene *scene, const PfoTable *table, PfoRect area)
{
  PfoTextStyle title_style = { .scale = 0.8, .is_dim = TRUE, .align = PFO_ALIGN_END };
  PfoTextStyle style = { .align = PFO_ALIGN_END };
  double em = scene->theme.font_size;
  guint n_lines = (guint) fmax (area.height / (MIN_LINE_HEIGHT * em), 3);
  guint n_shown = table->n_runs < n_lines ? table->n_runs : n_lines - 2, n_more = table->n_runs - n_shown;
  double pitch = fmin (LINE_HEIGHT * em, area.height / (n_shown + 1 + (n_more > 0)));
  double x = area.x + add_names (scene, table, n_shown, area, pitch);

  for (guint fact = 0; fact < G_N_ELEMENTS (facts); fact++)
    {
      const char *title = facts[fact].title != NULL ? _ (facts[fact].title) : get_clock_title (table);
      double width = fmax (pfo_scene_measure (scene, title, title_style), 3.5 * em);

      if (!is_telling (table, fact) || x + COLUMN_GAP * em + width > area.x + area.width)
        continue;
      x += COLUMN_GAP * em + width;
      pfo_scene_add_text (scene, title, title_style, x, area.y + pitch / 2, width);
      for (guint i = 0; i < n_shown; i++)
        pfo_scene_add_text (scene, pfo_format (get_number (&table->runs[i], facts[fact].field), facts[fact].unit).text,
                            style, x, area.y + (i + 1.5) * pitch, width + (COLUMN_GAP - 0.5) * em);
    }
  if (n_more > 0)
    {
      g_autofree char *more = g_strdup_printf (ngettext ("and %u more", "and %u more", n_more), n_more);

      pfo_scene_add_text (scene, more, PFO_TEXT (.is_dim = TRUE), area.x + 1.4 * em, area.y + (n_shown + 1.5) * pitch,
                          area.width);
    }
}
