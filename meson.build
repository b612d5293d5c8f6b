project('perfolio', 'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c17', 'warning_level=2', 'buildtype=debugoptimized'],
)

i18n = import('i18n')
cc = meson.get_compiler('c')
app_id = 'io.github.perfolio.Perfolio'
pkgdatadir = get_option('prefix') / get_option('datadir') / 'perfolio'

config = configuration_data()
config.set_quoted('PFO_APP_ID', app_id)
config.set_quoted('PFO_VERSION', meson.project_version())
config.set_quoted('GETTEXT_PACKAGE', 'perfolio')
config.set_quoted('PFO_LOCALEDIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('PFO_PKGDATADIR', pkgdatadir)
# Optional: it unpacks compressed debug information three times as fast as zlib.
libdeflate = dependency('libdeflate', required: false, include_type: 'system')
config.set10('HAVE_LIBDEFLATE', libdeflate.found())
configure_file(output: 'config.h', configuration: config)

# The version macros hold the code to the oldest supported platform, Debian 12.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  cc.get_supported_arguments(
    '-Wformat=2', '-Wno-format-nonliteral', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla',
    '-Wwrite-strings', '-Wno-unused-parameter', '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

core_deps = [
  dependency('gio-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('gio-unix-2.0', include_type: 'system'),
  dependency('json-glib-1.0', version: '>= 1.6', include_type: 'system'),
  dependency('pangocairo', include_type: 'system'),
  dependency('cairo', include_type: 'system'),
  dependency('libdw', include_type: 'system'),
  dependency('libelf', include_type: 'system'),
  dependency('libzstd', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
  libdeflate,
  dependency('libxml-2.0', include_type: 'system'),
  dependency('capstone', include_type: 'system'),
  dependency('libarchive', include_type: 'system'),
  dependency('libgit2', include_type: 'system'),
  dependency('yaml-0.1', include_type: 'system'),
  dependency('threads'),
  dependency('dl'),
  cc.find_library('iberty'),
  cc.find_library('m'),
]

if get_option('b_sanitize') == 'thread'
  tsan_wraps = []
  foreach name : [
    'g_mutex_lock', 'g_mutex_unlock', 'g_cond_wait', 'g_cond_wait_until', 'g_once_init_enter', 'g_once_init_leave',
    'g_once_impl', 'g_atomic_ref_count_dec', 'g_atomic_rc_box_release_full', 'g_thread_pool_new', 'g_thread_pool_push',
    'g_thread_pool_free',
  ]
    tsan_wraps += '-Wl,--wrap=' + name
  endforeach
  core_deps += declare_dependency(
    link_with: static_library('tsan-glib', 'build-aux/tsan-glib.c', dependencies: core_deps, override_options: 'b_sanitize=none'),
    link_args: tsan_wraps,
  )
endif

subdir('data')
subdir('src')
subdir('po')

# What build-aux/run needs, without the tests.
programs = [perfolio_cli] + translations[0]
if get_option('gui')
  programs += [perfolio, compiled_schemas]
endif
alias_target('programs', programs)

if get_option('tests')
  subdir('tests')
endif
