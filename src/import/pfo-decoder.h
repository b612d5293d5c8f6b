/* Encodings that wrap a whole file: gzip and zstd, in any number of members, and UTF-16. */
#pragma once

#include "model/pfo-error.h"

typedef struct PfoDecoder PfoDecoder;

/* A step always makes progress given this much input and room. */
#define PFO_DECODER_MIN_BYTES 16

typedef struct
{
  const char *in;
  gsize in_left;
  char *out;
  gsize out_left;
} PfoDecoderBuffers;

/* The decoder for data that starts so, or NULL where it needs none. */
PfoDecoder *pfo_decoder_new (const char *start, gsize length);
void pfo_decoder_free (PfoDecoder *decoder);

/* Advances both buffers as far as it can. */
gboolean pfo_decoder_step (PfoDecoder *decoder, PfoDecoderBuffers *buffers, GError **error);

gboolean pfo_decoder_is_within_member (const PfoDecoder *decoder);
