ui_sources += files('pfo-history-page.c')
