/* The runs on a cover. */
#include "chart/pfo-slide-parts.h"

#include <glib/gi18n.h>

#include "present/wording/pfo-format.h"

/* In font sizes. */
#define LINE_HEIGHT 1.75
#define MIN_LINE_HEIGHT 1.4
#define COLUMN_GAP 3.4
#define MAX_NAME_WIDTH 22
#define GRID_SCALE 0.85
#define GRID_LINE_HEIGHT 1.2
#define GRID_FIGURE_WIDTH 4.2
#define GRID_GAP 1.6

typedef enum
{
  ELAPSED,
  SECONDS,
  SAMPLES,
  WORKERS,
  REPEATS,
  LISTED,
} Fact;

static const struct
{
  const char *title;
  PfoUnit unit;
  double trivial; /* a figure that is not worth a column where every run has it */
} facts[] = {
  [ELAPSED] = { N_ ("Wall time"), PFO_UNIT_SECONDS, NAN }, [SECONDS] = { NULL, PFO_UNIT_SECONDS, NAN },
  [SAMPLES] = { N_ ("Samples"), PFO_UNIT_COUNT, NAN },     [WORKERS] = { N_ ("Workers"), PFO_UNIT_COUNT, 1 },
  [REPEATS] = { N_ ("Repeats"), PFO_UNIT_COUNT, 1 },       [LISTED] = { N_ ("Listed"), PFO_UNIT_PERCENT, 100 },
};

static double
get_number (const PfoTableRun *table_run, Fact fact)
{
  const PfoScopeRun *run = table_run->figures;
  const double figures[] = {
    [ELAPSED] = run->elapsed,   [SECONDS] = run->seconds,
    [SAMPLES] = run->n_samples, [WORKERS] = run->workers != 0 ? (double) run->workers : (double) NAN,
    [REPEATS] = run->n_repeats, [LISTED] = run->listed,
  };

  return figures[fact];
}

/* Seconds of unlike clocks stand in one column only under a title that claims none of them. */
static const char *
get_clock_title (const PfoTable *table)
{
  PfoClock clock = PFO_CLOCK_NONE;

  for (guint i = 0; i < table->n_runs; i++)
    {
      PfoClock own = table->runs[i].figures->clock;

      if (own != PFO_CLOCK_NONE && clock != PFO_CLOCK_NONE && own != clock)
        return _ ("Time (unlike clocks)");
      if (own != PFO_CLOCK_NONE)
        clock = own;
    }
  return clock == PFO_CLOCK_CPU ? _ ("CPU time") : clock == PFO_CLOCK_PROFILED ? _ ("Profiled time") : _ ("Time");
}

static const char *
get_fact_title (const PfoTable *table, guint fact)
{
  return facts[fact].title != NULL ? _ (facts[fact].title) : get_clock_title (table);
}

static gboolean
is_telling (const PfoTable *table, guint fact)
{
  for (guint i = 0; i < table->n_runs; i++)
    {
      double value = get_number (&table->runs[i], fact);

      if (!isnan (value) && !(fabs (value - facts[fact].trivial) < 0.5))
        return TRUE;
    }
  return FALSE;
}

/* Returns the width of the names. */
static double
add_names (PfoScene *scene, const PfoTable *table, PfoRect area, double pitch)
{
  double em = scene->theme.font_size, widest = 0;

  for (guint i = 0; i < table->n_runs; i++)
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

/* Too many runs for a line each: names in columns, each with its first telling fact. */
static void
add_grid (PfoScene *scene, const PfoTable *table, PfoRect area)
{
  PfoTextStyle style = { .scale = GRID_SCALE }, figure_style = { .scale = GRID_SCALE, .align = PFO_ALIGN_END };
  double em = scene->theme.font_size, pitch = GRID_LINE_HEIGHT * em, name_width = 0;
  guint fact = 0;

  while (fact + 1 < G_N_ELEMENTS (facts) && !is_telling (table, fact))
    fact++;
  for (guint i = 0; i < table->n_runs; i++)
    name_width = fmax (name_width, pfo_scene_measure (scene, table->runs[i].name, style));
  name_width = fmin (name_width, MAX_NAME_WIDTH * em);

  PfoRect heading = pfo_rect_take_top (&area, pitch), footer = pfo_rect_take_bottom (&area, pitch);
  double width = name_width + (GRID_FIGURE_WIDTH + GRID_GAP + 1) * em;
  guint n_columns = (guint) fmax ((area.width + GRID_GAP * em) / width, 1);
  guint n_lines = MIN ((guint) fmax (area.height / pitch, 1), (table->n_runs + n_columns - 1) / n_columns);
  guint n_shown = MIN (table->n_runs, n_columns * n_lines);

  pfo_scene_add_text (scene, get_fact_title (table, fact), PFO_TEXT (.scale = GRID_SCALE, .is_dim = TRUE), heading.x,
                      pfo_rect_middle (heading), heading.width);
  for (guint i = 0; i < n_shown; i++)
    {
      const PfoTableRun *run = &table->runs[i];
      guint column = i / n_lines;
      double x = area.x + column * width, y = area.y + (i % n_lines + 0.5) * pitch;

      pfo_scene_add_dot (scene, x + 0.3 * em, y, 0.3 * em,
                         pfo_theme_paint (&scene->theme, PFO_PAINT (RUN, run->colour)));
      pfo_scene_add_text (scene, run->name, PFO_TEXT (.scale = GRID_SCALE, .is_bold = run->is_baseline), x + em, y,
                          name_width + em / 2);
      pfo_scene_add_text (scene, pfo_format (get_number (run, fact), facts[fact].unit).text, figure_style,
                          x + width - GRID_GAP * em, y, (GRID_FIGURE_WIDTH - 0.5) * em);
    }
  if (n_shown < table->n_runs)
    {
      guint n_more = table->n_runs - n_shown;
      g_autofree char *more = g_strdup_printf (ngettext ("and %u more", "and %u more", n_more), n_more);

      pfo_scene_add_text (scene, more, PFO_TEXT (.scale = GRID_SCALE, .is_dim = TRUE), footer.x + em,
                          pfo_rect_middle (footer), footer.width);
    }
}

void
pfo_slide_add_runs (PfoScene *scene, const PfoTable *table, PfoRect area)
{
  PfoTextStyle title_style = { .scale = 0.8, .is_dim = TRUE, .align = PFO_ALIGN_END };
  PfoTextStyle style = { .align = PFO_ALIGN_END };
  double em = scene->theme.font_size, pitch = fmin (LINE_HEIGHT * em, area.height / (table->n_runs + 1));

  if (pitch < MIN_LINE_HEIGHT * em)
    {
      if (area.height >= 3 * GRID_LINE_HEIGHT * em)
        add_grid (scene, table, area);
      return;
    }

  double x = area.x + add_names (scene, table, area, pitch);

  for (guint fact = 0; fact < G_N_ELEMENTS (facts); fact++)
    {
      const char *title = get_fact_title (table, fact);
      double width = fmax (pfo_scene_measure (scene, title, title_style), 3.5 * em);

      if (!is_telling (table, fact) || x + COLUMN_GAP * em + width > area.x + area.width)
        continue;
      x += COLUMN_GAP * em + width;
      pfo_scene_add_text (scene, title, title_style, x, area.y + pitch / 2, width);
      for (guint i = 0; i < table->n_runs; i++)
        pfo_scene_add_text (scene, pfo_format (get_number (&table->runs[i], fact), facts[fact].unit).text, style, x,
                            area.y + (i + 1.5) * pitch, width + (COLUMN_GAP - 0.5) * em);
    }
}
