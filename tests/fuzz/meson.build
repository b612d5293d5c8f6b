# One program holds every libFuzzer target; build-aux/fuzz builds and runs it. Without -Dfuzzer=true it is compiled
# but not linked, so that it cannot fall behind.
if get_option('fuzzer')
  executable('fuzz-readers', 'fuzz-readers.c', dependencies: support_dep, link_args: '-fsanitize=fuzzer')
else
  static_library('fuzz-readers', 'fuzz-readers.c', dependencies: support_dep)
endif
