/* The rules of loop advice, on listings whose samples are chosen. A line is `SAMPLES INSTRUCTION`; the first has
 * address 0, and each is one byte long. */
#include <elf.h>

#include "import/advice/pfo-call-costs.h"
#include "import/advice/pfo-loop-issues.h"
#include "present/advice/pfo-advice-wording.h"
#include "support/test-reports.h"

typedef struct
{
  const char *name;
  guint machine;
  const char *listing;
  const char *issues; /* their labels */
  guint operations, bytes_loaded, bytes_stored;
} Case;

#define X86_END "5 addq $8, %rax; 5 cmpq %rax, %rdx; 5 jne 0; 0 retq"
#define ARM_END "5 add x3, x3, #8; 5 cmp x3, x4; 5 b.ne #0; 0 ret"

static const Case cases[] = {
  { "scalar", EM_X86_64,
    "20 movsd (%rsi, %rax), %xmm1; 20 mulsd %xmm0, %xmm1; 20 addsd (%rdi, %rax), %xmm1; 20 movsd %xmm1, (%rdi, "
    "%rax);" X86_END,
    "not vectorised", 2, 16, 8 },
  { "narrow", EM_X86_64,
    "20 movupd (%rsi, %rax, 2), %xmm1; 20 mulpd %xmm0, %xmm1; 20 movupd %xmm1, (%rdi, %rax, 2);" X86_END,
    "narrow vectors", 2, 16, 16 },
  { "wide", EM_X86_64,
    "20 vmovupd (%rsi, %rax, 4), %ymm1; 20 vfmadd213pd (%rdi, %rax, 4), %ymm0, %ymm1; 20 vmovupd %ymm1, (%rdi, %rax, "
    "4);" X86_END,
    "", 8, 64, 32 },
  { "unrolled-is-no-stride", EM_X86_64,
    "20 vaddpd (%rdi), %ymm0, %ymm1; 20 vaddpd 0x20(%rdi), %ymm0, %ymm2; 20 leaq 0x40(%rdi), %rdi;"
    "20 vmovupd %ymm1, -0x40(%rdi); 20 vmovupd %ymm2, -0x20(%rdi);" X86_END,
    "", 8, 64, 64 },
  { "division", EM_X86_64, "5 vdivpd (%rsi, %rax, 4), %ymm0, %ymm1; 90 vmovupd %ymm1, (%rdi, %rax, 4);" X86_END,
    "division", 4, 32, 32 },
  { "hidden-division", EM_X86_64,
    "0 vdivpd %ymm2, %ymm0, %ymm1; 1 vaddpd (%rsi, %rax, 4), %ymm1, %ymm1; 90 vmovupd %ymm1, (%rdi, %rax, 4);" X86_END,
    "", 8, 32, 32 },
  { "integer-division", EM_X86_64,
    "5 movl (%rdi), %eax; 5 cltd; 5 idivl %ecx; 90 movl %edx, (%rdi); 5 addq $4, %rdi; 5 cmpq %rdi, %rsi; 5 jne 0; 0 "
    "retq",
    "integer division", 0, 4, 4 },
  { "call", EM_X86_64,
    "20 movsd (%rbx), %xmm0; 20 callq 0x900 <exp@plt>; 20 movsd %xmm0, (%rbx); 5 addq $8, %rbx; 5 cmpq %rbx, %r12; 5 "
    "jne 0; 0 retq",
    "call", 0, 8, 8 },
  { "cold-call", EM_X86_64,
    "20 vmovupd (%rbx), %ymm0; 20 testl %r13d, %r13d; 20 je 4; 0 callq 0x900 <warn>; 20 vmovupd %ymm0, 0x1000(%rbx);"
    "5 addq $0x20, %rbx; 5 cmpq %rbx, %r12; 5 jne 0; 0 retq",
    "", 0, 32, 32 },
  { "stride", EM_X86_64,
    "5 movsd (%rdi), %xmm1; 90 addsd %xmm0, %xmm1; 5 movsd %xmm1, (%rdi); 5 addq $0x200, %rdi;" X86_END,
    "strided access", 1, 8, 8 },
  { "unknown-stride", EM_X86_64,
    "5 movsd (%rdi), %xmm1; 90 addsd %xmm0, %xmm1; 5 movsd %xmm1, (%rdi); 5 addq %rcx, %rdi;" X86_END, "strided access",
    1, 8, 8 },
  { "indirect", EM_X86_64,
    "5 movq (%rsi, %rax), %rcx; 5 movsd (%rdi, %rcx, 8), %xmm1; 90 addsd %xmm0, %xmm1; 5 movsd %xmm1, (%rdi, %rcx, "
    "8);" X86_END,
    "indirect access", 1, 16, 8 },
  { "chase", EM_X86_64, "5 movq 8(%rdi), %rdi; 90 testq %rdi, %rdi; 5 jne 0; 0 retq", "pointer chasing", 0, 8, 0 },
  { "recurrence", EM_X86_64,
    "20 mulsd %xmm1, %xmm0; 40 addsd (%rdi, %rax), %xmm0; 40 movsd %xmm0, (%rdi, %rax);" X86_END, "dependency", 2, 8,
    8 },
  { "sum", EM_X86_64, "90 addsd (%rdi, %rax), %xmm0;" X86_END, "not vectorised, ordered sum", 1, 8, 0 },
  { "sum-in-memory", EM_X86_64, "20 movsd (%rsi), %xmm0; 40 addsd (%rdi, %rax), %xmm0; 40 movsd %xmm0, (%rsi);" X86_END,
    "not vectorised, sum in memory", 1, 16, 8 },
  { "one-accumulator", EM_X86_64, "90 vaddpd (%rdi, %rax, 4), %ymm0, %ymm0;" X86_END, "one accumulator", 4, 32, 0 },
  { "precision", EM_X86_64,
    "20 vcvtps2pd (%rdi, %rax, 2), %ymm1; 20 vmulpd %ymm0, %ymm1, %ymm1; 20 vcvtpd2ps %ymm1, %xmm1; 20 vmovups %xmm1, "
    "(%rdi, %rax, 2);" X86_END,
    "mixed precision", 4, 16, 16 },
  { "conversion", EM_X86_64, "20 vcvttps2dq (%rsi, %rax, 4), %ymm1; 60 vmovdqu %ymm1, (%rdi, %rax, 4);" X86_END,
    "conversions", 0, 32, 32 },
  { "spill", EM_X86_64,
    "20 vmovupd %ymm1, (%rsp); 20 vmovupd %ymm2, 0x20(%rsp); 20 vmovupd (%rsi, %rax, 4), %ymm1; 20 vmovupd %ymm1, "
    "(%rdi, %rax, 4);"
    "20 vmovupd (%rsp), %ymm1; 20 vmovupd 0x20(%rsp), %ymm2;" X86_END,
    "spills", 0, 96, 96 },
  { "branches", EM_X86_64,
    "9 movq (%rdi, %rax), %rcx; 9 testb $1, %cl; 9 je 4; 9 incl %r8d; 9 testb $2, %cl; 9 je 7; 9 incl %r9d; 9 testb "
    "$4, %cl; 9 je 10; 9 incl %r10d;" X86_END,
    "many branches", 0, 8, 0 },
  { "structs", EM_X86_64,
    "0 vmovq (%rdi), %xmm0; 0 vmovss 8(%rdi), %xmm1; 0 vsubps %xmm4, %xmm0, %xmm0; 0 vsubss %xmm5, %xmm1, %xmm1; 40 "
    "vmulps %xmm0, %xmm0, %xmm0;"
    "40 vmulps %xmm0, %xmm0, %xmm2; 40 vmulss %xmm1, %xmm2, %xmm1; 9 vmovss %xmm1, (%rsi); 9 addq $4, %rsi; 9 addq "
    "$0x18, %rdi;" X86_END,
    "not vectorised, strided access", 14, 12, 4 },
  { "exit-by-flags", EM_X86_64,
    "20 movzbl (%rdi), %ecx; 20 movb %cl, 0x100(%rdi); 20 incq %rdi; 20 cmpb $9, %cl; 20 seta %dl; 20 cmpq %rdi, %rsi; "
    "20 sete %al; 20 orb %dl, %al; 20 je 0; 0 retq",
    "", 0, 1, 1 },
  { "exit-by-result", EM_X86_64,
    "20 movb %cl, (%rdi); 20 shrq $1, %rcx; 20 cmpq %rcx, %rsi; 20 leaq 1(%rdi), %rdi; 20 jb 0; 0 retq", "", 0, 0, 1 },
  { "digits", EM_X86_64,
    "20 movq (%rdi, %rax), %rsi; 20 leaq (%rcx, %rcx, 4), %rcx; 20 leaq (%rsi, %rcx, 2), %rcx;" X86_END, "", 0, 8, 0 },
  { "integer-sum", EM_X86_64, "20 movq (%rdi, %rax), %rsi; 20 addq %rsi, %rcx;" X86_END, "not vectorised", 0, 8, 0 },
  { "byte-copy", EM_X86_64, "20 movzbl (%rsi), %ecx; 20 incq %rsi; 20 movb %cl, (%rdi); 20 incq %rdi;" X86_END, "", 0,
    1, 1 },
  { "byte-arithmetic", EM_X86_64,
    "20 movzbl (%rsi), %ecx; 20 incq %rsi; 20 xorl %ebx, %ecx; 20 movb %cl, (%rdi); 20 incq %rdi;" X86_END,
    "not vectorised", 0, 1, 1 },
  { "few-samples", EM_X86_64, "1 divsd (%rsi, %rax), %xmm1; 2 addq $8, %rax; 0 cmpq %rax, %rdx; 0 jne 0; 0 retq", "", 1,
    8, 0 },

  { "arm-scalar", EM_AARCH64,
    "20 ldr d1, [x0, x3]; 20 ldr d2, [x1, x3]; 20 fmadd d1, d0, d1, d2; 20 str d1, [x1, x3];" ARM_END, "not vectorised",
    2, 16, 8 },
  { "arm-neon", EM_AARCH64,
    "20 ldr q1, [x0], #0x10; 20 ldr q2, [x1]; 20 fmla v2.2d, v0.2d, v1.2d; 20 str q2, [x1], #0x10;" ARM_END, "", 4, 32,
    16 },
  { "arm-division", EM_AARCH64, "5 ldr q1, [x0]; 5 fdiv v1.4s, v0.4s, v1.4s; 90 str q1, [x0], #0x10;" ARM_END,
    "division", 4, 16, 16 },
  { "arm-call", EM_AARCH64,
    "20 ldr d0, [x19]; 20 bl #0x900 <exp@plt>; 20 str d0, [x19], #8; 5 cmp x19, x20; 5 b.ne #0; 0 ret", "call", 0, 8,
    8 },
  { "arm-stride", EM_AARCH64, "5 ldr d1, [x0]; 90 fadd d1, d1, d0; 5 str d1, [x0]; 5 add x0, x0, #0x200;" ARM_END,
    "strided access", 1, 8, 8 },
  { "arm-indirect", EM_AARCH64,
    "5 ldrsw x2, [x1], #4; 5 ldr d1, [x0, x2, lsl #3]; 90 fadd d1, d1, d0; 5 str d1, [x0, x2, lsl #3];" ARM_END,
    "indirect access", 1, 12, 8 },
  { "arm-sum", EM_AARCH64, "20 ldr d1, [x0, x3]; 70 fmadd d0, d1, d1, d0;" ARM_END, "not vectorised, ordered sum", 2, 8,
    0 },
};

/* A run whose only loop is the listing's first. */
static PfoRun *
inspect (guint machine, const char *listing)
{
  g_auto (GStrv) lines = g_strsplit (listing, ";", -1);
  g_autoptr (PfoDisassembly) disassembly = pfo_disassembly_new (machine);
  g_autofree double *samples = g_new0 (double, g_strv_length (lines));
  g_autofree double *beneath = g_new0 (double, g_strv_length (lines));
  PfoRun *run = pfo_run_new ("perf-data");

  for (guint i = 0; lines[i] != NULL; i++)
    {
      char *text;

      samples[i] = g_ascii_strtod (lines[i], &text);
      pfo_disassembly_append (disassembly, i, text + 1);
    }

  g_autoptr (PfoLoopNest) nest = pfo_loop_nest_new (disassembly);
  g_autoptr (PfoCodeSource) source = pfo_code_source_new (NULL, disassembly);

  g_assert_cmpuint (nest->loops->len, ==, 1);

  g_autoptr (PfoLoopBody) body = pfo_loop_body_new (disassembly, nest, 0, samples);
  PfoLoop loop = { pfo_run_ensure_function (run, "f", PFO_NONE, NULL), PFO_NONE, pfo_run_intern_loop_name (run, 1) };

  pfo_loop_issues_add (run, pfo_run_add_loop (run, &loop),
                       &(PfoSampledCode){ disassembly, nest, source, samples, beneath, 1000 }, 0, body);
  return run;
}

static void
test_case (gconstpointer data)
{
  const Case *wanted = data;
  g_autoptr (PfoRun) run = inspect (wanted->machine, wanted->listing);
  g_autoptr (GString) labels = g_string_new (NULL);
  const PfoLoop *loop = pfo_run_loop (run, 0);

  for (guint i = 0; i < run->advice->len; i++)
    g_string_append_printf (labels, "%s%s", i > 0 ? ", " : "", pfo_issue_get_label (pfo_run_advice (run, i)->kind));
  g_assert_cmpstr (labels->str, ==, wanted->issues);
  g_assert_cmpfloat (loop->operations, ==, wanted->operations);
  g_assert_cmpfloat (loop->bytes_loaded, ==, wanted->bytes_loaded);
  g_assert_cmpfloat (loop->bytes_stored, ==, wanted->bytes_stored);
}

static void
test_ceilings (void)
{
  g_autoptr (PfoRun) floats = inspect (
      EM_X86_64, "20 mulss (%rdi), %xmm0; 20 movss %xmm0, (%rdi); 9 movaps %xmm1, %xmm0; 9 addq $4, %rdi;" X86_END);
  g_autoptr (PfoRun) neon =
      inspect (EM_AARCH64, "20 ldr d1, [x0, x3]; 20 fmul d1, d1, d0; 20 str d1, [x0, x3];" ARM_END);
  g_autoptr (PfoRun) strided = inspect (EM_X86_64, "10 addl $1, (%rdi); 70 addq $0x100, %rdi; 5 incl %ecx;" X86_END);
  g_autoptr (PfoRun) calling =
      inspect (EM_X86_64, "9 callq 0x900 <next>; 9 divsd %xmm1, %xmm0; 90 decl %ebx; 9 jne 0; 0 retq");

  /* Eight floats fill 256 bits, and two doubles Neon's 128. */
  g_assert_cmpfloat (pfo_run_advice (floats, 0)->saving, ==, 87.5);
  g_assert_cmpfloat (pfo_run_advice (neon, 0)->saving, ==, 50);
  g_assert_cmpfloat (pfo_run_advice (strided, 0)->figure, ==, 256);
  g_assert_cmpfloat (pfo_run_advice (strided, 0)->saving, ==, 80);
  g_assert_cmpstr (pfo_run_advice (calling, 0)->subject, ==, "next");
  g_assert_cmpuint (pfo_run_advice (calling, 1)->kind, ==, PFO_ADVICE_DIVISION);
  g_assert_true (isnan (pfo_run_advice (calling, 0)->saving) && isnan (pfo_run_advice (calling, 1)->saving));
}

static void
test_unknown_instruction (void)
{
  g_autoptr (PfoRun) run =
      inspect (EM_X86_64, "20 .byte 0x62, 0xf2; 5 vdivpd (%rsi, %rax, 4), %ymm0, %ymm1; 90 nop;" X86_END);

  g_assert_cmpuint (run->advice->len, ==, 2);
  g_assert_cmpuint (pfo_run_advice (run, 0)->kind, ==, PFO_ADVICE_UNDECODED);
  g_assert_cmpuint (pfo_run_advice (run, 1)->kind, ==, PFO_ADVICE_DIVISION);
  g_assert_cmpuint (pfo_run_loop (run, 0)->instructions, ==, 0);
}

static void
test_recursive_calls (void)
{
  g_autoptr (PfoReport) report =
      test_import_text ("main;walk;walk 5\nmain;walk;visit;walk;emit 3\nmain;walk;emit 2\nmain;walk;visit 1\n");
  const PfoRun *run = test_run (report, 0);
  g_autofree double *costs = pfo_sum_call_costs (run, pfo_run_find_profile (run, NULL));
  double in_walk = 0, in_main = 0;

  for (PfoId frame = 0; frame < run->frames->len; frame++)
    {
      const char *symbol = pfo_run_function (run, pfo_run_frame (run, frame)->function)->symbol;

      in_walk += g_str_equal (symbol, "walk") ? costs[frame] : 0;
      in_main += g_str_equal (symbol, "main") ? costs[frame] : 0;
    }
  g_assert_cmpfloat (in_main, ==, 11);
  g_assert_cmpfloat (in_walk, ==, 6);
}

/* A report's listing can hold anything. */
static void
test_malformed_instructions (void)
{
  static const char *const texts[] = { "",
                                       "v",
                                       "mov",
                                       "mov ,",
                                       "add (,",
                                       "vfmadd231pd %ymm",
                                       "pmovzx (%",
                                       "imul $",
                                       "lock",
                                       "movs %r99, 0x(%rip",
                                       "ldr [",
                                       "ldr , [",
                                       "add ,",
                                       "fmla v0., {",
                                       "st1 {}, [x0]!" };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      PfoEffect effects[] = { pfo_effect_of_x86 (texts[i], 0), pfo_effect_of_aarch64 (texts[i]) };

      for (gsize e = 0; e < G_N_ELEMENTS (effects); e++)
        g_assert_true (effects[e].target <= PFO_NO_REGISTER && effects[e].address.first <= PFO_NO_REGISTER);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/advice-rules/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/advice-rules/ceilings", test_ceilings);
  g_test_add_func ("/advice-rules/unknown-instruction", test_unknown_instruction);
  g_test_add_func ("/advice-rules/malformed-instructions", test_malformed_instructions);
  g_test_add_func ("/advice-rules/recursive-calls", test_recursive_calls);
  return g_test_run ();
}
