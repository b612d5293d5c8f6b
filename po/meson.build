translations = i18n.gettext('perfolio', preset: 'glib')
