#include "ui/state/pfo-memory-use.h"

#include <sys/resource.h>

#define KIB 1024

static char *
dup_contents (const char *path)
{
  char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) ? text : g_strdup ("");
}

/* From a line such as "VmData:  1234 kB"; 0 where there is none. */
static gint64
find_size (const char *text, const char *label)
{
  const char *line = strstr (text, label);

  return line != NULL ? g_ascii_strtoll (line + strlen (label), NULL, 10) * KIB : 0;
}

static gint64
get_left_under (int resource, gint64 used)
{
  struct rlimit limit;

  return getrlimit (resource, &limit) == 0 && limit.rlim_cur < G_MAXINT64 ? (gint64) limit.rlim_cur - used : G_MAXINT64;
}

/* A batch system or a container sets one. 0 where there is none. */
static gint64
get_group_limit (void)
{
  g_autofree char *groups = dup_contents ("/proc/self/cgroup");
  const char *group = strstr (groups, "0::");
  g_autofree char *path = NULL, *limit = NULL;

  if (group == NULL)
    return 0;
  group += strlen ("0::");
  path = g_strdup_printf ("/sys/fs/cgroup%.*s/memory.max", (int) strcspn (group, "\n"), group);
  limit = dup_contents (path);
  return g_ascii_strtoll (limit, NULL, 10);
}

PfoMemoryUse
pfo_memory_use_read (void)
{
  g_autofree char *process = dup_contents ("/proc/self/status");
  g_autofree char *machine = dup_contents ("/proc/meminfo");
  gint64 data = find_size (process, "VmData:"), available = find_size (machine, "MemAvailable:");
  gint64 under_data = get_left_under (RLIMIT_DATA, data);
  gint64 under_space = get_left_under (RLIMIT_AS, find_size (process, "VmSize:"));
  gint64 group_limit = get_group_limit (), resident = find_size (process, "RssAnon:");
  PfoMemoryUse use = { resident, MIN (under_data, under_space) };

  if (available > 0)
    use.left = MIN (use.left, available + find_size (machine, "SwapFree:"));
  if (group_limit > 0)
    use.left = MIN (use.left, group_limit - resident);
  return use;
}
