#include "record/pfo-perf-remedy.h"

#include <glib/gi18n.h>
#include <string.h>

#include "record/pfo-record.h"

#define PARANOID_FILE "/proc/sys/kernel/perf_event_paranoid"
#define MAX_USABLE_PARANOID 2 /* lets users sample their own programs outside the kernel */
#define MAX_QUOTED_CHARS 600

static const char *
install_command (void)
{
  static const char *const commands[][2] = {
    { "ubuntu", "sudo apt install linux-tools-generic linux-tools-$(uname -r)" },
    { "debian", "sudo apt install linux-perf" },
    { "fedora", "sudo dnf install perf" },
    { "rhel", "sudo dnf install perf" },
    { "suse", "sudo zypper install perf" },
    { "arch", "sudo pacman -S perf" },
    { "alpine", "sudo apk add perf" },
  };
  g_autofree char *id = g_get_os_info (G_OS_INFO_KEY_ID);
  g_autofree char *like = g_get_os_info ("ID_LIKE");
  g_autofree char *family = g_strconcat (id != NULL ? id : "", " ", like, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    if (strstr (family, commands[i][0]) != NULL)
      return commands[i][1];
  return NULL;
}

gboolean
pfo_perf_fail_missing (GError **error)
{
  const char *command = install_command ();

  if (command != NULL)
    g_set_error (error, PFO_ERROR, PFO_ERROR_FAILED,
                 _ ("Recording needs perf, which was not found. Install it with: %s"), command);
  else
    g_set_error_literal (error, PFO_ERROR, PFO_ERROR_FAILED,
                         _ ("Recording needs perf, which was not found. Install your system’s package “perf” or "
                            "“linux-perf”"));
  return FALSE;
}

/* perf quotes the level, which is right even where we see another /proc. */
static int
paranoid_level (const char *complaint)
{
  static const char words[] = "perf_event_paranoid setting is ";
  const char *quoted = strstr (complaint, words);
  g_autofree char *setting = NULL;

  if (quoted != NULL)
    return (int) g_ascii_strtoll (quoted + strlen (words), NULL, 10);
  return g_file_get_contents (PARANOID_FILE, &setting, NULL, NULL) ? (int) g_ascii_strtoll (setting, NULL, 10) : 0;
}

static char *
explain_permission (const char *complaint)
{
  int level = paranoid_level (complaint);

  if (level > MAX_USABLE_PARANOID)
    return g_strdup_printf (_ ("The kernel does not let perf record, since perf_event_paranoid is %d. Allow it with: "
                               "sudo sysctl kernel.perf_event_paranoid=2 (or 1, to sample the kernel too). To keep the "
                               "setting, put it in a file under /etc/sysctl.d"),
                            level);
  return g_strdup_printf (_ ("The kernel refused perf, with perf_event_paranoid at %d. Kernel events need: sudo sysctl "
                             "kernel.perf_event_paranoid=1. Another user’s process needs root, and a container needs "
                             "--cap-add PERFMON"),
                          level);
}

static gboolean
says (const char *complaint, const char *words)
{
  return strstr (complaint, words) != NULL;
}

gboolean
pfo_perf_fail_refused (const char *complaint, const char *event, GError **error)
{
  g_autofree char *message = NULL;

  /* Distributions' wrapper scripts, and Flatpak's helper. */
  if (says (complaint, "not found for kernel") || says (complaint, "is not installed")
      || says (complaint, "Failed to execute child process"))
    return pfo_perf_fail_missing (error);
  /* perf's refusal of permission names perf_event_mlock_kb too. */
  if (says (complaint, "Permission error mapping pages"))
    message =
        g_strdup (_ ("perf may not lock enough memory. Allow more with: sudo sysctl kernel.perf_event_mlock_kb=8192"));
  else if (says (complaint, "perf_event_paranoid") || says (complaint, "No permission to"))
    message = explain_permission (complaint);
  else if (says (complaint, "event syntax error") || says (complaint, "event is not supported")
           || says (complaint, "doesn't support sampling"))
    message = g_strdup_printf (_ ("perf cannot record the event “%s” here. “perf list” names the events; cpu-clock "
                                  "works everywhere, virtual machines included"),
                               event);
  else
    {
      g_autofree char *valid = g_strstrip (g_utf8_make_valid (complaint, -1));
      g_autofree char *start = g_utf8_substring (valid, 0, MIN (g_utf8_strlen (valid, -1), MAX_QUOTED_CHARS));

      message = g_strdup_printf (_ ("perf recorded nothing, and said: %s"), start);
    }
  g_set_error_literal (error, PFO_ERROR, PFO_ERROR_FAILED, message);
  return FALSE;
}

gboolean
pfo_perf_fail_full (const char *folder, GError **error)
{
  g_set_error (error, PFO_ERROR, PFO_ERROR_FAILED,
               _ ("The temporary folder %s has no room for perf’s recording. Free some space, set TMPDIR to a larger "
                  "folder, or lower the frequency."),
               folder);
  return FALSE;
}

static gboolean
keeps_frame_pointers (const PfoRun *run)
{
  for (PfoId f = 0; f < run->functions->len; f++)
    if (pfo_run_function (run, f)->compile_options != NULL
        && says (pfo_run_function (run, f)->compile_options, "-fno-omit-frame-pointer"))
      return TRUE;
  return FALSE;
}

const char *
pfo_record_advise_on_stacks (const PfoRun *run)
{
  if (run->execution.stack_bytes >= PFO_RECORD_MAX_STACK_BYTES)
    return keeps_frame_pointers (run)
               ? _ ("perf can copy no more of the stack. Record with “--call-graph fp” instead.")
               : _ ("perf can copy no more of the stack. Build with -fno-omit-frame-pointer, and record with "
                    "“--call-graph fp”.");
  if (run->execution.stack_bytes > 0)
    return _ ("Copy more of the stack with “--call-graph dwarf,65528”.");
  if (keeps_frame_pointers (run))
    return _ ("Some code on them has no frame pointers, such as a library. Record with “--call-graph dwarf”.");
  return _ ("Build with -fno-omit-frame-pointer, or record with “--call-graph dwarf”.");
}
