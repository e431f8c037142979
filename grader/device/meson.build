module = {
  'uses': [check_dep],
  'sources': ['element.cpp', 'simulator.cpp'],
}
