#include "analysis/lines/pfo-line-matching.h"

#include "analysis/lines/pfo-file-pairing.h"
#include "analysis/lines/pfo-line-sources.h"

/* The head of one function in an earlier and in a later run. */
typedef struct
{
  guint line[2];
} Landmark;

/* The way from the lines of an earlier run to those of a later one. With neither map nor landmarks they are equal. */
typedef struct
{
  guint run; /* the earlier; PFO_NONE where there is no way */
  const PfoLineMap *map;
  GArray *landmarks;
} Bridge;

/* A run is mapped against the first that has the file and, for lines that came later, against the one before it. */
typedef struct
{
  const PfoSourceFile *source; /* or NULL */
  Bridge bridges[2];
} Version;

struct PfoLineMatching
{
  const PfoMatching *matching;
  guint n_runs;
  guint *order;
  PfoFilePairing pairing; /* a track is one of its files, or one that follows a function from file to file */
  GPtrArray *versions;    /* by track: a Version for each run; NULL until asked for */
  GHashTable *homes;      /* a group to the track of its definition, plus 1 */
  GHashTable *moves;      /* the paths of a track, joined, to the same */
};

PfoLineMatching *
pfo_line_matching_new (const PfoMatching *matching, guint first, guint second)
{
  PfoLineMatching *lines = g_new0 (PfoLineMatching, 1);
  guint n_ordered = 0;

  lines->matching = matching;
  lines->n_runs = matching->scope->n_runs;
  lines->order = g_new (guint, lines->n_runs);
  lines->order[n_ordered++] = first;
  if (second != PFO_NONE && second != first)
    lines->order[n_ordered++] = second;
  for (guint run = 0; run < lines->n_runs; run++)
    if (run != first && run != second)
      lines->order[n_ordered++] = run;
  pfo_file_pairing_init (&lines->pairing, matching->scope);
  lines->versions = g_ptr_array_new ();
  lines->homes = g_hash_table_new (NULL, NULL);
  lines->moves = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return lines;
}

void
pfo_line_matching_free (PfoLineMatching *lines)
{
  for (guint track = 0; track < lines->versions->len; track++)
    {
      g_autofree Version *versions = lines->versions->pdata[track];

      for (guint i = 0; versions != NULL && i < 2 * lines->n_runs; i++)
        g_clear_pointer (&versions[i / 2].bridges[i % 2].landmarks, g_array_unref);
    }
  g_ptr_array_unref (lines->versions);
  g_hash_table_unref (lines->homes);
  g_hash_table_unref (lines->moves);
  pfo_file_pairing_clear (&lines->pairing);
  g_free (lines->order);
  g_free (lines);
}

/* A file that was cold in one repeat may have been taken in another. */
static const PfoSourceFile *
get_source (const PfoScope *scope, guint run, const char *path)
{
  guint repeat = scope->runs[run].first_repeat;
  int best = -1;

  for (guint r = repeat; r < scope->runs[run].first_repeat + scope->runs[run].n_repeats; r++)
    {
      const PfoSourceFile *carried = pfo_run_get_source (scope->repeats[r].data, path);

      if (carried != NULL && (int) carried->state > best)
        {
          best = (int) carried->state;
          repeat = r;
        }
    }
  return pfo_scope_get_source (scope, repeat, path);
}

static gboolean
is_declared (const PfoRun *run, const PfoFunction *function)
{
  g_auto (PfoSymbolKey) key = { 0 };

  /* MAQAO, and any compiler for an OpenMP region, give the first line with code, which differs between builds. */
  pfo_symbol_key_init (&key, function->symbol);
  return function->line > 0 && key.kind == PFO_SYMBOL_FUNCTION && !g_str_has_prefix (run->format, "maqao");
}

static GArray *
list_landmarks (const PfoMatching *matching, const guint runs[2], const char *const paths[2])
{
  GArray *landmarks = g_array_new (FALSE, FALSE, sizeof (Landmark));
  guint repeat = matching->scope->runs[runs[1]].first_repeat;
  const PfoRun *run = matching->scope->repeats[repeat].data;

  for (PfoId id = 0; id < run->functions->len; id++)
    {
      const PfoFunction *function = pfo_run_function (run, id);

      if (g_strcmp0 (function->file, paths[1]) != 0 || !is_declared (run, function))
        continue;

      guint32 group = matching->group_of[repeat][id];
      PfoPlace earlier = pfo_matching_get_place (matching, group, runs[0]);

      /* A group with several heads, such as overloads that only DWARF's plain names stand for, counts once. */
      if (earlier.line > 0 && g_strcmp0 (earlier.file, paths[0]) == 0
          && pfo_matching_get_place (matching, group, runs[1]).line == function->line)
        g_array_append_vals (landmarks, &(Landmark){ { earlier.line, function->line } }, 1);
    }
  return landmarks;
}

static gboolean
are_of_one_build (const PfoSourceFile *a, const PfoSourceFile *b)
{
  return a->checksum != NULL ? g_strcmp0 (a->checksum, b->checksum) == 0
                             : a->built > 0 && a->built == b->built && g_str_equal (a->file, b->file);
}

static Bridge
build_bridge (const PfoLineMatching *lines, const Version *versions, guint earlier, guint later)
{
  const PfoSourceFile *from = versions[earlier].source, *to = versions[later].source;
  Bridge bridge = { earlier };

  if (from->text != NULL && to->text != NULL)
    bridge.map =
        from->text != to->text ? pfo_sources_get_map (lines->matching->scope->sources, from->text, to->text) : NULL;
  else if (!are_of_one_build (from, to))
    bridge.landmarks =
        list_landmarks (lines->matching, (guint[]){ earlier, later }, (const char *[]){ from->file, to->file });
  return bridge;
}

static const Version *
get_versions (PfoLineMatching *lines, guint32 track)
{
  const char **paths = lines->pairing.files->pdata[track];
  guint first = PFO_NONE, previous = PFO_NONE;
  Version *versions;

  if (track >= lines->versions->len)
    g_ptr_array_set_size (lines->versions, (gint) track + 1);
  if (lines->versions->pdata[track] != NULL)
    return lines->versions->pdata[track];
  lines->versions->pdata[track] = versions = g_new0 (Version, lines->n_runs);
  for (guint i = 0; i < lines->n_runs; i++)
    {
      guint run = lines->order[i], twin = 0;
      Version *version = &versions[run];

      version->bridges[0].run = version->bridges[1].run = PFO_NONE;
      if (paths[run] == NULL)
        continue;
      version->source = get_source (lines->matching->scope, run, paths[run]);
      while (twin < i
             && (version->source->text == NULL || versions[lines->order[twin]].source == NULL
                 || versions[lines->order[twin]].source->text != version->source->text))
        twin++;
      if (first != PFO_NONE)
        version->bridges[0] = build_bridge (lines, versions, twin < i ? lines->order[twin] : first, run);
      if (previous != first && twin == i)
        version->bridges[1] = build_bridge (lines, versions, previous, run);
      first = first != PFO_NONE ? first : run;
      previous = run;
    }
  return versions;
}

/* `side` is that of `line`: 0 for the earlier run, 1 for the later. */
static guint
cross (const Version *versions, guint later, const Bridge *bridge, guint side, guint line)
{
  const Landmark *nearest = NULL;

  if (bridge->run == PFO_NONE || line == 0)
    return 0;
  if (bridge->map != NULL)
    {
      const PfoSourceText *here = versions[side == 0 ? bridge->run : later].source->text;
      const PfoSourceText *there = versions[side == 0 ? later : bridge->run].source->text;
      guint other = side == 0 ? pfo_line_map_forward (bridge->map, line) : pfo_line_map_backward (bridge->map, line);
      gsize length;

      /* A report that holds only excerpts may lack the line on either side. */
      if (versions[later].source->state == PFO_SOURCE_REPORTED
          && (pfo_source_text_peek_line (here, line, &length) == NULL
              || (other == 0 && pfo_source_text_peek_line (there, line, &length) == NULL)))
        return line;
      return other;
    }
  for (guint i = 0; bridge->landmarks != NULL && i < bridge->landmarks->len; i++)
    {
      const Landmark *landmark = &g_array_index (bridge->landmarks, Landmark, i);

      if (landmark->line[side] <= line && (nearest == NULL || landmark->line[side] > nearest->line[side]))
        nearest = landmark;
    }
  return nearest != NULL ? nearest->line[!side] + (line - nearest->line[side]) : line;
}

PfoLineId
pfo_line_matching_identify_in (PfoLineMatching *lines, guint32 track, guint run, guint line)
{
  const Version *versions = get_versions (lines, track);

  for (guint way = 0; way < 2;)
    {
      const Bridge *bridge = &versions[run].bridges[way++];
      guint earlier = cross (versions, run, bridge, 1, line);

      if (earlier == 0)
        continue;
      run = bridge->run;
      line = earlier;
      way = 0;
    }
  return (PfoLineId){ track, run, line };
}

void
pfo_line_matching_locate (PfoLineMatching *lines, PfoLineId id, PfoLinePlace *places)
{
  const Version *versions = id.line > 0 ? get_versions (lines, id.track) : NULL;

  for (guint i = 0; i < lines->n_runs; i++)
    {
      guint run = lines->order[i];

      places[run] = (PfoLinePlace){ versions != NULL ? versions[run].source : NULL, run == id.run ? id.line : 0 };
      for (guint way = 0; way < 2 && places[run].source != NULL && places[run].line == 0; way++)
        {
          const Bridge *bridge = &versions[run].bridges[way];

          if (bridge->run != PFO_NONE)
            places[run].line = cross (versions, run, bridge, 0, places[bridge->run].line);
        }
    }
}

/* The file that defines the function in each run, also where it was renamed or the function has moved to another. */
static guint32
find_home (PfoLineMatching *lines, guint32 group)
{
  g_autofree const char **paths = NULL;
  g_autofree PfoLinePlace *heads = g_new (PfoLinePlace, lines->n_runs);
  g_autoptr (GString) key = g_string_new (NULL);
  guint32 home = PFO_NONE;
  gboolean has_moved = FALSE;

  for (guint i = 0; i < lines->n_runs; i++)
    {
      guint run = lines->order[i];
      PfoPlace place = pfo_matching_get_place (lines->matching, group, run);
      guint32 track = pfo_file_pairing_find (&lines->pairing, run, place.file);

      if (track != PFO_NONE && home == PFO_NONE)
        {
          home = track;
          paths = g_memdup2 (lines->pairing.files->pdata[home], lines->n_runs * sizeof *paths);
          pfo_line_matching_locate (lines, (PfoLineId){ home, run, place.line }, heads);
        }
      else if (track != PFO_NONE && track != home && (heads[run].line == 0 || heads[run].source->text == NULL))
        {
          paths[run] = place.file;
          has_moved = TRUE;
        }
    }
  if (!has_moved)
    return home;
  for (guint run = 0; run < lines->n_runs; run++)
    g_string_append_printf (key, "%s\n", paths[run] != NULL ? paths[run] : "");
  if (!g_hash_table_contains (lines->moves, key->str))
    {
      g_ptr_array_add (lines->pairing.files, g_steal_pointer (&paths));
      g_hash_table_insert (lines->moves, g_strdup (key->str), GUINT_TO_POINTER (lines->pairing.files->len));
    }
  return GPOINTER_TO_UINT (g_hash_table_lookup (lines->moves, key->str)) - 1;
}

PfoLineId
pfo_line_matching_identify (PfoLineMatching *lines, guint32 group, guint run, const char *file, guint line)
{
  guint32 track = pfo_file_pairing_find (&lines->pairing, run, file), home;
  gpointer known;

  if (track == PFO_NONE || line == 0)
    return (PfoLineId){ 0 };
  if (!g_hash_table_lookup_extended (lines->homes, GUINT_TO_POINTER (group), NULL, &known))
    g_hash_table_insert (lines->homes, GUINT_TO_POINTER (group),
                         known = GUINT_TO_POINTER (find_home (lines, group) + 1));
  home = GPOINTER_TO_UINT (known) - 1;
  if (home != PFO_NONE && g_strcmp0 (((const char **) lines->pairing.files->pdata[home])[run], file) == 0)
    track = home;
  return pfo_line_matching_identify_in (lines, track, run, line);
}

gboolean
pfo_line_pairing_is_assumed (const PfoSourceFile *a, const PfoSourceFile *b)
{
  return a != NULL && b != NULL && (a->text == NULL || b->text == NULL) && a != b && !are_of_one_build (a, b);
}

GPtrArray *
pfo_line_matching_list_sources (const PfoLineMatching *lines, guint run)
{
  GPtrArray *sources = g_ptr_array_new ();

  for (guint track = 0; track < lines->versions->len; track++)
    {
      const Version *versions = lines->versions->pdata[track];

      if (versions != NULL && versions[run].source != NULL && !g_ptr_array_find (sources, versions[run].source, NULL))
        g_ptr_array_add (sources, (gpointer) versions[run].source);
    }
  return sources;
}

PfoEdit
pfo_line_get_edit (const PfoLinePlace *before, const PfoLinePlace *after)
{
  if (before->source == NULL || after->source == NULL || before->source->text == NULL || after->source->text == NULL)
    return PFO_EDIT_UNKNOWN;

  gsize old_length, new_length;
  const char *old = pfo_source_text_peek_line (before->source->text, before->line, &old_length);
  const char *new = pfo_source_text_peek_line (after->source->text, after->line, &new_length);

  if (old != NULL && new != NULL)
    return pfo_source_lines_equal (old, old_length, new, new_length) ? PFO_EDIT_SAME : PFO_EDIT_CHANGED;
  return before->line == 0 && new != NULL  ? PFO_EDIT_ADDED
         : after->line == 0 && old != NULL ? PFO_EDIT_REMOVED
                                           : PFO_EDIT_UNKNOWN;
}

guint
pfo_line_id_hash_func (gconstpointer id)
{
  return pfo_line_id_hash (*(const PfoLineId *) id);
}

gboolean
pfo_line_id_equal_func (gconstpointer a, gconstpointer b)
{
  return pfo_line_id_equal (*(const PfoLineId *) a, *(const PfoLineId *) b);
}
