package server

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// checkExposure refuses to let other machines in without a token, or in the clear unasked.
func (s *Server) checkExposure(local *net.TCPAddr) error {
	switch {
	case local.IP.IsLoopback():
	case s.Token == "":
		return fmt.Errorf("other machines could reach %s, so it needs a token; set RFPRINT_TOKEN or pass --token-file, or listen on 127.0.0.1", local)
	case s.Certificate == "" && !s.NoTLS:
		return fmt.Errorf("on %s the token and the samples would cross the network in the clear; pass --tls-cert and --tls-key, or --no-tls behind a proxy that encrypts", local)
	}
	return nil
}

// admit keeps out foreign web pages, and with a token all who lack it.
func (s *Server) admit(r *http.Request) error {
	if s.Token != "" {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(token), []byte(s.Token)) != 1 {
			return refusal{http.StatusUnauthorized, errors.New("send the server's token, as Authorization: Bearer TOKEN")}
		}
		return nil
	}
	// A page whose own name has been pointed at loopback is of the same origin, but has that name as its Host.
	if host := (&url.URL{Host: r.Host}).Hostname(); !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback() {
		return refusal{http.StatusForbidden, errors.New("a server without a token answers only as localhost, 127.0.0.1 or [::1]")}
	}
	if new(http.CrossOriginProtection).Check(r) != nil {
		return refusal{http.StatusForbidden, errors.New("a web page of another origin may not use this server")}
	}
	return nil
}
