/* From a run and a filter to the derived run. */
#include "analysis/filter/pfo-filter.h"

#include <glib/gi18n.h>

#include "analysis/filter/pfo-stack-edit.h"
#include "base/pfo-index.h"

typedef struct
{
  const PfoRun *run;
  guint8 *threads;    /* by thread, whether it stays; NULL where all do */
  guint64 start, end; /* nanoseconds */
  PfoId *nodes;       /* from pfo_stack_edit_apply() */
  gboolean narrows;   /* only a part of the run is left */
} Selection;

static void
note_skipped (GPtrArray *notes, const PfoFilterStep *step, const char *reason)
{
  g_autofree char *label = pfo_filter_step_label (step);

  if (notes != NULL)
    g_ptr_array_add (notes, g_strdup_printf (_ ("The filter “%s” is not applied. %s"), label, reason));
}

static gboolean
has_samples (const PfoRun *run, gboolean timed)
{
  for (guint i = 0; i < run->profiles->len; i++)
    {
      const PfoProfile *profile = g_ptr_array_index (run->profiles, i);

      if (profile->samples->len > 0 && (profile->timed || !timed))
        return TRUE;
    }
  return FALSE;
}

static gboolean
has_inlined_frames (const PfoRun *run)
{
  for (guint i = 0; i < run->frames->len; i++)
    if (pfo_run_frame (run, i)->inlined)
      return TRUE;
  return FALSE;
}

static gboolean
thread_fits (const PfoThread *thread, const PfoFilterStep *step, gboolean by_name)
{
  if (by_name)
    return step->name != NULL && g_strcmp0 (thread->name, step->name) == 0;
  if (step->id < 0)
    return FALSE;
  if (step->kind == PFO_FILTER_THREAD)
    return thread->tid == step->id;
  return (thread->rank >= 0 ? thread->rank : thread->pid) == step->id;
}

static gboolean
select_threads (Selection *selection, const PfoFilterStep *step, GPtrArray *notes)
{
  guint n_threads = selection->run->threads->len;
  g_autofree guint8 *fits = g_new0 (guint8, n_threads + 1);
  gboolean any = FALSE;
  guint pass = 0;

  for (; pass < 2 && !any; pass++)
    for (guint t = 0; t < n_threads; t++)
      any |= fits[t] = thread_fits (pfo_run_thread (selection->run, t), step, pass == 1);
  if (!any)
    return FALSE;
  if (pass == 2 && step->id >= 0 && notes != NULL)
    g_ptr_array_add (
        notes,
        g_strdup_printf (_ ("The run has other thread numbers, so all threads named “%s” are kept."), step->name));
  for (guint t = 0; selection->threads != NULL && t < n_threads; t++)
    fits[t] &= selection->threads[t];
  g_free (selection->threads);
  selection->threads = g_steal_pointer (&fits);
  return TRUE;
}

static guint64
to_nanoseconds (double seconds)
{
  return (guint64) (CLAMP (seconds, 0, 1e10) * 1e9);
}

static void
select_part (Selection *selection, const PfoFilterStep *step, GPtrArray *notes)
{
  if (step->kind == PFO_FILTER_TIME && !has_samples (selection->run, TRUE))
    note_skipped (notes, step, _ ("Only a recording keeps the times of its samples."));
  else if (step->kind <= PFO_FILTER_PROCESS && !select_threads (selection, step, notes))
    note_skipped (notes, step, _ ("The run has no such thread or process."));
  else if (step->kind <= PFO_FILTER_EXCLUDE)
    {
      selection->narrows = TRUE;
      if (step->kind == PFO_FILTER_TIME)
        {
          selection->start = to_nanoseconds (step->start);
          selection->end = to_nanoseconds (step->end);
        }
    }
}

static gboolean
keeps_thread (const Selection *selection, PfoId thread)
{
  return selection->threads == NULL || (thread != PFO_NONE && selection->threads[thread]);
}

static void
select_samples (const Selection *selection, PfoProfile *profile)
{
  double all = 0, kept = 0;
  guint n_kept = 0;

  for (guint i = 0; i < profile->samples->len; i++)
    {
      PfoSample sample = pfo_samples_get (profile->samples, i);

      all += sample.weight;
      sample.node = selection->nodes[sample.node];
      if (sample.node == PFO_NONE || !keeps_thread (selection, sample.thread)
          || (profile->timed && (sample.time < selection->start || sample.time >= selection->end)))
        continue;
      kept += sample.weight;
      pfo_samples_set (profile->samples, n_kept++, sample);
    }
  if (n_kept == profile->samples->len)
    return;

  pfo_samples_set_size (profile->samples, n_kept);
  profile->seconds = kept > 0 ? profile->seconds * kept / profile->event_count : profile->seconds * 0;
  profile->event_count = kept;
  profile->n_samples = profile->timed ? n_kept : profile->n_samples == all ? kept : NAN;
  profile->lost = NAN;
}

static void
select_waits (const Selection *selection, GArray *waits)
{
  guint n_kept = 0;

  for (guint i = 0; i < waits->len; i++)
    {
      PfoWait wait = g_array_index (waits, PfoWait, i);

      wait.start = MAX (wait.start, selection->start);
      wait.end = MIN (wait.end, selection->end);
      if (wait.start <= wait.end && keeps_thread (selection, wait.thread))
        g_array_index (waits, PfoWait, n_kept++) = wait;
    }
  g_array_set_size (waits, n_kept);
}

/* By frame: the share of the samples that end there. */
static double *
sum_by_frame (const PfoRun *run, const PfoProfile *profile)
{
  double *shares = g_new0 (double, run->frames->len + 1);

  for (guint i = 0; i < profile->samples->len; i++)
    {
      const PfoSample sample = pfo_samples_get (profile->samples, i);

      shares[pfo_run_node (run, sample.node)->frame] += sample.weight * 100 / profile->event_count;
    }
  return shares;
}

static void
copy_code_figures (PfoColumns *to, const PfoColumns *from)
{
  for (PfoRole role = PFO_ROLE_VECTOR_SHARE; role <= PFO_ROLE_VECTOR_GAIN; role++)
    for (guint row = 0; from->by_role[role] != NULL && row < from->by_role[role]->numbers->len; row++)
      pfo_columns_set (to, role, row, pfo_columns_get (from, role, row));
}

typedef struct
{
  guint64 address;
  PfoId module;
} CodeAddress;

static gboolean
same_address (gconstpointer addresses, guint32 id, gconstpointer key)
{
  const CodeAddress *held = (const CodeAddress *) addresses + id, *wanted = key;

  return held->address == wanted->address && held->module == wanted->module;
}

static void
sum_instructions (const PfoRun *run, PfoProfile *profile, const GArray *listing, const double *frame_shares)
{
  g_autofree CodeAddress *addresses = g_new (CodeAddress, listing->len + 1);
  g_auto (PfoIndex) index = { 0 };

  g_array_append_vals (profile->instructions, listing->data, listing->len);
  for (guint i = 0; i < listing->len; i++)
    {
      PfoInstruction *instruction = &g_array_index (profile->instructions, PfoInstruction, i);

      instruction->share = 0;
      addresses[i] = (CodeAddress){ instruction->address, pfo_run_function (run, instruction->function)->module };
      pfo_index_insert (&index, pfo_hash_pair (addresses[i].address, addresses[i].module), i);
    }
  for (guint f = 0; f < run->frames->len; f++)
    {
      const PfoFrame *frame = pfo_run_frame (run, f);
      CodeAddress key = { frame->address, pfo_run_function (run, frame->function)->module };
      guint32 i = pfo_index_find (&index, pfo_hash_pair (key.address, key.module), same_address, addresses, &key);

      if (i != PFO_INDEX_NONE)
        g_array_index (profile->instructions, PfoInstruction, i).share += frame_shares[f];
    }
}

static PfoRun *
filter_samples (const PfoFilter *filter, const PfoRun *run, gboolean show_inlined, GPtrArray *notes)
{
  PfoRun *derived = pfo_run_derive (run, PFO_DERIVE_STACKS);
  Selection selection = { .run = run, .end = G_MAXUINT64 };

  for (guint i = 0; i < pfo_filter_get_n_steps (filter); i++)
    select_part (&selection, pfo_filter_get_step (filter, i), notes);
  selection.nodes = pfo_stack_edit_apply (filter, run, derived);
  derived->show_inlined = show_inlined;
  g_array_append_vals (derived->loops, run->loops->data, run->loops->len);
  select_waits (&selection, derived->waits);
  if (selection.narrows)
    {
      /* These describe the whole run, and would pass for figures of the part. */
      derived->elapsed = NAN;
      g_array_set_size (derived->counters, 0);
    }

  for (guint i = 0; i < run->profiles->len; i++)
    {
      const PfoProfile *whole = g_ptr_array_index (run->profiles, i);
      PfoProfile *profile = g_ptr_array_index (derived->profiles, i);
      g_autofree double *frame_shares = NULL;

      select_samples (&selection, profile);
      /* A focus on a leaf leaves stacks of one frame, which are stacks still. */
      profile->has_stacks = whole->has_stacks;
      if (!(profile->event_count > 0))
        continue;
      frame_shares = sum_by_frame (derived, profile);
      sum_instructions (derived, profile, whole->instructions, frame_shares);
      copy_code_figures (&profile->functions, &whole->functions);
      copy_code_figures (&profile->loops, &whole->loops);
    }
  if (notes != NULL && selection.narrows && !has_samples (derived, FALSE))
    g_ptr_array_add (notes, g_strdup (_ ("The filters leave nothing of this run.")));
  g_free (selection.threads);
  g_free (selection.nodes);
  return derived;
}

static void
clear_row (PfoColumns *columns, guint row)
{
  for (guint c = 0; c < columns->all->len; c++)
    if (!isnan (pfo_column_get (g_ptr_array_index (columns->all, c), row)))
      pfo_column_set (g_ptr_array_index (columns->all, c), row, NAN);
}

static void
scale_shares (PfoColumns *columns, double factor)
{
  static const PfoRole roles[] = { PFO_ROLE_SHARE, PFO_ROLE_OWN_SHARE, PFO_ROLE_TOTAL_SHARE };

  for (gsize r = 0; r < G_N_ELEMENTS (roles); r++)
    for (guint row = 0; columns->by_role[roles[r]] != NULL && row < columns->by_role[roles[r]]->numbers->len; row++)
      g_array_index (columns->by_role[roles[r]]->numbers, double, row) *=
          roles[r] == PFO_ROLE_TOTAL_SHARE ? NAN : factor;
}

/* Without stacks only a function's self cost can go. Totals and graphs would still hold it, so they go as well. */
static void
exclude_rows (const PfoRun *run, PfoProfile *profile, const guint8 *marks)
{
  double left = 100;
  guint n_lines = 0;

  for (PfoId f = 0; f < run->functions->len; f++)
    if (marks[f])
      {
        left -= fmax (pfo_columns_get (&profile->functions, PFO_ROLE_SHARE, f), 0);
        clear_row (&profile->functions, f);
      }
  for (PfoId loop = 0; loop < run->loops->len; loop++)
    if (marks[pfo_run_loop (run, loop)->function])
      clear_row (&profile->loops, loop);

  double part = left > 1e-6 ? left / 100 : 0, factor = part > 0 ? 1 / part : 0;

  scale_shares (&profile->functions, factor);
  scale_shares (&profile->loops, factor);
  for (guint i = 0; i < profile->lines->len; i++)
    {
      PfoLineCost line = g_array_index (profile->lines, PfoLineCost, i);

      line.share *= factor;
      if (!marks[line.function])
        g_array_index (profile->lines, PfoLineCost, n_lines++) = line;
    }
  g_array_set_size (profile->lines, n_lines);
  for (guint i = 0; i < profile->instructions->len; i++)
    {
      PfoInstruction *instruction = &g_array_index (profile->instructions, PfoInstruction, i);

      instruction->share *= marks[instruction->function] ? 0 : factor;
    }
  g_array_set_size (profile->fragments, 0);
  g_array_set_size (profile->edges, 0);
  g_array_set_size (profile->thread_costs, 0);
  profile->is_summed = FALSE;
  profile->seconds *= part;
  profile->event_count *= part;
  profile->threshold *= factor;
  profile->n_samples = profile->lost = NAN;
}

static PfoRun *
filter_rows (const PfoFilter *filter, PfoRun *run, GPtrArray *notes)
{
  PfoRun *derived = NULL;

  for (guint i = 0; i < pfo_filter_get_n_steps (filter); i++)
    {
      const PfoFilterStep *step = pfo_filter_get_step (filter, i);
      g_autofree guint8 *marks = NULL;

      if (step->kind != PFO_FILTER_EXCLUDE)
        {
          note_skipped (notes, step, _ ("It needs samples, as perf.data and the output of perf script have."));
          continue;
        }
      marks = pfo_stack_edit_mark_targets (run, step);
      if (memchr (marks, TRUE, run->functions->len) == NULL)
        continue;
      if (derived == NULL)
        {
          derived = pfo_run_derive (run, PFO_DERIVE_COSTS);
          derived->elapsed = NAN;
          if (notes != NULL)
            g_ptr_array_add (notes, g_strdup (_ ("Without stacks, the callees of an excluded function stay, and total "
                                                 "costs and calls are no longer known.")));
        }
      for (guint p = 0; p < derived->profiles->len; p++)
        exclude_rows (derived, g_ptr_array_index (derived->profiles, p), marks);
    }
  return derived != NULL ? derived : pfo_run_ref (run);
}

PfoRun *
pfo_filter_apply (const PfoFilter *filter, PfoRun *run, PfoInline inlined, GPtrArray *notes, const PfoJob *job,
                  GError **error)
{
  g_autoptr (PfoRun) source = NULL;
  g_autoptr (PfoRun) derived = NULL;
  gboolean show, needs_inlined;

  if (pfo_filter_get_inline (filter) != PFO_INLINE_DEFAULT)
    inlined = pfo_filter_get_inline (filter);
  show = inlined == PFO_INLINE_DEFAULT ? run->show_inlined : inlined == PFO_INLINE_SHOW;

  /* A step may name a function that exists only as an inlined frame. */
  needs_inlined = show;
  for (PfoFilterKind kind = PFO_FILTER_FOCUS; kind <= PFO_FILTER_MERGE; kind++)
    needs_inlined |= pfo_filter_find (filter, kind) != NULL;
  source = needs_inlined ? pfo_run_get_detailed (run, PFO_DETAIL_FULL, job, error) : pfo_run_ref (run);
  if (source == NULL)
    return NULL;

  if (!has_samples (source, FALSE))
    derived = filter_rows (filter, source, notes);
  else if (pfo_filter_get_n_steps (filter) > 0 || (show != source->show_inlined && has_inlined_frames (source)))
    derived = filter_samples (filter, source, show, notes);
  else
    return g_steal_pointer (&source);
  return pfo_run_freeze (derived, job, error) ? g_steal_pointer (&derived) : NULL;
}
