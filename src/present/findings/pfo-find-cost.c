/* Where the cost lies: a dominant function or library, and overheads. */
#include "present/findings/pfo-findings.h"

#include <glib/gi18n.h>

#include "present/views/pfo-views.h"
#include "symbols/pfo-category.h"
#include "symbols/pfo-module-name.h"

/* In percent of a run. */
#define DOMINANT_FUNCTION 15
#define DOMINANT_LIBRARY 25

static const struct
{
  const char *category;
  double least;
  const char *format; /* takes a percentage and a run */
  const char *unless; /* a category whose own waiting is counted here, if the run has it */
} overheads[] = {
  { PFO_CATEGORY_MPI, 3, N_ ("MPI takes %s of %s, in communication or in waiting for other ranks.") },
  { PFO_CATEGORY_OPENMP, 3,
    N_ ("The OpenMP runtime takes %s of %s, which is mostly threads waiting for work or at barriers.") },
  { PFO_CATEGORY_THREADS, 5, N_ ("Locks and thread management take %s of %s; look for contention."),
    PFO_CATEGORY_OPENMP },
  { PFO_CATEGORY_MEMORY, 5, N_ ("Memory allocation takes %s of %s; reuse buffers, or try another allocator.") },
  { PFO_CATEGORY_STRING, 10, N_ ("Copying and comparing memory and strings takes %s of %s.") },
  { PFO_CATEGORY_KERNEL, 10, N_ ("The kernel takes %s of %s, in system calls, page faults or interrupts.") },
  { PFO_CATEGORY_IO, 10, N_ ("Input and output take %s of %s.") },
};

static void
find_function (PfoFindings *findings, guint index)
{
  const PfoScopeRun *run = &findings->scope->runs[index];
  g_autofree double *shares = pfo_buckets_mean (findings->buckets[PFO_BY_FUNCTION], index, PFO_ROLE_SHARE);
  g_autofree double *seconds = pfo_buckets_mean (findings->buckets[PFO_BY_FUNCTION], index, PFO_ROLE_SECONDS);

  for (guint32 g = 0; shares != NULL && g < findings->matching->n_groups; g++)
    {
      PfoFinding *finding = shares[g] >= DOMINANT_FUNCTION && pfo_findings_has_name (findings, g)
                                ? pfo_findings_offer (findings, "dominant-function", NULL, index, shares[g], 0)
                                : NULL;
      const char *name;

      if (finding == NULL)
        continue;
      name = pfo_findings_get_name (findings, PFO_BY_FUNCTION, g);
      if (seconds == NULL || isnan (seconds[g]))
        pfo_finding_say (finding, _ ("%s is the hottest function, with %s of %s."), name, pfo_percent (shares[g]),
                         run->name);
      else
        pfo_finding_say (finding, _ ("%s is the hottest function, with %s of %s (%s)."), name, pfo_percent (shares[g]),
                         run->name, pfo_findings_format (findings, seconds[g], PFO_UNIT_SECONDS).text);
      pfo_finding_link (findings, finding, &pfo_functions_view, PFO_BY_FUNCTION, g);
    }
}

/* The C library does many jobs, and the overheads name them. */
static gboolean
is_library_of_one_job (const char *module)
{
  g_autofree char *key = pfo_module_name_key (module);

  return pfo_module_name_classify (module) == PFO_MODULE_KIND_LIBRARY && !g_str_equal (key, "libc.so");
}

static void
find_library (PfoFindings *findings, guint run)
{
  const PfoBuckets *modules = findings->buckets[PFO_BY_MODULE];
  g_autofree double *shares = pfo_buckets_mean (modules, run, PFO_ROLE_SHARE);

  for (guint32 m = 0; shares != NULL && m < modules->n; m++)
    {
      PfoFinding *finding =
          is_library_of_one_job (g_ptr_array_index (modules->names, m))
              ? pfo_findings_offer (findings, "dominant-library", NULL, run, shares[m], DOMINANT_LIBRARY)
              : NULL;

      if (finding == NULL)
        continue;
      pfo_finding_say (
          finding,
          _ ("The library %s takes %s of %s, so the most to gain lies in calling it less, or in a faster one."),
          pfo_findings_get_name (findings, PFO_BY_MODULE, m), pfo_percent (shares[m]),
          pfo_findings_get_run_name (findings, run));
      pfo_finding_link (findings, finding, &pfo_functions_view, PFO_BY_MODULE, m);
    }
}

static guint32
find_category (const PfoBuckets *categories, const char *name)
{
  guint index;

  return name != NULL && g_ptr_array_find_with_equal_func (categories->names, name, g_str_equal, &index) ? index
                                                                                                         : PFO_NONE;
}

static void
find_overheads (PfoFindings *findings, guint run)
{
  const PfoBuckets *categories = findings->buckets[PFO_BY_CATEGORY];
  g_autofree double *shares = pfo_buckets_mean (categories, run, PFO_ROLE_SHARE);

  for (gsize i = 0; shares != NULL && i < G_N_ELEMENTS (overheads); i++)
    {
      guint32 c = find_category (categories, overheads[i].category),
              cause = find_category (categories, overheads[i].unless);
      PfoFinding *finding;

      if (c == PFO_NONE || (cause != PFO_NONE && shares[cause] > 0)
          || (finding =
                  pfo_findings_offer (findings, "overhead", overheads[i].category, run, shares[c], overheads[i].least))
                 == NULL)
        continue;
      pfo_finding_say (finding, _ (overheads[i].format), pfo_percent (shares[c]),
                       pfo_findings_get_run_name (findings, run));
      pfo_finding_link (findings, finding, &pfo_functions_view, PFO_BY_CATEGORY, c);
    }
}

void
pfo_find_cost (PfoFindings *findings)
{
  find_function (findings, findings->chosen);
  find_library (findings, findings->chosen);
  for (guint run = 0; run < findings->scope->n_runs; run++)
    find_overheads (findings, run);
}
