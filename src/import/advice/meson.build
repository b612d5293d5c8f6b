core_sources += files('pfo-loop-issues.c')
