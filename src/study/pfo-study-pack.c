#include "study/pfo-study-pack.h"

#include <glib/gi18n.h>
#include <string.h>

#include "model/pfo-limits.h"
#include "study/pfo-run-pack.h"
#include "model/pfo-row-key.h"
#include "study/pfo-study-sources.h"

/* Paths and pasted text need not be UTF-8, as a GVariant string must. */
static GVariant *
pack_text (const char *text)
{
  return g_variant_new_take_string (g_utf8_make_valid (text != NULL ? text : "", -1));
}

static GVariant *
pack_strings (const GPtrArray *strings)
{
  GVariantBuilder all = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_STRING_ARRAY);

  for (guint i = 0; i < strings->len; i++)
    g_variant_builder_add_value (&all, pack_text (g_ptr_array_index (strings, i)));
  return g_variant_builder_end (&all);
}

/* Sorted, so that one study always gives the same bytes. */
static GVariant *
pack_map (GHashTable *map)
{
  GVariantBuilder all = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a{ss}"));
  g_autoptr (GList) keys = g_list_sort (g_hash_table_get_keys (map), (GCompareFunc) g_strcmp0);

  for (const GList *key = keys; key != NULL; key = key->next)
    g_variant_builder_add (&all, "{@s@s}", pack_text (key->data), pack_text (g_hash_table_lookup (map, key->data)));
  return g_variant_builder_end (&all);
}

static GVariant *
pack_study_run (const PfoStudyRun *run, PfoArrayWriter *arrays)
{
  GVariantBuilder packed = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  GVariantBuilder repeats = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(a{sv}a(say))"));

  for (guint i = 0; i < run->repeats->len; i++)
    g_variant_builder_add (&repeats, "(@a{sv}a(say))", pfo_run_pack (pfo_study_run_repeat (run, i), arrays, NULL, NULL),
                           NULL);
  g_variant_builder_add (&packed, "{sv}", "name", pack_text (run->name));
  g_variant_builder_add (&packed, "{sv}", "colour", g_variant_new_uint32 (run->colour));
  g_variant_builder_add (&packed, "{sv}", "hidden", g_variant_new_boolean (run->hidden));
  g_variant_builder_add (&packed, "{sv}", "named", g_variant_new_boolean (run->named));
  g_variant_builder_add (&packed, "{sv}", "workers", g_variant_new_uint32 (run->workers));
  if (run->revision != NULL)
    g_variant_builder_add (&packed, "{sv}", "revision", pack_text (run->revision));
  g_variant_builder_add (&packed, "{sv}", "repeats", g_variant_builder_end (&repeats));
  return g_variant_builder_end (&packed);
}

GVariant *
pfo_study_pack (const PfoStudy *study, PfoArrayWriter *arrays)
{
  GVariantBuilder packed = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  GVariantBuilder runs = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));
  GVariantBuilder aliases = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(smss)"));
  GVariantBuilder slides = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(msmsa{sv})"));

  for (guint i = 0; i < study->runs->len; i++)
    g_variant_builder_add_value (&runs, pack_study_run (pfo_study_run (study, i), arrays));
  for (guint i = 0; i < study->aliases->len; i++)
    {
      const PfoAlias *alias = g_ptr_array_index (study->aliases, i);

      g_variant_builder_add (&aliases, "(smss)", alias->symbol, alias->module, alias->group);
    }
  for (guint i = 0; i < study->slides->len; i++)
    {
      const PfoSlide *slide = g_ptr_array_index (study->slides, i);

      g_variant_builder_add (&slides, "(msms@a{sv})", slide->title, slide->note, slide->request);
    }

  if (study->title != NULL)
    g_variant_builder_add (&packed, "{sv}", "title", pack_text (study->title));
  if (study->event != NULL)
    g_variant_builder_add (&packed, "{sv}", "event", pack_text (study->event));
  g_variant_builder_add (&packed, "{sv}", "baseline", g_variant_new_uint32 (study->baseline));
  g_variant_builder_add (&packed, "{sv}", "aliases", g_variant_builder_end (&aliases));
  g_variant_builder_add (&packed, "{sv}", "slides", g_variant_builder_end (&slides));
  g_variant_builder_add (&packed, "{sv}", "notes", pack_map (study->notes));
  g_variant_builder_add (&packed, "{sv}", "source_choices", pack_map (study->source_choices));
  g_variant_builder_add (&packed, "{sv}", "source_folders", pack_strings (study->source_folders));
  g_variant_builder_add (&packed, "{sv}", "category_rules", pack_strings (study->category_rules));
  g_variant_builder_add (&packed, "{sv}", "warnings", pack_strings (study->warnings));
  pfo_study_pack_sources (study, &packed);
  if (arrays != NULL && pfo_array_writer_get_size (arrays) > 0)
    g_variant_builder_add (&packed, "{sv}", PFO_KEY_OF_LONG_ARRAYS, pfo_array_writer_describe (arrays));
  g_variant_builder_add (&packed, "{sv}", "entries", g_variant_builder_end (&runs));
  return g_variant_builder_end (&packed);
}

/* An iterator over the array under `key`; over nothing where the key is missing. */
static GVariantIter *
iterate (GVariant *packed, const char *key, const char *type)
{
  g_autoptr (GVariant) array = g_variant_lookup_value (packed, key, G_VARIANT_TYPE (type));

  if (array == NULL)
    array = g_variant_ref_sink (g_variant_new_array (g_variant_type_element (G_VARIANT_TYPE (type)), NULL, 0));
  return g_variant_iter_new (array);
}

static void
unpack_strings (GVariant *packed, const char *key, GPtrArray *strings)
{
  g_autoptr (GVariantIter) iter = iterate (packed, key, "as");
  char *text;

  while (g_variant_iter_next (iter, "s", &text))
    g_ptr_array_add (strings, text);
}

static void
unpack_map (GVariant *packed, const char *key, GHashTable *map)
{
  g_autoptr (GVariantIter) iter = iterate (packed, key, "a{ss}");
  char *from;
  char *to;

  while (g_variant_iter_next (iter, "{ss}", &from, &to))
    g_hash_table_replace (map, from, to);
}

static void
unpack_notes (GVariant *packed, PfoStudy *study)
{
  g_autoptr (GHashTable) saved = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  GHashTableIter iter;
  gpointer key, note;

  unpack_map (packed, "notes", saved);
  g_hash_table_iter_init (&iter, saved);
  while (g_hash_table_iter_next (&iter, &key, &note))
    {
      char *current = pfo_row_key_dup_current (key);
      const char *other = g_hash_table_lookup (study->notes, current);

      /* One loop may have been noted in two languages. */
      g_hash_table_insert (study->notes, current, g_strconcat (note, other != NULL ? " " : NULL, other, NULL));
    }
}

static gboolean
unpack_study_run (PfoStudy *study, GVariant *packed, PfoLongArrays *arrays, guint *n_runs, const PfoJob *job,
                  GError **error)
{
  g_autoptr (GVariantIter) repeats = iterate (packed, "repeats", "a(a{sv}a(say))");
  PfoStudyRun *run = NULL;
  const char *name = NULL;

  *n_runs += MIN (g_variant_iter_n_children (repeats), PFO_LIMIT_RUNS + 1);
  if (*n_runs > PFO_LIMIT_RUNS)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("There are more runs than the limit of %d"), PFO_LIMIT_RUNS);
      return FALSE;
    }
  if (!g_variant_lookup (packed, "name", "&s", &name) || g_variant_iter_n_children (repeats) == 0)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The study is damaged: a run is missing"));
      return FALSE;
    }

  for (gsize left = g_variant_iter_n_children (repeats); left > 0; left--)
    {
      g_autoptr (GVariant) saved = NULL;
      g_autoptr (GVariant) sources = NULL;

      g_variant_iter_next (repeats, "(@a{sv}@a(say))", &saved, &sources);

      g_autoptr (PfoRun) repeat = pfo_run_unpack (saved, arrays, job, error);

      if (repeat == NULL || !pfo_run_freeze (repeat, job, error))
        return FALSE;
      if (run == NULL)
        run = pfo_study_add_run (study, name, repeat);
      else
        g_ptr_array_add (run->repeats, pfo_run_ref (repeat));
      pfo_run_unpack_plain_sources (repeat, sources);
    }
  g_variant_lookup (packed, "colour", "u", &run->colour);
  g_variant_lookup (packed, "hidden", "b", &run->hidden);
  g_variant_lookup (packed, "named", "b", &run->named);
  g_variant_lookup (packed, "workers", "u", &run->workers);
  g_variant_lookup (packed, "revision", "s", &run->revision);
  run->colour %= PFO_LIMIT_RUNS;
  return TRUE;
}

PfoStudy *
pfo_study_unpack (GVariant *packed, PfoLongArrays *arrays, const PfoJob *job, GError **error)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (GVariant) runs = g_variant_lookup_value (packed, "entries", G_VARIANT_TYPE ("aa{sv}"));
  g_autoptr (GVariantIter) aliases = iterate (packed, "aliases", "a(smss)");
  g_autoptr (GVariantIter) slides = iterate (packed, "slides", "a(msmsa{sv})");
  const char *texts[3];
  GVariant *request;
  guint n_runs = 0;

  if (runs == NULL)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The study is damaged: a run is missing"));
      return NULL;
    }
  for (gsize i = 0; i < g_variant_n_children (runs); i++)
    {
      g_autoptr (GVariant) run = g_variant_get_child_value (runs, i);

      if (!unpack_study_run (study, run, arrays, &n_runs, job, error))
        return NULL;
    }

  while (g_variant_iter_loop (aliases, "(&sm&s&s)", &texts[0], &texts[1], &texts[2]))
    pfo_study_set_alias (study, texts[0], texts[1], texts[2]);
  while (g_variant_iter_loop (slides, "(m&sm&s@a{sv})", &texts[0], &texts[1], &request))
    {
      /* A copy, so that a slide does not keep the whole file in memory. */
      g_autoptr (GVariant) normal = g_variant_get_normal_form (request);
      g_autoptr (GBytes) bytes = g_bytes_new (g_variant_get_data (normal), g_variant_get_size (normal));

      pfo_study_add_slide (study, texts[0], texts[1], g_variant_new_from_bytes (G_VARIANT_TYPE_VARDICT, bytes, FALSE));
    }
  g_variant_lookup (packed, "title", "s", &study->title);
  g_variant_lookup (packed, "event", "s", &study->event);
  g_variant_lookup (packed, "baseline", "u", &study->baseline);
  if (study->baseline >= study->runs->len)
    study->baseline = 0;
  pfo_study_unpack_sources (study, packed);
  unpack_notes (packed, study);
  unpack_map (packed, "source_choices", study->source_choices);
  unpack_strings (packed, "source_folders", study->source_folders);
  unpack_strings (packed, "category_rules", study->category_rules);
  unpack_strings (packed, "warnings", study->warnings);
  return g_steal_pointer (&study);
}
