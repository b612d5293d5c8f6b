#include "support/test-source-runs.h"

#include "support/test-files.h"

#define NANOSECONDS_A_SAMPLE 250000

static guint
find_declaration (const char *text, const char *name)
{
  g_autofree char *words = g_strconcat (name, " (", NULL);
  const char *at = text != NULL ? strstr (text, words) : NULL;
  guint line = 1;

  for (const char *p = text; at != NULL && p < at; p++)
    line += *p == '\n';
  return line;
}

/* Plus 1, as a frame has it. */
static guint32
ensure_loop (PfoRun *run, const PfoFrame *frame, const char *range)
{
  char *dash;
  PfoLoop loop = { frame->function, PFO_NONE, pfo_run_intern_loop_name (run, run->loops->len + 1), frame->file };

  loop.line = g_ascii_strtoull (range, &dash, 10);
  loop.last_line = g_ascii_strtoull (dash + 1, NULL, 10);
  for (PfoId id = 0; id < run->loops->len; id++)
    if (pfo_run_loop (run, id)->line == loop.line && pfo_run_loop (run, id)->last_line == loop.last_line)
      return id + 1;
  return pfo_run_add_loop (run, &loop) + 1;
}

static PfoId
ensure_frame (PfoRun *run, const char *file, const char *text, const char *words)
{
  const char *start = words + (*words == '~'), *colon = strchr (start, ':');
  const char *name = pfo_run_intern (run, start, colon - start);
  PfoFrame frame = { .line = g_ascii_strtoull (colon + 1, NULL, 10), .inlined = *words == '~' };

  frame.function =
      pfo_run_ensure_function (run, name, pfo_run_ensure_module (run, pfo_run_intern (run, "app", -1)), NULL);
  if (frame.line > 0)
    {
      frame.file = pfo_run_function (run, frame.function)->file = file;
      pfo_run_function (run, frame.function)->line = find_declaration (text, name);
    }
  if (strchr (colon, '@') != NULL)
    frame.loop = ensure_loop (run, &frame, strchr (colon, '@') + 1);
  return pfo_run_ensure_frame (run, &frame);
}

/* Its share is its weight, for now. */
static void
add_instruction (PfoRun *run, PfoProfile *profile, const PfoSample *sample, const char *words)
{
  const PfoFrame *frame = pfo_run_frame (run, pfo_run_node (run, sample->node)->frame);
  PfoInstruction instruction = { frame->function,
                                 frame->line,
                                 0x1000 + profile->instructions->len,
                                 pfo_run_intern (run, words, (gssize) strcspn (words, "=")),
                                 frame->file,
                                 sample->weight };

  g_array_append_val (profile->instructions, instruction);
}

void
test_study_add_source_run (PfoStudy *study, const char *name, guint n_repeats, const char *folder, const char *text,
                           const char *stacks)
{
  g_autofree char *relative = g_build_filename (folder, "app.c", NULL);
  g_autofree char *path = text != NULL ? test_scratch_file (relative, text, -1) : test_scratch_path (relative);
  g_auto (GStrv) items = g_strsplit (stacks, "; ", -1);

  for (guint repeat = 0; repeat < n_repeats; repeat++)
    {
      PfoRun *run = pfo_run_new ("test");
      PfoProfile *profile = pfo_run_ensure_profile (run, "cpu-clock");
      const char *file = pfo_run_intern (run, path, -1);
      double total = 0;

      profile->n_samples = 0;
      for (char **item = items; *item != NULL; item++)
        {
          g_autofree char *stack = g_strndup (*item, strcspn (*item, "#="));
          g_auto (GStrv) frames = g_strsplit (stack, ">", -1);
          PfoSample sample = { PFO_NONE, PFO_NONE, g_ascii_strtod (strchr (*item, '=') + 1, NULL) * 1e6 };

          for (char **frame = frames; *frame != NULL; frame++)
            sample.node = pfo_run_ensure_node (run, sample.node, ensure_frame (run, file, text, *frame));
          sample.weight *= 1 + (repeat - (n_repeats - 1) / 2.0) / 500;
          profile->n_samples += round (sample.weight / NANOSECONDS_A_SAMPLE);
          total += sample.weight;
          if (sample.weight > 0)
            pfo_samples_append (profile->samples, sample);
          if (strchr (*item, '#') != NULL)
            add_instruction (run, profile, &sample, strchr (*item, '#') + 1);
        }
      for (guint i = 0; i < profile->instructions->len; i++)
        g_array_index (profile->instructions, PfoInstruction, i).share *= 100 / total;
      test_study_take (study, name, run);
    }
}

#define BLEND_HEAD                                                                                                    \
  "void blend (int n)\n{\n  for (int i = 0; i < n; i++)\n    x = x / 1.5;\n  for (int i = 0; i < n / 8; i++) {\n    " \
  "y = y / 1.1;\n"
#define BLEND_TAIL \
  "  }\n}\n\nvoid steady (void)\n{\n  level = level / 1.3;\n}\n\nint main (void)\n{\n  blend (9);\n  steady ();\n}\n"

PfoStudy *
test_study_new_edited (void)
{
  PfoStudy *study = pfo_study_new ();

  test_study_add_source_run (study, "old", 5, "edited/old", BLEND_HEAD BLEND_TAIL,
                             "main:17>blend:4@3-4=400; main:17>blend:6@5-6=100; main:18>steady:12=500");
  test_study_add_source_run (study, "new", 5, "edited/new",
                             "/* Three\n * more\n * lines. */\n" BLEND_HEAD "    " TEST_SLOW_LINE "\n" BLEND_TAIL,
                             "main:21>blend:7@6-7=400; main:21>blend:9@9-10=100; main:21>blend:10@9-10=600; "
                             "main:22>steady:16=500");
  return study;
}
