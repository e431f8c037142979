module = {
  'sources': [
    'atomic.cpp',
    'bitwise.cpp',
    'comparison.cpp',
    'conversion.cpp',
    'floating.cpp',
    'integer.cpp',
    'opcode.cpp',
    'operation.cpp',
    'real.cpp',
    'video.cpp',
  ],
  'tests': ['operation_test.cpp'],
}
