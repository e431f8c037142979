# Your decisions for this assignment. Edit, and run the same command again: nothing is regraded.
schema: 1

# lab_weights:              # each lab's share of the total; 1 where not given
#   01-indexing: 2

# check_weights:            # for one lab, or for all; they add up to 100
#   all: {reported: 10, shapes: 40, edges: 20, budget: 20, scale: 10}

# due: 2031-03-04 23:59     # for downloads that give times; Canvas marks lateness itself
# late_penalty: 10          # per cent of a late lab's score
# upload_missing_as_zero: true

# students:                 # by student_id, as in grades.csv
#   "4101":
#     scores: {01-indexing: 85}   # final: a number, or excused
#     due: 2031-03-07 23:59
#     late: false
#     ignore: [kernel-old.cu]
#     handed_in_as: "61207"
#     note: shown to staff only

check_weights:
  all: {reported: 5, shapes: 30, edges: 20, budget: 25, scale: 20}
students:
  sample_0002:
    scores: {01-indexing: 42}
    note: A sample of an override.
