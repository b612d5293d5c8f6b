/* printf() spends half a microsecond on the digits of a double, which is most of the time that a large table takes to
 * write. Figures of ordinary size fit whole numbers of 128 bits, which give the same digits at once. */
#include "export/pfo-table-formats.h"

#include <math.h>
#include <string.h>

#define SHORT_DIGITS 15
#define LONG_DIGITS 17
#define MANTISSA_BITS 53

/* Writes backwards from `end`, and returns the start. */
static char *
write_digits (char *end, guint64 value)
{
  do
    *--end = (char) ('0' + value % 10);
  while ((value /= 10) > 0);
  return end;
}

static void
append_whole (GString *text, double number)
{
  char digits[24];
  char *start = write_digits (digits + sizeof digits, (guint64) fabs (number));

  if (number < 0)
    *--start = '-';
  g_string_append_len (text, start, digits + sizeof digits - start);
}

/* `digits` ÷ 10^`decimals`, as %g lays it out. */
static void
append_fraction (GString *text, gboolean is_negative, guint64 digits, int decimals)
{
  char room[48];
  char *end = room + sizeof room - 4, *start;
  int exponent;

  for (; digits % 10 == 0 && decimals > 0; decimals--)
    digits /= 10;
  start = write_digits (end, digits);
  exponent = (int) (end - start) - decimals - 1;
  if (exponent < -4)
    decimals = (int) (end - start) - 1;
  while (end - start <= decimals)
    *--start = '0';
  if (decimals > 0)
    {
      memmove (start - 1, start, end - start - decimals);
      start--;
      end[-decimals - 1] = '.';
    }
  if (is_negative)
    *--start = '-';
  if (exponent < -4)
    {
      *end++ = 'e';
      *end++ = '-';
      *end++ = '0';
      *end++ = (char) ('0' - exponent);
    }
  g_string_append_len (text, start, end - start);
}

#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 Wide;

/* Each is exact as a double. */
static const double powers_of_ten[] = { 1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22 };

/* `size` × 10^`decimals`, rounded to the nearest whole number, and to the even one from a half. */
static guint64
scale (double size, int decimals)
{
  int exponent;
  Wide product = (guint64) (frexp (size, &exponent) * (double) ((guint64) 1 << MANTISSA_BITS));
  int shift = MANTISSA_BITS - exponent - decimals;
  guint64 factor = 1;

  for (guint64 power = 5, left = decimals; left > 0; left /= 2, power *= power)
    factor *= left % 2 != 0 ? power : 1;
  product *= factor;
  return (guint64) ((product + ((Wide) 1 << (shift - 1)) - 1 + (product >> shift & 1)) >> shift);
}

static gboolean
append_ordinary (GString *text, double number)
{
  double size = fabs (number);
  int decimals = 1;
  guint64 digits;

  if (!(size > 1e-8 && size < 1e14))
    return FALSE;
  while (size * powers_of_ten[decimals] < powers_of_ten[SHORT_DIGITS - 1])
    decimals++;

  /* One division of exact operands rounds as strtod() does. */
  digits = scale (size, decimals);
  if ((double) digits / powers_of_ten[decimals] != size)
    {
      decimals += LONG_DIGITS - SHORT_DIGITS;
      digits = scale (size, decimals);
      /* The product above was rounded up to a power of ten. */
      if (digits < (guint64) powers_of_ten[LONG_DIGITS - 1])
        return FALSE;
    }
  append_fraction (text, number < 0, digits, decimals);
  return TRUE;
}
#else
#define append_ordinary(text, number) ((void) append_fraction, FALSE)
#endif

void
pfo_append_exact_number (GString *text, double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (fabs (number) < 1e18 && number == (double) (gint64) number)
    append_whole (text, number);
  else if (!append_ordinary (text, number))
    {
      if (g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, "%.15g", number), NULL) != number)
        g_ascii_formatd (digits, sizeof digits, "%.17g", number);
      g_string_append (text, digits);
    }
}
