module = {
  'uses': [report_dep],
  'cold': true,
  'sources': [
    'difference.cpp',
    'progress.cpp',
    'prose.cpp',
    'restart.cpp',
    'saves.cpp',
  ],
  'tests': [
    'difference_test.cpp',
    'progress_test.cpp',
    'prose_test.cpp',
    'restart_test.cpp',
    'saves_test.cpp',
  ],
}
