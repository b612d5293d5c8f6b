core_sources += files(
  'pfo-request.c',
  'pfo-view-builder.c',
  'pfo-view-type.c',
  'pfo-view.c',
)

subdir('advice')
subdir('calls')
subdir('charts')
subdir('costs')
subdir('deck')
subdir('findings')
subdir('source')
subdir('table')
subdir('views')
subdir('wording')
