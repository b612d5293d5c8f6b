/* libdw reads past the checksums without keeping them, so this walks the heads of the line tables again (DWARF 5,
 * section 6.2.4). */
#include "binary/pfo-code-source-sums.h"

#include <dwarf.h>
#include <string.h>

#include "binary/pfo-dwarf-cursor.h"
#include "binary/pfo-elf-symbols.h"

#define MD5_BYTES 16

typedef struct
{
  PfoDwarfCursor bytes;
  guint offset_size;
  const Elf_Data *line_strings, *strings;
} Cursor;

typedef struct
{
  guint count;
  guint64 contents[G_MAXUINT8], forms[G_MAXUINT8];
  gboolean has_sum;
} Format;

typedef struct
{
  const char *path;
  guint64 folder;
  const guint8 *sum;
} Entry;

static const char *
get_string (const Elf_Data *section, guint64 offset)
{
  const char *start = section != NULL && offset < section->d_size ? (const char *) section->d_buf + offset : NULL;

  return start != NULL && memchr (start, '\0', section->d_size - offset) != NULL ? start : NULL;
}

static void
take_format (Cursor *cursor, Format *format)
{
  format->count = (guint) pfo_dwarf_take_number (&cursor->bytes, 1);
  format->has_sum = FALSE;
  for (guint i = 0; i < format->count; i++)
    {
      format->contents[i] = pfo_dwarf_take_leb (&cursor->bytes);
      format->forms[i] = pfo_dwarf_take_leb (&cursor->bytes);
      format->has_sum |= format->contents[i] == DW_LNCT_MD5;
    }
  if (format->count == 0)
    cursor->bytes.at = NULL;
}

static Entry
take_entry (Cursor *cursor, const Format *format)
{
  Entry entry = { 0 };

  for (guint i = 0; i < format->count && cursor->bytes.at != NULL; i++)
    {
      guint64 form = format->forms[i], number = 0;
      const char *text = NULL;

      if (form == DW_FORM_string)
        text = (const char *) pfo_dwarf_take (
            &cursor->bytes,
            strnlen ((const char *) cursor->bytes.at, (gsize) (cursor->bytes.end - cursor->bytes.at)) + 1);
      else if (form == DW_FORM_line_strp || form == DW_FORM_strp)
        text = get_string (form == DW_FORM_strp ? cursor->strings : cursor->line_strings,
                           pfo_dwarf_take_number (&cursor->bytes, cursor->offset_size));
      else if (form == DW_FORM_udata)
        number = pfo_dwarf_take_leb (&cursor->bytes);
      else if (form == DW_FORM_data1 || form == DW_FORM_data2)
        number = pfo_dwarf_take_number (&cursor->bytes, form == DW_FORM_data1 ? 1 : 2);
      else if (form == DW_FORM_data16 && format->contents[i] == DW_LNCT_MD5)
        entry.sum = pfo_dwarf_take (&cursor->bytes, MD5_BYTES);
      else
        cursor->bytes.at = NULL;
      entry.path = format->contents[i] == DW_LNCT_path ? text : entry.path;
      entry.folder = format->contents[i] == DW_LNCT_directory_index ? number : entry.folder;
    }
  return entry;
}

static char *
dup_full_path (const GPtrArray *folders, const Entry *entry)
{
  const char *top = folders->pdata[0];
  g_autofree char *path = g_path_is_absolute (entry->path)
                              ? g_strdup (entry->path)
                              : g_strconcat (folders->pdata[entry->folder], "/", entry->path, NULL);

  if (!g_path_is_absolute (path) && !g_path_is_absolute (top))
    return g_steal_pointer (&path);
  return g_canonicalize_filename (path, g_path_is_absolute (top) ? top : "/");
}

static void
note_sum (GHashTable *sums, const char *path, const guint8 *sum)
{
  gpointer key, known;

  if (!g_hash_table_lookup_extended (sums, path, &key, &known) || known != NULL)
    return;

  GString *text = g_string_new (NULL);

  for (guint i = 0; i < MD5_BYTES; i++)
    g_string_append_printf (text, "%02x", sum[i]);
  g_hash_table_insert (sums, key, g_string_free (text, FALSE));
}

/* `names` holds the last components of the wanted paths, which spares working out all the others. */
static void
read_table (Cursor cursor, GHashTable *names, GHashTable *sums)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new ();
  Format format;

  if (pfo_dwarf_take_number (&cursor.bytes, 2) != 5)
    return;
  pfo_dwarf_take (&cursor.bytes, 2 + cursor.offset_size + 5);
  pfo_dwarf_take (&cursor.bytes, pfo_dwarf_take_number (&cursor.bytes, 1) - 1);
  take_format (&cursor, &format);
  for (guint64 left = pfo_dwarf_take_leb (&cursor.bytes); left > 0 && cursor.bytes.at != NULL; left--)
    {
      const char *folder = take_entry (&cursor, &format).path;

      g_ptr_array_add (folders, (gpointer) (folder != NULL ? folder : ""));
    }
  take_format (&cursor, &format);
  for (guint64 left = format.has_sum ? pfo_dwarf_take_leb (&cursor.bytes) : 0; left > 0 && cursor.bytes.at != NULL;
       left--)
    {
      Entry entry = take_entry (&cursor, &format);
      const char *slash = entry.path != NULL ? strrchr (entry.path, '/') : NULL;

      if (entry.path != NULL && entry.sum != NULL && entry.folder < folders->len
          && g_hash_table_contains (names, slash != NULL ? slash + 1 : entry.path))
        {
          g_autofree char *path = dup_full_path (folders, &entry);

          note_sum (sums, path, entry.sum);
        }
    }
}

/* libdw has already uncompressed the sections that it uses. */
static const Elf_Data *
get_section (Elf *elf, const char *name)
{
  GElf_Shdr header;
  Elf_Scn *section = pfo_elf_find_section (elf, name, &header);
  const Elf_Data *data =
      section != NULL && (header.sh_flags & SHF_COMPRESSED) == 0 ? elf_getdata (section, NULL) : NULL;

  return data != NULL && data->d_buf != NULL ? data : NULL;
}

void
pfo_code_source_read_sums (const PfoBinary *binary, GHashTable *sums)
{
  Elf *elf = pfo_binary_get_dwarf_elf (binary);
  const Elf_Data *lines = elf != NULL ? get_section (elf, ".debug_line") : NULL;

  if (lines == NULL || elf_getident (elf, NULL)[EI_DATA] != ELFDATA2LSB)
    return;

  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Cursor cursor = { { lines->d_buf, (const guint8 *) lines->d_buf + lines->d_size },
                    4,
                    get_section (elf, ".debug_line_str"),
                    get_section (elf, ".debug_str") };
  GHashTableIter iter;
  gpointer path;

  for (g_hash_table_iter_init (&iter, sums); g_hash_table_iter_next (&iter, &path, NULL);)
    g_hash_table_add (names, g_path_get_basename (path));
  while (cursor.bytes.at != NULL && cursor.bytes.at < cursor.bytes.end)
    {
      guint64 length = pfo_dwarf_take_number (&cursor.bytes, 4);
      Cursor table = cursor;

      if (length == G_MAXUINT32)
        length = pfo_dwarf_take_number (&cursor.bytes, table.offset_size = 8);
      table.bytes.at = pfo_dwarf_take (&cursor.bytes, length);
      table.bytes.end = cursor.bytes.at;
      if (table.bytes.at != NULL)
        read_table (table, names, sums);
    }
}
