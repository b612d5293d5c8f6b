settings_schema = files(app_id + '.gschema.xml')
if get_option('gui')
  install_data(settings_schema, install_dir: get_option('datadir') / 'glib-2.0' / 'schemas')
endif
