package simulate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/recording"
)

// Write saves the campaign as SigMF, in a subfolder of dir for each device. Each
// burst is an annotation with its sender's name, and the description holds the
// radio's impairments. It refuses a device's folder that holds anything already.
func (c Campaign) Write(ctx context.Context, m *compute.Machine, dir string) error {
	if err := c.check(); err != nil {
		return err
	}
	names := make([]string, len(c.Devices))
	for i, d := range c.Devices {
		names[i] = d.Name
	}
	if err := checkFolders(dir, names); err != nil {
		return err
	}
	return c.each(ctx, m, func(device, index int, r Recording) error {
		meta := recording.Meta{Type: r.sampleType(), RateHz: r.RateHz, CenterHz: r.CenterHz, Description: c.describe(device, index)}
		for _, b := range r.Bursts {
			meta.Annotations = append(meta.Annotations, recording.Annotation{Start: b.Start, Length: b.Length, Label: b.Device})
		}
		return save(filepath.Join(dir, names[device]), recordingName(index, c.Recordings), meta, r.Samples)
	})
}

// recordingName pads its number, so that any listing is in time order.
func recordingName(index, of int) string {
	return fmt.Sprintf("recording-%0*d", len(strconv.Itoa(of)), index+1)
}

// sampleType returns the smallest type that holds the converter's levels exactly.
func (r Recording) sampleType() string {
	switch r.Bits {
	case 8:
		return "cu8"
	case 16:
		return "cu16_le"
	}
	return "cf32_le"
}

func (c Campaign) describe(device, index int) string {
	var text strings.Builder
	scene, radio := c.SceneOf(device, index), c.Devices[device].Radio
	fmt.Fprintf(&text, "Simulated %s at %.1f dB SNR. Radio:", c.Protocol.Name, scene.SNRdB)
	for _, field := range radio.Impairments() {
		fmt.Fprintf(&text, " %s=%.5g", field.Name, *field.Value)
	}
	return text.String()
}

// checkFolders keeps two fleets from mixing under one name, and anyone's own
// recordings from being replaced.
func checkFolders(dir string, names []string) error {
	seen := map[string]bool{}
	for _, name := range names {
		if !filepath.IsLocal(name) || name != filepath.Base(name) || name == "." || seen[strings.ToLower(name)] {
			return fmt.Errorf("device %q cannot have a folder of its own; give each device a different name, with no slash", name)
		}
		seen[strings.ToLower(name)] = true
		folder := filepath.Join(dir, name)
		entries, err := os.ReadDir(folder)
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		if len(entries) > 0 {
			return fmt.Errorf("%s: the folder is not empty; remove it, or write somewhere else", folder)
		}
	}
	return nil
}

func save(folder, name string, meta recording.Meta, samples []complex64) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return recording.WriteSigMF(filepath.Join(folder, name), meta, samples)
}
