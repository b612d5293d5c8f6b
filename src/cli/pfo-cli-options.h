/* The options that views describe, as the command line takes them. */
#pragma once

#include "present/pfo-view-type.h"

/* Adds the options of `type` to the group, or with NULL those of every view. `take` is given each. `strings` keeps
 * their names and must outlive the group. */
void pfo_cli_add_view_options (GOptionGroup *group, const PfoViewType *type, GOptionArgFunc take,
                               GStringChunk *strings);

/* Sets the member behind `option`, such as "--by". An export takes any view's options, so where `type` is NULL or does
 * not know the option or its value, another view's meaning holds if `any_view` is set. */
gboolean pfo_cli_apply_view_option (PfoRequest *request, const PfoViewType *type, gboolean any_view, const char *option,
                                    const char *value, GError **error);
