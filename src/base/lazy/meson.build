lazy_linked = files('pfo-lazy-linked.c')

core_sources += [
  files('pfo-lazy.c'),
  custom_target(
    input: shared_module('lazy-linked', lazy_linked, dependencies: core_deps),
    output: 'pfo-lazy-sonames.c',
    command: [find_program('list-sonames'), find_program('readelf'), '@INPUT@'],
    capture: true,
  ),
]
