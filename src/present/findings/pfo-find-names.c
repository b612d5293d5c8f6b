/* What an expert reads from the names of functions. The knowledge is in the three tables. */
#include "present/findings/pfo-findings.h"

#include <glib/gi18n.h>

#include "analysis/calltree/pfo-calltree.h"
#include "present/views/pfo-views.h"
#include "symbols/pfo-module-name.h"

/* In percent of a run. */
#define LEAST_DOUBTFUL 5
#define LEAST_HARNESS 3
#define LEAST_THEME 10
#define LEAST_THEME_MEMBER 0.01
/* A theme is news only where it is this many times its largest row. */
#define LEAST_THEME_FACTOR 1.5

/* Exported functions that do next to nothing, and lie just before much hidden code. A profiler that names an address
 * after the nearest export gives them that code's time. */
static const struct
{
  const char *module; /* as pfo_module_name_key() gives it */
  const char *names;
} idle_exports[] = {
  { "libm.so",
    "^(f(32|64)x?|[fd])(add|sub|mul|div|fma|sqrt)(f(32|64|128)x?|l)?$|^(canonicalize|[gs]etpayload|totalorder)" },
  { "libc.so",
    "^(putenv|__libc_alloca_cutoff|__nss_\\w+_lookup2?|__default_morecore|timer_settime|__xpg_strerror_r)$" },
  { "libgomp.so", "^omp_(get_num_procs|in_final|fulfill_event|get_num_places)_?$" },
  { "ld-linux-x86-64.so", "^_dl_rtld_di_serinfo$" },
};

/* Only the parts that analyse timings. The loop that runs the benchmark is on the stack of the measured code too. */
static const struct
{
  const char *name;
  const char *names;
  const char *remedy;
} harnesses[] = {
  { "Criterion", "criterion::(stats|kde|plot)::", N_ ("Run the benchmark with --profile-time to leave them out.") },
  { "criterion", "^(Criterion\\.Analysis|Statistics\\.Resampling)",
    N_ ("Run the benchmark with --iters to leave them out.") },
  { "Catch2", "Catch::Benchmark::Detail::(analyse|bootstrap|resample|jackknife|classify_outliers)",
    N_ ("Run the benchmark with --benchmark-no-analysis to leave them out.") },
  { "Google Benchmark", "benchmark::(ComputeStats|ComputeBigO|Statistics)" },
  { "JMH", "org[./]openjdk[./]jmh[./]util[./]\\w*Statistics" },
};

/* One kind of work, spread over functions. Template arguments are not searched. */
static const struct
{
  const char *label;
  const char *names;
} themes[] = {
  { N_ ("Sorting and heap operations"),
    "(?<![a-z])(?i:(q|m|quick|merge|heap|intro|small|tim|pdq|radix)?sort)(?![a-z])|[a-z]Sort(?![a-z])|BinaryHeap|__("
    "adjust|push|pop|make)_heap|"
    "priority_queue|PriorityQueue|heapify|sift_?(?i:up|down)|__unguarded_(partition|linear_insert)" },
  { N_ ("Hash tables"), "hashbrown::|std::_Hashtable|std::__detail::_Map_base|_Hash_bytes|HashMap|(?i:siphash)|hash::"
                        "sip::|^g_hash_table_|raw_hash_set|"
                        "^runtime\\.map(access|assign|delete)" },
  { N_ ("Ordered maps and sets"), "_Rb_tree|std::__1::__tree|collections::btree::|TreeMap" },
  { N_ ("Formatting and parsing of numbers and text"),
    "(?<![a-z])v?(f|s|sn|as)?(printf|scanf)|strto(d|f|l|ul|ll)(?![a-z])|^__mpn_|std::(__cxx11::)?num_(get|put)|core::"
    "fmt::|^(fmt|strconv)\\." },
  { N_ ("Regular expressions"), "^pcre2?_|regex(_automata)?::|std::__detail::_Executor|^re2::|^regexp\\.|util[./"
                                "]regex|^re_(search|acquire|node_set)" },
  { N_ ("Exceptions"), "^_Unwind_|^__cxa_(throw|rethrow|allocate_exception|begin_catch)|^__gxx_personality|^uw_(frame|"
                       "update)|^execute_cfa_program" },
  { N_ ("Reference counts"),
    "_Sp_counted_base|__shared_count|^g_object_(un)?ref$|^swift_(retain|release)|^objc_(retain|release)" },
};

static GRegex *
compile (const char *pattern)
{
  return g_regex_new (pattern, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL);
}

static gboolean
is_idle_export (const char *name, const char *module)
{
  g_autofree char *key = pfo_module_name_key (module);

  for (gsize i = 0; i < G_N_ELEMENTS (idle_exports); i++)
    if (g_str_equal (key, idle_exports[i].module)
        && g_regex_match_simple (idle_exports[i].names, name, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT))
      return TRUE;
  return FALSE;
}

static void
find_doubtful_names (PfoFindings *findings, guint run, const double *shares)
{
  /* Perfolio names a recording's addresses itself, and never past a symbol's end. */
  if (g_str_equal (pfo_scope_first_repeat (findings->scope, run)->data->format, "perf-data"))
    return;
  for (guint32 g = 0; g < findings->matching->n_groups; g++)
    {
      const char *name = findings->matching->groups[g].name;
      PfoFinding *finding, *hottest;
      PfoPlace place;

      if (!(shares[g] >= LEAST_DOUBTFUL))
        continue;
      place = pfo_matching_get_place (findings->matching, g, run);
      if (place.file != NULL || !is_idle_export (name, place.module)
          || (finding = pfo_findings_offer (findings, "doubtful-name", name, run, shares[g], 0)) == NULL)
        continue;
      /* Translators: a function, a percentage, a run, a library. */
      pfo_finding_say (
          finding,
          _ ("%s, at %s of %s, is probably no real hot spot but the nearest exported name in a stripped %s. "
             "Install that library’s debug symbols and profile again to see which function it is."),
          name, pfo_percent (shares[g]), pfo_findings_get_run_name (findings, run), place.module);
      pfo_finding_link (findings, finding, &pfo_functions_view, PFO_BY_FUNCTION, g);
      hottest = pfo_findings_get (findings, "dominant-function", NULL);
      if (hottest != NULL && g_strcmp0 (hottest->link->selection, finding->link->selection) == 0)
        pfo_findings_withdraw (findings, hottest);
    }
}

/* By group; NULL where no name matches. */
static guint8 *
mark_groups (const PfoMatching *matching, const char *pattern)
{
  g_autoptr (GRegex) regex = compile (pattern);
  guint8 *marks = NULL;

  for (guint32 g = 0; g < matching->n_groups; g++)
    if (g_regex_match (regex, matching->groups[g].name, G_REGEX_MATCH_DEFAULT, NULL))
      {
        marks = marks != NULL ? marks : g_new0 (guint8, matching->n_groups);
        marks[g] = TRUE;
      }
  return marks;
}

/* The share of the samples that have a marked function on their stack; where roots overlap, no more than that. */
static double
sum_under (const PfoCallTree *tree, guint run, const guint8 *marks)
{
  g_autofree guint8 *is_under = g_new0 (guint8, tree->n_nodes);
  double sum = 0, of_root = 0;

  for (guint32 i = 0; i < tree->n_nodes; i++)
    {
      const PfoCallNode *node = &tree->nodes[i];

      if (node->parent == PFO_NONE && tree->roots_overlap)
        of_root = 0;
      is_under[i] = node->parent != PFO_NONE && is_under[node->parent];
      if (is_under[i] || node->group == PFO_NONE || !marks[node->group])
        continue;
      is_under[i] = TRUE;
      of_root += fmax (pfo_call_tree_cost (tree, i, run)->total, 0);
      sum = fmax (sum, of_root);
    }
  return sum;
}

static void
find_harness (PfoFindings *findings, guint run, const double *shares, gsize harness)
{
  g_autofree guint8 *marks = mark_groups (findings->matching, harnesses[harness].names);
  g_autoptr (PfoCallTree) tree =
      marks != NULL ? pfo_call_tree_new (findings->matching, 0, findings->builder->job, NULL) : NULL;
  double listed = findings->scope->runs[run].listed, share = 0;
  const char *name = pfo_findings_get_run_name (findings, run);
  PfoFinding *finding;

  for (guint32 g = 0; marks != NULL && g < findings->matching->n_groups; g++)
    share += marks[g] ? fmax (shares[g], 0) : 0;
  if (tree != NULL)
    share = fmax (share, sum_under (tree, run, marks));
  if ((finding = pfo_findings_offer (findings, "harness", NULL, run, share, LEAST_HARNESS)) == NULL)
    return;
  if (listed < 90 && share <= listed)
    /* Translators: two percentages, a run, a benchmark library. */
    pfo_finding_say (finding,
                     _ ("At least %s of what is listed (%s of %s) is the statistics of the benchmark harness %s, not "
                        "the code under test."),
                     pfo_percent (share / listed * 100), pfo_percent (share), name, harnesses[harness].name);
  else
    /* Translators: a percentage, a run, a benchmark library. */
    pfo_finding_say (finding,
                     _ ("At least %s of %s is the statistics of the benchmark harness %s, not the code under test."),
                     pfo_percent (share), name, harnesses[harness].name);
  if (harnesses[harness].remedy != NULL)
    pfo_finding_say (finding, "%s", _ (harnesses[harness].remedy));
  pfo_request_set_view (finding->link, tree != NULL ? &pfo_calls_view : &pfo_functions_view);
  pfo_request_set (&finding->link->search, harnesses[harness].name);
}

/* "<Heap<T>>::pop::<U>(int)" gives "<Heap>::pop::": brackets that open a name hold its type, not arguments. */
static char *
dup_without_arguments (const char *name)
{
  GString *bare = g_string_new (NULL);
  guint depth = 0;

  for (const char *at = name; *at != '\0'; at++)
    if ((*at == '<' || *at == '(') && at > name)
      depth++;
    else if ((*at == '>' || *at == ')') && depth > 0)
      depth--;
    else if (depth == 0)
      g_string_append_c (bare, *at);
  return g_string_free (bare, FALSE);
}

static void
find_theme (PfoFindings *findings, guint run, const double *shares, gsize theme)
{
  g_autoptr (GRegex) regex = compile (themes[theme].names);
  guint32 largest = PFO_NONE;
  PfoFinding *finding;
  double sum = 0;
  guint n = 0;

  for (guint32 g = 0; g < findings->matching->n_groups; g++)
    {
      g_autofree char *bare =
          shares[g] >= LEAST_THEME_MEMBER ? dup_without_arguments (findings->matching->groups[g].name) : NULL;

      if (bare == NULL || !g_regex_match (regex, bare, G_REGEX_MATCH_DEFAULT, NULL))
        continue;
      n++;
      sum += shares[g];
      largest = largest == PFO_NONE || shares[g] > shares[largest] ? g : largest;
    }
  if (n == 0 || sum < LEAST_THEME_FACTOR * shares[largest]
      || (finding = pfo_findings_offer (findings, "theme", themes[theme].label, run, sum, LEAST_THEME)) == NULL)
    return;
  /* Translators: a kind of work such as "Hash tables", a percentage, a run, a number, a function, a percentage. */
  pfo_finding_say (finding,
                   ngettext ("%s come to %s of %s, spread over %u function; the largest is %s, with %s.",
                             "%s come to %s of %s, spread over %u functions; the largest is %s, with %s.", n),
                   _ (themes[theme].label), pfo_percent (sum), pfo_findings_get_run_name (findings, run), n,
                   pfo_findings_get_name (findings, PFO_BY_FUNCTION, largest), pfo_percent (shares[largest]));
  pfo_finding_link (findings, finding, &pfo_functions_view, PFO_BY_FUNCTION, largest);
}

void
pfo_find_names (PfoFindings *findings)
{
  guint run = findings->chosen;
  g_autofree double *shares = pfo_buckets_mean (findings->buckets[PFO_BY_FUNCTION], run, PFO_ROLE_SHARE);

  if (shares == NULL)
    return;
  find_doubtful_names (findings, run, shares);
  for (gsize i = 0; i < G_N_ELEMENTS (themes); i++)
    find_theme (findings, run, shares, i);
  for (gsize i = 0; i < G_N_ELEMENTS (harnesses) && pfo_job_check (findings->builder->job, NULL); i++)
    find_harness (findings, run, shares, i);
}
