schema: 1
mutants:
  - line:    'who[k] = 0;'
    becomes:
      - ';'
      - 'who[k] = 1;'
    why: Every score beats minus infinity, so the first eight experts fill all eight places.
