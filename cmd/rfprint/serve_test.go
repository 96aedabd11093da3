//go:build unix

package main

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/rfprint/rfprint/internal/testenv"
)

func (s *site) serve(t *testing.T, flags string) (server *session, url string) {
	t.Helper()
	server = start(t, s.dir, "serve m.rfp --listen 127.0.0.1:0 "+flags)
	t.Cleanup(server.kill)
	return server, server.await(t, `https?://127.0.0.1:\d+`)
}

// post returns an answer's status and body.
func post(client *http.Client, url, token string, body io.Reader) (string, error) {
	r := testenv.Must(http.NewRequest(http.MethodPost, url+"/v1/identify?type=cu8&rate=250000", body))
	r.Header.Set("Authorization", "Bearer "+token)
	answer, err := client.Do(r)
	if err != nil {
		return "", err
	}
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	return fmt.Sprintf("%d %s", answer.StatusCode, text), err
}

func TestServer(t *testing.T) {
	s := newSite(t)
	identify := func() string {
		return "200 " + strings.ReplaceAll(s.run(t, "identify m.rfp raw/a.cu8 --format json"), "raw/a.cu8", "-")
	}
	before := identify()

	t.Run("TLS and a token", func(t *testing.T) {
		const token = "a-word-of-enough-letters"
		s.save(t, "token", []byte(token+"\r\n"))
		s.save(t, "short", []byte("1234\n"))
		start(t, s.dir, "serve m.rfp --listen 127.0.0.1:0 --token-file short").finish(t, 2, "16 characters or more")
		authorities := x509.NewCertPool()
		authorities.AddCert(testenv.Must(x509.ParseCertificate(s.certify(t).Certificate[0])))
		_, url := s.serve(t, "--token-file token --tls-cert cert.pem --tls-key key.pem")
		client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: authorities}}}
		if got, err := post(client, url, token, bytes.NewReader(s.samples)); got != before {
			t.Errorf("got %s, %v", got, err)
		}
		if got, err := post(client, url, "another", nil); !strings.HasPrefix(got, "401 ") {
			t.Errorf("got %s, %v", got, err)
		}
	})

	t.Run("a body that never comes", func(t *testing.T) {
		_, url := s.serve(t, "--timeout 1s")
		conn := testenv.Must(net.Dial("tcp", strings.TrimPrefix(url, "http://")))
		defer conn.Close()
		fmt.Fprint(conn, "POST /v1/identify?type=cu8 HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n")
		if answer, err := io.ReadAll(conn); !bytes.HasPrefix(answer, []byte("HTTP/1.1 408")) {
			t.Errorf("got %s, %v", answer, err)
		}
	})

	t.Run("reloads and shutdown drop no request", func(t *testing.T) {
		server, url := s.serve(t, "")
		good := testenv.Must(os.ReadFile(filepath.Join(s.dir, "m.rfp")))
		s.run(t, "enroll m.rfp --remove device-2")
		after, changed := identify(), testenv.Must(os.ReadFile(filepath.Join(s.dir, "m.rfp")))
		if after == before {
			t.Fatal("the two models agree")
		}
		var (
			clients      sync.WaitGroup
			old, renewed atomic.Int64
			stopping     atomic.Bool
		)
		for range 4 {
			clients.Go(func() {
				for client := (&http.Client{Transport: &http.Transport{}}); ; {
					switch got, err := post(client, url, "", bytes.NewReader(s.samples)); {
					case got == before:
						old.Add(1)
					case got == after:
						renewed.Add(1)
					case !stopping.Load() || !errors.Is(err, syscall.ECONNREFUSED):
						t.Errorf("got %s, %v", got, err)
						fallthrough
					default:
						return
					}
				}
			})
		}
		awaitMore := func(answers *atomic.Int64) {
			for enough := answers.Load() + 20; answers.Load() < enough && !t.Failed(); {
				time.Sleep(time.Millisecond)
			}
		}
		reload := func(model []byte, said string, answers *atomic.Int64) {
			s.save(t, "m.rfp", model)
			testenv.Must(0, server.Process.Signal(syscall.SIGHUP))
			server.await(t, said)
			awaitMore(answers)
		}
		reload(good[:len(good)/2], `"level":"ERROR","msg":"reload failed`, &old)
		reload(changed, `"msg":"reloaded"`, &renewed)

		// This request is half sent when the server is told to stop, and is finished after the grace.
		slow, sender := io.Pipe()
		clients.Go(func() {
			if got, err := post(&http.Client{Transport: &http.Transport{}}, url, "", slow); got != after {
				t.Errorf("the slow request got %s, %v", got, err)
			}
		})
		testenv.Must(sender.Write(s.samples[:len(s.samples)/2]))
		awaitMore(&renewed)
		stopping.Store(true)
		testenv.Must(0, server.Process.Signal(syscall.SIGTERM))
		server.await(t, "draining")
		time.Sleep(time.Second)
		testenv.Must(sender.Write(s.samples[len(s.samples)/2:]))
		sender.Close()
		clients.Wait()
		server.finish(t, 0, `"route":"identify"`, `"verdicts":4`)
	})
}
