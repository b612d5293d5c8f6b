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

ui_sources = files(
  # The application and its window
  'pfo-application.c',
  'pfo-banner.c',
  'pfo-compat.c',
  'pfo-view-loader.c',
  'pfo-filter-bar.c',
  'pfo-focus.c',
  'pfo-open.c',
  'pfo-run-actions.c',
  'pfo-save.c',
  'pfo-search-bar.c',
  'pfo-session.c',
  'pfo-settings.c',
  'pfo-sidebar.c',
  'pfo-widgets.c',
  'pfo-window-actions.c',
  'pfo-window.c',
  'pfo-work-bar.c',
  'pfo-work.c',

  # Pages and tables
  'pfo-option.c',
  'pfo-pages.c',
  'pfo-row-menu.c',
  'pfo-table-page.c',
  'pfo-table-view.c',
  'table/pfo-cell-view.c',
  'table/pfo-column-chooser.c',
  'table/pfo-column-layout.c',
  'table/pfo-heading.c',
  'table/pfo-row-copy.c',
  'table/pfo-row-list.c',
  'table/pfo-row-order.c',
  'table/pfo-table-columns.c',
  'table/pfo-table-grid.c',

  # Charts, panes and dialogs
  'pfo-calls-page.c',
  'pfo-chart-input.c',
  'pfo-chart-view.c',
  'pfo-flame-pane.c',
  'pfo-overview-page.c',
  'pfo-recent.c',
  'pfo-recovery.c',
  'pfo-reload-bar.c',
  'pfo-timeline-dock.c',
  'pfo-welcome-page.c',
  'details/pfo-details-dock.c',
  'details/pfo-details-pane.c',
  'details/pfo-editor.c',
  'details/pfo-note-entry.c',
  'details/pfo-selection-table.c',
  'details/pfo-source-gutter.c',
  'details/pfo-source-pane.c',
  'details/pfo-source-view.c',
  'dialogs/pfo-about.c',
  'dialogs/pfo-list-setting.c',
  'dialogs/pfo-preferences.c',
  'dialogs/pfo-record-dialog.c',
  'dialogs/pfo-record-form.c',
  'dialogs/pfo-shortcuts.c',

  # Presenting and exporting
  'present/pfo-export-dialog.c',
  'present/pfo-export-work.c',
  'present/pfo-presenter.c',
  'present/pfo-share-actions.c',
  'present/pfo-slide-list.c',
  'present/pfo-slide-view.c',
)

ui_resources = gnome.compile_resources('pfo-resources', 'perfolio.gresource.xml',
  c_name: 'pfo', source_dir: ['.', meson.project_source_root() / 'data'],
)

ui_library = static_library('perfolio-ui', ui_sources, ui_resources,
  c_args: ui_args, dependencies: ui_deps,
)

# Linked whole, since nothing names the constructor that registers the resources.
ui_dep = declare_dependency(link_whole: ui_library, compile_args: ui_args, dependencies: ui_deps, sources: compiled_schemas)
ui_main = files('main.c')
