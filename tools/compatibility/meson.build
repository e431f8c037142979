test_suites += {'compatibility': {
  'sources': files('compatibility_test.cpp'), 'dependencies': json_dep,
  'depends': clinic}}
