package bench

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/kernels"
)

// pipeline runs a model with no settings on recordings that it repeats to fill its rows of
// samples, joined into one file or as a file each. senders.csv says whose each stretch is.
func (p Program) pipeline(name string, joined bool) Workload {
	return Workload{Name: name, Unit: "samples", rows: 100_000_000, onDisk: true, prepare: func(ctx context.Context, rows int, f folder) (job, error) {
		data, err := p.data(ctx)
		if err != nil {
			return job{}, err
		}
		var long []byte
		var file string
		senders, samples := [][]string{{"file", "start", "length", "device"}}, 0
		for i := 0; samples < rows; i++ {
			rec := data.Recordings[i%len(data.Recordings)]
			stored, info, err := asCU8(rec.Source)
			if err != nil {
				return job{}, err
			}
			if i == 0 || !joined {
				long, file = long[:0], fmt.Sprintf("%s/g%04d_%gM_%gk.cu8", inputFolder, i, info.CenterHz/1e6, info.RateHz/1e3)
			}
			senders = append(senders, []string{file, strconv.Itoa(len(long) / 2), strconv.Itoa(len(stored) / 2), rec.Device})
			if long, samples = append(long, stored...), samples+len(stored)/2; !joined || samples >= rows {
				if err := f.write(file, long); err != nil {
					return job{}, err
				}
			}
		}
		var manifest bytes.Buffer
		if err := errors.Join(csv.NewWriter(&manifest).WriteAll(senders), f.write("senders.csv", manifest.Bytes())); err != nil {
			return job{}, err
		}
		return p.identifying(ctx, f, samples, data, engine.Options{})
	}}
}

func (p Program) data(ctx context.Context) (engine.Data, error) {
	if p.Recordings == "" {
		// As a receiver saves a tyre sensor: a few bursts in half a second.
		sensors := simulate.NewCampaign(simulate.GenericFSK(10_000, 40), 4, 1)
		sensors.Scene.Bits, sensors.Scene.GapSeconds = 8, 0.1
		return sensors.Set(ctx, nil)
	}
	data, err := engine.Open(p.Recordings)
	if err == nil && len(data.Recordings) == 0 {
		err = fmt.Errorf("%s: this is a table of features; give a folder of recordings for each device", p.Recordings)
	}
	return data, err
}

// asCU8 returns a recording as an RTL-SDR stores it, which leaves such a file as it is.
func asCU8(source recording.Source) (stored []byte, info recording.Info, err error) {
	reader, err := source.Open(kernels.Best())
	if err != nil {
		return nil, info, err
	}
	defer reader.Close()
	if info = reader.Info(); info.RateHz == 0 || info.CenterHz == 0 {
		return nil, info, fmt.Errorf("%s: the tuning is unknown; put it in the name, as in g001_433.92M_250k.cu8", source.Name)
	}
	for block, n := make([]complex64, 4096), 0; err == nil; {
		n, err = reader.Read(block)
		for _, v := range kernels.Floats(block[:n]) {
			stored = append(stored, byte(min(max(math.Round(127.5*float64(v)+127.5), 0), 255)))
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return nil, info, err
	case len(stored) == 0:
		return nil, info, fmt.Errorf("%s: the recording is empty; leave it out", source.Name)
	}
	return stored, info, nil
}
