# These are built into the program. It builds any other lab in this folder when it needs to.
built_in = [
  '01-indexing',
  '02-shared-scope',
  '03-atomics',
  '04-reduction-stride',
  '05-block-leader',
  '06-bounds-guard',
  '07-row-pitch',
  '08-shared-init',
  '09-tile-barrier',
  '10-divergent-barrier',
  '11-odd-reduction',
  '12-warp-lockstep',
  '13-in-place-scan',
  '14-compaction',
  '15-coalescing',
  '16-bank-conflicts',
  '17-copy-bytes',
  '18-grid-size',
  '19-grid-barrier',
  '20-stream-order',
  '21-contention',
  '22-idle-gpu',
  '23-local-memory',
  '24-wide-loads',
  '25-round-trips',
  '26-matmul',
  '27-partial-warp',
  '28-softmax',
  '29-layer-norm',
  '30-async-copy',
  '31-tensor-tile',
  '32-attention',
]
lab_ids = run_command('sh', '-c',
  'for file in [0-9][0-9]-*/lab.cpp; do echo "${file%/*}"; done | grep -x "[a-z0-9-]*"',
  env: {'LC_ALL': 'C'}, check: false).stdout().split()
# A workbook that was made for students names its labs, so that Meson notices when more arrive.
chosen = fs.exists('chosen.txt') ? fs.read('chosen.txt').split() : lab_ids
if ready_made != ''
  subdir_done()
endif

# Only the cases are built. A kernel is compiled when it is graded, so it cannot break the build.
lab_sources = []
foreach id : built_in
  lab_sources += id in chosen ? id / 'lab.cpp' : []
endforeach
if lab_sources.length() > 0 and get_option('unity') != 'off'
  lab_sources = [custom_target('joined-labs', input: lab_sources, output: 'joined.cpp',
    command: [find_program('../grader/lab/join.sh'), '@INPUT@'], capture: true)]
endif
labs_library = lab_sources.length() == 0 ? [] : static_library('labs', lab_sources,
  dependencies: lab_dep.partial_dependency(includes: true, compile_args: true),
  cpp_args: quick_to_build, override_options: ['unity=off'] + lukewarm)
# Of the copies of a template or an inline function, the linker keeps the first that it meets. So
# whatever grades the labs links the optimised code first.
optimised_libraries = hot_libraries[cpu] + labs_library
labs_dep = declare_dependency(
  dependencies: lab_dep, link_whole: optimised_libraries, link_args: exports)
