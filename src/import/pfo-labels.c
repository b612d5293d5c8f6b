#include "import/pfo-labels.h"

#include <glib/gi18n.h>

#define MAX_NAME_BYTES 40
#define MAX_SENTENCE_BYTES 200
#define DECORATION "#*=-_[]()<>~` \t"
#define SURE_WORDS " before after baseline patched unpatched vanilla "

struct PfoLabels
{
  GStringChunk *names; /* equal names are one pointer */
  PfoLabelPlace place;
  GHashTable *places; /* a run, which it holds, to its PfoLabelPlace */
};

/* Whether the word at `p` is among `words`, each of which has a space on both sides. */
static gboolean
is_among (const char *p, const char *words)
{
  char padded[24] = " ";
  gsize length = 1;

  for (; (g_ascii_isalnum (*p) || *p == '_' || *p == '/') && length < sizeof padded - 2; p++)
    padded[length++] = g_ascii_tolower (*p);
  padded[length] = ' ';
  return length > 1 && strstr (words, padded) != NULL;
}

static gboolean
has_word (PfoSpan text, const char *words)
{
  for (const char *p = text.text; p < text.text + text.length; p++)
    if ((p == text.text || strchr (" (-", p[-1]) != NULL) && is_among (p, words))
      return TRUE;
  return FALSE;
}

/* The words, without "###", "**", "== ==", a list's "1)" and the colon. */
static PfoSpan
undecorate (const char *text, gboolean *is_marked)
{
  const char *start = text + strspn (text, DECORATION), *end = start + strlen (start);

  *is_marked = start - text > 1 && (strchr ("#*=", *text) != NULL && text[1] == *text);
  if (g_ascii_isalnum (start[0]) && start[1] != '\0' && strchr (".)", start[1]) != NULL && start[2] == ' ')
    start = pfo_skip_blanks (start + 2);
  for (; end > start && strchr (DECORATION ":,.", end[-1]) != NULL; end--)
    {
      if (end[-1] == ')' && memchr (start, '(', end - start) != NULL)
        break;
      *is_marked |= end[-1] == ':';
    }
  return (PfoSpan){ start, end - start };
}

static PfoLabelKind
classify (PfoSpan words, gboolean is_marked, gboolean is_comment)
{
  gboolean is_short = words.length <= MAX_NAME_BYTES;

  /* Without a mark it could be a frame, or a stack with its count. */
  if (!is_marked || is_comment)
    return is_short && !g_ascii_isdigit (words.text[words.length - 1])
                   && (is_among (words.text, SURE_WORDS)
                       || (is_among (words.text, " with without ") && has_word (words, " patch fix change ")))
               ? PFO_LABEL_VERSION
               : PFO_LABEL_NONE;
  if (has_word (words, SURE_WORDS) || has_word (words, " patch patches patchset ")
      || (is_short
          && is_among (words.text, " with without w/ w/o old new original base master main now previously current ")))
    return PFO_LABEL_VERSION;
  if (!is_short || is_among (words.text, " warning error note perf output result results generated "))
    return PFO_LABEL_NONE;
  return PFO_LABEL_TITLE;
}

PfoLabelKind
pfo_label_parse (const char *line, PfoSpan *name)
{
  const char *text = pfo_skip_blanks (line);
  gboolean is_marked;

  /* Every line of a large report comes here. */
  if ((g_ascii_isdigit (text[0]) && text[1] != ')' && (text[1] != '.' || text[2] != ' ')) || *text == '|'
      || strnlen (text, MAX_SENTENCE_BYTES) == MAX_SENTENCE_BYTES)
    return PFO_LABEL_NONE;

  PfoSpan words = undecorate (text, &is_marked);

  if (words.length == 0 || (!is_marked && text - line > 4) || g_ascii_isdigit (*words.text) || *words.text == '$'
      || memchr (words.text, ';', words.length) != NULL || strstr (text, "::") != NULL
      || g_str_has_prefix (text, "Performance counter stats"))
    return PFO_LABEL_NONE;

  const char *first_end = pfo_skip_word (words.text);

  /* "Before: 5.4 Gbps on 80 cores" */
  if (first_end < words.text + words.length && first_end[-1] == ':' && is_among (words.text, SURE_WORDS))
    words.length = first_end - 1 - words.text;

  PfoLabelKind kind = classify (words, is_marked, text[0] == '#' && text[1] != '#');
  const char *comma = memchr (words.text, ',', words.length);

  /* "With the patch, the lock is gone:" */
  if (comma != NULL && kind == PFO_LABEL_VERSION)
    words.length = comma - words.text;

  /* "… drops to less" / "than 6%:" is the end of a sentence. */
  gboolean is_name =
      words.length <= MAX_NAME_BYTES
      && (kind == PFO_LABEL_VERSION || !is_among (words.text, " to than and because is are as of the this that "));

  if (name != NULL)
    *name = is_name ? words : (PfoSpan){ NULL, 0 };
  return kind;
}

gboolean
pfo_label_heads_two_versions (const char *line)
{
  const char *first = line + strspn (line, DECORATION), *gap = pfo_skip_word (first), *second = pfo_skip_blanks (gap);

  return is_among (first, " before old base baseline unpatched vanilla orig original master without w/o ")
         && is_among (second, " after new patch patched optimized optimised with w/ ")
         && (second - gap > 1 || *gap == '\t' || is_among (second, " after "));
}

PfoLabels *
pfo_labels_new (void)
{
  PfoLabels labels = {
    .names = g_string_chunk_new (256),
    .places = g_hash_table_new_full (NULL, NULL, (GDestroyNotify) pfo_run_unref, g_free),
  };

  return g_memdup2 (&labels, sizeof labels);
}

void
pfo_labels_free (PfoLabels *labels)
{
  g_string_chunk_free (labels->names);
  g_hash_table_unref (labels->places);
  g_free (labels);
}

void
pfo_labels_watch (PfoLabels *labels, const char *line)
{
  PfoSpan name;
  PfoLabelKind kind = labels != NULL ? pfo_label_parse (line, &name) : PFO_LABEL_NONE;

  if (kind == PFO_LABEL_NONE)
    return;

  g_autofree char *copy = g_strndup (name.text, name.length);

  labels->place.latest = copy != NULL ? g_string_chunk_insert_const (labels->names, copy) : NULL;
  if (kind == PFO_LABEL_VERSION)
    labels->place.version = labels->place.latest;
}

PfoLabelPlace
pfo_labels_get_place (const PfoLabels *labels)
{
  return labels != NULL ? labels->place : (PfoLabelPlace){ NULL, NULL };
}

void
pfo_labels_place_run (PfoLabels *labels, const PfoRun *run, PfoLabelPlace place)
{
  if (labels != NULL && !g_hash_table_contains (labels->places, run))
    g_hash_table_insert (labels->places, pfo_run_ref (run), g_memdup2 (&place, sizeof place));
}

static const char *
get_label (const PfoLabels *labels, const PfoRun *run, gboolean by_version)
{
  const PfoLabelPlace *place = g_hash_table_lookup (labels->places, run);

  return place == NULL ? NULL : by_version ? place->version : place->latest;
}

static gboolean
is_stat (const PfoRun *run)
{
  return g_str_equal (run->format, "perf-stat");
}

static void
move_counters (PfoReport *report, PfoRun *from, PfoRun *to)
{
  for (guint i = 0; i < from->counters->len; i++)
    pfo_run_add_counter (to, g_array_index (from->counters, PfoCounter, i).event,
                         g_array_index (from->counters, PfoCounter, i).count);
  for (guint i = 0; i < from->facts->len; i++)
    {
      const PfoFact *fact = &g_array_index (from->facts, PfoFact, i);

      if (pfo_run_get_fact (to, fact->key) == NULL)
        pfo_run_set_fact (to, fact->key, fact->value);
    }
  to->elapsed = from->elapsed;
  g_ptr_array_remove (report->runs, from);
}

/* Within one label, or with `label` NULL among all that are left, the n-th `perf stat` is of the n-th report. */
static void
pair_stats (const PfoLabels *labels, PfoReport *report, const char *label, gboolean by_version)
{
  g_autoptr (GPtrArray) stats = g_ptr_array_new ();
  g_autoptr (GPtrArray) profiles = g_ptr_array_new ();
  gboolean alternate = TRUE;

  for (guint i = 0; i < report->runs->len; i++)
    {
      PfoRun *run = report->runs->pdata[i];

      if (label != NULL && get_label (labels, run, by_version) != label)
        continue;
      if (is_stat (run))
        g_ptr_array_add (stats, run);
      else if (!g_str_equal (run->format, "perf-report") && !g_str_equal (run->format, "perf-script"))
        return;
      else if (run->counters->len == 0)
        g_ptr_array_add (profiles, run);
      alternate &= stats->len <= profiles->len + 1 && profiles->len <= stats->len + 1;
    }
  if (stats->len != profiles->len)
    return;
  for (guint i = 0; i < stats->len; i++)
    {
      const char *of_stat = get_label (labels, stats->pdata[i], TRUE);
      const char *of_profile = get_label (labels, profiles->pdata[i], TRUE);

      if (of_stat != NULL && of_profile != NULL && of_stat != of_profile && alternate)
        return;
    }
  if (!alternate)
    pfo_report_warn (report, _ ("Each perf stat was given to the report that comes in the same order."));
  for (guint i = 0; i < stats->len; i++)
    move_counters (report, stats->pdata[i], profiles->pdata[i]);
}

static guint
count_labels (const PfoLabels *labels, const PfoReport *report, gboolean by_version)
{
  g_autoptr (GHashTable) distinct = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < report->runs->len; i++)
    if (((const PfoRun *) report->runs->pdata[i])->name == NULL)
      g_hash_table_add (distinct, (gpointer) get_label (labels, report->runs->pdata[i], by_version));
  return g_hash_table_size (distinct);
}

/* Runs of one name would be repeats, so a label that recurs gets a number. */
static void
name_runs (const PfoLabels *labels, PfoReport *report)
{
  guint n_versions = count_labels (labels, report, TRUE), n_latest = count_labels (labels, report, FALSE);
  g_autoptr (GHashTable) uses = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < report->runs->len && MAX (n_versions, n_latest) > 1; i++)
    {
      PfoRun *run = report->runs->pdata[i];
      const char *label = get_label (labels, run, n_versions >= n_latest);

      if (run->name != NULL || label == NULL)
        continue;

      guint n = GPOINTER_TO_UINT (g_hash_table_lookup (uses, label)) + 1;
      g_autofree char *name = n > 1 ? g_strdup_printf ("%s (%u)", label, n) : g_strdup (label);

      g_hash_table_insert (uses, (gpointer) label, GUINT_TO_POINTER (n));
      run->name = pfo_run_intern (run, name, -1);
    }
}

void
pfo_labels_apply (PfoLabels *labels, PfoReport *report)
{
  for (guint i = report->runs->len; i-- > 0;)
    if (i < report->runs->len && is_stat (report->runs->pdata[i]))
      {
        const char *version = get_label (labels, report->runs->pdata[i], TRUE);
        const char *label = version != NULL ? version : get_label (labels, report->runs->pdata[i], FALSE);

        if (label != NULL)
          pair_stats (labels, report, label, version != NULL);
      }
  pair_stats (labels, report, NULL, FALSE);
  name_runs (labels, report);
}
