cpp = meson.get_compiler('cpp')

# The simulator must round as PTX says, so the host compiler may never fuse a multiply and an add.
add_project_arguments('-ffp-contract=off', '-Wno-missing-field-initializers', language: 'cpp')
# Nothing reads errno or the floating-point flags after arithmetic, and they stop vectorisation.
add_project_arguments('-fno-math-errno', '-fno-trapping-math', language: 'cpp')
# From g++ 13 on, this warns of every reference returned by a function that was given a temporary.
add_project_arguments(cpp.get_supported_arguments('-Wno-dangling-reference'), language: 'cpp')
# This is meant for headers, and a unity build includes every source file as if it were one.
add_project_arguments(cpp.get_supported_arguments('-Wno-subobject-linkage'), language: 'cpp')

# The simulator is much faster with AVX2. Only the libraries marked `vectorised` use that, so that
# a package can have them twice and the rest once.
is_x86 = host_machine.cpu_family() == 'x86_64'
cpu_flags = {'portable': []}
if is_x86
  cpu_flags += {'avx2': ['-mavx2', '-mfma', '-mbmi', '-mbmi2', '-mpopcnt']}
endif
cpu = 'portable'
if is_x86 and not get_option('portable')
  avx2 = cpp.run('int main() { return !(__builtin_cpu_supports("avx2") && '
    + '__builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")); }', name: 'AVX2')
  if avx2.compiled() and avx2.returncode() == 0
    cpu = 'avx2'
  endif
endif

if meson.version().version_compare('>=1.4') and not get_option('debug')
  # These versions add the C++ library's checks even to an optimised build.
  add_project_arguments('-U_GLIBCXX_ASSERTIONS', language: 'cpp')
endif

grader_include = include_directories('.')
fmt_dep = dependency('fmt', include_type: 'system')
if fmt_dep.version().version_compare('>=12')
  # Or <fmt/core.h>, which in older versions is much the quickest header, lacks fmt::format.
  add_project_arguments('-DFMT_DEPRECATED_HEAVY_CORE', language: 'cpp')
endif
if get_option('warning_level') == '0' and fmt_dep.version().version_compare('<11')
  # Checking format strings takes seconds, and like the warnings is of no use to a student.
  add_project_arguments('-DFMT_CONSTEVAL=', language: 'cpp')
endif
json_dep = dependency('nlohmann_json', include_type: 'system')

add_project_arguments('-DCLINIC_VERSION="@0@"'.format(meson.project_version()), language: 'cpp')
# The program finds its checkout from __FILE__, which must stay relative to the build folder so that
# both can be moved. A unity build names each source from one of the two roots, by Meson's version.
way_to_source = run_command('realpath', '--relative-to', meson.project_build_root(),
  meson.project_source_root(), check: true).stdout().strip()
add_project_arguments(
  '-fmacro-prefix-map=@0@/=@1@/'.format(meson.project_source_root(), way_to_source),
  '-fmacro-prefix-map=@0@/='.format(meson.project_build_root()), language: 'cpp')
embed = generator(find_program('report/embed.sh'),
  arguments: ['@INPUT@', '@OUTPUT@'], output: '@PLAINNAME@.cpp')

# The folder of each module, which uses only those before it, and the library that it is built in.
# A library is compiled as one file, so that headers are parsed and templates are instantiated once
# for all its modules. Start another when that takes the compiler 1.5 GB, which is what tools/start
# allows for each job. Only `commands` has JSON in it, which adds five seconds to a library.
library_of = {
  'support': 'simulator',
  'ptx': 'simulator',
  'sim/alu': 'simulator',
  'sim': 'simulator',
  'check': 'engine',
  'compile': 'grading',
  'cost': 'engine',
  'report/wording': 'reports',
  'engine': 'engine',
  'engine/gpu': 'grading',
  'engine/rules': 'conformance',
  'engine/conformance': 'conformance',
  'lab': 'grading',
  'runtime': 'grading',
  'grade': 'grading',
  'trace': 'reports',
  'report': 'reports',
  'report/trace': 'reports',
  'report/profile': 'reports',
  'report/json': 'commands',
  'study': 'commands',
  'publish': 'commands',
  'course': 'commands',
  'audit': 'reports',
  'cli': 'commands',
}

# Optimising is half of a build, so each library gets only as much as shows in a grade's time.
# The program links the hot ones before the cold ones, and leaves out those for tests and tools.
is_optimised = get_option('optimization') == '2'
lukewarm = is_optimised ? ['optimization=1'] : []
is_sanitized = get_option('b_sanitize') != 'none'
library_settings = {
  # It takes most of a sanitized run's time.
  'simulator': {'role': 'hot', 'vectorised': true, 'level': is_sanitized ? ['optimization=2'] : []},
  'engine': {'role': 'hot', 'vectorised': true},
  'grading': {'role': 'hot', 'level': lukewarm},
  'reports': {'role': 'cold', 'level': ['optimization=g']},
  'commands': {'role': 'cold', 'level': ['optimization=g']},
  'conformance': {'role': 'tests'},
}
# The libraries that are not vectorised build a tenth sooner without these.
quick_to_build = []
if is_optimised and cpp.get_id() == 'gcc' and get_option('unity') == 'on'
  quick_to_build = ['-fno-inline-functions-called-once', '-fno-ipa-modref', '-fno-lifetime-dse',
    '-fno-thread-jumps', '-fno-tree-dominator-opts', '-fno-tree-pta', '-fstack-reuse=none']
endif

# The meson.build of each folder sets `module` to a dictionary, in which every key is optional.
# It becomes the dependency NAME_dep and the test program NAME-tests.
#
#   name               by default, the last part of the folder's path
#   uses               the dependencies of its sources
#   sources            their file-local names must differ, as they are compiled together
#   embeds             text files: page.css becomes `clinic::embedded::page_css`, a string_view
#   tests              the sources of its test program, which are also compiled together
#   test_needs         targets to build before the tests run
#   test_optimization  by default, '0'

modules = {}
foreach module_folder, library_name : library_of
  if fs.is_dir(module_folder) # A student's copy leaves out what only instructors and authors need.
    subdir(module_folder)
    name = module.get('name', fs.name(module_folder))
    modules += {name: module + {'folder': module_folder, 'library': library_name}}
    set_variable(name + '_dep',
      declare_dependency(include_directories: grader_include, dependencies: module.get('uses', [])))
  endif
endforeach

libraries = {}
hot_libraries = {'portable': [], 'avx2': []}
cold_libraries = []
test_libraries = []
clinic_uses = []
foreach library_name, settings : library_settings
  library_sources = []
  library_uses = []
  foreach name, module : modules
    if module['library'] == library_name
      library_uses += module.get('uses', [])
      foreach file : module.get('sources', [])
        library_sources += module['folder'] / file
      endforeach
      foreach file : module.get('embeds', [])
        library_sources += embed.process(module['folder'] / file)
      endforeach
    endif
  endforeach
  if library_sources.length() == 0
    continue
  endif

  is_vectorised = settings.get('vectorised', false)
  built = static_library(library_name, library_sources, dependencies: library_uses,
    cpp_args: is_vectorised ? cpu_flags[cpu] : quick_to_build,
    override_options: settings.get('level', []), build_by_default: false)
  libraries += {library_name: built}
  if settings['role'] == 'tests'
    test_libraries += built
    continue
  endif
  clinic_uses += library_uses
  if settings['role'] == 'cold'
    cold_libraries += built
  else
    foreach kind, flags : cpu_flags
      twin = built
      if is_vectorised and kind != cpu
        twin = static_library(library_name + '-' + kind, library_sources,
          dependencies: library_uses, cpp_args: flags, build_by_default: false)
      endif
      hot_libraries += {kind: hot_libraries[kind] + twin}
    endforeach
  endif
endforeach
# A workbook's own labs are loaded into the program, and call its functions.
exports = ['-Wl,--export-dynamic-symbol=_ZN6clinic*', '-Wl,--export-dynamic-symbol=_ZNK6clinic*']
# UBSan's tables have a million addresses, which each process would otherwise relocate.
quick_to_start = is_sanitized ? ['-no-pie'] : []

# The libraries use each other, so a test links them all, unless it needs only the first.
test_suites = {}
foreach name, module : modules
  linked = libraries['simulator']
  if module['library'] != 'simulator'
    linked = [hot_libraries[cpu], cold_libraries, test_libraries]
  endif
  module_dep = declare_dependency(
    include_directories: grader_include, dependencies: clinic_uses, link_with: linked)
  set_variable(name + '_dep', module_dep)
  if has_tests and 'tests' in module
    test_sources = []
    foreach file : module['tests']
      test_sources += files(module['folder'] / file)
    endforeach
    test_suites += {name: {
      'sources': test_sources,
      'dependencies': module_dep,
      'depends': module.get('test_needs', []),
      'optimization': module.get('test_optimization', '0'),
    }}
  endif
endforeach

# Only main.cpp includes CLI11, and test programs have a `main` of their own.
cli_main = static_library('main', 'cli/main.cpp', override_options: ['optimization=0'],
  dependencies: [fmt_dep, dependency('CLI11', include_type: 'system', required: false)])

# tools/fuzz builds this with Clang, sanitizers and libFuzzer's `main`.
if cpp.get_id() == 'clang'
  executable('fuzz', 'ptx/fuzz.cpp', 'ptx/invariants.cpp',
    dependencies: ptx_dep, link_args: '-fsanitize=fuzzer', build_by_default: false)
endif

subdir('testing')

executable('simulator-benchmark', 'engine/benchmark.cpp',
  dependencies: [compile_dep, engine_dep], build_by_default: false)
run_target('record-conformance', command: [
  executable('recorder', 'engine/conformance/record.cpp',
    dependencies: conformance_dep, build_by_default: false),
  meson.project_source_root()])
