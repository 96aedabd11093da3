channels: [conda-forge, nodefaults]
dependencies:
  - python=3.13
  - antropy
  - boost-histogram
  - faiss-cpu
  - fast-histogram
  - matplotlib-base
  - numba
  - numpy
  - scikit-learn
  - scipy
  - threadpoolctl
  - volk
