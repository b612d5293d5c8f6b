/* The program behind the bundled examples: it draws a fractal, softens it and balances its tones. */
#pragma once

enum
{
  SIZE = 1024,
  RADIUS = 8,
};

typedef struct
{
  float pixels[SIZE][SIZE];
} Image;

/* Each pixel of `out` becomes the mean of the pixels of `in` within RADIUS of it, wrapping at the edges. */
void blur (const Image *in, Image *out);
