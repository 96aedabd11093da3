"""Times rfprint beside what a Python user could pick instead. Run it with `make bench`.

`rfprint bench --keep` leaves a workload's inputs and answers in a folder. The module of the
workload's family reads them as a Problem, and lists its PEERS. A peer takes the problem's model,
does its untimed set-up (imports, compiling, indexing) and returns the function to time.
"""
