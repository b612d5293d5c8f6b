#pragma once

#include "import/pfo-reader.h"

extern const PfoReader pfo_perf_report_reader;
extern const PfoReader pfo_perf_diff_reader;
extern const PfoReader pfo_perf_annotate_reader;
extern const PfoReader pfo_perf_stat_reader;
