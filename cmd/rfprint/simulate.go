package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/internal/words"
)

type simulateFlags struct {
	out                                 string
	devices, recordings, bursts, length int
	day, bits                           int
	rateHz, snrDB, warmingC             float64
}

func (a *app) simulateCommand() *cobra.Command {
	f := simulateFlags{devices: 5, day: 1}
	kinds := slices.Concat(simulate.Kinds(), simulate.SeriesKinds())
	cmd := &cobra.Command{
		Use:   "simulate KIND -o DIR",
		Short: "Write labelled SigMF recordings of imperfect radios",
		Long: "Write labelled SigMF recordings of imperfect radios, in a folder for each device.\n" +
			"The seed draws the radios. Accuracy on them does not predict accuracy on real ones.\n\n" +
			paragraph("Radios", strings.Join(simulate.Kinds(), ", ")) +
			strings.TrimSpace(paragraph("Series", strings.Join(simulate.SeriesKinds(), ", "))),
		Example: `  rfprint simulate zwave -o monday
  rfprint simulate zwave -o tuesday --day 2 --devices 6 --warming -10 --snr 15
  rfprint simulate chaos -o orbits`,
		Args:      takes(1, 1),
		ValidArgs: kinds,
		RunE: func(cmd *cobra.Command, args []string) error {
			i, err := indexOf(args[0], kinds)
			if err != nil {
				return fmt.Errorf("there is no kind %q; %w", args[0], err)
			}
			write, foreign := a.writeRadios, []string{"length"}
			if slices.Contains(simulate.SeriesKinds(), kinds[i]) {
				write, foreign = a.writeSeries, []string{"devices", "bursts", "day", "snr", "warming", "bits", "rate"}
			}
			if k := slices.IndexFunc(foreign, cmd.Flags().Changed); k >= 0 {
				return fmt.Errorf("--%s does not apply to %s; leave it out", foreign[k], kinds[i])
			}
			return write(cmd.Context(), kinds[i], f)
		},
	}
	cmd.Flags().StringVarP(&f.out, "output", "o", "", "write into this `DIR`")
	require(cmd, "output", "a folder to write into, such as -o sim")
	countFlag(cmd, &f.devices, "devices", "`N` devices; more of one seed begin with the same ones (default 5)")
	countFlag(cmd, &f.recordings, "recordings", "`N` recordings of each (default 8)")
	countFlag(cmd, &f.bursts, "bursts", "`N` bursts in each recording (default 4)")
	countFlag(cmd, &f.day, "day", "record the same radios on day `N`, with other noise and data (default 1)")
	cmd.Flags().Float64Var(&f.snrDB, "snr", 25, "a burst's power over the noise in the whole band, in `DB`")
	cmd.Flags().Float64Var(&f.warmingC, "warming", 0, "the radios' temperature, in `DEGREES` Celsius above the usual")
	countFlag(cmd, &f.bits, "bits", "quantise to `N` bits; 8 is an RTL-SDR (default floats)")
	valueFlag(cmd, &f.rateHz, "rate", "the sample rate in `HZ` (default the kind's own)", recording.ParseHertz)
	countFlag(cmd, &f.length, "length", "a series: `N` samples in each orbit (default 20000)")
	return cmd
}

func (a *app) writeRadios(ctx context.Context, kind string, f simulateFlags) error {
	const mostDevices = 1 << 20
	protocol, err := simulate.Named(kind)
	if err != nil {
		return err
	}
	if f.devices > mostDevices {
		return fmt.Errorf("cannot simulate %d devices; give at most %d", f.devices, mostDevices)
	}
	c := simulate.NewCampaign(protocol, f.devices, a.seed)
	c.Recordings, c.Bursts = cmp.Or(f.recordings, c.Recordings), cmp.Or(f.bursts, c.Bursts)
	c.Scene.SNRdB, c.Scene.WarmingC, c.Scene.Bits, c.Scene.RateHz = f.snrDB, f.warmingC, f.bits, cmp.Or(f.rateHz, c.Scene.RateHz)
	c.Scene.Seed = onDay(c.Scene.Seed, f.day)
	if err := c.Write(ctx, a.machine, f.out); err != nil {
		return err
	}
	a.notef("wrote %s: %s, each with %s of %s", f.out, words.Counted(f.devices, "device"), words.Counted(c.Recordings, "recording"), words.Counted(c.Bursts, "burst"))
	return nil
}

// onDay keeps a later day's scenes apart from those of the next seed.
func onDay(seed uint64, day int) uint64 { return seed + uint64(day-1)<<32 }

func (a *app) writeSeries(ctx context.Context, kind string, f simulateFlags) error {
	s, _ := simulate.NewSeries(kind, a.seed)
	s.Recordings, s.Length = cmp.Or(f.recordings, s.Recordings), cmp.Or(f.length, s.Length)
	if err := s.Write(ctx, a.machine, f.out); err != nil {
		return err
	}
	a.notef("wrote %s: %s, each with %s of %s", f.out, words.Counted(len(s.Systems()), "system"), words.Counted(s.Recordings, "orbit"), words.Counted(s.Length, "sample"))
	return nil
}
