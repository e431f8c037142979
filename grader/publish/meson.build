module = {
  'uses': [lab_dep],
  'cold': true,
  'sources': ['student_copy.cpp'],
}
