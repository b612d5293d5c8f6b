/* A drop-down that sets and follows one option. Its properties are "options" (a PfoViewOptions), "option" (the name of
 * one of that object's properties, a text or a choice) and "label" (what the option is, for the tooltip). It hides
 * while it has fewer than two choices. A flag needs no such widget: bind a check button to "options.NAME". */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_OPTION_MENU (pfo_option_menu_get_type ())
G_DECLARE_FINAL_TYPE (PfoOptionMenu, pfo_option_menu, PFO, OPTION_MENU, AdwBin)

PfoOptionMenu *pfo_option_menu_new (PfoViewOptions *options, const char *option, const char *label);

/* Parallel lists, ended by NULL. The values of a choice are its numbers in decimal, and an empty one is the option's
 * default. `fallback` is the value to show while the option has none of them; it may be NULL. */
void pfo_option_menu_set_choices (PfoOptionMenu *self, const char *const *values, const char *const *labels,
                                  const char *fallback);

/* Offers the runs of `view`, which may be NULL; an unset option stands for the one that its main chart draws. */
void pfo_option_menu_set_runs (PfoOptionMenu *self, const PfoView *view);
