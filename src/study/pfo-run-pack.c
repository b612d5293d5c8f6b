#include "study/pfo-run-schema.h"

#include <string.h>

#include "model/pfo-index.h"
#include "model/pfo-memory.h"
#include "model/pfo-parallel.h"

#define BLOCK_ROWS 2048

typedef struct
{
  const char *text;
  PfoTextKind kind;
} Text;

/* Strings are stored once each, and a field holds its string's number, counted from 1. */
typedef struct
{
  GArray *texts;
  PfoIndex index;
  GString *stored;
  PfoTextFunc rewrite;
  gpointer rewrite_data;
} Packer;

static gboolean
same_text (gconstpointer texts, guint32 id, gconstpointer key)
{
  const Text *held = (const Text *) texts + id;
  const Text *wanted = key;

  return held->text == wanted->text && held->kind == wanted->kind;
}

static guint32
number_of (Packer *packer, const char *string, PfoTextKind kind)
{
  if (string == NULL)
    return 0;

  Text text = { string, kind };
  guint32 hash = pfo_hash_pair ((guintptr) string, kind);
  guint32 id = pfo_index_find (&packer->index, hash, same_text, packer->texts->data, &text);

  if (id != PFO_INDEX_NONE)
    return id + 1;

  g_autofree char *rewritten = packer->rewrite != NULL ? packer->rewrite (string, kind, packer->rewrite_data) : NULL;
  const char *stored = rewritten != NULL ? rewritten : string;

  g_string_append_len (packer->stored, stored, (gssize) strlen (stored) + 1);
  pfo_index_insert (&packer->index, hash, packer->texts->len);
  g_array_append_val (packer->texts, text);
  return packer->texts->len;
}

typedef struct
{
  Packer *packer;
  const PfoField *fields;
  const char *rows;
  gsize row_size;
  GPtrArray *columns; /* by field */
} Rows;

static void
pack_cells (const Rows *table, guint column, gsize first, gsize end)
{
  const PfoField *field = &table->fields[column];
  const char *rows = table->rows + field->offset;
  char *cells = table->columns->pdata[column];
  gsize row_size = table->row_size;

  if (field->type == PFO_FIELD_TEXT)
    for (gsize row = first; row < end; row++)
      ((guint32 *) cells)[row] = number_of (table->packer, *(const char *const *) (rows + row * row_size), field->kind);
  else if (pfo_field_saved_size (field) == 4)
    for (gsize row = first; row < end; row++)
      memcpy (cells + row * 4, rows + row * row_size, 4);
  else
    for (gsize row = first; row < end; row++)
      memcpy (cells + row * 8, rows + row * row_size, 8);
}

/* A block of rows stays in the cache from its first field to its last. */
static void
pack_range (guint first, guint end, gpointer data)
{
  const Rows *table = data;

  for (gsize block = first; block < end; block += BLOCK_ROWS)
    for (guint i = 0; i < table->columns->len; i++)
      pack_cells (table, i, block, MIN (block + BLOCK_ROWS, end));
}

static GVariant *
pack_rows (Packer *packer, const PfoField *fields, const void *rows, guint n_rows, gsize row_size)
{
  GVariantBuilder table = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  g_autoptr (GPtrArray) columns = g_ptr_array_new ();
  Rows all = { packer, fields, rows, row_size, columns };
  gboolean has_texts = FALSE;

  for (const PfoField *field = fields; n_rows > 0 && field->name != NULL; field++)
    {
      g_ptr_array_add (columns, pfo_malloc_dense (n_rows, pfo_field_saved_size (field)));
      has_texts |= field->type == PFO_FIELD_TEXT;
    }
  /* Strings are numbered as they come. */
  if (has_texts)
    pack_range (0, n_rows, &all);
  else
    pfo_parallel_for (n_rows, pack_range, &all);
  for (guint i = 0; i < columns->len; i++)
    g_variant_builder_add (&table, "{sv}", fields[i].name,
                           g_variant_new_from_data (pfo_field_saved_type (&fields[i]), columns->pdata[i],
                                                    n_rows * pfo_field_saved_size (&fields[i]), TRUE, g_free,
                                                    columns->pdata[i]));
  return g_variant_builder_end (&table);
}

/* The struct's own fields are a table of one row. */
static void
pack_struct (Packer *packer, GVariantBuilder *into, const void *owner, const PfoField *fields,
             const PfoSchemaTable *tables)
{
  g_variant_builder_add (into, "{sv}", "head", pack_rows (packer, fields, owner, 1, 0));
  for (const PfoSchemaTable *table = tables; table->name != NULL; table++)
    {
      GArray *array = G_STRUCT_MEMBER (GArray *, owner, table->offset);

      g_variant_builder_add (
          into, "{sv}", table->name,
          pack_rows (packer, table->fields, array->data, array->len, g_array_get_element_size (array)));
    }
}

static GVariant *
pack_columns (Packer *packer, const PfoColumns *columns)
{
  GVariantBuilder all = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(iumsmsada{sv})"));

  for (guint i = 0; i < columns->all->len; i++)
    {
      const PfoColumn *column = g_ptr_array_index (columns->all, i);
      const GPtrArray *texts = column->texts;

      /* -1, so that roles can be added before PFO_ROLE_OTHER. */
      g_variant_builder_add (&all, "(iumsms@ad@a{sv})", column->role == PFO_ROLE_OTHER ? -1 : (gint32) column->role,
                             column->merge, column->title, column->unit,
                             g_variant_new_from_data (G_VARIANT_TYPE ("ad"), column->numbers->data,
                                                      column->numbers->len * sizeof (double), TRUE, NULL, NULL),
                             pack_rows (packer, pfo_text_cell_fields, texts != NULL ? texts->pdata : NULL,
                                        texts != NULL ? texts->len : 0, sizeof (gpointer)));
    }
  return g_variant_builder_end (&all);
}

GVariant *
pfo_run_pack (const PfoRun *run, PfoTextFunc rewrite, gpointer data)
{
  g_autoptr (GArray) texts = g_array_new (FALSE, FALSE, sizeof (Text));
  Packer packer = { .texts = texts, .stored = g_string_new (NULL), .rewrite = rewrite, .rewrite_data = data };
  GVariantBuilder packed = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  GVariantBuilder profiles = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));

  pack_struct (&packer, &packed, run, pfo_run_fields, pfo_run_tables);
  for (guint i = 0; i < run->profiles->len; i++)
    {
      const PfoProfile *profile = g_ptr_array_index (run->profiles, i);

      g_variant_builder_open (&profiles, G_VARIANT_TYPE_VARDICT);
      pack_struct (&packer, &profiles, profile, pfo_profile_fields, pfo_profile_tables);
      g_variant_builder_add (&profiles, "{sv}", "function_columns", pack_columns (&packer, &profile->functions));
      g_variant_builder_add (&profiles, "{sv}", "loop_columns", pack_columns (&packer, &profile->loops));
      g_variant_builder_close (&profiles);
    }
  g_variant_builder_add (&packed, "{sv}", "profiles", g_variant_builder_end (&profiles));

  g_autoptr (GBytes) stored = g_string_free_to_bytes (packer.stored);

  g_variant_builder_add (&packed, "{sv}", "strings", g_variant_new_from_bytes (G_VARIANT_TYPE ("ay"), stored, TRUE));
  pfo_index_clear (&packer.index);
  return g_variant_builder_end (&packed);
}
