module = {
  'name': 'profile_report',
  'uses': [pictures_dep],
  'embeds': ['profile.css'],
  'sources': [
    'profile_outline.cpp',
    'profile_page.cpp',
    'profile_text.cpp',
    'roofline.cpp',
    'shaded_source.cpp',
  ],
  'tests': ['profile_page_test.cpp'],
}
