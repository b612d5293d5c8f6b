#include "import/maqao/pfo-maqao-outline.h"

#include "import/maqao/pfo-maqao-csv.h"
#include "import/pfo-scan.h"
#include "import/stacks/pfo-json-cursor.h"

#include <string.h>

struct PfoMaqaoOutline
{
  GStringChunk *strings;
  GHashTable *loops;   /* "module\tid" to PfoMaqaoPlace */
  GHashTable *options; /* "module\tfunction" or "module\t\tfile" to the options */
  GHashTable *paths;   /* a base name to its path, or to NULL where there are several */
};

PfoMaqaoOutline *
pfo_maqao_outline_new (void)
{
  PfoMaqaoOutline *outline = g_new0 (PfoMaqaoOutline, 1);

  outline->strings = g_string_chunk_new (4096);
  outline->loops = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  outline->options = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  outline->paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return outline;
}

void
pfo_maqao_outline_free (PfoMaqaoOutline *outline)
{
  g_string_chunk_free (outline->strings);
  g_hash_table_unref (outline->loops);
  g_hash_table_unref (outline->options);
  g_hash_table_unref (outline->paths);
  g_free (outline);
}

static char *
keep (PfoMaqaoOutline *outline, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (outline->strings, text) : NULL;
}

static char *
loop_key (const char *module, gint64 id)
{
  return g_strdup_printf ("%s\t%" G_GINT64_FORMAT, module, id);
}

static void
add_loop (PfoMaqaoOutline *outline, const char *module, gint64 id, PfoMaqaoPlace place)
{
  place.source.file = keep (outline, place.source.file);
  g_hash_table_insert (outline->loops, loop_key (module, id), g_memdup2 (&place, sizeof place));
}

void
pfo_maqao_outline_add_page (PfoMaqaoOutline *outline, const PfoMaqaoSheet *page)
{
  guint options = PFO_NONE;

  for (guint i = 0; i < page->columns->len; i++)
    if (pfo_maqao_column (page, i)->use == PFO_MAQAO_OPTIONS)
      options = i;
  for (guint i = 0; i < page->rows->len; i++)
    {
      const PfoMaqaoRow *row = pfo_maqao_row (page, i);

      if (row->is_loop)
        add_loop (outline, row->module, row->id, (PfoMaqaoPlace){ pfo_maqao_row (page, row->parent)->id, row->source });
      else if (*pfo_maqao_row_text (row, options) != '\0')
        g_hash_table_insert (outline->options, g_strconcat (row->module, "\t", row->name, NULL),
                             keep (outline, pfo_maqao_row_text (row, options)));
    }
}

static void
add_path (PfoMaqaoOutline *outline, const char *text)
{
  char *path = keep (outline, text);
  gpointer known;

  if (path == NULL)
    return;

  char *base = g_path_get_basename (path);
  gboolean clashes = g_hash_table_lookup_extended (outline->paths, base, NULL, &known) && known != path;

  g_hash_table_insert (outline->paths, base, clashes ? NULL : path);
}

static void
read_regions (PfoMaqaoOutline *outline, PfoJson *json)
{
  for (gboolean in_array = pfo_json_enter (json, '['); in_array && pfo_json_next_element (json);)
    for (gboolean in_object = pfo_json_enter (json, '{'); in_object && pfo_json_next_member (json);)
      {
        if (pfo_json_key_is (json, "path"))
          add_path (outline, pfo_json_string (json));
        else
          pfo_json_skip (json);
      }
}

typedef struct
{
  gint64 id; /* -1 for the objects around the loops */
  PfoMaqaoPlace place;
} OpenObject;

/* Under `__fct` and `loops`, a loop is an object with its `src`, its `src_regions`, and a member `_ID` for each inner
 * loop. */
static void
add_function_file (PfoMaqaoOutline *outline, const char *path, const char *module)
{
  g_autoptr (GBytes) bytes = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? pfo_load_decoded (path, NULL, NULL) : NULL;

  if (bytes == NULL)
    return;

  g_autoptr (PfoMaqaoSheet) scratch = pfo_maqao_sheet_new ();
  g_auto (PfoJson) json;
  OpenObject open[PFO_LIMIT_NESTING] = { { -1 } };

  pfo_json_init (&json, bytes, NULL);
  for (guint depth = pfo_json_enter (&json, '{'); depth > 0;)
    {
      OpenObject *top = &open[depth - 1];
      const char *source;
      guint64 id = 0;

      if (!pfo_json_next_member (&json))
        {
          if (top->id >= 0)
            add_loop (outline, module, top->id, top->place);
          depth--;
          continue;
        }

      gboolean is_loop = json.text->str[0] == '_' && pfo_parse_u64 (json.text->str + 1, &id) && id <= G_MAXINT;

      if (depth < PFO_LIMIT_NESTING
          && (is_loop || pfo_json_key_is (&json, "__fct") || pfo_json_key_is (&json, "loops")))
        {
          open[depth] = (OpenObject){ is_loop ? (gint64) id : -1, { top->id } };
          depth += pfo_json_enter (&json, '{');
        }
      else if (pfo_json_key_is (&json, "src_regions"))
        read_regions (outline, &json);
      else if (!pfo_json_key_is (&json, "src"))
        pfo_json_skip (&json);
      else if ((source = pfo_json_string (&json)) != NULL)
        top->place.source = pfo_maqao_sheet_parse_ranges (scratch, source, NULL);
    }
}

void
pfo_maqao_outline_add_hierarchy (PfoMaqaoOutline *outline, const char *folder, const PfoJob *job)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL && pfo_job_check (job, NULL);)
    {
      const char *module = name;

      if (!pfo_scan_literal (&module, "fct_") || !g_str_has_suffix (name, ".json") || strchr (module, '_') == NULL)
        continue;

      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autofree char *module_name = g_strndup (module, strrchr (module, '_') - module);

      add_function_file (outline, path, module_name);
    }
}

void
pfo_maqao_outline_add_options (PfoMaqaoOutline *outline, const char *folder, const PfoJob *job)
{
  g_autoptr (PfoMaqaoCsv) csv = pfo_maqao_csv_load (folder, "compilation_options.csv", job);

  for (guint row = 0; csv != NULL && row < csv->rows->len; row++)
    if (*pfo_maqao_csv_text (csv, row, "opts") != '\0')
      g_hash_table_insert (outline->options,
                           g_strconcat (pfo_maqao_csv_text (csv, row, "module"), "\t\t",
                                        pfo_maqao_csv_text (csv, row, "src_file"), NULL),
                           keep (outline, pfo_maqao_csv_text (csv, row, "opts")));
}

const PfoMaqaoPlace *
pfo_maqao_outline_find_loop (const PfoMaqaoOutline *outline, const char *module, gint64 id)
{
  g_autofree char *key = loop_key (module, id);

  return g_hash_table_lookup (outline->loops, key);
}

const char *
pfo_maqao_outline_find_options (const PfoMaqaoOutline *outline, const char *module, const char *function,
                                const char *file)
{
  g_autofree char *by_file = g_strconcat (module, "\t\t", file, NULL);
  g_autofree char *by_function = g_strconcat (module, "\t", function, NULL);
  /* A page cuts long options short. */
  const char *options = g_hash_table_lookup (outline->options, by_file);

  return options != NULL ? options : g_hash_table_lookup (outline->options, by_function);
}

const char *
pfo_maqao_outline_complete_path (const PfoMaqaoOutline *outline, const char *file)
{
  const char *path = file != NULL ? g_hash_table_lookup (outline->paths, file) : NULL;

  return path != NULL ? path : file;
}
