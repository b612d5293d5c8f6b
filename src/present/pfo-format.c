#include "present/pfo-format.h"

#include <glib/gi18n.h>
#include <math.h>

static PfoFigure figure_printf (const char *format, ...) G_GNUC_PRINTF (1, 2);

static PfoFigure
figure_printf (const char *format, ...)
{
  PfoFigure figure;
  va_list arguments;

  va_start (arguments, format);
  g_vsnprintf (figure.text, sizeof figure.text, format, arguments);
  va_end (arguments);
  return figure;
}

/* What is not zero never reads as zero. */
static PfoFigure
digits (double value, int decimals)
{
  double step = pow (10, -decimals);

  if (value > 0 && value < step / 2)
    return figure_printf ("<%.*f", decimals, step);
  if (value >= 1e15)
    return figure_printf ("%.2e", value);

  /* A report's 14.85 must round one way, whichever side of it arithmetic left the figure. */
  return figure_printf ("%.*f", decimals, value + step * 1e-6);
}

/* The decimals that give `magnitude` so many significant digits. */
static int
decimals_for (double magnitude, int significant)
{
  return CLAMP (significant - 1 - (magnitude >= 99.95 ? 2 : magnitude >= 9.995 ? 1 : 0), 0, 3);
}

static PfoFigure
format_seconds (double value, double scale, int significant)
{
  if (scale >= 0.9995 || scale == 0)
    /* Translators: seconds. */
    return figure_printf (_ ("%s s"), digits (value, scale == 0 ? 0 : decimals_for (scale, significant)).text);
  if (scale >= 0.9995e-3)
    /* Translators: milliseconds. */
    return figure_printf (_ ("%s ms"), digits (value * 1e3, decimals_for (scale * 1e3, MIN (significant, 4))).text);
  /* Translators: microseconds. */
  return figure_printf (_ ("%s µs"), digits (value * 1e6, decimals_for (scale * 1e6, MIN (significant, 4))).text);
}

static PfoFigure
format_count (double value)
{
  static const char prefixes[] = "MGTP";
  guint prefix = 0;

  if (value < 1e6)
    return value >= 100 || value == floor (value) ? figure_printf ("%'.0f", value) : digits (value, 1);
  for (value /= 1e6; value >= 999.5 && prefixes[prefix + 1] != '\0'; prefix++)
    value /= 1e3;
  return figure_printf ("%s %c", digits (value, decimals_for (value, 3)).text, prefixes[prefix]);
}

static PfoFigure
format_magnitude (double value, PfoUnit unit, double scale, int significant)
{
  gboolean brief = significant <= 3;
  int percent_decimals = brief && value >= 0.995 ? 1 : 2;

  switch (unit)
    {
    case PFO_UNIT_PERCENT:
      /* Translators: a percentage; add a no-break space where your language has one. */
      return figure_printf (_ ("%s%%"), digits (value, percent_decimals).text);
    case PFO_UNIT_FRACTION:
      return figure_printf (_ ("%s%%"), digits (value * 100, 1).text);
    case PFO_UNIT_POINTS:
      /* Translators: percentage points. */
      return figure_printf (_ ("%s pt"), digits (value, percent_decimals).text);
    case PFO_UNIT_SECONDS:
      return format_seconds (value, scale, significant);
    case PFO_UNIT_COUNT:
      return format_count (value);
    case PFO_UNIT_FACTOR:
      return figure_printf ("%s×", digits (value, decimals_for (value, 3)).text);
    default:
      return value >= 1e4 ? format_count (value) : digits (value, 2);
    }
}

static PfoFigure
format (double value, PfoUnit unit, double scale, int significant)
{
  PfoFigure magnitude;

  if (!isfinite (value))
    return figure_printf ("–");
  if (unit == PFO_UNIT_VERDICT)
    return figure_printf ("%s", pfo_verdict_get_label ((PfoVerdict) value));
  magnitude = format_magnitude (fabs (value), unit, fabs (scale), significant);
  return value < 0 ? figure_printf ("−%s", magnitude.text) : magnitude;
}

PfoFigure
pfo_format (double value, PfoUnit unit)
{
  /* Reports often give hundredths of a second, to which a fourth digit of a short time would add a false zero. */
  return format (value, unit, value, unit == PFO_UNIT_SECONDS && fabs (value) < 9.995 ? 3 : 4);
}

PfoFigure
pfo_format_in_column (double value, PfoUnit unit, double scale)
{
  return format (value, unit, scale > 0 ? scale : value, scale >= 99.95 ? 5 : 4);
}

PfoFigure
pfo_format_brief (double value, PfoUnit unit)
{
  return format (value, unit, value, 3);
}

PfoFigure
pfo_format_signed (double value, PfoUnit unit)
{
  PfoFigure brief = pfo_format_brief (value, unit);

  return value > 0 ? figure_printf ("+%s", brief.text) : brief;
}

static const struct
{
  const char *word, *label;
} verdicts[] = {
  [PFO_VERDICT_UNTESTED] = { "untested", N_ ("untested") },
  [PFO_VERDICT_WITHIN_NOISE] = { "within-noise", N_ ("within noise") },
  [PFO_VERDICT_WITH_RUN] = { "with-run", N_ ("moved with the run") },
  [PFO_VERDICT_SLOWER] = { "slower", N_ ("slower") },
  [PFO_VERDICT_FASTER] = { "faster", N_ ("faster") },
};

const char *
pfo_verdict_to_string (PfoVerdict verdict)
{
  return verdicts[verdict].word;
}

const char *
pfo_verdict_get_label (PfoVerdict verdict)
{
  return _ (verdicts[verdict].label);
}
