/* The commit that a recorded program was built from. */
#pragma once

#include <glib.h>

typedef struct
{
  char *id; /* as PFO_FACT_COMMIT has it; NULL outside a checkout */
  char *subject;
  guint64 time; /* later than that of its first parent */
} PfoCommit;

/* HEAD of the git checkout that holds the program, else of the one that holds `folder`, where it runs. */
PfoCommit pfo_commit_find (const char *program, const char *folder);
void pfo_commit_clear (PfoCommit *commit);
