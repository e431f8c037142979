module = {
  'uses': [compile_dep, device_dep],
  'tests': [
    'bounds_test.cpp',
    'language_test.cpp',
    'probe.cpp',
    'races_test.cpp',
    'unwritten_test.cpp',
    'waiting_test.cpp',
  ],
}
