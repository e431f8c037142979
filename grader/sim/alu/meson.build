module = {
  # Nothing reads errno or the floating-point flags, and keeping them would stop vectorisation.
  'cpp_args': ['-fno-math-errno', '-fno-trapping-math'],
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
