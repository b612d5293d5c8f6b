/* The options of one view, as properties that controls can bind to. Each member of PfoRequest gets one:
 * "bottom-up", "by". Those that hold for every view (event, runs, matching, inlining, filter) are kept in one common
 * object, and can be read, set and watched through any view's.
 *
 *   "changed" ()    once after each change, however many properties it touched
 */
#pragma once

#include <gio/gio.h>

#include "present/pfo-request.h"

#define PFO_TYPE_VIEW_OPTIONS (pfo_view_options_get_type ())
G_DECLARE_FINAL_TYPE (PfoViewOptions, pfo_view_options, PFO, VIEW_OPTIONS, GObject)

/* A NULL `common` makes the common object. */
PfoViewOptions *pfo_view_options_new (PfoViewOptions *common);

/* Without a view, a search or a selection, which are no options. */
PfoRequest *pfo_view_options_dup_request (PfoViewOptions *self);

/* Takes every option from `request`. Returns whether any differed. */
gboolean pfo_view_options_apply (PfoViewOptions *self, const PfoRequest *request);

/* Gives one property its default. */
void pfo_view_options_reset (PfoViewOptions *self, const char *name);

/* A GPropertyAction for each flag and each choice, under the property's name. */
GSimpleActionGroup *pfo_view_options_new_actions (PfoViewOptions *self);
