core_sources += files('pfo-call-costs.c', 'pfo-loop-issues.c')
