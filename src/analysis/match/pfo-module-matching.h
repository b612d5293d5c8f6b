/* Which modules of a scope's runs are one. */
#pragma once

#include "analysis/pfo-options.h"
#include "analysis/pfo-scope.h"

typedef struct
{
  const char *name; /* as the first run that has it spells it; NULL for the functions that have no module */
  char *key;        /* the same in every view */
  gboolean renamed; /* a program that the runs know under different names */
} PfoModuleGroup;

/* The group of the functions that have no module. */
#define PFO_NO_MODULE 0

typedef struct
{
  GArray *groups;     /* PfoModuleGroup */
  guint32 **group_of; /* [repeat][module] */
  guint n_repeats;
} PfoModuleMatching;

PfoModuleMatching *pfo_module_matching_new (const PfoScope *scope, PfoMatchMode mode);
void pfo_module_matching_free (PfoModuleMatching *modules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoModuleMatching, pfo_module_matching_free)

#define pfo_module_group(modules, id) (&g_array_index ((modules)->groups, PfoModuleGroup, (id)))

static inline guint32
pfo_module_matching_get (const PfoModuleMatching *modules, guint repeat, PfoId module)
{
  return module == PFO_NONE ? PFO_NO_MODULE : modules->group_of[repeat][module];
}
