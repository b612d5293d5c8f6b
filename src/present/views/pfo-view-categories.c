/* The cost by kind of code. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "present/views/pfo-view-modules.h"

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  return pfo_view_build_breakdown (builder, PFO_BY_CATEGORY, error);
}

const PfoViewType pfo_categories_view = {
  .name = "categories",
  .title = N_ ("Categories"),
  .summary = N_ ("Sum the cost by kind of code"),
  .build = build,
  .detail = PFO_SCOPE_SOURCES,
  .page = { .host = &pfo_modules_view, .shows_charts = TRUE },
  .deck = { PFO_DECK_PART_ORIGIN, 4, PFO_DECK_ONLY_TO_READ },
};
