#include "study/pfo-study-ranks.h"

#include "study/pfo-run-merge.h"

#include <glib/gi18n.h>

#define FACT_RANK "MPI rank"
#define FACT_SIZE "MPI ranks"
#define FACT_JOB "MPI job"

/* A thread with less than this part of the busiest one's cost is a library's helper, not a worker. */
#define WORKER_FRACTION 0.1

static int
to_count (const char *text)
{
  guint64 number;

  return text != NULL && g_ascii_string_to_unsigned (text, 10, 0, G_MAXINT, &number, NULL) ? (int) number : -1;
}

/* srun gives an interactive shell the variables of a rank. An mpiexec that is started from there adds its own. */
static gboolean
is_slurm_shell (GStrv variables)
{
  return g_environ_getenv (variables, "SLURM_PROCID") != NULL
         && g_environ_getenv (variables, "OMPI_COMM_WORLD_RANK") == NULL
         && g_environ_getenv (variables, "MV2_COMM_WORLD_RANK") == NULL
         && g_environ_getenv (variables, "MPI_LOCALNRANKS") == NULL;
}

gboolean
pfo_rank_from_environment (PfoRank *rank, const char *const *environment)
{
  /* mpirun's go first, since inside a Slurm job all its ranks may inherit one SLURM_PROCID. */
  static const struct
  {
    const char *rank, *size;
    int min_size;
  } launchers[] = {
    { "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", 1 },
    { "PMI_RANK", "PMI_SIZE", 1 },
    { "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", 1 },
    { "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", 2 }, /* one task is an interactive shell */
  };
  static const char *const job_marks[] = { "PMIX_NAMESPACE", "PMI_KVSNAME", "PMI_JOBID", "SLURM_JOB_ID" };
  GStrv variables = (GStrv) environment;

  for (guint i = 0; i < G_N_ELEMENTS (launchers); i++)
    {
      *rank = (PfoRank){ to_count (g_environ_getenv (variables, launchers[i].rank)),
                         to_count (g_environ_getenv (variables, launchers[i].size)) };
      if (rank->rank < 0 || rank->rank >= rank->size || rank->size < launchers[i].min_size)
        continue;
      if (is_slurm_shell (variables) && rank->size == 1)
        continue;
      for (guint k = 0; k < G_N_ELEMENTS (job_marks) && rank->job[0] == '\0'; k++)
        if (g_environ_getenv (variables, job_marks[k]) != NULL)
          {
            /* A digest, as Open MPI's has the host's name in it. */
            g_autofree char *digest =
                g_compute_checksum_for_string (G_CHECKSUM_SHA256, g_environ_getenv (variables, job_marks[k]), -1);

            g_snprintf (rank->job, sizeof rank->job, "%.12s", digest);
          }
      return TRUE;
    }
  return FALSE;
}

static guint
count_workers (const PfoProfile *profile)
{
  double most = 0;
  guint n_workers = 0;

  for (guint i = 0; i < profile->thread_costs->len; i++)
    most = MAX (most, g_array_index (profile->thread_costs, PfoThreadCost, i).share);
  for (guint i = 0; i < profile->thread_costs->len; i++)
    {
      const PfoThreadCost *cost = &g_array_index (profile->thread_costs, PfoThreadCost, i);

      n_workers += cost->function == PFO_NONE && cost->share >= WORKER_FRACTION * most;
    }
  return MAX (n_workers, 1);
}

PfoStudy *
pfo_study_new_for_rank (const PfoRun *recorded, const PfoRank *rank, const char *name, GError **error)
{
  g_autoptr (PfoRun) run = pfo_run_merge (&(PfoRankRun){ recorded, rank->rank }, 1, NULL, NULL);
  g_autofree char *number = g_strdup_printf ("%d", rank->rank);
  g_autofree char *size = g_strdup_printf ("%d", rank->size);
  g_autofree char *run_name = g_strdup_printf ("%s/rank-%d", name, rank->rank);

  run->name = pfo_run_intern (run, name, -1);
  run->workers = count_workers (pfo_run_find_profile (recorded, NULL));
  pfo_run_set_fact (run, FACT_RANK, number);
  pfo_run_set_fact (run, FACT_SIZE, size);
  pfo_run_set_fact (run, FACT_JOB, rank->job);
  if (!pfo_run_freeze (run, NULL, error))
    return NULL;

  PfoStudy *study = pfo_study_new ();

  pfo_study_add_run (study, run_name, run);
  return study;
}

static int
rank_of (const PfoRun *run)
{
  return run->name != NULL ? to_count (pfo_run_get_fact (run, FACT_RANK)) : -1;
}

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  return ((const PfoRankRun *) a)->rank - ((const PfoRankRun *) b)->rank;
}

/* An array of PfoRankRun for each job. A rank that comes again belongs to another job. */
static GPtrArray *
group_ranks (const GPtrArray *runs)
{
  GPtrArray *jobs = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) times_seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < runs->len; i++)
    {
      PfoRankRun rank = { runs->pdata[i], rank_of (runs->pdata[i]) };

      if (rank.rank < 0)
        continue;

      g_autofree char *size = g_strdup_printf ("%d", to_count (pfo_run_get_fact (rank.run, FACT_SIZE)));
      g_autofree char *job = g_strjoin ("\t", rank.run->name, size, pfo_run_get_fact (rank.run, FACT_JOB), NULL);
      char *member = g_strdup_printf ("%s\t%d", job, rank.rank);
      guint n_earlier = GPOINTER_TO_UINT (g_hash_table_lookup (times_seen, member));
      g_autofree char *key = g_strdup_printf ("%s\t%u", job, n_earlier);
      GArray *ranks = g_hash_table_lookup (by_key, key);

      g_hash_table_insert (times_seen, member, GUINT_TO_POINTER (n_earlier + 1));
      if (ranks == NULL)
        {
          ranks = g_array_new (FALSE, FALSE, sizeof (PfoRankRun));
          g_hash_table_insert (by_key, g_steal_pointer (&key), ranks);
          g_ptr_array_add (jobs, ranks);
        }
      g_array_append_val (ranks, rank);
    }
  return jobs;
}

static void
drop_fact (PfoRun *run, const char *key)
{
  for (guint i = run->facts->len; i-- > 0;)
    if (g_str_equal (g_array_index (run->facts, PfoFact, i).key, key))
      g_array_remove_index (run->facts, i);
}

/* Puts `merged` where the first of the ranks stood, and takes the others out. */
static void
replace_ranks (PfoStudy *study, const GArray *ranks, const PfoRun *merged)
{
  gboolean is_placed = FALSE;

  for (guint i = 0; i < ranks->len; i++)
    pfo_study_replace_repeat (study, g_array_index (ranks, PfoRankRun, i).run, merged);
  for (guint i = 0; i < study->runs->len;)
    {
      PfoStudyRun *run = pfo_study_run (study, i);
      gboolean holds_it = FALSE;

      while (g_ptr_array_remove (run->repeats, (gpointer) merged))
        holds_it = TRUE;
      if (holds_it && !is_placed)
        {
          g_ptr_array_add (run->repeats, pfo_run_ref (merged));
          if (!run->named)
            pfo_study_rename_run_freely (study, i, merged->name);
          is_placed = TRUE;
        }
      if (run->repeats->len == 0)
        pfo_study_remove_run (study, i);
      else
        i++;
    }
}

static gboolean
merge_job (PfoStudy *study, GArray *ranks, const PfoJob *job, GError **error)
{
  g_array_sort (ranks, compare_ranks);

  g_autoptr (PfoRun) merged = pfo_run_merge ((const PfoRankRun *) (void *) ranks->data, ranks->len, job, error);

  if (merged == NULL)
    return FALSE;
  drop_fact (merged, FACT_RANK);
  drop_fact (merged, FACT_JOB);
  if (!pfo_run_freeze (merged, job, error))
    return FALSE;

  int size = to_count (pfo_run_get_fact (merged, FACT_SIZE));

  if (size > (int) ranks->len)
    {
      g_autofree char *warning = g_strdup_printf (
          _ ("Only %1$u of the job’s %2$d ranks are here, and the figures are theirs alone."), ranks->len, size);

      pfo_study_warn (study, merged->name, warning);
    }
  replace_ranks (study, ranks, merged);
  return TRUE;
}

gboolean
pfo_study_merge_ranks (PfoStudy *study, const PfoJob *job, GError **error)
{
  g_autoptr (GPtrArray) runs = pfo_study_list_repeats (study);
  g_autoptr (GPtrArray) jobs = group_ranks (runs);

  for (guint i = 0; i < jobs->len; i++)
    if (((GArray *) jobs->pdata[i])->len > 1 && !merge_job (study, jobs->pdata[i], job, error))
      return FALSE;
  return TRUE;
}
