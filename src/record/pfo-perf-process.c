#include "record/pfo-perf-process.h"

#include "record/pfo-perf-remedy.h"

#include <glib-unix.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#define POLL_MILLISECONDS 20
#define GRACE_MICROSECONDS (100 * 1000) /* between asking a cancelled perf to end and killing it */
#define MAX_COMPLAINT_BYTES 8192

typedef struct
{
  const PfoPerfSession *session;
  GPid pid;
  GPollFD pipes[2];   /* standard error, then standard output */
  GString *complaint; /* the start of standard error */
  gint64 started;     /* when perf began to write; 0 until then */
  gint64 cancelled;
  gboolean interrupted;
  gboolean in_chatter;
} Child;

gboolean
pfo_perf_runs_on_host (void)
{
  return g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS);
}

gboolean
pfo_perf_check_installed (GError **error)
{
  g_autofree char *perf = g_find_program_in_path ("perf");

  return perf != NULL || pfo_perf_runs_on_host () || pfo_perf_fail_missing (error);
}

static const char *
event_of (const PfoRecordPlan *plan)
{
  return plan->event != NULL && *plan->event != '\0' ? plan->event : PFO_RECORD_DEFAULT_EVENT;
}

/* What the plan adds to the environment. */
static GStrv
make_settings (const PfoRecordPlan *plan, guint threads)
{
  GStrv settings = plan->environment != NULL ? g_strdupv (plan->environment) : g_new0 (char *, 1);
  g_autofree char *count = g_strdup_printf ("%u", threads);

  return threads > 0 ? g_environ_setenv (settings, "OMP_NUM_THREADS", count, TRUE) : settings;
}

static void
add_launcher (GPtrArray *words, const PfoRecordPlan *plan, const char *const *settings)
{
  if (!pfo_perf_runs_on_host ())
    {
      /* A relative entry in the search path must not be read from the plan's folder. */
      g_autofree char *perf = g_find_program_in_path ("perf");

      g_ptr_array_add (words, perf != NULL ? g_canonicalize_filename (perf, NULL) : g_strdup ("perf"));
      return;
    }
  g_ptr_array_add (words, g_strdup ("flatpak-spawn"));
  g_ptr_array_add (words, g_strdup ("--host"));
  g_ptr_array_add (words, g_strdup ("--watch-bus"));
  if (plan->folder != NULL)
    g_ptr_array_add (words, g_strconcat ("--directory=", plan->folder, NULL));
  for (; *settings != NULL; settings++)
    g_ptr_array_add (words, g_strconcat ("--env=", *settings, NULL));
  g_ptr_array_add (words, g_strdup ("perf"));
}

static void
add_words (GPtrArray *words, const char *const *added)
{
  for (; *added != NULL; added++)
    g_ptr_array_add (words, g_strdup (*added));
}

static GStrv
make_command (const PfoPerfSession *session, const char *const *arguments, const char *const *settings)
{
  const PfoRecordPlan *plan = session->plan;
  g_autofree char *frequency = g_strdup_printf ("%u", plan->frequency);
  g_autofree char *pid = g_strdup_printf ("%d", plan->pid);
  GPtrArray *words = g_ptr_array_new ();

  add_launcher (words, plan, settings);
  add_words (words, (const char *const[]){ "record", "--no-buildid-cache", "-o", session->path, "-e", event_of (plan),
                                           "-F", frequency, NULL });
  if (plan->stacks != PFO_STACKS_NONE)
    add_words (words, (const char *const[]){ "--call-graph", plan->stacks == PFO_STACKS_DWARF ? "dwarf" : "fp", NULL });
  /* Watching for BPF programs makes perf linger for a second. */
  if (!session->is_old_perf)
    add_words (words, (const char *const[]){ "--buildid-mmap", "--no-bpf-event", NULL });
  add_words (words, (const char *const[]){ "--switch-events", arguments != NULL ? "--" : "-p", NULL });
  add_words (words, arguments != NULL ? arguments : (const char *const[]){ pid, NULL });
  g_ptr_array_add (words, NULL);
  return (GStrv) g_ptr_array_free (words, FALSE);
}

/* So that cancelling reaches the program's own children. At a terminal they stay in the foreground group instead. */
static void
leave_process_group (gpointer unused)
{
  setpgid (0, 0);
}

static gboolean
start (Child *child, const char *const *arguments, guint threads, GError **error)
{
  const PfoRecordPlan *plan = child->session->plan;
  g_auto (GStrv) settings = make_settings (plan, threads);
  g_auto (GStrv) command = make_command (child->session, arguments, (const char *const *) settings);
  g_auto (GStrv) environment = g_get_environ ();

  for (char **setting = settings; *setting != NULL && !pfo_perf_runs_on_host (); setting++)
    {
      g_auto (GStrv) sides = g_strsplit (*setting, "=", 2);

      environment = g_environ_setenv (environment, sides[0], sides[1], TRUE);
    }

  /* MPI launchers hand their ranks descriptors, which must reach the program. */
  GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_CLOEXEC_PIPES
                      | (plan->uses_terminal ? G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN : 0);

  child->pipes[0] = child->pipes[1] = (GPollFD){ -1, G_IO_IN };
  return g_spawn_async_with_pipes (pfo_perf_runs_on_host () ? NULL : plan->folder, command, environment, flags,
                                   plan->uses_terminal ? NULL : leave_process_group, NULL, &child->pid, NULL,
                                   plan->uses_terminal ? NULL : &child->pipes[1].fd, &child->pipes[0].fd, error);
}

static gboolean
has_written (const PfoPerfSession *session)
{
  GStatBuf status;

  return g_stat (session->path, &status) == 0 && status.st_size > 0;
}

/* Passes text on without perf's own `[ perf record: … ]` lines, which name a file that the user never sees. */
static void
pass_on (Child *child, gboolean is_stderr, const char *text, gsize length)
{
  static const char chatter[] = "[ perf record: ";
  const PfoRecordWatch *watch = child->session->watch;
  const char *end = text + length;

  while (watch->output != NULL && text < end)
    {
      /* perf writes such a line in pieces. */
      if (is_stderr && child->in_chatter)
        {
          const char *line_end = memchr (text, '\n', end - text);

          child->in_chatter = line_end == NULL;
          text = line_end != NULL ? line_end + 1 : end;
          continue;
        }

      const char *found = is_stderr ? memmem (text, end - text, chatter, strlen (chatter)) : NULL;

      if (found != text)
        watch->output (text, (found != NULL ? found : end) - text, watch->output_data);
      child->in_chatter |= found != NULL;
      text = found != NULL ? found : end;
    }
}

/* Returns whether there was anything to read. */
static gboolean
read_pipes (Child *child, int timeout)
{
  gboolean has_read = FALSE;
  char buffer[1 << 16];

  if (g_poll (child->pipes, G_N_ELEMENTS (child->pipes), timeout) <= 0)
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (child->pipes); i++)
    {
      GPollFD *pipe = &child->pipes[i];
      gssize length = pipe->revents != 0 ? read (pipe->fd, buffer, sizeof buffer) : -1;

      if (length == 0)
        {
          g_close (pipe->fd, NULL);
          pipe->fd = -1;
        }
      if (length <= 0)
        continue;
      has_read = TRUE;
      if (i == 0 && child->complaint->len < MAX_COMPLAINT_BYTES)
        g_string_append_len (child->complaint, buffer, length);
      /* perf writes before it starts the program. What it says earlier is a refusal, which the error explains. */
      if (child->started != 0 || has_written (child->session))
        pass_on (child, i == 0, buffer, (gsize) length);
    }
  return has_read;
}

static void
signal_all (const Child *child, int number)
{
  kill (child->session->plan->uses_terminal ? child->pid : -child->pid, number);
}

static void
end_if_due (Child *child)
{
  const PfoPerfSession *session = child->session;
  gint64 now = g_get_monotonic_time ();

  if (child->started == 0 && has_written (session))
    child->started = now;
  if (child->cancelled == 0 && !pfo_job_check (session->job, NULL))
    {
      child->cancelled = now;
      signal_all (child, SIGTERM);
    }
  if (child->cancelled != 0 && now - child->cancelled > GRACE_MICROSECONDS)
    signal_all (child, SIGKILL);

  gboolean is_over = session->plan->duration > 0 && (double) (now - child->started) >= session->plan->duration * 1e6;

  /* On this signal perf ends the program, if it started one, and completes its file. */
  if (child->started != 0 && !child->interrupted && (is_over || g_cancellable_is_cancelled (session->watch->stop)))
    child->interrupted = kill (child->pid, SIGINT) == 0;
}

static gboolean
has_ended (const Child *child)
{
  siginfo_t info = { 0 };

  /* Left unreaped, so that its id stays ours for the last signal. */
  return waitid (P_PID, (id_t) child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static int
supervise (Child *child)
{
  int status = 0;

  while (!has_ended (child))
    {
      read_pipes (child, POLL_MILLISECONDS);
      end_if_due (child);
    }
  if (child->interrupted || child->cancelled != 0)
    signal_all (child, child->cancelled != 0 ? SIGKILL : SIGTERM);
  waitpid (child->pid, &status, 0);

  /* Bounded, since a daemon that the program left behind may go on writing. */
  for (guint i = 0; i < 32 && read_pipes (child, 0); i++)
    ;
  for (guint i = 0; i < G_N_ELEMENTS (child->pipes); i++)
    if (child->pipes[i].fd >= 0)
      g_close (child->pipes[i].fd, NULL);
  return child->interrupted || g_cancellable_is_cancelled (child->session->watch->stop) ? 0 : status;
}

static gboolean
could_not_start (const char *complaint)
{
  return strstr (complaint, "Workload failed: ") != NULL || strstr (complaint, "Failed to collect '") != NULL;
}

static gboolean
needs_older_options (const char *complaint)
{
  return strstr (complaint, "unknown option") != NULL || strstr (complaint, "no support to record build id") != NULL;
}

gboolean
pfo_perf_record (PfoPerfSession *session, const char *const *arguments, guint threads, int *wait_status, GError **error)
{
  while (TRUE)
    {
      g_autoptr (GString) complaint = g_string_new (NULL);
      Child child = { session, .complaint = complaint };

      /* A run that was read from the old file keeps its mapping. */
      g_unlink (session->path);
      if (!start (&child, arguments, threads, error))
        return FALSE;
      *wait_status = supervise (&child);
      if (!pfo_job_check (session->job, error))
        return FALSE;
      if (has_written (session) && (*wait_status == 0 || !could_not_start (complaint->str)))
        return TRUE;
      if (session->is_old_perf || !needs_older_options (complaint->str))
        return pfo_perf_fail_refused (complaint->str, event_of (session->plan), error);
      session->is_old_perf = TRUE;
    }
}
