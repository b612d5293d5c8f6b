/* Whose code it is, by executable and library. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "present/costs/pfo-cost-view.h"

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  if (builder->request->by != PFO_BY_CATEGORY)
    return pfo_cost_view_build_composition (builder, PFO_BY_MODULE, error);
  pfo_view_set_title (builder->view, "%s", _ ("Categories"));
  return pfo_cost_view_build_composition (builder, PFO_BY_CATEGORY, error);
}

const PfoViewType pfo_modules_view = {
  .name = "modules",
  .title = N_ ("Modules"),
  .summary = N_ ("List executables and libraries"),
  .build = build,
  .page = { N_ ("Modules"), "pfo-modules-symbolic", .shows_charts = TRUE },
  .deck = { PFO_DECK_PART_ORIGIN, 3 },
};
