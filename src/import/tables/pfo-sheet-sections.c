#include "import/tables/pfo-sheet-sections.h"

static gboolean
has_share (const char *heading)
{
  return strstr (heading, "Time(%)") != NULL || strstr (heading, "Time (%)") != NULL;
}

gboolean
pfo_sheet_is_nvidia_heading (const char *heading)
{
  return strstr (heading, "Grid Size") != NULL || strstr (heading, "Avg Size") != NULL
         || (has_share (heading)
             && (strstr (heading, "Instances") != NULL || strstr (heading, "Total Time (") != NULL));
}

/* `nsys profile --stats` and CSV name only the script that made a table. */
static char *
dup_script_section (const char *title)
{
  static const char *const scripts[][3] = {
    { "cuda_gpu_kern_sum", "gpukernsum", "CUDA GPU Kernel Summary" },
    { "cuda_api_sum", "cudaapisum", "CUDA API Summary" },
    { "cuda_gpu_mem_time_sum", "gpumemtimesum", "CUDA GPU MemOps Summary (by Time)" },
    { "osrt_sum", "osrtsum", "OS Runtime Summary" },
    { "nvtx_sum", "nvtxsum", "NVTX Range Summary" },
  };
  const char *end = strstr (title, "' stats report"), *start;

  if (end == NULL && (end = strstr (title, ".py")) == NULL)
    return NULL;
  for (start = end; start > title && (g_ascii_isalnum (start[-1]) || start[-1] == '_');)
    start--;

  g_autofree char *name = g_strndup (start, end - start);

  for (guint i = 0; i < G_N_ELEMENTS (scripts); i++)
    if (g_str_equal (name, scripts[i][0]) || g_str_equal (name, scripts[i][1]))
      return g_strdup (scripts[i][2]);
  return start < end && strstr (title, "report") != NULL ? g_steal_pointer (&name) : NULL;
}

char *
pfo_sheet_dup_section (const char *title, const char *heading)
{
  if (strstr (heading, "Avg Size") != NULL)
    return g_strdup ("Unified Memory");
  if (!has_share (heading))
    return NULL;
  if (g_str_has_suffix (title, "== Profiling result:"))
    return g_strdup ("GPU activities");
  if (g_str_has_suffix (title, "== API calls:"))
    return g_strdup ("API calls");
  if (strstr (title, " Summary") == NULL && strstr (title, " Statistics") == NULL)
    return dup_script_section (title);

  const char *stars = strstr (title, "** "), *start = stars != NULL ? stars : title;

  start += strspn (start, " *#");

  const char *end = start + strcspn (start, ":."), *bracket = g_strrstr_len (start, end - start, " (");

  /* The last bracket is a report's short name or a unit, unless it is "(by Time)". */
  end = bracket != NULL && !g_str_has_prefix (bracket, " (by ") ? bracket : end;
  return end > start ? g_strndup (start, end - start) : NULL;
}

gboolean
pfo_sheet_is_section_of_kernels (const char *section)
{
  return section != NULL && (strstr (section, "Kernel") != NULL || g_str_equal (section, "GPU activities"));
}
