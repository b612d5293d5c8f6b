#include "analysis/match/pfo-evidence.h"

#include "analysis/lines/pfo-line-sources.h"
#include "source/pfo-source-extent.h"

/* Shorter functions are alike by chance. */
#define LEAST_INSTRUCTIONS 8
#define LEAST_TEXT_BYTES 80

/* Of pfo_source_similarity(). Unrelated functions of one program reach about 0.5. */
#define SIMILAR 0.7
#define RELATED 0.6

#define SAME_CALLS 0.8
#define LIKE_COST_FACTOR 2
/* In percent of a run: from here on, a function would have been seen in the other run if it were there. */
#define SURE_WEIGHT 0.5
#define MAX_MENTIONS 40

/* A rewritten function keeps this many characters of its name, and its cost within this factor. */
#define LEAST_STEM 5
#define REWRITTEN_COST_FACTOR 4
/* Any likeness of text or code is stronger evidence. */
#define REWRITTEN_STRENGTH 0.1

struct PfoWitness
{
  const PfoSuspects *suspects;
  const PfoSuspect *suspect;
  const PfoSuspectSide *side;
  const PfoFunction *function;
  const PfoRun *data;
  PfoSymbolKey key;
  char *identifier;
  char *text;         /* or NULL */
  char *with_helpers; /* and the texts of its callees that the other run lacks; NULL where there are none */
};

/* A function is often renamed as parts of it are made functions of their own. */
static char *
dup_text_with_helpers (const PfoWitness *self, guint side)
{
  g_autoptr (GString) text = g_string_new (self->text);

  for (guint i = 0; self->side->callees != NULL && i < self->suspects->all->len; i++)
    {
      const PfoSuspect *callee = pfo_suspect (self->suspects, i);
      const PfoMember *member = &callee->sides[side].member;
      g_autofree char *more = NULL;

      if (!callee->sides[!side].is_there && pfo_calls_get_part (callee->sides[side].callers, self->suspect->id) > 0.5
          && (more = pfo_scope_dup_function_text (self->suspects->scope, member->repeat, member->function)) != NULL)
        g_string_append (text, more);
    }
  return text->len > strlen (self->text) ? g_strdup (text->str) : NULL;
}

PfoWitness *
pfo_witness_new (const PfoSuspects *suspects, const PfoSuspect *suspect, guint side)
{
  PfoWitness *self = g_new0 (PfoWitness, 1);
  const PfoMember *member = &suspect->sides[side].member;

  self->suspects = suspects;
  self->suspect = suspect;
  self->side = &suspect->sides[side];
  self->data = suspects->scope->repeats[member->repeat].data;
  self->function = pfo_run_function (self->data, member->function);
  pfo_symbol_key_init (&self->key, self->function->symbol);
  self->identifier = pfo_symbol_key_dup_identifier (&self->key);
  if (self->function->file != NULL)
    self->text = pfo_scope_dup_function_text (suspects->scope, member->repeat, member->function);
  if (self->text != NULL)
    self->with_helpers = dup_text_with_helpers (self, side);
  return self;
}

void
pfo_witness_free (PfoWitness *self)
{
  pfo_symbol_key_clear (&self->key);
  g_free (self->identifier);
  g_free (self->text);
  g_free (self->with_helpers);
  g_free (self);
}

const PfoSuspect *
pfo_witness_get_suspect (const PfoWitness *self)
{
  return self->suspect;
}

/* The name of a function does not count against the likeness of its text. */
static double
compare_texts (const PfoWitness *a, const PfoWitness *b)
{
  g_autoptr (GString) renamed = NULL;
  double similarity;

  if (a->text == NULL || b->text == NULL)
    return NAN;
  renamed = g_string_new (a->text);
  if (strlen (a->identifier) > 3)
    g_string_replace (renamed, a->identifier, b->identifier, 0);
  similarity = pfo_source_similarity (renamed->str, b->text);
  if (similarity >= RELATED / 2 && (a->with_helpers != NULL || b->with_helpers != NULL))
    similarity = fmax (similarity, pfo_source_similarity (a->with_helpers != NULL ? a->with_helpers : a->text,
                                                          b->with_helpers != NULL ? b->with_helpers : b->text));
  return similarity;
}

static gboolean
have_one_file_name (const char *a, const char *b)
{
  g_autofree char *name_a = a != NULL ? g_path_get_basename (a) : NULL;
  g_autofree char *name_b = b != NULL ? g_path_get_basename (b) : NULL;

  return name_a != NULL && g_strcmp0 (name_a, name_b) == 0;
}

/* The other run's version of the file that holds `self`, or NULL. */
static const PfoSourceText *
find_other_version (const PfoWitness *self, const PfoWitness *other)
{
  const char *file = have_one_file_name (self->function->file, other->function->file) ? other->function->file : NULL;

  for (PfoId f = 0; file == NULL && f < other->data->functions->len; f++)
    if (have_one_file_name (self->function->file, pfo_run_function (other->data, f)->file))
      file = pfo_run_function (other->data, f)->file;
  return file != NULL ? pfo_scope_get_source (self->suspects->scope, other->side->member.repeat, file)->text : NULL;
}

static gboolean
mentions (const char *line, const char *identifier)
{
  for (const char *at = strstr (line, identifier); at != NULL; at = strstr (at + 1, identifier))
    {
      char next = at[strlen (identifier)];

      if ((at == line || !(g_ascii_isalnum (at[-1]) || at[-1] == '_')) && !g_ascii_isalnum (next) && next != '_')
        return TRUE;
    }
  return FALSE;
}

/* A program that switches from one function to its near twin has renamed nothing: the other version still defines the
 * first, though no sample fell in it. */
static gboolean
lives_on (const PfoWitness *self, const PfoWitness *other, double similarity)
{
  const PfoSourceText *text =
      self->text != NULL && self->identifier[0] != '\0' ? find_other_version (self, other) : NULL;
  gboolean is_others = have_one_file_name (self->function->file, other->function->file);
  PfoLineRange theirs = { 0 };
  guint n_mentions = 0;

  if (text != NULL && is_others)
    theirs = pfo_source_find_extent (text, other->function->file, other->function->line, other->function->last_line);
  for (guint line = 1; text != NULL && line <= text->n_lines && n_mentions < MAX_MENTIONS; line++)
    {
      g_autofree char *words = pfo_source_text_dup_line (text, line);
      g_autofree char *definition = NULL;
      PfoLineRange range;

      if ((line >= theirs.first && line <= theirs.last) || words == NULL || !mentions (words, self->identifier))
        continue;
      n_mentions++;
      range = pfo_source_find_extent (text, self->function->file, line, 0);
      definition = pfo_source_text_dup_lines (text, range.first, range.last);
      if (definition != NULL
          && pfo_source_similarity (self->text, definition) >= fmin (fmax (similarity, RELATED), 0.95))
        return TRUE;
    }
  return FALSE;
}

static gboolean
have_same_code (const PfoFunction *a, const PfoFunction *b)
{
  return a->code_length >= LEAST_INSTRUCTIONS && a->code_length == b->code_length && a->code_hash == b->code_hash;
}

static gboolean
are_alike (double a, double b)
{
  return fmin (a, b) >= SURE_WEIGHT && fmax (a, b) <= LIKE_COST_FACTOR * fmin (a, b);
}

static gboolean
have_like_costs (const PfoSuspectSide *a, const PfoSuspectSide *b)
{
  return are_alike (a->self, b->self) || are_alike (a->total, b->total);
}

/* One name in two spellings: other parameters, template arguments or scope. Two instances of one template have one
 * text, and a light one can go unsampled, so the text proves nothing here. */
static gboolean
is_respelled (const PfoWitness *a, const PfoWitness *b, double similarity, double callers)
{
  gboolean is_heavy = fmin (a->side->total, b->side->total) >= SURE_WEIGHT;
  /* The regions of one parent were already kept apart by their lines or ranks. */
  gboolean is_decided =
      a->key.kind == PFO_SYMBOL_REGION
      && (a->key.parameters == NULL || b->key.parameters == NULL || g_str_equal (a->key.parameters, b->key.parameters));

  if (g_str_equal (a->key.base, b->key.base))
    return similarity >= RELATED
           || (is_heavy && isnan (similarity) && !is_decided && a->key.ordinal == b->key.ordinal
               && (callers >= SAME_CALLS || have_one_file_name (a->function->file, b->function->file)));
  /* An edited definition: a function became a template, or its class got another parameter. */
  if (similarity >= SIMILAR && !g_str_equal (a->text, b->text) && !(callers == 0)
      && have_one_file_name (a->function->file, b->function->file))
    return TRUE;
  return is_heavy && have_like_costs (a->side, b->side) && !(similarity < RELATED)
         && (callers >= SAME_CALLS || (isnan (callers) && similarity >= SIMILAR));
}

/* As `crc32_little` and `crc32_z` do, or `find_slot` and `locate_slot`. */
static gboolean
share_a_stem (const char *a, const char *b)
{
  gsize length_a = strlen (a), length_b = strlen (b);

  return MIN (length_a, length_b) >= LEAST_STEM
         && (strncmp (a, b, LEAST_STEM) == 0 || g_str_equal (a + length_a - LEAST_STEM, b + length_b - LEAST_STEM));
}

/* A function that was written anew under another name has only its place in the program to show for it. */
static gboolean
is_rewritten (const PfoWitness *a, const PfoWitness *b, double callers)
{
  double cheaper = fmin (a->side->self, b->side->self), dearer = fmax (a->side->self, b->side->self);
  gboolean are_leaves = a->side->self >= SAME_CALLS * a->side->total && b->side->self >= SAME_CALLS * b->side->total;

  return a->key.kind == PFO_SYMBOL_FUNCTION && callers >= SAME_CALLS
         && (are_leaves || pfo_calls_compare (a->side->callees, b->side->callees) >= SAME_CALLS)
         && cheaper >= SURE_WEIGHT && dearer <= REWRITTEN_COST_FACTOR * cheaper
         && have_one_file_name (a->function->file, b->function->file) && share_a_stem (a->identifier, b->identifier)
         && !lives_on (a, b, 0) && !lives_on (b, a, 0);
}

PfoEvidence
pfo_evidence_weigh (PfoWitness *a, PfoWitness *b)
{
  PfoEvidence evidence = { .is_refuted = TRUE };

  if (a->suspect->module != b->suspect->module || a->key.kind != b->key.kind || g_str_equal (a->key.base, "main")
      || g_str_equal (b->key.base, "main"))
    return evidence;

  double similarity = compare_texts (a, b), callers = pfo_calls_compare (a->side->callers, b->side->callers);
  gboolean is_namesake = a->identifier[0] != '\0' && g_str_equal (a->identifier, b->identifier);
  gboolean is_region = a->key.kind == PFO_SYMBOL_REGION;
  gboolean has_same_code = have_same_code (a->function, b->function);
  /* A function that both runs have can have passed on only its body. */
  gboolean are_lone = !a->suspect->sides[1].is_there && !b->suspect->sides[0].is_there;
  gboolean has_same_calls =
      !is_region && callers >= SAME_CALLS && pfo_calls_compare (a->side->callees, b->side->callees) >= SAME_CALLS;
  gboolean has_long_texts = !isnan (similarity) && MIN (strlen (a->text), strlen (b->text)) >= LEAST_TEXT_BYTES;

  if (similarity < RELATED && !has_same_code)
    return are_lone && !is_namesake && is_rewritten (a, b, callers) ? (
               PfoEvidence){ .reasons = PFO_MATCH_SAME_CALLS | PFO_MATCH_RELATED_NAME, .strength = REWRITTEN_STRENGTH }
                                                                    : evidence;
  if (is_namesake && are_lone && is_respelled (a, b, similarity, callers))
    evidence.reasons |= PFO_MATCH_SAME_NAME;
  if (!is_namesake || evidence.reasons != PFO_MATCH_NONE)
    {
      if (has_long_texts
          && (similarity >= SIMILAR || (!is_region && callers >= SAME_CALLS / 2 && have_like_costs (a->side, b->side))))
        evidence.reasons |= PFO_MATCH_SIMILAR_TEXT;
      if (has_same_code && (!(callers == 0) || similarity >= RELATED))
        evidence.reasons |= PFO_MATCH_SAME_CODE;
      if (has_same_calls && (evidence.reasons != PFO_MATCH_NONE || (are_lone && have_like_costs (a->side, b->side))))
        evidence.reasons |= PFO_MATCH_SAME_CALLS;
    }
  if (!is_region && (lives_on (a, b, similarity) || lives_on (b, a, similarity)))
    return (PfoEvidence){ .is_refuted = TRUE };
  evidence.is_refuted = FALSE;
  evidence.strength = fmax (similarity, 0) + has_same_code / 2.0 + has_same_calls / 4.0 + is_namesake / 2.0
                      + (is_region && a->key.ordinal == b->key.ordinal) / 8.0;
  return evidence;
}
