module = {
  'uses': [cost_dep],
  'sources': [
    'constants.cpp',
    'element.cpp',
    'engine.cpp',
    'kernel.cpp',
    'refusal.cpp',
    'single_launch.cpp',
  ],
}
