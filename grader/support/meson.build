module = {
  'uses': [fmt_dep, dependency('threads')],
  'sources': [
    'channel.cpp',
    'child.cpp',
    'confinement.cpp',
    'dates.cpp',
    'files.cpp',
    'parallel.cpp',
    'process.cpp',
    'role.cpp',
    'text.cpp',
  ],
  'tests': [
    'child_test.cpp',
    'confinement_test.cpp',
    'dates_test.cpp',
    'files_test.cpp',
    'parallel_test.cpp',
    'process_test.cpp',
    'random_test.cpp',
    'text_test.cpp',
  ],
}
