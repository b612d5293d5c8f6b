/* Repeats that stand apart from the others of their run, and leaving repeats out. */
#pragma once

#include "analysis/pfo-scope.h"

typedef struct
{
  guint repeat;        /* within its run */
  gboolean by_elapsed; /* else by the seconds or the event count of its profile */
  double figure, typical;
} PfoOutlier;

/* The repeat that lies furthest out, if one does. It takes four repeats to tell. */
gboolean pfo_outlier_find (const PfoScope *scope, guint run, PfoOutlier *outlier);

/* The choice that names a repeat, which counts from 0 here. */
char *pfo_outlier_dup_choice (const char *run, guint repeat);

/* Each choice is "NAME:N", where repeats count from 1 as they stand before the call, or "failed". */
gboolean pfo_study_leave_out (PfoStudy *study, const char *const *choices, GError **error);
