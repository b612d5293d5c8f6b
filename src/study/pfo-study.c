#include "study/pfo-study.h"

#include "model/pfo-variant.h"
#include "study/pfo-study-slides.h"

static PfoStudyRun *
run_new (const char *name)
{
  PfoStudyRun *run = g_new0 (PfoStudyRun, 1);

  run->name = g_utf8_make_valid (name, -1);
  run->repeats = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_run_unref);
  return run;
}

static void
run_free (gpointer data)
{
  PfoStudyRun *run = data;

  g_free (run->name);
  g_free (run->revision);
  g_free (run->input);
  g_free (run->own_name);
  g_ptr_array_unref (run->repeats);
  g_free (run);
}

static void
alias_free (gpointer data)
{
  PfoAlias *alias = data;

  g_free (alias->symbol);
  g_free (alias->module);
  g_free (alias->group);
  g_free (alias);
}

static void
slide_free (gpointer data)
{
  PfoSlide *slide = data;

  g_free (slide->title);
  g_free (slide->note);
  g_variant_unref (slide->request);
  g_free (slide);
}

PfoStudy *
pfo_study_new (void)
{
  PfoStudy *study = g_new0 (PfoStudy, 1);

  study->runs = g_ptr_array_new_with_free_func (run_free);
  study->aliases = g_ptr_array_new_with_free_func (alias_free);
  study->slides = g_ptr_array_new_with_free_func (slide_free);
  study->notes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  study->source_folders = g_ptr_array_new_with_free_func (g_free);
  study->source_choices = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  study->category_rules = g_ptr_array_new_with_free_func (g_free);
  study->warnings = g_ptr_array_new_with_free_func (g_free);
  study->inputs = g_ptr_array_new_with_free_func (g_free);
  return study;
}

PfoStudy *
pfo_study_copy (const PfoStudy *study)
{
  PfoStudy *copy = pfo_study_new ();

  pfo_study_append (copy, study);
  copy->sysroot = g_strdup (study->sysroot);
  copy->symbol_folders = g_strdupv (study->symbol_folders);
  copy->allow_network = study->allow_network;
  return copy;
}

void
pfo_study_free (PfoStudy *study)
{
  g_ptr_array_unref (study->runs);
  g_free (study->event);
  g_free (study->title);
  g_ptr_array_unref (study->aliases);
  g_ptr_array_unref (study->slides);
  g_hash_table_unref (study->notes);
  g_ptr_array_unref (study->source_folders);
  g_hash_table_unref (study->source_choices);
  g_ptr_array_unref (study->category_rules);
  g_ptr_array_unref (study->warnings);
  g_ptr_array_unref (study->inputs);
  g_free (study->sysroot);
  g_strfreev (study->symbol_folders);
  g_free (study);
}

guint
pfo_study_find_run (const PfoStudy *study, const char *name)
{
  for (guint i = 0; i < study->runs->len; i++)
    if (g_str_equal (pfo_study_run (study, i)->name, name))
      return i;
  return PFO_NONE;
}

static guint
first_free_colour (const PfoStudy *study)
{
  g_autofree gboolean *taken = g_new0 (gboolean, study->runs->len + 1);
  guint colour = 0;

  for (guint i = 0; i < study->runs->len; i++)
    if (pfo_study_run (study, i)->colour < study->runs->len)
      taken[pfo_study_run (study, i)->colour] = TRUE;
  while (taken[colour])
    colour++;
  return colour;
}

PfoStudyRun *
pfo_study_add_run (PfoStudy *study, const char *name, const PfoRun *repeat)
{
  PfoStudyRun *run = run_new (name);

  if (pfo_study_find_run (study, run->name) != PFO_NONE)
    {
      g_autofree char *wanted = g_steal_pointer (&run->name);
      g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);

      for (guint i = 0; i < study->runs->len; i++)
        g_hash_table_add (taken, pfo_study_run (study, i)->name);
      for (guint number = 2; run->name == NULL || g_hash_table_contains (taken, run->name); number++)
        {
          g_free (run->name);
          run->name = g_strdup_printf ("%s (%u)", wanted, number);
        }
    }
  run->colour = first_free_colour (study);
  g_ptr_array_add (run->repeats, pfo_run_ref (repeat));
  g_ptr_array_add (study->runs, run);
  return run;
}

gboolean
pfo_study_rename_run (PfoStudy *study, guint index, const char *name)
{
  PfoStudyRun *run = pfo_study_run (study, index);
  g_autofree char *clean = g_strstrip (g_utf8_make_valid (name, -1));
  guint holder = pfo_study_find_run (study, clean);

  if (*clean == '\0' || (holder != PFO_NONE && holder != index))
    return FALSE;
  pfo_study_rename_in_slides (study, run->name, clean);
  g_free (run->name);
  run->name = g_steal_pointer (&clean);
  run->named = TRUE;
  g_clear_pointer (&run->input, g_free);
  return TRUE;
}

void
pfo_study_rename_run_freely (PfoStudy *study, guint index, const char *name)
{
  g_autofree char *numbered = g_strdup (name);

  for (guint n = 2; !pfo_study_rename_run (study, index, numbered) && n <= study->runs->len; n++)
    {
      g_free (numbered);
      numbered = g_strdup_printf ("%s (%u)", name, n);
    }
}

static void
restore_baseline (PfoStudy *study, gconstpointer run)
{
  if (!g_ptr_array_find (study->runs, run, &study->baseline))
    study->baseline = 0;
}

void
pfo_study_move_run (PfoStudy *study, guint from, guint to)
{
  const PfoStudyRun *baseline = pfo_study_run (study, study->baseline);
  PfoStudyRun *run = g_ptr_array_steal_index (study->runs, from);

  g_ptr_array_insert (study->runs, (gint) MIN (to, study->runs->len), run);
  restore_baseline (study, baseline);
}

void
pfo_study_remove_run (PfoStudy *study, guint index)
{
  const PfoStudyRun *baseline = pfo_study_run (study, study->baseline);
  PfoStudyRun *run = g_ptr_array_steal_index (study->runs, index);

  restore_baseline (study, baseline);
  run_free (run);
}

void
pfo_study_group_runs (PfoStudy *study, guint into, guint from)
{
  GPtrArray *repeats = pfo_study_run (study, from)->repeats;

  if (into == from)
    return;
  while (repeats->len > 0)
    g_ptr_array_add (pfo_study_run (study, into)->repeats, g_ptr_array_steal_index (repeats, 0));
  if (study->baseline == from)
    study->baseline = into;
  pfo_study_remove_run (study, from);
}

void
pfo_study_ungroup_run (PfoStudy *study, guint index)
{
  PfoStudyRun *group = pfo_study_run (study, index);

  for (guint place = index + 1; group->repeats->len > 1; place++)
    {
      g_autoptr (PfoRun) repeat = g_ptr_array_steal_index (group->repeats, 1);
      PfoStudyRun *run = pfo_study_add_run (study, group->name, repeat);

      run->hidden = group->hidden;
      run->workers = group->workers;
      run->revision = g_strdup (group->revision);
      pfo_study_move_run (study, study->runs->len - 1, place);
    }
}

guint
pfo_study_run_get_workers (const PfoStudyRun *run)
{
  return run->workers > 0 ? run->workers : pfo_study_run_repeat (run, 0)->workers;
}

static gpointer
alias_copy (gconstpointer data, gpointer unused)
{
  const PfoAlias *alias = data;
  const PfoAlias copy = { g_strdup (alias->symbol), g_strdup (alias->module), g_strdup (alias->group) };

  return g_memdup2 (&copy, sizeof copy);
}

GPtrArray *
pfo_study_dup_aliases (const PfoStudy *study)
{
  return g_ptr_array_copy (study->aliases, alias_copy, NULL);
}

void
pfo_study_set_alias (PfoStudy *study, const char *symbol, const char *module, const char *group)
{
  PfoAlias *alias = g_new (PfoAlias, 1);

  /* Copied first, since the arguments may belong to the alias that is replaced. */
  *alias = (PfoAlias){ g_strdup (symbol), g_strdup (module), g_strdup (group) };
  for (guint i = study->aliases->len; i-- > 0;)
    {
      const PfoAlias *old = g_ptr_array_index (study->aliases, i);

      if (g_str_equal (old->symbol, alias->symbol) && g_strcmp0 (old->module, alias->module) == 0)
        g_ptr_array_remove_index (study->aliases, i);
    }
  if (alias->group != NULL)
    g_ptr_array_add (study->aliases, alias);
  else
    alias_free (alias);
}

void
pfo_study_set_note (PfoStudy *study, const char *row_key, const char *text)
{
  if (text == NULL || *text == '\0')
    g_hash_table_remove (study->notes, row_key);
  else
    g_hash_table_replace (study->notes, g_strdup (row_key), g_strdup (text));
}

PfoSlide *
pfo_study_add_slide (PfoStudy *study, const char *title, const char *note, GVariant *request)
{
  PfoSlide *slide = g_new (PfoSlide, 1);

  *slide = (PfoSlide){ g_strdup (title), g_strdup (note), g_variant_ref_sink (pfo_variant_freeze (request)) };
  g_ptr_array_add (study->slides, slide);
  return slide;
}

static void
add_once (GPtrArray *strings, const char *text)
{
  if (!g_ptr_array_find_with_equal_func (strings, text, g_str_equal, NULL))
    g_ptr_array_add (strings, g_strdup (text));
}

void
pfo_study_add_source_folder (PfoStudy *study, const char *folder)
{
  add_once (study->source_folders, folder);
}

void
pfo_study_replace_repeat (PfoStudy *study, const PfoRun *old, const PfoRun *repeat)
{
  g_autoptr (PfoRun) kept = pfo_run_ref (old);

  for (guint i = 0; i < study->runs->len; i++)
    {
      GPtrArray *repeats = pfo_study_run (study, i)->repeats;

      for (guint k = 0; k < repeats->len; k++)
        if (repeats->pdata[k] == kept)
          {
            repeats->pdata[k] = pfo_run_ref (repeat);
            pfo_run_unref (kept);
          }
    }
}

GPtrArray *
pfo_study_list_repeats (const PfoStudy *study)
{
  GPtrArray *runs = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_run_unref);

  for (guint i = 0; i < study->runs->len; i++)
    for (guint repeat = 0; repeat < pfo_study_run (study, i)->repeats->len; repeat++)
      g_ptr_array_add (runs, pfo_run_ref (pfo_study_run_repeat (pfo_study_run (study, i), repeat)));
  return runs;
}

void
pfo_study_warn (PfoStudy *study, const char *input, const char *warning)
{
  g_autofree char *raw = g_strdup_printf ("%s: %s", input, warning);
  g_autofree char *sentence = g_utf8_make_valid (raw, -1);

  add_once (study->warnings, sentence);
}

static void
append_run (PfoStudy *study, const PfoStudyRun *run, gboolean keep_colour)
{
  PfoStudyRun *copy = pfo_study_add_run (study, run->name, pfo_study_run_repeat (run, 0));

  for (guint repeat = 1; repeat < run->repeats->len; repeat++)
    g_ptr_array_add (copy->repeats, pfo_run_ref (pfo_study_run_repeat (run, repeat)));
  if (keep_colour)
    copy->colour = run->colour;
  copy->hidden = run->hidden;
  copy->named = run->named;
  copy->workers = run->workers;
  copy->revision = g_strdup (run->revision);
  copy->input = g_strdup (run->input);
  copy->own_name = g_strdup (run->own_name);
}

static void
insert_copy (gpointer key, gpointer value, gpointer table)
{
  g_hash_table_replace (table, g_strdup (key), g_strdup (value));
}

void
pfo_study_append (PfoStudy *study, const PfoStudy *other)
{
  gboolean was_empty = study->runs->len == 0;

  if (was_empty)
    {
      study->baseline = other->baseline;
      g_free (study->event);
      study->event = g_strdup (other->event);
      g_free (study->title);
      study->title = g_strdup (other->title);
    }
  for (guint i = 0; i < other->runs->len; i++)
    append_run (study, pfo_study_run (other, i), was_empty);
  if (!was_empty)
    pfo_study_settle_names (study);
  for (guint i = 0; i < other->aliases->len; i++)
    {
      const PfoAlias *alias = g_ptr_array_index (other->aliases, i);

      pfo_study_set_alias (study, alias->symbol, alias->module, alias->group);
    }
  for (guint i = 0; i < other->slides->len; i++)
    {
      const PfoSlide *slide = g_ptr_array_index (other->slides, i);

      pfo_study_add_slide (study, slide->title, slide->note, slide->request);
    }
  g_hash_table_foreach (other->notes, insert_copy, study->notes);
  g_hash_table_foreach (other->source_choices, insert_copy, study->source_choices);
  for (guint i = 0; i < other->source_folders->len; i++)
    add_once (study->source_folders, g_ptr_array_index (other->source_folders, i));
  for (guint i = 0; i < other->category_rules->len; i++)
    add_once (study->category_rules, g_ptr_array_index (other->category_rules, i));
  for (guint i = 0; i < other->warnings->len; i++)
    add_once (study->warnings, g_ptr_array_index (other->warnings, i));
  for (guint i = 0; i < other->inputs->len; i++)
    g_ptr_array_add (study->inputs, g_strdup (g_ptr_array_index (other->inputs, i)));
}
