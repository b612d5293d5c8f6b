/* The functions that pfo-view.c lists. */
#pragma once

#include "present/pfo-view-builder.h"

gboolean pfo_build_overview (PfoViewBuilder *builder, GError **error);
gboolean pfo_build_findings (PfoViewBuilder *builder, GError **error);
gboolean pfo_build_runs (PfoViewBuilder *builder, GError **error);
gboolean pfo_build_differences (PfoViewBuilder *builder, GError **error);
gboolean pfo_build_functions (PfoViewBuilder *builder, GError **error);
gboolean pfo_build_loops (PfoViewBuilder *builder, GError **error);
gboolean pfo_build_modules (PfoViewBuilder *builder, GError **error);
gboolean pfo_build_categories (PfoViewBuilder *builder, GError **error);
gboolean pfo_build_compare (PfoViewBuilder *builder, GError **error);
gboolean pfo_build_scaling (PfoViewBuilder *builder, GError **error);
gboolean pfo_build_details (PfoViewBuilder *builder, GError **error);
