package server

import (
	"log/slog"
	"net"
	"testing"
)

func TestOnlyLoopbackNeedsNoToken(t *testing.T) {
	for host, isLoopback := range map[string]bool{"127.0.0.1": true, "::1": true, "": false, "0.0.0.0": false, "::": false, "192.0.2.1": false} {
		s, address := &Server{Options: Options{Log: slog.New(slog.DiscardHandler)}}, &net.TCPAddr{IP: net.ParseIP(host)}
		if err := s.checkExposure(address); (err == nil) != isLoopback {
			t.Errorf("%q without a token: %v", host, err)
		}
		if s.Token = "a token"; s.checkExposure(address) != nil {
			t.Errorf("%q is refused with a token", host)
		}
	}
}
