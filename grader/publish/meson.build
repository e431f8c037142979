module = {
  'uses': [lab_dep, study_dep],
  'sources': ['student_copy.cpp'],
}
