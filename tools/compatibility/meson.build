# The program as an author would build it, with labs that were written for release 1.0.
authors_clinic = executable('clinic',
  '1.0/author/labs/97-from-new-lab/lab.cpp',
  '1.0/author/labs/98-every-name/lab.cpp',
  link_whole: [hot_libraries, cold_libraries, cli_main], dependencies: [clinic_uses, lab_dep],
  override_options: ['optimization=0', 'unity=off'], build_by_default: false)

test_suites += {'compatibility': {
  'sources': files('compatibility_test.cpp'), 'dependencies': json_dep,
  'depends': [clinic, authors_clinic]}}
