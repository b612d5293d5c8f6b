/* The file of `python -m cProfile -o`: one dictionary in Python's marshal format, from (file, line, name) to
 * (primitive calls, calls, self time, total time, callers). The callers map such keys to the first four figures. */
#include "import/stacks/pfo-stacks.h"

#include <glib/gi18n.h>

#define IS_REFERENCED 0x80
#define MAX_DEPTH 5
#define MAX_ITEMS 5

/* A number, a text, a short tuple or a dictionary. Items are indices of other values. */
typedef struct
{
  double number;    /* or NAN */
  const char *text; /* interned, or NULL */
  guint first_item;
  guint n_items;
} Value;

typedef struct
{
  const guint8 *start, *at, *end;
  PfoRun *run;
  const PfoJob *job;
  GArray *values;
  GArray *items;
  GArray *references; /* Python 3 numbers the values that it flags */
  GArray *interned;   /* and Python 2 its interned strings */
  gboolean failed;
} Marshal;

#define get_value(self, index) (&g_array_index ((self)->values, Value, (index)))

/* The key's tuple and its file follow the dictionary's mark at once. */
static int
sniff (const PfoHead *head)
{
  const guint8 *data = (const guint8 *) head->data;

  if (head->length < 16 || (data[0] & ~IS_REFERENCED) != '{')
    return PFO_SCORE_NONE;
  return ((data[1] & ~IS_REFERENCED) == ')' && data[2] == 3)
                 || ((data[1] & ~IS_REFERENCED) == '(' && memcmp (data + 2, "\3\0\0\0", 4) == 0)
             ? PFO_SCORE_CERTAIN
             : PFO_SCORE_NONE;
}

static const guint8 *
take (Marshal *self, gsize length)
{
  self->failed |= length > (gsize) (self->end - self->at);
  return self->failed ? NULL : (self->at += length) - length;
}

static guint64
take_integer (Marshal *self, gsize length)
{
  const guint8 *bytes = take (self, length);
  guint64 value = 0;

  while (bytes != NULL && length-- > 0)
    value = value << 8 | bytes[length];
  return value;
}

static double
take_number (Marshal *self, guint8 type)
{
  guint64 bits = take_integer (self, type == 'g' || type == 'I' ? 8 : 4);
  double value = 0;

  if (type == 'g')
    memcpy (&value, &bits, sizeof value);
  else if (type != 'l')
    value = type == 'i' ? (gint32) bits : (double) (gint64) bits;
  /* A long has 15 bits in each digit. */
  for (guint64 i = 0; type == 'l' && i < bits && !self->failed; i++)
    value += ldexp ((double) take_integer (self, 2), 15 * (int) MIN (i, 64));
  return value;
}

static guint read_value (Marshal *self, guint depth);

static void
read_items (Marshal *self, Value *value, guint64 count, guint depth)
{
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (guint));
  gboolean is_dictionary = count == G_MAXUINT64;

  self->failed |= !is_dictionary && count > MAX_ITEMS;
  while (items->len < count && !self->failed && !(is_dictionary && self->at < self->end && *self->at == '0'))
    g_array_append_vals (items, &(guint){ read_value (self, depth + 1) }, 1);
  take (self, is_dictionary);
  value->first_item = self->items->len;
  value->n_items = items->len;
  g_array_append_vals (self->items, items->data, items->len);
}

/* Returns the value's index, which is 0 after a fault. This recurses no deeper than a profile nests. */
static guint
read_value (Marshal *self, guint depth)
{
  guint8 flagged = take_integer (self, 1), type = flagged & ~IS_REFERENCED;
  guint index = self->values->len;
  Value value = { NAN };

  self->failed |= depth > MAX_DEPTH || type == '\0' || !pfo_job_step (self->job, index, NULL);
  if (type == 'r' || type == 'R')
    {
      const GArray *table = type == 'r' ? self->references : self->interned;
      guint64 number = take_integer (self, 4);

      return (self->failed |= number >= table->len) ? 0 : g_array_index (table, guint, number);
    }
  if (self->failed)
    return 0;
  g_array_append_val (self->values, value);
  if (flagged & IS_REFERENCED)
    g_array_append_val (self->references, index);
  if (type == 't')
    g_array_append_val (self->interned, index);
  if (strchr ("iIlg", type) != NULL)
    value.number = take_number (self, type);
  else if (strchr ("zZaAuts", type) != NULL)
    {
      gsize length = take_integer (self, type == 'z' || type == 'Z' ? 1 : 4);

      value.text = pfo_run_intern (self->run, (const char *) take (self, length), (gssize) length);
    }
  else if (strchr ("(){", type) != NULL)
    read_items (self, &value, type == '{' ? G_MAXUINT64 : take_integer (self, type == ')' ? 1 : 4), depth);
  else
    self->failed |= type != 'N';
  *get_value (self, index) = value;
  return index;
}

static const Value *
get_item (const Marshal *self, const Value *holder, guint i)
{
  static const Value none = { NAN };

  return i < holder->n_items ? get_value (self, g_array_index (self->items, guint, holder->first_item + i)) : &none;
}

/* Spelt as pstats prints it. PFO_NONE for a damaged key. */
static PfoId
ensure_function (const Marshal *self, GHashTable *known, const Value *key)
{
  const char *file = get_item (self, key, 0)->text, *name = get_item (self, key, 2)->text;
  double line = get_item (self, key, 1)->number;

  if (file == NULL || name == NULL || !(line >= 0 && line <= G_MAXINT32))
    return PFO_NONE;

  g_autofree char *identity = g_strdup_printf ("%p %p %.0f", (const void *) file, (const void *) name, line);
  PfoId id = GPOINTER_TO_UINT (g_hash_table_lookup (known, identity)) - 1;
  gboolean is_built_in = g_str_equal (file, "~");

  if (id != PFO_NONE)
    return id;
  if (is_built_in && *name == '<' && g_str_has_suffix (name, ">"))
    {
      g_autofree char *braced = g_strdup_printf ("{%.*s}", (int) strlen (name) - 2, name + 1);

      name = pfo_run_intern (self->run, braced, -1);
    }
  id = pfo_stacks_add_python_function (self->run, name, is_built_in ? NULL : file, (guint32) line);
  g_hash_table_insert (known, g_steal_pointer (&identity), GUINT_TO_POINTER (id + 1));
  return id;
}

/* Total shares and the shares of edges hold seconds, until the whole is known. Returns the number of damaged entries.
 */
static guint64
add_functions (const Marshal *self, PfoProfile *profile)
{
  g_autoptr (GHashTable) known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  const Value *all = get_value (self, 0);
  guint64 n_skipped = 0;

  profile->seconds = 0;
  for (guint i = 0; i < all->n_items && pfo_job_step (self->job, i, NULL); i += 2)
    {
      const Value *entry = get_item (self, all, i + 1), *callers = get_item (self, entry, 4);
      double calls = get_item (self, entry, 1)->number, own = get_item (self, entry, 2)->number;
      double total = get_item (self, entry, 3)->number;
      PfoId id = ensure_function (self, known, get_item (self, all, i));

      if (id == PFO_NONE || !pfo_stacks_is_weight (calls) || !pfo_stacks_is_weight (own)
          || !pfo_stacks_is_weight (total))
        {
          n_skipped++;
          continue;
        }
      profile->seconds += own;
      pfo_columns_add (&profile->functions, PFO_ROLE_SECONDS, id, own);
      pfo_columns_add (&profile->functions, PFO_ROLE_CALLS, id, calls);
      pfo_columns_add (&profile->functions, PFO_ROLE_TOTAL_SHARE, id, total);
      /* Entries that shared one list of callers could multiply it. */
      for (guint j = 0; j < callers->n_items && profile->edges->len < self->items->len; j += 2)
        {
          const Value *call = get_item (self, callers, j + 1);
          PfoEdge edge = { ensure_function (self, known, get_item (self, callers, j)), id,
                           get_item (self, call, 3)->number, get_item (self, call, 0)->number };

          if (edge.caller != PFO_NONE && pfo_stacks_is_weight (edge.share) && pfo_stacks_is_weight (edge.calls))
            g_array_append_val (profile->edges, edge);
        }
    }
  return n_skipped;
}

static gboolean
read_bytes (PfoReading *reading, GBytes *bytes, GError **error)
{
  gsize length;
  const guint8 *data = g_bytes_get_data (bytes, &length);
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (Value));
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) references = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) interned = g_array_new (FALSE, FALSE, sizeof (guint));
  PfoRun *run = pfo_report_add_run (reading->report, "pstats");
  PfoProfile *profile = pfo_run_ensure_profile (run, "time");
  Marshal self = { data, data, data + length, run, reading->job, values, items, references, interned };

  read_value (&self, 0);
  if (!pfo_job_check (reading->job, error))
    return FALSE;
  if (self.failed)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The pstats file is damaged or cut off at byte %lu"),
                   (gulong) (self.at - self.start));
      return FALSE;
    }
  pfo_warn_of_damage (reading->report, add_functions (&self, profile));
  if (profile->seconds == 0)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The profile holds no samples"));
      return FALSE;
    }
  profile->clock = PFO_CLOCK_WALL;
  profile->threshold = 0;
  for (PfoId id = 0; id < run->functions->len; id++)
    {
      double share = 100 * pfo_columns_get (&profile->functions, PFO_ROLE_TOTAL_SHARE, id) / profile->seconds;

      pfo_columns_set (&profile->functions, PFO_ROLE_TOTAL_SHARE, id, share > 100 ? 100 : share);
    }
  for (guint i = 0; i < profile->edges->len; i++)
    {
      PfoEdge *edge = &g_array_index (profile->edges, PfoEdge, i);

      /* An outer call holds the time of a recursive one already. */
      edge->share = edge->caller == edge->callee ? 0 : fmin (100 * edge->share / profile->seconds, 100);
    }
  return TRUE;
}

const PfoReader pfo_pstats_reader = { .name = "pstats", .sniff = sniff, .read_bytes = read_bytes };
