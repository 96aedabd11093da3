package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/rfprint/rfprint/asm/simd"
)

// families maps the start of the generated files' names to their kernels.
var families = map[string][]simd.Func{
	"signal":      {convertU8, convertI8, convertI16, blockMoments, power, magnitude, above, filter, halve, mix, phaseSteps, sum, dot, correlate, largestBits, pairSums, groupPowers, groupEnergies, ranks},
	"fingerprint": {extremes, countBins, countPatterns, descents, polar, wrapSteps, powerSums, phaseSums, shapes},
	"search": {
		squaredDistances, pairedDistances, project, weightedProducts, standardize, offsets, narrowOffsets, countTotals, logRatios, emptyBins, refill, roundToPairs,
		productInt16, productFloat32, productFloat64, contenders, laneMinima, firstAtMost, renormalize, prototypeDistances, movePrototypes, moveNominally, leastOfFew,
	},
}

func main() {
	log.SetFlags(0)
	for family, funcs := range families {
		files, err := simd.Files(family, funcs)
		if err != nil {
			log.Fatal(err)
		}
		for name, text := range files {
			if err := os.WriteFile(filepath.Join("..", "kernels", name), text, 0o644); err != nil {
				log.Fatal(err)
			}
		}
	}
}
