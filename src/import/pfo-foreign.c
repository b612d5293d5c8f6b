#include "import/pfo-foreign.h"

#include <glib/gi18n.h>

#define SEARCHED_BYTES 16384

typedef struct
{
  const char *magic;     /* at the very start; or NULL */
  const char *signature; /* near the start; or NULL */
  const char *message;
} Kind;

static const char ghc[] =
    N_ ("This is a GHC profile, which is not read. Convert it with “ghc-prof-flamegraph” and open "
        "the SVG, or run with “+RTS -p -l-au” and convert the eventlog with “hs-speedscope”");
static const char node[] = N_ ("This is the output of “node --prof”, which is not read. Record with “node --cpu-prof” "
                               "and open the .cpuprofile file");
static const char compute[] = N_ ("This is a report of Nsight Compute, which is not read. For the time of each kernel, "
                                  "open the output of “nsys profile --stats=true PROGRAM”");
static const char metrics[] = N_ ("These are nvprof's metrics or events, which hold no times. Open the output of "
                                  "“nvprof PROGRAM”");
static const char chrome[] =
    N_ ("This is a Chrome trace, which is not read. Open it in speedscope and export it from there");
static const char async[] = N_ ("This is a page of async-profiler, which is not read. Convert it with “jfrconv -o "
                                "collapsed FILE out.folded”, or record with “asprof -o collapsed”");
static const char pprof[] = N_ ("This is a listing of pprof that is not read. Open the profile itself, or the output "
                                "of “go tool pprof -top”");

static const Kind kinds[] = {
  { "\177ELF", NULL, N_ ("This is a program, not a profile; record it first") },
  { NULL, "Time and Allocation Profiling Report", ghc },
  { NULL, "COST CENTRE ", ghc },
  { NULL, "Statistical profiling result from", node },
  { NULL, "ticks  total  nonlib", node },
  { "v8-version,", NULL, node },
  { "gmon", NULL, N_ ("This is gprof's raw data. Open the output of “gprof PROGRAM gmon.out”") },
  { "FLR", NULL,
    N_ ("This is a Java Flight Recorder file, which is not read. Convert it with async-profiler's “jfrconv -o "
        "collapsed FILE out.folded”") },
  { NULL, "href='https://github.com/async-profiler", async },
  { NULL, "const cpool = [", async },
  { "NVIDIA Tegra Profiler Report", NULL,
    N_ ("This is a report of Nsight Systems. Open the output of “nsys stats FILE”") },
  { "NVR", NULL, compute },
  { NULL, "Section: GPU Speed Of Light", compute },
  { NULL, "\"Metric Name\",\"Metric Unit\"", compute },
  { NULL, "== Metric result:", metrics },
  { NULL, "== Event result:", metrics },
  { "SQLite format 3", NULL,
    N_ ("This is an SQLite database. If NVIDIA's tools wrote it, open the output of “nsys stats FILE” or “nvprof -i "
        "FILE”") },
  { "SIMPLEPERF", NULL, N_ ("This is simpleperf's own report. Open the output of “report_sample.py -i perf.data”") },
  { "\x5e\x97\xca\xfd", NULL,
    N_ ("This is a Sysprof capture, which is not read. Record with “perfolio-cli record” or “perf record -g”") },
  { "tr\xfdP", NULL, N_ ("This is a Tracy capture. Open the output of “tracy-csvexport -e FILE”") },
  { "go 1.", NULL, N_ ("This is a Go execution trace. Open the output of “go tool trace -pprof=sched FILE”") },
  { "heap profile: ", NULL,
    N_ ("This is a heap profile in pprof's old text form. Open the output of “pprof -proto FILE”") },
  { "goroutine profile: ", NULL,
    N_ ("This is a Go profile in text form. Open the output of “go tool pprof -proto FILE”") },
  { NULL, "\"traceEvents\"", chrome },
  { NULL, "\"ph\":", chrome },
  { NULL, "\"stackwalk\"",
    N_ ("This is a raw Gecko profile. Open it in the Firefox Profiler and download it from there") },
  { NULL, "\nmem_heap_B=",
    N_ ("This is the output of Valgrind's Massif, which is not read. Record with “valgrind "
        "--xtree-memory=full” and open the .kcg file") },
  { NULL, "\"dhatFileVersion\"",
    N_ ("This is the output of Valgrind's DHAT, which is not read. Record with “valgrind --xtree-memory=full” and "
        "open the .kcg file") },
  { NULL, "\ndata-file-overflow=",
    N_ ("This is an Android method trace, which is not read. Record with simpleperf, and open the output of "
        "“report_sample.py”") },
  { NULL, " perf-profile.",
    N_ ("This is a comparison by the kernel test robot, which is not read. Open the perf reports that it was made "
        "from") },
  { NULL, "Line #      Hits         Time  Per Hit",
    N_ ("This is the output of line_profiler, which is not read. Record with “python -m cProfile -o FILE”") },
  { NULL, "/_//_/// /_\\ / //_// / //_'/ //",
    N_ ("This is the output of pyinstrument, which is not read. Record with “pyinstrument -r speedscope”") },
  { NULL, "ROUTINE ======================== ", pprof },
  { NULL, "-----------+-------------------------------------------------------\n", pprof },
  { "PeriodType: ", NULL, pprof },
  { NULL, "CPU Time:Children",
    N_ ("This is VTune's call graph, which is not read. Open the output of “vtune -report hotspots”") },
  { NULL, "#Call      #Subrs",
    N_ ("This is the summary of TAU's pprof, which is not read. Save its names and exclusive times as CSV") },
  { NULL, "<title>Functions sorted by metric",
    N_ ("This is a page of gprofng. Open the output of “gprofng display text -functions”") },
  { NULL, "Generated by graphviz", N_ ("This is a picture of a call graph. Open the profile that it was drawn from") },
  { "7z\xbc\xaf", NULL, N_ ("This is a 7-Zip archive; unpack it with “7z x FILE” and open the folder") },
  { "Rar!\x1a", NULL, N_ ("This is a RAR archive; unpack it with “unrar x FILE” and open the folder") },
};

gboolean
pfo_foreign_check (const char *start, gsize length, GError **error)
{
  length = MIN (length, SEARCHED_BYTES);

  /* A short magic number is also how a name may begin. */
  gboolean is_binary = memchr (start, '\0', MIN (length, 64)) != NULL || *start == '\177';

  for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS (kinds); kind++)
    if (kind->magic != NULL ? length >= strlen (kind->magic) && memcmp (start, kind->magic, strlen (kind->magic)) == 0
                                  && (is_binary || strlen (kind->magic) > 8)
                            : memmem (start, length, kind->signature, strlen (kind->signature)) != NULL)
      {
        g_set_error_literal (error, PFO_ERROR, PFO_ERROR_UNKNOWN_FORMAT, _ (kind->message));
        return FALSE;
      }
  return TRUE;
}

gboolean
pfo_foreign_check_folder (const char *path, GError **error)
{
  static const struct
  {
    const char *member, *message;
  } folders[] = {
    { "map.xml", N_ ("This is a gprofng experiment. Open the output of “gprofng display text -functions FOLDER”") },
    { "sqlite-db", N_ ("This is a VTune result. Open the output of “vtune -report hotspots -format csv -r FOLDER”") },
    { "profile.cubex", N_ ("This is a Score-P experiment. Open the output of “scorep-score -r profile.cubex”") },
    { "anchor.xml", N_ ("This is a Cube file. Open the output of “scorep-score -r FILE”") },
  };

  for (guint i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_autofree char *member = g_build_filename (path, folders[i].member, NULL);

      if (g_file_test (member, G_FILE_TEST_EXISTS))
        {
          g_set_error_literal (error, PFO_ERROR, PFO_ERROR_UNKNOWN_FORMAT, _ (folders[i].message));
          return FALSE;
        }
    }
  return TRUE;
}
