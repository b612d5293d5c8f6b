#include "record/pfo-perf-process.h"

#include "record/pfo-perf-remedy.h"
#include "record/pfo-process-family.h"

#include <glib-unix.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/wait.h>

#define POLL_MILLISECONDS 20
#define MAX_COMPLAINT_BYTES 8192
#define FULL_DISK_BYTES 65536

/* In microseconds, from asking a program to end to killing it. */
#define GRACE (2 * G_USEC_PER_SEC)
#define GRACE_WHEN_CANCELLED (G_USEC_PER_SEC / 10)

enum
{
  STANDARD_ERROR,
  STANDARD_OUTPUT,
  STANDARD_INPUT,
};

typedef struct
{
  const PfoPerfSession *session;
  GPid pid;
  PfoProcessFamily *family;
  GPollFD pipes[STANDARD_INPUT + 1];
  GString *complaint; /* the start of standard error */
  GError *input_error;
  gint64 started;  /* when perf began to write; 0 until then */
  gint64 deadline; /* once the program was asked to end: when it will be killed */
  gboolean is_cancelled;
  gboolean is_terminated;
  gboolean in_chatter;
  gboolean failed_to_write;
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
  g_autofree char *dwarf = plan->stack_bytes > 0 ? g_strdup_printf ("dwarf,%u", plan->stack_bytes) : g_strdup ("dwarf");
  GPtrArray *words = g_ptr_array_new ();

  add_launcher (words, plan, settings);
  add_words (words, (const char *const[]){ "record", "--no-buildid-cache", "-o", session->path, "-e",
                                           pfo_record_plan_get_event (plan), "-F", frequency, NULL });
  if (plan->stacks != PFO_STACKS_NONE)
    add_words (words, (const char *const[]){ "--call-graph", plan->stacks == PFO_STACKS_DWARF ? dwarf : "fp", NULL });
  /* Watching for BPF programs makes perf linger for a second. */
  if (!session->is_old_perf)
    add_words (words, (const char *const[]){ "--buildid-mmap", "--no-bpf-event", NULL });
  add_words (words, (const char *const[]){ "--switch-events", "--sample-cpu", arguments != NULL ? "--" : "-p", NULL });
  add_words (words, arguments != NULL ? arguments : (const char *const[]){ pid, NULL });
  g_ptr_array_add (words, NULL);
  return (GStrv) g_ptr_array_free (words, FALSE);
}

/* So that a Ctrl+C where the window was started does not reach them. With the terminal, they stay in its group. */
static void
leave_process_group (gpointer unused)
{
  setpgid (0, 0);
}

static gboolean
start (Child *child, const PfoVariant *variant, GError **error)
{
  const PfoRecordPlan *plan = child->session->plan;
  g_auto (GStrv) settings = g_environ_setenv (g_strdupv (variant->settings), PFO_FAMILY_VARIABLE,
                                              pfo_process_family_get_mark (child->family), TRUE);
  g_auto (GStrv) command =
      make_command (child->session, (const char *const *) variant->arguments, (const char *const *) settings);
  int input = plan->uses_terminal ? STDIN_FILENO : -1;
  g_auto (GStrv) environment = g_get_environ ();

  for (char **setting = settings; *setting != NULL && !pfo_perf_runs_on_host (); setting++)
    {
      g_auto (GStrv) sides = g_strsplit (*setting, "=", 2);

      environment = g_environ_setenv (environment, sides[0], sides[1], TRUE);
    }

  /* MPI launchers hand their ranks descriptors, which must reach the program. */
  GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_CLOEXEC_PIPES
                      | (plan->uses_terminal ? G_SPAWN_LEAVE_DESCRIPTORS_OPEN : 0);

  if (child->session->input != NULL && !pfo_record_input_restart (child->session->input, &input, error))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (child->pipes); i++)
    child->pipes[i] = (GPollFD){ -1, G_IO_IN };
  return g_spawn_async_with_pipes_and_fds (
      pfo_perf_runs_on_host () ? NULL : plan->folder, (const char *const *) command, (const char *const *) environment,
      flags | (input == STDIN_FILENO ? G_SPAWN_CHILD_INHERITS_STDIN : 0),
      plan->uses_terminal ? NULL : leave_process_group, NULL, input != STDIN_FILENO ? input : -1, -1, -1, NULL, NULL, 0,
      &child->pid, NULL, plan->uses_terminal ? NULL : &child->pipes[STANDARD_OUTPUT].fd,
      &child->pipes[STANDARD_ERROR].fd, error);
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
        watch->output (text, (found != NULL ? found : end) - text, watch->data);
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
  gboolean feeds = child->session->input != NULL && child->input_error == NULL && timeout > 0;

  child->pipes[STANDARD_INPUT] = feeds ? pfo_record_input_get_poll (child->session->input) : (GPollFD){ -1 };
  if (g_poll (child->pipes, G_N_ELEMENTS (child->pipes), timeout) <= 0)
    return FALSE;
  if (child->pipes[STANDARD_INPUT].revents != 0)
    pfo_record_input_write (child->session->input, &child->input_error);
  for (guint i = 0; i < STANDARD_INPUT; i++)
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
      child->failed_to_write |= i == STANDARD_ERROR && g_strstr_len (buffer, length, "failed to write perf ") != NULL;
      if (i == STANDARD_ERROR && child->complaint->len < MAX_COMPLAINT_BYTES)
        g_string_append_len (child->complaint, buffer, length);
      /* perf writes before it starts the program. What it says earlier is a refusal, which the error explains. */
      if (child->started != 0 || has_written (child->session))
        pass_on (child, i == STANDARD_ERROR, buffer, (gsize) length);
    }
  return has_read;
}

static void
ask_to_end (Child *child)
{
  child->deadline = g_get_monotonic_time () + GRACE;
  /* Looked up first, since the children of a script lose their parent when perf ends it. */
  pfo_process_family_signal (child->family, child->pid, 0);
  /* On this signal perf stops sampling, ends the program and completes its file. */
  kill (child->pid, SIGINT);
}

static void
end_if_due (Child *child)
{
  const PfoPerfSession *session = child->session;
  gint64 now = g_get_monotonic_time ();

  if (child->started == 0 && has_written (session))
    child->started = now;

  gboolean is_over = session->plan->duration > 0 && (double) (now - child->started) >= session->plan->duration * 1e6;

  if (!child->is_cancelled && (!pfo_job_check (session->job, NULL) || child->input_error != NULL))
    {
      ask_to_end (child);
      child->is_cancelled = TRUE;
      child->deadline = now + GRACE_WHEN_CANCELLED;
    }
  if (child->deadline == 0 && child->started != 0 && (is_over || g_cancellable_is_cancelled (session->watch->stop)))
    ask_to_end (child);

  /* The rest follow once perf has had time to stop, so that their end is not recorded as a natural one. */
  if (child->deadline != 0 && !child->is_terminated && now > child->deadline - GRACE + GRACE_WHEN_CANCELLED)
    {
      pfo_process_family_signal (child->family, child->pid, SIGTERM);
      child->is_terminated = TRUE;
    }
  if (child->deadline == 0 || now < child->deadline)
    return;
  pfo_process_family_signal (child->family, child->pid, SIGKILL);
  if (child->is_cancelled)
    kill (child->pid, SIGKILL);
}

/* `signal` is the one that ended it, or 0. */
static gboolean
has_ended (const Child *child, int *signal)
{
  siginfo_t info = { 0 };
  /* Left unreaped, so that its id stays ours for the last signal. */
  gboolean has = waitid (P_PID, (id_t) child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;

  *signal = info.si_code == CLD_KILLED ? info.si_status : 0;
  return has;
}

static int
supervise (Child *child)
{
  int status = 0, signal;

  while (!has_ended (child, &signal))
    {
      read_pipes (child, POLL_MILLISECONDS);
      end_if_due (child);
    }

  /* A terminal's signal reaches perf and us together, and we may be the slower to note it. */
  if (child->deadline == 0 && (signal == SIGINT || signal == SIGHUP || signal == SIGTERM))
    g_usleep (GRACE_WHEN_CANCELLED);
  if (child->deadline == 0 && g_cancellable_is_cancelled (child->session->watch->stop))
    ask_to_end (child);

  /* Nothing may run on into the next repeat. What even SIGKILL does not end is given up. */
  while (child->deadline != 0 && pfo_process_family_signal (child->family, child->pid, 0)
         && g_get_monotonic_time () < child->deadline + GRACE)
    {
      read_pipes (child, POLL_MILLISECONDS);
      end_if_due (child);
    }
  waitpid (child->pid, &status, 0);

  /* Bounded, since a daemon that the program left behind may go on writing. */
  for (guint i = 0; i < 32 && read_pipes (child, 0); i++)
    ;
  for (guint i = 0; i < STANDARD_INPUT; i++)
    if (child->pipes[i].fd >= 0)
      g_close (child->pipes[i].fd, NULL);
  return child->deadline != 0 ? 0 : status;
}

static gboolean
ran_out_of_space (const Child *child, const char *folder, int wait_status)
{
  struct statvfs disk;

  return child->failed_to_write
         || ((wait_status != 0 || !has_written (child->session)) && statvfs (folder, &disk) == 0 && disk.f_blocks > 0
             && disk.f_bavail * disk.f_frsize < FULL_DISK_BYTES);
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
pfo_perf_record (PfoPerfSession *session, const PfoVariant *variant, int *wait_status, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (session->path), *parent = g_path_get_dirname (folder);

  while (TRUE)
    {
      g_autoptr (GString) complaint = g_string_new (NULL);
      g_autoptr (PfoProcessFamily) family = pfo_process_family_new ();
      Child child = { session, .family = family, .complaint = complaint };

      /* A run that was read from the old file keeps its mapping. */
      g_unlink (session->path);
      if (!start (&child, variant, error))
        return FALSE;
      *wait_status = supervise (&child);
      if (child.input_error != NULL)
        {
          g_propagate_error (error, child.input_error);
          return FALSE;
        }
      if (!pfo_job_check (session->job, error))
        return FALSE;
      if (ran_out_of_space (&child, folder, *wait_status))
        return pfo_perf_fail_full (parent, error);
      if (has_written (session) && (*wait_status == 0 || !could_not_start (complaint->str)))
        return TRUE;
      if (session->is_old_perf || !needs_older_options (complaint->str))
        return pfo_perf_fail_refused (complaint->str, pfo_record_plan_get_event (session->plan), error);
      session->is_old_perf = TRUE;
    }
}
