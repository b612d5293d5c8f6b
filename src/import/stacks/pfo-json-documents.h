/* Finds the JSON profiles in an input: a file of one, or a paste with fences, quoting, prompts or several in a row. */
#pragma once

#include "import/pfo-reader.h"
#include "import/stacks/pfo-json-cursor.h"

typedef struct
{
  /* Whether text that starts so is of this format. */
  gboolean (*is_named_in) (const char *start);
  /* Reads the document at the cursor into a new run, and leaves the cursor near its end. */
  gboolean (*read) (PfoReading *reading, PfoJson *json, GError **error);
} PfoJsonFormat;

int pfo_json_documents_sniff (const PfoJsonFormat *format, const PfoHead *head);
gboolean pfo_json_documents_read (const PfoJsonFormat *format, PfoReading *reading, GBytes *bytes, GError **error);
