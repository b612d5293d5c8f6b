core_sources += files(
  'pfo-activity.c',
  'pfo-context.c',
  'pfo-scope.c',
)

subdir('advice')
subdir('breakdown')
subdir('calltree')
subdir('compare')
subdir('filter')
subdir('history')
subdir('lines')
subdir('match')
subdir('scaling')
