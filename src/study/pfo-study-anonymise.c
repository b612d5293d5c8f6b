#include "study/pfo-study-anonymise.h"

#include <string.h>

#include "source/pfo-run-sources.h"
#include "study/pfo-run-pack.h"
#include "study/pfo-study-complete.h"
#include "study/pfo-study-slides.h"
#include "model/pfo-row-key.h"

/* Where the text of a slide's search was found. */
typedef enum
{
  IN_ORIGINAL = 1 << 0,
  IN_STRIPPED = 1 << 1,
} Sighting;

typedef struct
{
  GRegex *folders;
  GHashTable *hosts; /* each host's name to its stand-in */
  GHashTable *short_paths;
  GHashTable *short_names; /* the values of `short_paths`, as a set */
  GRegex *words;
  GHashTable *modules;  /* the names of all, as a set */
  GHashTable *searches; /* each, case-folded, to its Sighting */
  gboolean keeps_subjects;
} Scrubber;

static void
scrubber_clear (Scrubber *scrubber)
{
  g_regex_unref (scrubber->folders);
  g_regex_unref (scrubber->words);
  g_hash_table_unref (scrubber->modules);
  g_hash_table_unref (scrubber->searches);
  g_hash_table_unref (scrubber->hosts);
  g_hash_table_unref (scrubber->short_names);
  g_hash_table_unref (scrubber->short_paths);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scrubber, scrubber_clear)

/* Hosts are numbered, so that a comparison can still say that they differ. */
static void
note_hosts (Scrubber *scrubber, const char *list)
{
  g_auto (GStrv) hosts = g_strsplit_set (list != NULL ? list : "", ", ;", -1);

  for (char **host = hosts; *host != NULL; host++)
    if (**host != '\0' && !g_hash_table_contains (scrubber->hosts, *host))
      g_hash_table_insert (scrubber->hosts, g_strdup (*host),
                           g_strdup_printf ("host-%u", g_hash_table_size (scrubber->hosts) + 1));
}

static gboolean
replace_host (const GMatchInfo *match, GString *result, gpointer hosts)
{
  g_autofree char *word = g_match_info_fetch (match, 0);
  g_autofree char *unqualified = g_strndup (word, strcspn (word, "."));
  const char *stand_in = g_hash_table_lookup (hosts, word);

  if (stand_in == NULL)
    stand_in = g_hash_table_lookup (hosts, unqualified);
  g_string_append (result, stand_in != NULL ? stand_in : word);
  return FALSE;
}

static char *
without_folders (const Scrubber *scrubber, const char *text)
{
  char *result = strchr (text, '/') != NULL ? g_regex_replace (scrubber->folders, text, -1, 0, "\\1", 0, NULL) : NULL;

  return result != NULL ? result : g_strdup (text);
}

static char *
scrub_prose (const Scrubber *scrubber, const char *text)
{
  g_autofree char *plain = without_folders (scrubber, text);

  return g_regex_replace_eval (scrubber->words, plain, -1, 0, 0, replace_host, scrubber->hosts, NULL);
}

/* Two files of one name stay two files, or one's lines would be shown on the other's source. */
static const char *
short_path (Scrubber *scrubber, const char *path)
{
  char *name = g_hash_table_lookup (scrubber->short_paths, path);

  if (name != NULL)
    return name;

  g_autofree char *base = *path != '\0' ? g_path_get_basename (path) : g_strdup ("");

  name = g_strdup (base);
  for (guint number = 2; g_hash_table_contains (scrubber->short_names, name); number++)
    {
      g_free (name);
      name = g_strdup_printf ("%u/%s", number, base);
    }
  g_hash_table_add (scrubber->short_names, name);
  g_hash_table_insert (scrubber->short_paths, g_strdup (path), name);
  return name;
}

static char *
strip (const char *text, PfoTextKind kind, Scrubber *scrubber)
{
  switch (kind)
    {
    case PFO_TEXT_FILE:
      return g_strdup (short_path (scrubber, text));
    case PFO_TEXT_PATH:
      return *text != '\0' ? g_path_get_basename (text) : g_strdup ("");
    case PFO_TEXT_PROSE:
      return scrub_prose (scrubber, text);
    default:
      return without_folders (scrubber, text);
    }
}

static void
note_sightings (Scrubber *scrubber, const char *text, Sighting where)
{
  g_autofree char *folded = g_hash_table_size (scrubber->searches) > 0 ? g_utf8_casefold (text, -1) : NULL;
  GHashTableIter searches;
  gpointer search, seen;

  for (g_hash_table_iter_init (&searches, scrubber->searches); g_hash_table_iter_next (&searches, &search, &seen);)
    if (strstr (folded, search) != NULL)
      g_hash_table_iter_replace (&searches, GUINT_TO_POINTER (GPOINTER_TO_UINT (seen) | where));
}

static char *
scrub (const char *text, PfoTextKind kind, gpointer scrubber)
{
  char *stripped = strip (text, kind, scrubber);

  note_sightings (scrubber, text, IN_ORIGINAL);
  note_sightings (scrubber, stripped, IN_STRIPPED);
  return stripped;
}

static char *
note_search (const char *text, PfoSlideText kind, gpointer searches)
{
  if (kind == PFO_SLIDE_TEXT_SEARCH)
    g_hash_table_insert (searches, g_utf8_casefold (text, -1), NULL);
  return g_strdup (text);
}

/* A search can be any part of a folder's name, so one that finds only what was stripped goes whole. */
static char *
scrub_search (const Scrubber *scrubber, const char *search)
{
  g_autofree char *folded = g_utf8_casefold (search, -1);
  Sighting seen = GPOINTER_TO_UINT (g_hash_table_lookup (scrubber->searches, folded));

  if (seen & IN_STRIPPED)
    return g_strdup (search);
  return (seen & IN_ORIGINAL) || strchr (search, '/') != NULL ? g_strdup ("") : scrub_prose (scrubber, search);
}

static char *
replace_field (const char *field, PfoRowKind kind, gpointer data)
{
  Scrubber *scrubber = data;

  return strip (field,
                kind == PFO_ROW_FILE || g_hash_table_contains (scrubber->modules, field) ? PFO_TEXT_PATH
                : kind == PFO_ROW_THREAD                                                 ? PFO_TEXT_PROSE
                                                                                         : PFO_TEXT_NAME,
                scrubber);
}

/* Each field changes as it does in the runs, so that the key still finds its row. */
static char *
scrub_key (Scrubber *scrubber, const char *key)
{
  return key != NULL ? pfo_row_key_map_fields (key, replace_field, scrubber) : NULL;
}

static char *
scrub_slide_text (const char *text, PfoSlideText kind, gpointer scrubber)
{
  return kind == PFO_SLIDE_TEXT_SEARCH   ? scrub_search (scrubber, text)
         : kind == PFO_SLIDE_TEXT_THREAD ? scrub_prose (scrubber, text)
                                         : scrub_key (scrubber, text);
}

static gboolean
scrub_run (Scrubber *scrubber, PfoStudy *study, const PfoRun *run, GError **error)
{
  g_hash_table_remove_all (scrubber->short_names);
  g_hash_table_remove_all (scrubber->short_paths);

  g_autoptr (GVariant) packed = g_variant_ref_sink (pfo_run_pack (run, NULL, scrub, scrubber));
  g_autoptr (PfoRun) clean = pfo_run_unpack (packed, NULL, NULL, error);

  if (clean == NULL)
    return FALSE;
  clean->origin = NULL;
  clean->execution.environment = NULL;
  for (guint i = clean->facts->len; i-- > 0;)
    if (g_strv_contains (
            (const char *const[]){ PFO_FACT_DIRECTORY, scrubber->keeps_subjects ? NULL : PFO_FACT_SUBJECT, NULL },
            g_array_index (clean->facts, PfoFact, i).key))
      g_array_remove_index (clean->facts, i);
  if (!pfo_run_freeze (clean, NULL, error))
    return FALSE;

  g_autoptr (GPtrArray) sources = pfo_run_list_sources (run);

  for (guint i = 0; i < sources->len; i++)
    sources->pdata[i] =
        pfo_source_file_copy (sources->pdata[i], short_path (scrubber, ((PfoSourceFile *) sources->pdata[i])->file));
  g_ptr_array_set_free_func (sources, (GDestroyNotify) pfo_source_file_unref);
  pfo_run_put_sources (clean, sources);
  pfo_study_replace_repeat (study, run, clean);
  return TRUE;
}

static void
scrub_in_place (const Scrubber *scrubber, char **text)
{
  g_autofree char *old = *text;

  *text = old != NULL ? scrub_prose (scrubber, old) : NULL;
}

static void
scrub_notes (Scrubber *scrubber, PfoStudy *study)
{
  g_autoptr (GHashTable) old = study->notes;
  GHashTableIter notes;
  gpointer key, note;

  study->notes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  for (g_hash_table_iter_init (&notes, old); g_hash_table_iter_next (&notes, &key, &note);)
    g_hash_table_replace (study->notes, scrub_key (scrubber, key), scrub_prose (scrubber, note));
}

static void
scrub_alias (Scrubber *scrubber, PfoAlias *alias)
{
  g_autofree char *symbol = alias->symbol, *module = alias->module, *group = alias->group;

  *alias = (PfoAlias){ scrub_key (scrubber, symbol), scrub_key (scrubber, module), scrub_key (scrubber, group) };
}

/* What the user typed or picked can name a folder or a host too. */
static void
scrub_choices (Scrubber *scrubber, PfoStudy *study)
{
  scrub_in_place (scrubber, &study->title);
  for (guint i = 0; i < study->slides->len; i++)
    {
      scrub_in_place (scrubber, &((PfoSlide *) study->slides->pdata[i])->title);
      scrub_in_place (scrubber, &((PfoSlide *) study->slides->pdata[i])->note);
    }
  pfo_study_rewrite_slides (study, scrub_slide_text, scrubber);
  scrub_notes (scrubber, study);
  for (guint i = 0; i < study->aliases->len; i++)
    scrub_alias (scrubber, study->aliases->pdata[i]);
  for (guint i = 0; i < study->category_rules->len; i++)
    {
      g_autofree char *rule = study->category_rules->pdata[i];

      study->category_rules->pdata[i] = without_folders (scrubber, rule);
    }
}

PfoStudy *
pfo_study_anonymise (const PfoStudy *study, gboolean keeps_subjects, const PfoJob *job, GError **error)
{
  /* Details and sources are found by the very paths that are about to go. */
  g_autoptr (PfoStudy) copy = pfo_study_complete (study, TRUE, job, error);

  if (copy == NULL)
    return NULL;

  g_autoptr (GPtrArray) runs = pfo_study_list_repeats (copy);
  g_auto (Scrubber) scrubber = {
    /* A path from the root, the home or the working folder, also glued to an option as in -I/opt/include. */
    .folders = g_regex_new ("((?:^|[\\s=:,;'\"“‘«(\\[<@])(?:-[A-Za-z]+)?)(?:~[\\w-]*|\\.{1,2})?/+"
                            "(?:[^\\s/:,;'\"()<>]+/+)*(?=[^\\s/])",
                            0, 0, NULL),
    .words = g_regex_new ("[[:alnum:]_-]+(?:\\.[[:alnum:]_-]+)*", 0, 0, NULL),
    .modules = g_hash_table_new (g_str_hash, g_str_equal),
    .searches = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .hosts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
    .short_paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
    .short_names = g_hash_table_new (g_str_hash, g_str_equal),
    .keeps_subjects = keeps_subjects,
  };

  for (guint i = 0; i < runs->len; i++)
    {
      const PfoRun *run = g_ptr_array_index (runs, i);

      note_hosts (&scrubber, pfo_run_get_fact (run, PFO_FACT_HOST));
      for (PfoId thread = 0; thread < run->threads->len; thread++)
        note_hosts (&scrubber, pfo_run_thread (run, thread)->host);
      for (PfoId module = 0; module < run->modules->len; module++)
        g_hash_table_add (scrubber.modules, (gpointer) pfo_run_module (run, module)->name);
    }
  pfo_study_rewrite_slides (copy, note_search, scrubber.searches);
  for (guint i = 0; i < runs->len; i++)
    if (!pfo_job_check (job, error) || !scrub_run (&scrubber, copy, g_ptr_array_index (runs, i), error))
      return NULL;

  for (guint i = 0; i < copy->runs->len; i++)
    {
      g_autofree char *name = scrub_prose (&scrubber, pfo_study_run (copy, i)->name);

      pfo_study_rename_run_freely (copy, i, name);
      g_clear_pointer (&pfo_study_run (copy, i)->revision, g_free);
    }
  for (guint i = 0; i < copy->warnings->len; i++)
    scrub_in_place (&scrubber, (char **) &copy->warnings->pdata[i]);
  scrub_choices (&scrubber, copy);
  g_ptr_array_set_size (copy->source_folders, 0);
  g_hash_table_remove_all (copy->source_choices);
  return g_steal_pointer (&copy);
}
