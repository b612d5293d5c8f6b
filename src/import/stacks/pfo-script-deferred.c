#include "import/stacks/pfo-script-deferred.h"

#include <string.h>

#include "import/pfo-scan.h"

#define HEADING "DEFERRED CALLCHAIN [cookie: "

typedef struct
{
  PfoProfile *profile;
  PfoSample sample;
} Waiting;

struct PfoScriptDeferred
{
  PfoRun *run;
  GHashTable *waiting; /* cookie to an array of Waiting */
  GArray *frames;
};

PfoScriptDeferred *
pfo_script_deferred_new (PfoRun *run)
{
  PfoScriptDeferred *deferred = g_new (PfoScriptDeferred, 1);

  deferred->run = run;
  deferred->waiting = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, (GDestroyNotify) g_array_unref);
  deferred->frames = g_array_new (FALSE, FALSE, sizeof (PfoId));
  return deferred;
}

void
pfo_script_deferred_free (PfoScriptDeferred *deferred)
{
  g_hash_table_unref (deferred->waiting);
  g_array_unref (deferred->frames);
  g_free (deferred);
}

gboolean
pfo_script_parse_cookie (const char *text, guint64 *cookie)
{
  text = pfo_skip_blanks (text);
  return pfo_scan_hex (&text, cookie) && g_str_has_prefix (pfo_skip_blanks (text), "(cookie)");
}

gboolean
pfo_script_parse_deferred (const char *text, guint64 *cookie)
{
  text = strstr (text, HEADING);
  return text != NULL && pfo_scan_literal (&text, HEADING) && pfo_scan_hex (&text, cookie);
}

void
pfo_script_deferred_add (PfoScriptDeferred *deferred, guint64 cookie, PfoProfile *profile, const PfoSample *sample)
{
  GArray *samples = g_hash_table_lookup (deferred->waiting, &cookie);

  if (samples == NULL)
    {
      samples = g_array_new (FALSE, FALSE, sizeof (Waiting));
      g_hash_table_insert (deferred->waiting, g_memdup2 (&cookie, sizeof cookie), samples);
    }
  g_array_append_vals (samples, &(Waiting){ profile, *sample }, 1);
}

static PfoId
graft (PfoScriptDeferred *deferred, PfoId leaf, PfoId caller)
{
  GArray *frames = g_array_set_size (deferred->frames, 0);

  for (PfoId node = leaf; node != PFO_NONE; node = pfo_run_node (deferred->run, node)->parent)
    g_array_append_val (frames, pfo_run_node (deferred->run, node)->frame);
  for (guint i = frames->len; i-- > 0;)
    caller = pfo_run_ensure_node (deferred->run, caller, g_array_index (frames, PfoId, i));
  return caller;
}

static void
complete (PfoScriptDeferred *deferred, const GArray *samples, PfoId caller)
{
  for (guint i = 0; samples != NULL && i < samples->len; i++)
    {
      const Waiting *waiting = &g_array_index (samples, Waiting, i);

      pfo_profile_add_weight (waiting->profile, graft (deferred, waiting->sample.node, caller), waiting->sample.thread,
                              waiting->sample.weight);
    }
}

void
pfo_script_deferred_complete (PfoScriptDeferred *deferred, guint64 cookie, PfoId caller)
{
  complete (deferred, g_hash_table_lookup (deferred->waiting, &cookie), caller);
  g_hash_table_remove (deferred->waiting, &cookie);
}

gboolean
pfo_script_deferred_is_waiting (const PfoScriptDeferred *deferred)
{
  return g_hash_table_size (deferred->waiting) > 0;
}

guint64
pfo_script_deferred_complete_all (PfoScriptDeferred *deferred, PfoId caller)
{
  GHashTableIter iter;
  gpointer samples;
  guint64 count = 0;

  g_hash_table_iter_init (&iter, deferred->waiting);
  while (g_hash_table_iter_next (&iter, NULL, &samples))
    {
      complete (deferred, samples, caller);
      count += ((const GArray *) samples)->len;
      g_hash_table_iter_remove (&iter);
    }
  return count;
}
