/* Where the user is: the view in front, the selected row, the search, each view's options, and the way back.
 *
 * Properties: "view", "selection" and "search"; read-only, "options" (the PfoViewOptions of the view in front),
 * "can-go-back", "filtered" and the list "filters" (PfoFilterItem).
 */
#pragma once

#include "present/pfo-view-type.h"
#include "ui/state/pfo-document.h"
#include "ui/state/pfo-view-options.h"

#define PFO_TYPE_NAVIGATION (pfo_navigation_get_type ())
G_DECLARE_FINAL_TYPE (PfoNavigation, pfo_navigation, PFO, NAVIGATION, GObject)

PfoNavigation *pfo_navigation_new (PfoDocument *document);

/* Forgets all but which view is in front. */
void pfo_navigation_clear (PfoNavigation *self);

const PfoViewType *pfo_navigation_get_view (PfoNavigation *self);
void pfo_navigation_set_view (PfoNavigation *self, const PfoViewType *view);

/* A row's key, or NULL. */
const char *pfo_navigation_get_selection (PfoNavigation *self);
void pfo_navigation_select (PfoNavigation *self, const char *key);

/* NULL where it is empty. */
const char *pfo_navigation_get_search (PfoNavigation *self);
void pfo_navigation_set_search (PfoNavigation *self, const char *search);

/* Always the same object for one view. A NULL `view` gives the common options. */
PfoViewOptions *pfo_navigation_get_options (PfoNavigation *self, const PfoViewType *view);

/* A view's options with the search and the selection. A NULL `view` is the one in front. */
PfoRequest *pfo_navigation_dup_request (PfoNavigation *self, const PfoViewType *view);

/* Stores a changed pfo_navigation_dup_request(), without bringing its view to the front. */
void pfo_navigation_set_request (PfoNavigation *self, const PfoRequest *request);

/* By the column with that key; NULL gives the view its own order. */
void pfo_navigation_sort (PfoNavigation *self, const PfoViewType *view, const char *key, gboolean ascending);

/* Stores `request` and brings its view to the front, as a step that Back retraces. */
void pfo_navigation_go (PfoNavigation *self, const PfoRequest *request);
void pfo_navigation_go_back (PfoNavigation *self);

/* Never NULL. A change of the filter is a step that Back retraces. */
PfoFilter *pfo_navigation_dup_filter (PfoNavigation *self);
void pfo_navigation_add_filter_step (PfoNavigation *self, const PfoFilterStep *step);
/* Adds `step`, or removes every step of its kind. */
void pfo_navigation_switch_filter_step (PfoNavigation *self, const PfoFilterStep *step, gboolean is_on);

/* All that narrows or alters the view in front: the filter's steps, and options such as exact matching. */
GListModel *pfo_navigation_get_filters (PfoNavigation *self);
void pfo_navigation_remove_filter (PfoNavigation *self, guint position);
