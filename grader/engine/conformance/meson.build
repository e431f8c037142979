module = {
  'uses': [gpu_dep, wording_dep],
  'sources': [
    'agreement.cpp',
    'answers.cpp',
    'arithmetic_forms.cpp',
    'asynchronous_forms.cpp',
    'collective_calls.cpp',
    'golden.cpp',
    'language_calls.cpp',
    'library_calls.cpp',
    'machine_forms.cpp',
    'matrix_forms.cpp',
    'notation.cpp',
    'operands.cpp',
    'random_kernels.cpp',
  ],
  'tests': ['agreement_test.cpp', 'conformance_test.cpp', 'operands_test.cpp'],
}
