#include "analysis/pfo-context.h"

#define TIME_BETWEEN_CHECKS (20 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  const PfoQuestionType *type;
  gpointer question;
  gpointer answer; /* NULL while a thread works it out */
} Item;

struct PfoContext
{
  GMutex lock;
  GCond answered;
  GQueue items; /* the latest asked first */
};

static void
item_free (gpointer data)
{
  Item *item = data;

  g_clear_pointer (&item->answer, item->type->unref_answer);
  item->type->free_question (item->question);
  g_free (item);
}

static void
context_clear (gpointer data)
{
  PfoContext *context = data;

  g_queue_clear_full (&context->items, item_free);
  g_cond_clear (&context->answered);
  g_mutex_clear (&context->lock);
}

PfoContext *
pfo_context_new (void)
{
  PfoContext *context = g_atomic_rc_box_new0 (PfoContext);

  g_mutex_init (&context->lock);
  g_cond_init (&context->answered);
  return context;
}

PfoContext *
pfo_context_ref_or_new (PfoContext *context)
{
  return context != NULL ? g_atomic_rc_box_acquire (context) : pfo_context_new ();
}

void
pfo_context_unref (PfoContext *context)
{
  g_atomic_rc_box_release_full (context, context_clear);
}

static int
compare_questions (gconstpointer held, gconstpointer asked)
{
  const Item *a = held, *b = asked;

  return a->type != b->type || !a->type->equal_questions (a->question, b->question);
}

/* Sets `answer` where there is one. Otherwise `asked` joins the items, and its answer is the caller's work. */
static gboolean
find_or_claim (PfoContext *context, Item *asked, gpointer *answer, const PfoJob *job, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&context->lock);
  GList *link;

  while ((link = g_queue_find_custom (&context->items, asked, compare_questions)) != NULL
         && ((Item *) link->data)->answer == NULL)
    {
      if (!pfo_job_check (job, error))
        return FALSE;
      g_cond_wait_until (&context->answered, &context->lock, g_get_monotonic_time () + TIME_BETWEEN_CHECKS);
    }
  if (link == NULL)
    {
      g_queue_push_head (&context->items, asked);
      return TRUE;
    }
  *answer = asked->type->ref_answer (((Item *) link->data)->answer);
  g_queue_unlink (&context->items, link);
  g_queue_push_head_link (&context->items, link);
  return TRUE;
}

/* Returns the items that leave, since freeing them is too slow to do under the lock. */
static GSList *
settle (PfoContext *context, Item *asked, gpointer answer, guint n_kept)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&context->lock);
  GSList *leaving = NULL;
  guint n_answers = 0;

  asked->answer = answer != NULL ? asked->type->ref_answer (answer) : NULL;
  for (GList *link = context->items.head, *next; link != NULL; link = next)
    {
      Item *item = link->data;

      next = link->next;
      if (item->answer != NULL ? item->type == asked->type && ++n_answers > n_kept : item == asked)
        {
          leaving = g_slist_prepend (leaving, item);
          g_queue_delete_link (&context->items, link);
        }
    }
  g_cond_broadcast (&context->answered);
  return leaving;
}

gpointer
pfo_context_ask (PfoContext *context, const PfoQuestionType *type, gpointer question, guint n_kept, const PfoJob *job,
                 GError **error)
{
  g_autoptr (PfoContext) held = pfo_context_ref_or_new (context);
  Item *asked = g_memdup2 (&(Item){ type, question }, sizeof (Item));
  gpointer answer = NULL;

  if (!find_or_claim (held, asked, &answer, job, error) || answer != NULL)
    {
      item_free (asked);
      return answer;
    }
  answer = type->answer (question, job, error);
  g_slist_free_full (settle (held, asked, answer, n_kept), item_free);
  return answer;
}
