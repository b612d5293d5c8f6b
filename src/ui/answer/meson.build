ui_sources += files('pfo-answer-bar.c')
