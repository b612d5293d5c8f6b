support_sources = files(
  'test-views.c',
  'test-archives.c',
  'test-advice.c',
  'test-files.c',
  'test-perf-writer.c',
  'test-programs.c',
  'test-source-runs.c',
  'test-reports.c',
  'test-rounds.c',
  'test-scenes.c',
)

support_dep = declare_dependency(
  link_with: static_library('test-support', support_sources, dependencies: core_dep,
    include_directories: include_directories('..')),
  dependencies: core_dep,
  include_directories: include_directories('..'),
)
