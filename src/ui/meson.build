ui_main = files('main.c')
ui_dep = core_dep
