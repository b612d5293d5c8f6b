#include "import/pfo-reader.h"

#include "import/maqao/pfo-maqao.h"
#include "import/perf/pfo-perf-readers.h"
#include "import/perfdata/pfo-perf-data.h"
#include "import/stacks/pfo-stacks.h"
#include "import/tables/pfo-sheet.h"
#include "import/tables/pfo-tool-tables.h"

/* Of readers with equal scores, the earlier one reads. */
static const PfoReader *const readers[] = {
  /* clang-format off */
  &pfo_perf_data_reader,
  &pfo_maqao_html_reader,
  &pfo_maqao_text_reader,
  &pfo_maqao_csv_reader,
  &pfo_maqao_terminal_reader,
  &pfo_maqao_folder_reader,
  &pfo_perf_report_reader,
  &pfo_perf_diff_reader,
  &pfo_perf_annotate_reader,
  &pfo_perf_stat_reader,
  &pfo_script_reader,
  &pfo_callgrind_reader,
  &pfo_callgrind_table_reader,
  &pfo_gprof_reader,
  &pfo_pprof_top_reader,
  &pfo_cprofile_reader,
  &pfo_gprofng_reader,
  &pfo_pstats_reader,
  &pfo_pprof_reader,
  &pfo_flame_svg_reader,
  &pfo_firefox_reader,
  &pfo_speedscope_reader,
  &pfo_cpuprofile_reader,
  &pfo_folded_reader,
  &pfo_sheet_reader,
  NULL,
  /* clang-format on */
};

const PfoReader *const *
pfo_readers_get_all (void)
{
  return readers;
}
