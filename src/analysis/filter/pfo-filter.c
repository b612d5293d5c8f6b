#include "analysis/filter/pfo-filter.h"

#include <glib/gi18n.h>

#include "model/pfo-variant.h"
#include "symbols/pfo-symbol.h"

/* Slides store it, and pfo-study-slides.c rewrites it there. */
#define VARIANT_TYPE "(ua(umsmsxdd))"
#define LABEL_NAME_CHARS 40

struct PfoFilter
{
  GArray *steps; /* PfoFilterStep, with strings in `strings` */
  GStringChunk *strings;
  PfoInline inlined;
};

PfoFilter *
pfo_filter_new (void)
{
  PfoFilter *filter = g_new0 (PfoFilter, 1);

  filter->steps = g_array_new (FALSE, FALSE, sizeof (PfoFilterStep));
  filter->strings = g_string_chunk_new (128);
  return filter;
}

void
pfo_filter_free (PfoFilter *filter)
{
  if (filter == NULL)
    return;
  g_array_unref (filter->steps);
  g_string_chunk_free (filter->strings);
  g_free (filter);
}

static const char *
keep_string (PfoFilter *filter, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (filter->strings, text) : NULL;
}

void
pfo_filter_add (PfoFilter *filter, const PfoFilterStep *step)
{
  gboolean single =
      step->kind == PFO_FILTER_THREAD || step->kind == PFO_FILTER_PROCESS || step->kind == PFO_FILTER_TIME;
  PfoFilterStep copy = *step;

  copy.name = keep_string (filter, step->name);
  copy.module = keep_string (filter, step->module);
  for (guint i = 0; i < filter->steps->len; i++)
    {
      PfoFilterStep *old = &g_array_index (filter->steps, PfoFilterStep, i);

      if (old->kind == copy.kind && (single || (old->name == copy.name && old->module == copy.module)))
        {
          *old = copy;
          return;
        }
    }
  g_array_append_val (filter->steps, copy);
}

void
pfo_filter_remove (PfoFilter *filter, guint index)
{
  g_array_remove_index (filter->steps, index);
}

guint
pfo_filter_get_n_steps (const PfoFilter *filter)
{
  return filter != NULL ? filter->steps->len : 0;
}

const PfoFilterStep *
pfo_filter_get_step (const PfoFilter *filter, guint index)
{
  return &g_array_index (filter->steps, PfoFilterStep, index);
}

const PfoFilterStep *
pfo_filter_find (const PfoFilter *filter, PfoFilterKind kind)
{
  for (guint i = 0; i < pfo_filter_get_n_steps (filter); i++)
    if (pfo_filter_get_step (filter, i)->kind == kind)
      return pfo_filter_get_step (filter, i);
  return NULL;
}

void
pfo_filter_set_inline (PfoFilter *filter, PfoInline inlined)
{
  filter->inlined = inlined;
}

PfoInline
pfo_filter_get_inline (const PfoFilter *filter)
{
  return filter != NULL ? filter->inlined : PFO_INLINE_DEFAULT;
}

static char *
describe_target (const PfoFilterStep *step)
{
  g_autofree char *decoded = NULL;

  if (step->kind == PFO_FILTER_THREAD || step->kind == PFO_FILTER_PROCESS)
    {
      if (step->name == NULL)
        return g_strdup_printf ("%" G_GINT64_FORMAT, step->id);
      return step->id < 0 ? g_strdup (step->name) : g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", step->name, step->id);
    }
  if (step->name == NULL)
    return g_strdup ("");
  decoded = pfo_symbol_decode (step->name);
  return pfo_symbol_shorten (decoded != NULL ? decoded : step->name, LABEL_NAME_CHARS);
}

char *
pfo_filter_step_label (const PfoFilterStep *step)
{
  g_autofree char *target = describe_target (step);

  switch (step->kind)
    {
    case PFO_FILTER_THREAD:
      return g_strdup_printf (_ ("Thread: %s"), target);
    case PFO_FILTER_PROCESS:
      return g_strdup_printf (_ ("Process: %s"), target);
    case PFO_FILTER_TIME:
      return g_strdup_printf (_ ("Time: %.3f s to %.3f s"), step->start, step->end);
    case PFO_FILTER_FOCUS:
      return g_strdup_printf (_ ("Focus: %s"), target);
    case PFO_FILTER_EXCLUDE:
      return g_strdup_printf (_ ("Excluded: %s"), target);
    case PFO_FILTER_MERGE:
      return g_strdup_printf (_ ("Merged into caller: %s"), target);
    case PFO_FILTER_COLLAPSE_MODULE:
      return g_strdup_printf (_ ("Collapsed: %s"), step->module != NULL ? step->module : target);
    case PFO_FILTER_FOLD_RECURSION:
    default:
      return g_strdup (_ ("Recursion folded"));
    }
}

char *
pfo_filter_describe (const PfoFilter *filter)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) labels = NULL;

  for (guint i = 0; i < pfo_filter_get_n_steps (filter); i++)
    {
      g_autofree char *label = pfo_filter_step_label (pfo_filter_get_step (filter, i));

      g_strv_builder_add (builder, label);
    }
  labels = g_strv_builder_end (builder);
  return labels[0] != NULL ? g_strjoinv ("; ", labels) : NULL;
}

GVariant *
pfo_filter_to_variant (const PfoFilter *filter)
{
  GVariantBuilder steps;

  g_variant_builder_init (&steps, G_VARIANT_TYPE ("a(umsmsxdd)"));
  for (guint i = 0; i < pfo_filter_get_n_steps (filter); i++)
    {
      const PfoFilterStep *step = pfo_filter_get_step (filter, i);

      g_variant_builder_add (&steps, "(umsmsxdd)", step->kind, step->name, step->module, step->id, step->start,
                             step->end);
    }
  return pfo_variant_freeze (g_variant_new (VARIANT_TYPE, pfo_filter_get_inline (filter), &steps));
}

PfoFilter *
pfo_filter_from_variant (GVariant *variant)
{
  PfoFilter *filter = pfo_filter_new ();
  g_autoptr (GVariantIter) steps = NULL;
  PfoFilterStep step;
  guint32 number;

  if (variant == NULL || !g_variant_is_of_type (variant, G_VARIANT_TYPE (VARIANT_TYPE)))
    return filter;
  g_variant_get (variant, VARIANT_TYPE, &number, &steps);
  if (number <= PFO_INLINE_SHOW)
    filter->inlined = number;
  while (
      g_variant_iter_next (steps, "(um&sm&sxdd)", &number, &step.name, &step.module, &step.id, &step.start, &step.end))
    if (number <= PFO_FILTER_FOLD_RECURSION && isfinite (step.start) && isfinite (step.end))
      {
        step.kind = number;
        pfo_filter_add (filter, &step);
      }
  return filter;
}
