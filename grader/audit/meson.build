module = {
  'uses': [grade_dep, report_dep, dependency('yaml-cpp', include_type: 'system')],
  'sources': [
    'audit.cpp',
    'audit_text.cpp',
    'coverage.cpp',
    'equivalents.cpp',
    'mutants.cpp',
    'samples.cpp',
    'scaffold.cpp',
  ],
  'tests': [
    # The template is built and audited like any lab, so that a new lab always starts out sound.
    '../../tools/lab-template/labs/00-template/lab.cpp',
    'audit_test.cpp',
    'equivalents_test.cpp',
    'mutants_test.cpp',
    'scaffold_test.cpp',
  ],
}
