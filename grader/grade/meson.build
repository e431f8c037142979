module = {
  'uses': [gpu_dep, runtime_dep],
  'sources': [
    'case_cache.cpp',
    'diagnosis.cpp',
    'gpu_runs.cpp',
    'grader.cpp',
    'judging.cpp',
    'kernel_builder.cpp',
    'score.cpp',
    'simulation.cpp',
    'speed.cpp',
    'symptoms.cpp',
  ],
  'test_needs': mock_driver_built,
  'tests': ['grader_test.cpp', 'host_lab_test.cpp', 'speed_test.cpp'],
}
