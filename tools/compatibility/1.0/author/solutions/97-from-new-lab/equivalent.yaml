schema: 1
mutants:
  # solutions/97-from-new-lab/kernel.cu:11
  - line:    '__syncthreads();'
    becomes: ';'
    why: The other barrier does the work.
  # solutions/97-from-new-lab/kernel.cu:11
  - line:    '__syncthreads();'
    becomes: '__syncwarp();'
    why: The other barrier does the work.
  # solutions/97-from-new-lab/kernel.cu:12
  - line:    '__syncthreads();'
    becomes: ';'
    occurrence: 2
    why: The other barrier does the work.
  # solutions/97-from-new-lab/kernel.cu:12
  - line:    '__syncthreads();'
    becomes: '__syncwarp();'
    occurrence: 2
    why: The other barrier does the work.
