cpp = meson.get_compiler('cpp')

# The simulator must round as PTX says, so the host compiler may never fuse a multiply and an add.
add_project_arguments('-ffp-contract=off', '-Wno-missing-field-initializers', language: 'cpp')
# From g++ 13 on, this warns of every reference returned by a function that was given a temporary.
add_project_arguments(cpp.get_supported_arguments('-Wno-dangling-reference'), language: 'cpp')
# This is meant for headers, and a unity build includes every source file as if it were one.
add_project_arguments(cpp.get_supported_arguments('-Wno-subobject-linkage'), language: 'cpp')
if not get_option('portable') and host_machine.cpu_family() == 'x86_64'
  avx2 = cpp.run('int main() { return !(__builtin_cpu_supports("avx2") && '
    + '__builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")); }', name: 'AVX2')
  if avx2.compiled() and avx2.returncode() == 0
    add_project_arguments('-mavx2', '-mfma', '-mbmi', '-mbmi2', '-mpopcnt', language: 'cpp')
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
json_dep = dependency('nlohmann_json', include_type: 'system')

version_argument = '-DCLINIC_VERSION="@0@"'.format(meson.project_version())
embed = generator(find_program('report/embed.sh'),
  arguments: '@INPUT@', output: '@PLAINNAME@.cpp', capture: true)

# A module uses only those before it.
module_folders = [
  'support',
  'ptx',
  'sim/alu',
  'sim',
  'check',
  'compile',
  'device',
  'device/gpu',
  'device/rules',
  'device/conformance',
  'lab',
  'grade',
  'report',
  'report/trace',
  'study',
  'publish',
  'runtime',
  'course',
  'audit',
  'cli',
]

# The meson.build of each folder sets `module` to a dictionary, in which every key is optional.
# It becomes the dependency NAME_dep and the test program NAME-tests.
#
#   name               by default, the last part of the folder's path
#   uses               the dependencies of its sources
#   sources            compiled as one file, so their file-local names must differ
#   embeds             text files: page.css becomes `clinic::embedded::page_css`, a string_view
#   cpp_args           more arguments for the compiler
#   cold               true if it takes no noticeable time to run, and so is not worth optimising
#   in_clinic          false if only tests and tools use it
#   tests              the sources of its test program
#   tests_use          more dependencies for those
#   test_needs         targets to build before the tests run
#   test_optimization  by default, '0'
hot_libraries = []
cold_libraries = []
clinic_uses = []
test_suites = {}
foreach module_folder : module_folders
  if not fs.is_dir(module_folder)
    continue # A student's copy leaves out what only instructors and authors need.
  endif
  subdir(module_folder)
  name = module.get('name', fs.name(module_folder))
  uses = module.get('uses', [])
  paths = {}
  foreach key : ['sources', 'embeds', 'tests']
    found = []
    foreach file : key != 'tests' or has_tests ? module.get(key, []) : []
      found += files(module_folder / file)
    endforeach
    paths += {key: found}
  endforeach

  library = []
  if paths['sources'] != []
    cold = module.get('cold', false)
    library = static_library(name, paths['sources'],
      paths['embeds'] == [] ? [] : embed.process(paths['embeds']),
      cpp_args: module.get('cpp_args', []), dependencies: uses,
      override_options: cold ? ['optimization=0'] : [], build_by_default: false)
    if module.get('in_clinic', true)
      cold_libraries += cold ? library : []
      hot_libraries += cold ? [] : library
      clinic_uses += uses
    endif
  endif
  module_dep = declare_dependency(
    include_directories: grader_include, dependencies: uses, link_with: library)
  set_variable(name + '_dep', module_dep)
  if paths['tests'] != []
    test_suites += {name: {
      'sources': paths['tests'],
      'dependencies': [module_dep, module.get('tests_use', [])],
      'depends': module.get('test_needs', []),
      'optimization': module.get('test_optimization', '0'),
    }}
  endif
endforeach

subdir('testing')

executable('simulator-benchmark', 'device/benchmark.cpp',
  dependencies: [compile_dep, device_dep], build_by_default: false)
run_target('record-conformance', command: [
  executable('recorder', 'device/conformance/record.cpp',
    dependencies: conformance_dep, build_by_default: false),
  meson.project_source_root()])
