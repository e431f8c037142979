# The toolkit may be NVIDIA's own, conda-forge's (under targets/) or Debian's (all of /usr).
# toolkit.cpp looks for the same layouts at run time.
if get_option('toolkit') != ''
  toolkit_candidates = [get_option('toolkit')]
else
  toolkit_candidates = []
  nvcc_on_path = find_program('nvcc', required: false)
  if nvcc_on_path.found()
    real_nvcc = run_command('readlink', '-f', nvcc_on_path.full_path(), check: true).stdout().strip()
    foreach program : [real_nvcc, nvcc_on_path.full_path()]
      toolkit_candidates += fs.parent(fs.parent(program))
    endforeach
  endif
  toolkit_candidates += '/usr/local/cuda'
endif

toolkit_target = 'targets' / (host_machine.cpu_family() == 'aarch64' ? 'sbsa' : 'x86_64') + '-linux'
toolkit = ''
foreach folder : toolkit_candidates
  foreach headers : [folder / toolkit_target / 'include', folder / 'include']
    if toolkit == '' and fs.is_file(headers / 'nvrtc.h') and fs.is_file(headers / 'cuda.h')
      toolkit = folder
      toolkit_headers = headers
    endif
  endforeach
endforeach
if toolkit == ''
  error('No CUDA Toolkit with nvrtc.h and cuda.h in ' + ' or '.join(toolkit_candidates) + '.\n'
    + 'Run tools/start to install one, or name its folder with -Dtoolkit=FOLDER.')
endif

# -isystem /usr/include would break the C++ library's #include_next.
cuda_headers_dep = declare_dependency(
  compile_args: toolkit_headers == '/usr/include' ? [] : ['-isystem' + toolkit_headers])
cuda_version = cpp.get_define('CUDA_VERSION',
  prefix: '#include <cuda.h>', dependencies: cuda_headers_dep).to_int()
if cuda_version < 12000
  error('The CUDA Toolkit in @0@ is version @1@; 12 or newer is needed.\n'.format(
    toolkit, cuda_version / 1000)
    + 'Run tools/start to install one, or name its folder with -Dtoolkit=FOLDER.')
endif
nvcc = find_program(toolkit / 'bin' / 'nvcc', required: false)

foreach word : cpp.cmd_array() # Such as: ccache g++ -m64
  if not word.startswith('-')
    host_compiler = word
  endif
endforeach

toolkit_paths = configuration_data()
toolkit_paths.set_quoted('CLINIC_TOOLKIT', toolkit)
toolkit_paths.set_quoted('CLINIC_TOOLKIT_TARGET', toolkit_target)
toolkit_paths.set_quoted('CLINIC_MULTIARCH', host_machine.cpu_family() + '-linux-gnu')
toolkit_paths.set_quoted('CLINIC_HOST_COMPILER', find_program(host_compiler).full_path())
configure_file(output: 'toolkit_paths.hpp', configuration: toolkit_paths)

module = {
  'uses': [check_dep, cuda_headers_dep, cpp.find_library('dl', required: false)],
  'sources': [
    'cache.cpp',
    'compiler.cpp',
    'diagnostics.cpp',
    'headers.cpp',
    'machine_fault.cpp',
    'messages.cpp',
    'nvcc.cpp',
    'nvrtc.cpp',
    'prelude.cpp',
    'server.cpp',
    'signature.cpp',
    'source.cpp',
    'toolkit.cpp',
  ],
  'tests': [
    'cache_test.cpp',
    'compiler_test.cpp',
    'debug_ptx_test.cpp',
    'headers_test.cpp',
    'machine_fault_test.cpp',
    'messages_test.cpp',
    'server_test.cpp',
    'signature_test.cpp',
    'source_test.cpp',
    'toolkit_test.cpp',
  ],
}
