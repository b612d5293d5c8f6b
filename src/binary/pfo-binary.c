#include "binary/pfo-binary.h"

#include "binary/pfo-binary-cache.h"
#include "binary/pfo-debug-info.h"
#include "binary/pfo-debug-sections.h"
#include "binary/pfo-elf-symbols.h"
#include "binary/pfo-mapping.h"
#include "binary/pfo-unwind.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

struct PfoBinary
{
  char *path;
  char *image; /* the vDSO's copy, which has no file */
  Elf *elf;
  PfoMapGuard *guard;
  struct stat opened;
  guint machine;
  PfoBuildId build_id;
  GArray *segments; /* GElf_Phdr, the loadable ones */
  PfoBinary *debug;

  GRecMutex lock;
  PfoSymbolTable *symbols;
  PfoUnwindTable *unwind;
  GHashTable *code_hashes;
  PfoDebugInfo *debug_info;
  GPtrArray *unpacked; /* the content of compressed sections */
  gboolean debug_info_tried;
};

gboolean
pfo_build_id_equal (const PfoBuildId *a, const PfoBuildId *b)
{
  for (guint i = 0; i < PFO_BUILD_ID_MAX; i++)
    if ((i < a->length ? a->bytes[i] : 0) != (i < b->length ? b->bytes[i] : 0))
      return FALSE;
  return TRUE;
}

char *
pfo_build_id_to_string (const PfoBuildId *id)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < id->length; i++)
    g_string_append_printf (text, "%02x", id->bytes[i]);
  return g_string_free (text, FALSE);
}

static void
set_build_id (PfoBuildId *id, const void *bytes, gsize length)
{
  id->length = MIN (length, PFO_BUILD_ID_MAX);
  memcpy (id->bytes, bytes, id->length);
}

gboolean
pfo_build_id_from_notes (const guint8 *notes, gsize length, PfoBuildId *id)
{
  for (guint64 at = 0; at + sizeof (Elf64_Nhdr) <= length;)
    {
      Elf64_Nhdr note;
      guint64 name = at + sizeof note;
      guint64 content;

      memcpy (&note, notes + at, sizeof note);
      content = name + (((guint64) note.n_namesz + 3) & ~(guint64) 3);
      at = content + (((guint64) note.n_descsz + 3) & ~(guint64) 3);
      if (at <= length && note.n_type == NT_GNU_BUILD_ID && note.n_namesz == 4 && memcmp (notes + name, "GNU", 4) == 0)
        {
          set_build_id (id, notes + content, note.n_descsz);
          return TRUE;
        }
    }
  return FALSE;
}

char *
pfo_describe_file_version (const struct stat *status)
{
  return g_strdup_printf ("%ju %ju %jd %jd.%ld", (uintmax_t) status->st_dev, (uintmax_t) status->st_ino,
                          (intmax_t) status->st_size, (intmax_t) status->st_mtim.tv_sec, status->st_mtim.tv_nsec);
}

static void
start_libelf (void)
{
  static gsize started;

  if (g_once_init_enter (&started))
    {
      elf_version (EV_CURRENT);
      g_once_init_leave (&started, 1);
    }
}

static gboolean
read_headers (PfoBinary *binary)
{
  GElf_Ehdr header;
  size_t count = 0;
  const void *id = NULL;
  ssize_t id_length;

  binary->unpacked = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  g_rec_mutex_init (&binary->lock);
  binary->segments = g_array_new (FALSE, FALSE, sizeof (GElf_Phdr));
  if (binary->elf == NULL || elf_kind (binary->elf) != ELF_K_ELF || gelf_getehdr (binary->elf, &header) == NULL
      || elf_getphdrnum (binary->elf, &count) != 0)
    return FALSE;

  binary->machine = header.e_machine;
  for (size_t i = 0; i < count; i++)
    {
      GElf_Phdr segment;

      if (gelf_getphdr (binary->elf, (int) i, &segment) != NULL && segment.p_type == PT_LOAD)
        g_array_append_val (binary->segments, segment);
    }
  id_length = dwelf_elf_gnu_build_id (binary->elf, &id);
  if (id_length > 0)
    set_build_id (&binary->build_id, id, id_length);
  return TRUE;
}

PfoBinary *
pfo_binary_open (const char *path)
{
  g_autoptr (PfoBinary) binary = NULL;
  struct stat status;
  int fd;

  /* The path comes from a recording, and may name a device or a pipe. */
  if (stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return NULL;
  fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0)
    return NULL;

  start_libelf ();
  binary = g_new0 (PfoBinary, 1);
  binary->path = g_strdup (path);
  binary->opened = status;
  binary->elf = elf_begin (fd, ELF_C_READ_MMAP, NULL);
  if (binary->elf != NULL)
    {
      size_t size = 0;
      const char *content = elf_rawfile (binary->elf, &size);

      binary->guard = content != NULL ? pfo_map_guard_new (content, size) : NULL;
      elf_cntl (binary->elf, ELF_C_FDDONE);
    }
  close (fd);
  return read_headers (binary) ? g_steal_pointer (&binary) : NULL;
}

PfoBinary *
pfo_binary_open_vdso (void)
{
  const ElfW (Ehdr) *header = (const ElfW (Ehdr) *) getauxval (AT_SYSINFO_EHDR);
  g_autoptr (PfoBinary) binary = NULL;
  gsize size;

  if (header == NULL)
    return NULL;

  start_libelf ();
  size = header->e_shoff + (gsize) header->e_shnum * header->e_shentsize;
  binary = g_new0 (PfoBinary, 1);
  binary->image = g_memdup2 (header, size);
  binary->elf = elf_memory (binary->image, size);
  return read_headers (binary) ? g_steal_pointer (&binary) : NULL;
}

void
pfo_binary_free (PfoBinary *binary)
{
  while (binary != NULL)
    {
      PfoBinary *debug = binary->debug;

      pfo_debug_info_free (binary->debug_info);
      pfo_unwind_table_free (binary->unwind);
      g_clear_pointer (&binary->code_hashes, g_hash_table_unref);
      pfo_symbol_table_free (binary->symbols);
      g_rec_mutex_clear (&binary->lock);
      g_array_unref (binary->segments);
      pfo_map_guard_free (binary->guard);
      elf_end (binary->elf);
      g_ptr_array_unref (binary->unpacked);
      g_free (binary->image);
      g_free (binary->path);
      g_free (binary);
      binary = debug;
    }
}

void
pfo_binary_set_debug_file (PfoBinary *binary, PfoBinary *debug)
{
  g_return_if_fail (binary->debug == NULL && binary->symbols == NULL);

  binary->debug = debug;
}

/* Stripping keeps the build id, so the sizes of the files tell whether they hold the same. */
static char *
make_key (const PfoBinary *binary)
{
  g_autofree char *build = binary->build_id.length > 0 ? pfo_build_id_to_string (&binary->build_id)
                                                       : pfo_describe_file_version (&binary->opened);

  return g_strdup_printf ("binary %s %jd %jd", build, (intmax_t) binary->opened.st_size,
                          binary->debug != NULL ? (intmax_t) binary->debug->opened.st_size : 0);
}

PfoBinary *
pfo_binary_share (PfoBinary *binary)
{
  g_autofree char *key = make_key (binary);
  PfoBinary *held = pfo_binary_cache_acquire (key);
  PfoBinary *shared;

  if (held != NULL && pfo_binary_was_overwritten (held))
    pfo_binary_cache_forget (held);
  shared = pfo_binary_cache_share (key, binary, (GDestroyNotify) pfo_binary_free);
  pfo_binary_cache_release (held);
  return shared;
}

void
pfo_binary_lock (PfoBinary *binary)
{
  g_rec_mutex_lock (&binary->lock);
}

void
pfo_binary_unlock (PfoBinary *binary)
{
  g_rec_mutex_unlock (&binary->lock);
}

const char *
pfo_binary_get_path (const PfoBinary *binary)
{
  return binary->path;
}

gint64
pfo_binary_get_modified (const PfoBinary *binary)
{
  return (gint64) binary->opened.st_mtim.tv_sec * G_USEC_PER_SEC + binary->opened.st_mtim.tv_nsec / 1000;
}

const PfoBuildId *
pfo_binary_get_build_id (const PfoBinary *binary)
{
  return &binary->build_id;
}

guint
pfo_binary_get_machine (const PfoBinary *binary)
{
  return binary->machine;
}

Elf *
pfo_binary_get_elf (const PfoBinary *binary)
{
  return binary->elf;
}

Elf *
pfo_binary_get_dwarf_elf (const PfoBinary *binary)
{
  for (; binary != NULL; binary = binary->debug)
    if (pfo_elf_has_section (binary->elf, ".debug_info") || pfo_elf_has_section (binary->elf, ".zdebug_info"))
      return binary->elf;
  return NULL;
}

gboolean
pfo_binary_has_code (const PfoBinary *binary)
{
  GElf_Shdr header;

  return pfo_elf_find_section (binary->elf, ".text", &header) == NULL || header.sh_type != SHT_NOBITS;
}

gboolean
pfo_binary_was_overwritten (const PfoBinary *binary)
{
  for (; binary != NULL; binary = binary->debug)
    {
      const struct stat *then = &binary->opened;
      struct stat now;

      if (pfo_map_guard_was_hit (binary->guard))
        return TRUE;
      /* A file that was removed or replaced is harmless: the mapping keeps the old one. */
      if (binary->path == NULL || stat (binary->path, &now) != 0 || now.st_ino != then->st_ino
          || now.st_dev != then->st_dev)
        continue;
      if (now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec
          || now.st_mtim.tv_nsec != then->st_mtim.tv_nsec)
        return TRUE;
    }
  return FALSE;
}

gboolean
pfo_binary_offset_to_address (const PfoBinary *binary, guint64 offset, guint64 *address)
{
  /* The files of an older `perf inject --jit` have no segments, and symbols at their offsets. */
  if (binary->segments->len == 0)
    {
      *address = offset;
      return TRUE;
    }
  for (guint i = 0; i < binary->segments->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (binary->segments, GElf_Phdr, i);

      if (offset >= segment->p_offset && offset - segment->p_offset < segment->p_filesz)
        {
          *address = segment->p_vaddr + (offset - segment->p_offset);
          return TRUE;
        }
    }
  return FALSE;
}

const guint8 *
pfo_binary_get_code (const PfoBinary *binary, guint64 address, guint64 size)
{
  size_t file_size = 0;
  const guint8 *file = (const guint8 *) elf_rawfile (binary->elf, &file_size);

  for (guint i = 0; file != NULL && i < binary->segments->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (binary->segments, GElf_Phdr, i);
      guint64 into = address - segment->p_vaddr;

      if (segment->p_offset > file_size || segment->p_filesz > file_size - segment->p_offset)
        continue;
      if (address >= segment->p_vaddr && into < segment->p_filesz && size <= segment->p_filesz - into)
        return file + segment->p_offset + into;
    }
  return NULL;
}

static PfoSymbolTable *
read_symbols (const PfoBinary *binary)
{
  PfoSymbolTable *symbols = pfo_symbol_table_new ();

  if (!pfo_elf_add_symbols (binary->elf, SHT_SYMTAB, symbols)
      && (binary->debug == NULL || !pfo_elf_add_symbols (binary->debug->elf, SHT_SYMTAB, symbols)))
    pfo_elf_add_symbols (binary->elf, SHT_DYNSYM, symbols);
  pfo_elf_add_plt_symbols (binary->elf, binary->machine, symbols);
  pfo_symbol_table_finish (symbols);
  return symbols;
}

const PfoSymbolTable *
pfo_binary_get_symbols (PfoBinary *binary)
{
  if (g_atomic_pointer_get (&binary->symbols) == NULL)
    {
      G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&binary->lock);

      if (binary->symbols == NULL)
        g_atomic_pointer_set (&binary->symbols, read_symbols (binary));
    }
  return binary->symbols;
}

PfoUnwindTable *
pfo_binary_get_unwind_table (PfoBinary *binary)
{
  if (g_atomic_pointer_get (&binary->unwind) == NULL && pfo_unwind_supports (binary->machine))
    {
      G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&binary->lock);

      if (binary->unwind == NULL)
        g_atomic_pointer_set (&binary->unwind, pfo_unwind_table_new (binary));
    }
  return binary->unwind;
}

GHashTable *
pfo_binary_get_code_hashes (PfoBinary *binary)
{
  if (binary->code_hashes == NULL)
    binary->code_hashes = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  return binary->code_hashes;
}

gboolean
pfo_binary_unpack_debug_info (PfoBinary *binary, guint64 max_size)
{
  GPtrArray *buffers = pfo_debug_sections_unpack (binary, max_size);
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&binary->lock);
  gboolean unpacked_any = buffers->len > 0;

  g_ptr_array_extend_and_steal (binary->unpacked, buffers);
  return unpacked_any;
}

PfoDebugInfo *
pfo_binary_get_debug_info (PfoBinary *binary)
{
  if (!binary->debug_info_tried)
    {
      pfo_binary_unpack_debug_info (binary, G_MAXUINT64);
      binary->debug_info = pfo_debug_info_new (binary);
    }
  binary->debug_info_tried = TRUE;
  return binary->debug_info;
}
