/* Gives each module and category of a study one colour, the same in every view and under every filter. */
#pragma once

#include "present/charts/pfo-chart-spec.h"
#include "study/pfo-study.h"

typedef struct PfoModulePaints PfoModulePaints;

/* Ranks the modules by their highest share in any run, so that the heaviest get the most distinct colours. */
PfoModulePaints *pfo_module_paints_new (const PfoStudy *study);
void pfo_module_paints_free (PfoModulePaints *paints);

/* `module` is a module's name in any run. NULL or an unknown name is neutral. */
PfoPaint pfo_module_paint (PfoModulePaints *paints, const char *module);
PfoPaint pfo_category_paint (const char *category);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoModulePaints, pfo_module_paints_free)
