/* Address ranges with names, from an ELF file, kallsyms or a JIT's map file. */
#pragma once

#include <glib.h>

typedef enum
{
  PFO_BINDING_WEAK,
  PFO_BINDING_LOCAL,
  PFO_BINDING_GLOBAL,
} PfoBinding;

typedef struct
{
  guint64 start;
  guint64 end;
  const char *name;
  guint8 binding;     /* a PfoBinding */
  guint8 sized;       /* FALSE where `end` is only a bound: the symbol then stops at the next one */
  guint8 is_enclosed; /* set by the table: an earlier symbol reaches past `start` */
} PfoAddressSymbol;

typedef struct PfoSymbolTable PfoSymbolTable;

PfoSymbolTable *pfo_symbol_table_new (void);
void pfo_symbol_table_free (PfoSymbolTable *table);

/* The symbol's name must outlive the table, or come from pfo_symbol_table_keep(). */
void pfo_symbol_table_add (PfoSymbolTable *table, const PfoAddressSymbol *symbol);
const char *pfo_symbol_table_keep (PfoSymbolTable *table, const char *name, gssize length);

/* Sorts the table and keeps, of the aliases at one address, the one that perf shows. Lookups are valid after it. */
void pfo_symbol_table_finish (PfoSymbolTable *table);

guint pfo_symbol_table_get_size (const PfoSymbolTable *table);
const PfoAddressSymbol *pfo_symbol_table_get (const PfoSymbolTable *table, guint index);

/* The index of the symbol that holds `address`, or -1. */
gint pfo_symbol_table_lookup (const PfoSymbolTable *table, guint64 address);

/* A finished table, in a form that is quick to read again: its starts, its ends, and its names with their offsets.
 * Unpacking gives NULL where that is damaged or empty. */
#define PFO_SYMBOL_TABLE_PACKED "(atatauay)"
GVariant *pfo_symbol_table_pack (const PfoSymbolTable *table);
PfoSymbolTable *pfo_symbol_table_unpack (GVariant *packed);

/* Reads the text of /proc/kallsyms. `anchor_address` receives the address of the symbol `anchor`, or 0. The table
 * is empty where the kernel hides its addresses. */
PfoSymbolTable *pfo_symbol_table_parse_kallsyms (const char *text, gsize length, const char *anchor,
                                                 guint64 *anchor_address);

/* Reads a perf-PID.map file: "START SIZE name" in hexadecimal, a later line replacing an earlier one. */
PfoSymbolTable *pfo_symbol_table_parse_jit_map (const char *text, gsize length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoSymbolTable, pfo_symbol_table_free)
