module = {
  'name': 'json_report',
  'uses': [json_dep, profile_report_dep],
  'sources': ['json.cpp', 'profile_json.cpp'],
  'tests': ['json_test.cpp'],
}
