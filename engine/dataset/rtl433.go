package dataset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/engine/table"
	"github.com/rfprint/rfprint/internal/bulkjson"
	"github.com/rfprint/rfprint/internal/words"
)

const (
	// What rtl_433 takes a file's rate to be, if its name does not say.
	rtl433RateHz = 250e3
	// What it prints on standard error before each file.
	rtl433NextFile = "Reading samples from file: "
	longestSeconds = 1e7

	namingAdvice = "name each labels file after its recording, or let rtl_433 name them: rtl_433 -F json FILE... >labels.json 2>&1"
)

// sender is the keys by which rtl_433 tells devices apart.
type sender struct{ model, id, channel string }

// message is one decoded packet, and when its first pulse began.
type message struct {
	sender
	seconds float64
}

// isTranscript is also true of empty text, which is what rtl_433 prints if it hears nothing.
func isTranscript(text []byte) bool {
	text = bytes.TrimSpace(text)
	return len(text) == 0 || text[0] == '{' || bytes.Contains(text, []byte("\n{")) || bytes.Contains(text, []byte("rtl_433 version"))
}

// parseTranscript reads what rtl_433 -F json printed, with or without its standard error.
func parseTranscript(name string, text []byte) ([]labelling, error) {
	var parser bulkjson.Parser
	all, number := []labelling{{from: name}}, 0
	for line := range bytes.Lines(text) {
		line, number = bytes.TrimSpace(line), number+1
		if !bytes.HasPrefix(line, []byte("{")) {
			if _, file, found := bytes.Cut(line, []byte(rtl433NextFile)); found {
				all = append(all, labelling{from: name, file: string(file)})
			}
			continue
		}
		value, err := parser.Parse(line)
		if err == nil {
			err = all[len(all)-1].addMessage(value)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", name, number, err)
		}
	}
	if len(all) > 1 && all[0].messages == nil {
		return all[1:], nil
	}
	return all, nil
}

func (l *labelling) addMessage(value bulkjson.Value) error {
	if value.Get("model").Kind() == bulkjson.Null {
		return nil // statistics, or a line of the log
	}
	text := func(key string) string { return table.CleanLabel(value.Get(key).String()) }
	m := message{sender: sender{model: text("model"), id: text("id"), channel: text("channel")}}
	digits, relative := strings.CutPrefix(strings.TrimSuffix(text("time"), "s"), "@")
	var err error
	if m.seconds, err = strconv.ParseFloat(digits, 64); !relative || err != nil || !(math.Abs(m.seconds) < longestSeconds) {
		return fmt.Errorf("the time %.40q is no place in a recording; run rtl_433 -F json on the saved file, with no -M time", text("time"))
	}
	// Messages may come a little out of order, when two modulations overlap.
	if n := len(l.messages); n > 0 && m.seconds < l.messages[n-1].seconds-1 {
		return errors.New("time runs backwards, as if these were several recordings; " + namingAdvice)
	}
	l.messages = append(l.messages, m)
	return nil
}

// settleMessages leaves one message a packet, and returns the names of the
// devices. A sender that is heard once, beside others heard more, is a passer-by
// or a wrong decode, and too little to learn from.
func (o Options) settleMessages(all []labelling) map[sender]string {
	heard := countSenders(all)
	for i := range all {
		all[i].settle(heard)
	}
	heard = countSenders(all)
	names := nameSenders(heard)
	var once []string
	for s, messages := range heard {
		if messages == 1 {
			once = append(once, names[s])
		}
	}
	if len(once) == 0 || len(once) == len(heard) {
		return names
	}
	slices.Sort(once)
	o.warnf("left out ids that rtl_433 heard only once: %s", words.List(once))
	maps.DeleteFunc(heard, func(_ sender, messages int) bool { return messages == 1 })
	return nameSenders(heard)
}

// nameSenders calls each device by its id, and adds the model and channel only
// where ids are not enough.
func nameSenders(heard map[sender]int) map[sender]string {
	uses := map[string]int{}
	for s := range heard {
		uses[s.id]++
	}
	names := make(map[sender]string, len(heard))
	for s := range heard {
		parts := []string{s.id}
		if s.id == "" || uses[s.id] > 1 {
			parts = slices.DeleteFunc([]string{s.model, s.id, s.channel}, func(part string) bool { return part == "" })
		}
		names[s] = strings.Join(parts, "-")
	}
	return names
}

// countSenders returns how many messages each device sent.
func countSenders(all []labelling) map[sender]int {
	heard := map[sender]int{}
	for _, l := range all {
		for _, m := range l.messages {
			heard[m.sender]++
		}
	}
	return heard
}

// settle keeps one message a packet. Where several decoders claim it, it goes to
// the sender that was heard most in all, or if they tie, to none.
func (l *labelling) settle(heard map[sender]int) {
	slices.SortStableFunc(l.messages, func(a, b message) int {
		return cmp.Or(cmp.Compare(a.seconds, b.seconds), cmp.Compare(heard[b.sender], heard[a.sender]))
	})
	var kept []message
	for rest := l.messages; len(rest) > 0; {
		best, tied := rest[0], false
		for ; len(rest) > 0 && rest[0].seconds == best.seconds; rest = rest[1:] {
			tied = tied || rest[0].sender != best.sender && heard[rest[0].sender] == heard[best.sender]
		}
		if !tied {
			kept = append(kept, best)
		}
	}
	l.messages = kept
}

// marks places messages in their recording. The edge that rtl_433 finds is
// within a millisecond of ours, but it keeps time in a float32, whose steps grow.
func marks(messages []message, names map[sender]string, info recording.Info) (marks []Mark, err error) {
	rateHz := cmp.Or(info.RateHz, rtl433RateHz)
	for _, m := range messages {
		sample, slack := math.Round(m.seconds*rateHz), (1e-3+math.Abs(m.seconds)*0x1p-22)*rateHz
		if sample > float64(info.Samples)+slack {
			return nil, fmt.Errorf("a message at %g s is past the end of %s, at %g s; is this the right recording, and did rtl_433 know its rate (-s)?",
				m.seconds, info.Name, float64(info.Samples)/rateHz)
		}
		if name := names[m.sender]; name != "" {
			marks = append(marks, Mark{Sample: int64(max(0, sample)), Slack: int64(slack), Device: name})
		}
	}
	return marks, nil
}
