# The programs that tools/package packs: one for each kind of CPU, from the same objects as `clinic`.
if get_option('b_sanitize') != 'none' or not archive_dep.found()
  subdir_done()
endif

# The shared libarchive would bring 35 MB of XML and Unicode libraries, and need glibc 2.36. The
# static one needs only some of the libraries that the shared one has, and the linker keeps those.
archive_folder = archive_dep.get_variable(pkgconfig: 'libdir', default_value: '')
archive_args = []
if fs.is_file(archive_folder / 'libarchive.a')
  archive_args = [archive_folder / 'libarchive.a'] + run_command('sh', '-c',
    'objdump -p "$0" | sed -n "s/ *NEEDED */-l:/p"', archive_folder / 'libarchive.so',
    check: true).stdout().split()
endif

# With the older kind of search path, the libraries that are packed also find each other.
packaged = static_library('packaged', '../../grader/publish/packaged.cpp',
  include_directories: grader_include, build_by_default: false)
programs = []
foreach kind, flags : cpu_flags
  programs += executable(kind == 'portable' ? 'clinic' : 'clinic-' + kind,
    link_whole: [hot_libraries[kind], labs_library, cold_libraries, cli_main, packaged],
    dependencies: clinic_uses, build_by_default: false,
    link_args: [exports, archive_args, '-s', '-Wl,--disable-new-dtags',
                '-Wl,--wrap=arc4random_buf,--wrap=archive_write_set_format_xar'],
    build_rpath: '$ORIGIN/../lib/kernel-clinic')
endforeach
alias_target('packaged-programs', programs, clinic)

test_suites += {'package': {
  'sources': files('package_test.cpp'), 'dependencies': [], 'depends': [programs, clinic]}}
