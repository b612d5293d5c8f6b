/* The runs on a cover. Their figures belong to the slides that follow. */
#include "chart/pfo-slide-parts.h"

#include <glib/gi18n.h>

/* In font sizes. */
#define MAX_NAME_WIDTH 26
#define COLUMN_GAP 2.5
#define MANY_RUNS 8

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
      if (table->runs[run].is_baseline && table->n_runs > 1)
        width += 0.6 * em
                 + pfo_scene_add_text (scene, _ ("baseline"), dim, x + width + 0.6 * em, y, room - width - 0.6 * em);
      widest = fmax (widest, width);
    }
  if (run < table->n_runs)
    {
      g_autofree char *more =
          g_strdup_printf (ngettext ("and %u more", "and %u more", table->n_runs - run), table->n_runs - run);

      pfo_scene_add_text (scene, more, dim, footer.x, pfo_rect_middle (footer), footer.width);
    }
}
