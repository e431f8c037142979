# Warnings slow the first build down and are of no use to a student. tools/check turns them on.
project('kernel-clinic',
  version: '1.0.0',
  meson_version: '>=1.0.1',
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=0',
                    'b_staticpic=false', 'unity=on', 'unity_size=1000'])

fs = import('fs')
has_tests = fs.exists('tools/check') # A student's copy has none of the grader's tests.

# `clinic init` leaves in a workbook either itself or a link to itself. If that runs, nothing is built.
ready_made = run_command('bash', '-c', 'source tools/lib/program.sh && ready_made_program',
  check: false).stdout().strip()
if ready_made != ''
  subdir('labs')
  run_command('ln', '-sfr', meson.project_source_root() / ready_made,
    meson.project_build_root() / 'clinic', check: true)
  clinic = find_program(meson.project_build_root() / 'clinic')
else
  add_languages('cpp', native: false)
  subdir('grader')
  subdir('labs')
  clinic = executable('clinic', link_whole: [optimised_libraries, cold_libraries, cli_main],
    dependencies: clinic_uses, link_args: [exports, quick_to_start], install: true)
  subdir('tools')
endif

# Plain `meson test` grades the workbook. `meson test --suite grader` tests the grader itself.
# `meson dist` tries its tarball with a plain run, where the starters must fail and all else pass.
in_dist_trial = meson.project_source_root().contains('/meson-private/dist-unpack/')
add_test_setup('workbook', exclude_suites: ['grader'], is_default: not in_dist_trial)
# Only a verbose test shows its output. The grader has its own time-outs, and uses every core.
foreach id : lab_ids
  test(id, clinic, args: ['meson-test', id, meson.project_build_root() / 'test-notes'],
    env: {'MALLOC_PERTURB_': '0'}, # Meson's default only slows a grade down.
    workdir: meson.project_source_root(), verbose: true, is_parallel: false, timeout: 0,
    should_fail: in_dist_trial)
endforeach

if not has_tests
  subdir_done()
endif
subdir('tools/compatibility')
subdir('tools/packaging')
test_suites += {'cli': {
  'sources': files(
    'grader/cli/audit_test.cpp',
    'grader/cli/check_test.cpp',
    'grader/cli/grade_test.cpp',
    'grader/cli/guidance_test.cpp',
    'grader/cli/health_test.cpp',
    'grader/cli/main_test.cpp',
    'grader/cli/meson_run_test.cpp',
    'grader/cli/profile_test.cpp',
    'grader/cli/trace_test.cpp',
    'grader/cli/watch_test.cpp',
  ),
  'dependencies': cli_dep, 'depends': [clinic, mock_driver_built]}}
test_suites += {'labs': {
  'sources': files('grader/cli/labs_test.cpp'), 'dependencies': [audit_dep, labs_dep],
  'per_lab': true}}
test_suites += {'batch': {
  'sources': files('grader/cli/batch_test.cpp'), 'dependencies': course_dep, 'depends': clinic}}
test_suites += {'golden': {
  'sources': files('grader/cost/golden_test.cpp'), 'dependencies': compile_dep, 'depends': clinic}}
test_suites += {'handouts': {
  'sources': files('grader/cli/handouts_test.cpp'), 'dependencies': support_dep, 'depends': clinic}}
test_suites += {'site': {'sources': files('grader/cli/site_test.cpp'), 'dependencies': support_dep}}
test_suites += {'publish': {
  'sources': files('grader/cli/gradescope_test.cpp', 'grader/cli/init_test.cpp'),
  'dependencies': [course_dep, labs_dep], 'depends': clinic}}
test_suites += {'own-labs': {
  'sources': files('grader/cli/own_labs_test.cpp'), 'dependencies': course_dep, 'depends': clinic}}
test_suites += {'student-build': {
  'sources': files('grader/cli/init_build_test.cpp'), 'dependencies': [], 'depends': clinic}}
test_suites += {'traces': {
  'sources': files('grader/cli/trace_samples_test.cpp'),
  'dependencies': [audit_dep, labs_dep, pictures_dep, trace_dep],
  'per_lab': true}}
test_suites += {'properties': {
  'sources': files('grader/cli/properties_test.cpp'),
  'dependencies': [audit_dep, labs_dep, runtime_dep],
  'per_lab': true}}
# These grade a thousand samples and mutants, profile a hundred kernels, or build or pack the grader
# again, through code that the other suites run too. The site's suite runs none of the grader's code.
bulk = ['golden', 'labs', 'own-labs', 'package', 'properties', 'site', 'student-build', 'traces']
foreach name, suite : test_suites
  test('grader-' + name,
    executable(name + '-tests', suite['sources'],
      dependencies: [suite['dependencies'], testing_dep], link_args: quick_to_start,
      override_options: ['optimization=' + suite.get('optimization', '0')],
      build_by_default: false),
    depends: suite.get('depends', []),
    suite: ['grader', name in bulk ? 'bulk' : [], suite.get('per_lab', false) ? 'per-lab' : []],
    env: name == 'compile' ? {'CLINIC_COMPILE_CACHE': ''} : {}, # It tests the compilers' runs.
    timeout: 1800)
endforeach
