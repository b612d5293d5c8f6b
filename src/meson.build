src_include = include_directories('.', '..')

# Each folder is a layer, and includes only those before it.
core_sources = []
subdir('base')
subdir('symbols')
subdir('binary')
subdir('model')
subdir('source')
subdir('import')
subdir('study')
subdir('analysis')
subdir('record')
subdir('present')
subdir('chart')
subdir('export')

core_library = static_library('perfolio-core', core_sources, dependencies: core_deps, include_directories: src_include)
core_dep = declare_dependency(link_with: core_library, dependencies: core_deps, include_directories: src_include)

subdir('cli')
perfolio_cli = executable('perfolio-cli', cli_sources, dependencies: core_dep, install: true)

if get_option('gui')
  subdir('ui')
  perfolio = executable('perfolio', ui_main, lazy_linked, dependencies: ui_dep, install: true)
endif
