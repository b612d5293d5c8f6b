#include "import/stacks/pfo-script-plain.h"

#include <string.h>

#include "base/pfo-parallel.h"
#include "import/stacks/pfo-stacks.h"

#define BATCH_BYTES ((gsize) 2 << 20)

typedef struct
{
  char *text;
  GArray *samples; /* which point into the text */
} Batch;

struct PfoScriptPlain
{
  PfoLines *lines;
  PfoScriptPlainFunc func;
  gpointer data;
  const char *event;

  Batch filling, adding;
  gboolean has_more;
  gboolean wants_more;
};

static Batch
make_batch (void)
{
  return (Batch){ g_malloc (BATCH_BYTES), g_array_new (FALSE, FALSE, sizeof (PfoScriptSample)) };
}

PfoScriptPlain *
pfo_script_plain_new (PfoLines *lines, PfoScriptPlainFunc func, gpointer data)
{
  PfoScriptPlain plain = { lines, func, data, .filling = make_batch (), .adding = make_batch () };

  return g_memdup2 (&plain, sizeof plain);
}

void
pfo_script_plain_free (PfoScriptPlain *plain)
{
  g_free (plain->filling.text);
  g_free (plain->adding.text);
  g_array_unref (plain->filling.samples);
  g_array_unref (plain->adding.samples);
  g_free (plain);
}

static void
fill_batch (gpointer data)
{
  PfoScriptPlain *plain = data;
  PfoLines *lines = plain->lines;
  Batch batch = plain->filling;
  PfoSpan event = { plain->event, strlen (plain->event) };
  gsize used = 0;

  plain->has_more = FALSE;
  for (PfoLine line; pfo_lines_next (lines, &line); used += line.length + 1)
    {
      gboolean fits = line.length < BATCH_BYTES - used;
      PfoScriptSample sample;

      if (!fits
          || !pfo_script_parse_plain_sample (memcpy (batch.text + used, line.text, line.length + 1), line.length,
                                             &sample)
          || sample.event.length != event.length || memcmp (sample.event.text, event.text, event.length) != 0
          || !pfo_stacks_is_weight (sample.period))
        {
          pfo_lines_unread (lines);
          plain->has_more = !fits && used > 0;
          return;
        }
      g_array_append_val (batch.samples, sample);
    }
}

static void
add_batch (gpointer data)
{
  PfoScriptPlain *plain = data;
  const PfoScriptSample *samples = (const PfoScriptSample *) plain->adding.samples->data;
  gboolean wants_more = TRUE;

  for (guint i = 0, n = plain->adding.samples->len; i < n; i++)
    wants_more &= plain->func (&samples[i], plain->data);
  g_array_set_size (plain->adding.samples, 0);
  plain->wants_more = wants_more;
}

void
pfo_script_plain_read (PfoScriptPlain *plain, const char *event)
{
  plain->event = event;
  do
    {
      Batch filled = plain->filling;

      pfo_parallel_both (fill_batch, add_batch, plain, plain->adding.samples->len > 0);
      plain->filling = plain->adding;
      plain->adding = filled;
    }
  while (plain->has_more && plain->wants_more);
  add_batch (plain);
}
