module = {
  'uses': [grade_dep],
  'sources': ['arrays.cpp', 'recorder.cpp', 'survey.cpp', 'tracer.cpp'],
  'tests': ['tracer_test.cpp'],
}
