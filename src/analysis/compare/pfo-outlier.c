#include "analysis/compare/pfo-outlier.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-statistics.h"

#define LEAST_REPEATS 4
#define LEAST_DEPARTURE 0.1 /* of the median */
#define LEVEL 0.02

/* From this many repeats on, their median deviation is steady enough to find outliers that hide each other. */
#define ENOUGH_FOR_MEDIANS 10
#define ROBUST_DEVIATIONS 6

static double
get_figure (const PfoScopeRepeat *repeat, gboolean by_elapsed)
{
  return by_elapsed                          ? repeat->data->elapsed
         : !isnan (repeat->profile->seconds) ? repeat->profile->seconds
                                             : repeat->profile->event_count;
}

static gboolean
find_by (const PfoScope *scope, guint run, gboolean by_elapsed, PfoOutlier *outlier)
{
  const PfoScopeRepeat *repeats = pfo_scope_first_repeat (scope, run);
  guint n = scope->runs[run].n_repeats, furthest = 0;
  g_autofree double *figures = g_new (double, n);
  PfoMoments others = { 0 };

  for (guint i = 0; i < n; i++)
    if (isnan (figures[i] = get_figure (&repeats[i], by_elapsed)) || pfo_run_has_failed (repeats[i].data))
      return FALSE;

  double median = pfo_median (figures, n);

  for (guint i = 0; i < n; i++)
    {
      figures[i] = fabs (get_figure (&repeats[i], by_elapsed) - median);
      furthest = figures[i] > figures[furthest] ? i : furthest;
    }
  for (guint i = 0; i < n; i++)
    if (i != furthest)
      pfo_moments_add (&others, get_figure (&repeats[i], by_elapsed));
  *outlier = (PfoOutlier){ furthest, by_elapsed, get_figure (&repeats[furthest], by_elapsed), median };

  double departure = figures[furthest];
  double error = sqrt (pfo_moments_variance (&others) * (1 + 1.0 / others.n));

  return departure > LEAST_DEPARTURE * median
         && (fabs (outlier->figure - others.mean) > pfo_student_quantile (LEVEL / n, others.n - 1) * error
             || (n >= ENOUGH_FOR_MEDIANS && departure > ROBUST_DEVIATIONS * PFO_MAD_SCALE * pfo_median (figures, n)));
}

gboolean
pfo_outlier_find (const PfoScope *scope, guint run, PfoOutlier *outlier)
{
  return scope->runs[run].n_repeats >= LEAST_REPEATS
         && (find_by (scope, run, TRUE, outlier) || find_by (scope, run, FALSE, outlier));
}

static void
set_aside (PfoStudy *study, PfoStudyRun *run, const PfoRun *repeat, guint number)
{
  /* Saved with the study, and so not translated. */
  g_autofree char *name = g_strdup_printf ("%s #%u", run->name, number);
  PfoStudyRun *aside = pfo_study_add_run (study, name, repeat);

  aside->hidden = TRUE;
  aside->workers = run->workers;
  g_ptr_array_remove (run->repeats, (gpointer) repeat);
}

/* Moves a repeat to a hidden run of its own, so that nothing is lost. The run must have another. */
static void
leave_out_repeat (PfoStudy *study, guint run, guint repeat)
{
  PfoStudyRun *from = pfo_study_run (study, run);

  g_return_if_fail (repeat < from->repeats->len && from->repeats->len > 1);

  set_aside (study, from, pfo_study_run_repeat (from, repeat), repeat + 1);
}

char *
pfo_outlier_dup_choice (const char *run, guint repeat)
{
  return g_strdup_printf ("%s:%u", run, repeat + 1);
}

static gboolean
choose (const PfoStudy *study, const char *choice, GHashTable *chosen, GError **error)
{
  const char *colon = strrchr (choice, ':');
  g_autofree char *name = colon != NULL ? g_strndup (choice, (gsize) (colon - choice)) : NULL;
  guint index = name != NULL ? pfo_study_find_run (study, name) : PFO_NONE;
  guint64 number;

  if (g_str_equal (choice, "failed"))
    {
      g_autoptr (GPtrArray) repeats = pfo_study_list_repeats (study);

      for (guint i = 0; i < repeats->len; i++)
        if (pfo_run_has_failed (repeats->pdata[i]))
          g_hash_table_add (chosen, repeats->pdata[i]);
      return TRUE;
    }
  if (index == PFO_NONE
      || !g_ascii_string_to_unsigned (colon + 1, 10, 1, pfo_study_run (study, index)->repeats->len, &number, NULL))
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE,
                   _ ("“%s” names no repeat. Give a run and the number of one of its repeats, such as new:3, or "
                      "“failed”."),
                   choice);
      return FALSE;
    }
  g_hash_table_add (chosen, pfo_study_run (study, index)->repeats->pdata[number - 1]);
  return TRUE;
}

gboolean
pfo_study_leave_out (PfoStudy *study, const char *const *choices, GError **error)
{
  g_autoptr (GHashTable) chosen = g_hash_table_new (NULL, NULL);
  guint n_runs = study->runs->len;

  for (; choices != NULL && *choices != NULL; choices++)
    if (!choose (study, *choices, chosen, error))
      return FALSE;
  for (guint i = 0; i < n_runs; i++)
    {
      PfoStudyRun *run = pfo_study_run (study, i);

      for (guint repeat = run->repeats->len; !run->hidden && repeat-- > 0;)
        {
          if (!g_hash_table_contains (chosen, run->repeats->pdata[repeat]))
            continue;
          if (run->repeats->len == 1)
            {
              g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("That would leave out every repeat of %s."),
                           run->name);
              return FALSE;
            }
          leave_out_repeat (study, i, repeat);
        }
    }
  return TRUE;
}
