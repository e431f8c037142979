module = {
  'uses': [engine_dep, wording_dep],
  'tests': [
    'bounds_test.cpp',
    'copies_test.cpp',
    'gates_test.cpp',
    'language_test.cpp',
    'matrices_test.cpp',
    'numbers_test.cpp',
    'probe.cpp',
    'races_test.cpp',
    'unwritten_test.cpp',
    'waiting_test.cpp',
  ],
}
