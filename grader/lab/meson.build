module = {
  'uses': [engine_dep],
  'sources': [
    'expected.cpp',
    'handout.cpp',
    'lab.cpp',
    'limit.cpp',
    'own_labs.cpp',
    'plan.cpp',
    'setup.cpp',
    'sweep.cpp',
    'trust.cpp',
    'values.cpp',
    'workbook.cpp',
  ],
  'tests': [
    'constant_test.cpp',
    'expected_test.cpp',
    'handout_test.cpp',
    'plan_test.cpp',
    'setup_test.cpp',
  ],
}
