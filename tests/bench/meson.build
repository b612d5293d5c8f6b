# One program for each bench-NAME.c that needs no display. `meson test --benchmark --verbose` runs them.
benchmarks = [
  'flame',
  'history',
  'ranks',
  'script',
  'study',
  'verdicts',
]

foreach name : benchmarks
  benchmark(name, executable('bench-' + name, 'bench-' + name + '.c', dependencies: support_dep),
    env: test_env, timeout: 1800,
  )
endforeach

benchmark('large-report', find_program('large-report.py'), args: perfolio_cli, timeout: 1800)

benchmark('perf-data', find_program('bench-perf-data.py'), args: perfolio_cli, env: test_env, timeout: 3600)

benchmark('loads', find_program('loads.py'),
  args: [executable('bench-load', 'bench-load.c', dependencies: support_dep), perfolio_cli], env: test_env, timeout: 1800,
)

# Takes ONE View folders, which are not part of the project.
executable('bench-cqa', 'bench-cqa.c', dependencies: support_dep)
