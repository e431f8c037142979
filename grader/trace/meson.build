module = {
  'uses': [grade_dep],
  'cold': true,
  'sources': ['arrays.cpp', 'recorder.cpp', 'survey.cpp', 'tracer.cpp'],
  'tests': ['tracer_test.cpp'],
}
