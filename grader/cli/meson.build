cli_sources = [
  'check.cpp',
  'check_progress.cpp',
  'command.cpp',
  'doctor.cpp',
  'grade.cpp',
  'guidance.cpp',
  'health.cpp',
  'hint.cpp',
  'init.cpp',
  'lab_report.cpp',
  'list.cpp',
  'meson_run.cpp',
  'output_file.cpp',
  'profile.cpp',
  'reset.cpp',
  'solution.cpp',
  'trace.cpp',
  'trace_options.cpp',
  'trust.cpp',
  'watch.cpp',
]
cli_uses = [trace_dep, profile_report_dep, publish_dep, runtime_dep, study_dep]
if is_variable('course_dep')
  cli_sources += ['autograde.cpp', 'batch.cpp', 'batch_arguments.cpp', 'gradescope.cpp']
  cli_uses += course_dep
endif
if is_variable('audit_dep')
  cli_sources += ['audit.cpp', 'new_lab.cpp']
  cli_uses += audit_dep
endif

# The top meson.build lists the tests, because most of them run the program.
module = {'uses': cli_uses, 'sources': cli_sources}
