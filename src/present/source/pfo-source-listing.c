#include "present/source/pfo-source-listing.h"

#include <glib/gi18n.h>

#include "base/pfo-sort.h"
#include "present/charts/pfo-chart-spec.h"
#include "present/wording/pfo-format.h"

#define FOLD_CONTEXT 3
#define LEAST_FOLD 8

PfoSourceListing *
pfo_source_listing_new (void)
{
  PfoSourceListing *listing = g_new0 (PfoSourceListing, 1);

  listing->rows = g_array_new (FALSE, FALSE, sizeof (PfoListingRow));
  listing->stops = g_array_new (FALSE, FALSE, sizeof (guint));
  listing->others = g_ptr_array_new_with_free_func (g_free);
  listing->callees = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  listing->strings = g_string_chunk_new (4096);
  return listing;
}

void
pfo_source_listing_free (PfoSourceListing *listing)
{
  g_array_unref (listing->rows);
  g_array_unref (listing->stops);
  g_ptr_array_unref (listing->others);
  g_hash_table_unref (listing->callees);
  g_string_chunk_free (listing->strings);
  g_free (listing);
}

const PfoSourceListing *
pfo_view_get_listing (const PfoView *view)
{
  return view != NULL && view->charts->len > 0 ? ((const PfoChartSpec *) view->charts->pdata[0])->listing : NULL;
}

static PfoFigure
format (const PfoSourceListing *listing, double figure, PfoUnit unit)
{
  return pfo_format_with (figure, unit, .step = listing->time_step, .is_brief = TRUE);
}

guint
pfo_source_listing_find_key (const PfoSourceListing *listing, const char *key)
{
  for (guint row = 0; key != NULL && row < listing->rows->len; row++)
    if (g_strcmp0 (pfo_listing_row (listing, row)->cells[0].key, key) == 0
        || g_strcmp0 (pfo_listing_row (listing, row)->cells[1].key, key) == 0)
      return row;
  return PFO_NONE;
}

char *
pfo_source_listing_dup_side_cost (const PfoSourceListing *listing, guint side)
{
  if (isnan (listing->sides[side].cost))
    return g_strdup (_ ("no samples here"));
  /* Translators: what a function costs without its callees, such as "12 ms". */
  return g_strdup_printf (_ ("%s own cost"), format (listing, listing->sides[side].cost, listing->unit).text);
}

PfoListingGutter
pfo_source_listing_get_gutter (const PfoSourceListing *listing, const PfoListingCell *cell)
{
  static const char *const marks[] = { "", "", "~", "+", "−" };
  PfoListingGutter gutter = { .mark = marks[cell->edit], .change_tone = PFO_TONE_MUTED };
  const PfoChange *change = &cell->change;

  if (cell->cost > 0)
    {
      g_strlcpy (gutter.cost, format (listing, cell->cost, listing->unit).text, sizeof gutter.cost);
      gutter.heat = fmin (cell->cost / listing->max_cost, 1);
    }
  if (cell->total > 0)
    g_snprintf (gutter.total, sizeof gutter.total, "↳ %s", format (listing, cell->total, listing->unit).text);
  if (isnan (change->delta) || (change->delta == 0 && !(cell->cost > 0)))
    return gutter;
  if (change->delta == 0 || change->verdict == PFO_VERDICT_WITHIN_NOISE || change->verdict == PFO_VERDICT_WITH_RUN)
    {
      g_strlcpy (gutter.change, "≈", sizeof gutter.change);
      return gutter;
    }
  g_snprintf (gutter.change, sizeof gutter.change, "%s%s %s", cell->is_change_total ? "↳" : "",
              change->delta > 0 ? "▲" : "▼", format (listing, fabs (change->delta), listing->change_unit).text);
  gutter.change_tone = change->verdict == PFO_VERDICT_UNTESTED ? PFO_TONE_PLAIN
                       : change->delta > 0                     ? PFO_TONE_WORSE
                                                               : PFO_TONE_BETTER;
  return gutter;
}

static void
add_fact (GString *text, const char *name, const char *figure)
{
  /* Translators: the name of a figure, and the figure. */
  g_string_append_printf (g_string_append_c (text, '\n'), C_ ("fact", "%1$s: %2$s"), name, figure);
}

char *
pfo_source_listing_describe (const PfoSourceListing *listing, guint row, guint side)
{
  static const char *const edits[] = { NULL, NULL, N_ ("This line was edited."), N_ ("This line is new."),
                                       N_ ("This line was removed.") };
  const PfoListingCell *cell = &pfo_listing_row (listing, row)->cells[side];
  const PfoChange *change = &cell->change;
  PfoFigureStyle style = { .step = listing->time_step, .is_brief = TRUE, .is_signed = TRUE };
  GString *text;

  if (!cell->is_present || pfo_listing_row (listing, row)->kind == PFO_LISTING_HEADING)
    return NULL;
  text = g_string_new (NULL);
  if (pfo_listing_row (listing, row)->kind == PFO_LISTING_INSTRUCTION)
    g_string_printf (text, "%s · 0x%" G_GINT64_MODIFIER "x", listing->sides[side].name, cell->address);
  else
    g_string_printf (text, "%s · %s:%u", listing->sides[side].name, pfo_base_name (cell->source->file), cell->line);
  if (cell->cost > 0)
    add_fact (text, _ ("Own cost"), format (listing, cell->cost, listing->unit).text);
  if (cell->total > 0)
    add_fact (text, _ ("With callees"), format (listing, cell->total, listing->unit).text);
  if (cell->callee != NULL)
    add_fact (text, _ ("Heaviest callee"), cell->callee->name);
  if (fabs (change->delta) > 0)
    {
      add_fact (text, cell->is_change_total ? _ ("Change with callees") : _ ("Change"),
                pfo_format_styled (change->delta, listing->change_unit, style).text);
      if (!isnan (change->low))
        g_string_append_printf (text, " [%s, %s]", pfo_format_styled (change->low, listing->change_unit, style).text,
                                pfo_format_styled (change->high, listing->change_unit, style).text);
      add_fact (text, _ ("Verdict"), pfo_verdict_get_label (change->verdict));
    }
  if (edits[cell->edit] != NULL)
    g_string_append_printf (text, "\n%s", _ (edits[cell->edit]));
  return g_string_free (text, FALSE);
}

/* Stretches that are not shown become folds, unless they are shorter than `least`. */
static GArray *
list_slots (const guint8 *is_shown, guint n_rows, guint least)
{
  GArray *slots = g_array_new (FALSE, FALSE, sizeof (PfoListingSlot));

  for (guint row = 0, end; row < n_rows; row = end)
    {
      for (end = row + 1; end < n_rows && !is_shown[row] && !is_shown[end];)
        end++;
      if (!is_shown[row] && end - row >= least)
        g_array_append_vals (slots, &(PfoListingSlot){ row, end - row }, 1);
      else
        for (guint shown = row; shown < end; shown++)
          g_array_append_vals (slots, &(PfoListingSlot){ shown }, 1);
    }
  return slots;
}

static void
show_around (guint8 *is_shown, guint n_rows, guint row, guint reach)
{
  guint first = MAX (row, reach) - reach;

  memset (is_shown + first, TRUE, MIN (row + reach + 1, n_rows) - first);
}

static double
weigh (const PfoSourceListing *listing, const PfoListingRow *row)
{
  double weight = 0;

  for (guint side = 0; side < listing->n_sides; side++)
    {
      const PfoListingCell *cell = &row->cells[side];
      gboolean is_real =
          cell->change.verdict != PFO_VERDICT_WITHIN_NOISE && cell->change.verdict != PFO_VERDICT_WITH_RUN;

      weight +=
          fmax (cell->cost, 0) + fmax (cell->total, 0) / 4 + (is_real ? 4 * fmax (fabs (cell->change.delta), 0) : 0);
    }
  return weight;
}

GArray *
pfo_source_listing_fold (const PfoSourceListing *listing, guint most)
{
  guint n_rows = listing->rows->len;
  g_autofree guint8 *is_shown = g_new0 (guint8, n_rows + 1);
  g_autofree double *weights = g_new (double, n_rows + 1);

  for (guint i = 0; i < n_rows; i++)
    {
      const PfoListingRow *row = pfo_listing_row (listing, i);
      double weight = weigh (listing, row);

      weights[i] = i == 0 || i == listing->focus || i + 1 == n_rows || row->kind == PFO_LISTING_HEADING ? DBL_MAX
                   : weight > 0 || row->is_notable || row->kind == PFO_LISTING_INSTRUCTION              ? weight
                                                                                                        : (double) NAN;
    }

  /* Of a function with thousands of lines that have a cost, the heaviest. */
  g_autoptr (GArray) ranks = pfo_rank (weights, n_rows);

  for (guint i = 0; i < MIN (ranks->len, most); i++)
    show_around (is_shown, n_rows, g_array_index (ranks, guint32, i), FOLD_CONTEXT);
  return list_slots (is_shown, n_rows, n_rows > most ? LEAST_FOLD : G_MAXUINT);
}

static guint
count_slots (const guint8 *is_shown, guint n_rows)
{
  guint count = 0;

  for (guint row = 0; row < n_rows; row++)
    count += is_shown[row] || row == 0 || is_shown[row - 1];
  return count;
}

static gboolean
heads_any (const PfoSourceListing *listing, const guint8 *is_shown, guint heading)
{
  for (guint row = heading + 1; row < listing->rows->len && pfo_listing_row (listing, row)->kind != PFO_LISTING_HEADING;
       row++)
    if (is_shown[row])
      return TRUE;
  return FALSE;
}

GArray *
pfo_source_listing_excerpt (const PfoSourceListing *listing, guint most)
{
  guint n_rows = listing->rows->len;
  g_autofree guint8 *is_shown = g_new0 (guint8, n_rows + 1);
  g_autofree guint8 *tried = g_new0 (guint8, n_rows + 1);
  g_autofree double *weights = g_new (double, n_rows + 1);

  for (guint i = 0; i < n_rows; i++)
    weights[i] = i != listing->focus && pfo_listing_row (listing, i)->is_notable
                     ? weigh (listing, pfo_listing_row (listing, i))
                     : (double) NAN;

  g_autoptr (GArray) ranks = pfo_rank (weights, n_rows);
  guint n_spots = MIN (ranks->len, most / 8);

  /* The focus gets its surroundings first, then each other spot its own, and then all of them grow. */
  g_array_prepend_vals (ranks, &(guint32){ listing->focus }, 1);
  for (guint reach = 0; reach < most && n_rows > 0; reach++)
    for (guint spot = 0; spot <= n_spots; spot++)
      {
        guint row = g_array_index (ranks, guint32, spot), heading = row;

        while (heading > 0 && pfo_listing_row (listing, heading)->kind != PFO_LISTING_HEADING)
          heading--;
        memcpy (tried, is_shown, n_rows);
        show_around (tried, n_rows, row, spot == 0 ? reach + 2 * (most > 8) : reach);
        tried[heading] |= pfo_listing_row (listing, heading)->kind == PFO_LISTING_HEADING;
        if (count_slots (tried, n_rows) <= most || (reach == 0 && spot == 0))
          memcpy (is_shown, tried, n_rows);
      }

  for (guint row = 0; row < n_rows; row++)
    if (pfo_listing_row (listing, row)->kind == PFO_LISTING_HEADING && !heads_any (listing, is_shown, row))
      is_shown[row] = FALSE;

  GArray *slots = list_slots (is_shown, n_rows, 2);

  return g_array_set_size (slots, MIN (slots->len, most));
}

char *
pfo_listing_slot_dup_label (const PfoListingSlot *slot)
{
  return g_strdup_printf (ngettext ("⋯ %u more line", "⋯ %u more lines", slot->count), slot->count);
}
