module = {
  'uses': [compile_dep, lab_dep, wording_dep],
  'embeds': ['page.css'],
  'sources': [
    'columns.cpp',
    'finding_text.cpp',
    'html.cpp',
    'outline.cpp',
    'program.cpp',
    'style.cpp',
    'terminal.cpp',
  ],
  'tests': [
    'finding_text_test.cpp',
    'html_test.cpp',
    'printed_text_test.cpp',
    'style_test.cpp',
    'terminal_test.cpp',
  ],
}
