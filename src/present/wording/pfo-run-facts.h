/* What is known about each run as a whole, in words. */
#pragma once

#include "analysis/pfo-scope.h"
#include "present/table/pfo-table.h"

typedef struct
{
  char *label;
  char **texts; /* by run; NULL where it is unknown */
  guint n_texts;
  gboolean is_setting; /* how the run was made, not what came of it */
  gboolean is_flags;   /* the compiler and its options */
} PfoRunFact;

GPtrArray *pfo_run_facts_new (void);
/* The fact has no texts yet. */
PfoRunFact *pfo_run_facts_add (GPtrArray *facts, const char *label, guint n_runs, gboolean is_setting);

/* The PfoRunFact that at least one run has. */
GPtrArray *pfo_run_facts_collect (const PfoScope *scope);

/* The settings that two runs both state, differently, in words; NULL where there are none. */
char *pfo_run_facts_describe_differences (const PfoScope *scope, guint a, guint b);

/* A row for each fact, and a text column for each run. The table takes `facts`. */
void pfo_run_facts_fill_table (GPtrArray *facts, PfoTable *table);
