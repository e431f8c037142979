module = {
  'name': 'profile_report',
  'uses': [pictures_dep],
  'cold': true,
  'sources': ['profile_json.cpp', 'profile_outline.cpp', 'profile_text.cpp'],
}
