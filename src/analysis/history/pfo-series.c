#include "analysis/history/pfo-series.h"

#include <string.h>

#include "analysis/history/pfo-history.h"

/* Names alone are weaker evidence than commits: six runs may well be gcc-9 to gcc-14. */
#define LEAST_NAMED_RUNS 8
#define LEAST_HASH_LENGTH 7

#define DIGITS "0123456789"

const char *
pfo_scope_get_commit (const PfoScope *scope, guint run)
{
  return pfo_run_get_fact (pfo_scope_first_repeat (scope, run)->data, PFO_FACT_COMMIT);
}

guint
pfo_scope_count_commits (const PfoScope *scope)
{
  g_autoptr (GHashTable) commits = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint run = 0; run < scope->n_runs; run++)
    if (pfo_scope_get_commit (scope, run) != NULL)
      g_hash_table_add (commits, (gpointer) pfo_scope_get_commit (scope, run));
  return g_hash_table_size (commits);
}

gboolean
pfo_history_can_order_by_commit (const PfoScope *scope)
{
  for (guint run = 0; run < scope->n_runs; run++)
    if (pfo_scope_first_repeat (scope, run)->data->execution.commit_time == 0)
      return FALSE;
  return TRUE;
}

static gboolean
differ_only_in_digits (const char *a, const char *b)
{
  for (;; a++, b++)
    {
      a += strspn (a, DIGITS);
      b += strspn (b, DIGITS);
      if (*a != *b || *a == '\0')
        return *a == *b;
    }
}

static gboolean
begins_with_number (const char *name)
{
  return g_ascii_isdigit (*name) || strspn (name, DIGITS "abcdef") >= LEAST_HASH_LENGTH;
}

gboolean
pfo_history_is_series (const PfoScope *scope)
{
  gboolean are_alike = TRUE, are_numbered = TRUE;

  if (scope->n_runs < PFO_HISTORY_LEAST_RUNS)
    return FALSE;
  if (pfo_scope_count_commits (scope) >= PFO_HISTORY_LEAST_RUNS)
    return TRUE;
  for (guint run = 0; run < scope->n_runs; run++)
    {
      if (scope->runs[run].workers != scope->runs[0].workers)
        return FALSE;
      are_alike &= differ_only_in_digits (scope->runs[run].name, scope->runs[0].name);
      are_numbered &= begins_with_number (scope->runs[run].name);
    }
  return scope->n_runs >= LEAST_NAMED_RUNS && (are_alike || are_numbered);
}
