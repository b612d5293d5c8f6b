/* A square's sum is the sum of its columns' sums, and neighbours share those: 34 additions a pixel instead of 289. */
#include "poster.h"

void
blur (const Image *in, Image *out)
{
#pragma omp parallel for
  for (int y = 0; y < SIZE; y++)
    {
      float columns[SIZE] = { 0 };

      for (int dy = -RADIUS; dy <= RADIUS; dy++)
        for (int x = 0; x < SIZE; x++)
          columns[x] += in->pixels[(y + dy + SIZE) % SIZE][x];

      for (int x = 0; x < SIZE; x++)
        {
          float sum = 0;

          for (int dx = -RADIUS; dx <= RADIUS; dx++)
            sum += columns[(x + dx + SIZE) % SIZE];
          out->pixels[y][x] = sum / ((2 * RADIUS + 1) * (2 * RADIUS + 1));
        }
    }
}
