module = {
  'uses': [check_dep],
  'sources': ['kernel_wording.cpp', 'wording.cpp'],
}
