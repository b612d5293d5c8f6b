install_man('man/perfolio-cli.1')
install_data('perfolio-cli.bash', rename: 'perfolio-cli',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)

settings_schema = files(app_id + '.gschema.xml')

if get_option('gui')
  datadir = get_option('datadir')

  install_man('man/perfolio.1')
  install_data(settings_schema, install_dir: datadir / 'glib-2.0' / 'schemas')
  install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons' / 'hicolor' / 'scalable' / 'apps')
  install_data('icons' / app_id + '-symbolic.svg', install_dir: datadir / 'icons' / 'hicolor' / 'symbolic' / 'apps')
  install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime' / 'packages')

  desktop_file = i18n.merge_file(
    input: app_id + '.desktop.in', output: app_id + '.desktop', type: 'desktop', po_dir: '../po',
    install: true, install_dir: datadir / 'applications',
  )
  metainfo_file = i18n.merge_file(
    input: app_id + '.metainfo.xml.in', output: app_id + '.metainfo.xml', po_dir: '../po',
    install: true, install_dir: datadir / 'metainfo',
  )

  import('gnome').post_install(glib_compile_schemas: true,
    gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache', required: false).found(),
    update_desktop_database: find_program('update-desktop-database', required: false).found(),
    update_mime_database: find_program('update-mime-database', required: false).found(),
  )
endif
