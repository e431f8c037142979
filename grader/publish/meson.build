module = {
  'uses': [lab_dep, study_dep],
  'cold': true,
  'sources': ['student_copy.cpp'],
}
