module = {
  'uses': [sim_dep],
  'sources': [
    'barriers.cpp',
    'bounds.cpp',
    'counter.cpp',
    'ending.cpp',
    'finding.cpp',
    'inspection.cpp',
    'names.cpp',
    'ordering.cpp',
    'race.cpp',
    'stale_loads.cpp',
    'unwritten.cpp',
    'view.cpp',
  ],
  'tests': ['counter_test.cpp', 'race_test.cpp'],
  'test_optimization': '1',
}
