#include "config.h"

#include "binary/pfo-debug-sections.h"

#include "base/pfo-pool.h"
#include "binary/pfo-disk-cache.h"

#include <gelf.h>
#include <string.h>

#if HAVE_LIBDEFLATE
#include <libdeflate.h>
#else
#include <zlib.h>
#endif

/* Deflate gives no more than this for a byte. */
#define MAX_RATIO 1032

/* Smaller sections unpack too quickly to be worth a file. */
#define MIN_CACHED_BYTES (32 << 10)

typedef struct
{
  Elf_Scn *section;
  const guint8 *packed;
  gsize packed_size;
  gsize size;
  GBytes *content; /* NULL where it is damaged, which libdw then finds too */
} Section;

/* These tell of variables and macros. */
static gboolean
is_never_read (const char *name)
{
  return g_str_has_prefix (name, ".debug_loc") || g_str_has_prefix (name, ".debug_mac")
         || g_str_has_prefix (name, ".debug_pub");
}

static void
list_packed (Elf *elf, GArray *sections)
{
  gsize head = gelf_fsize (elf, ELF_T_CHDR, 1, EV_CURRENT);
  size_t names;

  if (elf == NULL || elf_getshdrstrndx (elf, &names) != 0)
    return;
  for (Elf_Scn *section = elf_nextscn (elf, NULL); section != NULL; section = elf_nextscn (elf, section))
    {
      GElf_Shdr header;
      GElf_Chdr packing;
      const char *name = gelf_getshdr (section, &header) != NULL ? elf_strptr (elf, names, header.sh_name) : NULL;
      const Elf_Data *data;

      if (name == NULL || (header.sh_flags & SHF_COMPRESSED) == 0 || !g_str_has_prefix (name, ".debug_"))
        continue;
      if (is_never_read (name))
        {
          header.sh_type = SHT_NOBITS;
          gelf_update_shdr (section, &header);
        }
      else if (gelf_getchdr (section, &packing) != NULL && packing.ch_type == ELFCOMPRESS_ZLIB
               && (data = elf_rawdata (section, NULL)) != NULL && data->d_size > head
               && packing.ch_size / MAX_RATIO <= data->d_size)
        g_array_append_vals (
            sections, &(Section){ section, (const guint8 *) data->d_buf + head, data->d_size - head, packing.ch_size },
            1);
    }
}

static gboolean
inflate_all (const Section *section, guint8 *content)
{
#if HAVE_LIBDEFLATE
  struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor ();
  gboolean inflated =
      inflater != NULL
      && libdeflate_zlib_decompress (inflater, section->packed, section->packed_size, content, section->size, NULL)
             == LIBDEFLATE_SUCCESS;

  libdeflate_free_decompressor (inflater);
  return inflated;
#else
  uLongf size = section->size;

  return uncompress (content, &size, section->packed, section->packed_size) == Z_OK && size == section->size;
#endif
}

/* A zlib stream ends with the Adler-32 of its content. */
static gboolean
is_content (const Section *section, GBytes *bytes)
{
  gsize size;
  const guint8 *content = g_bytes_get_data (bytes, &size);
  guint32 sum;

  if (size != section->size)
    return FALSE;
  memcpy (&sum, section->packed + section->packed_size - sizeof sum, sizeof sum);
#if HAVE_LIBDEFLATE
  return libdeflate_adler32 (1, content, size) == GUINT32_FROM_BE (sum);
#else
  return adler32_z (1, content, size) == GUINT32_FROM_BE (sum);
#endif
}

/* `data` is the build id as text, which is empty where there is none. */
static void
unpack (gpointer task, gpointer data)
{
  Section *section = task;
  const char *build = data;
  g_autofree char *name = build[0] != '\0' && section->size >= MIN_CACHED_BYTES
                              ? g_strdup_printf ("%s.%zu", build, elf_ndxscn (section->section))
                              : NULL;
  g_autoptr (GBytes) kept = name != NULL ? pfo_disk_cache_get (name) : NULL;
  g_autofree guint8 *content = NULL;

  if (kept != NULL && is_content (section, kept))
    {
      section->content = g_steal_pointer (&kept);
      return;
    }
  content = g_try_malloc (section->size);
  if (content == NULL || !inflate_all (section, content))
    return;
  if (name != NULL)
    pfo_disk_cache_put (name, content, section->size);
  section->content = g_bytes_new_take (g_steal_pointer (&content), section->size);
}

/* FALSE where another thread was first. */
static gboolean
install (const Section *section)
{
  Elf_Data *data = elf_getdata (section->section, NULL);
  GElf_Shdr header;

  if (data == NULL || gelf_getshdr (section->section, &header) == NULL || (header.sh_flags & SHF_COMPRESSED) == 0)
    return FALSE;
  header.sh_flags &= ~(guint64) SHF_COMPRESSED;
  gelf_update_shdr (section->section, &header);
  data->d_type = ELF_T_BYTE;
  data->d_buf = (gpointer) g_bytes_get_data (section->content, NULL);
  data->d_size = section->size;
  return TRUE;
}

GPtrArray *
pfo_debug_sections_unpack (PfoBinary *binary, guint64 max_size)
{
  g_autoptr (GArray) sections = g_array_new (FALSE, FALSE, sizeof (Section));
  GPtrArray *buffers = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  g_autofree char *build = pfo_build_id_to_string (pfo_binary_get_build_id (binary));
  PfoPool pool;
  guint64 size = 0;

  pfo_binary_lock (binary);
  list_packed (pfo_binary_get_dwarf_elf (binary), sections);
  pfo_binary_unlock (binary);
  for (guint i = 0; i < sections->len; i++)
    size += g_array_index (sections, Section, i).size;
  if (size == 0 || size > max_size)
    return buffers;

  pool = pfo_pool_start (unpack, build, sections->len);
  for (guint i = 0; i < sections->len; i++)
    pfo_pool_push (&pool, &g_array_index (sections, Section, i));
  pfo_pool_stop (&pool, FALSE);

  pfo_binary_lock (binary);
  for (guint i = 0; i < sections->len; i++)
    {
      const Section *section = &g_array_index (sections, Section, i);

      if (section->content != NULL && install (section))
        g_ptr_array_add (buffers, section->content);
      else
        g_bytes_unref (section->content);
    }
  pfo_binary_unlock (binary);
  return buffers;
}
