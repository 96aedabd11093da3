package server_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/server"
	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/internal/testenv"
)

// What all tests share: a model of the demo's radios, and one burst of the first.
var (
	modelPath, owner, other string
	samples                 []complex64
	raw                     []byte // as cf32
	fingerprint             []byte // as a line of JSON
)

func TestMain(m *testing.M) {
	ctx, dir := context.Background(), testenv.Must(os.MkdirTemp("", "rfprint-test-"))
	defer os.RemoveAll(dir)
	campaign, _ := simulate.Demo(1)
	trained := testenv.Must(model.Train(ctx, nil, testenv.Must(campaign.Set(ctx, nil)), model.Options{Cut: burst.Detect}))
	modelPath, owner, other = filepath.Join(dir, "m.rfp"), campaign.Devices[0].Name, campaign.Devices[1].Name
	recorded := testenv.Must(campaign.Protocol.Scene(7).Record(campaign.Protocol, campaign.Devices[0]))
	samples = recorded.Samples
	raw = testenv.Must(binary.Append(nil, binary.LittleEndian, samples))
	testenv.Must(0, trained.Save(modelPath))
	testenv.Must(0, trained.Front().Extract(ctx, nil, []dataset.Recording{{Source: recorded.Source("")}}, model.Listener{}, func(_ int, f *model.Fingerprints) error {
		object := map[string]float64{}
		for i, column := range trained.Columns() {
			object[column] = f.X.Row(0)[i]
		}
		fingerprint = append(testenv.Must(json.Marshal(object)), '\n')
		return nil
	}))
	m.Run()
}

func newHandler(change func(*server.Options)) http.Handler {
	o := server.Options{ModelPath: modelPath, Machine: testenv.Must(compute.New("auto", 2)), Limits: server.DefaultLimits(), Log: slog.New(slog.DiscardHandler)}
	if change != nil {
		change(&o)
	}
	return testenv.Must(server.New(o)).Handler()
}

// call sends a request straight to a handler, with headers as names and values. A nil body makes it a GET.
func call(h http.Handler, target string, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	method := http.MethodPost
	if body == nil {
		method = http.MethodGet
	}
	r, w := httptest.NewRequest(method, "http://localhost:8470"+target, body), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	h.ServeHTTP(w, r)
	return w
}

func expect(t *testing.T, w *httptest.ResponseRecorder, status int, texts ...string) {
	t.Helper()
	if w.Code != status {
		t.Errorf("the status is %d, not %d: %s", w.Code, status, w.Body)
	}
	for _, text := range texts {
		if !bytes.Contains(w.Body.Bytes(), []byte(text)) {
			t.Errorf("%q is not in %.500s", text, w.Body)
		}
	}
}
