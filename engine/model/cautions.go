package model

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/internal/words"
)

// CautionKind says what a caution is about, for programs. Its words may change, and its kind does not.
type CautionKind string

// The kinds of caution.
const (
	CautionUnkeyed   CautionKind = "unkeyed"    // the signal has no two levels
	CautionRegion    CautionKind = "region"     // the region can hold an id
	CautionUntested  CautionKind = "untested"   // nothing could be held out
	CautionDivided   CautionKind = "divided"    // one recording is on both sides of the split
	CautionConfused  CautionKind = "confused"   // two devices cannot be told apart
	CautionUnequal   CautionKind = "unequal"    // KLD favours the device with the fewest bursts
	CautionClipped   CautionKind = "clipped"    // the receiver was overdriven
	CautionLeftOut   CautionKind = "left_out"   // most of a device's bursts were
	CautionByCarrier CautionKind = "by_carrier" // accuracy rests on the carrier
	CautionByPower   CautionKind = "by_power"   // received power alone would do as well
)

type caution struct {
	kind CautionKind
	text string
}

func cautionf(kind CautionKind, format string, args ...any) caution {
	return caution{kind, fmt.Sprintf(format, args...)}
}

// cautions returns the reasons why a model's figures may mislead.
func (c *course) cautions(ctx context.Context, m *compute.Machine, best choice, s Summary) ([]caution, error) {
	ofRegion := lists.Map(c.regionCautions, func(text string) caution { return caution{CautionRegion, text} })
	cautions := slices.Concat(ofRegion, splitCautions(best, c.devices), pairCautions(best.outcomes, c.devices))
	if bursts := lists.Map(s.Devices, func(d DeviceSummary) int { return d.Bursts }); s.Method == KLD && 2*slices.Max(bursts) > 3*slices.Min(bursts) {
		cautions = append(cautions, cautionf(CautionUnequal, "The devices have unequal numbers of bursts, and kld's rule for empty bins favours the one with the fewest. "+
			"Record equally many, or use --pool or fewer --bins."))
	}
	if c.front == nil {
		return cautions, nil
	}
	cautions = slices.Concat(signalCautions(&best.front.Plan), cautions, c.burstCautions(s))
	chance := 1 / float64(len(c.devices))
	if s.Named.Value < chance+0.2*(1-chance) || len(c.devices) == 1 {
		return cautions, nil
	}
	if l := layoutOf(best.front, len(best.examples[0].values())); l.traits > 0 {
		without := chance
		if l.width > 1 {
			rest := layout{width: l.width - 1, traits: l.traits - 1, keyed: l.keyed, bitEffects: l.bitEffects[1:]}
			var err error
			if without, err = accuracyOf(ctx, m, project(best.examples, lists.Sequence(l.width)[1:]), best, rest, best.method); err != nil {
				return nil, err
			}
		}
		if without < s.Named.Value-0.25*(s.Named.Value-chance) {
			cautions = append(cautions, cautionf(CautionByCarrier, "Accuracy rests on the carrier frequency: without it, %.0f%% are named right (chance is %.0f%%). "+
				"A radio tuned to a device's carrier can pass as that device, and another receiver shifts every carrier.", 100*without, 100*chance))
		}
	}
	levels := lists.Map(best.examples, func(e example) example { e.copies = [][]float64{{e.levelDB}}; return e })
	byPower, err := accuracyOf(ctx, m, levels, best, layout{width: 1}, classify.Options{Method: classify.MDA})
	if byPower >= s.Named.Value-0.05 {
		cautions = append(cautions, cautionf(CautionByPower, "Received power alone would name %.0f%% of these bursts, so they cannot show that the model "+
			"knows the radios and not their places. Record the devices from other distances too.", 100*byPower))
	}
	return cautions, err
}

func accuracyOf(ctx context.Context, m *compute.Machine, examples []example, like choice, l layout, method classify.Options) (float64, error) {
	t, err := newTrial(ctx, m, examples, like.trial.devices, l, false)
	if err != nil {
		return 0, err
	}
	method.Tune = false
	outcomes, err := t.run(ctx, m, method)
	return verdictsOf(outcomes, t.devices).Balanced().Value, err
}

func signalCautions(p *fingerprint.Plan) []caution {
	switch {
	case !p.NeedsSignal() || p.Signal.Keyed():
		return nil
	case p.Signal.Shared == 0:
		return []caution{{CautionUnkeyed, "The signal has no two levels to measure traits on, and its bursts do not begin alike, " +
			"so the model falls back on the mean frequency and the turn-on."}}
	}
	return []caution{cautionf(CautionUnkeyed, "The signal has no two levels to measure traits on, so the model falls back on the %d samples that all bursts begin with.", p.Signal.Shared)}
}

// regionCautions says whether a region that the user chose can read the devices' ids.
func regionCautions(m *compute.Machine, p *fingerprint.Plan, s specimens) []string {
	if !p.UsesRegion() || p.Region.Kind <= fingerprint.Transient {
		return nil
	}
	bit := p.Signal.FirstDeviceBit(m.Kernels(), s.bursts, s.devices)
	if bit < 0 || p.Region.Kind == fingerprint.Span && p.Region.End <= bit {
		return nil
	}
	return []string{fmt.Sprintf("The region %s holds bits that differ between the devices, from about sample %d, so the model may read "+
		"their ids and not their radios. Whoever copies an id could pass. Use --region auto.", p.Region, bit)}
}

func splitCautions(best choice, devices []string) []caution {
	switch split := best.trial.split; {
	case len(split.Folds) == 0:
		return []caution{{CautionUntested, "No device has two bursts, so nothing could be held out, and the limit for unknown is a guess. Record more."}}
	case len(split.Divided) > 0:
		return []caution{cautionf(CautionDivided, "Only one recording or session of %s could be used, so its own bursts were held out, and the figures "+
			"are optimistic. Record again on another day, or name the sessions if there were several.", words.List(take(devices, split.Divided)))}
	}
	return nil
}

func pairCautions(outcomes []outcome, devices []string) []caution {
	const confused, listed = 0.2, 5
	tested, swaps := make([]float64, len(devices)), map[[2]int]float64{}
	for _, o := range outcomes {
		tested[o.device]++
	}
	for _, o := range outcomes {
		if named := o.named[0]; named != o.device && named >= 0 {
			swaps[[2]int{min(o.device, named), max(o.device, named)}] += 0.5 / tested[o.device]
		}
	}
	maps.DeleteFunc(swaps, func(_ [2]int, share float64) bool { return share < confused })
	pairs := slices.SortedFunc(maps.Keys(swaps), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	cautions := lists.Map(pairs[:min(len(pairs), listed)], func(pair [2]int) caution {
		return cautionf(CautionConfused, "%q and %q cannot be told apart: %.0f%% of their held-out bursts went to the other.", devices[pair[0]], devices[pair[1]], 100*swaps[pair])
	})
	if len(pairs) > listed {
		cautions = append(cautions, cautionf(CautionConfused, "Neither can %d more pairs.", len(pairs)-listed))
	}
	return cautions
}

func (c *course) burstCautions(s Summary) (cautions []caution) {
	clipped := 0
	for _, e := range c.examples {
		if e.clipped {
			clipped++
		}
	}
	if 10*clipped > len(c.examples) {
		cautions = append(cautions, cautionf(CautionClipped, "%d of %d bursts clip, which hides their amplitude. Lower the receiver's gain.", clipped, len(c.examples)))
	}
	var poor []string
	for _, d := range s.Devices {
		if d.LeftOut > 3*d.Bursts {
			poor = append(poor, d.Name)
		}
	}
	if len(poor) > 0 {
		cautions = append(cautions, cautionf(CautionLeftOut, "Most bursts of %s were left out: they are cut off, too weak, or another kind of signal.", words.List(poor)))
	}
	return cautions
}
