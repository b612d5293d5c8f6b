/* Only sizes and string numbers are checked here; freezing checks the rest. */
#include "study/pfo-run-schema.h"

#include <glib/gi18n.h>
#include <string.h>

#include "model/pfo-limits.h"

typedef struct
{
  GPtrArray *strings;    /* by number */
  PfoLongArrays *arrays; /* or NULL */
  const PfoJob *job;
} Unpacker;

static gboolean
unpack_strings (PfoRun *run, GVariant *packed, GPtrArray *strings, const PfoJob *job)
{
  g_autoptr (GVariant) stored = g_variant_lookup_value (packed, "strings", G_VARIANT_TYPE ("ay"));
  gsize length = 0;
  const char *text = stored != NULL ? g_variant_get_fixed_array (stored, &length, 1) : NULL;

  if (length == 0 || text[length - 1] != '\0')
    return FALSE;
  g_ptr_array_add (strings, NULL);
  for (const char *end = text + length; text < end; text += strlen (text) + 1)
    {
      if (!pfo_job_step (job, strings->len - 1, NULL))
        return FALSE;
      g_ptr_array_add (strings, (gpointer) pfo_run_intern (run, text, -1));
    }
  return TRUE;
}

static GVariant *
find_handle (const Unpacker *unpacker, GVariant *table, const PfoField *field)
{
  return unpacker->arrays != NULL ? g_variant_lookup_value (table, field->name, G_VARIANT_TYPE_HANDLE) : NULL;
}

static gsize
count_rows (const Unpacker *unpacker, GVariant *table, const PfoField *fields)
{
  g_autoptr (GVariant) handle = find_handle (unpacker, table, fields);
  g_autoptr (GVariant) first = g_variant_lookup_value (table, fields->name, pfo_field_saved_type (fields));

  if (handle != NULL)
    return pfo_long_arrays_get_length (unpacker->arrays, handle);
  return first != NULL ? g_variant_n_children (first) : 0;
}

static gboolean
unpack_field (const Unpacker *unpacker, GVariant *table, const PfoField *field, char *members, gsize n_rows,
              gsize row_size)
{
  static const double absent = NAN;
  static const guint64 zero = 0;
  const GPtrArray *strings = unpacker->strings;
  g_autoptr (GVariant) handle = find_handle (unpacker, table, field);
  g_autoptr (GVariant) column = handle != NULL
                                    ? pfo_long_arrays_take (unpacker->arrays, handle, pfo_field_saved_type (field))
                                    : g_variant_lookup_value (table, field->name, pfo_field_saved_type (field));
  const void *missing = field->type == PFO_FIELD_DOUBLE ? (const void *) &absent : &zero;
  gsize size = pfo_field_saved_size (field);
  gsize n_cells = n_rows;
  const char *cells = column != NULL ? g_variant_get_fixed_array (column, &n_cells, size) : NULL;

  if (n_cells != n_rows || (handle != NULL && column == NULL) || !pfo_job_check (unpacker->job, NULL))
    return FALSE;
  for (gsize row = 0; row < n_rows; row++)
    {
      const void *cell = cells != NULL ? cells + row * size : missing;
      void *member = members + row * row_size;
      guint32 number;

      if (size == 8)
        {
          memcpy (member, cell, 8);
          continue;
        }
      memcpy (&number, cell, 4);
      if (field->type == PFO_FIELD_32)
        memcpy (member, &number, 4);
      else if (number < strings->len)
        *(const char **) member = strings->pdata[number];
      else
        return FALSE;
    }
  return TRUE;
}

static gboolean
unpack_rows (const Unpacker *unpacker, GVariant *table, const PfoField *fields, void *rows, gsize n_rows,
             gsize row_size)
{
  for (const PfoField *field = fields; field->name != NULL; field++)
    if (!unpack_field (unpacker, table, field, n_rows > 0 ? (char *) rows + field->offset : NULL, n_rows, row_size))
      return FALSE;
  return TRUE;
}

static gboolean
unpack_struct (const Unpacker *unpacker, GVariant *packed, void *owner, const PfoField *fields,
               const PfoSchemaTable *tables)
{
  g_autoptr (GVariant) head = g_variant_lookup_value (packed, "head", G_VARIANT_TYPE_VARDICT);

  if (head == NULL || !unpack_rows (unpacker, head, fields, owner, 1, 0))
    return FALSE;
  for (const PfoSchemaTable *schema = tables; schema->name != NULL; schema++)
    {
      g_autoptr (GVariant) table = g_variant_lookup_value (packed, schema->name, G_VARIANT_TYPE_VARDICT);
      GArray *array = G_STRUCT_MEMBER (GArray *, owner, schema->offset);

      if (table == NULL)
        continue;
      g_array_set_size (array, (guint) count_rows (unpacker, table, schema->fields));
      if (!unpack_rows (unpacker, table, schema->fields, array->data, array->len, g_array_get_element_size (array)))
        return FALSE;
    }
  return TRUE;
}

static gboolean
unpack_samples (const Unpacker *unpacker, GVariant *profile, PfoSamples *samples)
{
  g_autoptr (GVariant) table = g_variant_lookup_value (profile, "samples", G_VARIANT_TYPE_VARDICT);

  if (table == NULL)
    return TRUE;
  pfo_samples_set_size (samples, (guint) count_rows (unpacker, table, pfo_sample_fields));
  for (const PfoField *field = pfo_sample_fields; field->name != NULL; field++)
    if (!unpack_field (unpacker, table, field, G_STRUCT_MEMBER (GArray *, samples, field->offset)->data, samples->len,
                       pfo_field_saved_size (field)))
      return FALSE;
  return TRUE;
}

static gboolean
unpack_column (const Unpacker *unpacker, GVariant *packed, PfoColumns *columns)
{
  g_autoptr (GVariant) numbers = NULL;
  g_autoptr (GVariant) more = NULL;
  g_autofree char *title = NULL;
  g_autofree char *unit = NULL;
  gint32 role;
  guint32 merge;
  gsize n_numbers;

  g_variant_get (packed, "(iumsms@ad@a{sv})", &role, &merge, &title, &unit, &numbers, &more);
  if (role >= PFO_ROLE_OTHER || merge > PFO_MERGE_NONE || (role < 0 && title == NULL))
    return FALSE;

  PfoColumn *column =
      role < 0 ? pfo_columns_ensure_other (columns, title, unit, merge) : pfo_columns_ensure (columns, role);
  const double *cells = g_variant_get_fixed_array (numbers, &n_numbers, sizeof (double));
  gsize n_texts = count_rows (unpacker, more, pfo_text_cell_fields);

  g_array_append_vals (column->numbers, cells, (guint) n_numbers);
  if (n_numbers == 0)
    {
      g_array_set_size (column->numbers, (guint) count_rows (unpacker, more, pfo_number_cell_fields));
      if (!unpack_rows (unpacker, more, pfo_number_cell_fields, column->numbers->data, column->numbers->len,
                        sizeof (double)))
        return FALSE;
    }
  if (n_texts == 0)
    return TRUE;
  pfo_column_set_text (column, (guint) n_texts - 1, NULL);
  return unpack_rows (unpacker, more, pfo_text_cell_fields, column->texts->pdata, n_texts, sizeof (gpointer));
}

static gboolean
unpack_columns (const Unpacker *unpacker, GVariant *profile, const char *name, PfoColumns *columns)
{
  g_autoptr (GVariant) all = g_variant_lookup_value (profile, name, G_VARIANT_TYPE ("a(iumsmsada{sv})"));

  if (all == NULL || g_variant_n_children (all) > PFO_LIMIT_COLUMNS)
    return FALSE;
  for (gsize i = 0; i < g_variant_n_children (all); i++)
    {
      g_autoptr (GVariant) column = g_variant_get_child_value (all, i);

      if (!unpack_column (unpacker, column, columns))
        return FALSE;
    }
  return TRUE;
}

static gboolean
unpack (const Unpacker *unpacker, PfoRun *run, GVariant *packed)
{
  g_autoptr (GVariant) profiles = g_variant_lookup_value (packed, "profiles", G_VARIANT_TYPE ("aa{sv}"));

  if (profiles == NULL || g_variant_n_children (profiles) > PFO_LIMIT_EVENTS
      || !unpack_strings (run, packed, unpacker->strings, unpacker->job)
      || !unpack_struct (unpacker, packed, run, pfo_run_fields, pfo_run_tables))
    return FALSE;
  /* The first release saved these names in the user's language. */
  for (PfoId id = 0; id < run->loops->len; id++)
    if (pfo_run_loop (run, id)->name != NULL)
      pfo_run_loop (run, id)->name = pfo_run_intern_loop_name (run, pfo_loop_get_number (pfo_run_loop (run, id)));
  for (gsize i = 0; i < g_variant_n_children (profiles); i++)
    {
      g_autoptr (GVariant) saved = g_variant_get_child_value (profiles, i);
      PfoProfile *profile = pfo_profile_new (NULL);

      g_ptr_array_add (run->profiles, profile);
      if (!unpack_struct (unpacker, saved, profile, pfo_profile_fields, pfo_profile_tables)
          || !unpack_samples (unpacker, saved, profile->samples)
          || !unpack_columns (unpacker, saved, "function_columns", &profile->functions)
          || !unpack_columns (unpacker, saved, "loop_columns", &profile->loops))
        return FALSE;
    }
  return TRUE;
}

PfoRun *
pfo_run_unpack (GVariant *packed, PfoLongArrays *arrays, const PfoJob *job, GError **error)
{
  g_autoptr (PfoRun) run = pfo_run_new (NULL);
  g_autoptr (GPtrArray) strings = g_ptr_array_new ();

  if (unpack (&(Unpacker){ strings, arrays, job }, run, packed))
    return g_steal_pointer (&run);
  if (pfo_job_check (job, error))
    g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The study is damaged: a run's tables do not fit"));
  return NULL;
}
