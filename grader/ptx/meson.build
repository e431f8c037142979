module = {
  'uses': [support_dep],
  'sources': [
    'body.cpp',
    'constant.cpp',
    'debug_info.cpp',
    'declarations.cpp',
    'dwarf.cpp',
    'initialiser.cpp',
    'instructions.cpp',
    'labels.cpp',
    'lexer.cpp',
    'parser.cpp',
    'plain_name.cpp',
    'scopes.cpp',
    'shared_shapes.cpp',
  ],
  'tests': [
    'debug_info_test.cpp',
    'invariants.cpp',
    'mutation_test.cpp',
    'parser_test.cpp',
  ],
}
