module = {
  'uses': [json_report_dep],
  'sources': [
    'blank.cpp',
    'difference.cpp',
    'parts.cpp',
    'progress.cpp',
    'prose.cpp',
    'restart.cpp',
    'saves.cpp',
  ],
  'tests': [
    'blank_test.cpp',
    'difference_test.cpp',
    'progress_test.cpp',
    'prose_test.cpp',
    'restart_test.cpp',
    'saves_test.cpp',
  ],
}
