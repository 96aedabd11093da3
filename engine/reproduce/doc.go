// Package reproduce runs the experiments of the two papers that rfprint
// implements, and sets its figures beside theirs:
//
//   - "Specific Emitter Identification Based on the Natural Measure", and
//   - Bihl et al. (2020), on GRLVQI with other distances.
//
// Neither paper's recordings are public, so every signal is simulated. Each
// [Result] says what was simulated, reconstructed or fitted. Apart from timings,
// a seed gives the same figures on any number of threads.
package reproduce
