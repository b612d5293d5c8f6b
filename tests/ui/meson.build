on_display = find_program('on-display')
ui_test_dep = declare_dependency(
  link_with: static_library('test-ui', 'test-ui.c', dependencies: [support_dep, ui_dep.partial_dependency(compile_args: true, includes: true)]),
  dependencies: [support_dep, ui_dep],
)

ui_test_env = test_env
ui_test_env.set('GSETTINGS_SCHEMA_DIR', meson.project_build_root() / 'src' / 'ui')

# One GLib test program for each tests/ui/test-NAME.c.
ui_tests = [
  'present',
  'advice',
  'charts',
  'details',
  'gate',
  'keeping',
  'keyboard',
  'modules',
  'record-dialog',
  'source',
  'state',
  'table',
  'window',
]

foreach name : ui_tests
  test('ui-' + name, on_display,
    args: executable('test-ui-' + name, 'test-' + name + '.c', dependencies: ui_test_dep),
    env: ui_test_env, protocol: 'tap', suite: 'ui', timeout: 900,
  )
endforeach

benchmark('window', on_display,
  args: executable('bench-window', '../bench/bench-window.c', dependencies: ui_test_dep),
  env: ui_test_env, timeout: 900,
)
