standin_sources = [
  'standin/copy_api.cpp',
  'standin/device_api.cpp',
  'standin/error_api.cpp',
  'standin/kernel_api.cpp',
  'standin/link.cpp',
  'standin/memory_api.cpp',
  'standin/stream_api.cpp',
]

module = {
  'uses': [engine_dep, report_dep],
  'embeds': standin_sources + ['standin/link.hpp', 'standin/wire.hpp', '../sim/target.hpp'],
  'sources': [
    'arena.cpp',
    'arguments.cpp',
    'buffers.cpp',
    'build.cpp',
    'build_log.cpp',
    'checkup.cpp',
    'copies.cpp',
    'crash.cpp',
    'fat_binary.cpp',
    'finding_log.cpp',
    'interruption.cpp',
    'launcher.cpp',
    'lessons.cpp',
    'modules.cpp',
    'progress.cpp',
    'server.cpp',
    'sites.cpp',
  ],
  'tests': ['arena_test.cpp', 'checkup_test.cpp', 'fat_binary_test.cpp'],
  # Nothing links this. It is built with the tests, for the compiler's warnings and for clang-tidy.
  'test_needs': static_library('standin', standin_sources,
    include_directories: grader_include, dependencies: cuda_headers_dep,
    override_options: ['cpp_std=c++17', 'optimization=0'], build_by_default: false),
}
