/* What to try, in one sentence. A remedy goes by the loop's other issues and its compile options, so that it names no
 * flag that is already set and no cure that another issue would defeat. */
#include "present/advice/pfo-advice-wording.h"

#include <glib/gi18n.h>
#include <string.h>

#include "analysis/advice/pfo-summary.h"
#include "binary/pfo-disassembly.h"
#include "symbols/pfo-compile-options.h"

/* Inlining saves the call, which is little beside a callee that takes this many times the loop's own time. */
#define HEAVY_CALLEE 2

static const char *const remedies[] = {
  [PFO_ADVICE_NARROW] = N_ ("Build for the processor with -march=native, or -march=x86-64-v3 for any with AVX2."),
  [PFO_ADVICE_DIVISION] =
      N_ ("Where a divisor does not change or is used twice, compute its reciprocal once and multiply; "
          "compare squares instead of taking roots."),
  [PFO_ADVICE_MODULO] = N_ ("Make the divisor a constant or a power of two, or wrap a counter with a comparison."),
  [PFO_ADVICE_STRIDE] = N_ ("Swap the loops so that the innermost walks along memory, or keep the fields that it reads "
                            "in arrays of their own."),
  [PFO_ADVICE_INDIRECT] =
      N_ ("Order the data so that neighbouring iterations touch neighbouring addresses, or prefetch "
          "those of a later iteration."),
  [PFO_ADVICE_CHASE] = N_ ("Keep the elements in an array or a flatter structure, or walk several chains at once."),
  [PFO_ADVICE_RECURRENCE] = N_ ("Move work that does not need the earlier result out of the chain, or run several "
                                "independent chains in one loop."),
  [PFO_ADVICE_REDUCTION] = N_ ("If the rounding may change, let the compiler reorder it with an OpenMP simd reduction "
                               "(-fopenmp-simd) or -ffast-math, or keep several partial results."),
  [PFO_ADVICE_ACCUMULATOR] = N_ ("Keep several partial sums, and add them up after the loop."),
  [PFO_ADVICE_ALIASED] =
      N_ ("Sum into a local variable and store it after the loop, since the compiler cannot rule out "
          "that the arrays overlap."),
  [PFO_ADVICE_SPILL] = N_ ("Split the loop or unroll it less, so that fewer values are needed at once, and use values "
                           "where they are computed instead of copying them to arrays."),
  [PFO_ADVICE_PRECISION] = N_ ("Keep to one precision: with floats, write 0.5f for 0.5 and call sqrtf for sqrt."),
  [PFO_ADVICE_CONVERSION] = N_ ("Keep the data in the type that the loop computes in, or convert it once beforehand."),
  [PFO_ADVICE_BRANCHES] = N_ ("If recording branch-misses shows them mispredicted, group the data by case, or replace "
                              "them by min, max or selects."),
  [PFO_ADVICE_REMAINDER] =
      N_ ("The loop is probably too short for its vectors, or its arrays overlap: make the longest "
          "dimension innermost, or pad the count to a multiple of the vector length."),
  [PFO_ADVICE_OTHER] = NULL,
};

static gboolean
has_option (const PfoLoopFacts *facts, const char *option)
{
  const char *options = pfo_loop_facts_get_options (facts);

  return options != NULL && strstr (options, option) != NULL;
}

static gboolean
has_fast_math (const PfoLoopFacts *facts)
{
  return has_option (facts, " -ffast-math") || has_option (facts, " -Ofast");
}

static const char *
cure_scalar (const PfoLoopFacts *facts, const PfoAdvice *issue)
{
  const char *options = pfo_loop_facts_get_options (facts);
  const PfoIssue *stride = pfo_loop_facts_find_issue (facts, PFO_ADVICE_STRIDE);
  gboolean held_back = options != NULL && pfo_options_hold_back_vectors (options);
  gboolean sums = pfo_loop_facts_find_issue (facts, PFO_ADVICE_REDUCTION) != NULL;

  if (!facts->is_innermost)
    return _ ("Compilers vectorise innermost loops, so merge it with those inside it, or move its work into them.");
  if (pfo_loop_facts_find_issue (facts, PFO_ADVICE_RECURRENCE) != NULL)
    return _ ("Its iterations depend on each other, so put a loop with independent iterations innermost.");
  if (stride != NULL && stride->whole.figure <= PFO_STRUCT_BYTES)
    return _ ("Vectors need neighbouring elements, so keep each field of its structs in an array of its own.");
  /* Only a report calls such a loop scalar: a recording's has too many scattered streams to count. */
  if (issue->subject == NULL && stride != NULL && isnan (issue->figure))
    return _ (
        "Vectors need neighbouring elements, so first swap the loops or rearrange the data to walk along memory.");
  if (pfo_loop_facts_find_issue (facts, PFO_ADVICE_BRANCHES) != NULL && !held_back && issue->subject == NULL)
    return _ ("Move its conditions out of the loop, or turn them into min, max or selects, so that it has one path.");
  if (pfo_loop_facts_find_issue (facts, PFO_ADVICE_ALIASED) != NULL)
    return _ ("Sum into a local variable first; an OpenMP simd reduction (-fopenmp-simd) then lets it be vectorised.");
  if (sums && !has_fast_math (facts))
    return held_back || issue->subject != NULL
               ? _ ("If the rounding may change, build with -O3 -ffast-math, which lets the compiler reorder the sum.")
               : _ ("If the rounding may change, mark it as an OpenMP simd reduction (-fopenmp-simd), or build with "
                    "-ffast-math.");
  if (issue->subject != NULL)
    return held_back
               ? _ ("Build with -O3 -fno-math-errno, since a square root that may set errno cannot be vectorised.")
               : _ ("Build with -fno-math-errno, since a square root that may set errno cannot be vectorised.");
  if (held_back)
    return _ ("Build with -O3, since this level of optimisation vectorises few loops or none.");
  /* A recording's row counts the conditions within the loop. */
  if (issue->count > 0 && !has_fast_math (facts) && !has_option (facts, " -fno-trapping-math"))
    return _ ("Turn its conditions into min, max or selects, so that it has one path; -fno-trapping-math lets GCC do "
              "that for simple ones.");
  if (issue->count > 0)
    return _ ("Move its conditions out of the loop, or turn them into min, max or selects, so that it has one path.");
  return _ ("If its iterations are independent, say so with an OpenMP simd directive (-fopenmp-simd), or in C and C++ "
            "with restrict pointers.");
}

static gboolean
is_vectorisable_math (const char *callee)
{
  g_autofree char *stem = g_strndup (callee, strlen (callee) - g_str_has_suffix (callee, "f"));

  return pfo_mnemonic_is (stem, "sin cos sincos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 expm1 log log2 "
                                "log10 log1p pow cbrt hypot er erf erfc");
}

static const char *
cure_library_call (const char *callee, gboolean is_fast_math)
{
  if (callee == NULL)
    return NULL;
  if (pfo_mnemonic_is (callee, "_ZGV* __svml*") || strstr (callee, "[vector") != NULL)
    return _ ("The call is already vectorised, so only fewer calls or a cheaper approximation will help.");
  if (is_vectorisable_math (callee))
    return is_fast_math ? _ (
               "Compute it less often or tabulate it, or move it to a simple loop that can call its vector version.")
                        : _ ("Compute it less often, or let the compiler call its vector version: -O3 -ffast-math, and "
                             "for Clang "
                             "also -fveclib=libmvec.");
  if (pfo_mnemonic_is (callee, "floor floorf ceil ceilf trunc truncf rint rintf nearbyint* fma fmaf"))
    return _ ("Build with -march=native or -march=x86-64-v3, which has an instruction for it.");
  if (pfo_mnemonic_is (callee, "fmin fminf fmax fmaxf"))
    return _ ("If no value is NaN, use a comparison instead, which becomes one instruction.");
  if ((pfo_mnemonic_is (callee, "malloc calloc realloc free posix_memalign aligned_alloc __rust_alloc __rust_dealloc")
       || g_str_has_prefix (callee, "operator new") || g_str_has_prefix (callee, "operator delete")))
    return _ ("Allocate once before the loop, and reuse the memory.");
  return NULL;
}

gboolean
pfo_call_has_known_cure (const PfoIssue *call)
{
  return cure_library_call (call->whole.subject, FALSE) != NULL;
}

gboolean
pfo_call_leads_elsewhere (const PfoLoopFacts *facts, const PfoIssue *issue)
{
  return issue->whole.kind == PFO_ADVICE_CALL && issue->whole.figure > HEAVY_CALLEE * facts->own_share
         && !pfo_call_has_known_cure (issue);
}

static const char *
cure_call (const PfoLoopFacts *facts, const PfoIssue *issue)
{
  const char *callee = issue->whole.subject;
  const char *known = cure_library_call (callee, has_fast_math (facts));

  if (known != NULL)
    return known;
  if (pfo_call_leads_elsewhere (facts, issue))
    return _ ("The time lies in what it calls, so call less often or tune the callee; inlining would save little.");
  if (callee == NULL)
    return _ ("If the target is always the same, call it directly, so that it can be inlined.");
  return _ ("If the callee is small, have it inlined: define it in a header or build with -flto, and if need be mark "
            "it always_inline.");
}

char *
pfo_issue_dup_remedy (const PfoLoopFacts *facts, const PfoIssue *issue)
{
  const PfoAdvice *row = &issue->whole;
  const char *options = pfo_loop_facts_get_options (facts);

  if (row->remedy != NULL)
    return g_strdup (row->remedy);
  if (row->kind == PFO_ADVICE_SCALAR)
    return g_strdup (cure_scalar (facts, row));
  if (row->kind == PFO_ADVICE_CALL)
    return g_strdup (cure_call (facts, issue));
  if (row->kind == PFO_ADVICE_STRIDE && row->figure <= PFO_STRUCT_BYTES)
    return g_strdup (_ ("Keep the fields that it uses in arrays of their own, apart from the others."));
  if (row->kind == PFO_ADVICE_REDUCTION && pfo_loop_facts_find_issue (facts, PFO_ADVICE_SCALAR) != NULL)
    return g_strdup (
        _ ("If the compiler may not reorder it, keep several partial results and combine them after the loop."));
  if (options != NULL && pfo_options_are_unoptimised (options)
      && (row->kind == PFO_ADVICE_SPILL || row->kind == PFO_ADVICE_RECURRENCE))
    return g_strdup (_ ("Build with -O2 or higher, since without optimisation every variable lives on the stack."));
  if (row->kind == PFO_ADVICE_NARROW && options != NULL && !pfo_options_lack_target (options)
      && (has_option (facts, " -march=") || has_option (facts, " -x")))
    return g_strdup (
        _ ("If the processor has wider vectors, ask for them with -mprefer-vector-width, and keep to one type "
           "of element."));
  return remedies[row->kind] != NULL ? g_strdup (_ (remedies[row->kind])) : NULL;
}
