//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"

	"github.com/rfprint/rfprint/internal/testenv"
)

// BenchmarkLiveDelay plays real recordings at 250 kS/s, in the blocks of rtl_sdr -b 16384
// and in its default ones, and times each verdict from the arrival of its burst's last sample.
func BenchmarkLiveDelay(b *testing.B) {
	for _, set := range []string{"tyre-sensors", "door-contacts", "thermometers"} {
		s, captures := &site{dir: b.TempDir()}, testenv.Shared(b, "captures", set)
		s.run(b, "train -o m.rfp "+captures)
		for _, path := range testenv.Must(filepath.Glob(filepath.Join(captures, "*", "*"))) {
			s.samples = append(s.samples, testenv.Must(os.ReadFile(path))...)
		}
		for _, blockBytes := range []int{16384, 262144} {
			b.Run(fmt.Sprint(set, "/", blockBytes), func(b *testing.B) {
				delays := s.play(b, blockBytes/2)
				slices.Sort(delays)
				inTime, _ := slices.BinarySearch(delays, time.Second/2)
				b.ReportMetric(float64(len(delays)), "verdicts")
				b.ReportMetric(float64(len(delays)-inTime), "late")
				b.ReportMetric(delays[len(delays)/2].Seconds(), "median-s")
				b.ReportMetric(delays[len(delays)-1].Seconds(), "worst-s")
			})
		}
	}
}

func (s *site) play(b *testing.B, blockSamples int) (delays []time.Duration) {
	const rateHz, seconds = 250_000, 20
	live, began := start(b, s.dir, "identify m.rfp - --type cu8 --rate 250k --format json"), time.Now()
	arrival := func(block int) time.Time {
		return began.Add(time.Duration((block+1)*blockSamples) * time.Second / rateHz)
	}
	go func() {
		defer live.stdin.Close()
		for block := range min(len(s.samples)/2, seconds*rateHz) / blockSamples {
			time.Sleep(time.Until(arrival(block)))
			testenv.Must(live.stdin.Write(s.samples[2*block*blockSamples:][:2*blockSamples]))
		}
	}()
	for lines := bufio.NewScanner(live.stdout); lines.Scan(); {
		var v struct{ Start, Length int }
		testenv.Must(0, json.Unmarshal(lines.Bytes(), &v))
		delays = append(delays, time.Since(arrival((v.Start+v.Length-1)/blockSamples)))
	}
	live.finish(b, 0)
	return delays
}

// BenchmarkQueue gives the processor time that each process spends on a piece
// with almost nothing in it. The NATS server is this process.
func BenchmarkQueue(b *testing.B) {
	const pieces = 5000
	s := newSite(b)
	for i := range pieces {
		s.save(b, fmt.Sprintf("tiny/%d.cu8", i), s.samples[:1024])
	}
	spent := func(p *os.ProcessState) time.Duration { return p.UserTime() + p.SystemTime() }
	own := func() time.Duration {
		var usage syscall.Rusage
		testenv.Must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	const line = "batch m.rfp tiny --piece-size 1k --threads 1 -o "
	local := start(b, s.dir, line+"local")
	local.finish(b, 0)

	flag := " --nats " + startBroker(b, natsserver.Options{}).ClientURL() + " "
	worker := s.worker(b, flag+s.dir)
	worker.await(b, "waiting")
	before, began := own(), time.Now()
	batch := start(b, s.dir, line+"queued"+flag)
	batch.finish(b, 0, fmt.Sprintf("has %d of", pieces))
	server, elapsed := own()-before, time.Since(began)
	worker.interrupt(b)
	for name, total := range map[string]time.Duration{
		"server": server, "batch": spent(batch.ProcessState), "worker": spent(worker.ProcessState), "local": spent(local.ProcessState), "elapsed": elapsed,
	} {
		b.ReportMetric(float64(total.Microseconds())/pieces, name+"-µs/piece")
	}
}
