#include "study/pfo-study-slides.h"

#include "model/pfo-variant.h"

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
      slide->request = g_variant_ref_sink (pfo_variant_freeze (g_variant_dict_end (&request)));
    }
}

/* As pfo-filter.c writes them. */
#define FILTER_TYPE "(ua(umsmsxdd))"
#define LAST_THREAD_STEP 1

static void
rewrite_filter (GVariantDict *request, PfoSlideTextFunc rewrite, gpointer data)
{
  g_autoptr (GVariantIter) old = NULL;
  GVariantBuilder steps;
  const char *name, *module;
  guint32 inlined, kind;
  gint64 id;
  double start, end;

  if (!g_variant_dict_lookup (request, "filter", FILTER_TYPE, &inlined, &old))
    return;
  g_variant_builder_init (&steps, G_VARIANT_TYPE ("a(umsmsxdd)"));
  while (g_variant_iter_next (old, "(um&sm&sxdd)", &kind, &name, &module, &id, &start, &end))
    {
      g_autofree char *new_name =
          name != NULL ? rewrite (name, kind <= LAST_THREAD_STEP ? PFO_SLIDE_TEXT_THREAD : PFO_SLIDE_TEXT_KEY, data)
                       : NULL;
      g_autofree char *new_module = module != NULL ? rewrite (module, PFO_SLIDE_TEXT_KEY, data) : NULL;

      g_variant_builder_add (&steps, "(umsmsxdd)", kind, new_name, new_module, id, start, end);
    }
  g_variant_dict_insert (request, "filter", FILTER_TYPE, inlined, &steps);
}

static void
rewrite_left_out (GVariantDict *request, PfoSlideTextFunc rewrite, gpointer data)
{
  g_auto (GStrv) keys = NULL;

  if (!g_variant_dict_lookup (request, "without", "^as", &keys))
    return;
  for (char **key = keys; *key != NULL; key++)
    {
      g_autofree char *old = *key;

      *key = rewrite (old, PFO_SLIDE_TEXT_KEY, data);
    }
  g_variant_dict_insert (request, "without", "^as", keys);
}

void
pfo_study_rewrite_slides (PfoStudy *study, PfoSlideTextFunc rewrite, gpointer data)
{
  static const char *const keys[] = { "search", "selection", "zoom", "within", "function" };

  for (guint i = 0; i < study->slides->len; i++)
    {
      PfoSlide *slide = g_ptr_array_index (study->slides, i);
      g_autoptr (GVariant) old = slide->request;
      GVariantDict request;
      const char *text;

      g_variant_dict_init (&request, old);
      for (guint k = 0; k < G_N_ELEMENTS (keys); k++)
        if (g_variant_dict_lookup (&request, keys[k], "&s", &text))
          g_variant_dict_insert_value (
              &request, keys[k],
              g_variant_new_take_string (rewrite (text, k == 0 ? PFO_SLIDE_TEXT_SEARCH : PFO_SLIDE_TEXT_KEY, data)));
      rewrite_left_out (&request, rewrite, data);
      /* Like the name of a thread, the presenter's notes are prose. */
      if (g_variant_dict_lookup (&request, "script", "&s", &text))
        g_variant_dict_insert_value (&request, "script",
                                     g_variant_new_take_string (rewrite (text, PFO_SLIDE_TEXT_THREAD, data)));
      rewrite_filter (&request, rewrite, data);
      slide->request = g_variant_ref_sink (pfo_variant_freeze (g_variant_dict_end (&request)));
    }
}
