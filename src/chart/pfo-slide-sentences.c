/* Findings, checks and steps, set as a list that fills a slide. */
#include "chart/pfo-slide-parts.h"

#include <glib/gi18n.h>

#define MAX_SCALE 1.5
#define MIN_SCALE 0.9
#define REASON_SCALE 0.72
/* In font sizes. */
#define MARK_WIDTH 2.8
#define MAX_GAP 4.5
/* A longer row is a paragraph, and is not set as a heading. */
#define MAX_HEADING_BYTES 100

typedef struct
{
  PfoScene *scene;
  const PfoDeckSlide *slide;
  const PfoTableColumn *doubts, *reasons; /* either may be NULL */
  double scale;
} List;

/* Returns the height. */
static double
set_row (const List *list, guint32 row, PfoRect area, gboolean draws)
{
  double (*set) (PfoScene *, const char *, PfoTextStyle, PfoRect) =
      draws ? pfo_scene_add_paragraph : pfo_scene_measure_paragraph;
  const char *name = list->slide->view->table->rows[row].name,
             *reason = list->reasons != NULL ? list->reasons->texts[row] : NULL;
  gboolean is_long = list->reasons != NULL && reason == NULL && strlen (name) > MAX_HEADING_BYTES;
  double height = set (list->scene, name, PFO_TEXT (.scale = list->scale * (is_long ? REASON_SCALE : 1)), area);

  pfo_rect_take_top (&area, height);
  if (reason != NULL && area.height >= REASON_SCALE * list->scale * PFO_LINE_PITCH * list->scene->theme.font_size)
    height += set (list->scene, reason, PFO_TEXT (.scale = REASON_SCALE * list->scale, .is_dim = TRUE), area);
  return height;
}

static double
measure (const List *list, PfoRect area)
{
  double height = 0;

  for (guint i = 0; i < list->slide->rows->len; i++)
    height += set_row (list, g_array_index (list->slide->rows, guint32, i), area, FALSE);
  return height;
}

/* A check that passes is a quiet tick, and a doubt a full disc, so that neither rests on colour. */
static void
add_mark (const List *list, guint32 row, double x, double y)
{
  PfoScene *scene = list->scene;
  double radius = 0.6 * list->scale * scene->theme.font_size, line = 0.16 * radius;
  g_autofree char *number = g_strdup_printf ("%u", row + 1);

  if (list->doubts != NULL && list->doubts->numbers[row] == 0)
    {
      pfo_scene_add_dot (scene, x, y, radius, scene->theme.grid);
      pfo_scene_add_line (scene, x - 0.45 * radius, y, x - 0.1 * radius, y + 0.38 * radius, scene->theme.text, line);
      pfo_scene_add_line (scene, x - 0.16 * radius, y + 0.38 * radius, x + 0.45 * radius, y - 0.35 * radius,
                          scene->theme.text, line);
      return;
    }
  pfo_scene_add_dot (scene, x, y, radius, scene->theme.accent);
  pfo_scene_add_text (scene, list->doubts != NULL ? "!" : number,
                      PFO_TEXT (.scale = 0.7 * list->scale, .is_bold = TRUE,
                                .color = pfo_color_ink (scene->theme.accent), .align = PFO_ALIGN_CENTER),
                      x, y, 2 * radius);
}

void
pfo_slide_add_sentences (PfoScene *scene, const PfoDeckSlide *slide, PfoRect area)
{
  const PfoTable *table = slide->view->table;
  List list = { scene, slide, pfo_table_find_column (table, "doubt", PFO_NO_RUN),
                pfo_table_find_column (table, "reason", PFO_NO_RUN), MAX_SCALE };
  double em = scene->theme.font_size;
  PfoRect marks = pfo_rect_take_left (&area, MARK_WIDTH * em);
  guint n_rows = slide->rows->len, n_shown = 0;

  while (list.scale > MIN_SCALE + 0.01 && measure (&list, area) + (n_rows + 1) * 0.7 * list.scale * em > area.height)
    list.scale -= 0.1;

  double gap = CLAMP ((area.height - measure (&list, area)) / (n_rows + 1), 0.3 * em, MAX_GAP * em),
         pitch = list.scale * PFO_LINE_PITCH * em;

  /* A short list stands a little above the middle. */
  pfo_rect_take_top (&area, fmax (0.6 * gap, 0.35 * (area.height - measure (&list, area) - (n_rows - 1.0) * gap)));
  for (; n_shown < n_rows && area.height >= (n_shown + 1 < n_rows ? 2.5 : 1) * pitch; n_shown++)
    {
      guint32 row = g_array_index (slide->rows, guint32, n_shown);
      g_autofree char *key = pfo_table_dup_key (table, row);
      PfoRect room = { area.x, area.y, area.width, area.height - (n_shown + 1 < n_rows ? pitch + gap : 0) };
      double height = set_row (&list, row, room, TRUE);

      add_mark (&list, row, marks.x + 0.9 * em, area.y + pitch / 2);
      pfo_scene_add_label_region (
          scene, (PfoRect){ marks.x - em / 4, area.y, marks.width + area.width + em / 2, height }, key, NULL);
      pfo_rect_take_top (&area, height + gap);
    }
  if (n_shown < slide->n_rows)
    {
      g_autofree char *more =
          g_strdup_printf (ngettext ("and %u more", "and %u more", slide->n_rows - n_shown), slide->n_rows - n_shown);

      pfo_scene_add_text (scene, more, PFO_TEXT (.scale = MIN_SCALE, .is_dim = TRUE), area.x, area.y + pitch / 2,
                          area.width);
    }
}
