/* Compares the inspection of loops with MAQAO's CQA, on the listings and figures that ONE View folders hold. Only
 * loops with one path count, since CQA averages over paths and a listing has no samples to choose one by.
 * Usage: bench-cqa [-v] FOLDER… */
#include "import/maqao/pfo-maqao-listing.h"

#include <stdio.h>
#include <string.h>

static const char *const headings[] = {
  "nb instructions", "nb total FP operations", "bytes loaded",    "bytes stored", "CALL count", "stride_1",
  "stride_n",        "stride_unknown",         "stride_indirect",
};

#define N_FIGURES G_N_ELEMENTS (headings)

typedef struct
{
  gboolean is_verbose;
  guint compared[N_FIGURES], more[N_FIGURES], fewer[N_FIGURES];
} Tally;

/* CQA counts a function once, however often it is called. */
static guint
count_callees (const GArray *listing, const PfoLoopBody *body)
{
  g_autoptr (GHashTable) callees = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < body->path->len; i++)
    if (pfo_loop_body_on_path (body, i)->effect.op == PFO_OP_CALL)
      g_hash_table_add (
          callees, (gpointer) g_array_index (listing, PfoInstruction, pfo_loop_body_on_path (body, i)->index).text);
  return g_hash_table_size (callees);
}

static void
compare (Tally *tally, const char *name, const GArray *listing, const PfoLoopBody *body, const PfoMaqaoCsv *cqa)
{
  const guint *streams = body->n_streams;
  const guint ours[N_FIGURES] = {
    body->path->len,
    body->operations,
    body->bytes_loaded,
    body->bytes_stored,
    count_callees (listing, body),
    streams[PFO_ACCESS_CONTIGUOUS],
    streams[PFO_ACCESS_STRIDED],
    streams[PFO_ACCESS_UNKNOWN_STRIDE],
    streams[PFO_ACCESS_INDIRECT] + streams[PFO_ACCESS_IRREGULAR],
  };

  for (gsize i = 0; i < N_FIGURES; i++)
    {
      double theirs = pfo_maqao_csv_number (cqa, 0, headings[i]);

      if (isnan (theirs))
        continue;
      tally->compared[i]++;
      tally->more[i] += ours[i] > theirs;
      tally->fewer[i] += ours[i] < theirs;
      if (tally->is_verbose && theirs != ours[i])
        printf ("%s: %s: %u, CQA %g\n", name, headings[i], ours[i], theirs);
    }
}

static void
compare_folder (Tally *tally, const char *root)
{
  g_autofree char *listings = g_build_filename (root, "static_data", "asm", NULL);
  g_autoptr (GDir) dir = g_dir_open (listings, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *figures = g_strdup_printf ("static_data/cqa/%.*s_cqa.csv", (int) strlen (name) - 4, name);
      g_autoptr (PfoMaqaoCsv) cqa = g_str_has_prefix (name, "fct_") ? NULL : pfo_maqao_csv_load (root, figures, NULL);
      g_autoptr (PfoMaqaoSheet) store = pfo_maqao_sheet_new ();
      g_autoptr (GArray) listing = g_array_new (FALSE, FALSE, sizeof (PfoInstruction));
      g_autofree char *path = g_build_filename (listings, name, NULL);
      g_autoptr (PfoMaqaoCsv) table = NULL;
      g_autoptr (PfoLoopBody) body = NULL;

      if (cqa == NULL || pfo_maqao_csv_number (cqa, 0, "nb paths") != 1)
        continue;
      pfo_maqao_listing_add_table (listing, store, table = pfo_maqao_csv_load (listings, name, NULL));
      if ((body = pfo_maqao_listing_inspect (listing)) != NULL && body->is_innermost)
        compare (tally, path, listing, body, cqa);
    }
}

int
main (int argc, char **argv)
{
  Tally tally = { argc > 1 && g_str_equal (argv[1], "-v") };

  for (int i = 1 + tally.is_verbose; i < argc; i++)
    compare_folder (&tally, argv[i]);
  printf ("%-24s %8s %8s %8s %8s\n", "figure", "loops", "equal", "more", "fewer");
  for (gsize i = 0; i < N_FIGURES; i++)
    printf ("%-24s %8u %8u %8u %8u\n", headings[i], tally.compared[i],
            tally.compared[i] - tally.more[i] - tally.fewer[i], tally.more[i], tally.fewer[i]);
  return 0;
}
