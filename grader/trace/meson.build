module = {
  'uses': [grade_dep],
  'sources': [
    'arrays.cpp',
    'host_history.cpp',
    'host_tracer.cpp',
    'recorder.cpp',
    'recording.cpp',
    'survey.cpp',
    'trace.cpp',
    'tracer.cpp',
  ],
  'tests': ['tracer_test.cpp'],
}
