/* Editing a study's runs. Each action takes a run's index ("u"), but for "group" (into, from) and "move" (from,
 * to), which take two ("(uu)"). */
#pragma once

#include "ui/pfo-pane.h"

/* Gives a class of PfoPane run.baseline, rename, workers, toggle-hidden, move, group, ungroup and remove. */
void pfo_run_actions_install (GtkWidgetClass *klass);

/* Those that apply to one run. */
GMenu *pfo_run_menu_new (const PfoStudy *study, guint index);
