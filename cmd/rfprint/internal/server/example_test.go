package server_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/server"
	"github.com/rfprint/rfprint/internal/testenv"
)

func ExampleServer_Handler() {
	s := testenv.Must(server.New(server.Options{ModelPath: modelPath, Limits: server.DefaultLimits(), Log: slog.New(slog.DiscardHandler)}))
	web := httptest.NewServer(s.Handler())
	defer web.Close()

	answer := testenv.Must(http.Post(web.URL+"/v1/identify?type=cf32", "application/octet-stream", bytes.NewReader(raw)))
	defer answer.Body.Close()
	var verdict struct{ Device string }
	fmt.Println(json.NewDecoder(answer.Body).Decode(&verdict), answer.Status, verdict.Device == owner)
	// Output: <nil> 200 OK true
}
