module = {
  'uses': [compile_dep],
  'sources': ['element.cpp', 'engine.cpp', 'kernel.cpp', 'refusal.cpp', 'single_launch.cpp'],
}
