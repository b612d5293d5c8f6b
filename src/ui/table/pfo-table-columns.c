#include "ui/table/pfo-table-columns.h"

#include "ui/state/pfo-settings.h"

static char *
dup_setting_name (const PfoView *view, const char *id)
{
  return g_strconcat (view->request->view, "/", id, NULL);
}

static GVariant *
look_up (const char *setting, const PfoView *view, const char *id)
{
  g_autoptr (GVariant) all = g_settings_get_value (pfo_settings_get (), setting);
  g_autofree char *name = dup_setting_name (view, id);

  return g_variant_lookup_value (all, name, NULL);
}

/* A NULL `id` and `value` remove all that the view has. */
static void
store (const char *setting, const PfoView *view, const char *id, GVariant *value)
{
  g_autoptr (GVariant) all = g_settings_get_value (pfo_settings_get (), setting);
  g_autofree char *name = dup_setting_name (view, id);
  GVariantBuilder builder;
  GVariantIter iter;
  const char *other;
  GVariant *other_value;

  g_variant_builder_init (&builder, g_variant_get_type (all));
  g_variant_iter_init (&iter, all);
  while (g_variant_iter_loop (&iter, "{&s@*}", &other, &other_value))
    if (id != NULL ? !g_str_equal (other, name) : !g_str_has_prefix (other, name))
      g_variant_builder_add (&builder, "{s@*}", other, other_value);
  if (value != NULL)
    g_variant_builder_add (&builder, "{s@*}", name, value);
  g_settings_set_value (pfo_settings_get (), setting, g_variant_builder_end (&builder));
}

static gboolean
is_required (const PfoView *view, const PfoTableColumn *column, GVariant *choice)
{
  return column->unit == PFO_UNIT_NAME || g_strcmp0 (column->id, view->request->metric) == 0
         || (choice != NULL && g_variant_get_boolean (choice));
}

static gboolean
is_shown (const PfoView *view, const PfoTableColumn *column, GVariant *choice)
{
  return (choice == NULL && !(column->flags & PFO_COLUMN_HIDDEN)) || is_required (view, column, choice);
}

gboolean
pfo_columns_is_required (const PfoView *view, const PfoTableColumn *column)
{
  g_autoptr (GVariant) choice = look_up ("shown-columns", view, column->id);

  return is_required (view, column, choice);
}

gboolean
pfo_columns_is_shown (const PfoView *view, const PfoTableColumn *column)
{
  g_autoptr (GVariant) choice = look_up ("shown-columns", view, column->id);

  return is_shown (view, column, choice);
}

/* The setting is read once, since many runs make thousands of columns. */
GPtrArray *
pfo_columns_list_shown (const PfoView *view)
{
  g_autoptr (GVariant) all = g_settings_get_value (pfo_settings_get (), "shown-columns");
  GPtrArray *shown = g_ptr_array_new ();

  for (guint i = 0; i < view->table->n_columns; i++)
    {
      g_autofree char *name = dup_setting_name (view, view->table->columns[i]->id);
      g_autoptr (GVariant) choice = g_variant_lookup_value (all, name, NULL);

      if (is_shown (view, view->table->columns[i], choice))
        g_ptr_array_add (shown, view->table->columns[i]);
    }
  return shown;
}

void
pfo_columns_set_shown (const PfoView *view, const char *id, gboolean shown)
{
  store ("shown-columns", view, id, g_variant_new_boolean (shown));
}

void
pfo_columns_reset (const PfoView *view)
{
  store ("column-widths", view, NULL, NULL);
  store ("shown-columns", view, NULL, NULL);
}

int
pfo_columns_get_width (const PfoView *view, const PfoTableColumn *column)
{
  g_autoptr (GVariant) width = look_up ("column-widths", view, column->id);

  return width != NULL ? g_variant_get_int32 (width) : 0;
}

void
pfo_columns_remember_width (const PfoView *view, const PfoTableColumn *column, int width)
{
  store ("column-widths", view, column->id, g_variant_new_int32 (width));
}
