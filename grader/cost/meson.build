module = {
  'uses': [compile_dep],
  'sources': [
    'accesses.cpp',
    'assembler.cpp',
    'bottleneck.cpp',
    'caches.cpp',
    'estimate.cpp',
    'known_bits.cpp',
    'prices.cpp',
    'profile.cpp',
    'profiler.cpp',
    'waits.cpp',
    'sampler.cpp',
  ],
  'tests': ['sampler_test.cpp'],
}
