/* A call tree as a table and as a flame graph. */
#pragma once

#include "analysis/calltree/pfo-call-changes.h"
#include "analysis/calltree/pfo-calltree.h"
#include "present/charts/pfo-chart-spec.h"
#include "present/pfo-view-builder.h"

void pfo_call_table_add_rows (PfoTable *table, const PfoCallTree *tree, PfoRowKind kind);
void pfo_call_table_add_columns (PfoViewBuilder *builder, const PfoCallTree *tree);
void pfo_call_table_add_changes (PfoViewBuilder *builder, const PfoCallTree *tree, const PfoCallChanges *changes,
                                 guint run, PfoBasis basis);

/* What all the frames of a function share. */
typedef struct
{
  const char *label, *name, *module, *key; /* as in PfoFlameFrame */
  PfoPaint paint;
  gboolean is_painted;
} PfoFlameLook;

/* What a flame graph needs no tree for, so that another thread can make it meanwhile. */
typedef struct
{
  PfoChartSpec *spec;  /* still empty; it holds the strings */
  PfoFlameLook *looks; /* by group */
} PfoFlameWords;

void pfo_flame_words_init (PfoFlameWords *words, const PfoMatching *matching);
void pfo_flame_words_clear (PfoFlameWords *words);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoFlameWords, pfo_flame_words_clear)

/* Adds the flame graph of a tree to the view, and sets the headline. It uses up `words`. Only a differential one
 * needs the table, to which it adds the changes. */
gboolean pfo_view_add_flame (PfoViewBuilder *builder, const PfoCallTree *tree, PfoFlameWords *words, GError **error);
