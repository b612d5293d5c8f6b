/* The three kinds of line in the output of `perf script`, whatever fields were asked for. */
#pragma once

#include "import/pfo-scan.h"

/* "comm pid/tid [cpu] time: period event: ip symbol (module)", of which any part may be missing. */
typedef struct
{
  PfoSpan command;
  PfoSpan event;
  PfoSpan frame; /* from the address on, where the sample has no stack */
  gint32 pid, tid;
  double period; /* NAN where absent */
  gboolean has_time;
  const char *record; /* a side-band record, such as "PERF_RECORD_MMAP …", which is no sample; or NULL */
} PfoScriptSample;

/* Fills `sample` from any line. Returns whether a time, an event or an address marks it as a sample. */
gboolean pfo_script_parse_sample (const char *text, gsize length, PfoScriptSample *sample);

/* The same, several times faster, for perf's default fields without a stack: "command tid [cpu] time: period event:
 * address symbol (module)". It would take a data address for the frame's, so the other must have agreed with it on a
 * line of the same event. */
gboolean pfo_script_parse_plain_sample (const char *text, gsize length, PfoScriptSample *sample);

/* Sets `general` to the text of a frame that names the same function, with 0 for its address and offset. */
void pfo_script_generalise_frame (const char *text, gsize length, GString *general);

/* "address symbol+offset (module)" */
typedef struct
{
  guint64 address;
  PfoSpan symbol;
  PfoSpan module;
  gboolean inlined;
} PfoScriptFrame;

gboolean pfo_script_parse_frame (const char *text, gsize length, PfoScriptFrame *frame);

/* Whether a line that begins with an address is indented further than a sample without a stack would be. */
gboolean pfo_script_is_indented_frame (const char *text);

/* Whether the line is a frame of a stack, also where its tab has become spaces. */
gboolean pfo_script_is_stack_line (const char *text, gsize length);

/* "file:line", under a frame. Where perf found none, the file is absent and the line 0. */
typedef struct
{
  PfoSpan file;
  guint32 line;
  gboolean inlined;
} PfoScriptSource;

gboolean pfo_script_parse_source (const char *text, gsize length, PfoScriptSource *source);
