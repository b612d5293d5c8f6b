/* The program behind the example of loop advice: ripples on a pond. Each of its loops is slow in another way. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Keeps each step a function of its own, which knows nothing of its arguments. */
#define STEP __attribute__ ((noipa))

enum
{
  SIZE = 512,
  FRAMES = 300,
  STEPS = 8, /* for each frame */
};

/* `next` holds the step before `now`, and gets the one after. */
STEP static void
spread (int n, const float *now, float *next)
{
  for (int i = n; i < n * (n - 1); i++)
    next[i] = 0.499f * (now[i - 1] + now[i + 1] + now[i - n] + now[i + n]) - 0.998f * next[i];
}

/* Reeds calm the water, the more so the further east they stand. */
STEP static void
calm (int n, float *height)
{
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++)
      height[y * SIZE + x] *= 1 - 1e-5f * (float) x;
}

/* How much light reaches the bottom. */
STEP static void
shade (int n, const float *height, float *light)
{
  for (int i = 0; i < n * n; i++)
    light[i] = expf (-1 - height[i]);
}

STEP static float
sum_light (int n, const float *light)
{
  float sum = 0;

  for (int i = 0; i < n * n; i++)
    sum += light[i];
  return sum;
}

int
main (void)
{
  float *now = calloc (3 * SIZE * SIZE, sizeof (float));
  float *before = now + SIZE * SIZE, *light = before + SIZE * SIZE;
  double brightness = 0;

  if (now == NULL)
    return 1;
  for (int i = 0; i < SIZE * SIZE; i++)
    now[i] = (float) (i * 7 % 101) / 100;
  for (int frame = 0; frame < FRAMES; frame++)
    {
      for (int step = 0; step < STEPS; step += 2)
        {
          spread (SIZE, now, before);
          spread (SIZE, before, now);
        }
      calm (SIZE, now);
      shade (SIZE, now, light);
      brightness += sum_light (SIZE, light);
    }
  printf ("%.3f\n", brightness / FRAMES / SIZE / SIZE);
  free (now);
  return 0;
}
