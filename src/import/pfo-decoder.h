/* Encodings that wrap a whole file: compression, in any number of members, and UTF-16. */
#pragma once

#include "model/pfo-error.h"

typedef struct PfoDecoder PfoDecoder;

/* So many bytes tell an encoding, and a read needs so much room. */
#define PFO_DECODER_MIN_BYTES 16

/* Where a decoder's bytes come from. */
typedef struct
{
  /* Shows at least PFO_DECODER_MIN_BYTES of the coming bytes, or all that are left. Returns NULL on error. They last
   * until the next call of this. */
  const char *(*peek) (gpointer data, gsize *length, GError **error);
  void (*take) (gpointer data, gsize length);
  gpointer data;
} PfoDecoderInput;

/* The decoder for data that starts so, or NULL where it needs none. */
PfoDecoder *pfo_decoder_new (const char *start, gsize length, const PfoDecoderInput *input);
void pfo_decoder_free (PfoDecoder *decoder);

/* Returns 0 at the end and -1 on error. */
gssize pfo_decoder_read (PfoDecoder *decoder, char *buffer, gsize size, GError **error);

/* Whether compressed data ended in the middle. Known at the end. */
gboolean pfo_decoder_is_cut_off (const PfoDecoder *decoder);
