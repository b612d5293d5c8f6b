#include "study/pfo-study-slides.h"

static void
rename_in_list (GVariantDict *request, const char *old_name, const char *new_name)
{
  g_auto (GStrv) runs = NULL;

  if (!g_variant_dict_lookup (request, "runs", "^as", &runs))
    return;
  for (char **run = runs; *run != NULL; run++)
    if (g_str_equal (*run, old_name))
      {
        g_free (*run);
        *run = g_strdup (new_name);
      }
  g_variant_dict_insert (request, "runs", "^as", runs);
}

/* In a column's key, the run's name follows the figure's id and a colon. */
static void
rename_in_text (GVariantDict *request, const char *key, const char *old_name, const char *new_name)
{
  g_autofree char *text = NULL;

  if (!g_variant_dict_lookup (request, key, "s", &text))
    return;

  char *colon = strchr (text, ':');
  char *name = !g_str_equal (key, "sort") ? text : colon != NULL ? colon + 1 : NULL;

  if (g_strcmp0 (name, old_name) != 0)
    return;
  *name = '\0';
  g_variant_dict_insert_value (request, key, g_variant_new_take_string (g_strconcat (text, new_name, NULL)));
}

void
pfo_study_rename_in_slides (PfoStudy *study, const char *old_name, const char *new_name)
{
  for (guint i = 0; i < study->slides->len; i++)
    {
      PfoSlide *slide = g_ptr_array_index (study->slides, i);
      g_autoptr (GVariant) old = slide->request;
      GVariantDict request;

      g_variant_dict_init (&request, old);
      rename_in_list (&request, old_name, new_name);
      rename_in_text (&request, "baseline", old_name, new_name);
      rename_in_text (&request, "run", old_name, new_name);
      rename_in_text (&request, "sort", old_name, new_name);
      slide->request = g_variant_ref_sink (g_variant_dict_end (&request));
    }
}
