#include "import/perf/pfo-perf-keys.h"

#include "import/perf/pfo-perf-graph.h"

#define MAX_SEARCHED 256

/* Of the first function of a symbol and module: which of its overloads the last row of one context went to. */
typedef struct
{
  guint32 context; /* 0 until a row of this table has named the function */
  PfoId last;
} Seen;

struct PfoPerfKeys
{
  PfoRun *run;
  GArray *seen;              /* Seen by function, for the first context */
  GHashTable *more_seen;     /* function and further context to `last` + 1 */
  GHashTable *next_overload; /* id + 1 to id + 1 */
  const char *doubled;

  /* Under --hierarchy. */
  GArray *indents;
  GPtrArray *levels; /* the cell of each open level, interned */
};

PfoPerfKeys *
pfo_perf_keys_new (PfoRun *run)
{
  PfoPerfKeys *keys = g_new (PfoPerfKeys, 1);

  *keys = (PfoPerfKeys){
    .run = run,
    .seen = g_array_new (FALSE, TRUE, sizeof (Seen)),
    .more_seen = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL),
    .next_overload = g_hash_table_new (NULL, NULL),
    .indents = g_array_new (FALSE, FALSE, sizeof (gsize)),
    .levels = g_ptr_array_new (),
  };
  return keys;
}

void
pfo_perf_keys_free (PfoPerfKeys *keys)
{
  g_array_unref (keys->seen);
  g_hash_table_unref (keys->more_seen);
  g_hash_table_unref (keys->next_overload);
  g_array_unref (keys->indents);
  g_ptr_array_unref (keys->levels);
  g_free (keys);
}

void
pfo_perf_keys_start_table (PfoPerfKeys *keys)
{
  g_array_set_size (keys->seen, 0);
  g_hash_table_remove_all (keys->more_seen);
  g_array_set_size (keys->indents, 0);
  g_ptr_array_set_size (keys->levels, 0);
}

const PfoPerfColumn *
pfo_perf_keys_get_name_column (const PfoPerfLayout *layout)
{
  static const PfoPerfKind finest_first[] = {
    PFO_PERF_SYMBOL, PFO_PERF_LEVEL,   PFO_PERF_SOURCE_LINE, PFO_PERF_SOURCE_FILE, PFO_PERF_MODULE,
    PFO_PERF_THREAD, PFO_PERF_COMMAND, PFO_PERF_OTHER,       PFO_PERF_IPC,
  };
  const PfoPerfColumn *column = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (finest_first) && column == NULL; i++)
    column = layout->by_kind[finest_first[i]];
  return column;
}

static guint32
hash_span (guint32 hash, PfoSpan span)
{
  for (gsize i = 0; i < span.length; i++)
    hash = (hash ^ (guchar) span.text[i]) * 16777619U;
  return hash * 31 + 7;
}

static PfoId
ensure_next_overload (PfoPerfKeys *keys, PfoId id)
{
  PfoId next = GPOINTER_TO_UINT (g_hash_table_lookup (keys->next_overload, GUINT_TO_POINTER (id + 1))) - 1;

  if (next == PFO_NONE)
    {
      PfoFunction function = *pfo_run_function (keys->run, id);

      if (keys->doubled == NULL && strpbrk (function.symbol, ":<(") == NULL)
        keys->doubled = function.symbol;
      next = pfo_run_add_function (keys->run, function.symbol, function.module);
      g_hash_table_insert (keys->next_overload, GUINT_TO_POINTER (id + 1), GUINT_TO_POINTER (next + 1));
    }
  return next;
}

static PfoId
choose_overload (PfoPerfKeys *keys, PfoId first, guint32 context)
{
  if (first >= keys->seen->len)
    g_array_set_size (keys->seen, first + 1);

  Seen *seen = &g_array_index (keys->seen, Seen, first);

  context |= 1;
  if (seen->context == 0)
    *seen = (Seen){ context, first };
  else if (seen->context == context)
    seen->last = ensure_next_overload (keys, seen->last);
  else
    {
      /* GLib hashes only the low half. */
      guint64 key = (guint64) first << 32 | (guint32) (context + first * 0x9e3779b1U);
      PfoId last = GPOINTER_TO_UINT (g_hash_table_lookup (keys->more_seen, &key)) - 1;

      last = last == PFO_NONE ? first : ensure_next_overload (keys, last);
      g_hash_table_insert (keys->more_seen, g_memdup2 (&key, sizeof key), GUINT_TO_POINTER (last + 1));
      return last;
    }
  return seen->last;
}

/* perf cuts a command to 15 characters. */
static gboolean
is_program (const char *module, PfoSpan command)
{
  return command.length > 0 && strncmp (module, command.text, command.length) == 0
         && (command.length == 15 || module[command.length] == '\0');
}

static PfoId
ensure_module (PfoRun *run, PfoSpan cell, PfoSpan command, char mark)
{
  if (cell.text == NULL)
    return PFO_NONE;

  const char *slash = cell.text[0] == '/' ? memrchr (cell.text, '/', cell.length - 1) : NULL;
  const char *start = slash != NULL ? slash + 1 : cell.text;
  PfoId id = pfo_run_ensure_module (run, pfo_run_intern (run, start, cell.text + cell.length - start));
  PfoModule *module = pfo_run_module (run, id);

  if (slash != NULL)
    module->path = pfo_run_intern (run, cell.text, cell.length);
  if (is_program (module->name, command))
    module->flags |= PFO_MODULE_EXECUTABLE;
  if (mark == 'k' && !g_str_equal (module->name, "[unknown]"))
    module->flags |= PFO_MODULE_KERNEL;
  return id;
}

typedef struct
{
  PfoSpan name;
  PfoSpan module;
  PfoSpan command;
  char mark;
  guint32 context; /* a hash of the keys but name and module */
} Row;

static PfoId
resolve (PfoPerfKeys *keys, Row row)
{
  PfoRun *run = keys->run;
  guint n_known = run->functions->len;
  gboolean inlined = pfo_perf_strip_inlined (row.name.text, &row.name.length);
  const char *symbol = pfo_run_intern (run, row.name.text, row.name.length);
  PfoId id = pfo_run_ensure_function (run, symbol, ensure_module (run, row.module, row.command, row.mark), NULL);

  /* Addresses have no overloads, and an inlined copy is no overload of its function. */
  if (!g_ascii_isdigit (*symbol) && !inlined)
    id = choose_overload (keys, id, row.context);

  PfoFunction *function = pfo_run_function (run, id);

  if (row.mark == 'k')
    function->flags |= PFO_FUNCTION_KERNEL;
  if (!inlined)
    function->flags &= ~PFO_FUNCTION_INLINED;
  else if (id >= n_known)
    function->flags |= PFO_FUNCTION_INLINED;
  return id;
}

/* The level that holds functions: that of symbols, or the last. */
static guint
find_row_level (const GArray *kinds)
{
  for (guint i = 0; i < kinds->len; i++)
    if (g_array_index (kinds, PfoPerfKind, i) == PFO_PERF_SYMBOL)
      return i;
  return kinds->len - 1;
}

static guint
find_depth (PfoPerfKeys *keys, gsize indent)
{
  /* Figures are aligned to the right, and each level is three spaces further in. */
  while (keys->indents->len > 0 && g_array_index (keys->indents, gsize, keys->indents->len - 1) + 3 > indent)
    g_array_set_size (keys->indents, keys->indents->len - 1);
  g_array_append_val (keys->indents, indent);
  return keys->indents->len - 1;
}

static PfoId
resolve_level (PfoPerfKeys *keys, const PfoPerfLayout *layout)
{
  PfoSpan cell = pfo_perf_layout_get_cell (layout, PFO_PERF_LEVEL);
  const char *mark = pfo_perf_find_mark (cell.text);
  guint row_level = find_row_level (layout->levels);
  guint depth = find_depth (keys, layout->indent);
  gboolean has_symbols = g_array_index (layout->levels, PfoPerfKind, row_level) == PFO_PERF_SYMBOL;
  Row row = { .name = cell };

  if (has_symbols ? mark == NULL || mark + 4 >= cell.text + cell.length : depth != row_level)
    {
      if (depth < row_level)
        {
          g_ptr_array_set_size (keys->levels, depth);
          g_ptr_array_add (keys->levels, (gpointer) pfo_run_intern (keys->run, cell.text, cell.length));
        }
      return PFO_NONE;
    }
  if (has_symbols)
    row = (Row){ .name = { mark + 4, cell.text + cell.length - mark - 4 }, .mark = mark[1] };
  if (g_array_index (layout->levels, PfoPerfKind, row_level) == PFO_PERF_MODULE)
    row.module = cell;

  /* Where the indentation is lost only the nearest level is known, so levels are counted from the row's up. */
  for (guint up = 1; up <= keys->levels->len; up++)
    {
      const char *text = keys->levels->pdata[keys->levels->len - up];
      PfoPerfKind kind = g_array_index (layout->levels, PfoPerfKind, row_level - up);
      PfoSpan span = { text, text != NULL ? strlen (text) : 0 };

      if (kind == PFO_PERF_MODULE)
        row.module = span;
      else
        row.context = hash_span (row.context, span);
      if (kind == PFO_PERF_COMMAND)
        row.command = span;
    }
  return resolve (keys, row);
}

static Row
get_row (const PfoPerfLayout *layout)
{
  const PfoPerfColumn *name = pfo_perf_keys_get_name_column (layout);
  Row row = { name->cell, pfo_perf_layout_get_cell (layout, PFO_PERF_MODULE),
              pfo_perf_layout_get_cell (layout, PFO_PERF_COMMAND), layout->mark };

  for (const PfoPerfColumn *column = layout->columns; column < layout->columns + layout->n_columns; column++)
    if (!pfo_perf_kind_is_figure (column->kind) && column != name && column->kind != PFO_PERF_MODULE
        && column->kind != PFO_PERF_IPC)
      row.context = hash_span (row.context, column->cell);
  return row;
}

PfoId
pfo_perf_keys_resolve (PfoPerfKeys *keys, const PfoPerfLayout *layout)
{
  return layout->levels != NULL ? resolve_level (keys, layout) : resolve (keys, get_row (layout));
}

gboolean
pfo_perf_keys_is_repeated (PfoPerfKeys *keys, const PfoPerfLayout *layout, gboolean in_every_key)
{
  Row row = get_row (layout);
  const char *symbol = pfo_run_intern (keys->run, row.name.text, row.name.length);

  /* Only the first rows are searched: those of another report are among them, and a long table has many gaps. */
  for (PfoId id = 0; id < MIN (keys->seen->len, MAX_SEARCHED); id++)
    {
      guint32 context = g_array_index (keys->seen, Seen, id).context;

      if (pfo_run_function (keys->run, id)->symbol != symbol || context == 0)
        continue;

      const char *module = pfo_run_get_module_name (keys->run, id);

      if (!in_every_key
          || (context == (row.context | 1)
              && (module == NULL || row.module.text == NULL
                  || memmem (row.module.text, row.module.length, module, strlen (module)) != NULL)))
        return TRUE;
    }
  return FALSE;
}

const char *
pfo_perf_keys_get_doubled (const PfoPerfKeys *keys)
{
  return keys->doubled;
}
