/* The runs on a cover. Their figures belong to the slides that follow. */
#include "chart/pfo-slide-parts.h"

#include <glib/gi18n.h>

#include "present/wording/pfo-results.h"

/* In font sizes. */
#define MAX_NAME_WIDTH 26
#define COLUMN_GAP 2.5
#define MANY_RUNS 8

/* Its worker count, where those differ, and whether it is the baseline. Returns the width. */
static double
add_remark (PfoScene *scene, const PfoTable *table, guint run, PfoTextStyle style, PfoRect line)
{
  const PfoScope *scope = table->matching->scope;
  guint workers = scope->runs[run].workers;
  gboolean differs = FALSE;

  for (guint other = 0; other < scope->n_runs; other++)
    differs |= workers > 0 && scope->runs[other].workers != workers;

  g_autofree char *count = differs ? pfo_workers_to_string (workers) : NULL;
  const char *role = table->runs[run].is_baseline && table->n_runs > 1 ? _ ("baseline") : NULL;
  g_autofree char *text = count != NULL ? g_strjoin (" · ", count, role, NULL) : g_strdup (role);
  double gap = style.scale * scene->theme.font_size;

  return text != NULL ? gap + pfo_scene_add_text (scene, text, style, line.x + gap, line.y, line.width - gap) : 0;
}

void
pfo_slide_add_runs (PfoScene *scene, const PfoTable *table, PfoRect area)
{
  PfoTextStyle style = { .scale = table->n_runs > MANY_RUNS ? 0.85 : 1.3 },
               dim = { .scale = 0.8 * style.scale, .is_dim = TRUE };
  double em = style.scale * scene->theme.font_size, pitch = 1.55 * em, widest = 0, x = area.x;
  PfoRect footer = pfo_rect_take_bottom (&area, pitch);
  guint n_lines = (guint) fmax (area.height / pitch, 1), run = 0;

  for (; run < table->n_runs; run++)
    {
      if (run > 0 && run % n_lines == 0)
        {
          x += widest + COLUMN_GAP * em;
          widest = 0;
        }

      double y = area.y + (run % n_lines + 0.5) * pitch, room = area.x + area.width - x;
      double width = 1.3 * em + fmin (pfo_scene_measure (scene, table->runs[run].name, style), MAX_NAME_WIDTH * em);

      if (width > room)
        break;
      pfo_scene_add_dot (scene, x + 0.35 * em, y, 0.35 * em,
                         pfo_theme_paint (&scene->theme, PFO_PAINT (RUN, table->runs[run].colour)));
      pfo_scene_add_text (scene, table->runs[run].name, style, x + 1.3 * em, y, width - 1.3 * em);
      width += add_remark (scene, table, run, dim, (PfoRect){ x + width, y, room - width, 0 });
      widest = fmax (widest, width);
    }
  if (run < table->n_runs)
    {
      g_autofree char *more =
          g_strdup_printf (ngettext ("and %u more", "and %u more", table->n_runs - run), table->n_runs - run);

      pfo_scene_add_text (scene, more, dim, footer.x, pfo_rect_middle (footer), footer.width);
    }
}
