package queue

import (
	"net"
	"net/url"
	"strings"

	"github.com/nats-io/nats.go"
)

// Options say how to reach NATS. All but the URL may be empty.
type Options struct {
	// URL may hold a user and password or a token, and may list several servers, with commas.
	URL string
	// Login is USER:PASSWORD or a token, for a URL that holds neither.
	Login string
	// NoTLS lets a password or a token go to another machine in the clear.
	NoTLS bool
	// These name files.
	Credentials          string
	Authority            string
	Certificate, KeyFile string
}

func (o Options) login() (options []nats.Option) {
	if user, password, ok := strings.Cut(o.Login, ":"); ok {
		options = append(options, nats.UserInfo(user, password))
	} else if o.Login != "" {
		options = append(options, nats.Token(o.Login))
	}
	if o.needsTLS() {
		options = append(options, nats.Secure())
	}
	if o.Credentials != "" {
		options = append(options, nats.UserCredentials(o.Credentials))
	}
	if o.Authority != "" {
		options = append(options, nats.RootCAs(o.Authority))
	}
	if o.Certificate != "" || o.KeyFile != "" {
		options = append(options, nats.ClientCert(o.Certificate, o.KeyFile))
	}
	return options
}

// needsTLS reports whether a secret would leave this machine. The client uses
// TLS only if it or the server insists. A credentials file only signs a nonce.
func (o Options) needsTLS() bool {
	secret, remote := o.Login != "", false
	for server := range strings.SplitSeq(o.URL, ",") {
		if server = strings.TrimSpace(server); !strings.Contains(server, "://") {
			server = "nats://" + server
		}
		if u, err := url.Parse(server); err == nil { // any other fails to connect
			secret = secret || u.User != nil
			remote = remote || !strings.EqualFold(u.Hostname(), "localhost") && !net.ParseIP(u.Hostname()).IsLoopback()
		}
	}
	return secret && remote && !o.NoTLS
}
