#include "study/pfo-study-sources.h"

#include <glib/gi18n.h>
#include <string.h>

/* The name, checksum, time of the build, state, revision, and the text's number from 1. */
#define SOURCE_TYPE "(smsxumsu)"

PfoSources *
pfo_study_new_sources (const PfoStudy *study)
{
  g_autofree const char **folders = g_new0 (const char *, study->source_folders->len + 1);

  for (guint i = 0; i < study->source_folders->len; i++)
    folders[i] = study->source_folders->pdata[i];
  return pfo_sources_new (folders, study->source_choices);
}

gboolean
pfo_study_set_revision (PfoStudy *study, const char *setting, GError **error)
{
  const char *equals = strrchr (setting, '=');
  g_autofree char *name = equals != NULL ? g_strndup (setting, (gsize) (equals - setting)) : NULL;
  guint index = name != NULL ? pfo_study_find_run (study, name) : PFO_NONE;

  if (index == PFO_NONE)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE,
                   _ ("“%1$s” names no run. Give a run’s name and a git revision, such as “%2$s=HEAD~1”."), setting,
                   study->runs->len > 0 ? pfo_study_run (study, 0)->name : "old");
      return FALSE;
    }
  g_free (pfo_study_run (study, index)->revision);
  pfo_study_run (study, index)->revision = equals[1] != '\0' ? g_utf8_make_valid (equals + 1, -1) : NULL;
  return TRUE;
}

void
pfo_study_pack_sources (const PfoStudy *study, GVariantBuilder *packed)
{
  GVariantBuilder texts = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aay"));
  GVariantBuilder all = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa" SOURCE_TYPE));
  g_autoptr (GHashTable) numbers = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) repeats = pfo_study_list_repeats (study);

  for (guint r = 0; r < repeats->len; r++)
    {
      g_autoptr (GPtrArray) sources = pfo_run_list_sources (repeats->pdata[r]);

      g_variant_builder_open (&all, G_VARIANT_TYPE ("a" SOURCE_TYPE));
      for (guint i = 0; i < sources->len; i++)
        {
          const PfoSourceFile *source = sources->pdata[i];

          if (source->text != NULL && !g_hash_table_contains (numbers, source->text))
            {
              g_hash_table_insert (numbers, source->text, GUINT_TO_POINTER (g_hash_table_size (numbers) + 1));
              g_variant_builder_add_value (
                  &texts,
                  g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, source->text->content, source->text->length, 1));
            }
          g_variant_builder_add (&all, SOURCE_TYPE, source->file, source->checksum, source->built, source->state,
                                 source->revision, GPOINTER_TO_UINT (g_hash_table_lookup (numbers, source->text)));
        }
      g_variant_builder_close (&all);
    }
  g_variant_builder_add (packed, "{sv}", "source_texts", g_variant_builder_end (&texts));
  g_variant_builder_add (packed, "{sv}", "source_files", g_variant_builder_end (&all));
}

static PfoSourceText *
unpack_text (GVariant *stored)
{
  gsize length;
  const char *data = g_variant_get_fixed_array (stored, &length, 1);

  return pfo_source_text_new (data, (gssize) length);
}

static void
unpack_files (PfoRun *run, GVariant *files, const GPtrArray *texts)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_source_file_unref);
  const char *file, *checksum, *revision;
  guint32 state, number;
  GVariantIter iter;
  gint64 built;

  g_variant_iter_init (&iter, files);
  while (g_variant_iter_loop (&iter, "(&sm&sxum&su)", &file, &checksum, &built, &state, &revision, &number))
    {
      PfoSourceFile *source = pfo_source_file_new (file, checksum, built);
      const PfoSourceText *text = number > 0 && number <= texts->len ? texts->pdata[number - 1] : NULL;

      if (text == NULL)
        source->state = state == PFO_SOURCE_OTHER ? PFO_SOURCE_OTHER : PFO_SOURCE_MISSING;
      else
        source->state = state > PFO_SOURCE_OTHER && state < PFO_SOURCE_N_STATES ? state : PFO_SOURCE_UNCHECKED;
      source->text = text != NULL ? pfo_source_text_ref (text) : NULL;
      source->revision = g_strdup (revision);
      g_ptr_array_add (sources, source);
    }
  pfo_run_put_sources (run, sources);
}

void
pfo_study_unpack_sources (PfoStudy *study, GVariant *packed)
{
  g_autoptr (GVariant) stored = g_variant_lookup_value (packed, "source_texts", G_VARIANT_TYPE ("aay"));
  g_autoptr (GVariant) all = g_variant_lookup_value (packed, "source_files", G_VARIANT_TYPE ("aa" SOURCE_TYPE));
  g_autoptr (GPtrArray) repeats = pfo_study_list_repeats (study);
  g_autoptr (GPtrArray) texts = g_ptr_array_new ();

  for (gsize i = 0; stored != NULL && i < g_variant_n_children (stored); i++)
    {
      g_autoptr (GVariant) text = g_variant_get_child_value (stored, i);

      g_ptr_array_add (texts, unpack_text (text));
    }
  for (gsize r = 0; all != NULL && r < MIN (g_variant_n_children (all), repeats->len); r++)
    {
      g_autoptr (GVariant) files = g_variant_get_child_value (all, r);

      unpack_files (repeats->pdata[r], files, texts);
    }
  for (guint i = 0; i < texts->len; i++)
    g_clear_pointer ((PfoSourceText **) &texts->pdata[i], pfo_source_text_unref);
}

void
pfo_run_unpack_plain_sources (PfoRun *run, GVariant *texts)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_source_file_unref);
  GVariantIter iter;
  const char *file;
  GVariant *stored;

  g_variant_iter_init (&iter, texts);
  while (g_variant_iter_loop (&iter, "(&s@ay)", &file, &stored))
    {
      PfoSourceFile *source = pfo_source_file_new (file, NULL, 0);

      source->text = unpack_text (stored);
      source->state = source->text != NULL ? PFO_SOURCE_UNCHECKED : PFO_SOURCE_MISSING;
      g_ptr_array_add (sources, source);
    }
  pfo_run_put_sources (run, sources);
}
