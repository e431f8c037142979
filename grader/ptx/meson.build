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
    'line_table.cpp',
    'parser.cpp',
    'plain_name.cpp',
    'scopes.cpp',
    'sections.cpp',
    'shared_shapes.cpp',
  ],
  'tests': [
    'debug_info_test.cpp',
    'invariants.cpp',
    'mutation_test.cpp',
    'parser_test.cpp',
  ],
}

# tools/fuzz builds this with Clang, sanitizers and libFuzzer's `main`.
if cpp.get_id() == 'clang'
  executable('fuzz', 'fuzz.cpp', 'invariants.cpp', module['sources'],
    dependencies: module['uses'], link_args: '-fsanitize=fuzzer', build_by_default: false)
endif
