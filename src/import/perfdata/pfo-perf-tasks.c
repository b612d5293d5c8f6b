#include "import/perfdata/pfo-perf-tasks.h"

#include "import/perfdata/pfo-perf-mmap.h"
#include "model/pfo-limits.h"

#include <glib/gi18n.h>

#define LOST_TO_FILTER (1 << 15)
#define TASK_CACHE_SIZE 256

typedef struct
{
  guint64 time; /* first, as in Switch */
  guint32 type;
  guint16 misc;
  gint32 pid;
  gint32 tid;
  union
  {
    PfoPerfMapping mapping;
    const char *name;
    struct
    {
      gint32 pid;
      gint32 tid;
    } parent;
  };
} Change;

typedef struct
{
  guint64 time;
  gint32 pid;
  gint32 tid;
  guint16 misc;
} Switch;

typedef struct Task Task;

struct Task
{
  gint32 pid;
  gint32 tid;
  const char *name; /* the last that it had */
  guint64 born;
  guint64 died;
  Task *earlier; /* had the same tid */
  PfoId thread;
  const Switch *left; /* while it is off the processor */
};

struct PfoPerfTasks
{
  const PfoPerfFile *header;
  PfoPerfModules *modules;
  GArray *changes;
  GArray *switches;
  GStringChunk *names;

  PfoPerfSpace *kernel;
  GPtrArray *spaces;
  GHashTable *space_of_pid;
  GPtrArray *tasks;
  GHashTable *task_of_tid;
  Task *recent[TASK_CACHE_SIZE];

  const Task *program;
  const char *program_name;
  guint64 program_start;

  guint64 lost_records[PFO_LIMIT_EVENTS];
  guint64 lost_samples[PFO_LIMIT_EVENTS];
  guint64 damaged;
};

PfoPerfTasks *
pfo_perf_tasks_new (const PfoPerfFile *header, PfoPerfModules *modules)
{
  PfoPerfTasks *tasks = g_new0 (PfoPerfTasks, 1);

  tasks->header = header;
  tasks->modules = modules;
  tasks->changes = g_array_new (FALSE, FALSE, sizeof (Change));
  tasks->switches = g_array_new (FALSE, FALSE, sizeof (Switch));
  tasks->names = g_string_chunk_new (1024);
  tasks->kernel = pfo_perf_space_new (NULL, 0);
  tasks->spaces = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_perf_space_free);
  tasks->space_of_pid = g_hash_table_new (NULL, NULL);
  tasks->tasks = g_ptr_array_new_with_free_func (g_free);
  tasks->task_of_tid = g_hash_table_new (NULL, NULL);
  g_ptr_array_add (tasks->spaces, tasks->kernel);
  return tasks;
}

void
pfo_perf_tasks_free (PfoPerfTasks *tasks)
{
  g_array_unref (tasks->changes);
  g_array_unref (tasks->switches);
  g_string_chunk_free (tasks->names);
  g_ptr_array_unref (tasks->spaces);
  g_hash_table_unref (tasks->space_of_pid);
  g_ptr_array_unref (tasks->tasks);
  g_hash_table_unref (tasks->task_of_tid);
  g_free (tasks);
}

static gboolean
note_mapping (PfoPerfTasks *tasks, const PfoPerfRecord *record, Change *change, GError **error)
{
  PfoPerfMmap outcome = pfo_perf_mmap_parse (tasks->modules, *record, &change->pid, &change->mapping);

  if (outcome == PFO_PERF_MMAP_TOO_MANY)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("The recording passes the limit of %d mapped files"),
                   PFO_PERF_MAX_MODULES);
      return FALSE;
    }
  change->type = PERF_RECORD_MMAP;
  change->mapping.time = change->time;
  tasks->damaged += outcome == PFO_PERF_MMAP_DAMAGED;
  if (outcome == PFO_PERF_MMAP_USER || outcome == PFO_PERF_MMAP_KERNEL)
    g_array_append_val (tasks->changes, *change);
  return TRUE;
}

static void
note_task (PfoPerfTasks *tasks, PfoCursor *body, Change *change)
{
  change->pid = (gint32) pfo_cursor_u32 (body);
  if (change->type == PERF_RECORD_COMM)
    {
      g_autofree char *name = NULL;

      change->tid = (gint32) pfo_cursor_u32 (body);
      name = pfo_cursor_dup_text (body);
      change->name = g_string_chunk_insert_const (tasks->names, name);
    }
  else
    {
      change->parent.pid = (gint32) pfo_cursor_u32 (body);
      change->tid = (gint32) pfo_cursor_u32 (body);
      change->parent.tid = (gint32) pfo_cursor_u32 (body);
    }
  if (!body->failed)
    g_array_append_val (tasks->changes, *change);
}

gboolean
pfo_perf_tasks_read_record (PfoPerfTasks *tasks, PfoPerfRecord record, GError **error)
{
  PfoPerfStamp stamp;
  gboolean stamped = pfo_perf_record_take_stamp (tasks->header, &record, &stamp);
  /* perf marks what it made up itself with a time of 0 or of all ones. */
  Change change = { .time = stamp.time != G_MAXUINT64 ? stamp.time : 0, .type = record.type, .misc = record.misc };

  switch (record.type)
    {
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
    case PERF_RECORD_KSYMBOL:
      if (stamped)
        return note_mapping (tasks, &record, &change, error);
      break;
    case PERF_RECORD_COMM:
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
      if (stamped)
        note_task (tasks, &record.body, &change);
      break;
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
      if (stamp.tid > 0 && change.time > 0)
        g_array_append_vals (tasks->switches, &(Switch){ stamp.time, stamp.pid, stamp.tid, record.misc }, 1);
      break;
    case PERF_RECORD_LOST:
      pfo_cursor_u64 (&record.body);
      tasks->lost_records[stamp.event] += pfo_cursor_u64 (&record.body);
      break;
    case PERF_RECORD_LOST_SAMPLES:
      if ((record.misc & LOST_TO_FILTER) == 0)
        tasks->lost_samples[stamp.event] += pfo_cursor_u64 (&record.body);
      break;
    default:
      /* A type that no kernel has, most likely a sample whose header was hit. */
      tasks->damaged += record.type == 0;
      return TRUE;
    }
  tasks->damaged += !stamped || record.body.failed;
  return TRUE;
}

static PfoPerfSpace *
start_space (PfoPerfTasks *tasks, gint32 pid, const PfoPerfSpace *parent, guint64 time)
{
  PfoPerfSpace *space = pfo_perf_space_new (parent, time);

  space->earlier = g_hash_table_lookup (tasks->space_of_pid, GINT_TO_POINTER (pid));
  g_ptr_array_add (tasks->spaces, space);
  g_hash_table_insert (tasks->space_of_pid, GINT_TO_POINTER (pid), space);
  return space;
}

static PfoPerfSpace *
ensure_space (PfoPerfTasks *tasks, gint32 pid)
{
  PfoPerfSpace *space = g_hash_table_lookup (tasks->space_of_pid, GINT_TO_POINTER (pid));

  return space != NULL ? space : start_space (tasks, pid, NULL, 0);
}

static Task *
start_task (PfoPerfTasks *tasks, gint32 pid, gint32 tid, guint64 time)
{
  Task *task = g_new (Task, 1);

  *task = (Task){ .pid = pid, .tid = tid, .born = time, .thread = PFO_NONE, .name = tid == 0 ? "swapper" : NULL };
  task->earlier = g_hash_table_lookup (tasks->task_of_tid, GINT_TO_POINTER (tid));
  g_ptr_array_add (tasks->tasks, task);
  g_hash_table_insert (tasks->task_of_tid, GINT_TO_POINTER (tid), task);
  return task;
}

static Task *
ensure_task (PfoPerfTasks *tasks, gint32 pid, gint32 tid)
{
  Task *task = g_hash_table_lookup (tasks->task_of_tid, GINT_TO_POINTER (tid));

  return task != NULL ? task : start_task (tasks, pid, tid, 0);
}

static void
replay_mapping (PfoPerfTasks *tasks, const Change *change)
{
  PfoPerfModule *module = pfo_perf_module (tasks->modules, change->mapping.module);
  PfoPerfSpace *space = module->in_kernel ? tasks->kernel : ensure_space (tasks, change->pid);

  if (space->awaits_program && module->kind == PFO_PERF_CODE_FILE && module->path[0] == '/')
    {
      module->is_program = strstr (module->name, ".so") == NULL;
      space->awaits_program = FALSE;
    }
  pfo_perf_space_map (space, change->mapping);
}

static void
replay_name (PfoPerfTasks *tasks, const Change *change)
{
  Task *task = ensure_task (tasks, change->pid, change->tid);
  gboolean is_exec = (change->misc & PERF_RECORD_MISC_COMM_EXEC) != 0;

  /* perf's child bears one of these names until it becomes the program. */
  if (is_exec && tasks->program == NULL && task->born == 0
      && (g_strcmp0 (task->name, "perf-exec") == 0 || g_strcmp0 (task->name, "perf") == 0))
    {
      tasks->program = task;
      tasks->program_name = change->name;
      tasks->program_start = change->time;
    }
  if (is_exec || (change->time == 0 && change->pid == change->tid))
    ensure_space (tasks, change->pid)->awaits_program = TRUE;
  if (is_exec)
    task->died = 0;
  task->name = change->name;
}

static void
replay_fork (PfoPerfTasks *tasks, const Change *change)
{
  const Task *parent = g_hash_table_lookup (tasks->task_of_tid, GINT_TO_POINTER (change->parent.tid));

  /* perf makes up a fork for each task that already runs, and lists its mappings itself. */
  if ((change->misc & PERF_RECORD_MISC_FORK_EXEC) != 0 || change->time == 0)
    {
      Task *task = ensure_task (tasks, change->pid, change->tid);
      PfoPerfSpace *space = ensure_space (tasks, change->pid);
      PfoPerfSpace *inherited = ensure_space (tasks, change->parent.pid);

      if (task->name == NULL && parent != NULL)
        task->name = parent->name;
      if ((change->misc & PERF_RECORD_MISC_FORK_EXEC) == 0 && space != inherited)
        space->parent = inherited;
      return;
    }
  start_task (tasks, change->pid, change->tid, change->time)->name = parent != NULL ? parent->name : NULL;
  if (change->pid != change->parent.pid)
    start_space (tasks, change->pid, ensure_space (tasks, change->parent.pid), change->time);
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  guint64 left = *(const guint64 *) a;
  guint64 right = *(const guint64 *) b;

  return (left > right) - (left < right);
}

static const char *
keep (PfoPerfModules *modules, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (modules->strings, text) : NULL;
}

/* The ids at the end of the file stand in for those that the mappings do not carry. */
void
pfo_perf_tasks_identify_modules (PfoPerfTasks *tasks)
{
  PfoPerfModules *modules = tasks->modules;
  PfoFound running;

  for (guint i = 0; i < modules->all->len; i++)
    {
      PfoPerfModule *module = pfo_perf_module (modules, i);
      const PfoBuildId *id =
          g_hash_table_lookup (tasks->header->build_ids, module->path != NULL ? module->path : module->name);

      if (module->id.length == 0 && id != NULL)
        module->id = *id;
      if (module->kind == PFO_PERF_CODE_KERNEL)
        modules->kernel.id = module->id;
    }
  modules->kernel.release = keep (modules, tasks->header->release);
  modules->kernel.host = keep (modules, tasks->header->host);
  modules->kernel.kallsyms = keep (modules, tasks->header->kallsyms);
  running = pfo_kernel_check_running (&modules->kernel);
  modules->paths.under_this_kernel = running == PFO_FOUND_VERIFIED || running == PFO_FOUND_UNVERIFIED;
}

void
pfo_perf_tasks_seal (PfoPerfTasks *tasks)
{
  g_array_sort (tasks->changes, compare_times);
  g_array_sort (tasks->switches, compare_times);
  for (guint i = 0; i < tasks->changes->len; i++)
    {
      const Change *change = &g_array_index (tasks->changes, Change, i);

      if (change->type == PERF_RECORD_MMAP)
        replay_mapping (tasks, change);
      else if (change->type == PERF_RECORD_COMM)
        replay_name (tasks, change);
      else if (change->type == PERF_RECORD_FORK)
        replay_fork (tasks, change);
      else
        ensure_task (tasks, change->pid, change->tid)->died = change->time;
    }
  for (guint i = 0; i < tasks->spaces->len; i++)
    pfo_perf_space_seal (tasks->spaces->pdata[i]);
  pfo_perf_tasks_identify_modules (tasks);
}

const PfoPerfSpace *
pfo_perf_tasks_get_kernel (const PfoPerfTasks *tasks)
{
  return tasks->kernel;
}

const PfoPerfSpace *
pfo_perf_tasks_find_space (const PfoPerfTasks *tasks, gint32 pid, guint64 time, guint64 *until)
{
  const PfoPerfSpace *space = g_hash_table_lookup (tasks->space_of_pid, GINT_TO_POINTER (pid));

  *until = G_MAXUINT64;
  for (; space != NULL && space->born > time && space->earlier != NULL; space = space->earlier)
    *until = space->born;
  return space;
}

static inline Task *
find_task (PfoPerfTasks *tasks, gint32 pid, gint32 tid, guint64 time)
{
  Task **recent = &tasks->recent[(guint32) tid % TASK_CACHE_SIZE];
  Task *task;

  if (*recent == NULL || (*recent)->tid != tid)
    *recent = ensure_task (tasks, pid, tid);
  for (task = *recent; task->born > time && task->earlier != NULL;)
    task = task->earlier;
  return task;
}

static inline PfoId
get_thread (Task *task, PfoRun *run)
{
  if (task->thread == PFO_NONE)
    {
      PfoThread thread = { pfo_run_intern (run, task->name, -1), NULL, MAX (task->pid, -1), MAX (task->tid, -1), -1 };

      task->thread = pfo_run_ensure_thread (run, &thread);
    }
  return task->thread;
}

PfoId
pfo_perf_tasks_ensure_thread (PfoPerfTasks *tasks, PfoRun *run, const PfoPerfStamp *stamp)
{
  return stamp->tid >= 0 ? get_thread (find_task (tasks, stamp->pid, stamp->tid, stamp->time), run) : PFO_NONE;
}

void
pfo_perf_tasks_extend_span (const PfoPerfTasks *tasks, guint64 *first, guint64 *last)
{
  if (tasks->program != NULL && tasks->program_start > 0)
    {
      *first = MIN (*first, tasks->program_start);
      *last = MAX (*last, tasks->program->died);
    }
  if (tasks->switches->len > 0)
    {
      *first = MIN (*first, g_array_index (tasks->switches, Switch, 0).time);
      *last = MAX (*last, g_array_index (tasks->switches, Switch, tasks->switches->len - 1).time);
    }
}

static void
end_wait (Task *task, PfoRun *run, guint64 first, guint64 time)
{
  PfoWait wait = {
    .thread = get_thread (task, run),
    .preempted = (task->left->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0,
    .start = task->left->time - first,
    .end = time - first,
  };

  g_array_append_val (run->waits, wait);
}

void
pfo_perf_tasks_add_waits (PfoPerfTasks *tasks, PfoRun *run, guint64 first, guint64 last)
{
  for (guint i = 0; i < tasks->switches->len; i++)
    {
      const Switch *change = &g_array_index (tasks->switches, Switch, i);
      Task *task = find_task (tasks, change->pid, change->tid, change->time);
      gboolean leaves = (change->misc & PERF_RECORD_MISC_SWITCH_OUT) != 0;

      if (!leaves && task->left != NULL)
        end_wait (task, run, first, change->time);
      task->left = leaves ? change : NULL;
    }
  for (guint i = 0; i < tasks->tasks->len; i++)
    {
      Task *task = tasks->tasks->pdata[i];

      if (task->left != NULL && task->died == 0 && task->left->time < last)
        end_wait (task, run, first, last);
    }
}

const char *
pfo_perf_tasks_get_program (const PfoPerfTasks *tasks, double *elapsed)
{
  guint64 end = 0;

  /* A process lasts until its last thread ends. */
  for (guint i = 0; tasks->program != NULL && tasks->program->died > 0 && i < tasks->tasks->len; i++)
    {
      const Task *task = tasks->tasks->pdata[i];

      if (task->pid == tasks->program->pid)
        end = MAX (end, task->died);
    }
  *elapsed = end > tasks->program_start ? (double) (end - tasks->program_start) / 1e9 : (double) NAN;
  return tasks->program_name;
}

/* Newer versions of perf count the same losses a second time, at the end of the recording. */
guint64
pfo_perf_tasks_get_lost (const PfoPerfTasks *tasks, guint event)
{
  guint64 totalled = 0;

  for (guint i = 0; i < tasks->header->events->len; i++)
    totalled |= tasks->lost_samples[i];
  return totalled != 0 ? tasks->lost_samples[event] : tasks->lost_records[event];
}

guint64
pfo_perf_tasks_get_damaged (const PfoPerfTasks *tasks)
{
  return tasks->damaged;
}
