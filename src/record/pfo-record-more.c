/* Adding rounds to a study that was recorded earlier. */
#include "record/pfo-record.h"

#include <glib/gi18n.h>

static const PfoRun *
get_last (const PfoStudyRun *run)
{
  return pfo_study_run_repeat (run, run->repeats->len - 1);
}

/* The last repeat that Perfolio recorded of a program, in the runs that are shown; or NULL. An anonymised study no
 * longer says where its programs ran. */
static const PfoRun *
find_model (const PfoStudy *study)
{
  for (guint i = study->runs->len; i-- > 0;)
    if (!pfo_study_run (study, i)->hidden && get_last (pfo_study_run (study, i))->execution.session != 0
        && pfo_run_get_fact (get_last (pfo_study_run (study, i)), PFO_FACT_DIRECTORY) != NULL)
      return get_last (pfo_study_run (study, i));
  return NULL;
}

gboolean
pfo_record_can_add_rounds (const PfoStudy *study)
{
  return find_model (study) != NULL;
}

static gboolean
add_program (PfoRecordPlan *plan, const PfoStudyRun *run, const PfoRun *model, GError **error)
{
  const char *command = pfo_run_get_fact (get_last (run), PFO_FACT_COMMAND);
  g_auto (GStrv) arguments = NULL;

  if (g_strcmp0 (get_last (run)->execution.environment, model->execution.environment) != 0)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_USAGE,
                           _ ("These runs differ in their thread counts. Add rounds to them with “perfolio-cli record "
                              "--append” and the first command's other options."));
      return FALSE;
    }
  if (!g_shell_parse_argv (command != NULL ? command : "", NULL, &arguments, error))
    return FALSE;
  pfo_record_plan_add_program (plan, run->name, (const char *const *) arguments);
  return TRUE;
}

PfoRecordPlan *
pfo_record_plan_new_for_more (const PfoStudy *study, GError **error)
{
  g_autoptr (PfoRecordPlan) plan = pfo_record_plan_new ();
  const PfoRun *model = find_model (study);

  if (model == NULL)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                           _ ("Rounds can be added only to programs that Perfolio recorded."));
      return NULL;
    }
  for (guint i = 0; i < study->runs->len; i++)
    {
      const PfoStudyRun *run = pfo_study_run (study, i);

      if (!run->hidden && get_last (run)->execution.session == model->execution.session
          && !add_program (plan, run, model, error))
        return NULL;
    }

  const PfoExecution *execution = &model->execution;
  const PfoProfile *profile = pfo_run_find_profile (model, NULL);

  plan->earlier = pfo_study_copy (study);
  plan->folder = g_strdup (pfo_run_get_fact (model, PFO_FACT_DIRECTORY));
  plan->event = g_strdup (profile != NULL ? profile->event : NULL);
  plan->frequency = execution->frequency;
  plan->duration = execution->duration;
  plan->until = execution->until;
  plan->expected_status = execution->expected_status;
  plan->stack_bytes = execution->stack_bytes;
  plan->stacks = execution->stack_bytes > 0  ? PFO_STACKS_DWARF
                 : execution->without_stacks ? PFO_STACKS_NONE
                                             : PFO_STACKS_FRAME_POINTERS;
  if (execution->environment != NULL && !g_shell_parse_argv (execution->environment, NULL, &plan->environment, error))
    return NULL;
  return g_steal_pointer (&plan);
}

void
pfo_record_add_to_study (PfoStudy *study, const PfoStudy *recorded, const PfoRecordPlan *plan)
{
  g_autoptr (PfoStudy) rest = pfo_study_copy (recorded);

  for (guint i = rest->runs->len; plan->earlier != NULL && i-- > 0;)
    {
      const PfoStudyRun *more = pfo_study_run (rest, i);
      guint index = pfo_study_find_run (study, more->name);

      if (index == PFO_NONE)
        continue;
      for (guint r = 0; r < more->repeats->len; r++)
        g_ptr_array_add (pfo_study_run (study, index)->repeats, pfo_run_ref (pfo_study_run_repeat (more, r)));
      pfo_study_remove_run (rest, i);
    }
  pfo_study_append (study, rest);
}
