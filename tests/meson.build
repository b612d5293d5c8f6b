test_env = environment({
  'G_DEBUG': 'fatal-warnings',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
  # Code outside Perfolio is not instrumented, so its own locks are unseen.
  'TSAN_OPTIONS': 'halt_on_error=1:ignore_noninstrumented_modules=1',
  'G_SLICE': 'always-malloc',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
  'DEBUGINFOD_URLS': '',
  'XDG_RUNTIME_DIR': meson.current_build_dir(),
  'PERFOLIO_CLI': perfolio_cli.full_path(),
})

subdir('support')
subdir('bench')
subdir('fuzz')

# One GLib test program for each tests/core/test-NAME.c.
core_tests = [
  'matching',
  'compare',
  'gate',
  'history',
  'builds',
  'changes',
  'row-key',
  'scaling',
  'findings',
  'tables',
  'calls',
  'stack-readers',
  'stack-tools',
  'corpus',
  'properties',
  'breakdown',
  'chart',
  'deck',
  'export',
  'cli',
  'locale',
  'import',
  'binary',
  'binary-cache',
  'plain-frames',
  'fast-paths',
  'perf-data',
  'perf-data-features',
  'perf-recordings',
  'perf-report',
  'perf-tools',
  'pastes',
  'sheet',
  'tool-formats',
  'archives',
  'output',
  'model',
  'study',
  'study-file',
  'long-arrays',
  'sources',
  'source-views',
  'maqao',
  'maqao-folder',
  'maqao-advice',
  'advice',
  'advice-rules',
  'ranks',
  'record',
  'symbols',
]

# These start threads, and CI also runs them under ThreadSanitizer.
threaded_tests = [
  'binary', 'binary-cache', 'calls', 'fast-paths', 'long-arrays', 'perf-data', 'perf-data-features', 'perf-recordings',
  'ranks', 'stack-readers', 'study-file', 'tables',
]

foreach name : core_tests
  test(name,
    executable('test-' + name, 'core' / 'test-' + name + '.c', dependencies: support_dep),
    depends: [perfolio_cli, translations[0]], env: test_env, protocol: 'tap', timeout: 600,
    suite: name in threaded_tests ? ['core', 'threads'] : 'core',
  )
endforeach

benchmark('tables', executable('bench-tables', 'bench/bench-tables.c', dependencies: support_dep), timeout: 600)

test('translations', find_program('../build-aux/update-po'), args: '--check', suite: 'data', timeout: 300)

foreach kind : ['manual', 'completion', 'mime', 'schema']
  test(kind, find_program('e2e/check-data'), args: [kind, perfolio_cli], env: test_env, suite: 'data', timeout: 300)
endforeach

if get_option('gui')
  subdir('ui')

  test('at-spi', find_program('e2e/desktop'), args: [files('e2e/test-window.py'), perfolio],
    env: ['LC_ALL=C.UTF-8', 'LANGUAGE='], suite: 'ui', timeout: 600,
  )

  validators = {
    'desktop-file-validate': [desktop_file],
    'appstreamcli': ['validate', '--no-net', metainfo_file],
    'xmllint': ['--noout', files('../data' / app_id + '.mime.xml', '../data/icons' / app_id + '.svg')],
  }
  foreach name, arguments : validators
    validator = find_program(name, required: false)
    if validator.found()
      test(name, validator, args: arguments, suite: 'data')
    endif
  endforeach
endif
