module = {
  'uses': [cost_dep],
  'sources': ['kernel_wording.cpp', 'speed_wording.cpp', 'stream_wording.cpp', 'wording.cpp'],
}
