/* The plain way: add up the whole square around every pixel. */
#include "poster.h"

void
blur (const Image *in, Image *out)
{
#pragma omp parallel for
  for (int y = 0; y < SIZE; y++)
    for (int x = 0; x < SIZE; x++)
      {
        float sum = 0;

        for (int dy = -RADIUS; dy <= RADIUS; dy++)
          for (int dx = -RADIUS; dx <= RADIUS; dx++)
            sum += in->pixels[(y + dy + SIZE) % SIZE][(x + dx + SIZE) % SIZE];
        out->pixels[y][x] = sum / ((2 * RADIUS + 1) * (2 * RADIUS + 1));
      }
}
