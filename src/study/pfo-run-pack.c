#include "study/pfo-run-schema.h"

#include <string.h>

#include "base/pfo-index.h"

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
  PfoArrayWriter *arrays;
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
hash_text (const char *string, PfoTextKind kind)
{
  return pfo_hash_pair ((guintptr) string, kind);
}

static guint32
number_of (Packer *packer, const char *string, PfoTextKind kind)
{
  if (string == NULL)
    return 0;

  Text text = { string, kind };
  guint32 hash = hash_text (string, kind);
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

/* Neighbours often share their string. */
static guint32 *
number_texts (Packer *packer, PfoTextKind kind, const char *cells, gsize stride, guint n_cells)
{
  guint32 *numbers = g_new (guint32, n_cells), number = 0;
  const char *last = NULL;

  for (guint i = 0; i < n_cells; i++)
    {
      const char *text = *(const char *const *) (cells + i * stride);

      if (i + PFO_INDEX_BATCH < n_cells)
        pfo_index_prefetch (&packer->index,
                            hash_text (*(const char *const *) (cells + (i + PFO_INDEX_BATCH) * stride), kind));
      if (text != last)
        number = number_of (packer, last = text, kind);
      numbers[i] = number;
    }
  return numbers;
}

static GVariant *
pack_cells (Packer *packer, const PfoField *field, const char *cells, gsize stride, guint n_cells)
{
  const GVariantType *type = pfo_field_saved_type (field);
  gsize size = pfo_field_saved_size (field);
  char *copy =
      field->type == PFO_FIELD_TEXT ? (char *) number_texts (packer, field->kind, cells, stride, n_cells) : NULL;

  if (pfo_array_writer_wants (packer->arrays, n_cells))
    return pfo_array_writer_add (packer->arrays, type, copy != NULL ? copy : cells, copy != NULL ? size : stride,
                                 n_cells, copy);
  if (copy == NULL)
    {
      copy = g_malloc_n (n_cells, size);
      for (gsize i = 0; i < n_cells; i++)
        memcpy (copy + i * size, cells + i * stride, size);
    }
  return g_variant_new_from_data (type, copy, n_cells * size, TRUE, g_free, copy);
}

static void
add_fields (Packer *packer, GVariantBuilder *table, const PfoField *fields, const char *rows, guint n_rows,
            gsize row_size)
{
  for (const PfoField *field = fields; n_rows > 0 && field->name != NULL; field++)
    g_variant_builder_add (table, "{sv}", field->name,
                           pack_cells (packer, field, rows + field->offset, row_size, n_rows));
}

static GVariant *
pack_rows (Packer *packer, const PfoField *fields, const void *rows, guint n_rows, gsize row_size)
{
  GVariantBuilder table = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);

  add_fields (packer, &table, fields, rows, n_rows, row_size);
  return g_variant_builder_end (&table);
}

static GVariant *
pack_samples (Packer *packer, const PfoSamples *samples)
{
  GVariantBuilder table = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);

  for (const PfoField *field = pfo_sample_fields; samples->len > 0 && field->name != NULL; field++)
    g_variant_builder_add (&table, "{sv}", field->name,
                           pack_cells (packer, field, G_STRUCT_MEMBER (GArray *, samples, field->offset)->data,
                                       pfo_field_saved_size (field), samples->len));
  return g_variant_builder_end (&table);
}

/* The struct's own fields are a table of one row. */
static void
pack_struct (Packer *packer, GVariantBuilder *into, const void *owner, const PfoField *fields,
             const PfoSchemaTable *tables, const GArray *omitted)
{
  g_variant_builder_add (into, "{sv}", "head", pack_rows (packer, fields, owner, 1, 0));
  for (const PfoSchemaTable *table = tables; table->name != NULL; table++)
    {
      GArray *array = G_STRUCT_MEMBER (GArray *, owner, table->offset);

      if (array != omitted)
        g_variant_builder_add (
            into, "{sv}", table->name,
            pack_rows (packer, table->fields, array->data, array->len, g_array_get_element_size (array)));
    }
}

static GVariant *
pack_columns (Packer *packer, const PfoColumns *columns, guint omitted_roles)
{
  GVariantBuilder all = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(iumsmsada{sv})"));

  for (guint i = 0; i < columns->all->len; i++)
    {
      const PfoColumn *column = g_ptr_array_index (columns->all, i);
      const GArray *numbers = column->numbers;
      guint n_here = pfo_array_writer_wants (packer->arrays, numbers->len) ? 0 : numbers->len;
      GVariantBuilder more = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);

      if ((omitted_roles >> column->role & 1) != 0)
        continue;
      if (n_here < numbers->len)
        add_fields (packer, &more, pfo_number_cell_fields, numbers->data, numbers->len, sizeof (double));
      if (column->texts != NULL)
        add_fields (packer, &more, pfo_text_cell_fields, (const char *) column->texts->pdata, column->texts->len,
                    sizeof (gpointer));
      /* -1, so that roles can be added before PFO_ROLE_OTHER. */
      g_variant_builder_add (
          &all, "(iumsms@ad@a{sv})", column->role == PFO_ROLE_OTHER ? -1 : (gint32) column->role, column->merge,
          column->title, column->unit,
          g_variant_new_from_data (G_VARIANT_TYPE ("ad"), numbers->data, n_here * sizeof (double), TRUE, NULL, NULL),
          g_variant_builder_end (&more));
    }
  return g_variant_builder_end (&all);
}

/* Summing the samples again is as quick as unpacking many sums. Without figures for its loops, a profile would get
 * those again too, on top of the saved ones. */
static gboolean
is_summed_on_loading (const PfoRun *run, const PfoProfile *profile, const PfoArrayWriter *arrays)
{
  return profile->is_summed && pfo_array_writer_wants (arrays, run->functions->len)
         && (run->loops->len == 0 || profile->loops.by_role[PFO_ROLE_SHARE] != NULL);
}

GVariant *
pfo_run_pack (const PfoRun *run, PfoArrayWriter *arrays, PfoTextFunc rewrite, gpointer data)
{
  g_autoptr (GArray) texts = g_array_new (FALSE, FALSE, sizeof (Text));
  Packer packer = {
    .texts = texts, .stored = g_string_new (NULL), .arrays = arrays, .rewrite = rewrite, .rewrite_data = data
  };
  guint n_texts = run->functions->len;
  GVariantBuilder packed = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  GVariantBuilder profiles = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));

  for (guint i = 0; i < run->profiles->len; i++)
    n_texts += ((const PfoProfile *) run->profiles->pdata[i])->instructions->len;
  pfo_index_reserve (&packer.index, n_texts);
  /* The profiles first: their samples can be compressed while the names of functions are numbered. */
  for (guint i = 0; i < run->profiles->len; i++)
    {
      const PfoProfile *profile = g_ptr_array_index (run->profiles, i);
      gboolean sums_again = is_summed_on_loading (run, profile, arrays);

      g_variant_builder_open (&profiles, G_VARIANT_TYPE_VARDICT);
      g_variant_builder_add (&profiles, "{sv}", "samples", pack_samples (&packer, profile->samples));
      pack_struct (&packer, &profiles, profile, pfo_profile_fields, pfo_profile_tables,
                   sums_again ? profile->thread_costs : NULL);
      g_variant_builder_add (&profiles, "{sv}", "function_columns",
                             pack_columns (&packer, &profile->functions, sums_again ? PFO_SUMMED_ROLES : 0));
      g_variant_builder_add (&profiles, "{sv}", "loop_columns", pack_columns (&packer, &profile->loops, 0));
      g_variant_builder_close (&profiles);
    }
  g_variant_builder_add (&packed, "{sv}", "profiles", g_variant_builder_end (&profiles));
  pack_struct (&packer, &packed, run, pfo_run_fields, pfo_run_tables, NULL);

  g_autoptr (GBytes) stored = g_string_free_to_bytes (packer.stored);

  g_variant_builder_add (&packed, "{sv}", "strings", g_variant_new_from_bytes (G_VARIANT_TYPE ("ay"), stored, TRUE));
  pfo_index_clear (&packer.index);
  return g_variant_builder_end (&packed);
}
