module = {
  'uses': [support_dep],
  'sources': [
    'atomic.cpp',
    'bitwise.cpp',
    'comparison.cpp',
    'conversion.cpp',
    'floating.cpp',
    'integer.cpp',
    'opcode.cpp',
    'product.cpp',
    'real.cpp',
    'video.cpp',
  ],
  'tests': ['operation_test.cpp'],
}
