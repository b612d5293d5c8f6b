#include "record/pfo-process-family.h"

#include <signal.h>
#include <string.h>

#include "record/pfo-perf-process.h"

/* In /proc/PID/stat, counted from the one after the name. */
#define STATE_FIELD 0
#define PARENT_FIELD 1
#define START_FIELD 19

typedef struct
{
  GPid pid, parent;
  guint64 start; /* tells it from a later process with the same id */
} Process;

struct PfoProcessFamily
{
  char *mark;
  GArray *members; /* Process: those seen so far, which stay members when they lose their parent */
};

PfoProcessFamily *
pfo_process_family_new (void)
{
  return g_memdup2 (&(PfoProcessFamily){ g_uuid_string_random (), g_array_new (FALSE, FALSE, sizeof (Process)) },
                    sizeof (PfoProcessFamily));
}

void
pfo_process_family_free (PfoProcessFamily *family)
{
  g_free (family->mark);
  g_array_unref (family->members);
  g_free (family);
}

const char *
pfo_process_family_get_mark (const PfoProcessFamily *family)
{
  return family->mark;
}

static gboolean
read_process (GPid pid, Process *process, gboolean *is_alive)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/stat", pid), *text = NULL;
  const char *name_end = g_file_get_contents (path, &text, NULL, NULL) ? strrchr (text, ')') : NULL;
  g_auto (GStrv) fields = name_end != NULL && name_end[1] == ' ' ? g_strsplit (name_end + 2, " ", -1) : NULL;

  if (fields == NULL || g_strv_length (fields) <= START_FIELD)
    return FALSE;
  *process = (Process){ pid, (GPid) g_ascii_strtoll (fields[PARENT_FIELD], NULL, 10),
                        g_ascii_strtoull (fields[START_FIELD], NULL, 10) };
  *is_alive = fields[STATE_FIELD][0] != 'Z';
  return TRUE;
}

/* The living processes that are no older than `root`. */
static GArray *
list_younger (const Process *root)
{
  GArray *processes = g_array_new (FALSE, FALSE, sizeof (Process));
  g_autoptr (GDir) folder = g_dir_open ("/proc", 0, NULL);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name (folder)) != NULL)
    {
      Process process;
      gboolean is_alive;

      if (g_ascii_isdigit (*name) && read_process ((GPid) g_ascii_strtoll (name, NULL, 10), &process, &is_alive)
          && is_alive && process.start >= root->start && process.pid != root->pid)
        g_array_append_val (processes, process);
    }
  return processes;
}

static gboolean
has_mark (const PfoProcessFamily *family, GPid pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/environ", pid), *text = NULL;
  gsize length;

  return g_file_get_contents (path, &text, &length, NULL)
         && memmem (text, length, family->mark, strlen (family->mark)) != NULL;
}

static gboolean
is_member (const PfoProcessFamily *family, const Process *process)
{
  for (guint i = 0; i < family->members->len; i++)
    if (g_array_index (family->members, Process, i).pid == process->pid
        && g_array_index (family->members, Process, i).start == process->start)
      return TRUE;
  return FALSE;
}

/* A sandbox does not see the host's processes, so a shell there looks for the mark. perf is among them, and is spared
 * by its name, since it has yet to complete its file. */
static gboolean
signal_on_host (const PfoProcessFamily *family, int number)
{
  static const char script[] = "none=1; for file in $(grep -lsF \"$1\" /proc/[0-9]*/environ); do"
                               " folder=${file%/*}; [ \"$(cat \"$folder/comm\")\" = perf ] ||"
                               " { kill -\"$2\" \"${folder##*/}\" && none=0; }; done; exit $none";
  g_autofree char *signal_number = g_strdup_printf ("%d", number);
  const char *words[] = { "flatpak-spawn", "--host", "sh", "-c", script, "sh", family->mark, signal_number, NULL };
  int status;

  return g_spawn_sync (NULL, (GStrv) words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL,
                       NULL, &status, NULL)
         && status == 0;
}

gboolean
pfo_process_family_signal (PfoProcessFamily *family, GPid root, int number)
{
  g_autoptr (GHashTable) living = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) candidates = NULL;
  gboolean is_alive, has_grown = TRUE;
  Process first;

  if (pfo_perf_runs_on_host ())
    return signal_on_host (family, number);
  if (!read_process (root, &first, &is_alive))
    return FALSE;
  candidates = list_younger (&first);
  while (has_grown)
    {
      has_grown = FALSE;
      for (guint i = candidates->len; i-- > 0;)
        {
          Process process = g_array_index (candidates, Process, i);
          gboolean is_known = is_member (family, &process);

          if (!is_known && process.parent != root && !g_hash_table_contains (living, GINT_TO_POINTER (process.parent))
              && !has_mark (family, process.pid))
            continue;
          if (!is_known)
            g_array_append_val (family->members, process);
          g_hash_table_add (living, GINT_TO_POINTER (process.pid));
          g_array_remove_index_fast (candidates, i);
          kill (process.pid, number);
          has_grown = TRUE;
        }
    }
  return g_hash_table_size (living) > 0;
}
