package server

import (
	"net"
	"testing"
)

func TestOnlyLoopbackNeedsNoTokenAndNoTLS(t *testing.T) {
	for host, isLoopback := range map[string]bool{"127.0.0.1": true, "::1": true, "": false, "0.0.0.0": false, "::": false, "192.0.2.1": false} {
		for o, enough := range map[Options]bool{
			{}: false, {Token: "t"}: false, {Certificate: "c"}: false, {NoTLS: true}: false,
			{Token: "t", Certificate: "c"}: true, {Token: "t", NoTLS: true}: true,
		} {
			if err := (&Server{Options: o}).checkExposure(&net.TCPAddr{IP: net.ParseIP(host)}); (err == nil) != (isLoopback || enough) {
				t.Errorf("%q with %+v: %v", host, o, err)
			}
		}
	}
}
