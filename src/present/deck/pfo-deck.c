/* Puts the story and the user's choices together. Beside pinned views, a study's slides hold an entry for each slide of
 * the story once the deck was edited: its place, its words and whether it is dropped. */
#include "present/deck/pfo-deck.h"

#include <glib/gi18n.h>

#include "model/pfo-variant.h"
#include "present/deck/pfo-story.h"

/* Members of a stored slide's request. */
#define ID_KEY "slide"
#define DROPPED_KEY "dropped"
#define SCRIPT_KEY "script"

GPtrArray *
pfo_deck_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_deck_slide_free);
}

/* Gives each slide that is not dropped its page. */
static void
number_slides (GPtrArray *deck)
{
  guint n_main = 0, n_numbered = 0, n_appendix = 0;

  for (guint i = 0; i < deck->len; i++)
    n_main += !pfo_deck_slide (deck, i)->is_appendix && !pfo_deck_slide (deck, i)->is_dropped;
  for (guint i = 0; i < deck->len; i++)
    {
      PfoDeckSlide *slide = pfo_deck_slide (deck, i);

      g_clear_pointer (&slide->page, g_free);
      if (!slide->is_dropped)
        /* Translators: the number of a slide in the appendix. */
        slide->page = slide->is_appendix ? g_strdup_printf (_ ("A%u"), ++n_appendix)
                                         : g_strdup_printf ("%u / %u", ++n_numbered, n_main);
    }
}

void
pfo_deck_add_view (GPtrArray *deck, PfoView *view)
{
  for (guint i = 0; i < view->charts->len && !(view->type->flags & PFO_VIEW_SENTENCES); i++)
    if (!pfo_chart_spec_is_empty (g_ptr_array_index (view->charts, i)))
      g_ptr_array_add (deck, pfo_deck_slide_new_chart (view, g_ptr_array_index (view->charts, i)));
  g_ptr_array_add (deck, pfo_deck_slide_new_table (view));
  number_slides (deck);
}

static const char *
get_id (const PfoSlide *stored)
{
  const char *id = NULL;

  g_variant_lookup (stored->request, ID_KEY, "&s", &id);
  return id;
}

static guint
find_id (const GPtrArray *deck, const char *id)
{
  for (guint i = 0; i < deck->len; i++)
    if (g_strcmp0 (pfo_deck_slide (deck, i)->id, id) == 0)
      return i;
  return PFO_NONE;
}

static const char *
unless_empty (const char *text)
{
  return text != NULL && *text != '\0' ? text : NULL;
}

static void
apply_entry (PfoDeckSlide *slide, const PfoStudy *study, guint place)
{
  const PfoSlide *stored = g_ptr_array_index (study->slides, place);
  const char *script = NULL;

  slide->stored = place;
  slide->is_dropped = FALSE;
  g_variant_lookup (stored->request, SCRIPT_KEY, "&s", &script);
  g_variant_lookup (stored->request, DROPPED_KEY, "b", &slide->is_dropped);
  pfo_request_set (&slide->title, unless_empty (stored->title) != NULL ? stored->title : slide->conclusion);
  pfo_request_set (&slide->note, unless_empty (stored->note));
  pfo_request_set (&slide->script, script);
}

static PfoDeckSlide *
build_pinned (PfoContext *context, const PfoStudy *study, const PfoSlide *stored, const PfoJob *job, GError **error)
{
  g_autoptr (PfoRequest) request = pfo_request_new_from_variant (stored->request);
  g_autoptr (GError) failure = NULL;
  g_autoptr (PfoView) view = pfo_view_build (context, study, request, job, &failure);

  if (view != NULL)
    return pfo_deck_slide_new (view);
  if (failure->domain == PFO_ERROR)
    return pfo_deck_slide_new_message (_ ("Nothing to show"), failure->message);
  g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

static int
compare_sections (gconstpointer a, gconstpointer b)
{
  const PfoDeckSlide *first = *(PfoDeckSlide *const *) a, *second = *(PfoDeckSlide *const *) b;

  if ((first->layout == PFO_DECK_COVER) != (second->layout == PFO_DECK_COVER))
    return first->layout == PFO_DECK_COVER ? -1 : 1;
  return first->is_appendix - second->is_appendix;
}

/* Moves the story's slides into `deck`. One without an entry follows the slide before it in the story. */
static void
merge_story (GPtrArray *deck, GPtrArray *story)
{
  guint place = 0;

  while (story->len > 0)
    {
      PfoDeckSlide *slide = g_ptr_array_steal_index (story, 0);

      if (slide->stored != PFO_NONE)
        for (place = 0; place < deck->len
                        && (pfo_deck_slide (deck, place)->stored == PFO_NONE
                            || pfo_deck_slide (deck, place)->stored < slide->stored);)
          place++;
      g_ptr_array_insert (deck, (int) place++, slide);
    }
  g_ptr_array_sort (deck, compare_sections);
}

GPtrArray *
pfo_deck_build_whole (PfoContext *context, const PfoStudy *study, const PfoRequest *options, const PfoJob *job,
                      GError **error)
{
  g_autoptr (GPtrArray) story = pfo_story_tell (context, study, options, job, error);
  g_autoptr (GPtrArray) deck = pfo_deck_new ();

  if (story == NULL)
    return NULL;
  for (guint i = 0; i < study->slides->len; i++)
    {
      const PfoSlide *stored = g_ptr_array_index (study->slides, i);
      PfoDeckSlide *slide;

      if (get_id (stored) != NULL)
        {
          guint told = find_id (story, get_id (stored));

          if (told != PFO_NONE && pfo_deck_slide (story, told)->stored == PFO_NONE)
            apply_entry (pfo_deck_slide (story, told), study, i);
        }
      else if ((slide = build_pinned (context, study, stored, job, error)) != NULL)
        {
          apply_entry (slide, study, i);
          g_ptr_array_add (deck, slide);
        }
      else
        return NULL;
    }
  merge_story (deck, story);
  number_slides (deck);
  return g_steal_pointer (&deck);
}

GPtrArray *
pfo_deck_build (PfoContext *context, const PfoStudy *study, const PfoRequest *options, const PfoJob *job,
                GError **error)
{
  GPtrArray *deck = pfo_deck_build_whole (context, study, options, job, error);

  if (deck == NULL)
    return NULL;
  for (guint i = deck->len; i-- > 0;)
    if (pfo_deck_slide (deck, i)->is_dropped && deck->len > 1)
      g_ptr_array_remove_index (deck, i);
  return deck;
}

/* Makes the study's slides run parallel to the deck. Entries of slides that today's story lacks go last, and wait for
 * it to have them again. */
static void
store (GPtrArray *deck, PfoStudy *study)
{
  guint n_old = study->slides->len;
  g_autofree guint8 *is_moved = g_new0 (guint8, n_old + 1);
  g_autofree gpointer *old = g_ptr_array_steal (study->slides, NULL);

  for (guint i = 0; i < deck->len; i++)
    {
      PfoDeckSlide *slide = pfo_deck_slide (deck, i);

      if (slide->stored < n_old)
        {
          g_ptr_array_add (study->slides, old[slide->stored]);
          is_moved[slide->stored] = TRUE;
        }
      else
        pfo_study_add_slide (study, NULL, NULL, g_variant_new_parsed ("{%s: <%s>}", ID_KEY, slide->id));
      slide->stored = i;
    }
  for (guint i = 0; i < n_old; i++)
    if (!is_moved[i])
      g_ptr_array_add (study->slides, old[i]);
}

/* Sinks `value`; NULL removes the member. */
static void
set_member (PfoSlide *slide, const char *key, GVariant *value)
{
  g_autoptr (GVariant) old = slide->request;
  GVariantDict members;

  g_variant_dict_init (&members, old);
  if (value != NULL)
    g_variant_dict_insert_value (&members, key, value);
  else
    g_variant_dict_remove (&members, key);
  slide->request = g_variant_ref_sink (pfo_variant_freeze (g_variant_dict_end (&members)));
}

static void
set_words (PfoSlide *stored, const PfoSlideWords *words)
{
  pfo_request_set (&stored->title, unless_empty (words->title));
  pfo_request_set (&stored->note, unless_empty (words->note));
  set_member (stored, SCRIPT_KEY, unless_empty (words->script) != NULL ? g_variant_new_string (words->script) : NULL);
}

gboolean
pfo_deck_can_move (const GPtrArray *deck, guint from, guint to)
{
  return from < deck->len && to < deck->len && compare_sections (&deck->pdata[from], &deck->pdata[to]) == 0;
}

void
pfo_deck_move (GPtrArray *deck, PfoStudy *study, guint from, guint to)
{
  g_return_if_fail (pfo_deck_can_move (deck, from, to));

  g_ptr_array_insert (deck, (int) to, g_ptr_array_steal_index (deck, from));
  store (deck, study);
  number_slides (deck);
}

void
pfo_deck_toggle (GPtrArray *deck, PfoStudy *study, guint index)
{
  PfoDeckSlide *slide = pfo_deck_slide (deck, index);

  store (deck, study);
  if (slide->id != NULL)
    {
      set_member (study->slides->pdata[index], DROPPED_KEY, slide->is_dropped ? NULL : g_variant_new_boolean (TRUE));
      apply_entry (slide, study, index);
    }
  else
    {
      g_ptr_array_remove_index (study->slides, index);
      g_ptr_array_remove_index (deck, index);
      for (guint i = index; i < deck->len; i++)
        pfo_deck_slide (deck, i)->stored = i;
    }
  number_slides (deck);
}

void
pfo_deck_set_words (GPtrArray *deck, PfoStudy *study, guint index, const PfoSlideWords *words)
{
  PfoDeckSlide *slide = pfo_deck_slide (deck, index);
  PfoSlideWords own = *words;

  /* A stored conclusion would keep its figures when the runs change. */
  if (g_strcmp0 (own.title, slide->conclusion) == 0)
    own.title = NULL;
  store (deck, study);
  set_words (study->slides->pdata[index], &own);
  apply_entry (slide, study, index);
}

void
pfo_deck_pin (PfoStudy *study, const PfoRequest *request, const PfoSlideWords *words)
{
  pfo_study_add_slide (study, NULL, NULL, pfo_request_to_variant (request));
  set_words (study->slides->pdata[study->slides->len - 1], words);
}
