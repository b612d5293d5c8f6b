core_sources += files(
  'pfo-request.c',
  'pfo-view.c',
)

subdir('charts')
subdir('costs')
subdir('deck')
subdir('table')
subdir('views')
subdir('wording')
