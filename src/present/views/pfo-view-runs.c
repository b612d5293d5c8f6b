/* All that is known about each run. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "present/wording/pfo-run-facts.h"

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  pfo_run_facts_fill_table (pfo_run_facts_collect (builder->scope), builder->table);
  return TRUE;
}

const PfoViewType pfo_runs_view = {
  .name = "runs",
  .title = N_ ("Runs"),
  .summary = N_ ("Show what is known about each run"),
  .build = build,
  .detail = PFO_SCOPE_SOURCES,
  .deck = { PFO_DECK_PART_APPENDIX, 3 },
};
