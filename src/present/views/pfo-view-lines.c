/* Cost by source line. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>
#include <string.h>

#include "analysis/compare/pfo-compare.h"
#include "model/pfo-index.h"
#include "present/table/pfo-cell.h"
#include "present/wording/pfo-format.h"
#include "present/table/pfo-listing.h"

/* What is known of a source file as one run saw it. */
typedef struct
{
  const char *path;
  char *digest;     /* of its text; NULL where that is unknown */
  gboolean is_kept; /* the text is the run's own, not what the path holds today */
} Source;

/* Two builds keep their sources in different folders, so a line is its function, its file's last name and its number,
 * unless the sources are known to differ. */
typedef struct
{
  guint32 group, line;
  const char *file, *base;
  const Source *source;
  const char *build_id; /* of its module, or NULL */
  guint32 function_line;
  guint run;         /* the first that has it */
  gboolean has_twin; /* an earlier line has the same number in another text */
  guint32 id;
  double weight;
} Line;

typedef struct
{
  double share, seconds, count;
} Cost;

typedef struct
{
  const PfoScope *scope;
  const PfoStudy *study;
  GPtrArray *sources;
  GHashTable *source_of; /* by path, for the run at hand */
  GArray *lines;
  GArray *costs; /* by line's id and run */
  PfoIndex index;
  const char *differing; /* a file whose lines were kept apart */
  gboolean is_assumed;   /* some were paired without both texts */
} Lines;

#define COST(self, id, run) (&g_array_index ((self)->costs, Cost, (gsize) (id) * (self)->scope->n_runs + (run)))

static void
source_free (gpointer source)
{
  g_free (((Source *) source)->digest);
  g_free (source);
}

static const Source *
get_source (Lines *self, const PfoScopeRun *run, const char *path)
{
  Source *source = g_hash_table_lookup (self->source_of, path);

  if (source != NULL)
    return source;

  gboolean is_compared = self->scope->n_runs > 1;
  g_autofree char *text = is_compared ? pfo_listing_dup_kept_text (self->study, run, path) : NULL;

  source = g_memdup2 (&(Source){ .path = path, .is_kept = text != NULL }, sizeof (Source));
  if (text != NULL)
    source->digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text, -1);
  g_ptr_array_add (self->sources, source);
  g_hash_table_insert (self->source_of, (gpointer) path, source);
  return source;
}

/* A file that was edited between two builds reads the same for both today. */
static gboolean
have_both_texts (const Source *a, const Source *b)
{
  return a->digest != NULL && b->digest != NULL && ((a->is_kept && b->is_kept) || !g_str_equal (a->path, b->path));
}

static gboolean
are_of_one_build (const Line *a, const Line *b)
{
  return a->run == b->run || (a->build_id != NULL && g_strcmp0 (a->build_id, b->build_id) == 0);
}

static gboolean
same_number (gconstpointer lines, guint32 id, gconstpointer key)
{
  const Line *held = (const Line *) lines + id, *wanted = key;

  return held->group == wanted->group && held->line == wanted->line && g_str_equal (held->base, wanted->base);
}

/* Without the texts, a function that starts on another line betrays an edit. */
static gboolean
same_line (gconstpointer lines, guint32 id, gconstpointer key)
{
  const Line *held = (const Line *) lines + id, *wanted = key;

  if (!same_number (lines, id, key))
    return FALSE;
  if (are_of_one_build (held, wanted))
    return TRUE;
  if (have_both_texts (held->source, wanted->source))
    return g_str_equal (held->source->digest, wanted->source->digest);
  return held->function_line == wanted->function_line || held->function_line == 0 || wanted->function_line == 0;
}

static void
add_cost (Lines *self, const PfoScopeRepeat *repeat, guint32 group, const PfoLineCost *given)
{
  const PfoFunction *function = pfo_run_function (repeat->data, given->function);
  const char *file = given->file != NULL ? given->file : function->file;
  const PfoScopeRun *run = &self->scope->runs[repeat->run];
  Line line = {
    .group = group,
    .line = given->line,
    .file = file,
    .base = file != NULL ? pfo_base_name (file) : "",
    .source = get_source (self, run, file != NULL ? file : ""),
    .build_id = function->module != PFO_NONE ? pfo_run_module (repeat->data, function->module)->build_id : NULL,
    .function_line = function->line,
    .run = repeat->run,
    .id = self->lines->len,
  };
  guint32 hash = pfo_hash_pair (group, given->line);
  guint32 id = pfo_index_find (&self->index, hash, same_line, self->lines->data, &line);
  Line *held;
  Cost *cost;

  if (id == PFO_INDEX_NONE)
    {
      line.has_twin = pfo_index_find (&self->index, hash, same_number, self->lines->data, &line) != PFO_INDEX_NONE;
      self->differing = line.has_twin ? line.base : self->differing;
      id = line.id;
      pfo_index_insert (&self->index, hash, id);
      g_array_append_val (self->lines, line);
      g_array_set_size (self->costs, id + 1);
    }
  cost = COST (self, id, repeat->run);
  cost->share += fmax (given->share, 0) / run->n_repeats;
  cost->seconds += given->share / 100 * repeat->profile->seconds / run->n_repeats;
  cost->count += given->count / run->n_repeats;

  /* The builds' texts may differ, so the row leads to the file of the run in which it costs most. */
  held = &g_array_index (self->lines, Line, id);
  self->is_assumed |= !are_of_one_build (held, &line) && !have_both_texts (held->source, line.source);
  if (cost->share > held->weight)
    {
      held->weight = cost->share;
      held->file = file;
    }
}

/* While inlined frames are hidden, a function that was only ever inlined has its lines under its holders. */
static void
add_inlined_costs (Lines *self, const PfoScopeRepeat *repeat, const guint32 *group_of, const guint8 *subject)
{
  for (guint i = 0; i < repeat->profile->samples->len; i++)
    {
      const PfoSample *sample = &g_array_index (repeat->profile->samples, PfoSample, i);
      const PfoFrame *frame = pfo_run_frame (repeat->data, pfo_run_node (repeat->data, sample->node)->frame);

      if (frame->inlined && frame->line > 0 && subject[group_of[frame->function]])
        add_cost (self, repeat, group_of[frame->function],
                  &(PfoLineCost){ frame->function, frame->line, frame->file,
                                  sample->weight * 100 / repeat->profile->event_count, sample->weight });
    }
}

static void
add_run (Lines *self, const PfoScopeRepeat *repeat, const guint32 *group_of, const guint8 *subject)
{
  gboolean any = FALSE;

  if (repeat == pfo_scope_first_repeat (self->scope, repeat->run))
    g_hash_table_remove_all (self->source_of);
  for (guint i = 0; i < repeat->profile->lines->len; i++)
    {
      const PfoLineCost *cost = &g_array_index (repeat->profile->lines, PfoLineCost, i);

      if (subject != NULL && !subject[group_of[cost->function]])
        continue;
      add_cost (self, repeat, group_of[cost->function], cost);
      any = TRUE;
    }
  if (!any && subject != NULL)
    add_inlined_costs (self, repeat, group_of, subject);
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  const Line *x = a, *y = b;

  return x->weight != y->weight ? (x->weight < y->weight ? 1 : -1) : (x->line > y->line) - (x->line < y->line);
}

static void
add_line_rows (PfoViewBuilder *builder, const Lines *self)
{
  PfoTable *table = builder->table;
  PfoTableColumn *functions;

  for (guint i = 0; i < self->lines->len; i++)
    {
      const Line *line = &g_array_index (self->lines, Line, i);
      PfoRowKey key = pfo_matching_get_key (builder->matching, line->group);
      PfoRow *row = pfo_table_add_group_row (table, PFO_ROW_LINE, PFO_NO_ROW, line->group);

      row->name = pfo_table_printf (table, "%s:%u", line->base, line->line);
      key.kind = PFO_ROW_LINE;
      key.part.name = line->base;
      key.part.place = line->line;
      key.part.version = line->has_twin ? line->run + 1 : 0;
      row->key = pfo_table_intern_key (table, &key);
      row->file = line->file;
      row->line = line->line;
      row->last_line = 0;
    }
  pfo_table_add_column (table, "name", _ ("Line"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  functions = pfo_table_add_column (table, "function", _ ("Function"), PFO_NO_RUN, PFO_UNIT_TEXT, PFO_COLUMN_SCREEN);
  for (guint i = 0; i < self->lines->len; i++)
    functions->texts[i] = builder->matching->groups[table->rows[i].group].name;
}

static void
add_line_columns (PfoTable *table, const Lines *self, int run)
{
  gboolean in_seconds = pfo_scope_is_told_in_seconds (self->scope);
  PfoTableColumn *shares = pfo_table_add_column (table, "share", _ ("Share"), run, PFO_UNIT_PERCENT,
                                                 in_seconds ? PFO_COLUMN_HIDDEN : PFO_COLUMN_BAR);
  PfoTableColumn *seconds = pfo_table_add_column (table, "seconds", _ ("Time"), run, PFO_UNIT_SECONDS,
                                                  in_seconds          ? PFO_COLUMN_BAR
                                                  : table->n_runs > 1 ? PFO_COLUMN_HIDDEN
                                                                      : 0);
  PfoTableColumn *counts = pfo_table_add_column (table, "count", _ ("Count"), run, PFO_UNIT_COUNT, PFO_COLUMN_HIDDEN);

  for (guint i = 0; i < self->lines->len; i++)
    {
      const Cost *cost = COST (self, g_array_index (self->lines, Line, i).id, run);

      if (cost->share == 0)
        continue;
      shares->numbers[i] = cost->share;
      seconds->numbers[i] = cost->seconds;
      counts->numbers[i] = cost->count;
    }
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  const PfoScope *scope = builder->scope;
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (Line));
  g_autoptr (GArray) costs = g_array_new (FALSE, TRUE, scope->n_runs * sizeof (Cost));
  g_autofree guint8 *subject = NULL;
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func (source_free);
  g_autoptr (GHashTable) source_of = g_hash_table_new (g_str_hash, g_str_equal);
  Lines self = { scope, builder->study, sources, source_of, lines, costs };
  guint32 group;

  if ((builder->request->function != NULL || builder->request->selection != NULL)
      && (subject = pfo_view_mark_subject (builder, &group, error)) == NULL)
    return FALSE;
  for (guint repeat = 0; repeat < scope->n_repeats; repeat++)
    add_run (&self, &scope->repeats[repeat], builder->matching->group_of[repeat], subject);
  pfo_index_clear (&self.index);
  if (lines->len == 0)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                   _ ("No cost by source line is known here. Build with -g, then open perf.data or the output of "
                      "“perf script -F +srcline”."));
      return FALSE;
    }

  g_array_sort (lines, compare_lines);
  add_line_rows (builder, &self);
  for (guint run = 0; run < scope->n_runs; run++)
    add_line_columns (builder->table, &self, (int) run);
  pfo_table_add_column (builder->table, "module", _ ("Module"), PFO_NO_RUN, PFO_UNIT_MODULE, PFO_COLUMN_HIDDEN);
  pfo_table_add_column (builder->table, "file", _ ("Source"), PFO_NO_RUN, PFO_UNIT_SOURCE, 0);
  pfo_view_set_headline (builder->view,
                         scope->n_runs > 1 ? _ ("The hottest line is %s, with up to %s of a run")
                                           : _ ("The hottest line is %s, with %s of the run"),
                         builder->table->rows[0].name,
                         pfo_format_brief (g_array_index (lines, Line, 0).weight, PFO_UNIT_PERCENT).text);
  if (pfo_scope_is_told_in_seconds (scope))
    pfo_view_set_basis (builder, pfo_clock_describe (scope->runs[0].clock));
  if (self.differing != NULL)
    pfo_view_add_note (
        builder->view,
        _ ("Where a source such as %s differs between the runs, each version’s lines have rows of their own."),
        self.differing);
  if (self.is_assumed)
    pfo_view_add_note (
        builder->view,
        _ ("Lines are paired by their numbers, which holds only if the runs were built from the same source."));
  return pfo_job_check (builder->job, error);
}

const PfoViewType pfo_lines_view = {
  .name = "lines",
  .title = N_ ("Source Lines"),
  .summary = N_ ("List source lines"),
  .options = PFO_OPTIONS ({ "function", PFO_OPTION_TEXT, N_ ("Show only this function") }),
  .build = build,
  .detail = PFO_SCOPE_FULL,
};
