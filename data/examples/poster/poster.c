#include "poster.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  FRAMES = 2,
  MAX_STEPS = 160,
  MEDIAN_STRIDE = 4,
};

static inline float
escape_time (float re, float im)
{
  float x = 0, y = 0;
  int step = 0;

  while (step < MAX_STEPS && x * x + y * y < 4)
    {
      float next = x * x - y * y + re;

      y = 2 * x * y + im;
      x = next;
      step++;
    }
  return (float) step / MAX_STEPS;
}

/* The lower rows lie inside the set and cost most, so equal blocks of rows give threads unequal work. */
__attribute__ ((noinline)) static void
draw_fractal (Image *image, float zoom)
{
#pragma omp parallel for schedule(static)
  for (int y = 0; y < SIZE; y++)
    for (int x = 0; x < SIZE; x++)
      image->pixels[y][x] = escape_time (zoom * (2.0f * x / SIZE - 1.5f), zoom * (1.2f * y / SIZE - 1.2f));
}

static int
compare_floats (const void *a, const void *b)
{
  float x = *(const float *) a, y = *(const float *) b;

  return (x > y) - (x < y);
}

__attribute__ ((noinline)) static float
median_brightness (const Image *image)
{
  static float values[SIZE * SIZE / MEDIAN_STRIDE];
  size_t count = 0;

  for (int y = 0; y < SIZE; y++)
    for (int x = 0; x < SIZE; x += MEDIAN_STRIDE)
      values[count++] = image->pixels[y][x];
  qsort (values, count, sizeof *values, compare_floats);
  return values[count / 2];
}

__attribute__ ((noinline)) static double
balance_tones (Image *image)
{
  float gamma = logf (0.5f) / logf (median_brightness (image));
  double sum = 0;

  for (int y = 0; y < SIZE; y++)
    for (int x = 0; x < SIZE; x++)
      {
        image->pixels[y][x] = powf (image->pixels[y][x], gamma);
        sum += image->pixels[y][x];
      }
  return sum / (SIZE * SIZE);
}

__attribute__ ((noinline)) static double
make_frame (int frame)
{
  static Image sharp, soft;

  draw_fractal (&sharp, 1.0f - 0.05f * frame);
  blur (&sharp, &soft);
  return balance_tones (&soft);
}

int
main (void)
{
  for (int frame = 0; frame < FRAMES; frame++)
    printf ("frame %d: mean brightness %.3f\n", frame, make_frame (frame));
  return 0;
}
