#include "binary/pfo-debug-info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

#define NONE G_MAXUINT

typedef struct
{
  guint64 start;
  guint64 end;
  guint owner;     /* a unit or a scope */
  guint enclosing; /* the nearest earlier range that was still open at `start` */
} Range;

/* A function with code, or one inlined copy of a function. */
typedef struct
{
  Dwarf_Die die;
  guint parent; /* the scope that it is inlined into */
  gboolean described;
  PfoSourceFrame frame; /* with the file and line of the call that was inlined */
} Scope;

typedef struct
{
  Dwarf_Die die;      /* holds the lines */
  Dwarf_Die content;  /* holds the functions; with split DWARF, it is in another file */
  gboolean is_listed; /* in .debug_aranges */
  GArray *scopes;     /* NULL until the unit is read */
  GArray *ranges;
  Dwarf_Lines *lines;
  size_t n_lines;
  GHashTable *paths; /* libdw's file name to the full path */
} Unit;

struct PfoDebugInfo
{
  Dwarf *dwarf;
  GArray *units;
  GArray *ranges;
};

static void
add_range (GArray *ranges, guint64 start, guint64 end, guint owner)
{
  /* The linker leaves the code that it discarded at address 0 or 1. */
  if (start > 1 && end > start)
    g_array_append_vals (ranges, &(Range){ start, end, owner, NONE }, 1);
}

static gboolean
add_ranges (GArray *ranges, Dwarf_Die *die, guint owner)
{
  guint before = ranges->len;
  Dwarf_Addr base, start, end;

  for (ptrdiff_t at = dwarf_ranges (die, 0, &base, &start, &end); at > 0;
       at = dwarf_ranges (die, at, &base, &start, &end))
    add_range (ranges, start, end, owner);
  return ranges->len > before;
}

static int
compare_ranges (gconstpointer a, gconstpointer b)
{
  const Range *left = a, *right = b;

  if (left->start != right->start)
    return left->start < right->start ? -1 : 1;
  return (left->owner > right->owner) - (left->owner < right->owner);
}

/* Owners are numbered parents first, so the innermost of the ranges that start together comes last. */
static void
index_ranges (GArray *array)
{
  Range *ranges = (Range *) array->data;

  g_array_sort (array, compare_ranges);
  for (guint i = 1; i < array->len; i++)
    {
      guint open = i - 1;

      while (open != NONE && ranges[open].end <= ranges[i].start)
        open = ranges[open].enclosing;
      ranges[i].enclosing = open;
    }
}

static guint
find_owner (const GArray *array, guint64 address)
{
  const Range *ranges = (const Range *) array->data;
  guint low = 0, high = array->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (ranges[middle].start <= address)
        low = middle + 1;
      else
        high = middle;
    }
  for (guint i = low > 0 ? low - 1 : NONE; i != NONE; i = ranges[i].enclosing)
    if (address < ranges[i].end)
      return ranges[i].owner;
  return NONE;
}

static void
clear_unit (gpointer data)
{
  Unit *unit = data;

  g_clear_pointer (&unit->scopes, g_array_unref);
  g_clear_pointer (&unit->ranges, g_array_unref);
  g_clear_pointer (&unit->paths, g_hash_table_unref);
}

/* libdw would exit with status 1, which says that a gate was met. This fails as any other allocation does. */
G_NORETURN static void
fail_to_allocate (void)
{
  g_free (g_malloc (G_MAXSSIZE));
  g_abort ();
}

/* .debug_aranges is quicker to read than the units themselves, but Clang leaves its units out. */
static void
index_units (PfoDebugInfo *info)
{
  Unit *units = (Unit *) info->units->data;
  g_autoptr (GHashTable) by_offset = g_hash_table_new (NULL, NULL);
  Dwarf_Aranges *listed;
  size_t n_listed = 0;

  for (guint i = 0; i < info->units->len; i++)
    g_hash_table_insert (by_offset, GSIZE_TO_POINTER (dwarf_dieoffset (&units[i].die)), &units[i]);
  if (dwarf_getaranges (info->dwarf, &listed, &n_listed) != 0)
    n_listed = 0;
  for (size_t i = 0; i < n_listed; i++)
    {
      Dwarf_Addr start;
      Dwarf_Word length;
      Dwarf_Off offset;
      Unit *unit;

      if (dwarf_getarangeinfo (dwarf_onearange (listed, i), &start, &length, &offset) == 0
          && (unit = g_hash_table_lookup (by_offset, GSIZE_TO_POINTER (offset))) != NULL)
        {
          add_range (info->ranges, start, start + length, unit - units);
          unit->is_listed = TRUE;
        }
    }
  for (guint i = 0; i < info->units->len; i++)
    if (!units[i].is_listed)
      add_ranges (info->ranges, &units[i].die, i);
  index_ranges (info->ranges);
}

PfoDebugInfo *
pfo_debug_info_new (const PfoBinary *binary)
{
  Elf *elf = pfo_binary_get_dwarf_elf (binary);
  Dwarf *dwarf = elf != NULL ? dwarf_begin_elf (elf, DWARF_C_READ, NULL) : NULL;
  PfoDebugInfo *info;
  Dwarf_CU *cursor = NULL;
  Unit unit = { 0 };
  guint8 type;

  if (dwarf == NULL)
    return NULL;

  dwarf_new_oom_handler (dwarf, fail_to_allocate);
  info = g_new0 (PfoDebugInfo, 1);
  info->dwarf = dwarf;
  info->units = g_array_new (FALSE, FALSE, sizeof (Unit));
  info->ranges = g_array_new (FALSE, FALSE, sizeof (Range));
  g_array_set_clear_func (info->units, clear_unit);
  while (dwarf_get_units (dwarf, cursor, &cursor, NULL, &type, &unit.die, &unit.content) == 0)
    {
      if (type != DW_UT_skeleton || unit.content.addr == NULL)
        unit.content = unit.die;
      if (type == DW_UT_compile || type == DW_UT_skeleton)
        g_array_append_val (info->units, unit);
    }
  index_units (info);
  return info;
}

void
pfo_debug_info_free (PfoDebugInfo *info)
{
  if (info == NULL)
    return;
  g_array_unref (info->units);
  g_array_unref (info->ranges);
  dwarf_end (info->dwarf);
  g_free (info);
}

static gboolean
may_hold_code (int tag)
{
  return tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block
         || tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_class_type || tag == DW_TAG_structure_type
         || tag == DW_TAG_union_type || tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
}

static void
read_unit (Unit *unit)
{
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (Scope));
  Scope first = { .parent = NONE };

  unit->scopes = g_array_new (FALSE, FALSE, sizeof (Scope));
  unit->ranges = g_array_new (FALSE, FALSE, sizeof (Range));
  unit->paths = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  if (dwarf_getsrclines (&unit->die, &unit->lines, &unit->n_lines) != 0)
    unit->n_lines = 0;

  if (dwarf_child (&unit->content, &first.die) == 0)
    g_array_append_val (pending, first);
  while (pending->len > 0)
    {
      Scope *next = &g_array_index (pending, Scope, pending->len - 1);
      Scope scope = *next;
      Scope child = { .parent = scope.parent };
      int tag = dwarf_tag (&scope.die);

      if (dwarf_siblingof (&scope.die, &next->die) != 0)
        g_array_set_size (pending, pending->len - 1);
      if (tag == DW_TAG_subprogram)
        scope.parent = child.parent = NONE;
      if ((tag == DW_TAG_subprogram || (tag == DW_TAG_inlined_subroutine && scope.parent != NONE))
          && add_ranges (unit->ranges, &scope.die, unit->scopes->len))
        {
          child.parent = unit->scopes->len;
          g_array_append_val (unit->scopes, scope);
        }
      if (may_hold_code (tag) && dwarf_child (&scope.die, &child.die) == 0)
        g_array_append_val (pending, child);
    }
  index_ranges (unit->ranges);
}

static Unit *
find_unit (PfoDebugInfo *info, guint64 address)
{
  guint index = find_owner (info->ranges, address);
  Unit *unit = index != NONE ? &g_array_index (info->units, Unit, index) : NULL;

  if (unit != NULL && unit->scopes == NULL)
    read_unit (unit);
  return unit;
}

void
pfo_debug_info_read_unit (PfoDebugInfo *info, guint64 address)
{
  find_unit (info, address);
}

static const char *
get_string (Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (dwarf_attr_integrate (die, name, &attribute));
}

static guint
get_number (Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;

  return dwarf_formudata (dwarf_attr_integrate (die, name, &attribute), &value) == 0 ? (guint) value : 0;
}

static const char *
get_full_path (Unit *unit, const char *name)
{
  char *path = name != NULL ? g_hash_table_lookup (unit->paths, name) : NULL;

  if (name != NULL && path == NULL)
    {
      const char *folder = get_string (&unit->die, DW_AT_comp_dir);

      /* Distributions build with a relative folder, which libdw has already put in front. */
      if (g_path_is_absolute (name) || (folder != NULL && g_path_is_absolute (folder)))
        path = g_canonicalize_filename (name, g_path_is_absolute (name) ? "/" : folder);
      else
        path = g_strdup (name);
      g_hash_table_insert (unit->paths, (gpointer) name, path);
    }
  return path;
}

/* Not dwarf_decl_file(), which takes DWARF 5's file 0 for "none". The number counts in the attribute's own unit. */
static const char *
get_file (Unit *unit, Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word index;
  Dwarf_Half version;
  Dwarf_Die home;
  Dwarf_Files *files;

  if (dwarf_formudata (dwarf_attr_integrate (die, name, &attribute), &index) != 0
      || dwarf_cu_die (attribute.cu, &home, &version, NULL, NULL, NULL, NULL, NULL) == NULL
      || (index == 0 && version < 5) || dwarf_getsrcfiles (&home, &files, NULL) != 0)
    return NULL;
  return get_full_path (unit, dwarf_filesrc (files, index, NULL, NULL));
}

static const Scope *
get_scope (Unit *unit, guint index)
{
  static const guint names[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name };
  Scope *scope = &g_array_index (unit->scopes, Scope, index);

  if (scope->described)
    return scope;
  for (gsize i = 0; i < G_N_ELEMENTS (names) && scope->frame.function == NULL; i++)
    scope->frame.function = get_string (&scope->die, names[i]);
  scope->frame.file = get_file (unit, &scope->die, DW_AT_call_file);
  scope->frame.line = get_number (&scope->die, DW_AT_call_line);
  scope->frame.declared_file = get_file (unit, &scope->die, DW_AT_decl_file);
  scope->frame.declared_line = get_number (&scope->die, DW_AT_decl_line);
  scope->frame.scope = index;
  scope->described = TRUE;
  return scope;
}

static guint64
get_row_address (const Unit *unit, size_t row)
{
  Dwarf_Addr address = 0;

  dwarf_lineaddr (dwarf_onesrcline (unit->lines, row), &address);
  return address;
}

static size_t
count_rows_below (const Unit *unit, guint64 address)
{
  size_t low = 0, high = unit->n_lines;

  while (low < high)
    {
      size_t middle = low + (high - low) / 2;

      if (get_row_address (unit, middle) < address)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* FALSE for the row that only marks the end of a stretch of code. */
static gboolean
read_row (Unit *unit, size_t index, const char **file, guint *line)
{
  Dwarf_Line *row = dwarf_onesrcline (unit->lines, index);
  bool ends = true;
  int number = 0;

  if (dwarf_lineendsequence (row, &ends) != 0 || ends || dwarf_lineno (row, &number) != 0)
    return FALSE;
  *file = get_full_path (unit, dwarf_linesrc (row, NULL, NULL));
  *line = MAX (number, 0);
  return TRUE;
}

static guint
find_function (Unit *unit, guint64 address)
{
  guint scope = find_owner (unit->ranges, address);

  while (scope != NONE && get_scope (unit, scope)->parent != NONE)
    scope = get_scope (unit, scope)->parent;
  return scope;
}

/* Clang gives line 0 to the moves that it adds, and a sample lands just after the slow instruction: such a move can
 * hold most of a function's cost. As in objdump, it takes the position of the code before it, where `address` goes. */
static void
read_position (Unit *unit, guint64 *address, PfoSourceFrame *position)
{
  size_t row = count_rows_below (unit, *address + 1);

  if (row == 0 || !read_row (unit, --row, &position->file, &position->line) || position->line != 0)
    return;
  for (guint function = find_function (unit, *address); row > 0 && function != NONE;)
    {
      guint64 earlier = get_row_address (unit, --row);

      if (find_function (unit, earlier) != function || !read_row (unit, row, &position->file, &position->line))
        return;
      if (position->line != 0)
        {
          position->is_borrowed = TRUE;
          *address = earlier;
          return;
        }
    }
}

void
pfo_debug_info_locate (PfoDebugInfo *info, guint64 address, GArray *frames)
{
  Unit *unit = find_unit (info, address);
  PfoSourceFrame position = { .scope = NONE };

  g_array_set_size (frames, 0);
  if (unit == NULL)
    return;

  read_position (unit, &address, &position);
  for (guint index = find_owner (unit->ranges, address); index != NONE;)
    {
      const Scope *scope = get_scope (unit, index);
      PfoSourceFrame frame = scope->frame;

      frame.file = position.file;
      frame.line = position.line;
      frame.is_borrowed = position.is_borrowed;
      g_array_prepend_val (frames, frame);
      position.file = scope->frame.file;
      position.line = scope->frame.line;
      index = scope->parent;
    }
  if (frames->len == 0 && position.file != NULL)
    g_array_append_val (frames, position);
}

/* After link-time optimisation a unit has the linker's options. The user's are in the unit that names the function. */
static const char *
find_producer (Unit *unit, guint function)
{
  Dwarf_Attribute name;
  Dwarf_Die origin;
  const char *producer = NULL;

  if (function != NONE
      && dwarf_attr_integrate (&g_array_index (unit->scopes, Scope, function).die, DW_AT_name, &name) != NULL
      && dwarf_cu_die (name.cu, &origin, NULL, NULL, NULL, NULL, NULL, NULL) != NULL)
    producer = get_string (&origin, DW_AT_producer);
  return producer != NULL ? producer : get_string (&unit->content, DW_AT_producer);
}

gboolean
pfo_debug_info_describe (PfoDebugInfo *info, const PfoAddressSymbol *symbol, PfoFunctionSource *source)
{
  Unit *unit = find_unit (info, symbol->start);
  const char *producer;
  guint function;

  *source = (PfoFunctionSource){ 0 };
  if (unit == NULL)
    return FALSE;

  function = find_function (unit, symbol->start);
  producer = find_producer (unit, function);
  if (producer != NULL && !g_str_has_prefix (producer, "GNU AS"))
    source->compile_options = producer;
  if (function != NONE)
    {
      source->file = get_scope (unit, function)->frame.declared_file;
      source->line = get_scope (unit, function)->frame.declared_line;
    }

  for (size_t row = count_rows_below (unit, symbol->start); row < unit->n_lines; row++)
    {
      guint64 address = get_row_address (unit, row);
      const char *file = NULL;
      guint line = 0;

      if (address >= symbol->end)
        break;
      if (!read_row (unit, row, &file, &line) || line == 0)
        continue;
      if (source->entry_line == 0)
        {
          source->entry_file = file;
          source->entry_line = line;
        }
      if (source->file == NULL || source->line == 0)
        {
          source->file = file;
          source->line = line;
        }
      /* Of the rows at one address, only the last belongs to the scope that holds the instruction. */
      if (line > source->last_line && g_strcmp0 (file, source->file) == 0 && get_row_address (unit, row + 1) != address
          && find_owner (unit->ranges, address) == function)
        source->last_line = line;
    }
  source->last_line = MAX (source->last_line, source->line);
  return TRUE;
}
