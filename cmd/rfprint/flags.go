package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/recording"
)

// addRecordingFlags adds what a user may say about recordings.
func addRecordingFlags(cmd *cobra.Command, h *recording.Hints) {
	cmd.Flags().StringVar(&h.Type, "type", "", "the samples' `TYPE`, such as cu8, ci16 or cf32 (default from the header or the name)")
	valueFlag(cmd, &h.RateHz, "rate", "the sample rate in `HZ`, such as 250k or 2e6 (default likewise)", recording.ParseHertz)
	valueFlag(cmd, &h.CenterHz, "center", "the centre frequency in `HZ`, such as 433.92M (default likewise)", recording.ParseHertz)
	cmd.Flags().StringVar(&h.Channel, "channel", "", "which `SIGNAL` of several in a file: a number from 0, iq for two real channels, or a name")
	cmd.Flags().BoolVar(&h.Checksum, "checksum", false, "check SigMF's SHA-512 sums")
	complete(cmd, "type", "cu8", "ci8", "ci16", "cu16", "ci32", "cf32", "cf64", "ri16", "rf32")
}

// addDataFlags adds what a user may say about labelled data. Pass o to app.loadData.
func addDataFlags(cmd *cobra.Command, o *dataset.Options) {
	cmd.Flags().StringVar(&o.Label, "label", "", "the `COLUMN` of a table or manifest, or the variable beside an array, that names the device (default label or device)")
	cmd.Flags().StringArrayVar(&o.Labels, "labels", nil, "label bursts from this `FILE`: what rtl_433 -F json printed, or a label for each row of an array")
	addRecordingFlags(cmd, &o.Hints)
}

func addCutFlag(cmd *cobra.Command, cut *burst.Cut) {
	textFlag(cmd, cut, "cut", "`HOW` to find bursts: auto, detect, whole (one a file), or the length of back-to-back bursts")
	complete(cmd, "cut", "auto", "detect", "whole")
}

// addHistogramFlags adds the part of addFeatureFlags that a histogram needs.
func addHistogramFlags(cmd *cobra.Command, cut *burst.Cut, r *fingerprint.Recipe) {
	addCutFlag(cmd, cut)
	textFlag(cmd, &r.Region, "region", "the `PART` of a burst to describe: auto, transient, START:END in samples, or whole")
	complete(cmd, "region", "auto", "transient", "whole")
	countFlag(cmd, &r.Histogram.Bins, "bins", "histogram: `N` bins (default 100)")
}

// addFeatureFlags adds the choices that lead from a recording to fingerprints.
func addFeatureFlags(cmd *cobra.Command, cut *burst.Cut, r *fingerprint.Recipe) {
	textFlag(cmd, &r.Features, "features", "auto, or a `LIST` of traits, rfdna, histogram and entropy")
	complete(cmd, "features", "auto", "traits", "rfdna", "histogram", "entropy")
	addHistogramFlags(cmd, cut, r)
	countFlag(cmd, &r.RFDNA.Regions, "regions", "rfdna: `N` equal pieces of the region (default 20, or fewer in a short one)")
	setFlag(cmd, &r.RFDNA.Responses, "responses", "rfdna", "amplitude", "phase", "frequency")
	setFlag(cmd, &r.RFDNA.Statistics, "statistics", "rfdna", "variance", "skewness", "kurtosis")
	cmd.Flags().BoolVar(&r.RFDNA.KeepCarrier, "keep-carrier", false, "rfdna: leave the mean frequency in the phase")
	cmd.Flags().BoolVar(&r.RFDNA.PeakNormalize, "peak-normalize", false, "rfdna: divide each response by its largest magnitude")
	countFlag(cmd, &r.Entropy.Order, "entropy-order", "entropy: `N` values in a pattern (default 3)")
	countFlag(cmd, &r.Entropy.Delay, "entropy-delay", "entropy: `N` samples between them (default 1)")
}

// addMethodFlag adds --method, for a command that takes just one.
func addMethodFlag(cmd *cobra.Command, method *classify.Method) {
	valueFlag(cmd, method, "method", "the classifier's `NAME`: "+oneOf(methodNames()), parseMethod)
	complete(cmd, "method", methodNames()...)
}

func methodNames() []string {
	names := []string{"auto"}
	for _, method := range model.Methods() {
		names = append(names, string(method))
	}
	return names
}

// parseMethod returns the empty method for auto.
func parseMethod(text string) (classify.Method, error) {
	i, err := indexOf(text, methodNames())
	if i < 1 {
		return "", err
	}
	return model.Methods()[i-1], nil
}

// addTrainingFlags adds every choice of training but the method. Pass o to app.training.
func addTrainingFlags(cmd *cobra.Command, o *model.Options) {
	addFeatureFlags(cmd, &o.Cut, &o.Recipe)
	addFalseRejectFlag(cmd, &o.FalseReject, "0.02")
	c, flags := &o.Classifier, cmd.Flags()
	distances := []string{"euclidean", "cosine"}
	valueFlag(cmd, &c.Distance, "distance", "lvq, knn: the distance's `NAME`, euclidean or cosine", func(text string) (classify.Distance, error) {
		i, err := indexOf(text, distances)
		return []classify.Distance{classify.Euclidean{}, classify.Cosine{}}[max(i, 0)], err
	})
	complete(cmd, "distance", distances...)
	flags.BoolVar(&c.Tune, "tune", false, "lvq: search for the learning rates first (GRLVQI-SD)")
	countFlag(cmd, &c.Prototypes, "prototypes", "lvq: `N` prototypes for each device (default chosen from the data)")
	valueFlag(cmd, &c.Epochs, "epochs", "lvq: `N` passes over the data; 0 keeps the starting point (default 30)", func(text string) (int, error) {
		if text == "0" {
			return -1, nil
		}
		return parseCount(text)
	})
	countFlag(cmd, &c.Batch, "batch", "lvq: `N` bursts in a step (default 1, or 256 for a large model)")
	flags.BoolVar(&c.Nominal, "nominal", false, "lvq: the learning rates and plain gradient steps of the literature")
	flags.BoolVar(&c.SquaredCost, "squared-cost", false, "lvq: square both distances in their relative difference")
	flags.BoolVar(&c.PlainMDA, "plain-mda", false, "mda: no shrinkage")
	countFlag(cmd, &c.Neighbours, "neighbours", "knn: `N` neighbours vote (default 4)")
	countFlag(cmd, &o.Pool, "pool", "kld: add the histograms of `N` consecutive bursts (default 1)")
}

// training completes the options that addTrainingFlags filled.
func (a *app) training(o model.Options) model.Options {
	o.Classifier.Seed, o.Listener = a.seed, a.listener()
	return o
}

func addFalseRejectFlag(cmd *cobra.Command, rate *float64, byDefault string) {
	usage := "set the limit to refuse at most this `RATE` of an owner's bursts, such as 0.05 or 5% (default " + byDefault + ")"
	valueFlag(cmd, rate, "false-reject", usage, func(text string) (float64, error) {
		number, isPercent := strings.CutSuffix(text, "%")
		share, err := strconv.ParseFloat(number, 64)
		if isPercent {
			share /= 100
		}
		if err != nil || !(share > 0 && share < 1) {
			return 0, errors.New("give a share between 0 and 1, such as 0.05 or 5%")
		}
		return share, nil
	})
}
