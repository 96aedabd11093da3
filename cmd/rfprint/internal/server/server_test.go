package server_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/server"
	"github.com/rfprint/rfprint/internal/npy"
	"github.com/rfprint/rfprint/internal/testenv"
)

const identify = "/v1/identify?type=cf32"

func body(parts ...[]byte) io.Reader { return bytes.NewReader(bytes.Join(parts, nil)) }

func TestEveryKindOfBodyGivesOneVerdict(t *testing.T) {
	h, named := newHandler(nil), `"device":"`+owner+`"`
	first := call(h, identify, body(raw))
	expect(t, first, 200, named, `"file":"-"`)
	_, score, _ := strings.Cut(first.Body.String(), `"score"`)

	var file bytes.Buffer
	testenv.Must(0, npy.Write(&file, []int{len(samples)}, samples))
	expect(t, call(h, "/v1/identify", &file), 200, first.Body.String())
	expect(t, call(h, "/v1/identify?name=a.cf32", body(raw)), 200, `"file":"a.cf32"`, score)
	expect(t, call(h, "/v1/identify", body(fingerprint, fingerprint)), 200, `"row":1,`+named, score)
	expect(t, call(h, "/v1/identify", body([]byte("\ufeff\r\n"), fingerprint), "Content-Type", "application/jsonl; charset=utf-8"), 200, score)
	expect(t, call(h, identify+"&per=file", body(raw, raw)), 200, named, `"bursts":2`)
	expect(t, call(h, "/v1/verify?type=cf32&claim="+owner, body(raw)), 200, `"accepted":true`, `"rejected_bursts":0`)
	expect(t, call(h, "/v1/verify?claim="+other, body(fingerprint)), 200, `"accepted":false`)
	expect(t, call(h, "/v1/verify?type=cf32&claim="+owner, body(raw[:8000])), 200, `"accepted":false`, `"bursts":0`)
	expect(t, call(h, "/v1/model", nil), 200, owner, first.Header().Get("Rfprint-Model"))
	expect(t, call(h, "/metrics", nil), 200,
		`rfprint_requests_total{route="identify",code="200"} 6`, `rfprint_verdicts_total{route="verify",accepted="false"} 2`,
		`rfprint_request_duration_seconds_bucket{route="verify",le="+Inf"} 3`)
}

func TestConcurrentRequestsKeepTheirOwnVerdicts(t *testing.T) {
	h := newHandler(nil)
	var clients sync.WaitGroup
	for client := range 16 {
		mine := raw[800*client:]
		want := call(h, identify, body(mine)).Body.String()
		clients.Go(func() {
			for range 10 {
				expect(t, call(h, identify, body(mine)), 200, want, owner)
			}
		})
	}
	clients.Wait()
}

func TestBadRequestsSayWhy(t *testing.T) {
	h := newHandler(nil)
	for target, why := range map[string]string{
		"/v1/identify":                     "how samples are stored; pass type=",
		"/v1/identify?type=cu7":            "cu7",
		identify + "&rate=fast":            "rate",
		identify + "&rate=1":               "too far",
		identify + "&tpye=cu8":             "tpye",
		identify + "&per=day":              "burst or file",
		identify + "&claim=" + owner:       "/v1/verify",
		identify + "&reference=nobody":     "no device named",
		"/v1/verify?type=cf32":             "claim=NAME",
		"/v1/verify?type=cf32&claim=ghost": "no device named",
	} {
		expect(t, call(h, target, body(raw)), 400, `{"error":`, why)
	}
	expect(t, call(h, identify, body()), 400, "empty")
	expect(t, call(h, identify, body(raw, bytes.Repeat([]byte{0xff}, 8))), 400, "not a finite number")
	expect(t, call(h, "/v1/identify", body(fingerprint, []byte("{\"broken\n"))), 400, "line 2")
	expect(t, call(h, "/v1/identify", body([]byte(`{"colour":1}`))), 400, "column")
	expect(t, call(h, identify, body(raw), "Content-Type", "multipart/form-data; boundary=x"), 415, "--data-binary")
	expect(t, call(h, identify, nil), 405)
}

func TestForeignPagesAreRefused(t *testing.T) {
	h := newHandler(nil)
	expect(t, call(h, identify, body(raw), "Origin", "https://pages.example"), 403)
	expect(t, call(h, identify, body(raw), "Origin", "null"), 403)
	expect(t, call(h, identify, body(raw), "Sec-Fetch-Site", "same-site"), 403)
	expect(t, call(h, "/v1/model", nil, "Host", "localhost.example:8470", "Sec-Fetch-Site", "same-origin"), 403)
	expect(t, call(h, identify, body(raw), "Host", "[::1]:8470"), 200)
}

func TestTokens(t *testing.T) {
	h := newHandler(func(o *server.Options) { o.Token = "open-sesame" })
	for _, route := range []string{"/metrics", "/v1/model", "/openapi.json"} {
		expect(t, call(h, route, nil), 401)
	}
	expect(t, call(h, identify, body(raw), "Authorization", "Bearer open"), 401)
	expect(t, call(h, identify, body(raw), "Authorization", "Bearer open-sesame", "Host", "radio.example"), 200, owner)
	expect(t, call(h, "/healthz", nil), 200, "ok")
}

// stall starts a request that has sent some bytes, and returns a way to finish it.
func stall(h http.Handler, sent []byte) (finish func() *httptest.ResponseRecorder) {
	r, w := io.Pipe()
	answer := make(chan *httptest.ResponseRecorder)
	go func() { answer <- call(h, identify, r) }()
	testenv.Must(w.Write(sent))
	testenv.Must(w.Write(nil)) // returns once the handler has taken the bytes before
	return func() *httptest.ResponseRecorder {
		w.Close()
		return <-answer
	}
}

func TestOverloadIsRefusedAndPasses(t *testing.T) {
	h := newHandler(func(o *server.Options) { o.Requests = 1 })
	finish := stall(h, raw)
	busy := call(h, identify, body(raw))
	if expect(t, busy, 429); busy.Header().Get("Retry-After") == "" {
		t.Error("there is no Retry-After")
	}
	expect(t, call(h, "/healthz", nil), 200)
	expect(t, finish(), 200, owner)
	expect(t, call(h, identify, body(raw)), 200, owner)

	const limit = 1 << 20
	h = newHandler(func(o *server.Options) { o.BodyBytes = limit })
	long := bytes.Repeat(raw, 1+limit/len(raw))
	expect(t, call(h, identify, body(long)), 413, "--max-body")
	expect(t, call(h, identify, struct{ io.Reader }{body(long)}), 413, "the body")
	expect(t, call(h, "/v1/identify", body(fingerprint, bytes.Repeat([]byte("{}\n"), limit/4))), 413, "the verdicts")
	var stalled []func() *httptest.ResponseRecorder
	for range 4 {
		stalled = append(stalled, stall(h, long[:limit-1024]))
	}
	expect(t, call(h, identify, body(raw)), 503, "memory")
	for _, finish := range stalled {
		expect(t, finish(), 200, owner)
	}
	expect(t, call(h, identify, body(raw)), 200, owner)

	h = newHandler(func(o *server.Options) { o.Timeout = time.Nanosecond })
	expect(t, call(h, identify, body(raw)), 503, "--timeout")
}

func TestTheDescriptionIsTrue(t *testing.T) {
	h := newHandler(nil)
	var d struct {
		Paths      map[string]map[string]json.RawMessage
		Components struct {
			Parameters map[string]json.RawMessage
			Schemas    map[string]struct{ Properties map[string]json.RawMessage }
		}
	}
	testenv.Must(0, json.Unmarshal(call(h, "/openapi.json", nil).Body.Bytes(), &d))
	for path, methods := range d.Paths {
		if methods["get"] != nil {
			expect(t, call(h, path, nil), 200)
		} else {
			expect(t, call(h, path, body()), 400)
		}
	}
	for name := range d.Components.Parameters {
		if answer := call(h, identify+"&"+name+"=1", body(raw)).Body.String(); strings.Contains(answer, "none of that name") {
			t.Error(answer)
		}
	}
	for schema, target := range map[string]string{"Verdict": "/v1/identify", "Claim": "/v1/verify?per=burst&claim=" + owner} {
		var row map[string]json.RawMessage
		testenv.Must(0, json.Unmarshal(call(h, target, body(fingerprint)).Body.Bytes(), &row))
		for key := range row {
			if d.Components.Schemas[schema].Properties[key] == nil {
				t.Errorf("%s lacks %s", schema, key)
			}
		}
	}
}

func BenchmarkRequest(b *testing.B) {
	h := newHandler(nil)
	for _, c := range []struct {
		name, target string
		body         []byte
	}{{"samples", identify, raw}, {"fingerprint", "/v1/identify", fingerprint}} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if w := call(h, c.target, bytes.NewReader(c.body)); w.Code != http.StatusOK {
					b.Fatal(w.Body)
				}
			}
		})
	}
}
