#include "present/wording/pfo-format.h"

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
format_seconds (double value, double scale, int significant, double step)
{
  /* A sample of 0.998 ms is one of a millisecond. */
  int known = step > 0 ? (int) fmax (ceil (-log10 (step) - 0.05), 0) : 9;

  if (scale >= 0.9995 || scale == 0 || known <= 2)
    /* Translators: seconds. */
    return figure_printf (_ ("%s s"),
                          digits (value, scale == 0 ? 0 : MIN (decimals_for (scale, significant), known)).text);
  significant = MIN (significant, 4);
  if (scale >= 0.9995e-3 || known <= 5)
    /* Translators: milliseconds. */
    return figure_printf (_ ("%s ms"),
                          digits (value * 1e3, MIN (decimals_for (scale * 1e3, significant), known - 3)).text);
  /* Translators: microseconds. */
  return figure_printf (_ ("%s µs"),
                        digits (value * 1e6, MIN (decimals_for (scale * 1e6, significant), known - 6)).text);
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

static int
count_significant (double seconds, PfoFigureStyle style)
{
  if (style.is_brief)
    return 3;
  if (style.scale > 0)
    return style.scale >= 99.95 ? 5 : 4;
  /* Reports often give hundredths of a second, to which a fourth digit of a short time would add a false zero. */
  return seconds < 9.995 ? 3 : 4;
}

static PfoFigure
format_magnitude (double value, PfoUnit unit, PfoFigureStyle style)
{
  int percent_decimals = style.is_brief && value >= 0.995 ? 1 : 2;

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
      return format_seconds (value, style.scale > 0 ? style.scale : value, count_significant (value, style),
                             style.step);
    case PFO_UNIT_COUNT:
      return format_count (value);
    case PFO_UNIT_FACTOR:
      return figure_printf ("%s×", digits (value, decimals_for (value, 3)).text);
    default:
      return value >= 1e4 ? format_count (value) : digits (value, 2);
    }
}

PfoFigure
pfo_format_styled (double value, PfoUnit unit, PfoFigureStyle style)
{
  PfoFigure magnitude;

  if (!isfinite (value))
    return figure_printf ("–");
  if (unit == PFO_UNIT_VERDICT)
    return figure_printf ("%s", pfo_verdict_get_label ((PfoVerdict) value));
  magnitude = format_magnitude (fabs (value), unit, style);
  return figure_printf ("%s%s", value < 0 ? "−" : value > 0 && style.is_signed ? "+" : "", magnitude.text);
}

PfoFigure
pfo_format (double value, PfoUnit unit)
{
  return pfo_format_with (value, unit, 0);
}

PfoFigure
pfo_format_brief (double value, PfoUnit unit)
{
  return pfo_format_with (value, unit, .is_brief = TRUE);
}

PfoFigure
pfo_format_signed (double value, PfoUnit unit)
{
  return pfo_format_with (value, unit, .is_brief = TRUE, .is_signed = TRUE);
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
