/* libdw reads past the checksums without keeping them, so this walks the heads of the line tables again (DWARF 5,
 * section 6.2.4). */
#include "binary/pfo-code-source-sums.h"

#include <dwarf.h>
#include <string.h>

#include "binary/pfo-elf-symbols.h"

#define MD5_BYTES 16

typedef struct
{
  const guint8 *at, *end; /* `at` is NULL after a fault */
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

static const guint8 *
take (Cursor *cursor, guint64 size)
{
  const guint8 *start = cursor->at != NULL && size <= (guint64) (cursor->end - cursor->at) ? cursor->at : NULL;

  cursor->at = start != NULL ? start + size : NULL;
  return start;
}

static guint64
take_number (Cursor *cursor, guint size)
{
  const guint8 *bytes = take (cursor, size);
  guint64 number = 0;

  for (guint i = 0; bytes != NULL && i < size; i++)
    number |= (guint64) bytes[i] << 8 * i;
  return number;
}

static guint64
take_leb (Cursor *cursor)
{
  guint64 number = 0, byte = 0x80;

  for (guint shift = 0; (byte & 0x80) != 0 && shift < 64; shift += 7)
    number |= ((byte = take_number (cursor, 1)) & 0x7f) << shift;
  return number;
}

static const char *
get_string (const Elf_Data *section, guint64 offset)
{
  const char *start = section != NULL && offset < section->d_size ? (const char *) section->d_buf + offset : NULL;

  return start != NULL && memchr (start, '\0', section->d_size - offset) != NULL ? start : NULL;
}

static void
take_format (Cursor *cursor, Format *format)
{
  format->count = (guint) take_number (cursor, 1);
  format->has_sum = FALSE;
  for (guint i = 0; i < format->count; i++)
    {
      format->contents[i] = take_leb (cursor);
      format->forms[i] = take_leb (cursor);
      format->has_sum |= format->contents[i] == DW_LNCT_MD5;
    }
  if (format->count == 0)
    cursor->at = NULL;
}

static Entry
take_entry (Cursor *cursor, const Format *format)
{
  Entry entry = { 0 };

  for (guint i = 0; i < format->count && cursor->at != NULL; i++)
    {
      guint64 form = format->forms[i], number = 0;
      const char *text = NULL;

      if (form == DW_FORM_string)
        text =
            (const char *) take (cursor, strnlen ((const char *) cursor->at, (gsize) (cursor->end - cursor->at)) + 1);
      else if (form == DW_FORM_line_strp || form == DW_FORM_strp)
        text = get_string (form == DW_FORM_strp ? cursor->strings : cursor->line_strings,
                           take_number (cursor, cursor->offset_size));
      else if (form == DW_FORM_udata)
        number = take_leb (cursor);
      else if (form == DW_FORM_data1 || form == DW_FORM_data2)
        number = take_number (cursor, form == DW_FORM_data1 ? 1 : 2);
      else if (form == DW_FORM_data16 && format->contents[i] == DW_LNCT_MD5)
        entry.sum = take (cursor, MD5_BYTES);
      else
        cursor->at = NULL;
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

  if (take_number (&cursor, 2) != 5)
    return;
  take (&cursor, 2 + cursor.offset_size + 5);
  take (&cursor, take_number (&cursor, 1) - 1);
  take_format (&cursor, &format);
  for (guint64 left = take_leb (&cursor); left > 0 && cursor.at != NULL; left--)
    {
      const char *folder = take_entry (&cursor, &format).path;

      g_ptr_array_add (folders, (gpointer) (folder != NULL ? folder : ""));
    }
  take_format (&cursor, &format);
  for (guint64 left = format.has_sum ? take_leb (&cursor) : 0; left > 0 && cursor.at != NULL; left--)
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
  Cursor cursor = { lines->d_buf, (const guint8 *) lines->d_buf + lines->d_size, 4,
                    get_section (elf, ".debug_line_str"), get_section (elf, ".debug_str") };
  GHashTableIter iter;
  gpointer path;

  for (g_hash_table_iter_init (&iter, sums); g_hash_table_iter_next (&iter, &path, NULL);)
    g_hash_table_add (names, g_path_get_basename (path));
  while (cursor.at != NULL && cursor.at < cursor.end)
    {
      guint64 length = take_number (&cursor, 4);
      Cursor table = cursor;

      if (length == G_MAXUINT32)
        length = take_number (&cursor, table.offset_size = 8);
      table.at = take (&cursor, length);
      table.end = cursor.at;
      if (table.at != NULL)
        read_table (table, names, sums);
    }
}
