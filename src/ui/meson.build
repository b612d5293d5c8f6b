gnome = import('gnome')

# A copy beside the uninstalled program, which looks for it there first.
compiled_schemas = custom_target('gschemas',
  input: settings_schema, output: 'gschemas.compiled', build_by_default: true,
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir=@OUTDIR@', meson.project_source_root() / 'data'],
)

ui_deps = [
  core_dep,
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  dependency('gtksourceview-5', include_type: 'system'),
]

ui_args = [
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
]

# The application, and what all parts of the window share.
ui_sources = files(
  'pfo-application.c',
  'pfo-compat.c',
  'pfo-focus.c',
  'pfo-option-menu.c',
  'pfo-pane.c',
  'pfo-run-dot.c',
  'pfo-view-loader.c',
  'pfo-widgets.c',
  'pfo-wrap-layout.c',
)

subdir('answer')
subdir('chart')
subdir('details')
subdir('dialogs')
subdir('files')
subdir('history')
subdir('pages')
subdir('sidebar')
subdir('slides')
subdir('source')
subdir('state')
subdir('table')
subdir('window')

ui_resources = gnome.compile_resources('pfo-resources', 'perfolio.gresource.xml',
  c_name: 'pfo', source_dir: ['.', meson.project_source_root() / 'data'],
)

ui_library = static_library('perfolio-ui', ui_sources, ui_resources,
  c_args: ui_args, dependencies: ui_deps,
)

# Linked whole, since nothing names the constructor that registers the resources.
ui_dep = declare_dependency(link_whole: ui_library, compile_args: ui_args, dependencies: ui_deps, sources: compiled_schemas)
ui_main = files('main.c')
