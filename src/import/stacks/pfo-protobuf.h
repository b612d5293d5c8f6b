/* The wire format of protocol buffers, as far as pprof needs it. */
#pragma once

#include <glib.h>

typedef struct
{
  const guint8 *at, *end;
} PfoMessage;

typedef struct
{
  guint64 number;
  gboolean is_bytes; /* a string, a message or packed numbers, which are in `bytes` */
  guint64 value;
  PfoMessage bytes;
} PfoProtobufField;

static inline gboolean
pfo_protobuf_varint (PfoMessage *message, guint64 *value)
{
  *value = 0;
  for (guint shift = 0; shift < 64 && message->at < message->end; shift += 7)
    {
      guint8 byte = *message->at++;

      *value |= (guint64) (byte & 0x7f) << shift;
      if (byte < 0x80)
        return TRUE;
    }
  return FALSE;
}

/* Returns FALSE at the end, and at a broken field, before which it leaves the message. */
static inline gboolean
pfo_protobuf_next (PfoMessage *message, PfoProtobufField *field)
{
  PfoMessage rest = *message;
  guint64 tag, size = 0;

  if (!pfo_protobuf_varint (&rest, &tag))
    return FALSE;
  *field = (PfoProtobufField){ .number = tag >> 3, .is_bytes = (tag & 7) == 2 };
  if ((tag & 7) == 1 || (tag & 7) == 5)
    size = (tag & 7) == 1 ? 8 : 4;
  else if (((tag & 7) != 0 && !field->is_bytes)
           || !pfo_protobuf_varint (&rest, field->is_bytes ? &size : &field->value))
    return FALSE;
  if (size > (guint64) (rest.end - rest.at))
    return FALSE;
  field->bytes = (PfoMessage){ rest.at, rest.at + (field->is_bytes ? size : 0) };
  message->at = rest.at + size;
  return TRUE;
}

/* Fills `values` with the plain numbers of fields 0 to `n_values` - 1; one that is left out is 0. */
static inline void
pfo_protobuf_numbers (PfoMessage message, guint64 *values, guint n_values)
{
  PfoProtobufField field;

  for (guint i = 0; i < n_values; i++)
    values[i] = 0;
  while (pfo_protobuf_next (&message, &field))
    if (field.number < n_values)
      values[field.number] = field.value;
}

/* Appends one occurrence of a repeated field, packed or not, to an array of guint64. */
static inline void
pfo_protobuf_append (PfoProtobufField field, GArray *values)
{
  if (!field.is_bytes)
    g_array_append_val (values, field.value);
  while (pfo_protobuf_varint (&field.bytes, &field.value))
    g_array_append_val (values, field.value);
}
